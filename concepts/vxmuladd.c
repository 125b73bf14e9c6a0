/** VXMULADD: adds to each element the product of a packed element and one that an index picks
    One column of a padded matrix, or one jagged diagonal, times a vector. */
#include "concepts.h"

void vxmuladd(Index lo, Index hi, Value *x, const Value *y, const Value *z, const Index *iz)
{
    for (Index i = lo; i < hi; i++)
        x[at(i)] += y[i] * z[iz[i]];
}
