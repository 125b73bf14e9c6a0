/* Layouts, reductions, and the inspector and executor. Each test runs on blocks and on a cyclic layout. */
#include "tests/mpi/sample.h"

#include <math.h>

enum { LENGTH = 20011 };

/* A matrix lends its layout, and its rows serve as the loop. */
typedef struct {
    Sample sample;
    splift_matrix *matrix;
    const splift_layout *layout;
    splift_span span;
} Setting;

static Setting setting_new(bool is_cyclic)
{
    Setting setting = {sample_new(SAMPLE_SKEWED, LENGTH, LENGTH, 9, 21)};
    splift_distribution distribution = {is_cyclic ? SPLIFT_BRS : SPLIFT_MRD, world_size % 2 ? 1 : 2};
    ck_assert_ok(sample_distribute(&setting.sample, distribution, &setting.matrix));
    setting.layout = splift_matrix_rows(setting.matrix);
    setting.span = splift_layout_span(setting.layout);
    return setting;
}

static void setting_free(Setting *setting)
{
    splift_matrix_free(setting->matrix);
    sample_free(&setting->sample);
}

START_TEST(blocks_follow_each_other)
{
    splift_layout *layout;
    ck_assert_ok(splift_layout_new(MPI_COMM_WORLD, world_rank, &layout));
    ck_assert_int_eq(splift_layout_span(layout).first, world_rank * (world_rank - 1) / 2);
    ck_assert_int_eq(splift_layout_owner(layout, splift_layout_length(layout)), -1);
    splift_layout_free(layout);
    ck_assert_fails(splift_layout_new(MPI_COMM_WORLD, world_rank == world_size - 1 ? -3 : 1, &layout),
                    SPLIFT_INVALID, "the count -3 is negative");
    ck_assert_ptr_null(layout);
}
END_TEST

START_TEST(a_vector_lies_with_the_rows_of_its_matrix)
{
    Setting setting = setting_new(_i);
    splift_span own = setting.span, rows = splift_matrix_part(setting.matrix).rows;
    int64_t strays = 0;
    for (int64_t k = 0, i = own.first; k < own.count; k++, i += own.stride)
        strays += splift_layout_owner(setting.layout, i) != world_rank || i < rows.first ||
                  (i - rows.first) % rows.stride || (i - rows.first) / rows.stride >= rows.count;
    ck_assert_int_eq(strays, 0);
    ck_assert_int_eq(total_over_ranks(own.count), LENGTH);
    setting_free(&setting);
}
END_TEST

START_TEST(sums_have_the_bits_of_the_loop)
{
    Setting setting = setting_new(_i);
    g_autofree double *x = random_values(LENGTH, 1), *y = random_values(LENGTH, 2);
    g_autofree double *own_x = own_elements(setting.layout, x), *own_y = own_elements(setting.layout, y);
    double sum = 0, dot = 0;
    for (int i = 0; i < LENGTH; i++) {
        sum += x[i];
        dot += x[i] * y[i];
    }
    ck_assert_double_eq(splift_sum(setting.layout, own_x, SPLIFT_IN_ORDER), sum);
    ck_assert_double_eq(splift_dot(setting.layout, own_x, own_y, SPLIFT_IN_ORDER), dot);
    ck_assert_double_eq_tol(splift_sum(setting.layout, own_x, SPLIFT_ANY_ORDER), sum, 1e-8);
    ck_assert_double_eq_tol(splift_dot(setting.layout, own_x, own_y, SPLIFT_ANY_ORDER), dot, 1e-7);
    setting_free(&setting);
}
END_TEST

START_TEST(the_first_extreme_is_found)
{
    Setting setting = setting_new(_i);
    g_autofree double *x = g_new(double, LENGTH);
    for (int i = 0; i < LENGTH; i++)
        x[i] = NAN;
    g_autofree double *nothing = own_elements(setting.layout, x);
    x[7] = x[LENGTH - 1] = -INFINITY;
    x[11] = -0.0;
    x[12] = x[LENGTH - 2] = 0;
    g_autofree double *own = own_elements(setting.layout, x);
    int64_t index;
    ck_assert(isnan(splift_max(setting.layout, nothing, &index)) && index == -1);
    ck_assert(signbit(splift_max(setting.layout, own, &index)) && index == 11);
    ck_assert(splift_min(setting.layout, own, &index) == -INFINITY && index == 7);
    setting_free(&setting);
}
END_TEST

/* Odd in size, and made from its index. */
typedef struct {
    int32_t words[3];
} Element;

static void assert_rows_read(const Sample *loop, splift_loop local, const Element *array, int64_t first,
                             int64_t end, int round)
{
    int64_t wrong = 0;
    for (const int32_t *row = local.rows + first; row < local.rows + end; row++)
        for (int64_t k = loop->starts[*row]; k < loop->starts[*row + 1]; k++)
            wrong += array[local.indices[k]].words[2] != loop->columns[k] + round;
    ck_assert_int_eq(wrong, 0);
}

START_TEST(a_schedule_fetches_each_foreign_element_once)
{
    enum { ROWS = 3000 };
    Setting setting = setting_new(_i);
    Sample loop = sample_new(SAMPLE_UNSORTED, ROWS, LENGTH, 2, (guint32)world_rank);
    splift_schedule *schedule;
    ck_assert_ok(splift_inspect(setting.layout, ROWS, loop.starts, loop.columns, &schedule));
    splift_loop local = splift_schedule_loop(schedule);
    g_autofree bool *is_read = g_new0(bool, LENGTH), *is_listed = g_new0(bool, ROWS);
    int64_t halo = 0, interior = 0, listed = 0;
    for (int row = 0; row < ROWS; row++) {
        bool is_interior = true;
        for (int64_t k = loop.starts[row]; k < loop.starts[row + 1]; k++) {
            bool is_own = splift_layout_owner(setting.layout, loop.columns[k]) == world_rank;
            halo += !is_own && !is_read[loop.columns[k]];
            is_read[loop.columns[k]] = true;
            is_interior &= is_own;
        }
        interior += is_interior;
        listed += !is_listed[local.rows[row]];
        is_listed[local.rows[row]] = true;
    }
    ck_assert(local.halo == halo && local.interior == interior && listed == ROWS);
    g_autofree Element *array = g_new0(Element, setting.span.count + halo);
    for (int round = 1; round <= 2; round++) {
        for (int64_t k = 0; k < setting.span.count; k++)
            array[k].words[2] = (int32_t)(setting.span.first + k * setting.span.stride + round);
        assert_rows_read(&loop, local, array, 0, interior, round);
        ck_assert_ok(splift_gather_begin(schedule, array, sizeof *array));
        splift_gather_end(schedule);
        assert_rows_read(&loop, local, array, interior, ROWS, round);
    }
    splift_schedule_free(schedule);
    sample_free(&loop);
    setting_free(&setting);
}
END_TEST

START_TEST(a_scatter_adds_rank_after_rank)
{
    Setting setting = setting_new(_i);
    const int64_t *indices = setting.sample.columns, each = setting.sample.starts[LENGTH] / world_size;
    const double *terms = setting.sample.values;
    g_autofree double *whole = random_values(LENGTH, 3);
    g_autofree double *in_order = own_elements(setting.layout, whole),
                      *freely = own_elements(setting.layout, whole);
    splift_schedule *schedule;
    ck_assert_ok(splift_inspect(setting.layout, each, NULL, indices + each * world_rank, &schedule));
    for (int round = 0; round < 2; round++) {
        for (int64_t k = 0; k < each * world_size; k++)
            whole[indices[k]] += terms[k];
        ck_assert_ok(splift_scatter_add(schedule, terms + each * world_rank, in_order, SPLIFT_IN_ORDER));
        ck_assert_ok(splift_scatter_add(schedule, terms + each * world_rank, freely, SPLIFT_ANY_ORDER));
    }
    g_autofree double *expected = own_elements(setting.layout, whole);
    assert_same_bits(in_order, expected, setting.span.count);
    assert_near(freely, expected, setting.span.count);
    splift_schedule_free(schedule);
    ck_assert_fails(splift_inspect(setting.layout, 1, NULL, &(int64_t){world_rank ? 0 : -1}, &schedule),
                    SPLIFT_INVALID, "element -1 is out of range");
    setting_free(&setting);
}
END_TEST

/* Long messages are read from the sender's buffer after the call has returned. */
START_TEST(gathers_of_two_arrays_may_be_begun_together)
{
    enum { COUNT = 5000 };
    static int64_t indices[COUNT];
    static double arrays[2][2 * COUNT];
    splift_layout *layout;
    splift_schedule *schedule;
    for (int i = 0; i < COUNT; i++) {
        indices[i] = (world_rank + 1) % world_size * COUNT + i;
        arrays[1][i] = -(arrays[0][i] = world_rank * COUNT + i);
    }
    ck_assert_ok(splift_layout_new(MPI_COMM_WORLD, COUNT, &layout));
    ck_assert_ok(splift_inspect(layout, COUNT, NULL, indices, &schedule));
    ck_assert_ok(splift_gather_begin(schedule, arrays[0], sizeof(double)));
    ck_assert_ok(splift_gather_begin(schedule, arrays[1], sizeof(double)));
    splift_gather_end(schedule);
    const int32_t *local = splift_schedule_loop(schedule).indices;
    for (int i = 0; i < COUNT; i++)
        ck_assert(arrays[0][local[i]] == indices[i] && arrays[1][local[i]] == -indices[i]);
    splift_schedule_free(schedule);
    splift_layout_free(layout);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("vectors");
    tcase_add_test(tests, blocks_follow_each_other);
    tcase_add_loop_test(tests, a_vector_lies_with_the_rows_of_its_matrix, 0, 2);
    tcase_add_loop_test(tests, sums_have_the_bits_of_the_loop, 0, 2);
    tcase_add_loop_test(tests, the_first_extreme_is_found, 0, 2);
    tcase_add_loop_test(tests, a_schedule_fetches_each_foreign_element_once, 0, 2);
    tcase_add_loop_test(tests, a_scatter_adds_rank_after_rank, 0, 2);
    tcase_add_test(tests, gathers_of_two_arrays_may_be_begun_together);
    return run_on_ranks("vectors", tests);
}
