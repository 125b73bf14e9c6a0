/* The update by a segment of a supernode: a dense triangular solve, and a dense product that is scattered.
   Compiled once for each instruction set, as the function named RUN_BLOCK. */
#include "runtime/mpi/lu/eliminate.h"
#include "runtime/simd/vector.h"

enum { MOST_VECTORS = 4 };

INLINE void subtract_vectors(Tails tails, long distance, const double *u, int count, Vector *sums,
                             int vectors)
{
    for (int column = 0; column < count; column++) {
        const double *values = tail_of(tails, column, distance);
        UNROLLED
        for (long v = 0; v < vectors; v++)
            sums[v] -= *vector_at(values + v * SPAN) * u[column];
    }
}

/* `below` rows follow the triangle. */
static void solve_triangle(Tails tails, int count, long below, double *u)
{
    for (int top = 0, end = (count - 1) % SPAN + 1; top < count; top = end, end += SPAN) {
        if (top > 0) {
            Vector sum = *vector_at(u + top);
            subtract_vectors(tails, below + count - top, u, top, &sum, 1);
            *vector_at(u + top) = sum;
        }
        for (int row = top + 1; row < end; row++) {
            double sum = u[row];
            for (int column = top; column < row; column++)
                sum -= *tail_of(tails, column, below + count - row) * u[column];
            u[row] = sum;
        }
    }
}

INLINE Vector gather(const double *x, const int *rows)
{
    Vector vector = {0};
    UNROLLED
    for (int lane = 0; lane < SPAN; lane++)
        vector[lane] = x[rows[lane]];
    return vector;
}

/* The first `skipped` rows have had their turn. */
INLINE void update_vectors(Tails tails, long distance, const int *rows, int skipped, const double *u,
                           int count, double *restrict x, int vectors)
{
    Vector sums[MOST_VECTORS];
    UNROLLED
    for (long v = 0; v < vectors; v++)
        sums[v] = gather(x, rows + v * SPAN);
    subtract_vectors(tails, distance, u, count, sums, vectors);
#pragma GCC unroll 32
    for (int i = 0; i < vectors * SPAN; i++)
        if (i >= skipped)
            x[rows[i]] = sums[i / SPAN][i % SPAN];
}

void RUN_BLOCK(const splift_lu *lu, Segment segment, bool solves, double *restrict x, double *u)
{
    int last = segment.first + segment.count - 1, length = lower_length(lu, last), left = length;
    const int *end = lu->rows.items + lu->lower[last].rows + length;
    Tails tails = tails_from(lu, segment.first);
    if (solves)
        solve_triangle(tails, segment.count, length, u);
    for (; left >= MOST_VECTORS * SPAN; left -= MOST_VECTORS * SPAN)
        update_vectors(tails, left, end - left, 0, u, segment.count, x, MOST_VECTORS);
    for (; left >= SPAN; left -= SPAN)
        update_vectors(tails, left, end - left, 0, u, segment.count, x, 1);
    if (left > 1 && length > SPAN) {
        update_vectors(tails, SPAN, end - SPAN, SPAN - left, u, segment.count, x, 1);
        return;
    }
    for (; left > 0; left--) {
        double sum = x[end[-left]];
        for (int column = 0; column < segment.count; column++)
            sum -= *tail_of(tails, column, left) * u[column];
        x[end[-left]] = sum;
    }
}
