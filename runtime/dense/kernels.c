/* Compiled once for each REAL_SIZE and instruction set, as the table named KERNELS. */
#include "runtime/dense/gemv.h"
#include "runtime/dense/panel.h"

const DenseKernels KERNELS = {TILE_WIDTH,  multiply,  multiply_vector, factor_panel,
                              solve_panel, transpose, are_at_least};
