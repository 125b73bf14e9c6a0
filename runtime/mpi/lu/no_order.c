/* Stands in for order.c in a build without SuiteSparse. */
#include "runtime/mpi/lu/factors.h"

const bool HAS_ORDERINGS = false;

splift_status order_blocks(splift_lu *lu, const Columns *whole, long *expected)
{
    (void)lu, (void)whole, (void)expected;
    return fail(SPLIFT_INVALID, "AMD and COLAMD need SuiteSparse, and this library was built without it");
}
