/** GRID_REDUCE: a value for each element of a dense array, from a loop that is no product with a matrix
    Forces between all pairs, distances to centres, and convolutions. */
#include "concepts.h"

void grid_reduce(Index m, Index n, Value *s, const Value *x, const Value *y)
{
    reduces_grid();
    for (Index i = 0; i < m; i++)
        vdot(0, n, &s[i], x + i, y, 1);
}
