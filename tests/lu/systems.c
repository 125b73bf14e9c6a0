#include "tests/lu/systems.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static System the_system;

/* In [0, 1). */
static double noise(int64_t i, int64_t j, int salt)
{
    uint64_t mixed = (uint64_t)((i * 1009 + j) * 16 + salt + 1) * 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ mixed >> 31) * 0xD6E8FEB86659FD93U;
    return (double)(mixed >> 11) * 0x1p-53;
}

static double entry_of(Kind kind, int n, int i, int j)
{
    int side = (int)sqrt(n), shuffled = (int)(i * 257L % n), distance = abs(i - j);
    double value = noise(i, j, 0) - 0.5;
    bool is_drawn = noise(i, j, 1) * n < 3;
    switch (kind) {
    case GRID: return i == j ? 4 : distance == 1 || distance == side ? value : 0;
    case SHUFFLED: return (shuffled + 1) % n == j ? 1 + value : is_drawn ? value : 0;
    case BLOCKS:
        if (j / 7 == shuffled / 7 && j / 7 % 2)
            return value;
        return shuffled == j ? 2 : is_drawn && j > shuffled ? value : 0;
    case WEAK_BAND: return i == j ? 1e-9 : distance <= 9 ? value : 0;
    case BADLY_SCALED: return ldexp(entry_of(SHUFFLED, n, i, j), (int)(200 * noise(i, 0, 2)) - 100);
    case SWELLING: return 0.7 * (i == j) + 3 * ((i + 1) % n == j) - 1.5 * (i * 7 % n == j);
    default: return value;
    }
}

System *system_from(int n, const double *by_rows)
{
    System *A = &the_system;
    int count = 0;
    A->n = n;
    for (int j = 0; j < n; A->starts[++j] = count) {
        for (int i = 0; i < n; i++) {
            A->rows[count] = i;
            A->values[count] = by_rows[i * n + j];
            count += A->values[count] != 0;
        }
    }
    return A;
}

System *system_of(Kind kind, int n)
{
    static double by_rows[MOST_ORDER * MOST_ORDER];
    for (int at = 0; at < n * n; at++)
        by_rows[at] = entry_of(kind, n, at / n, at % n);
    return system_from(n, by_rows);
}

double nudged(double value, int64_t row, int64_t column)
{
    return value * (1 + 0.1 * noise(row, column, 3));
}

void nudge(System *A)
{
    for (int j = 0; j < A->n; j++)
        for (int entry = A->starts[j]; entry < A->starts[j + 1]; entry++)
            A->values[entry] = nudged(A->values[entry], A->rows[entry], j);
}

void fill_vector(int n, double *b)
{
    for (int i = 0; i < n; i++)
        b[i] = noise(i, 0, 4) - 0.5;
}

double backward_error(const System *A, bool is_transposed, const double *b, const double *x)
{
    double scales[MOST_ORDER] = {0}, products[MOST_ORDER] = {0}, residual = 0, size = 0;
    for (int entry = 0; entry < A->starts[A->n]; entry++)
        scales[A->rows[entry]] = fmax(scales[A->rows[entry]], fabs(A->values[entry]));
    for (int j = 0; j < A->n; j++)
        for (int entry = A->starts[j]; entry < A->starts[j + 1]; entry++)
            products[is_transposed ? j : A->rows[entry]] +=
                A->values[entry] * x[is_transposed ? A->rows[entry] : j];
    for (int i = 0; i < A->n; i++) {
        if (!isfinite(x[i]))
            return INFINITY;
        residual = fmax(residual, fabs(products[i] - b[i]) / (is_transposed ? 1 : scales[i]));
        size = fmax(size, fabs(x[i]) * (is_transposed ? scales[i] : 1));
    }
    return residual > 0 ? residual / size : 0;
}

splift_status factor_alone(const System *A, splift_lu_options options, splift_lu **lu)
{
    return splift_lu_factor_columns(A->n, A->starts, A->rows, A->values, &options, lu);
}

splift_matrix *distribute(const System *A, splift_distribution distribution)
{
    static int64_t rows[MOST_ORDER * MOST_ORDER], columns[MOST_ORDER * MOST_ORDER];
    splift_matrix *matrix;
    for (int j = 0; j < A->n; j++) {
        for (int entry = A->starts[j]; entry < A->starts[j + 1]; entry++) {
            rows[entry] = A->rows[entry];
            columns[entry] = j;
        }
    }
    ck_assert_ok(splift_matrix_from_entries(MPI_COMM_WORLD, A->n, A->n, world_rank ? 0 : A->starts[A->n],
                                            rows, columns, A->values, distribution, &matrix));
    return matrix;
}

splift_status solve_whole(splift_lu *lu, const splift_matrix *A, bool is_transposed, const double *b,
                          double *x)
{
    splift_span span = splift_layout_span(splift_matrix_rows(A));
    int n = (int)splift_layout_length(splift_matrix_rows(A));
    double own[MOST_ORDER];
    for (int i = 0; i < span.count; i++)
        own[i] = b[span.first + i * span.stride];
    splift_status status = (is_transposed ? splift_lu_solve_transposed : splift_lu_solve)(lu, own, own);
    memset(x, 0, (size_t)n * sizeof *x);
    for (int i = 0; i < span.count; i++)
        x[span.first + i * span.stride] = own[i];
    MPI_Allreduce(MPI_IN_PLACE, x, n, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return status;
}
