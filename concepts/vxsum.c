/** VXSUM: the sum of the elements that an index vector picks
    Also of their magnitudes. */
#include "concepts.h"

void vxsum(Index lo, Index hi, Value *s, const Value *y, const Index *ix)
{
    for (Index i = lo; i < hi; i++)
        *s += magnitude(y[ix[i]]);
}
