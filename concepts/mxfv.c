/** MXFV: a sparse matrix times a vector, one dot product for each row
    Any start value, scale, base, row bounds or epilogue. On compressed columns it is the transposed
    product. */
#include "concepts.h"

void mxfv(Index lo, Index hi, Value *a, const Value *b, const Value *C, const Index *col)
{
    for (Index i = lo; i < hi; i++) {
        Value s = start(i);
        vxdotv(first(i), last(i), &s, C, b, col);
        a[at(i)] = finish(s, i);
    }
}

/* Columns are counted from the diagonal. */
void mxfv_by_distances(Index lo, Index hi, Value *a, const Value *b, const Value *C, const Index *col)
{
    for (Index i = lo; i < hi; i++)
        vxdotv(first(i), last(i), &a[at(i)], C, b + i, col);
}
