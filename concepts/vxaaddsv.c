/** VXAADDSV: adds a multiple of a packed vector into a full one */
#include "concepts.h"

void vxaaddsv(Index lo, Index hi, Value *x, const Index *ix, Value u, const Value *v)
{
    for (Index i = lo; i < hi; i++)
        x[ix[i]] += u * v[i];
}
