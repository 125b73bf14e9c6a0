/* Compiled once for each REAL_SIZE and instruction set, as the table named KERNELS. */
#include "runtime/multiply.h"
#include "runtime/summation.h"

const Kernels KERNELS = {multiply, add_in_order, estimate, rehearse, add_rehearsed, add_singly, add_freely};
