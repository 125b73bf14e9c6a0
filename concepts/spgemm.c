/** SPGEMM: the product of two sparse matrices, row by row
    Each row of the result gathers in a work vector, or through a table of positions. */
#include "concepts.h"

void spgemm(Index lo, Index hi, Value *work, const Value *A, const Index *acol, const Value *B,
            const Index *bcol)
{
    keeps_its_factors();
    for (Index i = lo; i < hi; i++)
        for (Index k = first(i); k < last(i); k++)
            vxaaddsv(first(acol[k]), last(acol[k]), work + (Index)any(i), bcol, A[k], B);
}
