/* The sparse LU on a program's own arrays. MPI is never started. */
#include "runtime/mpi/lu/factors.h"
#include "tests/lu/systems.h"
#include "tests/run_suite.h"

#include <pthread.h>

static const splift_lu_options VARIANTS[] = {
    {SPLIFT_LU_LEFT, SPLIFT_LU_NATURAL, 0.1},
    {SPLIFT_LU_LEFT, SPLIFT_LU_DEFAULT_ORDER, 1},
    {SPLIFT_LU_RIGHT},
    {SPLIFT_LU_RIGHT, .dense_fraction = 2},
    {SPLIFT_LU_RIGHT, .dense_fraction = 1e-9},
    {SPLIFT_LU_LEFT, SPLIFT_LU_COLAMD, 0.1},
};
enum { VARIANT_COUNT = sizeof VARIANTS / sizeof *VARIANTS };

typedef struct {
    double direct[MOST_ORDER], transposed[MOST_ORDER];
} Solutions;

static Solutions checked_solutions(const System *A, splift_lu *lu)
{
    Solutions x = {0};
    double b[MOST_ORDER];
    fill_vector(A->n, b);
    ck_assert_ok(splift_lu_solve(lu, b, x.direct));
    ck_assert_ok(splift_lu_solve_transposed(lu, b, x.transposed));
    ck_assert_double_lt(backward_error(A, false, b, x.direct), 1e-10);
    ck_assert_double_lt(backward_error(A, true, b, x.transposed), 1e-10);
    return x;
}

static void assert_same_solutions(const System *A, splift_lu *lu, const Solutions *expected)
{
    Solutions actual = checked_solutions(A, lu);
    ck_assert_mem_eq(&actual, expected, sizeof actual);
}

START_TEST(solves_and_refactors)
{
    static const int orders[] = {0, 1, 2, 3, 17, 49, 130, MOST_ORDER};
    for (size_t i = 0; i < sizeof orders / sizeof *orders; i++) {
        System *A = system_of(_i % KIND_COUNT, orders[i]);
        splift_lu *lu;
        ck_assert_ok(factor_alone(A, VARIANTS[_i / KIND_COUNT], &lu));
        checked_solutions(A, lu);
        for (int entry = 0; entry < A->starts[A->n]; entry++)
            A->values[entry] *= 3 + 1e-3 * (entry % 7);
        ck_assert_ok(splift_lu_refactor(lu, A->values));
        checked_solutions(A, lu);
        splift_lu_free(lu);
    }
}
END_TEST

/* A forced policy takes threads and packed solves at any size. */
START_TEST(every_way_gives_the_same_bits)
{
    const System *A = system_of(_i, MOST_ORDER);
    Settings usual = settings;
    splift_lu *lu;
    ck_assert_ok(factor_alone(A, VARIANTS[1], &lu));
    Solutions expected = checked_solutions(A, lu);
    for (int solve = 0; solve < 40; solve++)
        assert_same_solutions(A, lu, &expected);
    for (int round = 0; round < 10; round++) {
        ck_assert_ok(splift_lu_refactor(lu, A->values));
        assert_same_solutions(A, lu, &expected);
    }
    splift_lu_free(lu);
    ck_assert_ok(factor_alone(A, VARIANTS[1], &lu));
    settings.policy = POLICY_TEST;
    for (settings.isa = ISA_PORTABLE; settings.isa <= usual.isa; settings.isa++) {
        for (int round = 0; round < 10; round++)
            ck_assert_ok(splift_lu_refactor(lu, A->values));
        assert_same_solutions(A, lu, &expected);
        ck_assert_ptr_nonnull(lu->solves[0].packed);
        ck_assert_ptr_nonnull(lu->timetable);
    }
    settings = usual;
    splift_lu_free(lu);
}
END_TEST

/* Its levels are too wide for one packed block, and its columns too far apart for short indices. */
START_TEST(wide_levels_give_the_same_bits)
{
    enum { N = 70000, PER_COLUMN = 4 };
    static int starts[N + 1], rows[PER_COLUMN * N];
    static double values[PER_COLUMN * N], b[N], direct[N], packed[N];
    splift_status (*solve)(splift_lu *, const double *, double *) =
        _i ? splift_lu_solve_transposed : splift_lu_solve;
    fill_vector(N, b);
    fill_vector(PER_COLUMN * N, values);
    for (int j = 0, entry = 0; j < N; starts[++j] = entry) {
        values[entry] += 3;
        rows[entry++] = j;
        rows[entry++] = j ^ 1;
        for (long stride = 7919; j >= N / 2 && entry < starts[j] + PER_COLUMN; stride += 2)
            rows[entry++] = (int)(j * stride % (N / 2));
    }
    splift_lu *lu;
    Policy usual = settings.policy;
    ck_assert_ok(splift_lu_factor_columns(N, starts, rows, values, NULL, &lu));
    ck_assert_ok(solve(lu, b, direct));
    settings.policy = POLICY_TEST;
    ck_assert_ok(splift_lu_refactor(lu, values));
    ck_assert_ok(solve(lu, b, packed));
    settings.policy = usual;
    ck_assert_ptr_nonnull(lu->solves[_i].packed);
    ck_assert_mem_eq(direct, packed, sizeof direct);
    splift_lu_free(lu);
}
END_TEST

START_TEST(the_dense_remainder_may_take_threads)
{
    System *A = system_of(FULL, 150);
    splift_lu *lu;
    ck_assert_ok(factor_alone(A, VARIANTS[2], &lu));
    Solutions expected = checked_solutions(A, lu);
    splift_lu_free(lu);
    Policy usual = settings.policy;
    settings.policy = POLICY_TEST;
    ck_assert_ok(factor_alone(A, VARIANTS[2], &lu));
    assert_same_solutions(A, lu, &expected);
    splift_lu_free(lu);
    memset(A->values + A->starts[70], 0, (size_t)A->n * sizeof(double));
    ck_assert_int_eq(factor_alone(A, VARIANTS[2], &lu), SPLIFT_SINGULAR);
    ck_assert_int_eq(splift_lu_failed_column(), 70);
    settings.policy = usual;
}
END_TEST

/* The second matrix grows in the last column of U alone. */
START_TEST(growth_does_not_spoil_the_solution)
{
    enum { N = 20 };
    static double chain[N][N];
    for (int i = 0; i < N; i++) {
        chain[i][i] = 0.3;
        chain[i][N - 1] = 1;
        chain[i][(i + N - 1) % N] = i < N - 1 ? 1 : 0;
    }
    const System *A = _i ? system_from(N, &chain[0][0]) : system_of(SWELLING, MOST_ORDER);
    double b[MOST_ORDER], x[MOST_ORDER];
    splift_lu *lu;
    fill_vector(A->n, b);
    ck_assert_ok(factor_alone(A, (splift_lu_options){.ordering = SPLIFT_LU_NATURAL}, &lu));
    for (int round = 0; round < 2; round++) {
        ck_assert(lu->refinement.is_needed);
        ck_assert_ok(splift_lu_solve(lu, b, x));
        ck_assert_double_lt(backward_error(A, false, b, x), 1e-14);
        ck_assert_ok(splift_lu_solve_transposed(lu, b, x));
        ck_assert_double_lt(backward_error(A, true, b, x), 1e-14);
        ck_assert_ok(splift_lu_refactor(lu, A->values));
    }
    splift_lu_free(lu);
}
END_TEST

/* Growth, pivots and residuals are judged by the new rows, whatever their units. */
START_TEST(new_values_may_have_any_scale)
{
    System *A = system_of(_i % 2 ? SWELLING : GRID, MOST_ORDER);
    double b[MOST_ORDER], x[MOST_ORDER];
    splift_lu *lu;
    ck_assert_ok(factor_alone(A, (splift_lu_options){.ordering = SPLIFT_LU_NATURAL}, &lu));
    int exponents[][2] = {{60, 60}, {-90, -90}, {40, -40}}, *by_parity = exponents[_i / 2];
    fill_vector(A->n, b);
    for (int i = 0; i < A->n; i++)
        b[i] = ldexp(b[i], by_parity[i % 2]);
    for (int entry = 0; entry < A->starts[A->n]; entry++)
        A->values[entry] = ldexp(A->values[entry], by_parity[A->rows[entry] % 2]);
    ck_assert_ok(splift_lu_refactor(lu, A->values));
    ck_assert_ok(splift_lu_solve(lu, b, x));
    ck_assert_double_lt(backward_error(A, false, b, x), 1e-14);
    splift_lu_free(lu);
}
END_TEST

/* Above the diagonal of a triangular matrix, it would reach no pivot. */
START_TEST(a_new_value_must_be_finite)
{
    System *A = system_from(3, (double[]){1, 0, 2, 0, 1, 0, 0, 0, 1});
    splift_lu *lu;
    ck_assert_ok(factor_alone(A, VARIANTS[_i], &lu));
    A->values[A->starts[2]] = _i % 2 ? NAN : INFINITY;
    ck_assert_fails(splift_lu_refactor(lu, A->values), SPLIFT_INVALID, "in column 2");
    splift_lu_free(lu);
}
END_TEST

START_TEST(a_solution_that_is_not_finite_says_so)
{
    double x[2];
    splift_lu *lu;
    ck_assert_ok(factor_alone(system_from(2, (double[]){1, 0, 0, 1e-200}), VARIANTS[_i], &lu));
    ck_assert_fails(splift_lu_solve(lu, (double[]){1, 1e200}, x), SPLIFT_INVALID, "element 1");
    ck_assert_fails(splift_lu_solve_transposed(lu, (double[]){NAN, 1}, x), SPLIFT_INVALID, "element 0");
    ck_assert_ok(splift_lu_solve(lu, (double[]){3, 1e-200}, x));
    ck_assert(x[0] == 3 && x[1] == 1);
    splift_lu_free(lu);
}
END_TEST

static void *fail_in_first_column(void *status)
{
    splift_lu *lu;
    *(splift_status *)status = splift_lu_factor_columns(1, (int[]){0, 1}, &(int){0}, &(double){0}, NULL, &lu);
    return NULL;
}

START_TEST(each_thread_has_its_own_failure)
{
    splift_lu *lu;
    splift_status status;
    pthread_t thread;
    ck_assert_int_eq(factor_alone(system_from(2, (double[]){1, 0, 1, 0}), VARIANTS[0], &lu), SPLIFT_SINGULAR);
    ck_assert_int_eq(pthread_create(&thread, NULL, fail_in_first_column, &status), 0);
    pthread_join(thread, NULL);
    ck_assert_fails(status, SPLIFT_SINGULAR, "column 1");
    ck_assert_int_eq(splift_lu_failed_column(), 1);
}
END_TEST

/* Wilkinson's matrix nearly doubles its last column at every step, whatever the threshold. */
START_TEST(a_hopeless_solve_says_so)
{
    enum { N = 200 };
    static double M[N][N];
    double b[N], x[N];
    splift_lu *lu;
    fill_vector(N, b);
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            M[i][j] = j == N - 1 ? 0.4 + b[i] / 2 : i == j ? 1 : i > j ? -0.9 : 0;
    ck_assert_ok(factor_alone(system_from(N, &M[0][0]), VARIANTS[0], &lu));
    ck_assert_int_eq(splift_lu_solve(lu, b, x), SPLIFT_SMALL_PIVOT);
    ck_assert_ptr_nonnull(strstr(splift_message(), "backward error"));
    splift_lu_free(lu);
}
END_TEST

static int64_t entries_by(const System *A, splift_lu_options options)
{
    splift_lu *lu;
    ck_assert_ok(factor_alone(A, options, &lu));
    int64_t entries = splift_lu_summarise(lu).entries;
    splift_lu_free(lu);
    return entries;
}

/* Neither pruning nor supernodes may add or lose an entry. */
START_TEST(fill_is_that_of_the_elimination)
{
    enum { N = 90 };
    static double M[N][N];
    const System *shuffled = system_of(SHUFFLED, N);
    for (int j = 0; j < N; j++) {
        for (int entry = shuffled->starts[j]; entry < shuffled->starts[j + 1]; entry++)
            M[shuffled->rows[entry]][j] = 1;
        M[j][j] = 10 * N;
    }
    int64_t entries = entries_by(system_from(N, &M[0][0]), VARIANTS[0]);
    for (int k = 0; k < N; k++)
        for (int i = k + 1; i < N; i++)
            for (int j = k + 1; j < N && M[i][k] != 0; j++)
                M[i][j] = M[k][j] != 0 ? 1 : M[i][j];
    ck_assert_int_eq(entries, system_from(N, &M[0][0])->starts[N]);
}
END_TEST

START_TEST(orders_avoid_the_fill_of_an_arrow)
{
    enum { N = 60 };
    static double M[N][N];
    for (int i = 0; i < N; i++) {
        M[0][i] = M[i][0] = 1;
        M[i][i] = N;
    }
    const System *A = system_from(N, &M[0][0]);
    ck_assert_int_eq(entries_by(A, VARIANTS[0]), (long)N * N);
    ck_assert_int_eq(entries_by(A, VARIANTS[3]), 3 * N - 2);
    ck_assert_int_eq(entries_by(A, (splift_lu_options){0}), HAS_ORDERINGS ? 3 * N - 2 : N * N);
}
END_TEST

START_TEST(summary_counts_blocks_and_the_dense_remainder)
{
    splift_lu *lu;
    ck_assert_ok(factor_alone(system_of(BLOCKS, 28), (splift_lu_options){0}, &lu));
    ck_assert_int_eq(splift_lu_summarise(lu).blocks, HAS_ORDERINGS ? 2 * 7 + 2 : 1);
    splift_lu_free(lu);
    ck_assert_ok(factor_alone(system_of(GRID, 100), VARIANTS[2], &lu));
    ck_assert_int_gt(splift_lu_summarise(lu).dense_order, 10);
    ck_assert_int_lt(splift_lu_summarise(lu).dense_order, 60);
    splift_lu_free(lu);
}
END_TEST

START_TEST(repeated_and_unsorted_entries_are_added)
{
    static System halves;
    const System *A = system_of(SHUFFLED, MOST_ORDER);
    int count = 0;
    halves.n = A->n;
    for (int j = 0; j < A->n; halves.starts[++j] = count) {
        for (int length = A->starts[j + 1] - A->starts[j], i = 2 * length; i-- > 0; count++) {
            halves.rows[count] = A->rows[A->starts[j] + i % length];
            halves.values[count] = A->values[A->starts[j] + i % length] / 2;
        }
    }
    splift_lu *lu;
    ck_assert_ok(factor_alone(&halves, VARIANTS[_i], &lu));
    checked_solutions(A, lu);
    ck_assert_ok(splift_lu_refactor(lu, halves.values));
    checked_solutions(A, lu);
    splift_lu_free(lu);
}
END_TEST

static void assert_refused(int n, const int *starts, const int *rows, splift_lu_options options,
                           const char *why)
{
    splift_lu *lu = (splift_lu *)&lu;
    ck_assert_int_eq(splift_lu_factor_columns(n, starts, rows, (double[]){1, 1}, &options, &lu),
                     SPLIFT_INVALID);
    ck_assert_ptr_null(lu);
    ck_assert_msg(strstr(splift_message(), why), "%s", splift_message());
}

START_TEST(bad_arguments_are_named)
{
    static const int starts[] = {0, 1, 2}, rows[] = {0, 1};
    splift_lu_options usual = {0};
    assert_refused(-1, starts, rows, usual, "negative");
    assert_refused(2, NULL, rows, usual, "null");
    assert_refused(2, starts, NULL, usual, "null");
    assert_refused(2, (int[]){1, 2, 3}, rows, usual, "starts at 1");
    assert_refused(2, (int[]){0, 2, 1}, rows, usual, "column 1 ends");
    assert_refused(2, starts, (int[]){0, 2}, usual, "column 1 has row 2");
    assert_refused(2, starts, (int[]){-1, 1}, usual, "column 0 has row -1");
    assert_refused(2, starts, rows, (splift_lu_options){.threshold = NAN}, "threshold");
    assert_refused(2, starts, rows, (splift_lu_options){.dense_fraction = -1}, "dense fraction");
    assert_refused(2, starts, rows, (splift_lu_options){SPLIFT_LU_RIGHT + 1}, "method");
    if (!HAS_ORDERINGS)
        assert_refused(2, starts, rows, (splift_lu_options){.ordering = SPLIFT_LU_AMD}, "SuiteSparse");
}
END_TEST

int main(void)
{
    int variants = VARIANT_COUNT - !HAS_ORDERINGS;
    TCase *tests = tcase_create("alone");
    tcase_add_loop_test(tests, solves_and_refactors, 0, variants * KIND_COUNT);
    tcase_add_loop_test(tests, every_way_gives_the_same_bits, 0, KIND_COUNT);
    tcase_add_loop_test(tests, wide_levels_give_the_same_bits, 0, 2);
    tcase_add_test(tests, the_dense_remainder_may_take_threads);
    tcase_add_loop_test(tests, growth_does_not_spoil_the_solution, 0, 2);
    tcase_add_loop_test(tests, new_values_may_have_any_scale, 0, 6);
    tcase_add_loop_test(tests, a_new_value_must_be_finite, 0, variants);
    tcase_add_loop_test(tests, a_solution_that_is_not_finite_says_so, 0, variants);
    tcase_add_test(tests, each_thread_has_its_own_failure);
    tcase_add_test(tests, a_hopeless_solve_says_so);
    tcase_add_test(tests, fill_is_that_of_the_elimination);
    tcase_add_test(tests, orders_avoid_the_fill_of_an_arrow);
    tcase_add_test(tests, summary_counts_blocks_and_the_dense_remainder);
    tcase_add_loop_test(tests, repeated_and_unsorted_entries_are_added, 0, variants);
    tcase_add_test(tests, bad_arguments_are_named);
    tcase_set_timeout(tests, 60);
    Suite *suite = suite_create("sparse LU alone");
    suite_add_tcase(suite, tests);
    return run_suite(suite);
}
