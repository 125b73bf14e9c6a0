/** TRSV_COL: a sparse triangular solve by columns
    Each unknown, once known, is scattered into those that follow; forward or backward. */
#include "concepts.h"

void trsv_col(Index lo, Index hi, Value *x, const Value *C, const Index *col)
{
    may_stop_on_errors();
    for (Index i = lo; i < hi; i++)
        vxaaddsv(first(i), last(i), x, col, term(x[at(i)], any(i)), C);
}

void trsv_col_of_many(Index lo, Index hi, Index m, Value *x, const Value *C, const Index *col)
{
    may_stop_on_errors();
    has_vectors_inside();
    for (Index v = 0; v < m; v++)
        for (Index i = lo; i < hi; i++)
            vxaaddsv(first(i), last(i), x + v * hi, col, term(x[at(i) + v * hi], any(i)), C);
}
