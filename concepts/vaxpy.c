/** VAXPY: adds a multiple of one dense vector to another */
#include "concepts.h"

void vaxpy(Index lo, Index hi, Value *y, Value u, const Value *x)
{
    is_elementwise();
    for (Index i = lo; i < hi; i++)
        y[i] += u * x[i];
}
