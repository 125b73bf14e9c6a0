/** LU_LEFT: a left-looking sparse LU factorisation
    Each column is solved for in a work vector, with the columns that are already factored. */
#include "concepts.h"

void lu_left(Index lo, Index hi, Value *work, Value *C, const Index *col)
{
    eliminates_left();
    for (Index i = lo; i < hi; i++) {
        for (Index k = first(i); k < last(i); k++)
            vxaaddsv(first(at(k)), last(at(k)), work, col, -work[at(k)], C);
        for (Index k = first(i); k < last(i); k++)
            C[k] = work[col[k]] / work[i];
    }
}
