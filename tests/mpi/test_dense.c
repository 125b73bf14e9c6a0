#include "tests/mpi/sample.h"

#include <math.h>

static splift_dense *dense_from(const double *whole, int64_t height, int64_t width, splift_tiling tiling)
{
    splift_dense *matrix;
    ck_assert_ok(splift_dense_new(MPI_COMM_WORLD, height, width, tiling, &matrix));
    splift_tile tile = splift_dense_tile(matrix);
    for (int64_t i = 0; i < tile.rows.count; i++)
        memcpy(tile.values + i * tile.columns.count,
               whole + (tile.rows.first + i) * width + tile.columns.first,
               (size_t)tile.columns.count * sizeof *whole);
    return matrix;
}

static bool ranks_fold(void)
{
    return fmod(sqrt(8 * world_size + 1), 1) == 0;
}

typedef struct {
    int64_t height, width, length;
    bool is_covariance;
} Problem;

/* Returns how many elements of the rank's tile belong to the result. */
static int64_t run_loops(Problem problem, const double *a, const double *b, splift_tile tile, bool is_whole)
{
    int64_t count = 0;
    for (int64_t at = 0; at < tile.rows.count * tile.columns.count; at++) {
        int64_t i = tile.rows.first + at / tile.columns.count,
                j = tile.columns.first + at % tile.columns.count;
        count += is_whole || j <= i;
        for (int64_t k = 0; k < problem.length && (is_whole || j <= i); k++)
            tile.values[at] +=
                (problem.is_covariance ? b[k * problem.width + i] : a[i * problem.length + k]) *
                b[k * problem.width + j];
    }
    return count;
}

static void assert_product(Problem problem, splift_tiling tiling, splift_order order)
{
    int64_t height = problem.height, width = problem.width, length = problem.length;
    g_autofree double *a = random_values(height * length, 1), *b = random_values(length * width, 2),
                      *c = random_values(height * width, 3);
    splift_dense *A = dense_from(a, height, length, (splift_tiling){SPLIFT_WHOLE, 1});
    splift_dense *B = dense_from(b, length, width, (splift_tiling){SPLIFT_WHOLE});
    splift_dense *C = dense_from(c, height, width, tiling), *reference = dense_from(c, height, width, tiling);
    ck_assert_ok(problem.is_covariance ? splift_covariance(B, C, order)
                                       : splift_dense_multiply(A, B, C, order));
    splift_tile expected = splift_dense_tile(reference);
    bool is_whole = tiling.shape == SPLIFT_WHOLE;
    ck_assert_int_eq(total_over_ranks(run_loops(problem, a, b, expected, is_whole)),
                     is_whole ? height * width : height * (height + 1) / 2);
    (order == SPLIFT_ANY_ORDER ? assert_near : assert_same_bits)(
        splift_dense_tile(C).values, expected.values, expected.rows.count * expected.columns.count);
    splift_dense_free(A);
    splift_dense_free(B);
    splift_dense_free(C);
    splift_dense_free(reference);
}

static const Problem problems[] = {{101, 101, 613, true}, {101, 101, 613}, {37, 130, 257}, {29, 29, 2, true},
                                   {2, 2, 50, true},      {1, 1, 1, true}, {1, 40, 9},     {5, 5, 0, true},
                                   {0, 0, 5, true}};

START_TEST(every_tiling_gives_the_product)
{
    Problem problem = problems[_i / 2];
    splift_order order = _i % 2 ? SPLIFT_ANY_ORDER : SPLIFT_IN_ORDER;
    bool is_square = problem.height == problem.width;
    for (int P = 1; P <= world_size; P++)
        for (splift_shape shape = SPLIFT_WHOLE;
             world_size % P == 0 && shape <= (is_square ? SPLIFT_LOWER : SPLIFT_WHOLE); shape++)
            assert_product(problem, (splift_tiling){shape, P}, order);
    if (is_square && ranks_fold())
        assert_product(problem, (splift_tiling){SPLIFT_FOLDED}, order);
}
END_TEST

/* Products of floats are exact, so fusing changes nothing, and the bits show the order of the blocks. */
START_TEST(cannon_and_its_fold_rotate_the_blocks)
{
    enum { LENGTH = 50, ORDER = 23 };
    int p = _i ? (int)sqrt(2 * world_size) : (int)sqrt(world_size), row = _i ? 0 : world_rank / p;
    if (world_size != (_i ? p * (p + 1) / 2 : p * p))
        return;
    while (_i && (row + 1) * (row + 2) / 2 <= world_rank)
        row++;
    int column = world_rank - (_i ? row * (row + 1) / 2 : row * p);
    g_autofree double *v = random_values(LENGTH * ORDER, 5), *zeros = g_new0(double, ORDER *ORDER);
    for (int k = 0; k < LENGTH * ORDER; k++)
        v[k] = (float)v[k];
    splift_tiling tiling = {_i ? SPLIFT_FOLDED : SPLIFT_WHOLE};
    splift_dense *V = dense_from(v, LENGTH, ORDER, (splift_tiling){SPLIFT_WHOLE});
    splift_dense *C = dense_from(zeros, ORDER, ORDER, tiling),
                 *reference = dense_from(zeros, ORDER, ORDER, tiling);
    ck_assert_ok(splift_covariance(V, C, SPLIFT_ANY_ORDER));
    splift_tile expected = splift_dense_tile(reference);
    for (int step = 0; step < p; step++) {
        int64_t block = (row + column + p - step) % p, first = LENGTH * block / p,
                end = LENGTH * (block + 1) / p;
        run_loops((Problem){ORDER, ORDER, end - first, true}, NULL, v + first * ORDER, expected, !_i);
    }
    assert_same_bits(splift_dense_tile(C).values, expected.values,
                     expected.rows.count * expected.columns.count);
    splift_dense_free(V);
    splift_dense_free(C);
    splift_dense_free(reference);
}
END_TEST

START_TEST(a_triangle_is_shared_evenly)
{
    enum { ORDER = 1000 };
    splift_dense *C;
    ck_assert_ok(splift_dense_new(MPI_COMM_WORLD, ORDER, ORDER, (splift_tiling){SPLIFT_LOWER}, &C));
    splift_tile tile = splift_dense_tile(C);
    double share = ORDER * (ORDER + 1) / 2.0 / world_size;
    ck_assert_double_eq_tol((double)run_loops((Problem){0}, NULL, NULL, tile, false), share, 2 * ORDER);
    ck_assert_double_le((double)(tile.rows.count * tile.columns.count), 2.02 * share);
    splift_dense_free(C);
}
END_TEST

START_TEST(what_does_not_fit_is_refused)
{
    MPI_Comm world = MPI_COMM_WORLD;
    splift_dense *V, *C, *lower;
    ck_assert_fails(splift_dense_new(world, 3, 4, (splift_tiling){SPLIFT_LOWER}, &C), SPLIFT_NOT_SQUARE,
                    "3 x 4");
    ck_assert_fails(splift_dense_new(world, 1 << 28, 1 << 28, (splift_tiling){0}, &C), SPLIFT_NO_MEMORY,
                    "memory");
    if (!ranks_fold())
        ck_assert_fails(splift_dense_new(world, 3, 3, (splift_tiling){SPLIFT_FOLDED}, &C), SPLIFT_INVALID,
                        "1, 3, 6");
    ck_assert_ptr_null(C);
    ck_assert_ok(splift_dense_new(world, 3, 4, (splift_tiling){0}, &V));
    ck_assert_ok(splift_dense_new(world, 3, 3, (splift_tiling){0}, &C));
    ck_assert_ok(splift_dense_new(world, 3, 3, (splift_tiling){SPLIFT_LOWER}, &lower));
    ck_assert_fails(splift_covariance(V, C, SPLIFT_IN_ORDER), SPLIFT_INVALID,
                    "4 x 3 times 3 x 4 is not 3 x 3");
    ck_assert_fails(splift_covariance(C, C, SPLIFT_IN_ORDER), SPLIFT_INVALID, "not the result itself");
    ck_assert_fails(splift_covariance(lower, C, SPLIFT_IN_ORDER), SPLIFT_INVALID, "must be whole");
    splift_dense_free(V);
    splift_dense_free(C);
    splift_dense_free(lower);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("dense");
    tcase_add_loop_test(tests, every_tiling_gives_the_product, 0, 2 * G_N_ELEMENTS(problems));
    tcase_add_loop_test(tests, cannon_and_its_fold_rotate_the_blocks, 0, 2);
    tcase_add_test(tests, a_triangle_is_shared_evenly);
    tcase_add_test(tests, what_does_not_fit_is_refused);
    return run_on_ranks("dense", tests);
}
