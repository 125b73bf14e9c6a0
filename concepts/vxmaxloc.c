/** VXMAXLOC: where the greatest of the elements that an index vector picks lies
    Also by magnitude, and with the value kept beside the place. */
#include "concepts.h"

Index vxmaxloc(Index lo, Index hi, Index k, const Value *x, const Index *ix)
{
    for (Index i = lo; i < hi; i++)
        if (magnitude(x[ix[i]]) > magnitude(x[ix[k]]))
            k = i;
    return k;
}
