/** ILU: an incomplete sparse factorisation
    Earlier rows are subtracted from each row, and updates outside its pattern are dropped. */
#include "concepts.h"

void ilu(Index lo, Index hi, Value *C, const Index *col, const Index *position)
{
    eliminates_in_pattern();
    for (Index i = lo; i < hi; i++)
        for (Index k = first(i); k < last(i); k++) {
            C[k] /= C[at(col[k])];
            vxaaddsv(first(col[k]), last(col[k]), C, position, -C[k], C);
        }
}
