/* Gaussian elimination by blocks of columns. Every element takes its updates in the order of the steps, as in
   any loop order.

   There is no barrier. A block is either brought up to the steps that are known, or, if it has had all
   earlier ones, factored; the next block to factor goes first, so that its serial panels hide behind the
   updates of the others. Each thread keeps to its own blocks, which then stay in its cache, unless none of
   them is ready. */
#include "runtime/dense/dense.h"

#include <limits.h>
#include <sched.h>
#include <stdalign.h>
#include <string.h>
#include <xmmintrin.h>

/* Whole tiles of the product are three panels wide, or one and a half. */
enum { BLOCK_UNIT = 3 * PANEL_WIDTH, MOST_UNITS = 4, BLOCKS_PER_PART = 5, SPINS_PER_YIELD = 1024 };

typedef struct {
    alignas(64) atomic_long steps; /* how many blocks' steps it has had, its own among them */
    atomic_bool is_taken;
    /* The order of the rows once it is factored. Later exchanges do not disturb an update in that order, as
       each row carries its own multipliers. */
    char **rows;
} ColumnBlock;

typedef struct {
    const Elimination *matrix;
    const DenseKernels *kernels;
    long size, block_width, block_count, pivot_blocks;
    bool fuses;
    int parts;
    ColumnBlock *blocks;
    alignas(64) atomic_long factored, finished; /* in blocks */
} Progress;

/* One thread's view. */
typedef struct {
    const Progress *progress;
    Elimination matrix;
    void *workspace;
} Worker;

static const void *read_row(const void *context, long line, long lo, long hi, void *buffer)
{
    const Worker *worker = context;
    (void)hi, (void)buffer;
    return worker->matrix.rows[line] + lo * worker->progress->size;
}

static void subtract_product(const Worker *worker, Range i, Range j, Range k)
{
    Factor left = {read_row, worker, true}, right = {read_row, worker, false};
    if (length_of(i) > 0)
        worker->progress->kernels->multiply(
            &(Multiplication){left, right, worker->matrix.rows, NULL, i, j, k, true, worker->progress->fuses},
            worker->workspace);
}

static long middle_of(Range range)
{
    long panels = (length_of(range) + PANEL_WIDTH - 1) / PANEL_WIDTH;
    return range.begin + (panels - (panels > 3 ? (panels + 3) / 6 * 3 : (panels + 1) / 2)) * PANEL_WIDTH;
}

static void solve(const Worker *worker, Range steps, Range columns)
{
    if (length_of(steps) <= PANEL_WIDTH) {
        worker->progress->kernels->solve_panel(&worker->matrix, steps.begin, columns);
        return;
    }
    Range first = {steps.begin, middle_of(steps)}, second = {first.end, steps.end};
    solve(worker, first, columns);
    subtract_product(worker, second, columns, first);
    solve(worker, second, columns);
}

static void catch_up(const Worker *worker, Range steps, Range columns)
{
    steps.end = MIN(steps.end, worker->matrix.height);
    solve(worker, steps, columns);
    subtract_product(worker, (Range){steps.end, worker->matrix.height}, columns, steps);
}

static void factor(const Worker *worker, Range columns)
{
    if (columns.begin >= worker->matrix.height)
        return;
    if (length_of(columns) <= PANEL_WIDTH) {
        worker->progress->kernels->factor_panel(&worker->matrix, columns.begin);
        return;
    }
    Range left = {columns.begin, middle_of(columns)}, right = {left.end, columns.end};
    factor(worker, left);
    catch_up(worker, left, right);
    factor(worker, right);
}

/* The first block is narrow, as all others wait for it. */
static Range columns_of(const Progress *progress, long first, long end)
{
    long shift = progress->block_width - BLOCK_UNIT;
    return (Range){MAX(0, first * progress->block_width - shift),
                   MIN(progress->matrix->width, end * progress->block_width - shift)};
}

static long blocks_for(long columns, long block_width)
{
    return (columns + 2 * block_width - BLOCK_UNIT - 1) / block_width;
}

static void advance(Progress *progress, long number, int part)
{
    ColumnBlock *block = &progress->blocks[number];
    Worker worker = {progress, *progress->matrix, workspace_of(part)};
    Range columns = columns_of(progress, number, number + 1);
    long steps = block->steps, known = progress->factored;
    if (steps < known) {
        worker.matrix.rows = progress->blocks[known - 1].rows;
        catch_up(&worker, columns_of(progress, steps, known), columns);
        block->steps = known;
        progress->finished += known == progress->pivot_blocks;
    } else if (steps == number && number < progress->pivot_blocks) {
        factor(&worker, columns);
        memcpy(block->rows, worker.matrix.rows, (size_t)worker.matrix.height * sizeof *block->rows);
        block->steps = LONG_MAX;
        progress->factored++;
        progress->finished++;
    }
}

/* Among the blocks of `part`, or with -1 among all: the next to factor, else the one that lags most, else -1.
 */
static long choose_block(const Progress *progress, int part)
{
    long known = progress->factored, best = -1, fewest = known;
    for (long number = known; number < progress->block_count; number++) {
        const ColumnBlock *block = &progress->blocks[number];
        if ((part >= 0 && number % progress->parts != part) || block->is_taken)
            continue;
        if (number == known && known < progress->pivot_blocks)
            return number;
        long steps = block->steps;
        best = steps < fewest ? number : best;
        fewest = MIN(fewest, steps);
    }
    return best;
}

static void run_part(void *context, int part)
{
    Progress *progress = context;
    for (long spins = 1; progress->finished < progress->block_count; spins++) {
        long number = choose_block(progress, part);
        number = number < 0 ? choose_block(progress, -1) : number;
        if (number >= 0 && !atomic_exchange(&progress->blocks[number].is_taken, true)) {
            advance(progress, number, part);
            progress->blocks[number].is_taken = false;
        } else if (spins % SPINS_PER_YIELD) {
            _mm_pause();
        } else {
            sched_yield();
        }
    }
}

bool eliminate(const Elimination *matrix, int real_size, bool fuses)
{
    static Buffer buffer;
    int parts = threads_for(matrix->height * matrix->width);
    Progress progress = {matrix, dense_kernels_for(real_size), real_size, .fuses = fuses, .parts = parts};
    if (!workspaces_reserve(parts))
        return false;
    if (parts == 1) {
        factor(&(Worker){&progress, *matrix, workspace_of(0)}, (Range){0, matrix->width});
        return true;
    }
    long units = matrix->width / BLOCK_UNIT / BLOCKS_PER_PART / parts;
    progress.block_width = MIN(MAX(units, 1), MOST_UNITS) * BLOCK_UNIT;
    progress.block_count = blocks_for(matrix->width, progress.block_width);
    progress.pivot_blocks = blocks_for(MIN(matrix->height, matrix->width), progress.block_width);
    size_t rows_size = (size_t)matrix->height * sizeof(char *);
    progress.blocks =
        buffer_reserve(&buffer, (size_t)progress.block_count * (sizeof(ColumnBlock) + rows_size));
    if (!progress.blocks)
        return false;
    char **rows = (char **)(progress.blocks + progress.block_count);
    for (long number = 0; number < progress.block_count; number++)
        progress.blocks[number] = (ColumnBlock){.rows = rows + number * matrix->height};
    team_run(parts, run_part, &progress);
    return true;
}
