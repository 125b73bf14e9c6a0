#include "runtime/system/support.h"
#include "tests/mpi/sample.h"

#include <math.h>

START_TEST(every_distribution_gives_the_bits_of_the_loop)
{
    static const int64_t shapes[][2] = {{211, 211}, {40, 333}, {333, 40}, {2, 2}, {0, 5}, {5, 0}, {0, 0}};
    Sample sample = sample_new((SampleKind)((_i + 3) % SAMPLE_KINDS), shapes[_i % 7][0], shapes[_i % 7][1], 9,
                               (guint32)_i);
    splift_distribution distribution;
    splift_matrix *matrix, *next;
    ck_assert_ok(sample_distribute(&sample, (splift_distribution){SPLIFT_BCS}, &matrix));
    for (int number = 0; nth_distribution(number, &distribution); number++, matrix = next) {
        ck_assert_ok(splift_matrix_redistribute(matrix, distribution, &next));
        splift_matrix_free(matrix);
        assert_is_sample(next, &sample);
        assert_products(next, &sample, SPLIFT_ANY_ORDER);
    }
    splift_matrix_free(matrix);
    sample_free(&sample);
}
END_TEST

/* Many panels, with and without a halo, and many rounds of assembly. */
START_TEST(so_does_a_large_matrix)
{
    Sample sample = sample_new((SampleKind)_i, 70001, 70001, 3, 5);
    splift_matrix *matrix;
    ck_assert_ok(sample_distribute(&sample, (splift_distribution){_i ? SPLIFT_MRD : SPLIFT_BRS}, &matrix));
    assert_is_sample(matrix, &sample);
    splift_matrix_free(matrix);
    sample_free(&sample);
}
END_TEST

/* Three rows in turn have the same columns, but the first and the last node lack `missing` rows. */
static size_t bytes_packed_for_nodes(int missing)
{
    enum { NODES = 4000, LENGTH = 40, WIDTH = 4000 };
    int64_t height = 3 * NODES - 2 * missing;
    Sample sample = {height, WIDTH, g_new0(int64_t, height + 1), g_new(int64_t, height *LENGTH),
                     random_values(height * LENGTH, 6)};
    for (int64_t k = 0; k < height * LENGTH; k++) {
        int64_t node = (k / LENGTH + missing) / 3, place = k % LENGTH;
        sample.columns[k] = place * 100 + node * (place + 7) % 97;
        sample.starts[k / LENGTH + 1] = k + 1;
    }
    splift_matrix *matrix;
    g_autofree double *x = g_new0(double, WIDTH), *y = g_new(double, height);
    ck_assert_ok(sample_distribute(&sample, (splift_distribution){SPLIFT_MRD}, &matrix));
    size_t before = memory_in_use();
    ck_assert_ok(splift_multiply(matrix, x, y, SPLIFT_IN_ORDER));
    size_t bytes = memory_in_use() - before;
    assert_products(matrix, &sample, SPLIFT_IN_ORDER);
    splift_matrix_free(matrix);
    sample_free(&sample);
    return bytes;
}

START_TEST(a_cut_within_a_node_leaves_the_others_whole)
{
    ck_assert_uint_lt(bytes_packed_for_nodes(_i), bytes_packed_for_nodes(0) * 103 / 100);
}
END_TEST

static int team_questions;

/* The linker sends the library's calls here. */
int __real___splift_team_size(void), __wrap___splift_team_size(void);

int __wrap___splift_team_size(void)
{
    team_questions++;
    return __real___splift_team_size();
}

/* Products of two threads would otherwise post their jobs to one team at once. */
START_TEST(a_product_leaves_a_busy_team_alone)
{
    Sample sample = sample_new(SAMPLE_BANDED, 70001, 70001, 3, 5);
    splift_matrix *matrix;
    ck_assert_ok(sample_distribute(&sample, (splift_distribution){SPLIFT_MRD}, &matrix));
    ck_assert(runtime_enter());
    team_questions = 0;
    assert_products(matrix, &sample, SPLIFT_IN_ORDER);
    ck_assert(team_questions == 0 && !runtime_enter());
    runtime_leave();
    assert_products(matrix, &sample, SPLIFT_IN_ORDER);
    ck_assert(total_over_ranks(team_questions) > 0 && runtime_enter());
    runtime_leave();
    splift_matrix_free(matrix);
    sample_free(&sample);
}
END_TEST

START_TEST(new_values_reach_the_products)
{
    Sample sample = sample_new(SAMPLE_UNSORTED, 100, 100, 5, 3);
    splift_matrix *matrix;
    ck_assert_ok(sample_distribute(&sample, (splift_distribution){SPLIFT_BCS}, &matrix));
    assert_is_sample(matrix, &sample);
    splift_part part = splift_matrix_part(matrix);
    g_autofree double *values = g_new(double, part.starts[part.columns.count]);
    for (int64_t k = 0; k < part.starts[part.columns.count]; k++)
        values[k] = 3 * part.values[k];
    for (int64_t k = 0; k < sample.starts[sample.height]; k++)
        sample.values[k] *= 3;
    splift_matrix_set_values(matrix, values);
    assert_is_sample(matrix, &sample);
    splift_matrix_free(matrix);
    sample_free(&sample);
}
END_TEST

START_TEST(repeats_are_added_rank_after_rank)
{
    enum { EACH = 9000 };
    g_autofree int64_t *zeros = g_new0(int64_t, EACH);
    g_autofree double *values = random_values((int64_t)EACH * world_size, 4);
    double expected = 0, actual = NAN;
    for (int k = 0; k < EACH * world_size; k++)
        expected += values[k];
    splift_matrix *matrix;
    ck_assert_ok(splift_matrix_from_entries(MPI_COMM_WORLD, 1, 1, EACH, zeros, zeros,
                                            values + (int64_t)EACH * world_rank,
                                            (splift_distribution){SPLIFT_MRD}, &matrix));
    ck_assert_ok(splift_multiply(matrix, &(double){1}, &actual, SPLIFT_IN_ORDER));
    ck_assert_double_eq(splift_sum(splift_matrix_rows(matrix), &actual, SPLIFT_IN_ORDER), expected);
    splift_matrix_free(matrix);
}
END_TEST

START_TEST(a_fault_on_one_rank_is_told_to_all)
{
    bool is_faulty = world_rank == world_size - 1;
    const int64_t good[] = {0, 1}, beyond[] = {0, is_faulty ? 7 : 1}, falling[] = {is_faulty ? 2 : 0, 1};
    const double values[] = {1, 2};
    splift_distribution mrd = {SPLIFT_MRD};
    MPI_Comm world = MPI_COMM_WORLD;
    splift_matrix *matrix;
    ck_assert_fails(splift_matrix_from_entries(world, 7, 9, 2, beyond, good, values, mrd, &matrix),
                    SPLIFT_INVALID, "row 7 is out of range: there are 7");
    ck_assert_fails(
        splift_matrix_from_entries(world, 9, 7, 2, good, good, is_faulty ? NULL : values, mrd, &matrix),
        SPLIFT_INVALID, "null");
    ck_assert_fails(
        splift_matrix_from_entries(world, 9, is_faulty ? -1 : 9, 0, NULL, NULL, NULL, mrd, &matrix),
        SPLIFT_INVALID, world_size == 1 ? "cannot be 9 x -1" : "differ in the size");
    ck_assert_fails(splift_matrix_from_entries(world, 1L << 50, 1, 0, NULL, NULL, NULL, mrd, &matrix),
                    SPLIFT_NO_MEMORY, "too many for one rank");
    ck_assert_fails(splift_matrix_from_rows(world, 1, 9, falling, good, values, mrd, &matrix), SPLIFT_INVALID,
                    "ends before it starts");
    ck_assert_fails(splift_matrix_from_rows(world, 1, 7, good, beyond + 1, values, mrd, &matrix),
                    SPLIFT_INVALID, "column 7 is out of range");
    ck_assert_ptr_null(matrix);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("products");
    tcase_add_loop_test(tests, every_distribution_gives_the_bits_of_the_loop, 0, 10);
    tcase_add_loop_test(tests, so_does_a_large_matrix, 0, SAMPLE_KINDS);
    tcase_add_test(tests, new_values_reach_the_products);
    tcase_add_test(tests, repeats_are_added_rank_after_rank);
    tcase_add_test(tests, a_fault_on_one_rank_is_told_to_all);
    tcase_add_test(tests, a_product_leaves_a_busy_team_alone);
    tcase_add_loop_test(tests, a_cut_within_a_node_leaves_the_others_whole, 1, 3);
    return run_on_ranks("products", tests);
}
