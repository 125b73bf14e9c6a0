/* Sparse products. The inspector gives each rank whole sums to compute, and packs their entries for the
   node's kernels. Panels that read no halo run while it travels.

   In order, an output's entries are first brought to its owner, unless they are there. In any order, entries
   stay where they are, and partial sums go to the owners. */
#include "runtime/mpi/index_set.h"
#include "runtime/mpi/matrix.h"
#include "runtime/mpi/schedule.h"
#include "runtime/packed/pack.h"
#include "runtime/validity/watch.h"

#include <string.h>

/* Panels are whole slices of every layout. */
enum { PANEL_UNIT = 48, PANEL_ENTRIES = 1 << 15, LEAST_THREADED_ENTRIES = 1 << 14 };

typedef struct {
    Block block;
    int64_t first;
    int count;
    bool has_empty_rows, reads_halo;
    Range own_columns;
} Panel;

struct Executor {
    splift_schedule *inputs, *outputs; /* no `outputs` if the sums are the rank's own elements */
    Panel *panels;
    int64_t panel_count, entries;
    Pool pool;
    double *operand, *sums; /* own elements and halo, for the panels that read both */
    Range *copied;          /* the own elements among them */
    long copied_count;
    int64_t halo_before; /* how much of the halo lies before the own elements in `operand` */
};

static void executor_free(Executor *executor)
{
    if (!executor)
        return;
    splift_schedule_free(executor->inputs);
    splift_schedule_free(executor->outputs);
    pool_release(&executor->pool);
    memory_put(executor->panels);
    memory_put(executor->operand);
    memory_put(executor->sums);
    memory_put(executor->copied);
    memory_put(executor);
}

void executors_free(splift_matrix *matrix)
{
    for (int kind = 0; kind < 4; kind++) {
        executor_free(matrix->executors[kind / 2][kind % 2]);
        matrix->executors[kind / 2][kind % 2] = NULL;
    }
}

static bool lines_are_alike(const Lines *lines, int64_t a, int64_t b)
{
    const int64_t *starts = lines->starts;
    size_t length = (size_t)(starts[a + 1] - starts[a]);
    return length == (size_t)(starts[b + 1] - starts[b]) &&
           memcmp(lines->indices + starts[a], lines->indices + starts[b], length * sizeof *lines->indices) ==
               0;
}

/* The lines from `first` on, in the direction of `step`, that have its indices. */
static int64_t run_length(const Lines *lines, int64_t first, int step)
{
    int64_t length = 0;
    for (int64_t line = first; line >= 0 && line < lines->span.count && lines_are_alike(lines, first, line);
         line += step)
        length++;
    return length;
}

/* The rows of a mesh node have the same columns, which a panel of whole nodes stores once. A cut between
   ranks may leave a part of a node at either end. */
static Range whole_nodes(const Lines *lines)
{
    int64_t count = lines->span.count, head = run_length(lines, 0, 1),
            tail = run_length(lines, count - 1, -1);
    return (Range){head < run_length(lines, head, 1) ? head : 0,
                   tail < run_length(lines, count - 1 - tail, -1) ? count - tail : count};
}

static int64_t panel_end(const Lines *lines, Range nodes, int64_t first)
{
    int64_t end = first, limit = first < nodes.begin ? nodes.begin
                                 : first < nodes.end ? nodes.end
                                                     : lines->span.count;
    while (end < limit && end + PANEL_UNIT - first <= MAX_BLOCK_ROWS &&
           lines->starts[end] - lines->starts[first] < PANEL_ENTRIES)
        end = MIN(end + PANEL_UNIT, limit);
    return end;
}

static Panel survey_panel(const Rows *rows, int64_t first, int64_t own)
{
    Panel panel = {.first = first, .count = rows->count, .own_columns = {own, 0}};
    for (int row = 0; row < rows->count; row++)
        panel.has_empty_rows |= rows->first[row] == rows->first[row + 1];
    for (long k = rows->first[0]; k < rows->first[rows->count]; k++) {
        long column = rows->columns[k];
        panel.reads_halo |= column >= own;
        if (column < own)
            panel.own_columns =
                (Range){MIN(panel.own_columns.begin, column), MAX(panel.own_columns.end, column + 1)};
    }
    return panel;
}

/* With blocks, the operand has its elements in the order of the whole vector. Sorted rows then stay sorted,
   which the better layouts need. */
static int64_t count_halo_before(const splift_schedule *inputs)
{
    int64_t count = 0, halo = splift_schedule_loop(inputs).halo;
    while (inputs->layout->cuts && count < halo && inputs->halo_indices[count] < inputs->layout->own.first)
        count++;
    return count;
}

static void point_into_operand(const Executor *executor, int64_t first, int64_t end)
{
    int32_t *indices = executor->inputs->indices;
    int32_t own = (int32_t)executor->inputs->layout->own.count, before = (int32_t)executor->halo_before;
    for (int64_t k = first; k < end; k++)
        indices[k] += indices[k] < own ? before : indices[k] < own + before ? -own : 0;
}

/* The halo has arrived after as many elements as the rank owns, which is the place of its later part. */
static void complete_operand(const Executor *executor, const double *x)
{
    double *operand = executor->operand;
    memmove(operand, operand + executor->inputs->layout->own.count,
            (size_t)executor->halo_before * sizeof *x);
    for (const Range *range = executor->copied; range < executor->copied + executor->copied_count; range++)
        memcpy(operand + executor->halo_before + range->begin, x + range->begin,
               (size_t)(range->end - range->begin) * sizeof *x);
}

static bool pack_panels(Executor *executor, const Lines *lines)
{
    splift_loop loop = splift_schedule_loop(executor->inputs);
    int64_t own = executor->inputs->layout->own.count, count = 0;
    Range nodes = whole_nodes(lines);
    for (int64_t first = 0; first < lines->span.count; first = panel_end(lines, nodes, first))
        count++;
    executor->panels = GET(Panel, count);
    executor->copied = GET(Range, count);
    executor->operand = GET(double, loop.halo ? own + loop.halo : 0);
    executor->halo_before = count_halo_before(executor->inputs);
    executor->entries = lines_entries(lines);
    bool has_memory = executor->panels && executor->copied && executor->operand;
    Buffer scratch = {0};
    for (int64_t first = 0, end; has_memory && first < lines->span.count; first = end) {
        end = panel_end(lines, nodes, first);
        Rows rows = {.count = (int)(end - first),
                     .real_size = sizeof(double),
                     .first = lines->starts + first,
                     .columns = loop.indices,
                     .values = (const char *)lines->values};
        Panel *panel = &executor->panels[executor->panel_count++];
        *panel = survey_panel(&rows, first, own);
        if (panel->reads_halo && panel->own_columns.begin < panel->own_columns.end)
            executor->copied[executor->copied_count++] = panel->own_columns;
        if (panel->reads_halo)
            point_into_operand(executor, lines->starts[first], lines->starts[end]);
        has_memory = pack_rows(&rows, &executor->pool, &scratch, &panel->block);
    }
    buffer_release(&scratch);
    if (has_memory)
        executor->copied_count = ranges_merge(executor->copied, executor->copied_count, 0);
    return has_memory;
}

static splift_status pack_lines(Executor *executor, const Lines *lines, const splift_layout *inputs)
{
    splift_status status =
        splift_inspect(inputs, lines->span.count, lines->starts, lines->indices, &executor->inputs);
    status = status ? status : agree_on_memory(&inputs->ranks, pack_panels(executor, lines));
    if (!status)
        schedule_forget_loop(executor->inputs);
    return status;
}

/* A matrix as one of its two products sees it. */
typedef struct {
    const splift_matrix *matrix;
    bool is_transposed;
    const splift_layout *inputs, *outputs;
    IndexSet reached; /* the outputs that this rank's entries add to */
} View;

static int64_t *output_of(const View *view, Entry *entry)
{
    return view->is_transposed ? &entry->column : &entry->row;
}

static int owner_of_output(const void *context, const Entry *entry)
{
    const View *view = context;
    return splift_layout_owner(view->outputs, view->is_transposed ? entry->column : entry->row);
}

static splift_status bring_entries_to_outputs(const View *view, Lines *lines)
{
    Source source = matrix_source(view->matrix);
    lines->span = view->outputs->own;
    return assemble(&view->matrix->ranks, &source, owner_of_output, view, lines);
}

static void read_renumbered(const void *context, int64_t first, int count, Entry *entries)
{
    const View *view = context;
    lines_read(&view->matrix->lines, first, count, entries);
    for (Entry *entry = entries; entry < entries + count; entry++)
        *output_of(view, entry) = *index_set_number(&view->reached, *output_of(view, entry));
}

static int own_rank(const void *view, const Entry *entry)
{
    (void)entry;
    return ((const View *)view)->matrix->ranks.rank;
}

static int64_t *list_reached(View *view)
{
    const Lines *lines = &view->matrix->lines;
    for (int64_t line = 0; line < lines->span.count; line++)
        for (int64_t at = lines->starts[line]; at < lines->starts[line + 1]; at++)
            if (!index_set_add(&view->reached, lines->by_columns == view->is_transposed
                                                   ? span_index(lines->span, line)
                                                   : lines->indices[at]))
                return NULL;
    return index_set_list(&view->reached);
}

static splift_status group_entries_in_place(View *view, Executor *executor, Lines *lines)
{
    const Ranks *ranks = &view->matrix->ranks;
    int64_t *reached = list_reached(view);
    Source source = matrix_source(view->matrix);
    source.read = read_renumbered;
    source.context = view;
    lines->span = (splift_span){0, view->reached.count, 1};
    executor->sums = GET(double, lines->span.count);
    splift_status status = agree_on_memory(ranks, reached && executor->sums);
    status =
        status ? status : splift_inspect(view->outputs, lines->span.count, NULL, reached, &executor->outputs);
    status = status ? status : assemble(ranks, &source, own_rank, view, lines);
    memory_put(reached);
    index_set_release(&view->reached);
    return status;
}

static bool has_whole_sums(const View *view)
{
    return !view->is_transposed && !view->matrix->lines.by_columns &&
           view->matrix->distribution.mesh_columns == 1;
}

static splift_status executor_new(View *view, splift_order order, Executor **result)
{
    Executor *executor = GET_ZEROED(Executor, 1);
    Lines lines = {.by_columns = view->is_transposed};
    splift_status status = agree_on_memory(&view->matrix->ranks, executor);
    if (!status && !has_whole_sums(view))
        status = order == SPLIFT_ANY_ORDER ? group_entries_in_place(view, executor, &lines)
                                           : bring_entries_to_outputs(view, &lines);
    status = status
                 ? status
                 : pack_lines(executor, has_whole_sums(view) ? &view->matrix->lines : &lines, view->inputs);
    lines_release(&lines);
    if (status)
        executor_free(executor);
    else
        *result = executor;
    return status;
}

typedef struct {
    const Executor *executor;
    const double *x;
    double *sums;
    bool reads_halo;
    int parts;
} Pass;

/* Panels are dealt out in turn, as those that read the halo lie together. */
static void run_panels(void *context, int part)
{
    const Pass *pass = context;
    const Kernels *kernels = kernels_for(sizeof(double));
    for (int64_t p = part; p < pass->executor->panel_count; p += pass->parts) {
        const Panel *panel = &pass->executor->panels[p];
        if (panel->reads_halo != pass->reads_halo)
            continue;
        if (panel->has_empty_rows)
            memset(pass->sums + panel->first, 0, (size_t)panel->count * sizeof(double));
        kernels->multiply(&panel->block, pass->x, NULL, pass->sums + panel->first);
    }
}

static void compute_sums(const Executor *executor, const double *x, double *sums, int parts)
{
    splift_schedule *inputs = executor->inputs;
    bool has_halo = splift_schedule_loop(inputs).halo > 0;
    gather_begin_apart(inputs, x, has_halo ? executor->operand + inputs->layout->own.count : NULL);
    team_run(parts, run_panels, &(Pass){executor, x, sums, false, parts});
    splift_gather_end(inputs);
    if (!has_halo)
        return;
    complete_operand(executor, x);
    team_run(parts, run_panels, &(Pass){executor, executor->operand, sums, true, parts});
}

static splift_status multiply(splift_matrix *A, View view, const double *x, double *y, splift_order order)
{
    Executor **kept = &A->executors[view.is_transposed][order == SPLIFT_ANY_ORDER && !has_whole_sums(&view)];
    splift_status status = *kept ? SPLIFT_OK : executor_new(&view, order, kept);
    if (status)
        return status;
    const Executor *executor = *kept;
    bool has_team = executor->entries >= LEAST_THREADED_ENTRIES && runtime_enter();
    compute_sums(executor, x, executor->outputs ? executor->sums : y,
                 has_team ? (int)MIN(team_size(), executor->panel_count) : 1);
    if (has_team)
        runtime_leave();
    if (!executor->outputs)
        return SPLIFT_OK;
    for (int64_t i = 0; i < view.outputs->own.count; i++)
        y[i] = 0;
    return splift_scatter_add(executor->outputs, executor->sums, y, SPLIFT_ANY_ORDER);
}

splift_status splift_multiply(splift_matrix *A, const double *x, double *y, splift_order order)
{
    return multiply(A, (View){A, false, A->columns, A->rows}, x, y, order);
}

splift_status splift_multiply_transposed(splift_matrix *A, const double *x, double *y, splift_order order)
{
    return multiply(A, (View){A, true, A->rows, A->columns}, x, y, order);
}
