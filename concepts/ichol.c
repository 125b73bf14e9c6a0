/** ICHOL: an incomplete Cholesky factorisation
    As ILU, on one triangle and with square roots on the diagonal. */
#include "concepts.h"

void ichol(Index lo, Index hi, Value *C, const Index *position)
{
    eliminates_with_roots();
    for (Index i = lo; i < hi; i++)
        for (Index k = first(i); k < last(i); k++) {
            vxdotv(first(at(k)), last(at(k)), &C[k], C, C, position);
            C[k] = term(C[k], any(i, k));
        }
}
