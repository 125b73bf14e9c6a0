/** SPMV_JDS: the product with a matrix of jagged diagonals
    Rows are sorted by length, and diagonal d holds the d-th entry of each. */
#include "concepts.h"

void spmv_jds(Index n, Value *a, const Value *b, const Value *C, const Index *col)
{
    restarts_at_first_row();
    for (Index d = 0; d < n; d++)
        vxmuladd(first(d), last(d), a - (Index)any(d), C, b, col);
}

void spmv_jds_by_rows(Index n, Value *a, const Value *b, const Value *C, const Index *col)
{
    for (Index i = 0; i < n; i++)
        for (Index d = 0; d < (Index)any(i); d++)
            a[at(i)] += C[first(d) + i] * b[col[first(d) + i]];
}
