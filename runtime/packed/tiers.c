/* The layout for a sweep: sorted slices, level by level, each with its rows' constants. */
#include "runtime/packed/layouts.h"

/* An unused lane's constants have all bits set, which makes a quiet NaN. */
static Mark pack_task(const Rows *all, const Tiers *tiers, const Task *task, const Block *block, Mark mark)
{
    int skipped = task->begin - tiers->tasks->begin, width = tiers->constant_count;
    Rows rows = {task->end - task->begin, all->real_size, all->first + skipped, all->columns, all->values};
    Rows constants = {.real_size = all->real_size, .values = tiers->constants};
    uint16_t order[MAX_BLOCK_ROWS];
    int count = sort_rows(&rows, NULL, 1, order);
    count = tiers->keeps_empty_rows ? rows.count : count;
    for (int at = 0; at < count; at += LANES, mark.slice++) {
        SortedSlice slice = slice_of(&rows, order + at, MIN(LANES, count - at));
        Block shifted = *block;
        shifted.values = (const char *)block->values + (long)mark.slice * width * LANES * rows.real_size;
        for (int k = 0; k < width * LANES; k++)
            if (k % LANES < slice.lanes)
                copy_value((char *)shifted.values, mark.entry + k, &constants,
                           (long)(skipped + slice.row[k % LANES]) * width + k / LANES);
            else
                memset((char *)shifted.values + (long)(mark.entry + k) * rows.real_size, -1,
                       (size_t)rows.real_size);
        shifted.values = (const char *)shifted.values + (long)width * LANES * rows.real_size;
        mark.entry = (int)fill_slice(&rows, &shifted, &slice, mark.entry);
        for (int lane = 0; lane < LANES; lane++)
            slice.row[lane] =
                (uint16_t)((tiers->iterations[skipped + slice.row[lane]] - tiers->lowest) * tiers->step);
        ((SortedSlice *)block->slices)[mark.slice] = slice;
    }
    return mark;
}

/* A level's rows lie in different lines, in no order that the processor could foresee. So each slice fetches
   one line, in the order of their first use. */
static void plan_fetches(const Rows *rows, const Tiers *tiers, SortedSlice *slices, int slice_count)
{
    enum { SLICES_AHEAD = 48 };
    int next = 0;
    for (int i = 0; i < rows->count && next < slice_count; i++) {
        int row = (tiers->iterations[i] - tiers->lowest) * tiers->step;
        long due = (long)i * slice_count / rows->count - SLICES_AHEAD;
        if (row % LANES == 0 && due >= 0) {
            next = (int)MAX(next, due - SLICES_AHEAD);
            slices[next++].row_to_fetch = (uint16_t)row;
        }
    }
}

bool pack_tiers(const Rows *rows, const Tiers *tiers, Pool *pool, Block *block)
{
    int most_slices = 0;
    for (int task = 0; task < tiers->task_count; task++)
        most_slices += (tiers->tasks[task].end - tiers->tasks[task].begin + LANES - 1) / LANES;
    Range span = rows->first[rows->count] > rows->first[0] ? span_of_columns(rows) : (Range){0};
    Room room = {span, most_slices, 1, rows->first[rows->count] - rows->first[0],
                 (long)most_slices * LANES * tiers->constant_count};
    if (!lay_out_sorted(rows, room, pool, block))
        return false;
    tiers->marks[0] = (Mark){0};
    for (int task = 0; task < tiers->task_count; task++)
        tiers->marks[task + 1] = pack_task(rows, tiers, &tiers->tasks[task], block, tiers->marks[task]);
    Mark end = tiers->marks[tiers->task_count];
    block->value_count = end.entry + (long)end.slice * LANES * tiers->constant_count;
    plan_fetches(rows, tiers, (SortedSlice *)block->slices, end.slice);
    return true;
}
