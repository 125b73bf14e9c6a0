/** LU_RIGHT: a right-looking sparse LU factorisation
    Each pivot's row and column update the rest of the matrix at once, and add to its pattern. */
#include "concepts.h"

void lu_right(Index lo, Index hi, Value *C, const Index *down, const Index *right)
{
    eliminates_right();
    for (Index i = lo; i < hi; i++)
        for (Index l = down[at(i)]; l >= 0; l = down[l]) {
            C[l] /= C[at(i)];
            for (Index u = right[at(i)]; u >= 0; u = right[u])
                C[at(l + u)] -= C[l] * C[u];
        }
}
