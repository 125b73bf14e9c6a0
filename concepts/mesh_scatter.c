/** MESH_SCATTER: edges, elements or pairs add into several places
    The places may be named one by one, in a list, or by coordinates. */
#include "concepts.h"

void mesh_scatter(Index lo, Index hi, Value *out, const Index *place, const Value *share)
{
    adds_into_several_places();
    for (Index i = lo; i < hi; i++)
        vxaaddsv(first(i), last(i), out, place, any(i), share);
}
