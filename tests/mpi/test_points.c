/* ND-MRD, migration and alignment, and the injectivity test, which cuts its values in the same way. */
#include "tests/mpi/sample.h"

#include <math.h>

enum { POINTS = 1200 };

/* All start on the last two ranks. */
static splift_span first_share(void)
{
    int64_t first = world_rank && world_rank == world_size - 1 ? 100 : 0;
    int64_t end = world_rank == world_size - 1 ? POINTS : world_rank == world_size - 2 ? 100 : 0;
    return (splift_span){first, end - first, 1};
}

/* The rank's points, each with a name, and with the number of the point that has the next name. */
typedef struct {
    int dimensions;
    int64_t count, names[POINTS], partners[POINTS];
    double points[3 * POINTS];
} Cloud;

static void assert_in_own_box(const Cloud *cloud, const splift_space *space)
{
    double low[3], high[3];
    int64_t strays = 0;
    splift_space_box(space, world_rank, low, high);
    for (int64_t k = 0; k < cloud->count * cloud->dimensions; k++)
        strays += !(low[k % cloud->dimensions] <= cloud->points[k] &&
                    cloud->points[k] < high[k % cloud->dimensions]);
    for (int64_t i = 0; i < cloud->count; i++)
        strays += splift_space_owner(space, cloud->points + i * cloud->dimensions) != world_rank;
    ck_assert_int_eq(strays, 0);
    ck_assert_int_eq(total_over_ranks(cloud->count), POINTS);
}

static void assert_partners_are_kept(Cloud *cloud, const splift_layout *layout)
{
    splift_schedule *schedule;
    ck_assert_ok(splift_inspect(layout, cloud->count, NULL, cloud->partners, &schedule));
    ck_assert_ok(splift_gather_begin(schedule, cloud->names, sizeof *cloud->names));
    splift_gather_end(schedule);
    int64_t wrong = 0;
    for (int64_t i = 0; i < cloud->count; i++)
        wrong += cloud->names[splift_schedule_loop(schedule).indices[i]] != (cloud->names[i] + 1) % POINTS;
    ck_assert_int_eq(wrong, 0);
    splift_schedule_free(schedule);
}

static void migrate(Cloud *cloud, const splift_space *space)
{
    splift_move *move;
    ck_assert_ok(splift_move_to_boxes(space, cloud->count, cloud->points, &move));
    ck_assert_ok(
        splift_move_array(move, (size_t)cloud->dimensions * sizeof(double), cloud->points, cloud->points));
    ck_assert_ok(splift_move_array(move, sizeof(int64_t), cloud->names, cloud->names));
    ck_assert_ok(splift_move_array(move, sizeof(int64_t), cloud->partners, cloud->partners));
    cloud->count = splift_layout_span(splift_move_layout(move)).count;
    ck_assert_ok(splift_move_renumber(move, cloud->count, cloud->partners));
    assert_in_own_box(cloud, space);
    assert_partners_are_kept(cloud, splift_move_layout(move));
    splift_move_free(move);
}

static void place_points(Cloud *cloud, guint32 seed)
{
    g_autofree double *all = random_values(3L * POINTS, seed);
    for (int64_t i = 0; i < cloud->count; i++)
        memcpy(cloud->points + i * cloud->dimensions, all + 3 * cloud->names[i],
               (size_t)cloud->dimensions * sizeof *all);
}

START_TEST(boxes_hold_equal_numbers_and_follow_their_points)
{
    splift_span share = first_share();
    g_autofree Cloud *cloud = g_new(Cloud, 1);
    *cloud = (Cloud){_i, share.count};
    for (int64_t i = 0; i < share.count; i++) {
        cloud->names[i] = share.first + i;
        cloud->partners[i] = (share.first + i + 1) % POINTS;
    }
    place_points(cloud, 1);
    for (guint32 round = 0; round < 2; round++) {
        splift_space *space;
        ck_assert_ok(splift_space_new(MPI_COMM_WORLD, _i, round ? (int[]){_i > 1, 0, 0} : NULL, cloud->count,
                                      cloud->points, &space));
        migrate(cloud, space);
        ck_assert_int_eq(cloud->count, POINTS / world_size);
        place_points(cloud, 2 + round);
        migrate(cloud, space);
        splift_space_free(space);
    }
}
END_TEST

START_TEST(equal_points_stay_together)
{
    const double points[] = {0.0, 5, -0.0, 5};
    splift_space *space;
    splift_move *move;
    ck_assert_ok(splift_space_new(MPI_COMM_WORLD, 2, NULL, _i, points, &space));
    ck_assert_ok(splift_move_to_boxes(space, 2, points, &move));
    ck_assert_int_eq(splift_layout_span(splift_move_layout(move)).count,
                     splift_space_owner(space, points) == world_rank ? 2 * world_size : 0);
    splift_move_free(move);
    const double lost[] = {1, world_rank ? 1 : NAN};
    ck_assert_fails(splift_move_to_boxes(space, 1, lost, &move), SPLIFT_INVALID, "not finite");
    splift_space_free(space);
    ck_assert_fails(splift_space_new(MPI_COMM_WORLD, 2, NULL, 1, lost, &space), SPLIFT_INVALID, "not finite");
    ck_assert_fails(splift_space_new(MPI_COMM_WORLD, 4, NULL, 0, NULL, &space), SPLIFT_INVALID,
                    "4 dimensions");
}
END_TEST

START_TEST(an_indirection_array_aligns_with_its_vector)
{
    int64_t cells[POINTS][2], wrong = 0;
    splift_span share = first_share();
    for (int64_t i = 0; i < share.count; i++) {
        cells[i][0] = share.first + i;
        cells[i][1] = (share.first + i) * 7 % (10L * world_size);
    }
    splift_layout *layout;
    splift_move *move;
    ck_assert_ok(splift_layout_new(MPI_COMM_WORLD, 10, &layout));
    ck_assert_fails(splift_move_to_owners(layout, share.count, cells[0], 2, &move), SPLIFT_INVALID,
                    "out of range");
    ck_assert_ok(splift_move_to_owners(layout, share.count, &cells[0][1], 2, &move));
    ck_assert_ok(splift_move_array(move, sizeof *cells, cells, cells));
    int64_t count = splift_layout_span(splift_move_layout(move)).count;
    for (int64_t i = 0; i < count; i++)
        wrong += cells[i][1] / 10 != world_rank || (i && cells[i - 1][0] >= cells[i][0]);
    ck_assert(!wrong && total_over_ranks(count) == POINTS);
    splift_move_free(move);
    splift_layout_free(layout);
}
END_TEST

static void assert_repeated(const int64_t *all, bool is_expected, int64_t expected)
{
    int64_t each = POINTS / world_size, repeated = -1;
    bool is_injective = is_expected;
    ck_assert_ok(
        splift_is_injective(MPI_COMM_WORLD, each, all + each * world_rank, &is_injective, &repeated));
    ck_assert(is_injective != is_expected);
    ck_assert_int_eq(repeated, is_expected ? expected : -1);
}

START_TEST(a_repeated_value_is_found_wherever_it_lies)
{
    static const int64_t pairs[][2] = {{0, 1}, {1, POINTS - 1}, {POINTS - 2, 0}, {300, 700}, {599, 600}};
    int64_t values[POINTS];
    for (uint64_t i = 0; i < POINTS; i++)
        values[i] = (int64_t)(_i ? i * 0x9E3779B97F4A7C15U : i * 7 % POINTS);
    if (_i) {
        values[0] = INT64_MAX;
        values[1] = INT64_MIN;
    }
    assert_repeated(values, false, 0);
    for (size_t p = 0; p < G_N_ELEMENTS(pairs); p++) {
        int64_t kept = values[pairs[p][1]];
        values[pairs[p][1]] = values[pairs[p][0]];
        assert_repeated(values, true, values[pairs[p][0]]);
        values[pairs[p][1]] = kept;
    }
    for (int i = 0; i < POINTS; i++)
        values[i] = i % 3 + 4;
    assert_repeated(values, true, 4);
    bool is_injective = false;
    ck_assert_ok(splift_is_injective(MPI_COMM_WORLD, 0, NULL, &is_injective, NULL));
    ck_assert(is_injective);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("points");
    tcase_add_loop_test(tests, boxes_hold_equal_numbers_and_follow_their_points, 1, 4);
    tcase_add_loop_test(tests, equal_points_stay_together, 0, 3);
    tcase_add_test(tests, an_indirection_array_aligns_with_its_vector);
    tcase_add_loop_test(tests, a_repeated_value_is_found_wherever_it_lies, 0, 2);
    return run_on_ranks("points", tests);
}
