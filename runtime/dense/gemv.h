/* A matrix times a vector: a product with one row, whose right factor is read once and so is not packed. */
#pragma once

#include "runtime/dense/tiles.h"

enum { LINES_AT_ONCE = 4, LONGEST_LINE = 4096, FETCHED_AHEAD = 256 / REAL_SIZE };

/* Adds the columns of a square from `skipped` on. */
INLINE Vector add_square(Vector sum, const Real *x, const Real *const *from, long at, long skipped,
                         Arithmetic arithmetic)
{
    Vector square[SPAN];
    read_square(square, from, at);
    UNROLLED
    for (int row = 0; row < SPAN; row++)
        if (row >= skipped)
            sum = accumulate(sum, x[at + row], square[row], arithmetic);
    return sum;
}

/* One sum in each lane. The processor does not fetch far enough ahead in so many lines at once. */
INLINE Vector add_across(Vector sum, const Real *x, const Real *const *from, long depth,
                         Arithmetic arithmetic)
{
    long at = 0;
    for (; at + SPAN <= depth; at += SPAN) {
        UNROLLED
        for (int lane = 0; lane < SPAN; lane++)
            __builtin_prefetch(from[lane] + at + FETCHED_AHEAD);
        sum = add_square(sum, x, from, at, 0, arithmetic);
    }
    if (at > 0 && at < depth)
        return add_square(sum, x, from, depth - SPAN, at + SPAN - depth, arithmetic);
    for (; at < depth; at++)
        sum = accumulate(sum, x[at], vector_across(from, at), arithmetic);
    return sum;
}

INLINE void add_dot_products(const Multiplication *product, Range k, const Real *x, Workspace *space,
                             Arithmetic arithmetic)
{
    Real *y = (Real *)product->rows[0];
    for (long j = product->j.begin; j < product->j.end; j += SPAN) {
        long count = MIN(SPAN, product->j.end - j);
        const Real *from[SPAN];
        Real sums[SPAN];
        for (long lane = 0; lane < SPAN; lane++) { /* spare lanes repeat the first */
            sums[lane] = y[lane < count ? j + lane : j];
            from[lane] = lane < count
                             ? read_line(&product->right, j + lane, k, space->right + lane * LONGEST_LINE)
                             : from[0];
        }
        *vector_at(sums) = add_across(*vector_at(sums), x, from, k.end - k.begin, arithmetic);
        memcpy(y + j, sums, (size_t)count * sizeof(Real));
    }
}

INLINE void add_lines(Real *restrict y, long length, const Real *x, const Real *const *from, int count,
                      Arithmetic arithmetic)
{
    for (long j = 0; j < length; j++) {
        Real sum = y[j];
        for (int line = 0; line < count; line++)
            sum = arithmetic == ADDING ? sum + x[line] * from[line][j] : sum - x[line] * from[line][j];
        y[j] = sum;
    }
}

INLINE void add_multiples(const Multiplication *product, Range k, const Real *x, Workspace *space,
                          Arithmetic arithmetic)
{
    for (long column = product->j.begin; column < product->j.end; column += LONGEST_LINE) {
        Range j = {column, MIN(column + LONGEST_LINE, product->j.end)};
        Real *y = (Real *)product->rows[0] + column;
        for (long at = k.begin, count; at < k.end; at += count) {
            const Real *from[LINES_AT_ONCE];
            count = at + LINES_AT_ONCE <= k.end ? LINES_AT_ONCE : 1;
            for (long line = 0; line < count; line++)
                from[line] = read_line(&product->right, at + line, j, space->right + line * LONGEST_LINE);
            if (count == 1)
                add_lines(y, j.end - column, x + at - k.begin, from, 1, arithmetic);
            else
                add_lines(y, j.end - column, x + at - k.begin, from, LINES_AT_ONCE, arithmetic);
        }
    }
}

static void multiply_vector(const Multiplication *product, void *workspace)
{
    Workspace *space = workspace;
    for (long term = product->k.begin; term < product->k.end; term += LONGEST_LINE) {
        Range k = {term, MIN(term + LONGEST_LINE, product->k.end)};
        const Real *x = read_line(&product->left, 0, k, space->left);
        if (product->right.runs_along_sum && product->subtracts)
            add_dot_products(product, k, x, space, SUBTRACTING);
        else if (product->right.runs_along_sum)
            add_dot_products(product, k, x, space, ADDING);
        else if (product->subtracts)
            add_multiples(product, k, x, space, SUBTRACTING);
        else
            add_multiples(product, k, x, space, ADDING);
    }
}
