/** MESH_GATHER: computes each cell, edge or element from its neighbours
    They may be named one by one, or in a list. */
#include "concepts.h"

void mesh_gather(Index lo, Index hi, Value *out, const Value *x, const Index *neighbour)
{
    gathers_from_neighbours();
    for (Index i = lo; i < hi; i++)
        vxsum(first(i), last(i), &out[i], x, neighbour);
}
