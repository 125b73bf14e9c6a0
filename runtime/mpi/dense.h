/* A distributed dense matrix: each rank holds one rectangle, and knows those of all the others. */
#pragma once

#include "runtime/mpi/ranks.h"
#include "runtime/validity/watch.h"

typedef struct {
    Range rows, columns;
} Rectangle;

struct splift_dense {
    Ranks ranks;
    int64_t height, width;
    splift_tiling tiling; /* SPLIFT_FOLDED has p for both sides */
    double *values;
    Buffer panels[2][2],
        workspaces; /* of products into it: fresh pages would double the time of a small one */
    Rectangle tiles[];
};

static inline long extent(Range range)
{
    return MAX(0, range.end - range.begin);
}

static inline Range even_block(int64_t length, int64_t block, int64_t blocks)
{
    return (Range){even_cut(length, block, blocks), even_cut(length, block + 1, blocks)};
}

typedef struct {
    int row, column;
} Place;

/* On a folded mesh, a place and its mirror image are one. */
static inline int rank_at(const splift_tiling *tiling, int row, int column)
{
    if (tiling->shape != SPLIFT_FOLDED)
        return row * tiling->mesh_columns + column;
    return MAX(row, column) * (MAX(row, column) + 1) / 2 + MIN(row, column);
}

Place place_of(const splift_tiling *tiling, int rank) PRIVATE(place_of);
