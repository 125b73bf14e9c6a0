#include "tests/mpi/on_ranks.h"

START_TEST(blocks_follow_each_other)
{
    splift_layout *layout;
    ck_assert_ok(splift_layout_new(MPI_COMM_WORLD, world_rank, &layout));
    splift_span span = splift_layout_span(layout);
    ck_assert_int_eq(span.first, world_rank * (world_rank - 1) / 2);
    for (int64_t k = 0; k < span.count; k++)
        ck_assert_int_eq(splift_layout_owner(layout, span.first + k), world_rank);
    ck_assert_int_eq(splift_layout_owner(layout, splift_layout_length(layout)), -1);
    splift_layout_free(layout);
}
END_TEST

START_TEST(one_bad_count_fails_everywhere)
{
    splift_layout *layout;
    ck_assert_int_eq(splift_layout_new(MPI_COMM_WORLD, world_rank == world_size - 1 ? -3 : 1, &layout),
                     SPLIFT_INVALID);
    ck_assert_ptr_null(layout);
    ck_assert_str_eq(splift_message(), "the count -3 is negative");
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("vectors");
    tcase_add_test(tests, blocks_follow_each_other);
    tcase_add_test(tests, one_bad_count_fails_everywhere);
    return run_on_ranks("vectors", tests);
}
