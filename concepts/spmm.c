/** SPMM: a sparse matrix times a dense block of vectors
    In gather or scatter form, with the loop over the vectors in any place. */
#include "concepts.h"

void spmm(Index lo, Index hi, Index m, Value *a, const Value *b, const Value *C, const Index *col)
{
    for (Index i = lo; i < hi; i++)
        for (Index k = first(i); k < last(i); k++)
            for (Index v = 0; v < m; v++)
                a[at(i) * m + v] += C[k] * b[col[k] * m + v];
}

void spmm_scattered(Index lo, Index hi, Index m, Value *a, const Value *b, const Value *C, const Index *col)
{
    for (Index i = lo; i < hi; i++)
        for (Index k = first(i); k < last(i); k++)
            for (Index v = 0; v < m; v++)
                a[col[k] * m + v] += C[k] * b[at(i) * m + v];
}
