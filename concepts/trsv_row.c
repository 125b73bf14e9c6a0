/** TRSV_ROW: a sparse triangular solve by rows
    A product that reads the vector it writes; forward or backward. */
#include "concepts.h"

void trsv_row(Index lo, Index hi, Value *x, const Value *C, const Index *col)
{
    may_stop_on_errors();
    for (Index i = lo; i < hi; i++) {
        Value s = start(i);
        vxdotv(first(i), last(i), &s, C, x, col);
        x[at(i)] = finish(s, i);
    }
}

void trsv_row_of_blocks(Index lo, Index hi, Index size, Value *x, const Value *C, const Index *col)
{
    may_stop_on_errors();
    for (Index i = lo; i < hi; i++)
        for (Index k = first(i); k < last(i); k++)
            gemv((Index)any(i, k), (Index)any(i, k), x + at(i), C + k * size * size, x + col[k] * size);
}

/* The entries are threaded through the other direction's lists, so that each link is also the next index. */
void trsv_row_threaded(Index lo, Index hi, Value *x, const Value *C, const Index *next)
{
    may_stop_on_errors();
    for (Index i = lo; i < hi; i++)
        for (Index k = first(i); k >= 0; k = next[k])
            x[at(i)] -= C[k] * x[k];
}
