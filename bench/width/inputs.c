#include "inputs.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

enum { DEGREE = 15, RARELY = 5 };

typedef struct {
    double at[3];
} Point;

static Real *random_reals(Index count)
{
    Real *reals = g_new(Real, count);
    for (Index i = 0; i < count; i++)
        reals[i] = (Real)(2 * drand48() - 1);
    return reals;
}

/* With room for `room` entries, whose values are random. */
static Input blank(Index n, Index room)
{
    return (Input){.n = n,
                   .first = g_new0(Index, n + 1),
                   .row = g_new0(Index, room),
                   .col = g_new0(Index, room),
                   .val = random_reals(room),
                   .x = random_reals(room),
                   .outputs = VECTORS * (size_t)n,
                   .index_outputs = (size_t)n,
                   .rarity = 1};
}

/* The diagonal dominates, so that solves and factorisations stay finite. */
static void append(Input *A, Index i, Index j)
{
    A->row[A->m] = i;
    A->col[A->m] = j;
    A->val[A->m] += i == j ? 2 * DEGREE : 0;
    A->first[i + 1] = ++A->m;
}

static void join_near(Input *A, const Point *points, Index i, Index from, Index to)
{
    for (Index j = from; j < to; j++) {
        double square = 0;
        for (int axis = 0; axis < 3; axis++)
            square += (points[i].at[axis] - points[j].at[axis]) * (points[i].at[axis] - points[j].at[axis]);
        if (square < 1)
            append(A, i, j);
    }
}

/* Compressed rows, with each entry's row too. Points within a distance of 1 are joined. They are numbered by
   their unit cells, and at random within each: as orderly as a mesh generator leaves them. */
static Input graph(Index entries)
{
    Index n = entries / DEGREE, side = (Index)round(cbrt((double)n * (4 * G_PI / 3) / DEGREE));
    Index cells = side * side * side;
    g_autofree Index *start = g_new0(Index, cells + 1);
    g_autofree Point *points = g_new0(Point, n);
    for (Index i = 0; i < n; i++)
        start[1 + lrand48() % cells]++;
    for (Index cell = 0; cell < cells; cell++) {
        Index corner[] = {cell % side, cell / side % side, cell / side / side};
        start[cell + 1] += start[cell];
        for (Index i = start[cell]; i < start[cell + 1]; i++)
            for (int axis = 0; axis < 3; axis++)
                points[i].at[axis] = (double)corner[axis] + drand48();
    }
    Input A = blank(n, entries + entries / 4);
    for (Index cell = 0; cell < cells; cell++)
        for (Index i = start[cell]; i < start[cell + 1]; i++)
            for (Index line = 0; line < 9; line++) {
                Index middle = cell + ((line / 3 - 1) * side + line % 3 - 1) * side;
                join_near(&A, points, i, start[CLAMP(middle - 1, 0, cells)],
                          start[CLAMP(middle + 2, 0, cells)]);
            }
    return A;
}

/* For loops that write an element for each entry. */
static Input graph_with_entries(Index entries)
{
    Input A = graph(entries);
    A.outputs = (size_t)A.m + 1;
    return A;
}

static Input lower_triangle(Index entries)
{
    Input whole = graph(entries), A = blank(whole.n, whole.m);
    for (Index k = 0; k < whole.m; k++)
        if (whole.col[k] <= whole.row[k])
            append(&A, whole.row[k], whole.col[k]);
    input_free(&whole);
    return A;
}

/* Rows cut or padded to `m` entries. */
static Input padded(Index entries)
{
    Input rows = graph(entries), A = blank(rows.n, rows.n * DEGREE);
    A.m = DEGREE;
    for (Index i = 0; i < A.n; i++)
        for (Index k = 0; k < A.m; k++) {
            gboolean is_there = rows.first[i] + k < rows.first[i + 1];
            A.col[i * A.m + k] = is_there ? rows.col[rows.first[i] + k] : i;
            A.val[i * A.m + k] *= (Real)is_there;
        }
    input_free(&rows);
    return A;
}

/* `m` jagged diagonals. */
static Input jagged(Index entries)
{
    Input rows = graph(entries), A = blank(rows.n, rows.m);
    g_autofree Index *order = g_new0(Index, A.n);
    for (Index i = 0; i < A.n; i++)
        A.m = MAX(A.m, rows.first[i + 1] - rows.first[i]);
    for (Index length = A.m, count = 0; length > 0; length--)
        for (Index i = 0; i < A.n; i++)
            if (rows.first[i + 1] - rows.first[i] == length)
                order[count++] = i;
    for (Index d = 0, count = 0; d < A.m; A.first[++d] = count)
        for (Index i = 0; i < A.n && rows.first[order[i]] + d < rows.first[order[i] + 1]; i++)
            A.col[count++] = rows.col[rows.first[order[i]] + d];
    input_free(&rows);
    return A;
}

/* `m` diagonals, at the uneven offsets in `col`. */
static Input diagonals(Index entries)
{
    Input A = blank(entries / DEGREE, entries);
    for (; A.m < DEGREE; A.m++)
        A.col[A.m] = (A.m - DEGREE / 2) * (A.m - DEGREE / 2) * (A.m - DEGREE / 2) / 2 + A.m - DEGREE / 2;
    return A;
}

/* Rows that start at `first` and are linked by `row`, with the entries inserted column by column. */
static Input lists(Index entries)
{
    Input A = graph(entries);
    for (Index i = 0; i < A.n; i++)
        A.first[i] = -1;
    for (Index k = 0; k < A.m; k++) {
        Index i = A.col[k];
        A.col[k] = A.row[k];
        A.row[k] = A.first[i];
        A.first[i] = k;
    }
    return A;
}

static Input blocks(Index entries)
{
    Input A = graph(entries / (BLOCK * BLOCK));
    g_free(A.val);
    A.val = random_reals(A.m * BLOCK * BLOCK);
    return A;
}

/* row[i] becomes the place of the diagonal. */
static Input for_factoring(Input A)
{
    for (Index i = 0; i < A.n; i++)
        for (A.row[i] = A.first[i]; A.col[A.row[i]] != i;)
            A.row[i]++;
    A.outputs = A.index_outputs = (size_t)A.m + (size_t)A.n;
    A.rarity = RARELY;
    return A;
}

/* Smaller, as each entry meets a whole row. */
static Input coarse(Index entries)
{
    return for_factoring(graph(entries / RARELY));
}

/* A pattern that takes no fill. */
static Input band(Index entries)
{
    Input A = blank(entries / RARELY / DEGREE, entries / RARELY);
    for (Index i = 0; i < A.n; i++)
        for (Index j = MAX(0, i - DEGREE / 2); j <= MIN(A.n - 1, i + DEGREE / 2); j++)
            append(&A, i, j);
    return for_factoring(A);
}

/* In `col`. Most elements move by some hundreds of places. */
static Input permutation(Index entries)
{
    Input A = blank(1, entries);
    for (; A.m < entries; A.m++) {
        Index other = A.m - (Index)(lrand48() % MIN(A.m + 1, 1000));
        A.col[A.m] = A.col[other];
        A.col[other] = A.m;
    }
    A.outputs = (size_t)A.m;
    return A;
}

static Input square(Index entries)
{
    Input A = blank((Index)sqrt((double)entries), entries);
    A.m = A.n * A.n;
    A.outputs = (size_t)A.m;
    return A;
}

/* Dense, with about as many multiplications as a dozen sparse products have. */
static Input cubic(Index entries)
{
    Input A = square((Index)pow(12 * (double)entries, 2.0 / 3));
    A.rarity = RARELY;
    return A;
}

Input input_make(Format format, Index entries)
{
    static Input (*const makers[FORMAT_COUNT])(Index entries) = {[ROWS] = graph,
                                                                 [ENTRIES] = graph_with_entries,
                                                                 [LOWER] = lower_triangle,
                                                                 [PADDED] = padded,
                                                                 [JAGGED] = jagged,
                                                                 [DIAGONALS] = diagonals,
                                                                 [LISTS] = lists,
                                                                 [BLOCKS] = blocks,
                                                                 [COARSE] = coarse,
                                                                 [BAND] = band,
                                                                 [PERMUTATION] = permutation,
                                                                 [SQUARE] = square,
                                                                 [CUBIC] = cubic};
    srand48(1);
    return makers[format](entries);
}

void input_free(Input *input)
{
    g_free(input->first);
    g_free(input->row);
    g_free(input->col);
    g_free(input->val);
    g_free(input->x);
}
