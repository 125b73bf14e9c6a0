/** MXFV_REDUCE: a sparse product that is reduced to a number instead of being stored
    The norm of a residual, its greatest element, or a quadratic form. */
#include "concepts.h"

Value mxfv_reduce(Index lo, Index hi, const Value *b, const Value *C, const Index *col)
{
    stores_no_vector();
    Value s = 0;
    for (Index i = lo; i < hi; i++)
        vxdotv(first(i), last(i), &s, C, b, col);
    return s;
}

Value mxfv_reduce_padded(Index n, Index width, const Value *b, const Value *C, const Index *col)
{
    stores_no_vector();
    Value s = 0;
    for (Index i = 0; i < n; i++)
        vxdotv(0, width, &s, C + i * width, b, col + i * width);
    return s;
}
