/* The narrow parts of an elimination. The panel follows the fine-grained pipeline of "A Fine-Grained
   Pipelined Implementation of LU Decomposition on SIMD Processors": multipliers are used as soon as they are
   made, while they are still in a register. The panel is transposed first, so that a register holds those of
   several rows. */
#pragma once

#include "runtime/dense/kernels.h"
#include "runtime/dense/square.h"

static void transpose(char *const *to, long to_first, char *const *from, long from_first, long height,
                      long width)
{
    long whole_height = height - height % SPAN, whole_width = width - width % SPAN;
    for (long i = 0; i < whole_height; i += SPAN) {
        for (long j = 0; j < whole_width; j += SPAN) {
            Vector square[SPAN];
            read_square(square, (const Real *const *)from + i, from_first + j);
            UNROLLED
            for (int row = 0; row < SPAN; row++)
                *vector_at((Real *)to[j + row] + to_first + i) = square[row];
        }
    }
    for (long i = whole_width < width ? 0 : whole_height; i < height; i++)
        for (long j = i < whole_height ? whole_width : 0; j < width; j++)
            ((Real *)to[j])[to_first + i] = ((const Real *)from[i])[from_first + j];
}

/* Magnitudes order as their bits do, with NaNs last, and comparing bits raises no exception. */
INLINE RealBits magnitude_of(Real value)
{
    RealBits bits;
    memcpy(&bits, &value, sizeof bits);
    return bits & (RealBits)((1UL << (8 * REAL_SIZE - 1)) - 1);
}

static bool are_at_least(const void *values, long count, double least)
{
    RealBits smallest = magnitude_of((Real)__builtin_inf()), largest = 0;
    for (long i = 0; i < count; i++) {
        RealBits magnitude = magnitude_of(((const Real *)values)[i]);
        smallest = MIN(smallest, magnitude);
        largest = MAX(largest, magnitude);
    }
    Real bound;
    memcpy(&bound, &smallest, sizeof bound);
    return largest <= magnitude_of((Real)__builtin_inf()) && bound >= least;
}

static long find_pivot(const Real *column, long first, long end, bool prefers_last)
{
    enum { GROUP = 4 * SPAN };
    RealBits largest = 0;
    for (long i = first; i < end; i++)
        largest = MAX(largest, magnitude_of(column[i]));
    for (; !prefers_last && first + GROUP <= end; first += GROUP) {
        RealBits matches = 0;
#pragma GCC unroll 1
        for (long i = 0; i < GROUP; i++)
            matches += magnitude_of(column[first + i]) == largest;
        if (matches)
            break;
    }
    long pivot = prefers_last ? end - 1 : first;
    while (magnitude_of(column[pivot]) != largest)
        pivot += prefers_last ? -1 : 1;
    return pivot;
}

static void exchange_rows(const Elimination *lu, long first, long k, long pivot)
{
    long stride = panel_stride(lu->height);
    for (Real *column = lu->panel, *end = column + PANEL_WIDTH * stride; column < end; column += stride) {
        Real kept = column[k];
        column[k] = column[pivot];
        column[pivot] = kept;
    }
    char *row = lu->rows[first + k];
    lu->rows[first + k] = lu->rows[first + pivot];
    lu->rows[first + pivot] = row;
    lu->pivots[first + k] = first + pivot;
}

/* Rows up to k share a register with later ones, and are kept out of its arithmetic. */
INLINE void eliminate_rows(Real *column, long stride, long count, const Real *upper, Real pivot,
                           bool uses_reciprocal, VectorBits done)
{
    VectorBits old = (VectorBits)*vector_at(column);
    Vector multiplier = uses_reciprocal ? (Vector)(old | done) * pivot : (Vector)(old | done) / pivot;
    *vector_at(column) = (Vector)((old & done) | ((VectorBits)multiplier & ~done));
    for (long j = 1; j < count; j++) {
        Vector *place = vector_at(column + j * stride), value = *place - multiplier * upper[j];
        *place = (Vector)(((VectorBits)*place & done) | ((VectorBits)value & ~done));
    }
}

static void eliminate_column(const Elimination *lu, long k, long height)
{
    long stride = panel_stride(lu->height), count = PANEL_WIDTH - k, i = (k + 1) / SPAN * SPAN;
    Real *column = (Real *)lu->panel + k * stride, upper[PANEL_WIDTH];
    bool uses_reciprocal = lu->uses_reciprocal;
    Real pivot = uses_reciprocal ? 1 / column[k] : column[k];
    VectorBits done;
    for (long j = 0; j < count; j++)
        upper[j] = column[j * stride + k];
    for (int lane = 0; lane < SPAN; lane++)
        done[lane] = -(i + lane <= k);
    eliminate_rows(column + i, stride, count, upper, pivot, uses_reciprocal, done);
    for (i += SPAN; i < height; i += SPAN)
        eliminate_rows(column + i, stride, count, upper, pivot, uses_reciprocal, (VectorBits){0});
}

static void factor_panel(const Elimination *lu, long first)
{
    long height = lu->height - first;
    char *columns[PANEL_WIDTH];
    for (long j = 0; j < PANEL_WIDTH; j++) {
        Real *column = (Real *)lu->panel + j * panel_stride(lu->height);
        columns[j] = (char *)column;
        for (long i = height; i < height + SPAN; i++)
            column[i] = UNUSED_LANE;
    }
    transpose(columns, 0, lu->rows + first, first, height, PANEL_WIDTH);
    for (long k = 0; k < MIN(PANEL_WIDTH, height); k++) {
        if (lu->pivots)
            exchange_rows(lu, first, k, find_pivot((Real *)columns[k], k, height, lu->prefers_last));
        if (k + 1 < height)
            eliminate_column(lu, k, height);
    }
    transpose(lu->rows + first, first, columns, 0, PANEL_WIDTH, height);
}

static void solve_panel(const Elimination *lu, long first, Range columns)
{
    Real *const *rows = (Real *const *)lu->rows + first;
    long height = MIN(PANEL_WIDTH, lu->height - first);
    for (long j = columns.begin; j < columns.end; j += SPAN) {
        Vector solved[PANEL_WIDTH];
        UNROLLED
        for (long i = 0; i < PANEL_WIDTH; i++) {
            if (i >= height)
                break;
            Vector value = *vector_at(rows[i] + j);
            UNROLLED
            for (long k = 0; k < i; k++)
                value -= rows[i][first + k] * solved[k];
            *vector_at(rows[i] + j) = solved[i] = value;
        }
    }
}
