#include "runtime/mpi/lu/lists.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { CELLS_PER_REMOVED = 3 };

static bool start_pool(Lists *lists, long expected)
{
    if (!lists_make_room(lists, expected + 1))
        return false;
    lists->cells.items[lists->cells.count++] = (Cell){.row = -1, .column = -1};
    return true;
}

bool lists_start(Lists *lists, long height, long width, long expected, Heap *heap)
{
    *lists = (Lists){{0}, TAKE_ZEROED(heap, int, height), TAKE_ZEROED(heap, int, width), height, width};
    return !heap->has_failed && start_pool(lists, expected);
}

bool lists_tidy(Lists *lists)
{
    Cell *old = lists->cells.items;
    Lists fresh = {{0}, lists->row_heads, lists->column_heads, lists->height, lists->width};
    if (lists->removed < lists->cells.count / CELLS_PER_REMOVED + lists->width ||
        !start_pool(&fresh, lists->cells.count))
        return false;
    memset(fresh.row_heads, 0, (size_t)fresh.height * sizeof(int));
    for (int column = 0; column < fresh.width; column++) {
        int cell = fresh.column_heads[column];
        for (fresh.column_heads[column] = 0; cell; cell = old[cell].down)
            fresh.cells.items[lists_insert(&fresh, old[cell].row, column)].value = old[cell].value;
    }
    free(old);
    *lists = fresh;
    return true;
}

bool lists_make_room(Lists *lists, long count)
{
    return lists->cells.count + count <= INT_MAX && MAKE_ROOM(lists->cells, count);
}

/* The row and the column are walked together, so the shorter one decides the cost. */
int lists_find(const Lists *lists, int row, int column)
{
    const Cell *cells = lists->cells.items;
    for (int across = lists->row_heads[row], down = lists->column_heads[column]; across && down;
         across = cells[across].right, down = cells[down].down) {
        if (cells[across].column == column)
            return across;
        if (cells[down].row == row)
            return down;
    }
    return 0;
}
