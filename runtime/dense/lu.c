/* LU_DENSE: a recursive elimination on a private copy. Every element takes its updates in the order of the
   steps, as in any loop order. The copy replaces the user's matrix only if the loop's own tests on the data
   would all have gone the usual way; otherwise the original runs, and stops where it stops. */
#include "runtime/dense/dense.h"

#include <float.h>
#include <math.h>
#include <string.h>
#include <xmmintrin.h>

enum {
    LEAST_ORDER = 32,
    LEAST_PROVED_ORDER = 5,
    WORK_PER_OPERATION = 16,
    COPIES_PER_OPERATION = 2,
    LONGEST_REST = 64
};

static struct {
    Call *call;
    const DenseKernels *kernels;
    Shape shape;
    Elimination copy;
    char **lines; /* the user's rows, or columns */
    long size;
    bool fuses;
    atomic_bool is_unusual;
} lu;

typedef struct {
    Range i, j, k;
    int parts;
} Update;

static const void *read_row(const void *context, long line, long lo, long hi, void *buffer)
{
    (void)context, (void)hi, (void)buffer;
    return lu.copy.rows[line] + lo * lu.size;
}

static void subtract_product(Range i, Range j, Range k, int part)
{
    if (length_of(i) > 0 && length_of(j) > 0)
        lu.kernels->multiply(
            &(Multiplication){
                {read_row, NULL, true}, {read_row, NULL, false}, lu.copy.rows, NULL, i, j, k, true, lu.fuses},
            workspace_of(part));
}

/* Whole tiles of the product are three panels wide, or one and a half. */
static long middle_of(Range range)
{
    long panels = (length_of(range) + PANEL_WIDTH - 1) / PANEL_WIDTH;
    return range.begin + (panels - (panels > 3 ? (panels + 3) / 6 * 3 : (panels + 1) / 2)) * PANEL_WIDTH;
}

static void solve(Range steps, Range columns, int part)
{
    if (length_of(steps) <= PANEL_WIDTH) {
        lu.kernels->solve_panel(&lu.copy, steps.begin, columns);
        return;
    }
    Range first = {steps.begin, middle_of(steps)}, second = {first.end, steps.end};
    solve(first, columns, part);
    subtract_product(second, columns, first, part);
    solve(second, columns, part);
}

static void solve_part(void *context, int part)
{
    const Update *update = context;
    Range columns = share_of(update->j, PANEL_WIDTH, part, update->parts);
    solve(update->k, columns, part);
    subtract_product(update->i, columns, update->k, part);
}

static void subtract_part(void *context, int part)
{
    const Update *update = context;
    subtract_product(share_of(update->i, PANEL_WIDTH, part, update->parts), update->j, update->k, part);
}

/* Takes `steps` in `columns`. Threads share out wide blocks by columns, and narrow ones by rows. */
static void catch_up(Range steps, Range columns, int most_parts)
{
    enum { WIDE = 192 };
    Range below = {steps.end, lu.copy.height};
    long area = length_of(steps) * length_of(columns) / WORK_PER_OPERATION;
    int parts = MIN(most_parts, threads_for(area * (lu.copy.height - steps.begin)));
    if (length_of(columns) >= (long)WIDE * parts) {
        team_run(parts, solve_part, &(Update){below, columns, steps, parts});
        return;
    }
    int solvers = MIN(parts, threads_for(area * length_of(steps)));
    team_run(solvers, solve_part, &(Update){{0, 0}, columns, steps, solvers});
    team_run(parts, subtract_part, &(Update){below, columns, steps, parts});
}

static void factor(Range columns, int parts)
{
    if (columns.begin >= lu.copy.height)
        return;
    if (length_of(columns) <= PANEL_WIDTH) {
        lu.kernels->factor_panel(&lu.copy, columns.begin);
        return;
    }
    Range left = {columns.begin, middle_of(columns)}, right = {left.end, columns.end};
    factor(left, parts);
    catch_up((Range){left.begin, MIN(left.end, lu.copy.height)}, right, parts);
    factor(right, parts);
}

static void find_lines(void)
{
    bool by_columns = has_option(lu.call, AT(by_columns));
    Range lines = by_columns ? lu.shape.j : lu.shape.i, along = by_columns ? lu.shape.i : lu.shape.j;
    for (long line = lines.begin; line < lines.end; line++) {
        Job job;
        job.AT(work) = line;
        job.AT(lo) = along.begin;
        lu.call->code->AT(dense)->AT(row)(lu.call->slots, &job);
        lu.lines[line - lines.begin] = job.AT(values);
    }
}

static void check_row(const char *row)
{
    double least = has_option(lu.call, AT(skips_zeros)) ? DBL_TRUE_MIN : 0;
    if (!lu.kernels->are_at_least(row, length_of(lu.shape.j), least))
        lu.is_unusual = true;
}

static void load_part(void *parts, int part)
{
    Range rows = share_of((Range){0, lu.copy.height}, PANEL_WIDTH, part, *(int *)parts);
    long width = length_of(lu.shape.j);
    bool by_columns = has_option(lu.call, AT(by_columns));
    if (by_columns)
        lu.kernels->transpose(lu.copy.rows + rows.begin, 0, lu.lines, rows.begin, width, length_of(rows));
    for (long i = rows.begin; i < rows.end; i++) {
        if (!by_columns)
            memcpy(lu.copy.rows[i], lu.lines[i], (size_t)(width * lu.size));
        memset(lu.copy.rows[i] + width * lu.size, -1, (size_t)((lu.copy.width - width) * lu.size)); /* NaNs */
        if (has_option(lu.call, AT(skips_zeros))) /* so as to give up early */
            check_row(lu.copy.rows[i]);
    }
}

static void check_part(void *parts, int part)
{
    Range rows = share_of((Range){0, lu.copy.height}, PANEL_WIDTH, part, *(int *)parts);
    for (long i = rows.begin; i < rows.end; i++)
        check_row(lu.copy.rows[i]);
}

static void store_part(void *parts, int part)
{
    Range rows = share_of((Range){0, lu.copy.height}, PANEL_WIDTH, part, *(int *)parts);
    long width = length_of(lu.shape.j);
    for (long i = rows.begin; i < rows.end && has_option(lu.call, AT(negates)); i++)
        for (long j = 0; j < i; j++)
            lu.copy.rows[i][(j + 1) * lu.size - 1] ^= (char)0x80;
    if (has_option(lu.call, AT(by_columns)))
        lu.kernels->transpose(lu.lines, rows.begin, lu.copy.rows + rows.begin, 0, length_of(rows), width);
    else
        for (long i = rows.begin; i < rows.end; i++)
            memcpy(lu.lines[i], lu.copy.rows[i], (size_t)(width * lu.size));
}

/* LINPACK leaves the multipliers of earlier steps where they were. */
static void undo_early_exchanges(void)
{
    char *kept = lu.copy.panel, **rows = lu.copy.rows;
    for (long k = lu.copy.height - 1; k > 0; k--) {
        size_t bytes = (size_t)(k * lu.size);
        memcpy(kept, rows[k], bytes);
        memmove(rows[k], rows[lu.copy.pivots[k]], bytes);
        memcpy(rows[lu.copy.pivots[k]], kept, bytes);
    }
}

static bool pivots_are_usual(void)
{
    double threshold = 0;
    lu.call->code->AT(dense)->AT(holds)(lu.call->slots, &(Job){.AT(values) = &threshold});
    for (long k = 0; k < lu.copy.height; k++) {
        const char *row = lu.copy.rows[k];
        if (!(fabs(lu.size == sizeof(float) ? ((const float *)row)[k] : ((const double *)row)[k]) >
              threshold))
            return false;
    }
    return true;
}

static bool make_room(void)
{
    long height = length_of(lu.shape.i),
         width = (length_of(lu.shape.j) + PANEL_WIDTH - 1) & -(long)PANEL_WIDTH;
    long stride = width * lu.size | 64, panel = PANEL_WIDTH * panel_stride(height) * lu.size;
    char *memory =
        scratch_reserve((size_t)(height * stride + panel + (2 * height + width) * (long)sizeof(long)));
    if (!memory)
        return false;
    char **rows = (char **)(memory + height * stride + panel);
    lu.lines = rows + 2 * height;
    lu.copy = (Elimination){rows,
                            height,
                            width,
                            has_option(lu.call, AT(exchanges)) ? (long *)(rows + height) : NULL,
                            has_option(lu.call, AT(prefers_last)),
                            has_option(lu.call, AT(uses_reciprocal)),
                            memory + height * stride};
    for (long i = 0; i < height; i++)
        rows[i] = memory + i * stride;
    return true;
}

const char *lu_test(Call *call, Shape shape)
{
    lu.call = call;
    lu.shape = shape;
    lu.size = call->code->AT(real_size);
    if (length_of(shape.i) < (settings.policy == POLICY_AUTO ? LEAST_ORDER : LEAST_PROVED_ORDER))
        return NEST_TOO_SMALL;
    if (!modes_are_default())
        return "the floating-point modes are not the default ones";
    if (settings.policy == POLICY_AUTO && call->site->rest > 0) {
        call->site->rest--;
        return "earlier matrices had a NaN, a small pivot or a zero that the loop skips";
    }
    return nest_is_disjoint(call, shape, NULL) ? NULL : NEST_OVERLAPS;
}

static bool factor_copy(int parts, int copiers)
{
    lu.is_unusual = false;
    find_lines();
    team_run(copiers, load_part, &copiers);
    if (lu.is_unusual)
        return false;
    factor((Range){0, lu.copy.width}, parts);
    team_run(copiers, check_part, &copiers);
    return !lu.is_unusual && pivots_are_usual();
}

bool lu_run(Call *call)
{
    long area = length_of(lu.shape.i) * length_of(lu.shape.j);
    int parts = threads_for(area), copiers = threads_for(area / COPIES_PER_OPERATION);
    unsigned flags = _mm_getcsr();
    lu.kernels = dense_kernels_for((int)lu.size);
    lu.fuses = may_fuse(call);
    if (!make_room() || !workspaces_reserve(parts))
        return false;
    Site *site = call->site;
    if (!factor_copy(parts, copiers)) {
        _mm_setcsr(flags);
        site->rest = site->next_rest;
        site->next_rest = MIN(2 * site->next_rest + 1, LONGEST_REST);
        return false;
    }
    site->next_rest = 0;
    if (has_option(call, AT(exchanges_tails)))
        undo_early_exchanges();
    nest_replay(call, lu.copy.pivots);
    find_lines();
    team_run(copiers, store_part, &copiers);
    return true;
}
