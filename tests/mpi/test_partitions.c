/* What Asenjo, Trabado, Ujaldon and Zapata say of MRD, BRS and BCS, on seeded random matrices. */
#include "tests/mpi/sample.h"

typedef struct {
    splift_span rows, columns;
    int64_t entries;
} Region;

static bool has(splift_span span, int64_t index)
{
    return index >= span.first && (index - span.first) % span.stride == 0 &&
           (index - span.first) / span.stride < span.count;
}

/* The part keeps the matrix's own format, ascending, and lies within its region. */
static Region own_region(const splift_matrix *matrix, splift_scheme scheme)
{
    splift_part part = splift_matrix_part(matrix);
    ck_assert(part.by_columns == (scheme == SPLIFT_BCS || scheme == SPLIFT_MRD_COLUMNS));
    int64_t lines = (part.by_columns ? part.columns : part.rows).count, faults = 0;
    for (int64_t line = 0; line < lines; line++)
        for (int64_t k = part.starts[line]; k < part.starts[line + 1]; k++)
            faults += !has(part.by_columns ? part.rows : part.columns, part.indices[k]) ||
                      (k > part.starts[line] && part.indices[k - 1] >= part.indices[k]);
    ck_assert_int_eq(faults, 0);
    return (Region){part.rows, part.columns, part.starts[lines]};
}

static Region *regions_of(const Sample *sample, splift_distribution distribution)
{
    splift_matrix *matrix;
    ck_assert_ok(sample_distribute(sample, distribution, &matrix));
    Region own = own_region(matrix, distribution.scheme), *regions = g_new(Region, world_size);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, regions, sizeof own, MPI_BYTE, MPI_COMM_WORLD);
    splift_matrix_free(matrix);
    return regions;
}

/* How many entries of the rows lie before each row, or before each column. */
static int64_t *count_before(const Sample *sample, splift_span rows, bool by_columns)
{
    int64_t length = by_columns ? sample->width : sample->height, *before = g_new0(int64_t, length + 1);
    for (int64_t i = rows.first; i < rows.first + rows.count; i++)
        for (int64_t k = sample->starts[i]; k < sample->starts[i + 1]; k++)
            before[1 + (by_columns ? sample->columns[k] : i)]++;
    for (int64_t i = 0; i < length; i++)
        before[i + 1] += before[i];
    return before;
}

static void assert_no_cut_is_better(const int64_t *before, int64_t length, int64_t cut, int part, int parts)
{
    int64_t ideal = before[length] * part, best = INT64_MAX;
    for (int64_t other = 0; other <= length; other++)
        best = MIN(best, labs(before[other] * parts - ideal));
    ck_assert_int_eq(labs(before[cut] * parts - ideal), best);
}

/* Rectangles tile the matrix: strips of rows, each with cuts of its own. Each stage divides the entries as
   evenly as possible. */
static void assert_mrd(const Sample *sample, const Region *region, int P, int Q)
{
    g_autofree int64_t *above = count_before(sample, (splift_span){0, sample->height}, false);
    int64_t row = 0;
    for (int p = 0; p < P; p++) {
        splift_span strip = {row, region->rows.count, 1};
        g_autofree int64_t *left = count_before(sample, strip, true);
        assert_no_cut_is_better(above, sample->height, row, p, P);
        int64_t column = 0;
        for (int q = 0; q < Q; q++, column += region++->columns.count) {
            ck_assert(memcmp(&region->rows, &strip, sizeof strip) == 0);
            ck_assert(region->columns.first == column && region->columns.stride == 1);
            assert_no_cut_is_better(left, sample->width, column, q, Q);
            ck_assert_int_eq(region->entries, left[column + region->columns.count] - left[column]);
        }
        ck_assert_int_eq(column, sample->width);
        row += strip.count;
    }
    ck_assert_int_eq(row, sample->height);
}

/* Each rank has the entries at its place in a P x Q stencil. */
static void assert_scatter(const Sample *sample, const Region *regions, int P, int Q)
{
    g_autofree int64_t *counts = g_new0(int64_t, world_size);
    for (int64_t i = 0; i < sample->height; i++)
        for (int64_t k = sample->starts[i]; k < sample->starts[i + 1]; k++)
            counts[i % P * Q + sample->columns[k] % Q]++;
    for (int rank = 0; rank < world_size; rank++) {
        Region expected = {{rank / Q, (sample->height - rank / Q + P - 1) / P, P},
                           {rank % Q, (sample->width - rank % Q + Q - 1) / Q, Q},
                           counts[rank]};
        ck_assert(memcmp(&regions[rank], &expected, sizeof expected) == 0);
    }
}

START_TEST(regions_are_those_of_the_paper)
{
    static const int64_t shapes[][2] = {{300, 300}, {5000, 170}, {90, 9000}, {3, 2}};
    Sample sample =
        sample_new((SampleKind)(_i % 3), shapes[_i % 4][0], shapes[_i % 4][1], 6, 100 + (guint32)_i);
    splift_distribution mesh;
    for (int number = 0; nth_distribution(number, &mesh); number++) {
        g_autofree Region *regions = regions_of(&sample, mesh);
        (mesh.scheme >= SPLIFT_BRS ? assert_scatter : assert_mrd)(&sample, regions, mesh.mesh_rows,
                                                                  mesh.mesh_columns);
    }
    sample_free(&sample);
}
END_TEST

/* Even blocks would give one rank everything. */
START_TEST(a_crowded_corner_is_shared_out)
{
    enum { CORNER = 600, ORDER = 10 * CORNER };
    Sample sample = sample_new(SAMPLE_UNIFORM, CORNER, CORNER, 30, 7);
    int64_t entries = sample.starts[CORNER];
    sample.starts = g_renew(int64_t, sample.starts, ORDER + 1);
    for (sample.width = ORDER; sample.height < ORDER; sample.height++)
        sample.starts[sample.height + 1] = entries;
    splift_distribution mesh;
    for (int number = 0; nth_distribution(number, &mesh); number++) {
        g_autofree Region *regions = regions_of(&sample, mesh);
        ck_assert_double_le((double)regions[world_rank].entries * world_size / (double)entries,
                            mesh.scheme >= SPLIFT_BRS ? 1.2 : 1.02);
    }
    sample_free(&sample);
}
END_TEST

START_TEST(repeated_entries_count_once)
{
    enum { ORDER = 120, COUNT = 500 };
    int64_t indices[COUNT];
    double ones[COUNT];
    for (int k = 0; k < COUNT; k++) {
        indices[k] = k < ORDER ? k : 0;
        ones[k] = 1;
    }
    splift_matrix *matrix;
    ck_assert_ok(splift_matrix_from_entries(MPI_COMM_WORLD, ORDER, ORDER, COUNT, indices, indices, ones,
                                            (splift_distribution){SPLIFT_MRD}, &matrix));
    ck_assert_int_eq(own_region(matrix, SPLIFT_MRD).entries, ORDER / world_size);
    ck_assert_double_eq(splift_matrix_part(matrix).values[0],
                        world_size * (world_rank ? 1 : COUNT - ORDER + 1));
    splift_matrix_free(matrix);
}
END_TEST

START_TEST(a_mesh_is_completed_or_refused)
{
    Sample sample = sample_new(SAMPLE_UNIFORM, 9, 9, 2, 1);
    int n = world_size;
    const splift_distribution completed[][2] = {{{SPLIFT_MRD}, {SPLIFT_MRD, n, 1}},
                                                {{SPLIFT_BCS}, {SPLIFT_BCS, 1, n}},
                                                {{SPLIFT_BRS, 1}, {SPLIFT_BRS, 1, n}}};
    const splift_distribution refused[] = {{SPLIFT_MRD, n + 1}, {SPLIFT_MRD, n, 2},
                                           {SPLIFT_MRD, -1},    {(splift_scheme)9},
                                           {SPLIFT_MRD, 1, 1},  {SPLIFT_MRD, world_rank > 0}};
    splift_matrix *matrix;
    for (size_t i = 0; i < G_N_ELEMENTS(completed); i++) {
        ck_assert_ok(sample_distribute(&sample, completed[i][0], &matrix));
        splift_distribution actual = splift_matrix_distribution(matrix);
        ck_assert(memcmp(&actual, &completed[i][1], sizeof actual) == 0);
        splift_matrix_free(matrix);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(refused) - (n == 1 ? 2 : 0); i++) {
        ck_assert_int_eq(sample_distribute(&sample, refused[i], &matrix), SPLIFT_INVALID);
        ck_assert_ptr_null(matrix);
    }
    sample_free(&sample);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("partitions");
    tcase_add_loop_test(tests, regions_are_those_of_the_paper, 0, 12);
    tcase_add_test(tests, a_crowded_corner_is_shared_out);
    tcase_add_test(tests, repeated_entries_count_once);
    tcase_add_test(tests, a_mesh_is_completed_or_refused);
    return run_on_ranks("partitions", tests);
}
