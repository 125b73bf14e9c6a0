/* Right-looking LU on linked lists that are scattered over a mesh. Each round eliminates a set of independent
   pivots: their rows and columns go to all ranks, and each rank updates its own entries. */
#include "runtime/mpi/lu/right.h"
#include "runtime/mpi/lu/eliminate.h"

#include <stdlib.h>

/* A column runs down through the pool, for the most part. */
enum { CELLS_AHEAD = 32 };

/* The rows or columns that a round changes. Each one's mark is its place here. */
typedef struct {
    int *lines, *marks;
    int count;
} Touched;

typedef struct {
    Right *right;
    Touched rows, columns;
    int *fill;          /* whether memory ran out, then the new entries in each touched row and column */
    int *cell_of;       /* by row: its cell in the column at hand, if that cell says so too */
    int *latest, *next; /* chains the entries of the pivot rows by touched column */
} Update;

static int touch(Touched *touched, int line)
{
    if (touched->marks[line] < 0) {
        touched->marks[line] = touched->count;
        touched->lines[touched->count++] = line;
    }
    return touched->marks[line];
}

static bool is_in_mesh_row(const splift_lu *lu, int row)
{
    return row % lu->spread.mesh_rows == lu->ranks.rank / lu->spread.mesh_columns;
}

static bool is_in_mesh_column(const splift_lu *lu, int column)
{
    return column % lu->spread.mesh_columns == lu->ranks.rank % lu->spread.mesh_columns;
}

/* The entry, which is filled in if need be. Its column has been indexed, and there is room. */
static double *entry_at(const Update *update, int row, int column)
{
    Lists *lists = &update->right->lists;
    Cell *cell = &lists->cells.items[update->cell_of[row]];
    if (cell->row == row && cell->column == column)
        return &cell->value;
    update->fill[1 + update->rows.marks[row]]++;
    update->fill[1 + update->rows.count + update->columns.marks[column]]++;
    update->cell_of[row] = lists_insert(lists, row, column);
    return &lists->cells.items[update->cell_of[row]].value;
}

static void start_counting(const Update *update, bool has_memory)
{
    memset(update->fill, 0, (1UL + update->rows.count + update->columns.count) * sizeof *update->fill);
    update->fill[0] = !has_memory;
}

/* Returns whether every rank has had the memory. */
static bool settle_counts(Update *update)
{
    Right *right = update->right;
    const int *fill = update->fill + 1;
    if (!is_alone(right->lu))
        MPI_Allreduce(MPI_IN_PLACE, update->fill, 1 + update->rows.count + update->columns.count, MPI_INT,
                      MPI_SUM, right->lu->ranks.comm);
    for (const int *row = update->rows.lines; update->rows.count; update->rows.count--, row++) {
        right->entry_count += *fill;
        right->row_counts[*row] += *fill++;
        update->rows.marks[*row] = -1;
    }
    for (const int *column = update->columns.lines; update->columns.count;
         update->columns.count--, column++) {
        right->column_counts[*column] += *fill++;
        update->columns.marks[*column] = -1;
        rank_column(right, *column);
    }
    return !update->fill[0];
}

static bool load_matrix(Update *update, const Columns *whole, const double *values)
{
    splift_lu *lu = update->right->lu;
    for (int line = 0; line < lu->n; line++) {
        touch(&update->rows, line);
        touch(&update->columns, line);
    }
    start_counting(update, true);
    for (int j = lu->ranks.rank % lu->spread.mesh_columns; j < lu->n; j += lu->spread.mesh_columns) {
        update->fill[0] = !lists_make_room(&update->right->lists, whole->first[j + 1] - whole->first[j]);
        if (update->fill[0])
            break;
        for (int entry = whole->first[j]; entry < whole->first[j + 1]; entry++)
            if (is_in_mesh_row(lu, whole->rows[entry]))
                *entry_at(update, whole->rows[entry], j) += values[source_of(whole, entry)];
    }
    return settle_counts(update);
}

static void finish_entry(Right *right, Entry entry, bool *has_memory)
{
    if (owns_row(right->lu, entry.row) && (*has_memory = *has_memory && MAKE_ROOM(right->finished, 1)))
        right->finished.items[right->finished.count++] = entry;
}

/* Leaves in the candidate just the multipliers that this rank will use. */
static void retire_column(Update *update, Candidate *candidate, bool *has_memory)
{
    Right *right = update->right;
    splift_lu *lu = right->lu;
    Entry pivot = candidate->pivot, *entries = candidate->column.entries;
    int kept = 0;
    while (right->lists.column_heads[pivot.column])
        lists_remove(&right->lists, right->lists.column_heads[pivot.column]);
    for (int i = 0; i < candidate->column.count; i++) {
        Entry entry = {entries[i].row, pivot.column, entries[i].value / pivot.value};
        if (entry.row == pivot.row)
            continue;
        right->row_counts[entry.row]--;
        touch(&update->rows, entry.row);
        finish_entry(right, entry, has_memory);
        entries[kept] = entry;
        kept += is_in_mesh_row(lu, entry.row);
    }
    right->entry_count -= candidate->column.count;
    right->row_counts[pivot.row] = -1;
    candidate->column.count = kept;
    lu->row_at[right->step] = pivot.row;
    lu->column_at[right->step] = pivot.column;
    lu->pivots[right->step++] = pivot.value;
}

/* Puts the pivot rows into `row_entries` in the order of the pivots, each under its pivot's number. */
static int fetch_pivot_rows(Right *right)
{
    long first[MOST_CANDIDATES + 2] = {0};
    int own = 0;
    for (int pivot = 0; pivot < right->pivot_count; pivot++) {
        for (int cell; (cell = right->lists.row_heads[right->candidates[pivot].pivot.row]);) {
            const Cell *from = &right->lists.cells.items[cell];
            right->received[own++] = (Entry){pivot, from->column, from->value};
            lists_remove(&right->lists, cell);
        }
    }
    int count = share_entries(right, own);
    for (int i = 0; i < count; i++)
        first[right->received[i].row + 2]++;
    counts_to_cursors(first, right->pivot_count);
    for (int i = 0; i < count; i++)
        right->row_entries[first[right->received[i].row + 1]++] = right->received[i];
    return count;
}

static void retire_rows(Update *update, bool *has_memory)
{
    Right *right = update->right;
    for (int i = fetch_pivot_rows(right); i-- > 0;) {
        Entry entry = right->row_entries[i];
        bool is_new = update->columns.marks[entry.column] < 0;
        int place = touch(&update->columns, entry.column);
        update->next[i] = is_new ? -1 : update->latest[place];
        update->latest[place] = i;
        right->column_counts[entry.column]--;
        right->entry_count--;
        finish_entry(right, (Entry){right->candidates[entry.row].pivot.row, entry.column, entry.value},
                     has_memory);
    }
}

/* Most links lead to the cell before. Guessing so spares the wait for each. */
static void index_column(const Cell *cells, long cell, int *cell_of)
{
    for (; cell; cell = cells[cell].down)
        for (;; cell--) {
            __builtin_prefetch(&cells[MAX(cell - CELLS_AHEAD, 0)]);
            cell_of[cells[cell].row] = (int)cell;
            if (cells[cell].down + 1 != cell || cell == 1)
                break;
        }
}

/* One walk down the column serves all the pivots of the round. */
static bool update_column(const Update *update, int column, int chain)
{
    Right *right = update->right;
    index_column(right->lists.cells.items, right->lists.column_heads[column], update->cell_of);
    for (; chain >= 0; chain = update->next[chain]) {
        Entry upper = right->row_entries[chain];
        Line lower = right->candidates[upper.row].column;
        if (!lists_make_room(&right->lists, lower.count))
            return false;
        for (const Entry *entry = lower.entries; entry < lower.entries + lower.count; entry++)
            *entry_at(update, entry->row, column) -= entry->value * upper.value;
    }
    return true;
}

static splift_status take_round(Update *update)
{
    Right *right = update->right;
    splift_status status = choose_pivots(right);
    bool has_memory = true;
    if (status)
        return status;
    for (int pivot = 0; pivot < right->pivot_count; pivot++)
        retire_column(update, &right->candidates[pivot], &has_memory);
    retire_rows(update, &has_memory);
    if (lists_tidy(&right->lists))
        memset(update->cell_of, 0, (size_t)right->lu->n * sizeof *update->cell_of);
    start_counting(update, has_memory);
    for (int place = 0; place < update->columns.count && !update->fill[0]; place++)
        if (is_in_mesh_column(right->lu, update->columns.lines[place]))
            update->fill[0] = !update_column(update, update->columns.lines[place], update->latest[place]);
    return settle_counts(update) ? SPLIFT_OK
                                 : fail_in_column(SPLIFT_NO_MEMORY, right->candidates[0].pivot.column);
}

static bool prepare(Right *right, Update *update, long entry_count)
{
    Heap *heap = &right->heap;
    long n = right->lu->n, size = right->lu->ranks.size;
    right->row_counts = TAKE_ZEROED(heap, int, n);
    right->column_counts = TAKE_ZEROED(heap, int, n);
    right->shortest = TAKE(heap, int64_t, 2 * n);
    right->received = TAKE(heap, Entry, n);
    right->column_entries = TAKE(heap, Entry, n);
    right->row_entries = TAKE(heap, Entry, n);
    right->row_marks = TAKE(heap, int, n);
    right->column_marks = TAKE(heap, int, n);
    right->counts = TAKE(heap, int, size);
    right->offsets = TAKE(heap, int, size);
    *update = (Update){right,
                       {TAKE(heap, int, n), right->row_marks},
                       {TAKE(heap, int, n), right->column_marks},
                       TAKE(heap, int, 2 * n + 1),
                       TAKE_ZEROED(heap, int, n),
                       TAKE(heap, int, n),
                       TAKE(heap, int, n)};
    if (!lists_start(&right->lists, n, n, entry_count / size, heap))
        return false;
    for (long line = 0; line < n; line++) {
        right->row_marks[line] = right->column_marks[line] = -1;
        right->shortest[line] = right->shortest[n + line] = INT64_MAX;
    }
    return true;
}

static splift_status eliminate_all(Right *right, const Columns *whole, const double *values)
{
    splift_lu *lu = right->lu;
    Update update;
    splift_status status = lu_agree_on_memory(lu, prepare(right, &update, whole->first[lu->n]));
    if (!status && !load_matrix(&update, whole, values))
        return fail_for_heap();
    while (!status && right->step < lu->n) {
        double order = lu->n - right->step;
        bool is_dense = (double)right->entry_count >= lu->options.dense_fraction * order * order;
        status = is_dense ? factor_remainder(right) : take_round(&update);
    }
    return status;
}

static void take_upper(const splift_lu *lu, int k, double *x)
{
    double *value = lu->upper_values.items + lu->upper[k].values;
    for (long at = lu->upper[k].segments; at < lu->upper[k + 1].segments; at++) {
        Segment segment = lu->segments.items[at];
        for (int step = segment.first; step < segment.first + segment.count; x[step++] = 0)
            if (lu->is_own[step])
                *value++ = x[step];
    }
}

/* Moves the values into the store that refactorisations and solves use. */
static bool store_factors(Right *right)
{
    splift_lu *lu = right->lu;
    long count = right->finished.count, *first = TAKE_ZEROED(&right->heap, long, lu->n + 2),
         *order = TAKE(&right->heap, long, count);
    const Entry *entries = right->finished.items;
    int *step_of = right->row_marks;
    if (right->heap.has_failed)
        return false;
    for (long i = 0; i < count; i++)
        first[entries[i].column + 2]++;
    counts_to_cursors(first, lu->n);
    for (long i = 0; i < count; i++)
        order[first[entries[i].column + 1]++] = i;
    for (int k = 0; k < lu->n; k++)
        step_of[lu->row_at[k]] = k;
    for (int k = 0; k < lu->n; k++) {
        for (long i = first[lu->column_at[k]]; i < first[lu->column_at[k] + 1]; i++)
            lu->work[step_of[entries[order[i]].row]] = entries[order[i]].value;
        scatter_remainder(right, k, lu->work);
        take_upper(lu, k, lu->work);
        store_lower(lu, k, 1, lu->work);
    }
    return true;
}

splift_status factor_right(splift_lu *lu, const Columns *whole, const double *values)
{
    Right right = {lu, lu->work, .remainder = {lu->n}};
    lu->growth = size_bits(INFINITY); /* the dense LU does not tell */
    splift_status status = eliminate_all(&right, whole, values);
    free(right.lists.cells.items);
    if (!status && !(status = arrange(lu, whole)) && !(status = factor_left(lu, NULL, whole->first[lu->n])))
        status = lu_agree_on_memory(lu, store_factors(&right));
    free(right.finished.items);
    heap_release(&right.heap);
    return status;
}
