/* The layout for any rows: slices of eight, sorted by length. */
#include "runtime/packed/layouts.h"

#include <stdlib.h>

enum { SORTED_LENGTHS = 256 };

static bool repeats_columns(const Rows *rows, int row)
{
    size_t length = (size_t)length_of(rows, row);
    const int32_t *columns = rows->columns + rows->first[row];
    return row > 0 && length == (size_t)length_of(rows, row - 1) && length &&
           *columns == *(columns - length) &&
           memcmp(columns, columns - length, length * sizeof *columns) == 0;
}

/* Puts consecutive rows with the same columns in groups of the size that spares most reads of the operand, if
   that is a good part of them. `groups` gets its size at the first row of each, 0 at the others, and 1
   elsewhere. */
static int group_rows(const Rows *rows, uint8_t *groups)
{
    enum { MOST_ENTRIES_PER_SPARED = 4, COMMON_MULTIPLE = 12 };
    long spared[MAX_SHARED_ROWS + 1] = {[1] = (rows->first[rows->count] - rows->first[0]) /
                                              MOST_ENTRIES_PER_SPARED};
    int shared = 1;
    for (int row = 0, run = 0; row < rows->count; row++) {
        run = !rows->divides && repeats_columns(rows, row) ? run + 1 : 1;
        groups[row] = (uint8_t)(run % COMMON_MULTIPLE);
        for (int size = 2; run > 1 && size <= MAX_SHARED_ROWS; size++)
            spared[size] += run % size ? 0 : (size - 1) * length_of(rows, row);
    }
    for (int size = 2; size <= MAX_SHARED_ROWS; size++)
        shared = spared[size] > spared[shared] ? size : shared;
    for (int row = 0; row < rows->count; row++) {
        bool ends_group = groups[row] % shared == 0;
        groups[row] = 1;
        if (ends_group)
            *(uint8_t *)memset(groups + row + 1 - shared, 0, (size_t)shared) = (uint8_t)shared;
    }
    return shared;
}

static int compare_longer_first(const void *a, const void *b, void *rows)
{
    uint16_t first = *(const uint16_t *)a, second = *(const uint16_t *)b;
    long difference = length_of(rows, second) - length_of(rows, first);
    return difference ? (difference > 0) - (difference < 0) : first - second;
}

/* The rows that begin groups of this size, or all, longest first and otherwise in order. Empty ones do not
 * count. */
int sort_rows(const Rows *rows, const uint8_t *groups, int shared, uint16_t *order)
{
    int next[SORTED_LENGTHS + 1] = {0}, total = 0;
    for (int row = 0; row < rows->count; row++)
        next[MIN(length_of(rows, row), SORTED_LENGTHS)] += !groups || groups[row] == shared;
    int longest = next[SORTED_LENGTHS];
    for (int length = SORTED_LENGTHS; length >= 0; length--) {
        total += next[length];
        next[length] = total - next[length];
    }
    int with_entries = next[0];
    for (int row = 0; row < rows->count; row++)
        if (!groups || groups[row] == shared)
            order[next[MIN(length_of(rows, row), SORTED_LENGTHS)]++] = (uint16_t)row;
    qsort_r(order, (size_t)longest, sizeof *order, compare_longer_first, (void *)rows);
    return with_entries;
}

SortedSlice slice_of(const Rows *rows, const uint16_t *order, int lanes)
{
    SortedSlice slice = {.lanes = (uint8_t)lanes, .is_contiguous = true};
    for (int lane = 0; lane < LANES; lane++) {
        slice.row[lane] = order[lane < lanes ? lane : 0];
        slice.length[lane] = lane < lanes ? (uint32_t)length_of(rows, order[lane]) : 0;
        slice.is_contiguous &= lane >= lanes || order[lane] == order[0] + lane;
    }
    return slice;
}

#define SPECIALISED static inline __attribute__((always_inline))

SPECIALISED void set_column(const Block *block, long position, long column)
{
    if (block->layout == LAYOUT_NARROW)
        ((uint16_t *)block->columns)[position] = (uint16_t)(column - block->first_column);
    else
        ((uint32_t *)block->columns)[position] = (uint32_t)(column - block->first_column);
}

SPECIALISED void fill_step(const Rows *rows, const Block *block, const long *first, uint32_t step, int active,
                           long position)
{
#pragma GCC unroll 8
    for (int lane = 0; lane < active; lane++) {
        set_column(block, position + lane, rows->columns[first[lane] + step]);
        if (block->shared_rows != UNIFORM)
            copy_value((char *)block->values, position * block->shared_rows + lane, rows, first[lane] + step);
    }
}

/* On copies, whose kind is known and which no store can be thought to change. */
SPECIALISED long fill_as(Rows rows, int real_size, Block block, Layout layout, const SortedSlice *slice,
                         long position)
{
    long first[LANES];
    int active = slice->lanes;
    rows.real_size = real_size;
    block.layout = layout;
    for (int lane = 0; lane < LANES; lane++)
        first[lane] = rows.first[slice->row[lane]];
    for (uint32_t step = 0; step < slice->length[0]; step++, position += active) {
        while (slice->length[active - 1] <= step)
            active--;
        if (active == LANES)
            fill_step(&rows, &block, first, step, LANES, position);
        else
            fill_step(&rows, &block, first, step, active, position);
        for (long r = 1; r < block.shared_rows; r++)
            for (int lane = 0; lane < active; lane++)
                copy_value((char *)block.values, position * block.shared_rows + r * active + lane, &rows,
                           first[lane] + r * slice->length[lane] + step);
    }
    return position;
}

/* Returns the position after the slice. */
long fill_slice(const Rows *rows, const Block *block, const SortedSlice *slice, long position)
{
    if (block->layout == LAYOUT_NARROW)
        return rows->real_size == 8 ? fill_as(*rows, 8, *block, LAYOUT_NARROW, slice, position)
                                    : fill_as(*rows, 4, *block, LAYOUT_NARROW, slice, position);
    return rows->real_size == 8 ? fill_as(*rows, 8, *block, LAYOUT_WIDE, slice, position)
                                : fill_as(*rows, 4, *block, LAYOUT_WIDE, slice, position);
}

SPECIALISED Range span_of(const int32_t *columns, long count)
{
    int32_t least = INT32_MAX, most = INT32_MIN;
    for (long entry = 0; entry < count; entry++) {
        least = MIN(least, columns[entry]);
        most = MAX(most, columns[entry]);
    }
    return (Range){least, most + 1L};
}

__attribute__((target("avx2"))) static Range span_with_avx2(const int32_t *columns, long count)
{
    return span_of(columns, count);
}

Range span_of_columns(const Rows *rows)
{
    const int32_t *columns = rows->columns + rows->first[0];
    long count = rows->first[rows->count] - rows->first[0];
    return settings.isa >= ISA_AVX2 ? span_with_avx2(columns, count) : span_of(columns, count);
}

/* Lanes that have ended read past the last entry. */
bool lay_out_sorted(const Rows *rows, Room room, Pool *pool, Block *block)
{
    long width = room.span.end - room.span.begin;
    bool is_narrow = width <= NARROW_WIDTH;
    *block = (Block){is_narrow ? LAYOUT_NARROW : LAYOUT_WIDE,
                     room.shared,
                     rows->count,
                     room.slice_count,
                     (int)width,
                     room.span.begin};
    block->value_count = room.positions * room.shared + room.constants;
    block->divides = rows->divides;
    block->slices = pool_get(pool, (size_t)room.slice_count * sizeof(SortedSlice));
    block->columns = pool_get(pool, (size_t)(room.positions + LANES) * (is_narrow ? 2 : 4));
    block->values = pool_get(pool, (size_t)((block->value_count + LANES) * rows->real_size));
    for (int lane = 0; block->columns && lane < LANES; lane++)
        set_column(block, room.positions + lane, room.span.begin);
    return block->slices && block->columns && block->values;
}

static bool is_uniform(const Rows *rows)
{
    const char *values = rows->values + rows->first[0] * rows->real_size;
    long count = rows->first[rows->count] - rows->first[0];
    return count > LANES &&
           memcmp(values, values + rows->real_size, (size_t)((count - 1) * rows->real_size)) == 0;
}

static bool pack_groups(const Rows *rows, const uint8_t *groups, int shared, Range span, Pool *pool,
                        Block *block)
{
    uint16_t order[MAX_BLOCK_ROWS];
    int count = sort_rows(rows, groups, shared, order);
    Room room = {span, (count + LANES - 1) / LANES};
    for (int i = 0; i < count; i++)
        room.positions += length_of(rows, order[i]);
    room.shared = shared == 1 && !rows->divides && is_uniform(rows) ? UNIFORM : shared;
    if (!lay_out_sorted(rows, room, pool, block))
        return false;
    for (int lane = 0; room.shared == UNIFORM && lane < LANES; lane++)
        copy_value((char *)block->values, lane, rows, rows->first[0]);
    SortedSlice *slices = (SortedSlice *)block->slices;
    long position = 0;
    for (int s = 0; s < block->slice_count; s++) {
        slices[s] = slice_of(rows, order + (ptrdiff_t)s * LANES, MIN(LANES, count - s * LANES));
        position = fill_slice(rows, block, &slices[s], position);
    }
    return true;
}

bool pack_sorted(const Rows *rows, Range span, Pool *pool, Block *block)
{
    uint8_t groups[MAX_BLOCK_ROWS];
    int shared = group_rows(rows, groups);
    if (!pack_groups(rows, groups, shared, span, pool, block))
        return false;
    if (shared == 1 || !memchr(groups, 1, (size_t)rows->count))
        return true;
    Block *others = pool_get(pool, sizeof *others);
    block->later = others;
    return others && pack_groups(rows, groups, 1, span, pool, others);
}
