/* A formula runs step by step on stretches that stay in the nearest caches. */
#include "runtime/mpi/serve/work.h"
#include "runtime/dense/kernels.h"
#include "runtime/system/modes.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>

enum { STRETCH = 128, ROWS_PER_THREAD = 16 << 10, MULTIPLICATIONS_PER_THREAD = 1 << 19, HEADER = 64 };

/* Not a multiple of the caches' ways. */
typedef char Local[(MAX_PANEL_ROWS + 5 * LANES) * sizeof(double)];

_Static_assert((int)BATCH <= MAX_PANEL_ROWS, "a local holds the addends of a batch");

typedef union {
    Local locals[MAX_VECTORS];
    char dense[DENSE_WORKSPACE];
} Workspace;

typedef struct {
    Block block;
    long begin, end;
    bool has_empty_rows;
} Panel;

struct Matrix {
    Pool pool;
    Buffer packing;
    Panel *panels;
    long count, capacity;
    bool is_incomplete;
};

static struct {
    Workspace *workspaces;
    int most_threads;
    unsigned flags;    /* raised since the totals last passed */
    long rows_added;   /* of the last order */
    Buffer rehearsals; /* by sum, then batch */
    bool rehearses;
} work;

void *work_allocate(size_t bytes)
{
    size_t *memory = mmap(NULL, bytes + HEADER, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    *memory = bytes + HEADER;
    return (char *)memory + HEADER;
}

void work_release(void *memory)
{
    size_t *header = (size_t *)((char *)memory - HEADER);
    munmap(header, *header);
}

bool work_prepare(int most_threads)
{
    work.most_threads = MIN(most_threads, MAX_PARTS);
    work.workspaces = work_allocate((size_t)work.most_threads * sizeof(Workspace));
    return work.workspaces != NULL;
}

static int threads_to_use(long wanted)
{
    return wanted < 2 || work.most_threads < 2 ? 1 : (int)MIN(wanted, MIN(team_size(), work.most_threads));
}

static void run_on_team(int parts, PartWork *part, void *context)
{
    _mm_setcsr(_mm_getcsr() & ~SSE_FLAGS);
    team_run(parts, part, context);
    work.flags |= _mm_getcsr() & SSE_FLAGS;
}

Matrix *matrix_begin(void)
{
    return GET_ZEROED(Matrix, 1);
}

static bool has_room_for_panel(Matrix *matrix)
{
    enum { FIRST_CAPACITY = 64 };
    if (matrix->count < matrix->capacity)
        return true;
    Panel *larger = GET(Panel, 2 * matrix->count + FIRST_CAPACITY);
    if (!larger)
        return false;
    if (matrix->count)
        memcpy(larger, matrix->panels, (size_t)matrix->count * sizeof *larger);
    memory_put(matrix->panels);
    matrix->panels = larger;
    matrix->capacity = 2 * matrix->count + FIRST_CAPACITY;
    return true;
}

void matrix_add(Matrix *matrix, const Rows *rows)
{
    matrix->is_incomplete = matrix->is_incomplete || !rows || !has_room_for_panel(matrix);
    if (matrix->is_incomplete)
        return;
    Panel *panel = &matrix->panels[matrix->count];
    long begin = matrix->count++ ? panel[-1].end : 0;
    *panel = (Panel){.begin = begin, .end = begin + rows->count};
    for (int row = 0; row < rows->count; row++)
        panel->has_empty_rows |= rows->first[row] == rows->first[row + 1];
    matrix->is_incomplete = !pack_rows(rows, &matrix->pool, &matrix->packing, &panel->block);
}

bool matrix_end(Matrix *matrix)
{
    buffer_release(&matrix->packing);
    return !matrix->is_incomplete;
}

void matrix_free(Matrix *matrix)
{
    matrix_end(matrix);
    pool_release(&matrix->pool);
    memory_put(matrix->panels);
    memory_put(matrix);
}

/* An element is read before it is written, if at all, and by its own iteration. */
#define EACH(Real, value)                                                                                    \
    _Pragma("GCC ivdep") for (long i = 0; i < count; i++)((Real *)to)[i] = (value);                          \
    break

#define APPLY(Real, magnitude)                                                                               \
    const Real *a = left, *b = right;                                                                        \
    switch (operation) {                                                                                     \
    case AT(do_add): EACH(Real, a[i] + b[i]);                                                                \
    case AT(do_subtract): EACH(Real, a[i] - b[i]);                                                           \
    case AT(do_multiply): EACH(Real, a[i] * b[i]);                                                           \
    case AT(do_divide): EACH(Real, a[i] / b[i]);                                                             \
    case AT(do_negate): EACH(Real, -a[i]);                                                                   \
    case AT(do_magnitude): EACH(Real, magnitude(a[i]));                                                      \
    case AT(do_pick): EACH(Real, a[((const int32_t *)right)[i]]);                                            \
    default: EACH(Real, a[i]);                                                                               \
    }

__attribute__((always_inline)) static inline void apply(int size, int operation, void *to, const void *left,
                                                        const void *right, long count)
{
    if (size == sizeof(float)) {
        APPLY(float, fabsf)
    } else {
        APPLY(double, fabs)
    }
}

__attribute__((target("avx2"))) static void apply_wide(int size, int operation, void *to, const void *left,
                                                       const void *right, long count)
{
    apply(size, operation, to, left, right, count);
}

typedef struct {
    const Order *order;
    Totals *at_hand;
    int parts;
} Run;

static long batches_in(const Order *order)
{
    return (order->length + BATCH - 1) / BATCH;
}

static Rehearsal *rehearsal_at(const Order *order, int vector, long row)
{
    return (Rehearsal *)work.rehearsals.memory + order->vectors[vector].AT(number) * batches_in(order) +
           row / BATCH;
}

/* With the totals at hand, addends need not outlast their panel. */
static char *element(const Order *order, int vector, const Panel *panel, long row, Local *locals, bool adds)
{
    char *address = order->data[vector].address;
    switch (order->vectors[vector].AT(kind)) {
    case AT(of_table): return address;
    case AT(of_columns): return address + row * (long)sizeof(int32_t);
    case AT(of_constant):
    case AT(of_local): return locals[vector];
    case AT(of_addends):
        return adds ? locals[vector] + (row - panel->begin) * order->real_size
                    : address + row * order->real_size;
    default: return address + row * order->real_size;
    }
}

/* The vectors of a flat loop that come from memory, each once. */
typedef struct {
    const char *first[MAX_VECTORS];
    int count;
} Streams;

static void find_streams(Streams *streams, const Order *order, bool adds)
{
    streams->count = 0;
    for (int v = 0; !order->matrix && v < order->vector_count; v++) {
        bool is_new = order->vectors[v].AT(kind) <= AT(of_output) || (is_addends(order->vectors[v]) && !adds);
        for (int known = 0; known < streams->count; known++)
            is_new &= streams->first[known] != order->data[v].address;
        if (is_new)
            streams->first[streams->count++] = order->data[v].address;
    }
}

/* A step reads one or two vectors, but all should stay on their way, so each step asks for a share of all.
   gcc drops the call of a function that only prefetches. */
__attribute__((always_inline)) static inline void prefetch_share(const Streams *streams, const Order *order,
                                                                 long row, int step)
{
    enum { LINE = 64, AHEAD = 48 * LINE };
    int lines = STRETCH * order->real_size / LINE;
    for (long line = lines * step / order->step_count; line < lines * (step + 1) / order->step_count; line++)
        for (int s = 0; s < streams->count; s++)
            __builtin_prefetch(streams->first[s] + row * order->real_size + AHEAD + line * LINE);
}

static void run_step(const Order *order, __splift_step step, const Panel *panel, char *const *at, long count)
{
    int size = order->real_size;
    char *to = at[step.AT(to)], *left = at[step.AT(left)], *right = at[step.AT(right)];
    if (step.AT(operation) == AT(do_row)) {
        if (panel->has_empty_rows && to != left)
            memcpy(to, left, (size_t)(count * size));
        kernels_for(size)->multiply(&panel->block, right, left, to);
    } else if (settings.isa >= ISA_AVX2) {
        apply_wide(size, step.AT(operation), to, left, right, count);
    } else {
        apply(size, step.AT(operation), to, left, right, count);
    }
}

/* Those that end in this panel. */
static void estimate_batches(const Order *order, int vector, const Panel *panel)
{
    long from = panel->begin / BATCH * BATCH,
         to = panel->end == order->length ? panel->end : panel->end / BATCH * BATCH;
    kernels_for(order->real_size)
        ->estimate(&(double){0}, order->data[vector].address + from * order->real_size, to - from,
                   rehearsal_at(order, vector, from));
}

static void run_panel(const Order *order, const Panel *panel, const Streams *streams, Local *locals,
                      Totals *totals)
{
    long count = panel->end - panel->begin, stretch = order->matrix ? count : STRETCH;
    char *at[MAX_VECTORS];
    for (long row = panel->begin; row < panel->end; row += stretch) {
        for (int v = 0; v < order->vector_count; v++)
            at[v] = element(order, v, panel, row, locals, totals != NULL);
        for (int step = 0; step < order->step_count; step++) {
            prefetch_share(streams, order, row, step);
            run_step(order, order->steps[step], panel, at, MIN(stretch, panel->end - row));
        }
    }
    for (int v = 0; v < order->vector_count; v++) {
        if (!is_addends(order->vectors[v]))
            continue;
        if (totals)
            kernels_for(order->real_size)
                ->add_in_order(&totals->sums[order->vectors[v].AT(number)], locals[v], count);
        else if (work.rehearses)
            estimate_batches(order, v, panel);
    }
}

/* The conversion is exact. */
static void spread_constants(const Order *order, Local *locals)
{
    long count = MIN(order->length, order->matrix ? MAX_PANEL_ROWS : STRETCH);
    for (int v = 0; v < order->vector_count; v++)
        for (long i = 0; order->vectors[v].AT(kind) == AT(of_constant) && i < count; i++)
            if (order->real_size == sizeof(float))
                ((float *)locals[v])[i] = (float)order->data[v].value;
            else
                ((double *)locals[v])[i] = order->data[v].value;
}

static void run_part(void *context, int part)
{
    const Run *run = context;
    const Order *order = run->order;
    const Matrix *matrix = order->matrix;
    Local *locals = work.workspaces[part].locals;
    Totals *totals = part ? NULL : run->at_hand;
    long count = matrix ? matrix->count : batches_in(order);
    Streams streams;
    find_streams(&streams, order, totals != NULL);
    spread_constants(order, locals);
    Range share = even_share(count, part, run->parts);
    for (long number = share.begin; number < share.end; number++) {
        Panel flat = {.begin = number * BATCH, .end = MIN((number + 1) * BATCH, order->length)};
        const Panel *panel = matrix ? &matrix->panels[number] : &flat;
        run_panel(order, panel, &streams, locals, totals);
        if (totals)
            work.rows_added = panel->end;
    }
}

void work_run(const Order *order, Totals *at_hand)
{
    Run run = {order, at_hand, threads_to_use(order->length * (order->matrix ? 4 : 1) / ROWS_PER_THREAD)};
    long sums = 0;
    for (int v = 0; v < order->vector_count; v++)
        sums += is_addends(order->vectors[v]);
    work.rows_added = 0;
    /* Threads part a matrix between panels, and so within batches. */
    work.rehearses = sums && (!order->matrix || run.parts == 1) &&
                     buffer_reserve(&work.rehearsals, (size_t)(sums * batches_in(order)) * sizeof(Rehearsal));
    run_on_team(run.parts, run_part, &run);
}

/* What could be done without the totals was done while the addends were in the cache. */
static void add_rest(void *context, int part)
{
    const Run *run = context;
    const Order *order = run->order;
    const Kernels *kernels = kernels_for(order->real_size);
    long count = order->length - work.rows_added;
    (void)part;
    for (int v = 0; count && v < order->vector_count; v++) {
        if (!is_addends(order->vectors[v]))
            continue;
        const char *terms = order->data[v].address + work.rows_added * order->real_size;
        void *sum = &run->at_hand->sums[order->vectors[v].AT(number)];
        if (work.rehearses) {
            kernels->rehearse(sum, terms, count, rehearsal_at(order, v, work.rows_added));
            kernels->add_rehearsed(sum, terms, count, rehearsal_at(order, v, work.rows_added));
        } else {
            kernels->add_in_order(sum, terms, count);
        }
    }
}

void work_add(const Order *order, Totals *totals)
{
    run_on_team(1, add_rest, &(Run){order, totals});
    totals->flags |= work.flags;
    work.flags = 0;
}

typedef struct {
    const char *first;
    long line_bytes, size;
} Compact;

static const void *read_compact(const void *context, long line, long lo, long hi, void *buffer)
{
    const Compact *factor = context;
    (void)hi;
    (void)buffer;
    return factor->first + line * factor->line_bytes + lo * factor->size;
}

typedef struct {
    Multiplication whole;
    int real_size, parts;
} Shared;

static void multiply_part(void *context, int part)
{
    const Shared *shared = context;
    Multiplication product = shared->whole;
    product.i = even_share(product.i.end, part, shared->parts);
    if (product.i.begin < product.i.end)
        dense_kernels_for(shared->real_size)->multiply(&product, work.workspaces[part].dense);
}

void work_multiply(const Tile *tile)
{
    static char *rows[MAX_TILE_SIDE];
    long size = tile->real_size;
    for (long row = 0; row < tile->height; row++)
        rows[row] = tile->sums + row * tile->width * size;
    Compact left = {tile->left, (tile->left_runs_along_sum ? tile->depth : tile->height) * size, size},
            right = {tile->right, (tile->right_runs_along_sum ? tile->depth : tile->width) * size, size};
    Shared shared = {{.left = {read_compact, &left, tile->left_runs_along_sum},
                      .right = {read_compact, &right, tile->right_runs_along_sum},
                      .rows = rows,
                      .columns = tile->columns,
                      .i = {0, tile->height},
                      .j = {0, tile->width},
                      .k = {0, tile->depth},
                      .subtracts = tile->subtracts,
                      .fuses = tile->fuses && __builtin_cpu_supports("fma")},
                     tile->real_size,
                     threads_to_use(tile->height * tile->width * tile->depth / MULTIPLICATIONS_PER_THREAD)};
    run_on_team(shared.parts, multiply_part, &shared);
}
