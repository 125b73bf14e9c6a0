/** GRID_MAP: each element of a dense array of two or more dimensions, from other arrays
    Stencils into a second grid, sums of matrices, and updates of particles by coordinate. */
#include "concepts.h"

void grid_map(Index m, Index n, Value *x)
{
    maps_grid();
    for (Index i = 0; i < m; i++)
        vmap(0, n, x + i * n);
}
