/* The way in: checks the arguments, and takes a factorisation or a solve through its stages. */
#include "runtime/mpi/lu/factors.h"

#include <inttypes.h>
#include <stdlib.h>

static const double LEFT_THRESHOLD = 0.001, RIGHT_THRESHOLD = 0.1, DENSE_FRACTION = 0.3;

static splift_status settle_options(splift_lu_options *options)
{
    if ((unsigned)options->method > SPLIFT_LU_RIGHT || (unsigned)options->ordering > SPLIFT_LU_COLAMD)
        return fail(SPLIFT_INVALID, "the method or the ordering is not known");
    if (!(options->threshold >= 0 && options->threshold <= 1))
        return fail(SPLIFT_INVALID, "the threshold %g does not lie between 0 and 1", options->threshold);
    if (!(options->dense_fraction >= 0))
        return fail(SPLIFT_INVALID, "the dense fraction %g is not positive", options->dense_fraction);
    if (options->ordering == SPLIFT_LU_DEFAULT_ORDER)
        options->ordering = HAS_ORDERINGS ? SPLIFT_LU_AMD : SPLIFT_LU_NATURAL;
    if (options->threshold == 0)
        options->threshold = options->method == SPLIFT_LU_LEFT ? LEFT_THRESHOLD : RIGHT_THRESHOLD;
    if (options->dense_fraction == 0)
        options->dense_fraction = DENSE_FRACTION;
    return SPLIFT_OK;
}

static splift_status order_and_factor_left(splift_lu *lu, const Columns *whole, const double *values)
{
    long expected = whole->first[lu->n];
    splift_status status = SPLIFT_OK;
    if (lu->options.ordering != SPLIFT_LU_NATURAL && lu->n > 0)
        status = lu_agree(lu, order_blocks(lu, whole, &expected));
    if (status || (status = arrange(lu, whole)))
        return status;
    load_outside(lu, values);
    return factor_left(lu, values, expected);
}

static splift_status factor_whole(splift_lu *lu, const Columns *whole, const double *values)
{
    int n = lu->n;
    lu->row_at = TAKE(&lu->heap, int, n);
    lu->column_at = TAKE(&lu->heap, int, n);
    lu->blocks = TAKE(&lu->heap, int, n + 2);
    lu->pivots = TAKE(&lu->heap, double, n);
    lu->work = TAKE_ZEROED(&lu->heap, double, n);
    lu->solution = TAKE(&lu->heap, double, n);
    splift_status status = lu_agree_on_memory(lu, !lu->heap.has_failed);
    if (status || (status = weigh_rows(n, whole, values, lu->work)))
        return status;
    for (int k = 0; k < n; k++)
        lu->row_at[k] = lu->column_at[k] = k;
    lu->blocks[0] = 0;
    lu->blocks[1] = n;
    lu->summary.blocks = n > 0;
    status = (lu->options.method == SPLIFT_LU_LEFT ? order_and_factor_left : factor_right)(lu, whole, values);
    return status ? status : prepare_refinement(lu, values);
}

static void release(splift_lu *lu)
{
    forget_solves(lu);
    heap_release(&lu->timetable_heap);
    free(lu->graph.edges.items);
    free(lu->refinement.space.items);
    free(lu->rows.items);
    free(lu->segments.items);
    free(lu->lower_values.items);
    free(lu->upper_values.items);
    if (!is_alone(lu))
        ranks_leave(&lu->ranks);
    Heap heap = lu->heap;
    heap_release(&heap);
}

void splift_lu_free(splift_lu *lu)
{
    if (lu)
        release(lu);
}

/* The factors move from the caller's stack into their own heap. */
static splift_status hand_over(splift_lu *lu, splift_status status, splift_lu **result)
{
    splift_lu *home = status ? NULL : TAKE(&lu->heap, splift_lu, 1);
    *result = NULL;
    if (status || (status = lu_agree_on_memory(lu, home))) {
        release(lu);
        return status;
    }
    lu->has_factors = true;
    lu->summary.own_entries = lu->lower_values.count + lu->upper_values.count;
    *home = *lu;
    *result = home;
    return SPLIFT_OK;
}

static splift_status check_matrix(splift_lu *lu, const splift_matrix *matrix)
{
    const splift_layout *rows = splift_matrix_rows(matrix);
    int64_t height = splift_layout_length(rows), width = splift_layout_length(splift_matrix_columns(matrix));
    if (height != width)
        return fail(SPLIFT_NOT_SQUARE,
                    "the matrix is not square: it has %" PRId64 " rows and %" PRId64 " columns", height,
                    width);
    splift_distribution distribution = splift_matrix_distribution(matrix);
    lu->n = (int)height;
    lu->spread = (Spread){.span = splift_layout_span(rows),
                          .mesh_rows = distribution.mesh_rows,
                          .mesh_columns = distribution.mesh_columns};
    return check_count(height);
}

static splift_status agree_on_options(splift_lu *lu)
{
    splift_lu_options *options = &lu->options;
    splift_status status = lu_agree(lu, settle_options(options));
    int64_t values[] = {options->method, options->ordering, size_bits(options->threshold),
                        size_bits(options->dense_fraction)};
    return status ? status
                  : agree_on_values(&lu->ranks, "the options", sizeof values / sizeof *values, values);
}

splift_status splift_lu_factor(const splift_matrix *matrix, const splift_lu_options *options,
                               splift_lu **result)
{
    const Ranks *ranks = &splift_matrix_rows(matrix)->ranks;
    splift_lu lu = {ranks->size > 1 ? ranks_join(ranks->comm) : ALONE,
                    .options = options ? *options : (splift_lu_options){0}};
    Heap scratch = {0};
    Columns whole;
    forget_failure();
    splift_status status = agree_on_options(&lu);
    if (!status && !(status = check_matrix(&lu, matrix)) &&
        !(status = gather_pattern(&lu, matrix, &scratch, &whole)))
        status = factor_whole(&lu, &whole, gather_values(&lu, splift_matrix_part(matrix).values));
    heap_release(&scratch);
    return hand_over(&lu, status, result);
}

static splift_status check_columns(int n, const int *starts, const int *rows, const double *values)
{
    splift_status status = check_count(n);
    if (status)
        return status;
    if (!starts)
        return fail(SPLIFT_INVALID, "the starts of the columns are null");
    if (starts[0] != 0)
        return fail(SPLIFT_INVALID, "the first column starts at %d, and not at 0", starts[0]);
    for (int j = 0; j < n; j++)
        if (starts[j + 1] < starts[j])
            return fail(SPLIFT_INVALID, "column %d ends before it starts", j);
    if (starts[n] && !(rows && values))
        return fail(SPLIFT_INVALID, "the rows or the values are null");
    bool strays = false;
    for (int entry = 0; entry < starts[n]; entry++)
        strays |= (unsigned)rows[entry] >= (unsigned)n;
    for (int j = 0, entry = 0; strays; entry++) {
        while (starts[j + 1] <= entry)
            j++;
        if ((unsigned)rows[entry] >= (unsigned)n)
            return fail(SPLIFT_INVALID, "column %d has row %d, in a matrix of order %d", j, rows[entry], n);
    }
    return SPLIFT_OK;
}

splift_status splift_lu_factor_columns(int order, const int *starts, const int *rows, const double *values,
                                       const splift_lu_options *options, splift_lu **result)
{
    splift_lu lu = {ALONE, .spread = {.span = {0, order, 1}, .mesh_rows = 1, .mesh_columns = 1},
                    .options = options ? *options : (splift_lu_options){0}, .n = order};
    forget_failure();
    splift_status status = settle_options(&lu.options);
    if (!status && !(status = check_columns(order, starts, rows, values)))
        status = factor_whole(&lu, &(Columns){starts, rows}, values);
    return hand_over(&lu, status, result);
}

splift_status splift_lu_refactor(splift_lu *lu, const double *values)
{
    forget_failure();
    values = gather_values(lu, values);
    splift_status status = weigh_rows_anew(lu, values);
    status = status ? status : refactor(lu, values);
    status = status ? status : prepare_refinement(lu, values);
    lu->has_factors = !status;
    return status;
}

static splift_status solve_whole(splift_lu *lu, bool is_transposed, const double *b, double *x)
{
    splift_status status = SPLIFT_OK;
    if (lu->refinement.is_needed)
        status = solve_and_refine(lu, is_transposed, b, x);
    else
        solve_once(lu, is_transposed, b, x);
    for (int i = 0; i < lu->n; i++)
        if (!isfinite(x[i]))
            return fail(SPLIFT_INVALID,
                        "element %d of x is not finite: either b is not, or the matrix is nearly singular",
                        i);
    return status;
}

static splift_status solve_across(splift_lu *lu, bool is_transposed, const double *b, double *x)
{
    splift_status status = pack_solves(lu, is_transposed);
    if (status)
        return status;
    splift_span span = lu->spread.span;
    double *whole = memset(lu->solution, 0, (size_t)lu->n * sizeof *whole);
    for (int64_t i = 0; i < span.count; i++)
        whole[span_index(span, i)] = b[i];
    join_bits(lu, whole, lu->n);
    status = solve_whole(lu, is_transposed, whole, whole);
    for (int64_t i = 0; i < span.count; i++)
        x[i] = whole[span_index(span, i)];
    return status;
}

static splift_status solve(splift_lu *lu, bool is_transposed, const double *b, double *x)
{
    if (!lu->has_factors)
        return fail(SPLIFT_INVALID, "there are no factors, as the last refactorisation failed");
    return (is_alone(lu) ? solve_whole : solve_across)(lu, is_transposed, b, x);
}

splift_status splift_lu_solve(splift_lu *lu, const double *b, double *x)
{
    return solve(lu, false, b, x);
}

splift_status splift_lu_solve_transposed(splift_lu *lu, const double *b, double *x)
{
    return solve(lu, true, b, x);
}

splift_lu_summary splift_lu_summarise(const splift_lu *lu)
{
    return lu->summary;
}
