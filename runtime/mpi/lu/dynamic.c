/* The paper's FILL-IN: a distributed matrix whose regions take new entries, in either store. */
#include "runtime/mpi/lu/column_store.h"
#include "runtime/mpi/lu/factors.h"
#include "runtime/mpi/lu/lists.h"

#include <inttypes.h>
#include <stdlib.h>

struct splift_dynamic {
    Heap heap;
    Ranks ranks;
    splift_distribution distribution;
    int64_t height, width;
    splift_span rows, columns; /* this rank's region; the stores number within it */
    splift_store store;
    Lists lists;
    ColumnStore column_store;
    splift_status failure; /* of the first fill-in that had one */
    int64_t failed_row, failed_column;
};

static double *entry_at(splift_dynamic *dynamic, int64_t row, int64_t column, bool inserts)
{
    int i = (int)span_position(dynamic->rows, row), j = (int)span_position(dynamic->columns, column);
    if (dynamic->store == SPLIFT_COLUMN_STORE)
        return store_entry(&dynamic->column_store, i, j, inserts);
    Lists *lists = &dynamic->lists;
    int cell = lists_find(lists, i, j);
    if (!cell && inserts && lists_make_room(lists, 1))
        cell = lists_insert(lists, i, j);
    return cell ? &lists->cells.items[cell].value : NULL;
}

static bool holds_place(const splift_dynamic *dynamic, int64_t row, int64_t column)
{
    return span_has(dynamic->rows, row) && span_has(dynamic->columns, column);
}

double *splift_dynamic_entry(splift_dynamic *dynamic, int64_t row, int64_t column)
{
    return holds_place(dynamic, row, column) ? entry_at(dynamic, row, column, false) : NULL;
}

bool splift_fill_in(splift_dynamic *dynamic, int64_t row, int64_t column, double value)
{
    bool is_inside = row >= 0 && row < dynamic->height && column >= 0 && column < dynamic->width;
    if (is_inside && !holds_place(dynamic, row, column))
        return false;
    double *entry = is_inside ? entry_at(dynamic, row, column, true) : NULL;
    if (entry) {
        *entry += value;
    } else if (!dynamic->failure) {
        dynamic->failure = is_inside ? SPLIFT_NO_MEMORY : SPLIFT_INVALID;
        dynamic->failed_row = row;
        dynamic->failed_column = column;
    }
    return entry;
}

static void release(splift_dynamic dynamic)
{
    free(dynamic.lists.cells.items);
    heap_release(&dynamic.column_store.heap);
    ranks_leave(&dynamic.ranks);
    heap_release(&dynamic.heap);
}

void splift_dynamic_free(splift_dynamic *dynamic)
{
    if (dynamic)
        release(*dynamic);
}

static splift_status load_part(splift_dynamic *dynamic, const splift_part *part)
{
    splift_span lines = part->by_columns ? part->columns : part->rows;
    long count = part->starts[lines.count], width = part->columns.count;
    if ((unsigned)dynamic->store > SPLIFT_LINKED_LISTS)
        return fail(SPLIFT_INVALID, "the store is not known");
    splift_status status = check_count(MAX(part->rows.count, width));
    if (status)
        return status;
    if (dynamic->store == SPLIFT_COLUMN_STORE
            ? !store_start(&dynamic->column_store, width, count, &dynamic->heap)
            : !lists_start(&dynamic->lists, part->rows.count, width, count, &dynamic->heap))
        return fail_for_heap();
    for (int64_t l = 0; l < lines.count; l++) {
        int64_t line = span_index(lines, l);
        for (int64_t entry = part->starts[l]; entry < part->starts[l + 1]; entry++)
            if (!splift_fill_in(dynamic, part->by_columns ? part->indices[entry] : line,
                                part->by_columns ? line : part->indices[entry], part->values[entry]))
                return fail_for_heap();
    }
    return SPLIFT_OK;
}

splift_status splift_dynamic_new(const splift_matrix *matrix, splift_store store, splift_dynamic **result)
{
    const splift_layout *rows = splift_matrix_rows(matrix);
    splift_part part = splift_matrix_part(matrix);
    splift_dynamic dynamic = {.ranks = ranks_join(rows->ranks.comm),
                              .distribution = splift_matrix_distribution(matrix),
                              .height = splift_layout_length(rows),
                              .width = splift_layout_length(splift_matrix_columns(matrix)),
                              .rows = part.rows,
                              .columns = part.columns,
                              .store = store};
    splift_dynamic *home = TAKE(&dynamic.heap, splift_dynamic, 1);
    splift_status status = agree(&dynamic.ranks, home ? load_part(&dynamic, &part) : fail_for_heap());
    *result = status ? NULL : home;
    if (*result)
        **result = dynamic;
    else
        release(dynamic);
    return status;
}

splift_status splift_dynamic_empty(MPI_Comm comm, int64_t height, int64_t width, splift_store store,
                                   splift_dynamic **result)
{
    splift_matrix *empty;
    *result = NULL;
    splift_status status = splift_matrix_from_entries(comm, height, width, 0, NULL, NULL, NULL,
                                                      (splift_distribution){SPLIFT_BCS}, &empty);
    if (!status)
        status = splift_dynamic_new(empty, store, result);
    splift_matrix_free(empty);
    return status;
}

typedef struct {
    int64_t *rows, *columns;
    double *values;
    int64_t count;
} Entries;

static void append(Entries *entries, const splift_dynamic *dynamic, int row, long column, double value)
{
    entries->rows[entries->count] = span_index(dynamic->rows, row);
    entries->columns[entries->count] = span_index(dynamic->columns, column);
    entries->values[entries->count++] = value;
}

/* The store that is not in use is empty. */
static splift_status list_entries(const splift_dynamic *dynamic, Heap *heap, Entries *entries)
{
    const ColumnStore *store = &dynamic->column_store;
    const Cell *cells = dynamic->lists.cells.items;
    long most = dynamic->lists.cells.count + store->entry_count;
    *entries = (Entries){TAKE(heap, int64_t, most), TAKE(heap, int64_t, most), TAKE(heap, double, most)};
    if (heap->has_failed)
        return fail_for_heap();
    for (long cell = 1; cell < dynamic->lists.cells.count; cell++)
        append(entries, dynamic, cells[cell].row, cells[cell].column, cells[cell].value);
    for (long j = 0; j < store->width; j++)
        for (long at = store->columns[j].start, end = at + store->columns[j].length; at < end; at++)
            append(entries, dynamic, store->rows[at], j, store->values[at]);
    return SPLIFT_OK;
}

static splift_status take_failure(splift_dynamic *dynamic)
{
    splift_status status = dynamic->failure;
    dynamic->failure = SPLIFT_OK;
    if (!status)
        return SPLIFT_OK;
    return fail(status, "the fill-in of row %" PRId64 ", column %" PRId64 " %s", dynamic->failed_row,
                dynamic->failed_column,
                status == SPLIFT_INVALID ? "lies outside the matrix" : "ran out of memory");
}

splift_status splift_dynamic_matrix(splift_dynamic *dynamic, splift_matrix **matrix)
{
    Heap heap = {0};
    Entries entries = {0};
    *matrix = NULL;
    splift_status status = take_failure(dynamic);
    status = agree(&dynamic->ranks, status ? status : list_entries(dynamic, &heap, &entries));
    if (!status)
        status = splift_matrix_from_entries(dynamic->ranks.comm, dynamic->height, dynamic->width,
                                            entries.count, entries.rows, entries.columns, entries.values,
                                            dynamic->distribution, matrix);
    heap_release(&heap);
    return status;
}
