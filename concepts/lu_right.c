/** LU_RIGHT: a right-looking sparse LU factorisation
    Each pivot's row and column update the rest of the matrix at once, and add to its pattern. */
#include "concepts.h"

void lu_right(Index lo, Index hi, Value *C, const Index *down, const Index *position)
{
    eliminates_right();
    for (Index i = lo; i < hi; i++)
        for (Index l = down[at(i)]; l >= 0; l = down[l]) {
            C[l] /= C[at(i)];
            vxaaddsv(first(i), last(i), C, position, -C[l], C);
        }
}
