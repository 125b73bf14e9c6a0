/** VSUM: the sum of a function of the elements of dense vectors
    Plain sums, norms and distances. */
#include "concepts.h"

void vsum(Index lo, Index hi, Value *s, const Value *x)
{
    is_elementwise();
    for (Index i = lo; i < hi; i++)
        *s += term(x[i]);
}
