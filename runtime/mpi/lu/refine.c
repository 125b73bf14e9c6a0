/* Iterative refinement. A low threshold can let the factors grow far beyond A, and their rounding errors with
   them. Only then are A's values kept, and the residual of each solve checked. */
#include "runtime/mpi/lu/factors.h"

#include <float.h>

enum { MOST_STEPS = 8 };

/* Growth is in rows that are scaled to a largest entry of 1, and so are the errors. */
static const double HARMLESS_GROWTH = 16, GOOD_ERROR = 8 * DBL_EPSILON, TOLERATED_ERROR = 1e-10;

splift_status prepare_refinement(splift_lu *lu, const double *values)
{
    long count = lu->inside.first[lu->n];
    Refinement *refinement = &lu->refinement;
    if (!is_alone(lu))
        MPI_Allreduce(MPI_IN_PLACE, &lu->growth, 1, MPI_INT64_T, MPI_MAX, lu->ranks.comm);
    refinement->is_needed = lu->growth > size_bits(HARMLESS_GROWTH);
    if (!refinement->is_needed)
        return SPLIFT_OK;
    splift_status status = lu_agree_on_memory(lu, MAKE_ROOM(refinement->space, count + 3L * lu->n + 1));
    if (status)
        return status;
    refinement->b = refinement->space.items + count;
    refinement->trial = refinement->b + lu->n;
    refinement->residual = refinement->trial + lu->n;
    for (long entry = 0; entry < count; entry++)
        refinement->space.items[entry] = values[lu->inside.sources[entry]];
    return SPLIFT_OK;
}

static void subtract_product(const splift_lu *lu, const Columns *part, const double *values,
                             bool is_transposed, const double *x)
{
    for (int k = 0; k < lu->n; k++) {
        for (int entry = part->first[k]; entry < part->first[k + 1]; entry++) {
            int row = lu->row_at[part->rows[entry]], column = lu->column_at[k];
            lu->refinement.residual[is_transposed ? column : row] -=
                values[entry] * x[is_transposed ? row : column];
        }
    }
}

/* Leaves the residual. It is NaN for a solution that is not finite, which is left as it is. The values of
 * other ranks' rows are zero. */
static double backward_error(const splift_lu *lu, bool is_transposed, const double *x)
{
    const Refinement *refinement = &lu->refinement;
    double *residual = refinement->residual, largest = 0, size = 0;
    for (int i = 0; i < lu->n; i++)
        residual[i] = owns_row(lu, i) ? refinement->b[i] : 0;
    subtract_product(lu, &lu->inside, refinement->space.items, is_transposed, x);
    subtract_product(lu, &lu->outside, lu->outside_values, is_transposed, x);
    if (!is_alone(lu))
        MPI_Allreduce(MPI_IN_PLACE, residual, lu->n, MPI_DOUBLE, MPI_SUM, lu->ranks.comm);
    for (int k = 0; k < lu->n; k++) {
        int i = lu->row_at[k];
        double own = fabs(residual[i]) * (is_transposed ? 1 : lu->weights[k]);
        largest = size_bits(own) > size_bits(largest) ? own : largest;
        size = fmax(size, fabs(x[i]) / (is_transposed ? lu->weights[k] : 1));
    }
    return size > 0 ? largest / size : 0;
}

splift_status solve_and_refine(splift_lu *lu, bool is_transposed, const double *b, double *x)
{
    const Refinement *refinement = &lu->refinement;
    size_t bytes = (size_t)lu->n * sizeof *x;
    memcpy(refinement->b, b, bytes);
    solve_once(lu, is_transposed, b, x);
    double error = backward_error(lu, is_transposed, x);
    for (int step = 0; step < MOST_STEPS && error > GOOD_ERROR; step++) {
        solve_once(lu, is_transposed, refinement->residual, refinement->trial);
        for (int i = 0; i < lu->n; i++)
            refinement->trial[i] += x[i];
        double next = backward_error(lu, is_transposed, refinement->trial);
        if (!(next < error))
            break;
        memcpy(x, refinement->trial, bytes);
        error = next;
    }
    if (error > TOLERATED_ERROR)
        return fail(SPLIFT_SMALL_PIVOT,
                    "the backward error is %.1e: factor anew, with another threshold or method", error);
    return SPLIFT_OK;
}
