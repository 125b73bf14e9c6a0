/** SHIFT_INVARIANT: a nest of no other concept whose iterations share elements through affine subscripts
    After Besch and Pohl, the iterations fall into clusters that share nothing. This one has eight. */
#include "concepts.h"

void shift_invariant(Index lo, Index hi, Value *x)
{
    is_shift_invariant();
    for (Index i = lo; i < hi; i++)
        x[i] = (x[i - 8] + 2 / x[i - 8]) / (3 + 1 / x[i - 8]);
}
