/* Solves with the factors. One rank reads them as they lie, until enough solves have come to repay packing
   them by levels. Several ranks always go by levels. */
#include "runtime/mpi/lu/eliminate.h"
#include "runtime/mpi/lu/level_solve.h"

enum { DIRECT_SOLVES = 32, TRIAL_SOLVES = 4, LONGEST_PACKED_SEGMENTS = 4 };

static void subtract_upper(const splift_lu *lu, int k, double factor, double *restrict y)
{
    const double *value = lu->upper_values.items + lu->upper[k].values;
    for (long at = lu->upper[k].segments; at < lu->upper[k + 1].segments; at++) {
        Segment segment = lu->segments.items[at];
        for (int step = segment.first; step < segment.first + segment.count; step++)
            y[step] -= *value++ * factor;
    }
}

static void solve_directly(const splift_lu *lu, const double *b, double *x)
{
    double *work = lu->work, *y = lu->solution;
    Nodes nodes = no_nodes_at_end(lu);
    for (int k = 0; k < lu->n; k++)
        work[k] = b[lu->row_at[k]];
    for (long block = lu->summary.blocks; block-- > 0;) {
        int top = lu->blocks[block], k = top;
        nodes = nodes_before(lu, nodes, top);
        for (const Node *node = nodes.begin; node < nodes.end; k = node++->last + 1)
            eliminate_segment(lu, (Segment){k, node->last - k + 1}, NULL, work, (Output){y + k});
        while (k-- > top) {
            double value = x[lu->column_at[k]] = y[k] / lu->pivots[k];
            subtract_upper(lu, k, value, y);
            for (int entry = lu->outside.first[k]; entry < lu->outside.first[k + 1]; entry++)
                work[lu->outside.rows[entry]] -= lu->outside_values[entry] * value;
        }
    }
}

static double less_upper(const splift_lu *lu, int k, double sum, const double *y)
{
    const double *value = lu->upper_values.items + lu->upper[k].values;
    for (int entry = lu->outside.first[k]; entry < lu->outside.first[k + 1]; entry++)
        sum -= lu->outside_values[entry] * y[lu->outside.rows[entry]];
    for (long at = lu->upper[k].segments; at < lu->upper[k + 1].segments; at++) {
        Segment segment = lu->segments.items[at];
        for (int step = segment.first; step < segment.first + segment.count; step++)
            sum -= *value++ * y[step];
    }
    return sum;
}

static double less_lower(const splift_lu *lu, int k, double sum, const double *y)
{
    const int *rows = lu->rows.items + lu->lower[k].rows;
    const double *values = lu->lower_values.items + lu->lower[k].values;
    for (int i = 0, length = lower_length(lu, k); i < length; i++)
        sum -= values[i] * y[rows[i]];
    return sum;
}

static void solve_transposed_directly(const splift_lu *lu, const double *b, double *x)
{
    double *y = lu->solution;
    for (const int *block = lu->blocks; block < lu->blocks + lu->summary.blocks; block++) {
        for (int k = block[0]; k < block[1]; k++)
            y[k] = less_upper(lu, k, b[lu->column_at[k]], y) / lu->pivots[k];
        for (int k = block[1]; k-- > block[0];)
            y[k] = less_lower(lu, k, y[k], y);
    }
    for (int k = 0; k < lu->n; k++)
        x[lu->row_at[k]] = y[k];
}

void forget_solves(splift_lu *lu)
{
    for (int direction = 0; direction < 2; direction++) {
        level_solve_free(lu->solves[direction].packed);
        lu->solves[direction] = (Solves){0};
    }
}

/* Long segments are dense already. A lack of memory only means that the solves stay direct. */
static void review(const splift_lu *lu, Solves *solves, bool is_transposed)
{
    bool is_auto = settings.policy == POLICY_AUTO, is_forced = !is_auto && settings.policy != POLICY_ORIGINAL;
    if (is_forced ? solves->count == 0
                  : is_auto && solves->count == DIRECT_SOLVES &&
                        lu->upper_values.count <= LONGEST_PACKED_SEGMENTS * lu->segments.count)
        solves->packed = level_solve_new(lu, is_transposed);
    if (is_auto && solves->count == DIRECT_SOLVES + TRIAL_SOLVES &&
        solves->packed_seconds >= solves->direct_seconds) {
        level_solve_free(solves->packed);
        solves->packed = NULL;
    }
    solves->count += solves->count <= DIRECT_SOLVES + TRIAL_SOLVES;
}

void solve_once(splift_lu *lu, bool is_transposed, const double *b, double *x)
{
    Solves *solves = &lu->solves[is_transposed];
    if (is_alone(lu))
        review(lu, solves, is_transposed);
    double start = now(), *best = solves->packed ? &solves->packed_seconds : &solves->direct_seconds;
    if (solves->packed)
        level_solve_run(lu, solves->packed, b, x);
    else
        (is_transposed ? solve_transposed_directly : solve_directly)(lu, b, x);
    double seconds = now() - start;
    *best = *best > 0 ? MIN(*best, seconds) : seconds;
}

splift_status pack_solves(splift_lu *lu, bool is_transposed)
{
    Solves *solves = &lu->solves[is_transposed];
    if (solves->packed)
        return SPLIFT_OK;
    solves->packed = level_solve_new(lu, is_transposed);
    splift_status status = lu_agree_on_memory(lu, solves->packed);
    if (status)
        forget_solves(lu);
    return status;
}
