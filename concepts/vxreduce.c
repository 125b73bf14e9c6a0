/** VXREDUCE: any other sum, maximum or minimum over the elements that an index vector picks
    Norms, energies of edges, and the ratio test of the simplex method. */
#include "concepts.h"

void vxreduce(Index lo, Index hi, Value *s, const Value *x, const Index *ix)
{
    reduces_through_index();
    for (Index i = lo; i < hi; i++)
        *s += x[ix[i]] * x[ix[i]];
}
