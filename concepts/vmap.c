/** VMAP: each element of a vector from the same element of others
    Fills, copies, scalings and axpy-like updates, alone or several in one loop. */
#include "concepts.h"

void vmap(Index lo, Index hi, Value *x)
{
    is_elementwise();
    for (Index i = lo; i < hi; i++)
        x[i] = maybe(i);
}

void vmap_add(Index lo, Index hi, Value *x)
{
    is_elementwise();
    for (Index i = lo; i < hi; i++)
        x[i] += maybe(i);
}
