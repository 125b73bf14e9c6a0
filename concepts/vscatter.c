/** VSCATTER: spreads a packed vector to the places that an index vector names
    Where an index repeats, the last value stays. */
#include "concepts.h"

void vscatter(Index lo, Index hi, Value *x, const Index *ix, const Value *y)
{
    for (Index i = lo; i < hi; i++)
        x[ix[i]] = y[i];
}

/* The value may be constant or computed, as when a permutation is inverted. */
void vscatter_computed(Index lo, Index hi, Value *x, const Index *ix)
{
    for (Index i = lo; i < hi; i++)
        x[ix[i]] = maybe(i);
}

void vscatter_mark(Index lo, Index hi, Index *x, const Index *ix, Index mark)
{
    for (Index i = lo; i < hi; i++)
        x[ix[i]] = mark;
}
