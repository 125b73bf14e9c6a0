/* How a factorisation fails, and in which column. */
#include "runtime/mpi/lu/factors.h"

static _Thread_local int64_t failed_column = -1;

int64_t splift_lu_failed_column(void)
{
    return failed_column;
}

splift_status fail_in_column(splift_status status, int column_of_a)
{
    static const char *const causes[] = {[SPLIFT_INVALID] = "a value is infinite, not a number, or overflows",
                                         [SPLIFT_NO_MEMORY] = "a rank has run out of memory for the factors",
                                         [SPLIFT_SINGULAR] = "the matrix is singular: there is no pivot",
                                         [SPLIFT_SMALL_PIVOT] =
                                             "the matrix must be factored anew: the old pivot is too small"};
    failed_column = column_of_a;
    return fail(status, "%s in column %d, counted from 0", causes[status], column_of_a);
}

splift_status fail_for_heap(void)
{
    return fail(SPLIFT_NO_MEMORY, "a rank has run out of memory");
}

splift_status lu_first_failure(const splift_lu *lu, splift_status own)
{
    return is_alone(lu) ? own : ranks_first_failure(&lu->ranks, own);
}

void forget_failure(void)
{
    failed_column = -1;
}
