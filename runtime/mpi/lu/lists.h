/* Two-dimensional doubly linked lists. The entries lie in one pool and are linked by their numbers, so an
   insertion allocates nothing. Lists are in no order. */
#pragma once

#include "runtime/mpi/lu/heap.h"

/* Number 0 ends a list. It is a real cell, which absorbs the stores to a missing neighbour. */
typedef struct {
    double value;
    int row, column; /* -1 once it is removed */
    int left, right, up, down;
} Cell;

typedef struct {
    GROWING(Cell) cells;
    int *row_heads, *column_heads;
    long height, width, removed;
} Lists;

/* The heads live in `heap`. The owner frees the cells, also after a failure. */
bool lists_start(Lists *lists, long height, long width, long expected, Heap *heap)
    PRIVATE(sparse_lists_start);

/* For `count` insertions. It may move the cells. */
bool lists_make_room(Lists *lists, long count) PRIVATE(sparse_lists_make_room);

/* Once enough cells have been removed, moves the others to a new pool, column after column, where a walk down
   a column reads memory in order. Returns whether it has; without memory it does not. */
bool lists_tidy(Lists *lists) PRIVATE(sparse_lists_tidy);

/* 0 if there is no such entry. */
int lists_find(const Lists *lists, int row, int column) PRIVATE(sparse_lists_find);

static inline int lists_insert(Lists *lists, int row, int column)
{
    Cell *cells = lists->cells.items;
    int number = (int)lists->cells.count++;
    int right = lists->row_heads[row], down = lists->column_heads[column];
    cells[number] = (Cell){0, row, column, 0, right, 0, down};
    cells[right].left = cells[down].up = lists->row_heads[row] = lists->column_heads[column] = number;
    return number;
}

static inline void lists_remove(Lists *lists, int number)
{
    Cell *cells = lists->cells.items, cell = cells[number];
    *(cell.left ? &cells[cell.left].right : &lists->row_heads[cell.row]) = cell.right;
    *(cell.up ? &cells[cell.up].down : &lists->column_heads[cell.column]) = cell.down;
    cells[cell.right].left = cell.left;
    cells[cell.down].up = cell.up;
    cells[number].row = cells[number].column = -1;
    lists->removed++;
}
