/* The numeric step of a left-looking factorisation: x -= L(:, j) * U(j, k), for the segments of one column.

   Each element takes its updates one by one, in the order of the segments and of their steps. So the bits do
   not depend on the ranks, the threads or the instruction set. */
#pragma once

#include "runtime/mpi/lu/factors.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* The columns of a supernode end alike, so a row is known by its distance from their ends. */
typedef struct {
    const double *values;
    const Lower *ends;
} Tails;

ALWAYS_INLINE Tails tails_from(const splift_lu *lu, int step)
{
    return (Tails){lu->lower_values.items, lu->lower + step + 1};
}

ALWAYS_INLINE const double *tail_of(Tails tails, int column, long distance)
{
    return tails.values + tails.ends[column].values - distance;
}

/* block.c: updates the rows below the segment with u, which it first `solves` for in place. */
typedef void BlockKernel(const splift_lu *lu, Segment segment, bool solves, double *x, double *u);
BlockKernel __splift_lu_block_portable, __splift_lu_block_avx2, __splift_lu_block_avx512;

/* The column of U that is being computed. */
typedef struct {
    double *next;
    int64_t largest; /* the size of its weighted entries so far */
} Output;

ALWAYS_INLINE void put_upper(const splift_lu *lu, Output *u, int position, double value)
{
    *u->next++ = value;
    u->largest = MAX(u->largest, size_bits(value * lu->weights[position]));
}

/* `pivot_rows` gives each step's position, and is null once they are equal. */
ALWAYS_INLINE int position_at(const int *pivot_rows, int step)
{
    return pivot_rows ? pivot_rows[step] : step;
}

/* Move the segment's elements from x to u as they are solved for, and update the rows below. Across ranks, u
   gets this rank's rows only. */
Output eliminate_block(const splift_lu *lu, Segment segment, const int *pivot_rows, double *x, Output u)
    PRIVATE(sparse_eliminate_block);
Output eliminate_across(const splift_lu *lu, Segment segment, const int *pivot_rows, double *x, Output u)
    PRIVATE(sparse_eliminate_across);

ALWAYS_INLINE void subtract_column(const splift_lu *lu, int step, double factor, double *restrict x)
{
    const int *rows = lu->rows.items + lu->lower[step].rows;
    const double *values = lu->lower_values.items + lu->lower[step].values;
    for (int i = 0, length = lower_length(lu, step); i < length; i++)
        x[rows[i]] -= values[i] * factor;
}

ALWAYS_INLINE bool is_block(const splift_lu *lu, Segment segment)
{
    enum { LEAST_BLOCK = 24 };
    return segment.count > 1 && (long)segment.count * lower_length(lu, segment.first) >= LEAST_BLOCK;
}

ALWAYS_INLINE Output eliminate_segment(const splift_lu *lu, Segment segment, const int *pivot_rows, double *x,
                                       Output u)
{
    if (is_block(lu, segment))
        return eliminate_block(lu, segment, pivot_rows, x, u);
    for (int step = segment.first; step < segment.first + segment.count; step++) {
        int position = position_at(pivot_rows, step);
        double factor = x[position];
        x[position] = 0;
        put_upper(lu, &u, position, factor);
        subtract_column(lu, step, factor, x);
    }
    return u;
}

ALWAYS_INLINE void scatter_column(const splift_lu *lu, int k, const double *values, double *restrict x)
{
    for (int entry = lu->inside.first[k], end = lu->inside.first[k + 1]; entry < end; entry++)
        x[lu->inside.rows[entry]] += values[lu->inside.sources[entry]];
}

/* Moves the rows of column k of L out of x. */
ALWAYS_INLINE void store_lower(const splift_lu *lu, int k, double divisor, double *restrict x)
{
    const int *rows = lu->rows.items + lu->lower[k].rows;
    double *values = lu->lower_values.items + lu->lower[k].values;
    for (int i = 0, length = lower_length(lu, k); i < length; i++) {
        values[i] = x[rows[i]] / divisor;
        x[rows[i]] = 0;
    }
}
