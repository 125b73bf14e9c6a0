/* Compiled once for each REAL_SIZE and instruction set, as the table named KERNELS. */
#include "runtime/simd/summation.h"
#include "runtime/simd/sweeping.h"

const Kernels KERNELS = {multiply, sweep,         add_in_order, estimate,
                         rehearse, add_rehearsed, add_singly,   add_freely};
