/* The product kernels, written once for every type and instruction set. */
#pragma once

#include "runtime/simd/lanes.h"

/* The processor's own prefetching stops at each page, and reaches a third of the memory's rate. */
INLINE void fetch_ahead(const void *stream, long bytes)
{
    __builtin_prefetch((const char *)stream + bytes);
}

enum { VALUES_AHEAD = 4096, COLUMNS_AHEAD = 2048 };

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
        for (int line = 0; line < OFFSET_ROWS * REAL_SIZE && step < last; line += 64) {
            fetch_ahead(x + row + step->offset, COLUMNS_AHEAD + line);
            fetch_ahead(x + row + last[-1].offset, COLUMNS_AHEAD + line);
            __builtin_prefetch((char *)(to + row) + COLUMNS_AHEAD + line, true);
        }
        for (; step < last; step++, values += OFFSET_ROWS) {
            fetch_ahead(values, VALUES_AHEAD);
            if (REAL_SIZE == 8)
                fetch_ahead(values + LANES, VALUES_AHEAD);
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

/* Columns are read in pairs, which leaves the load ports to x. */
INLINE Lanes gather_step(const Real *x, const char *columns, int size)
{
    size_t at[LANES];
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++) {
        uint64_t pair = 0;
        memcpy(&pair, columns + (size_t)(lane & ~1) * size, 2 * (size_t)size);
        __asm__("" : "+r"(pair)); /* gcc would take it through a vector register */
        at[lane] = lane % 2 ? pair >> 8 * size : size == 2 ? (uint16_t)pair : (uint32_t)pair;
    }
    return lanes_gather(x, at);
}

INLINE Lanes load_sums(const SortedSlice *slice, const Real *sums)
{
    if (slice->is_contiguous)
        return lanes_load_masked(sums + slice->row[0], (1U << slice->lanes) - 1);
    return gather_step(sums, (const char *)slice->row, 2);
}

/* Unused lanes name the first row, which is stored last. */
INLINE void scatter_sums(const SortedSlice *slice, Real *sums, Lanes sum)
{
#pragma GCC unroll 8
    for (int lane = LANES - 1; lane >= 0; lane--)
        sums[slice->row[lane]] = sum.piece[lane / WIDTH][lane % WIDTH];
}

INLINE void store_sums(const SortedSlice *slice, Real *sums, Lanes sum)
{
    if (slice->is_contiguous)
        lanes_store_masked(sums + slice->row[0], (1U << slice->lanes) - 1, sum);
    else
        scatter_sums(slice, sums, sum);
}

/* One long row is faster alone than in a lane. */
INLINE void finish_longest(Cursor *cursor, size_t count, const Real *x, Real *sums, int size, int shared)
{
    for (int r = 0; r < MAX(shared, 1); r++) {
        Real sum = sums[r];
        for (size_t k = 0; k < count; k++)
            sum += cursor->values[k * shared + r] * x[column_at(cursor->columns, size, k)];
        sums[r] = sum;
    }
    cursor->columns += count * size;
    cursor->values += count * shared;
}

/* Until only the longest row is left. A lane that has ended reads the operand of a later entry, which the
 * original reads too. */
INLINE void add_steps(const SortedSlice *slice, Cursor *cursor, const Real *x, Lanes *sum, int size,
                      int shared)
{
    uint32_t step = slice->length[LANES - 1];
    for (const char *end = cursor->columns + (size_t)step * LANES * size; cursor->columns < end;
         cursor->columns += (size_t)LANES * size) {
        Lanes operand = gather_step(x, cursor->columns, size);
#pragma GCC unroll 4
        for (int r = 0; r < MAX(shared, 1); r++, cursor->values += shared ? LANES : 0) {
            if (shared)
                fetch_ahead(cursor->values, VALUES_AHEAD);
            sum[r] = lanes_add_product(sum[r], lanes_load(cursor->values), operand);
        }
        if (size == 4 || !shared)
            fetch_ahead(cursor->columns, COLUMNS_AHEAD);
    }
    for (; step < slice->length[1]; step++) {
        unsigned mask = lanes_longer_than(slice->length, step), active = (unsigned)__builtin_ctz(~mask);
        Lanes operand = gather_step(x, cursor->columns, size);
        cursor->columns += (size_t)active * size;
#pragma GCC unroll 4
        for (int r = 0; r < MAX(shared, 1); r++, cursor->values += shared ? active : 0)
            sum[r] = lanes_add_product_masked(sum[r], mask, lanes_load(cursor->values), operand);
    }
}

INLINE void multiply_slice(const SortedSlice *slice, Cursor *cursor, const Real *x, const Real *from,
                           Real *sums, int size, int shared)
{
    Lanes sum[MAX_SHARED_ROWS];
#pragma GCC unroll 4
    for (int r = 0; r < MAX(shared, 1); r++)
        sum[r] = from ? load_sums(slice, from + r) : (Lanes){0};
    add_steps(slice, cursor, x, sum, size, shared);
#pragma GCC unroll 4
    for (int r = 0; r < MAX(shared, 1); r++)
        store_sums(slice, sums + r, sum[r]);
    if (slice->length[1] < slice->length[0])
        finish_longest(cursor, slice->length[0] - slice->length[1], x, sums + slice->row[0], size, shared);
}

INLINE void multiply_sorted(const Block *block, const Real *x, const Real *from, Real *sums, int size,
                            int shared)
{
    Cursor cursor = {block->columns, block->values};
    const SortedSlice *slice = block->slices, *end = slice + block->slice_count;
    const Real *next_sums = sums + block->row_count, *next_operands = x + block->width;
    for (; slice < end;
         slice++, next_sums += (ptrdiff_t)LANES * MAX(shared, 1), next_operands += 2L * LANES) {
        /* The next block's, if the matrix is banded. */
        __builtin_prefetch(next_sums, true);
        __builtin_prefetch(next_operands);
        __builtin_prefetch(next_operands + LANES);
        fetch_ahead(slice, COLUMNS_AHEAD);
        fetch_ahead(cursor.columns, COLUMNS_AHEAD);
        multiply_slice(slice, &cursor, x, from, sums, size, shared);
    }
}

/* Functions of their own, as each needs all the registers. */
#define SORTED_KERNEL(size, shared)                                                                          \
    static void multiply_##size##_##shared(const Block *block, const Real *x, const Real *from, Real *sums)  \
    {                                                                                                        \
        multiply_sorted(block, x, from, sums, size, shared);                                                 \
    }
#define SORTED_KERNELS(size)                                                                                 \
    SORTED_KERNEL(size, 0)                                                                                   \
    SORTED_KERNEL(size, 1) SORTED_KERNEL(size, 2) SORTED_KERNEL(size, 3) SORTED_KERNEL(size, 4)

SORTED_KERNELS(2)
SORTED_KERNELS(4)

/* Division takes longer than any of the bookkeeping that the kernels above avoid. */
INLINE void divide_sorted(const Block *block, const Real *x, const Real *from, Real *sums, int size)
{
    Cursor cursor = {block->columns, block->values};
    const SortedSlice *slice = block->slices, *end = slice + block->slice_count;
    for (; slice < end; slice++) {
        Lanes sum = from ? load_sums(slice, from) : (Lanes){0};
        uint32_t step = 0;
        for (; step < slice->length[1]; step++) {
            unsigned mask = lanes_longer_than(slice->length, step), active = (unsigned)__builtin_ctz(~mask);
            fetch_ahead(cursor.values, VALUES_AHEAD);
            sum = lanes_add_quotient_masked(sum, mask, gather_step(x, cursor.columns, size),
                                            lanes_load(cursor.values));
            cursor.columns += (size_t)active * size;
            cursor.values += active;
        }
        store_sums(slice, sums, sum);
        Real longest = sum.piece[0][0];
        for (; step < slice->length[0]; step++, cursor.columns += size)
            longest += x[column_at(cursor.columns, size, 0)] / *cursor.values++;
        sums[slice->row[0]] = longest;
    }
}

static void divide(const Block *block, const Real *x, const Real *from, Real *sums)
{
    if (block->layout == LAYOUT_NARROW)
        divide_sorted(block, x, from, sums, 2);
    else
        divide_sorted(block, x, from, sums, 4);
}

static void multiply(const Block *block, const void *operand, const void *from, void *sums)
{
    static void (*const versions[][MAX_SHARED_ROWS + 1])(const Block *, const Real *, const Real *,
                                                         Real *) = {
        [LAYOUT_OFFSETS] = {NULL, multiply_offsets},
        [LAYOUT_NARROW] = {multiply_2_0, multiply_2_1, multiply_2_2, multiply_2_3, multiply_2_4},
        [LAYOUT_WIDE] = {multiply_4_0, multiply_4_1, multiply_4_2, multiply_4_3, multiply_4_4}};
    if (block->has_strips && !from)
        from = memset(sums, 0, (size_t)block->row_count * sizeof(Real));
    else if (block->has_strips && from != sums)
        from = memcpy(sums, from, (size_t)block->row_count * sizeof(Real));
    for (; block; block = block->later)
        (block->divides ? divide : versions[block->layout][block->shared_rows])(
            block, (const Real *)operand + block->first_column, from, sums);
}
