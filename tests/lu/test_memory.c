/* Makes each allocation fail in turn, on the last rank. Linked with --wrap. */
#include "runtime/system/support.h"
#include "tests/lu/systems.h"

#include <string.h>
#include <sys/mman.h>

void *__real_malloc(size_t size), *__real_calloc(size_t count, size_t size),
    *__real_realloc(void *memory, size_t size), *__real_aligned_alloc(size_t alignment, size_t size),
    *__real_mmap64(void *at, size_t size, int protection, int flags, int file, off_t offset),
    __real_free(void *memory);
void *__wrap_malloc(size_t size), *__wrap_calloc(size_t count, size_t size),
    *__wrap_realloc(void *memory, size_t size), *__wrap_aligned_alloc(size_t alignment, size_t size),
    *__wrap_mmap64(void *at, size_t size, int protection, int flags, int file, off_t offset),
    __wrap_free(void *memory), *SuiteSparse_malloc(size_t count, size_t size);

/* Check is linked statically, so its own allocations come here too: no assertion is made while it is armed.
 */
static long left, pieces;

static bool fails(void)
{
    return left > 0 ? --left == 0 : false;
}

static void *counted(void *memory)
{
    pieces += memory != NULL;
    return memory;
}

void *__wrap_malloc(size_t size)
{
    return fails() ? NULL : counted(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size)
{
    return fails() ? NULL : counted(__real_calloc(count, size));
}

void *__wrap_realloc(void *memory, size_t size)
{
    return fails() ? NULL : memory ? __real_realloc(memory, size) : counted(__real_malloc(size));
}

void *__wrap_aligned_alloc(size_t alignment, size_t size)
{
    return fails() ? NULL : counted(__real_aligned_alloc(alignment, size));
}

void *__wrap_mmap64(void *at, size_t size, int protection, int flags, int file, off_t offset)
{
    return fails() ? MAP_FAILED : __real_mmap64(at, size, protection, flags, file, offset);
}

void __wrap_free(void *memory)
{
    pieces -= memory != NULL;
    __real_free(memory);
}

/* Takes the place of the library's, for AMD. */
void *SuiteSparse_malloc(size_t count, size_t size)
{
    return fails() ? NULL : __real_malloc(MAX(count, 1) * size);
}

static const System *A;
static splift_matrix *matrix;
static double error;

/* Each scenario returns its first failure, and sets `error` if it gets to its end. */
static splift_status factor_and_solve(int variant)
{
    static const splift_lu_options options[] = {{SPLIFT_LU_LEFT, SPLIFT_LU_NATURAL, 1},
                                                {SPLIFT_LU_LEFT, .threshold = 1},
                                                {SPLIFT_LU_RIGHT, .dense_fraction = 0.9}};
    double b[MOST_ORDER], x[MOST_ORDER], y[MOST_ORDER];
    splift_lu *lu;
    fill_vector(A->n, b);
    splift_status status = splift_lu_factor(matrix, &options[variant], &lu);
    if (!status && world_size == 1)
        status = splift_lu_refactor(lu, splift_matrix_part(matrix).values);
    if (!status && !(status = solve_whole(lu, matrix, false, b, x)) &&
        !(status = solve_whole(lu, matrix, true, b, y)))
        error = backward_error(A, false, b, x) + backward_error(A, true, b, y);
    splift_lu_free(lu);
    return status;
}

static splift_status fill_in(int store)
{
    splift_dynamic *dynamic;
    splift_matrix *full = NULL;
    splift_status status = splift_dynamic_new(matrix, store, &dynamic);
    for (int at = 0; !status && at < A->n * A->n; at++)
        splift_fill_in(dynamic, at / A->n, at % A->n, 1);
    if (!status && !(status = splift_dynamic_matrix(dynamic, &full))) {
        splift_part part = splift_matrix_part(full);
        error = part.starts[part.rows.count] != part.rows.count * part.columns.count;
    }
    splift_matrix_free(full);
    splift_dynamic_free(dynamic);
    return status;
}

/* Returns whether the allocation was reached. One that only speeds things up may fail unnoticed. */
static bool survives_failure(splift_status (*scenario)(int), int variant, long number, long *refusals)
{
    long before = pieces;
    size_t bytes = memory_in_use();
    error = 1;
    left = world_rank == world_size - 1 ? number : 0;
    splift_status status = scenario(variant);
    int is_reached = left == 0;
    bool leaks = pieces != before || memory_in_use() != bytes;
    left = 0;
    MPI_Bcast(&is_reached, 1, MPI_INT, world_size - 1, MPI_COMM_WORLD);
    ck_assert_msg(!leaks, "a leak after allocation %ld", number);
    ck_assert_msg(status ? is_reached && status == SPLIFT_NO_MEMORY && strstr(splift_message(), "memory")
                         : error < 1e-10,
                  "allocation %ld: status %d, error %g: %s", number, status, error, splift_message());
    *refusals += status != SPLIFT_OK;
    return is_reached;
}

/* The first run lets the runtime take what it keeps. The factors outgrow their first guess. */
START_TEST(each_allocation_may_fail)
{
    splift_status (*scenario)(int) = _i < 3 ? factor_and_solve : fill_in;
    long refusals = 0;
    settings.policy = POLICY_TEST;
    A = system_of(SHUFFLED, world_size == 1 ? 200 : _i == 0 ? 100 : 30);
    matrix = distribute(A, (splift_distribution){SPLIFT_BRS});
    ck_assert_ok(scenario(_i % 3));
    for (long number = 1; survives_failure(scenario, _i % 3, number, &refusals); number++)
        continue;
    ck_assert_int_gt(refusals, 8);
    splift_matrix_free(matrix);
}
END_TEST

/* The dense LU takes its workspace from the runtime's budget. */
START_TEST(the_dense_workspace_may_fail)
{
    size_t budget = settings.budget;
    splift_lu *lu;
    settings.budget = 1;
    ck_assert_int_eq(factor_alone(system_of(FULL, 20), (splift_lu_options){SPLIFT_LU_RIGHT}, &lu),
                     SPLIFT_NO_MEMORY);
    settings.budget = budget;
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("memory");
    tcase_add_test(tests, the_dense_workspace_may_fail);
    tcase_add_loop_test(tests, each_allocation_may_fail, 0, 5);
    return run_on_ranks("sparse LU without memory", tests);
}
