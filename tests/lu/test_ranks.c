/* The sparse LU of a distributed matrix. */
#include "tests/lu/systems.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const splift_lu_options METHODS[] = {{SPLIFT_LU_LEFT, .threshold = 0.1},
                                            {SPLIFT_LU_RIGHT},
                                            {SPLIFT_LU_LEFT, SPLIFT_LU_NATURAL},
                                            {SPLIFT_LU_RIGHT, .dense_fraction = 2}};
enum { METHOD_COUNT = sizeof METHODS / sizeof *METHODS };

/* All four schemes, on meshes that are tall, wide and, where they can be, neither. */
static splift_distribution distribution_of(int number)
{
    int rows[] = {world_size, world_size % 2 ? 1 : 2, 1};
    return (splift_distribution){number % 4, rows[number % 3], 0};
}

static void assert_solves_as_alone(const System *A, const splift_matrix *matrix, splift_lu *lu,
                                   splift_lu *alone)
{
    double b[MOST_ORDER], x[MOST_ORDER], expected[MOST_ORDER];
    fill_vector(A->n, b);
    ck_assert_ok(solve_whole(lu, matrix, true, b, x));
    ck_assert_double_lt(backward_error(A, true, b, x), 1e-10);
    ck_assert_ok(solve_whole(lu, matrix, false, b, x));
    ck_assert_double_lt(backward_error(A, false, b, x), 1e-10);
    ck_assert_ok(splift_lu_solve(alone, b, expected));
    ck_assert_mem_eq(x, expected, (size_t)A->n * sizeof *x);
}

/* This rank's values, each changed as `change` says. */
static const double *own_values(const splift_matrix *matrix, double (*change)(double, int64_t, int64_t))
{
    static double values[MOST_ORDER * MOST_ORDER];
    splift_part part = splift_matrix_part(matrix);
    splift_span lines = part.by_columns ? part.columns : part.rows;
    for (int64_t l = 0, line = lines.first; l < lines.count; l++, line += lines.stride)
        for (int64_t entry = part.starts[l]; entry < part.starts[l + 1]; entry++)
            values[entry] = part.by_columns ? change(part.values[entry], part.indices[entry], line)
                                            : change(part.values[entry], line, part.indices[entry]);
    return values;
}

START_TEST(has_the_bits_of_one_rank)
{
    static const int orders[] = {60, 3, 41, 0};
    System *A =
        system_of(_i / METHOD_COUNT, orders[_i % 2 || _i / METHOD_COUNT == SWELLING ? 0 : _i / 2 % 4]);
    splift_matrix *matrix = distribute(A, distribution_of(_i + _i / METHOD_COUNT));
    splift_lu_options options = METHODS[_i % METHOD_COUNT];
    splift_lu *lu, *alone;
    options.threshold = _i / METHOD_COUNT == SWELLING ? 0 : 0.5;
    ck_assert_ok(splift_lu_factor(matrix, &options, &lu));
    ck_assert_ok(factor_alone(A, options, &alone));
    ck_assert_int_eq(splift_lu_summarise(lu).entries, splift_lu_summarise(alone).entries);
    assert_solves_as_alone(A, matrix, lu, alone);
    nudge(A);
    ck_assert_ok(splift_lu_refactor(lu, own_values(matrix, nudged)));
    ck_assert_ok(splift_lu_refactor(alone, A->values));
    assert_solves_as_alone(A, matrix, lu, alone);
    splift_lu_free(lu);
    splift_lu_free(alone);
    splift_matrix_free(matrix);
}
END_TEST

START_TEST(each_rank_holds_its_share)
{
    enum { N = 60 };
    splift_matrix *matrix = distribute(system_of(FULL, N), distribution_of(_i));
    splift_lu *lu;
    ck_assert_ok(splift_lu_factor(matrix, &METHODS[_i], &lu));
    ck_assert_int_eq(splift_lu_summarise(lu).own_entries, N / world_size * (N - 1L));
    splift_lu_free(lu);
    splift_matrix_free(matrix);
}
END_TEST

/* Returns the column, which the message must name too. */
static int64_t assert_fails(splift_status actual, splift_status expected)
{
    char words[40];
    snprintf(words, sizeof words, "column %d,", (int)splift_lu_failed_column());
    ck_assert_int_eq(actual, expected);
    ck_assert_msg(strstr(splift_message(), words), "%s", splift_message());
    return splift_lu_failed_column();
}

static int64_t failed_column_of(const System *A, int method, splift_status expected)
{
    static double before[MOST_ORDER * MOST_ORDER];
    splift_matrix *matrix = distribute(A, distribution_of(method));
    splift_part part = splift_matrix_part(matrix);
    size_t bytes =
        (size_t)part.starts[part.by_columns ? part.columns.count : part.rows.count] * sizeof *before;
    splift_lu *lu = (splift_lu *)&lu;
    memcpy(before, part.values, bytes);
    int64_t column = assert_fails(splift_lu_factor(matrix, &METHODS[method], &lu), expected);
    ck_assert_ptr_null(lu);
    ck_assert_mem_eq(before, part.values, bytes);
    splift_matrix_free(matrix);
    return column;
}

START_TEST(failures_name_the_column)
{
    static const double empty[] = {1, 2, 0, 0, 3, 1, 0, 1, 0, 1, 0, 5, 1, 1, 0, 1},
                        twins[] = {4, 0, 0, 0, 0, 1, 0, 2, 0, 0, 3, 0, 0, 2, 0, 4};
    ck_assert_int_eq(failed_column_of(system_from(4, empty), _i, SPLIFT_SINGULAR), 2);
    ck_assert_int_eq(failed_column_of(system_from(4, twins), _i, SPLIFT_SINGULAR) % 2, 1);
    System *A = system_of(GRID, 30);
    memset(A->values + A->starts[11], 0, (size_t)(A->starts[12] - A->starts[11]) * sizeof(double));
    ck_assert_int_eq(failed_column_of(A, _i, SPLIFT_SINGULAR), 11);
    A = system_of(GRID, 30);
    A->values[A->starts[7]] = _i % 2 ? NAN : -INFINITY;
    ck_assert_int_eq(failed_column_of(A, _i, SPLIFT_INVALID), 7);
}
END_TEST

static double weakened(double value, int64_t row, int64_t column)
{
    return row == 2 && column == 2 ? 1e-12 : column == 1 && row == 2 ? 0 : value;
}

static double spoilt(double value, int64_t row, int64_t column)
{
    return row == 2 && column == 2 ? NAN : value;
}

START_TEST(a_failed_refactorisation_can_be_repeated)
{
    const System *A = system_of(GRID, 9);
    splift_matrix *matrix = distribute(A, distribution_of(1));
    splift_lu *lu, *alone;
    double x[MOST_ORDER] = {0};
    ck_assert_ok(splift_lu_factor(matrix, &METHODS[2], &lu));
    ck_assert_ok(factor_alone(A, METHODS[2], &alone));
    ck_assert_int_eq(assert_fails(splift_lu_refactor(lu, own_values(matrix, spoilt)), SPLIFT_INVALID), 2);
    ck_assert_int_eq(splift_lu_solve(lu, x, x), SPLIFT_INVALID);
    ck_assert_int_eq(assert_fails(splift_lu_refactor(lu, own_values(matrix, weakened)), SPLIFT_SMALL_PIVOT),
                     2);
    ck_assert_ok(splift_lu_refactor(lu, splift_matrix_part(matrix).values));
    ck_assert_int_eq(splift_lu_failed_column(), -1);
    assert_solves_as_alone(A, matrix, lu, alone);
    splift_lu_free(lu);
    splift_lu_free(alone);
    splift_matrix_free(matrix);
}
END_TEST

START_TEST(refuses_oblongs_and_differing_options)
{
    splift_matrix *matrix;
    splift_lu *lu;
    ck_assert_ok(
        splift_matrix_from_entries(MPI_COMM_WORLD, 3, 5, 0, NULL, NULL, NULL, distribution_of(2), &matrix));
    ck_assert_int_eq(splift_lu_factor(matrix, NULL, &lu), SPLIFT_NOT_SQUARE);
    ck_assert_ptr_nonnull(strstr(splift_message(), "3 rows and 5 columns"));
    ck_assert_int_eq(splift_lu_factor(matrix, &METHODS[world_rank % 2], &lu),
                     world_size > 1 ? SPLIFT_INVALID : SPLIFT_NOT_SQUARE);
    splift_matrix_free(matrix);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("ranks");
    tcase_add_loop_test(tests, has_the_bits_of_one_rank, 0, KIND_COUNT * METHOD_COUNT);
    tcase_add_loop_test(tests, each_rank_holds_its_share, 0, 2);
    tcase_add_loop_test(tests, failures_name_the_column, 0, METHOD_COUNT);
    tcase_add_test(tests, a_failed_refactorisation_can_be_repeated);
    tcase_add_test(tests, refuses_oblongs_and_differing_options);
    return run_on_ranks("sparse LU on ranks", tests);
}
