/* The product kernels, written once for every type and instruction set. */
#pragma once

#include "runtime/lanes.h"

INLINE Lanes add_step(Lanes sum, unsigned mask, const Real *values, const Real *x)
{
    if (REGISTER_SIZE < 64 && (uint8_t)mask == UINT8_MAX)
        return lanes_add_product(sum, lanes_load(values), lanes_load(x));
    return lanes_add_product_masked(sum, mask, lanes_load(values), lanes_load_masked(x, mask));
}

static void multiply_offsets(const Block *block, const Real *x, const Real *from, Real *to)
{
    const OffsetSlice *slice = block->slices;
    const Step *all_steps = block->columns;
    const Real *all_values = block->values;
    for (long row = 0, end = (long)block->slice_count * OFFSET_ROWS; row < end; row += OFFSET_ROWS, slice++) {
        const Step *step = all_steps + slice->steps, *last = step + slice->step_count;
        const Real *values = all_values + slice->values;
        Lanes upper = from ? lanes_load_masked(from + row, slice->lanes) : (Lanes){0};
        Lanes lower = from ? lanes_load_masked(from + row + LANES, slice->lanes >> LANES) : (Lanes){0};
        for (; step < last; step++, values += OFFSET_ROWS) {
            upper = add_step(upper, step->mask, values, x + row + step->offset);
            lower = add_step(lower, step->mask >> LANES, values + LANES, x + row + step->offset + LANES);
        }
        lanes_store_masked(to + row, slice->lanes, upper);
        lanes_store_masked(to + row + LANES, slice->lanes >> LANES, lower);
    }
}

typedef struct {
    const char *columns;
    const Real *values;
} Cursor;

INLINE size_t column_at(const char *columns, int size, size_t position)
{
    return size == 2 ? ((const uint16_t *)columns)[position] : ((const uint32_t *)columns)[position];
}

/* Columns are read eight bytes at a time, which leaves the load ports to x. */
INLINE Lanes gather_step(const Real *x, const char *columns, int size)
{
    size_t at[LANES];
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++) {
        uint64_t word;
        memcpy(&word, columns + (size_t)(lane * size / 8 * 8), sizeof word);
        word >>= lane * size % 8 * 8;
        at[lane] = size == 2 ? (uint16_t)word : (uint32_t)word;
    }
    return lanes_gather(x, at);
}

INLINE Lanes load_sums(const SortedSlice *slice, const Real *sums)
{
    if (slice->is_contiguous)
        return lanes_load_masked(sums + slice->row[0], (1U << slice->lanes) - 1);
    return gather_step(sums, (const char *)slice->row, 2);
}

INLINE void store_sums(const SortedSlice *slice, Real *sums, Lanes sum)
{
    if (slice->is_contiguous) {
        lanes_store_masked(sums + slice->row[0], (1U << slice->lanes) - 1, sum);
        return;
    }
    /* Unused lanes name the first row, which is stored last. */
#pragma GCC unroll 8
    for (int lane = LANES - 1; lane >= 0; lane--)
        sums[slice->row[lane]] = sum.piece[lane / WIDTH][lane % WIDTH];
}

/* One long row is faster alone than in a lane. */
INLINE void finish_longest(Cursor *cursor, size_t count, const Real *x, Real *sums, int size, int shared)
{
    for (int r = 0; r < shared; r++) {
        Real sum = sums[r];
        for (size_t k = 0; k < count; k++)
            sum += cursor->values[k * shared + r] * x[column_at(cursor->columns, size, k)];
        sums[r] = sum;
    }
    cursor->columns += count * size;
    cursor->values += count * shared;
}

/* A lane that has ended reads the operand of a later entry, which the original reads too. */
INLINE void multiply_slice(const SortedSlice *slice, Cursor *cursor, const Real *x, const Real *from,
                           Real *sums, int size, int shared)
{
    Lanes sum[MAX_SHARED_ROWS];
#pragma GCC unroll 4
    for (int r = 0; r < shared; r++)
        sum[r] = from ? load_sums(slice, from + r) : (Lanes){0};
    uint32_t step = 0;
    for (; step < slice->length[LANES - 1]; step++, cursor->columns += (size_t)LANES * size) {
        Lanes operand = gather_step(x, cursor->columns, size);
#pragma GCC unroll 4
        for (int r = 0; r < shared; r++, cursor->values += LANES)
            sum[r] = lanes_add_product(sum[r], lanes_load(cursor->values), operand);
    }
    for (; step < slice->length[1]; step++) {
        unsigned mask = lanes_longer_than(slice->length, step), active = (unsigned)__builtin_ctz(~mask);
        Lanes operand = gather_step(x, cursor->columns, size);
        cursor->columns += (size_t)active * size;
#pragma GCC unroll 4
        for (int r = 0; r < shared; r++, cursor->values += active)
            sum[r] = lanes_add_product_masked(sum[r], mask, lanes_load(cursor->values), operand);
    }
#pragma GCC unroll 4
    for (int r = 0; r < shared; r++)
        store_sums(slice, sums + r, sum[r]);
    if (step < slice->length[0])
        finish_longest(cursor, slice->length[0] - step, x, sums + slice->row[0], size, shared);
}

INLINE void multiply_sorted(const Block *block, const Real *x, const Real *from, Real *sums, int size,
                            int shared)
{
    Cursor cursor = {block->columns, block->values};
    const SortedSlice *slice = block->slices, *end = slice + block->slice_count;
    for (; slice < end; slice++)
        multiply_slice(slice, &cursor, x, from, sums, size, shared);
}

INLINE void multiply_shared(const Block *block, const Real *x, const Real *from, Real *sums, int size)
{
    switch (block->shared_rows) {
    case 1: multiply_sorted(block, x, from, sums, size, 1); break;
    case 2: multiply_sorted(block, x, from, sums, size, 2); break;
    case 3: multiply_sorted(block, x, from, sums, size, 3); break;
    default: multiply_sorted(block, x, from, sums, size, MAX_SHARED_ROWS);
    }
}

static void multiply(const Block *block, const void *operand, const void *from, void *sums)
{
    const Real *x = (const Real *)operand + block->first_column;
    if (block->layout == LAYOUT_OFFSETS)
        multiply_offsets(block, x, from, sums);
    else if (block->layout == LAYOUT_NARROW)
        multiply_shared(block, x, from, sums, 2);
    else
        multiply_shared(block, x, from, sums, 4);
}
