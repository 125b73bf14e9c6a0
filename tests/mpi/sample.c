#include "tests/mpi/sample.h"

#include <math.h>

double *random_values(int64_t count, guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    double *values = g_new(double, count + 1);
    for (int64_t i = 0; i < count; i++)
        values[i] = ldexp(g_rand_double_range(random, -1, 1), g_rand_int_range(random, -8, 8));
    return values;
}

static int compare_columns(const void *a, const void *b)
{
    return (int)(*(const int64_t *)a - *(const int64_t *)b);
}

static int fill_row(SampleKind kind, int64_t row, int width, int per_row, GRand *random, int64_t *columns)
{
    int most = kind == SAMPLE_SKEWED && row % 64 > 3 ? 2 : 2 * per_row;
    int count = !width                  ? 0
                : kind == SAMPLE_BANDED ? per_row
                                        : g_rand_int_range(random, 0, most + 1),
        kept = 0;
    for (int k = 0; k < count; k++) {
        double place = g_rand_double(random);
        columns[k] = kind == SAMPLE_BANDED
                         ? (row + (int64_t)k * k) % width
                         : (int64_t)(width * (kind == SAMPLE_SKEWED ? pow(place, 3) : place));
    }
    if (kind == SAMPLE_UNSORTED && count > 2)
        columns[count - 1] = columns[0];
    if (kind == SAMPLE_UNSORTED)
        return count;
    qsort(columns, (size_t)count, sizeof *columns, compare_columns);
    for (int k = 0; k < count; k++)
        if (!kept || columns[kept - 1] != columns[k])
            columns[kept++] = columns[k];
    return kept;
}

Sample sample_new(SampleKind kind, int64_t height, int64_t width, int per_row, guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Sample sample = {height, width, g_new0(int64_t, height + 1),
                     g_new(int64_t, (height + 1) * (2 * per_row + 2))};
    for (int64_t row = 0, *start = sample.starts; row < height; row++, start++)
        start[1] = *start + fill_row(kind, row, (int)width, per_row, random, sample.columns + *start);
    sample.values = random_values(sample.starts[height], seed);
    return sample;
}

void sample_free(Sample *sample)
{
    g_free(sample->starts);
    g_free(sample->columns);
    g_free(sample->values);
}

splift_status sample_distribute(const Sample *sample, splift_distribution distribution,
                                splift_matrix **matrix)
{
    int64_t rank = world_rank, whole = (int64_t)world_size * (world_size - 1);
    int64_t first = whole ? sample->height * rank * (rank - 1) / whole : 0,
            end = whole ? sample->height * rank * (rank + 1) / whole : sample->height;
    return splift_matrix_from_rows(MPI_COMM_WORLD, end - first, sample->width, sample->starts + first,
                                   sample->columns, sample->values, distribution, matrix);
}

bool nth_distribution(int number, splift_distribution *distribution)
{
    for (int P = 1; P <= world_size; P++)
        for (splift_scheme scheme = SPLIFT_MRD; world_size % P == 0 && scheme <= SPLIFT_BCS; scheme++)
            if (number-- == 0) {
                *distribution = (splift_distribution){scheme, P, world_size / P};
                return true;
            }
    return false;
}

double *own_elements(const splift_layout *layout, const double *whole)
{
    splift_span span = splift_layout_span(layout);
    double *own = g_new(double, span.count + 1);
    for (int64_t k = 0; k < span.count; k++)
        own[k] = whole[span.first + k * span.stride];
    return own;
}

/* Each of Check's assertions writes to a file, so loops use one only once it is known to fail. */
void assert_same_bits(const double *actual, const double *expected, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        if (memcmp((const char *)&actual[i], (const char *)&expected[i], sizeof *actual) != 0)
            ck_abort_msg("element %ld is %a, and not %a", i, actual[i], expected[i]);
}

void assert_near(const double *actual, const double *expected, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        if (!(fabs(actual[i] - expected[i]) < 1e-9))
            ck_abort_msg("element %ld is %.17g, and not near %.17g", i, actual[i], expected[i]);
}

int64_t total_over_ranks(int64_t own)
{
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    return own;
}

static void assert_product(splift_matrix *matrix, const Sample *sample, bool is_transposed,
                           splift_order order)
{
    const splift_layout *layouts[] = {splift_matrix_rows(matrix), splift_matrix_columns(matrix)};
    const splift_layout *inputs = layouts[!is_transposed], *outputs = layouts[is_transposed];
    g_autofree double *x = random_values(splift_layout_length(inputs), 1);
    g_autofree double *y = g_new0(double, splift_layout_length(outputs) + 1);
    for (int64_t i = 0; i < sample->height; i++)
        for (int64_t k = sample->starts[i]; k < sample->starts[i + 1]; k++)
            y[is_transposed ? sample->columns[k] : i] +=
                sample->values[k] * x[is_transposed ? i : sample->columns[k]];
    int64_t count = splift_layout_span(outputs).count;
    g_autofree double *own_x = own_elements(inputs, x), *expected = own_elements(outputs, y);
    g_autofree double *actual = random_values(count, 2);
    for (int call = 0; call < 2; call++)
        ck_assert_ok(
            (is_transposed ? splift_multiply_transposed : splift_multiply)(matrix, own_x, actual, order));
    (order == SPLIFT_ANY_ORDER ? assert_near : assert_same_bits)(actual, expected, count);
}

void assert_products(splift_matrix *matrix, const Sample *sample, splift_order order)
{
    assert_product(matrix, sample, false, order);
    assert_product(matrix, sample, true, order);
}

static bool has_entry(const Sample *sample, int64_t row, int64_t column, double value)
{
    for (int64_t k = sample->starts[row]; k < sample->starts[row + 1]; k++)
        if (sample->columns[k] == column && sample->values[k] == value)
            return true;
    return false;
}

void assert_is_sample(splift_matrix *matrix, const Sample *sample)
{
    ck_assert_int_eq(splift_layout_length(splift_matrix_rows(matrix)), sample->height);
    ck_assert_int_eq(splift_layout_length(splift_matrix_columns(matrix)), sample->width);
    splift_part part = splift_matrix_part(matrix);
    splift_span lines = part.by_columns ? part.columns : part.rows;
    for (int64_t l = 0, line = lines.first; l < lines.count; l++, line += lines.stride)
        for (int64_t k = part.starts[l]; k < part.starts[l + 1]; k++)
            if (!has_entry(sample, part.by_columns ? part.indices[k] : line,
                           part.by_columns ? line : part.indices[k], part.values[k]))
                ck_abort_msg("line %ld has %g at %ld", line, part.values[k], part.indices[k]);
    ck_assert_int_eq(total_over_ranks(part.starts[lines.count]), sample->starts[sample->height]);
    assert_products(matrix, sample, SPLIFT_IN_ORDER);
}
