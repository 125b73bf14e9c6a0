#include "runtime/mpi/lu/column_store.h"

#include <string.h>

enum { LEAST_ROOM = 4 };

/* Appends the column to what `to` has used. */
static void move_column(const ColumnStore *from, ColumnStore *to, StoredColumn *column, int room)
{
    if (column->length) {
        memcpy(to->rows + to->used, from->rows + column->start, (size_t)column->length * sizeof(int));
        memcpy(to->values + to->used, from->values + column->start, (size_t)column->length * sizeof(double));
    }
    *column = (StoredColumn){to->used, column->length, room};
    to->used += room;
}

/* The new workspace is large enough to repay the pass. A failure changes nothing. */
static bool compress(ColumnStore *store, long needed)
{
    ColumnStore fresh = {.columns = store->columns,
                         .width = store->width,
                         .entry_count = store->entry_count,
                         .capacity = 3 * store->entry_count + store->width + needed};
    fresh.rows = TAKE(&fresh.heap, int, fresh.capacity);
    fresh.values = TAKE(&fresh.heap, double, fresh.capacity);
    if (fresh.heap.has_failed) {
        heap_release(&fresh.heap);
        return false;
    }
    for (StoredColumn *column = store->columns; column < store->columns + store->width; column++)
        move_column(store, &fresh, column, column->length);
    heap_release(&store->heap);
    *store = fresh;
    return true;
}

bool store_start(ColumnStore *store, long width, long expected, Heap *heap)
{
    *store = (ColumnStore){.columns = TAKE_ZEROED(heap, StoredColumn, width), .width = width};
    return store->columns && compress(store, 2 * expected);
}

static bool widen(ColumnStore *store, StoredColumn *column)
{
    int room = column->length + column->length / 2 + LEAST_ROOM;
    if (store->used + room > store->capacity && !compress(store, room))
        return false;
    move_column(store, store, column, room);
    return true;
}

/* How many of the column's rows come before `row`. */
static int rank_in(const ColumnStore *store, const StoredColumn *column, int row)
{
    int low = 0;
    for (int high = column->length; low < high;) {
        int middle = (low + high) / 2;
        if (store->rows[column->start + middle] < row)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

double *store_entry(ColumnStore *store, int row, int j, bool inserts)
{
    StoredColumn *column = &store->columns[j];
    int before = rank_in(store, column, row);
    size_t after = (size_t)(column->length - before);
    if (after && store->rows[column->start + before] == row)
        return &store->values[column->start + before];
    if (!inserts || (column->length == column->room && !widen(store, column)))
        return NULL;
    int *rows = store->rows + column->start + before;
    double *values = store->values + column->start + before;
    memmove(rows + 1, rows, after * sizeof *rows);
    memmove(values + 1, values, after * sizeof *values);
    column->length++;
    store->entry_count++;
    *rows = row;
    *values = 0;
    return values;
}
