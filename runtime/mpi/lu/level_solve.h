/* A solve by levels, on the runtime's packed kernels. */
#pragma once

#include "runtime/mpi/lu/factors.h"

/* Local. Null for lack of memory. */
LevelSolve *level_solve_new(const splift_lu *lu, bool is_transposed) PRIVATE(sparse_level_solve_new);
void level_solve_free(LevelSolve *solve) PRIVATE(sparse_level_solve_free);

/* Both vectors are whole, in A's own numbering, and may be one. */
void level_solve_run(const splift_lu *lu, const LevelSolve *solve, const double *b, double *x)
    PRIVATE(sparse_level_solve_run);
