/* The dense kernels, in one version for each type and instruction set. Indices count from zero. */
#pragma once

#include "runtime/validity/watch.h"

enum { PANEL_WIDTH = 16, DENSE_WORKSPACE = 1 << 20 /* bytes, for each thread */ };

/* Gives the elements `lo` to `hi` of one line, side by side: where they lie, or else in `buffer`. */
typedef const void *LineReader(const void *context, long line, long lo, long hi, void *buffer);

typedef struct {
    LineReader *read;
    const void *context;
    bool runs_along_sum; /* a line has every k; otherwise there is a line for each k */
} Factor;

/* rows[i][j] += left(i, k) * right(k, j), for one k after the other. */
typedef struct {
    Factor left, right;
    char *const *rows;
    const Range *columns; /* of each row, if they are not all of `j` */
    Range i, j, k;
    bool subtracts, fuses;
} Multiplication;

/* Rows are exchanged by their pointers, and padded with NaNs to whole panels. */
typedef struct {
    char **rows;
    long height, width;
    long *pivots; /* null without pivoting */
    bool prefers_last, uses_reciprocal;
    void *panel; /* room for PANEL_WIDTH columns of panel_stride(height) */
} Elimination;

static inline long panel_stride(long height)
{
    return ((height + 2L * PANEL_WIDTH) | (2 * PANEL_WIDTH - 1)) + 1 + PANEL_WIDTH;
}

typedef struct {
    long tile_width;
    void (*multiply)(const Multiplication *product, void *workspace);
    void (*multiply_vector)(const Multiplication *product, void *workspace); /* where there is one row */
    /* Takes the steps of one panel, within its columns. */
    void (*factor_panel)(const Elimination *lu, long first);
    /* Takes the same steps in the panel's rows, further right. */
    void (*solve_panel)(const Elimination *lu, long first, Range columns);
    /* to[j][to_first + i] = from[i][from_first + j] */
    void (*transpose)(char *const *to, long to_first, char *const *from, long from_first, long height,
                      long width);
    /* Whether there is no NaN, nor any magnitude below `least`. */
    bool (*are_at_least)(const void *values, long count, double least);
} DenseKernels;

const DenseKernels *dense_kernels_for(int real_size) PRIVATE(dense_kernels_for);

/* elimination.c: fails only for lack of memory, and before it has written. */
bool eliminate(const Elimination *matrix, int real_size, bool fuses) PRIVATE(eliminate);
