/* Compiled once for each REAL_SIZE and instruction set, as the table named KERNELS. */
#include "runtime/summation.h"
#include "runtime/sweeping.h"

const Kernels KERNELS = {multiply, sweep,         add_in_order, estimate,
                         rehearse, add_rehearsed, add_singly,   add_freely};
