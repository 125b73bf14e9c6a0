/** SPMV_JDS: the product with a matrix of jagged diagonals
    Rows are sorted by length, and diagonal d holds the d-th entry of each. */
#include "concepts.h"

void spmv_jds(Index n, Value *a, const Value *b, const Value *C, const Index *col)
{
    for (Index d = 0; d < n; d++)
        for (Index i = 0; i < last(d); i++)
            a[at(i)] += C[first(d) + i] * b[col[first(d) + i]];
}

void spmv_jds_by_rows(Index n, Value *a, const Value *b, const Value *C, const Index *col)
{
    for (Index i = 0; i < n; i++)
        for (Index d = 0; d < last(i); d++)
            a[at(i)] += C[first(d) + i] * b[col[first(d) + i]];
}
