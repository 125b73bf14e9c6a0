/** VGATHER: packs the elements that an index vector picks */
#include "concepts.h"

void vgather(Index lo, Index hi, Value *x, const Value *y, const Index *ix)
{
    for (Index i = lo; i < hi; i++)
        x[i] = y[ix[i]];
}
