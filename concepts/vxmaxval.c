/** VXMAXVAL: the greatest of the elements that an index vector picks
    Also of their magnitudes. */
#include "concepts.h"

Value vxmaxval(Index lo, Index hi, Value s, const Value *x, const Index *ix)
{
    for (Index i = lo; i < hi; i++)
        if (magnitude(x[ix[i]]) > s)
            s = magnitude(x[ix[i]]);
    return s;
}
