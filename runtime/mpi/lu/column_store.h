/* Compressed columns with a workspace behind them. A column that is full moves into the workspace, with room
   to spare. When the workspace is used up, the store is compressed into a new one. */
#pragma once

#include "runtime/mpi/lu/heap.h"

typedef struct {
    long start;
    int length, room;
} StoredColumn;

typedef struct {
    Heap heap;
    StoredColumn *columns;
    int *rows; /* ascending within a column */
    double *values;
    long width, entry_count, used, capacity;
} ColumnStore;

/* The columns live in `heap`. The owner releases the store's own, also after a failure. */
bool store_start(ColumnStore *store, long width, long expected, Heap *heap) PRIVATE(sparse_store_start);

/* Null if there is no such entry in column j. With `inserts`, a zero is made, and null means a lack of
 * memory. */
double *store_entry(ColumnStore *store, int row, int j, bool inserts) PRIVATE(sparse_store_entry);
