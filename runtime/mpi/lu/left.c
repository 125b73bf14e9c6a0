/* Left-looking LU with threshold partial pivoting. As in MA48, each column is computed in a workspace and
   appended to a static store. */
#include "runtime/mpi/lu/eliminate.h"
#include "runtime/mpi/lu/graph.h"

enum { SPARE_ENTRIES = 1024 };

/* A column that has grown beyond this takes its largest candidate, lest it pass on still more. */
static const double MOST_GROWTH = 1e4;

/* The steps are compiled once for each. */
typedef enum { ONE_RANK, MANY_RANKS, OUTLINE } Mode;

/* One rank's part in the choice of a pivot. */
typedef struct {
    int64_t size; /* of its largest candidate */
    double value, diagonal;
    int place; /* among the rows reached */
    bool has_room;
} Offer;

typedef struct {
    splift_lu *lu;
    const double *values;
    Reach reach;
    /* The pivot rows so far, then the row that each later column prefers; and the inverse. */
    int *pivot_rows, *wanted_by;
    Offer *offers;
    long spare; /* entries until the room is next checked */
    bool has_exchanged;
} Left;

/* Beyond what is expected: for a column of L and the next of U, which is written before the ranks next speak.
 */
static bool make_room(splift_lu *lu, long values, long outline)
{
    long margin = 2L * lu->n + SPARE_ENTRIES;
    return MAKE_ROOM(lu->lower_values, values + margin) && MAKE_ROOM(lu->upper_values, values + margin) &&
           MAKE_ROOM(lu->rows, outline + margin) && MAKE_ROOM(lu->segments, outline + margin) &&
           MAKE_ROOM(lu->graph.edges, outline + margin);
}

static int own_steps(const Left *left, Segment segment)
{
    int count = 0;
    for (int step = segment.first; step < segment.first + segment.count; step++)
        count += left->lu->is_own[left->pivot_rows[step]];
    return count;
}

/* Appends column k of U, and leaves the rest of the column in the workspace. */
ALWAYS_INLINE void solve_upper(Left *left, int k, Mode mode)
{
    splift_lu *lu = left->lu;
    Segment *next = lu->segments.items + lu->segments.count;
    Output u = {lu->upper_values.items + lu->upper_values.count, lu->growth};
    long entries = left->reach.row_count;
    if (mode != OUTLINE)
        scatter_column(lu, k, left->values, lu->work);
    for (int i = left->reach.node_count; i-- > 0;) {
        const Node *node = &lu->graph.nodes[left->reach.nodes[i]];
        Segment segment = *next++ = (Segment){node->lowest, node->last - node->lowest + 1};
        entries += segment.count;
        u = mode == ONE_RANK     ? eliminate_segment(lu, segment, left->pivot_rows, lu->work, u)
            : mode == MANY_RANKS ? eliminate_across(lu, segment, left->pivot_rows, lu->work, u)
                                 : (Output){u.next + own_steps(left, segment), u.largest};
    }
    lu->segments.count = next - lu->segments.items;
    lu->upper_values.count = u.next - lu->upper_values.items;
    lu->growth = u.largest;
    lu->upper[k + 1] = (Upper){(Offset)lu->segments.count, (Offset)lu->upper_values.count};
    lu->summary.entries += entries;
    left->spare -= entries;
}

/* No array grows by more than the entries of the columns. */
ALWAYS_INLINE bool has_room(Left *left)
{
    if (left->spare >= 0)
        return true;
    left->spare = SPARE_ENTRIES;
    return make_room(left->lu, 0, 0);
}

/* The rows of other ranks are zero here. */
ALWAYS_INLINE Offer own_offer(Left *left, int k)
{
    const double *x = left->lu->work, *weights = left->lu->weights;
    const int *rows = left->reach.rows;
    Offer offer = {.diagonal = x[left->pivot_rows[k]], .has_room = has_room(left)};
    for (int place = 0; place < left->reach.row_count; place++) {
        int64_t size = size_bits(x[rows[place]] * weights[rows[place]]);
        offer.place = size > offer.size ? place : offer.place;
        offer.size = MAX(size, offer.size);
    }
    offer.value = offer.size ? x[rows[offer.place]] : 0;
    return offer;
}

static Offer best_offer(const Left *left, Offer own)
{
    const Ranks *ranks = &left->lu->ranks;
    MPI_Allgather(&own, sizeof own, MPI_BYTE, left->offers, sizeof own, MPI_BYTE, ranks->comm);
    Offer best = left->offers[0];
    for (const Offer *offer = left->offers + 1; offer < left->offers + ranks->size; offer++) {
        if (offer->size > best.size || (offer->size == best.size && offer->place < best.place))
            best = (Offer){offer->size, offer->value, best.diagonal, offer->place, best.has_room};
        best.diagonal += offer->diagonal;
        best.has_room &= offer->has_room;
    }
    return best;
}

/* The row that is passed over goes to the column that wanted the one taken, which keeps a symmetric order
   nearly so. */
static void exchange_rows(Left *left, int k, int row)
{
    int passed_over = left->pivot_rows[k], other = left->wanted_by[row];
    left->pivot_rows[k] = row;
    left->pivot_rows[other] = passed_over;
    left->wanted_by[passed_over] = other;
    left->has_exchanged = true;
}

ALWAYS_INLINE splift_status choose_pivot(Left *left, int k, Mode mode)
{
    splift_lu *lu = left->lu;
    Offer offer = own_offer(left, k);
    if (mode == MANY_RANKS)
        offer = best_offer(left, offer);
    splift_status status = offer.has_room ? judge_largest(offer.size) : SPLIFT_NO_MEMORY;
    if (status)
        return fail_in_column(status, lu->column_at[k]);
    int row = left->reach.rows[offer.place];
    double diagonal = fabs(offer.diagonal) * lu->weights[left->pivot_rows[k]];
    double threshold = offer.size > size_bits(MOST_GROWTH) ? 1 : lu->options.threshold;
    bool keeps_diagonal = diagonal > 0 && diagonal >= threshold * fabs(offer.value * lu->weights[row]);
    lu->growth = MAX(lu->growth, offer.size);
    if (!keeps_diagonal)
        exchange_rows(left, k, row);
    lu->pivots[k] = keeps_diagonal ? offer.diagonal : offer.value;
    return SPLIFT_OK;
}

/* The pivot's row moves to the top of the rows that the supernode has left. */
ALWAYS_INLINE void extend_supernode(const Left *left, int k, int pivot_row, Mode mode)
{
    splift_lu *lu = left->lu;
    int length = lower_length(lu, k - 1), first = graph_newest_start(&lu->graph);
    bool is_own = mode == ONE_RANK || lu->is_own[pivot_row];
    int place = is_own ? move_to_front(lu->rows.items + lu->lower[k - 1].rows, pivot_row) : 0;
    for (int step = first; mode != OUTLINE && place > 0 && step < k; step++) {
        double *values = lu->lower_values.items + lu->lower[step + 1].values - length, top = values[0];
        values[0] = values[place];
        values[place] = top;
    }
    lu->lower[k].rows = lu->lower[k - 1].rows + is_own;
    lu->lower[k + 1].values = lu->lower_values.count += length - is_own;
    if (mode != OUTLINE)
        store_lower(lu, k, lu->pivots[k], lu->work);
    graph_extend(&lu->graph, k, pivot_row);
}

/* Each row is written down and kept only if it belongs, which spares a branch that cannot be predicted. */
ALWAYS_INLINE void start_supernode(const Left *left, int k, int pivot_row, Mode mode)
{
    splift_lu *lu = left->lu;
    int *rows = lu->rows.items + lu->rows.count, *edge = lu->graph.edges.items + lu->graph.edges.count;
    double *values = lu->lower_values.items + lu->lower_values.count, *x = lu->work, pivot = lu->pivots[k];
    long length = 0;
    for (const int *next = left->reach.rows, *end = next + left->reach.row_count; next < end; next++) {
        int row = *edge = rows[length] = *next;
        if (mode != OUTLINE) {
            values[length] = x[row] / pivot;
            x[row] = 0;
        }
        edge += row != pivot_row;
        length += (row != pivot_row) & (mode == ONE_RANK || lu->is_own[row]);
    }
    lu->lower[k].rows = (Offset)lu->rows.count;
    lu->lower[k + 1].values = lu->lower_values.count += length;
    lu->rows.count += length;
    graph_add(&lu->graph, k, pivot_row, left->reach.row_count - 1);
}

ALWAYS_INLINE splift_status take_steps(Left *left, Mode mode)
{
    splift_lu *lu = left->lu;
    const Columns *A = &lu->inside;
    for (int k = 0; k < lu->n; k++) {
        graph_search(&lu->graph, k, A->rows + A->first[k], A->rows + A->first[k + 1], &left->reach);
        solve_upper(left, k, mode);
        splift_status status = mode != OUTLINE  ? choose_pivot(left, k, mode)
                               : has_room(left) ? SPLIFT_OK
                                                : fail_for_heap();
        if (status)
            return status;
        int pivot_row = left->pivot_rows[k];
        lu->work[pivot_row] = 0;
        if (graph_may_extend(&lu->graph, k, &left->reach))
            extend_supernode(left, k, pivot_row, mode);
        else
            start_supernode(left, k, pivot_row, mode);
        graph_prune(&lu->graph, k, pivot_row, &left->reach);
    }
    return SPLIFT_OK;
}

static void renumber(const Graph *graph, const int *rows, long count)
{
    for (int *row = (int *)rows; row < rows + count; row++)
        *row = graph->rows[*row].step;
}

/* From positions to steps. The graph keeps its positions, as it can tell their steps. */
static void renumber_rows(const Left *left)
{
    splift_lu *lu = left->lu;
    int n = lu->n, *row_at = left->wanted_by;
    renumber(&lu->graph, lu->rows.items, lu->rows.count);
    renumber(&lu->graph, lu->inside.rows, lu->inside.first[n]);
    renumber(&lu->graph, lu->outside.rows, lu->outside.first[n]);
    memcpy(row_at, lu->row_at, (size_t)n * sizeof *row_at);
    memcpy(lu->work, lu->weights, (size_t)n * sizeof *lu->work);
    for (int k = 0; k < n; k++) {
        int position = left->pivot_rows[k];
        lu->row_at[k] = row_at[position];
        lu->is_own[k] = owns_row(lu, lu->row_at[k]);
        lu->weights[k] = lu->work[position];
        lu->work[position] = 0;
    }
}

static bool prepare(Left *left, Heap *scratch, long expected)
{
    splift_lu *lu = left->lu;
    int n = lu->n;
    lu->graph.nodes = TAKE(&lu->heap, Node, n);
    lu->graph.rows = TAKE(&lu->heap, RowState, n);
    lu->lower = TAKE(&lu->heap, Lower, n + 1);
    lu->upper = TAKE(&lu->heap, Upper, n + 1);
    left->reach = (Reach){TAKE(scratch, int, n), TAKE(scratch, int, n), TAKE(scratch, Frame, n)};
    left->pivot_rows = TAKE(scratch, int, n);
    left->wanted_by = TAKE(scratch, int, n);
    left->offers = TAKE(scratch, Offer, lu->ranks.size);
    long share = expected / lu->ranks.size + 1;
    if (lu->heap.has_failed || scratch->has_failed ||
        !make_room(lu, share, MIN(expected, lu->inside.first[n]) + 1))
        return false;
    lu->lower[0] = (Lower){0};
    lu->upper[0] = (Upper){0};
    for (int k = 0; k < n; k++) {
        left->pivot_rows[k] = left->wanted_by[k] = k;
        lu->graph.rows[k] = (RowState){-1, -1, -1};
    }
    return true;
}

splift_status factor_left(splift_lu *lu, const double *values, long expected)
{
    Heap scratch = {0};
    Left left = {lu, values};
    splift_status status = lu_agree_on_memory(lu, prepare(&left, &scratch, expected));
    if (!status)
        status = !values        ? lu_agree(lu, take_steps(&left, OUTLINE))
                 : is_alone(lu) ? take_steps(&left, ONE_RANK)
                                : take_steps(&left, MANY_RANKS);
    if (!status && left.has_exchanged)
        renumber_rows(&left);
    heap_release(&scratch);
    return status;
}
