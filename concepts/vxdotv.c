/** VXDOTV: the dot product of a packed vector and a full one */
#include "concepts.h"

void vxdotv(Index lo, Index hi, Value *s, const Value *y, const Value *z, const Index *iz)
{
    for (Index i = lo; i < hi; i++)
        *s += y[i] * z[iz[i]];
}
