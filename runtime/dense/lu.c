/* LU_DENSE: an elimination on a private copy. The copy replaces the user's matrix only if the loop's own
   tests on the data would all have gone the usual way; otherwise the original runs, and stops where it stops.
 */
#include "runtime/dense/dense.h"

#include <float.h>
#include <math.h>
#include <string.h>
#include <xmmintrin.h>

enum { LEAST_ORDER = 32, LEAST_PROVED_ORDER = 5, COPIES_PER_OPERATION = 2, LONGEST_REST = 64 };

static struct {
    Call *call;
    const DenseKernels *kernels;
    Shape shape;
    Elimination copy;
    char **lines; /* the user's rows, or columns */
    long size;
    atomic_bool is_unusual;
} lu;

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
    if (!lu.kernels->are_at_least(row, length_of(lu.shape.j), DBL_TRUE_MIN))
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

static bool factor_copy(int copiers)
{
    lu.is_unusual = false;
    find_lines();
    team_run(copiers, load_part, &copiers);
    if (lu.is_unusual || !eliminate(&lu.copy, (int)lu.size, may_fuse(lu.call)))
        return false;
    if (has_option(lu.call, AT(skips_zeros))) /* a NaN shows anyway, as it spreads to a pivot */
        team_run(copiers, check_part, &copiers);
    return !lu.is_unusual && pivots_are_usual();
}

bool lu_run(Call *call)
{
    long area = length_of(lu.shape.i) * length_of(lu.shape.j);
    int copiers = threads_for(area / COPIES_PER_OPERATION);
    unsigned flags = _mm_getcsr();
    lu.kernels = dense_kernels_for((int)lu.size);
    if (!make_room())
        return false;
    Site *site = call->site;
    if (!factor_copy(copiers)) {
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
