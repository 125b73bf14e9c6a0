/* Pivots, growth and residuals are all judged as if each row had been scaled to a largest entry of 1. */
#include "runtime/mpi/lu/factors.h"

#include <float.h>

static void measure_rows(int n, Columns part, const double *values, double *largest)
{
    for (int entry = 0, end = part.first[n]; entry < end; entry++) {
        int64_t size = MAX(size_bits(values[source_of(&part, entry)]), size_bits(largest[part.rows[entry]]));
        memcpy(&largest[part.rows[entry]], &size, sizeof size);
    }
}

/* Returns whether all were finite. */
static bool invert(int n, double *sizes)
{
    bool are_finite = true;
    for (int row = 0; row < n; row++) {
        are_finite &= isfinite(sizes[row]);
        sizes[row] = 1 / MAX(sizes[row], DBL_MIN);
    }
    return are_finite;
}

/* n if there is none. */
static int first_infinite_column(int n, const Columns *part, const double *values)
{
    for (int column = 0; column < n; column++)
        for (int entry = part->first[column]; entry < part->first[column + 1]; entry++)
            if (!isfinite(values[source_of(part, entry)]))
                return column;
    return n;
}

splift_status weigh_rows(int n, const Columns *whole, const double *values, double *weights)
{
    measure_rows(n, *whole, values, weights);
    return invert(n, weights) ? SPLIFT_OK
                              : fail_in_column(SPLIFT_INVALID, first_infinite_column(n, whole, values));
}

splift_status weigh_rows_anew(splift_lu *lu, const double *values)
{
    int n = lu->n;
    memset(lu->weights, 0, (size_t)n * sizeof *lu->weights);
    measure_rows(n, lu->inside, values, lu->weights);
    measure_rows(n, lu->outside, values, lu->weights);
    join_bits(lu, lu->weights, n);
    if (invert(n, lu->weights))
        return SPLIFT_OK;
    int step =
        MIN(first_infinite_column(n, &lu->inside, values), first_infinite_column(n, &lu->outside, values));
    if (!is_alone(lu))
        MPI_Allreduce(MPI_IN_PLACE, &step, 1, MPI_INT, MPI_MIN, lu->ranks.comm);
    return fail_in_column(SPLIFT_INVALID, lu->column_at[step]);
}
