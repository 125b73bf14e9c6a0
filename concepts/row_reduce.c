/** ROW_REDUCE: a value from each row of a sparse matrix or graph that is no product
    Norms, diagonals, and the least label among a vertex's neighbours. It may be stored, or reduced further. */
#include "concepts.h"

void row_reduce(Index lo, Index hi, Value *s, const Value *x)
{
    reduces_rows();
    for (Index i = lo; i < hi; i++)
        vsum(first(i), last(i), &s[i], x);
}
