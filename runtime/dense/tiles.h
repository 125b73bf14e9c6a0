/* The matrix product. A block of the right factor is packed for the second-level cache, a strip of the left
   one stays in the first, and a tile of sums in registers. Each sum takes its terms in the order of k. */
#pragma once

#include "runtime/dense/kernels.h"
#include "runtime/dense/square.h"

enum {
    TILE_ROWS = REGISTER_SIZE == 64 ? 8 : 4,
    TILE_VECTORS = REGISTER_SIZE == 64 ? 3 : 2,
    TILE_WIDTH = TILE_VECTORS * SPAN,
    BLOCK_SIDE = 512, /* the most, in depth or in width */
    BLOCK_AREA = 672 * 1024 / REAL_SIZE,
    BLOCK_HEIGHT = 64
};

typedef struct {
    Real right[BLOCK_AREA], left[BLOCK_SIDE * BLOCK_HEIGHT];
    Real lines[SPAN][BLOCK_SIDE], unused[BLOCK_SIDE];
} Workspace;

_Static_assert(sizeof(Workspace) <= DENSE_WORKSPACE, "the workspace fits");

typedef struct {
    const Real *left[TILE_ROWS], *right;
    Real *sums[TILE_ROWS];
    long step, depth;
    RealBits outside[TILE_ROWS][TILE_WIDTH]; /* all ones, which is a NaN, beyond a row's columns */
} Tile;

typedef enum { ADDING, SUBTRACTING, FUSING, FUSING_NEGATED } Arithmetic;

INLINE Vector accumulate(Vector sum, Real a, Vector b, Arithmetic arithmetic)
{
    if (arithmetic >= FUSING)
        return vector_fused(a, arithmetic == FUSING ? b : -b, sum);
    return arithmetic == ADDING ? sum + a * b : sum - a * b;
}

INLINE void run_tile(const Tile *tile, int vectors, bool is_ragged, Arithmetic arithmetic)
{
    Vector sums[TILE_ROWS][TILE_VECTORS];
    UNROLLED
    for (int r = 0; r < TILE_ROWS; r++) {
        UNROLLED
        for (long v = 0; v < vectors; v++) {
            sums[r][v] = *vector_at(tile->sums[r] + v * SPAN);
            __builtin_prefetch(tile->sums[r] + v * SPAN + TILE_WIDTH + SPAN - 1);
        }
    }
    const Real *right = tile->right;
    for (long at = 0, step = tile->step, end = tile->depth * step; at < end; at += step) {
        UNROLLED
        for (int r = 0; r < TILE_ROWS; r++) {
            UNROLLED
            for (long v = 0; v < vectors; v++) {
                Vector b = *vector_at(right + v * SPAN);
                b = is_ragged ? (Vector)((VectorBits)b |
                                         (VectorBits)*vector_at((const Real *)tile->outside[r] + v * SPAN))
                              : b;
                sums[r][v] = accumulate(sums[r][v], tile->left[r][at], b, arithmetic);
            }
        }
        right += TILE_WIDTH;
    }
    UNROLLED
    for (int r = 0; r < TILE_ROWS; r++) {
        UNROLLED
        for (long v = 0; v < vectors; v++)
            *vector_at(tile->sums[r] + v * SPAN) = sums[r][v];
    }
}

INLINE void run_tile_of_width(const Tile *tile, long width, bool is_ragged, Arithmetic arithmetic)
{
    if (width <= SPAN)
        run_tile(tile, 1, is_ragged, arithmetic);
    else if (width <= 2L * SPAN)
        run_tile(tile, 2, is_ragged, arithmetic);
    else
        run_tile(tile, TILE_VECTORS, is_ragged, arithmetic);
}

INLINE void run_tile_of_product(const Multiplication *product, const Tile *tile, long width, bool is_ragged)
{
    if (product->fuses && product->subtracts)
        run_tile_of_width(tile, width, is_ragged, FUSING_NEGATED);
    else if (product->fuses)
        run_tile_of_width(tile, width, is_ragged, FUSING);
    else if (product->subtracts)
        run_tile_of_width(tile, width, is_ragged, SUBTRACTING);
    else
        run_tile_of_width(tile, width, is_ragged, ADDING);
}

static __attribute__((noinline)) void run_even_tile(const Multiplication *product, const Tile *tile,
                                                    long width)
{
    run_tile_of_product(product, tile, width, false);
}

static Range columns_within(const Multiplication *product, long i, Range j)
{
    if (i >= product->i.end)
        return (Range){j.end, j.begin};
    return product->columns
               ? (Range){MAX(j.begin, product->columns[i].begin), MIN(j.end, product->columns[i].end)}
               : j;
}

/* At an edge, the sums pass through a copy. */
static void run_edge_tile(const Multiplication *product, Tile *tile, long i, Range j)
{
    Real copy[TILE_ROWS][TILE_WIDTH];
    bool is_ragged = false;
    for (int r = 0; r < TILE_ROWS; r++) {
        Range own = columns_within(product, i + r, j);
        const Real *row = (Real *)product->rows[MIN(i + r, product->i.end - 1)];
        is_ragged |= i + r < product->i.end && (own.begin > j.begin || own.end < j.end);
        tile->sums[r] = copy[r];
        for (long x = 0; x < TILE_WIDTH; x++) {
            tile->outside[r][x] = -(j.begin + x < own.begin || j.begin + x >= own.end);
            copy[r][x] = UNUSED_LANE;
        }
        for (long x = own.begin; x < own.end; x++)
            copy[r][x - j.begin] = row[x];
    }
    if (is_ragged)
        run_tile_of_product(product, tile, j.end - j.begin, true);
    else
        run_even_tile(product, tile, j.end - j.begin);
    for (int r = 0; r < TILE_ROWS; r++) {
        Range own = columns_within(product, i + r, j);
        for (long x = own.begin; x < own.end; x++)
            ((Real *)product->rows[i + r])[x] = copy[r][x - j.begin];
    }
}

/* The columns of `j` that some row from `i` on has, and those that all have. */
static void survey_strip(const Multiplication *product, long i, long height, Range j, Range *some, Range *all)
{
    *some = (Range){j.end, j.begin};
    *all = j;
    for (long r = 0; r < height; r++) {
        Range own = columns_within(product, i + r, j);
        *all = (Range){MAX(all->begin, own.begin), MIN(all->end, own.end)};
        if (own.begin < own.end)
            range_widen(some, own);
    }
}

static void run_strip(const Multiplication *product, Tile *tile, long i, Range j, const Real *right)
{
    Range some, all;
    survey_strip(product, i, TILE_ROWS, j, &some, &all);
    for (long at = j.begin; at < some.end; at += TILE_WIDTH) {
        long vectors = MIN(TILE_VECTORS, (some.end - at + SPAN - 1) / SPAN),
             end = MIN(at + vectors * SPAN, j.end);
        tile->right = right + (at - j.begin) * tile->depth;
        if (at >= all.begin && end <= all.end && (end - at) % SPAN == 0) {
            for (int r = 0; r < TILE_ROWS; r++)
                tile->sums[r] = (Real *)product->rows[i + r] + at;
            run_even_tile(product, tile, end - at);
        } else if (end > some.begin) {
            run_edge_tile(product, tile, i, (Range){at, end});
        }
    }
}

static const Real *read_line(const Factor *factor, long line, Range range, Real *buffer)
{
    return factor->read(factor->context, line, range.begin, range.end, buffer);
}

/* Groups of `width` lines come to lie one after the other, each ordered by k. */
INLINE void pack_across(const Factor *factor, Range lines, Range k, long width, Real *to, Real *buffer)
{
    long depth = k.end - k.begin, count = lines.end - lines.begin;
    for (long x = 0; x < depth; x++) {
        const Real *from = read_line(factor, k.begin + x, lines, buffer);
        long at = 0;
        for (; at + width <= count; at += width)
            memcpy(to + at * depth + x * width, from + at, (size_t)width * sizeof(Real));
        for (long lane = 0; at < count && lane < width; lane++)
            to[at * depth + x * width + lane] = at + lane < count ? from[at + lane] : UNUSED_LANE;
    }
}

static void read_lines(const Factor *factor, Range lines, Range k, Workspace *space, const Real *from[SPAN])
{
    for (long lane = 0; lane < SPAN; lane++)
        from[lane] = lines.begin + lane < lines.end
                         ? read_line(factor, lines.begin + lane, k, space->lines[lane])
                         : space->unused;
}

static void pack_along(const Factor *factor, Range j, Range k, Workspace *space)
{
    long depth = k.end - k.begin;
    for (long at = 0; at < j.end - j.begin; at += SPAN) {
        const Real *from[SPAN];
        Real *to = space->right + at / TILE_WIDTH * TILE_WIDTH * depth + at % TILE_WIDTH;
        read_lines(factor, (Range){j.begin + at, j.end}, k, space, from);
        long x = 0;
        for (Vector square[SPAN]; x + SPAN <= depth; x += SPAN) {
            read_square(square, from, x);
            UNROLLED
            for (long row = 0; row < SPAN; row++)
                *vector_at(to + (x + row) * TILE_WIDTH) = square[row];
        }
        for (; x < depth; x++)
            *vector_at(to + x * TILE_WIDTH) = vector_across(from, x);
    }
}

static void run_block(const Multiplication *product, Range i, Range j, Range k, Workspace *space)
{
    Tile tile;
    tile.depth = k.end - k.begin;
    tile.step = product->left.runs_along_sum ? 1 : TILE_ROWS;
    if (!product->left.runs_along_sum)
        pack_across(&product->left, i, k, TILE_ROWS, space->left, space->lines[0]);
    for (long at = i.begin; at < i.end; at += TILE_ROWS) {
        for (long r = 0; r < TILE_ROWS; r++)
            tile.left[r] = !product->left.runs_along_sum ? space->left + (at - i.begin) * tile.depth + r
                           : at + r < i.end
                               ? read_line(&product->left, at + r, k, space->left + r * BLOCK_SIDE)
                               : space->unused;
        run_strip(product, &tile, at, j, space->right);
    }
}

/* The size of the fewest equal pieces that are multiples of `unit` and no longer than `most`. */
static long piece_of(Range range, long most, long unit)
{
    long length = range.end - range.begin, pieces = MAX(1, (length + most - 1) / most);
    return ((length + pieces - 1) / pieces + unit - 1) / unit * unit;
}

static Workspace *prepare(void *workspace)
{
    Workspace *space = workspace;
    for (long x = 0; x < BLOCK_SIDE; x++)
        space->unused[x] = UNUSED_LANE;
    return space;
}

/* A deep block loads and stores its sums less often. But it is narrow, and a left factor that is not read in
   place must be made again for each. */
static long deepest_block(const Multiplication *product, Workspace *space)
{
    Range k = product->k;
    bool is_in_place = k.end - k.begin > BLOCK_SIDE / 2 && product->i.begin < product->i.end &&
                       product->left.runs_along_sum &&
                       read_line(&product->left, product->i.begin, (Range){k.begin, k.begin + 2},
                                 space->left) != space->left;
    return is_in_place ? BLOCK_SIDE : BLOCK_SIDE / 2;
}

static void multiply(const Multiplication *product, void *workspace)
{
    Workspace *space = prepare(workspace);
    long depth = piece_of(product->k, deepest_block(product, space), SPAN);
    long widest = MIN(BLOCK_SIDE, BLOCK_AREA / MAX(depth, 1)) / TILE_WIDTH * TILE_WIDTH;
    long width = piece_of(product->j, widest, TILE_WIDTH);
    for (long column = product->j.begin; column < product->j.end; column += width) {
        Range j = {column, MIN(column + width, product->j.end)}, some, all;
        for (long term = product->k.begin; term < product->k.end; term += depth) {
            Range k = {term, MIN(term + depth, product->k.end)};
            if (product->right.runs_along_sum)
                pack_along(&product->right, j, k, space);
            else
                pack_across(&product->right, j, k, TILE_WIDTH, space->right, space->lines[0]);
            for (long row = product->i.begin; row < product->i.end; row += BLOCK_HEIGHT) {
                Range i = {row, MIN(row + BLOCK_HEIGHT, product->i.end)};
                survey_strip(product, row, i.end - row, j, &some, &all);
                if (some.begin < some.end)
                    run_block(product, i, j, k, space);
            }
        }
    }
}
