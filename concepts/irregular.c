/** IRREGULAR: a counted loop of no other concept whose subscripts are indirect
    Kessler's conservative variant: an inspector finds the iterations that depend on each other. */
#include "concepts.h"

void irregular(Index lo, Index hi, Value *x)
{
    is_irregular();
    for (Index i = lo; i < hi; i++)
        x[at(i)] = any(i);
}
