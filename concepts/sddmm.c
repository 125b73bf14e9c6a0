/** SDDMM: the product of two dense matrices, only at the entries of a sparse one
    As in matrix completion, and attention on a graph. */
#include "concepts.h"

void sddmm(Index lo, Index hi, Index m, Value *out, const Value *A, const Value *B, const Index *col)
{
    for (Index i = lo; i < hi; i++)
        for (Index k = first(i); k < last(i); k++)
            vdot(0, m, &out[k], A + i * m, B + col[k] * m, 1);
}
