/** VDOT: the dot product of two dense vectors */
#include "concepts.h"

void vdot(Index lo, Index hi, Value *s, const Value *x, const Value *y, Index stride)
{
    is_elementwise();
    for (Index i = lo; i < hi; i++)
        *s += x[i] * y[i * stride];
}
