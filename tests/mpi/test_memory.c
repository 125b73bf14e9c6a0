/* One allocation after another fails on one rank. All must get the same answer, and keep nothing. */
#include "runtime/system/support.h"
#include "tests/mpi/sample.h"

#include <unistd.h>

enum { ORDER = 60 };

static Sample sample;
static char path[] = "/tmp/splift-XXXXXX";
static double x[ORDER], y[ORDER];

static long allocations_left;

/* The linker sends the library's calls here. */
#define FAILING(name, parameters, arguments)                                                                 \
    void *__real___splift_##name parameters, *__wrap___splift_##name parameters;                             \
    void *__wrap___splift_##name parameters                                                                  \
    {                                                                                                        \
        return allocations_left-- == 0 ? NULL : __real___splift_##name arguments;                            \
    }

FAILING(memory_get, (size_t bytes), (bytes))
FAILING(memory_get_zeroed, (size_t bytes), (bytes))
FAILING(buffer_reserve, (Buffer * buffer, size_t bytes), (buffer, bytes))
FAILING(pool_get, (Pool * pool, size_t bytes), (pool, bytes))

static splift_status use_matrix(splift_scheme scheme, splift_order order)
{
    splift_matrix *matrix;
    splift_status status = sample_distribute(&sample, (splift_distribution){scheme}, &matrix);
    status = status ? status : splift_multiply_transposed(matrix, x, y, order);
    splift_matrix_free(matrix);
    return status;
}

static splift_status multiply_in_order(void)
{
    return use_matrix(SPLIFT_MRD, SPLIFT_IN_ORDER);
}

static splift_status multiply_freely(void)
{
    return use_matrix(SPLIFT_BRS, SPLIFT_ANY_ORDER);
}

static splift_status use_files(void)
{
    splift_layout *layout;
    splift_status status = splift_layout_new(MPI_COMM_WORLD, ORDER, &layout);
    status = status ? status : splift_vector_write(layout, x, path);
    status = status ? status : splift_vector_read(layout, path, y);
    splift_layout_free(layout);
    return status;
}

static splift_status scatter(void)
{
    splift_layout *layout;
    splift_schedule *schedule = NULL;
    splift_status status = splift_layout_new(MPI_COMM_WORLD, ORDER, &layout);
    status = status ? status : splift_inspect(layout, ORDER, NULL, sample.columns, &schedule);
    status = status ? status : splift_scatter_add(schedule, x, y, SPLIFT_IN_ORDER);
    splift_schedule_free(schedule);
    splift_layout_free(layout);
    return status;
}

static splift_status move_points(void)
{
    splift_space *space;
    splift_move *move = NULL;
    splift_status status = splift_space_new(MPI_COMM_WORLD, 2, NULL, 5, sample.values, &space);
    status = status ? status : splift_move_to_boxes(space, 5, sample.values, &move);
    status = status ? status : splift_move_array(move, sizeof *x, x, y);
    status = status ? status : splift_move_renumber(move, 2, (int64_t[]){0, 4});
    splift_move_free(move);
    splift_space_free(space);
    return status;
}

static splift_status test_injectivity(void)
{
    return splift_is_injective(MPI_COMM_WORLD, ORDER, sample.columns, &(bool){0}, NULL);
}

static splift_status find_covariance(void)
{
    splift_dense *V, *C = NULL;
    splift_status status = splift_dense_new(MPI_COMM_WORLD, 9, 9, (splift_tiling){SPLIFT_WHOLE}, &V);
    status = status ? status : splift_dense_new(MPI_COMM_WORLD, 9, 9, (splift_tiling){SPLIFT_LOWER}, &C);
    status = status ? status : splift_covariance(V, C, SPLIFT_IN_ORDER);
    splift_dense_free(V);
    splift_dense_free(C);
    return status;
}

static splift_status (*const uses[])(void) = {multiply_in_order, multiply_freely,  use_files,      scatter,
                                              move_points,       test_injectivity, find_covariance};

START_TEST(a_failed_allocation_is_told_to_all)
{
    if (world_rank == 0)
        close(mkstemp(strcpy(path, "/tmp/splift-XXXXXX")));
    MPI_Bcast(path, sizeof path, MPI_CHAR, 0, MPI_COMM_WORLD);
    sample = sample_new(SAMPLE_UNSORTED, ORDER, ORDER, 3, 1);
    long failures = 0;
    for (;; failures++) {
        allocations_left = world_rank == world_size - 1 ? failures : LONG_MAX;
        splift_status status = uses[_i]();
        ck_assert_uint_eq(memory_in_use(), 0);
        if (!total_over_ranks(allocations_left < 0)) {
            ck_assert_ok(status);
            break;
        }
        ck_assert_fails(status, SPLIFT_NO_MEMORY, "SPLIFT_MEMORY");
    }
    ck_assert_int_gt(failures, 5);
    sample_free(&sample);
    unlink(path);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("memory");
    tcase_add_loop_test(tests, a_failed_allocation_is_told_to_all, 0, G_N_ELEMENTS(uses));
    return run_on_ranks("memory", tests);
}
