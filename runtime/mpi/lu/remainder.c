/* Hands what is left of a right-looking factorisation to the runtime's dense LU. Every rank factors all of
   it, and keeps its own rows. */
#include "runtime/dense/kernels.h"
#include "runtime/mpi/lu/right.h"

#include <math.h>
#include <sched.h>

/* Short columns come first, which leaves more zeros in the factors. Rows are scaled by powers of two, which
   steers the pivots and rounds nothing. */
static void assemble(Right *right, const Elimination *dense)
{
    splift_lu *lu = right->lu;
    const Cell *cells = right->lists.cells.items;
    int first = right->step, *place_of = right->row_marks, *rows = lu->row_at + first;
    for (int row = 0, i = 0; row < lu->n; row++) {
        if (right->row_counts[row] < 0)
            continue;
        right->remainder.scales[row] = ldexp(1, ilogb(right->weights[row]));
        place_of[row] = i;
        rows[i++] = row;
    }
    for (int j = 0; j < dense->height; j++) {
        int column = lu->column_at[first + j] = take_shortest_column(right);
        for (int cell = right->lists.column_heads[column]; cell; cell = cells[cell].down)
            ((double *)dense->rows[place_of[cells[cell].row]])[j] =
                cells[cell].value * right->remainder.scales[cells[cell].row];
    }
    for (int i = 0; i < dense->height; i++) {
        double *row = (double *)dense->rows[i];
        join_bits(lu, row, (int)dense->height);
        for (long j = dense->height; j < dense->width; j++)
            row[j] = NAN;
    }
}

static splift_status take_pivots(Right *right, const Elimination *dense)
{
    splift_lu *lu = right->lu;
    int *rows = lu->row_at + right->step;
    for (int k = 0; k < dense->height; k++, right->step++) {
        double pivot = ((const double *)dense->rows[k])[k];
        splift_status status = judge_largest(size_bits(pivot));
        if (status)
            return fail_in_column(status, lu->column_at[right->step]);
        int row = rows[dense->pivots[k]];
        rows[dense->pivots[k]] = rows[k];
        rows[k] = row;
        lu->pivots[right->step] = pivot / right->remainder.scales[row];
    }
    return SPLIFT_OK;
}

splift_status factor_remainder(Right *right)
{
    enum { LINE = 64 / sizeof(double) };
    splift_lu *lu = right->lu;
    Heap *heap = &right->heap;
    long order = lu->n - right->step, width = (order + PANEL_WIDTH - 1) / PANEL_WIDTH * PANEL_WIDTH,
         stride = width + LINE;
    double *values = TAKE_ZEROED(heap, double, order *stride + PANEL_WIDTH * panel_stride(order) + LINE);
    Elimination dense = {TAKE(heap, char *, order), order, width, TAKE(heap, long, order)};
    right->remainder = (Remainder){right->step, dense.rows, TAKE(heap, double, lu->n)};
    splift_status status = lu_agree_on_memory(lu, !heap->has_failed);
    if (status)
        return status;
    values += -(uintptr_t)values / sizeof *values % LINE;
    for (long i = 0; i < order; i++)
        dense.rows[i] = (char *)(values + i * stride);
    dense.panel = values + order * stride;
    assemble(right, &dense);
    while (!runtime_enter())
        sched_yield();
    bool has_memory = eliminate(&dense, sizeof(double), false);
    runtime_leave();
    lu->summary.dense_order = order;
    status = lu_agree_on_memory(lu, has_memory);
    return status ? status : take_pivots(right, &dense);
}

/* A value outside the pattern of the factors is an exact zero. */
void scatter_remainder(const Right *right, int k, double *x)
{
    const splift_lu *lu = right->lu;
    const Remainder *remainder = &right->remainder;
    if (k < remainder->first)
        return;
    double pivot_scale = remainder->scales[lu->row_at[k]];
    for (int step = remainder->first; step < lu->n; step++) {
        double value = ((const double *)remainder->rows[step - remainder->first])[k - remainder->first];
        if (step != k && value != 0 && lu->is_own[step])
            x[step] = value * (step > k ? pivot_scale : 1) / remainder->scales[lu->row_at[step]];
    }
}
