/* The layout for any rows: slices of eight, sorted by length. */
#include "runtime/packed/layouts.h"

#include <stdlib.h>

enum { SORTED_LENGTHS = 256 };

static bool rows_share_columns(const Rows *rows, int shared)
{
    if (rows->count % shared)
        return false;
    for (int row = 0; row < rows->count; row++) {
        size_t length = (size_t)length_of(rows, row);
        if (row % shared && (length != (size_t)length_of(rows, row - 1) ||
                             memcmp(rows->columns + rows->first[row], rows->columns + rows->first[row - 1],
                                    length * sizeof(int32_t)) != 0))
            return false;
    }
    return true;
}

static int compare_longer_first(const void *a, const void *b, void *rows)
{
    uint16_t first = *(const uint16_t *)a, second = *(const uint16_t *)b;
    long difference = length_of(rows, second) - length_of(rows, first);
    return difference ? (difference > 0) - (difference < 0) : first - second;
}

/* The first of each `shared` rows, longest first and otherwise in order, without the empty ones. */
int sort_rows(const Rows *rows, int shared, uint16_t *order)
{
    int next[SORTED_LENGTHS + 1] = {0}, total = 0;
    for (int row = 0; row < rows->count; row += shared)
        next[MIN(length_of(rows, row), SORTED_LENGTHS)]++;
    int longest = next[SORTED_LENGTHS];
    for (int length = SORTED_LENGTHS; length >= 0; length--) {
        total += next[length];
        next[length] = total - next[length];
    }
    int with_entries = next[0];
    for (int row = 0; row < rows->count; row += shared)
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

/* Sets out a block of sorted slices, with room for `more` values. Lanes that have ended read past the last
 * entry.
 */
bool lay_out_sorted(const Rows *rows, Range span, int shared, int slice_count, size_t more, Pool *pool,
                    Block *block)
{
    bool is_narrow = span.end - span.begin <= NARROW_WIDTH;
    size_t entries = (size_t)(rows->first[rows->count] - rows->first[0]),
           positions = entries / (size_t)MAX(shared, 1), values = shared == UNIFORM ? 0 : entries + more;
    *block = (Block){is_narrow ? LAYOUT_NARROW : LAYOUT_WIDE,
                     shared,
                     rows->count,
                     slice_count,
                     (int)(span.end - span.begin),
                     span.begin};
    block->value_count = (long)values;
    block->divides = rows->divides;
    block->slices = pool_get(pool, (size_t)slice_count * sizeof(SortedSlice));
    block->columns = pool_get(pool, (positions + LANES) * (is_narrow ? 2 : 4));
    block->values = pool_get(pool, (values + LANES) * (size_t)rows->real_size);
    for (int lane = 0; block->columns && lane < LANES; lane++)
        set_column(block, (long)positions + lane, span.begin);
    return block->slices && block->columns && block->values;
}

static bool is_uniform(const Rows *rows)
{
    const char *values = rows->values + rows->first[0] * rows->real_size;
    long count = rows->first[rows->count] - rows->first[0];
    return count > LANES &&
           memcmp(values, values + rows->real_size, (size_t)((count - 1) * rows->real_size)) == 0;
}

bool pack_sorted(const Rows *rows, Range span, Pool *pool, Block *block)
{
    int shared = rows->divides ? 1 : MAX_SHARED_ROWS;
    while (shared > 1 && !rows_share_columns(rows, shared))
        shared--;
    uint16_t order[MAX_BLOCK_ROWS];
    int count = sort_rows(rows, shared, order);
    shared = shared == 1 && !rows->divides && is_uniform(rows) ? UNIFORM : shared;
    if (!lay_out_sorted(rows, span, shared, (count + LANES - 1) / LANES, 0, pool, block))
        return false;
    for (int lane = 0; shared == UNIFORM && lane < LANES; lane++)
        copy_value((char *)block->values, lane, rows, rows->first[0]);
    SortedSlice *slices = (SortedSlice *)block->slices;
    long position = 0;
    for (int s = 0; s < block->slice_count; s++) {
        slices[s] = slice_of(rows, order + (ptrdiff_t)s * LANES, MIN(LANES, count - s * LANES));
        position = fill_slice(rows, block, &slices[s], position);
    }
    return true;
}
