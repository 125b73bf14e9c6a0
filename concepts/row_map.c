/** ROW_MAP: a new value for each entry of a sparse matrix, row by row
    Scalings by rows or columns, shifts and copies. */
#include "concepts.h"

void row_map(Index lo, Index hi, Value *x)
{
    maps_rows();
    for (Index i = lo; i < hi; i++)
        vmap(first(i), last(i), x);
}
