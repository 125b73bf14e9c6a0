/* FILL-IN, in both stores, against a dense table. */
#include "tests/lu/systems.h"

#include <stdlib.h>
#include <string.h>

enum { N = 37 };

static double table[N][N];
static bool is_there[N][N];

static void assert_is_table(splift_dynamic *dynamic)
{
    splift_matrix *matrix;
    ck_assert_ok(splift_dynamic_matrix(dynamic, &matrix));
    splift_part part = splift_matrix_part(matrix);
    splift_span lines = part.by_columns ? part.columns : part.rows;
    long counts[] = {part.starts[lines.count], 0}, expected = 0;
    for (int64_t l = 0, line = lines.first; l < lines.count; l++, line += lines.stride) {
        for (int64_t entry = part.starts[l]; entry < part.starts[l + 1]; entry++) {
            int64_t i = part.by_columns ? part.indices[entry] : line, j = line + part.indices[entry] - i;
            ck_assert(is_there[i][j] && part.values[entry] == table[i][j]);
        }
    }
    for (int at = 0; at < N * N; at++) {
        const double *entry = splift_dynamic_entry(dynamic, at / N, at % N);
        ck_assert(!entry || (is_there[at / N][at % N] && *entry == table[at / N][at % N]));
        counts[1] += entry != NULL;
        expected += is_there[at / N][at % N];
    }
    MPI_Allreduce(MPI_IN_PLACE, counts, 2, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    ck_assert_int_eq(counts[0], expected);
    ck_assert_int_eq(counts[1], expected);
    splift_matrix_free(matrix);
}

static splift_dynamic *start(splift_store store, int scheme)
{
    splift_dynamic *dynamic;
    memset(table, 0, sizeof table);
    memset(is_there, 0, sizeof is_there);
    if (scheme > SPLIFT_BCS) {
        ck_assert_ok(splift_dynamic_empty(MPI_COMM_WORLD, N, N, store, &dynamic));
        return dynamic;
    }
    const System *A = system_of(SHUFFLED, N);
    splift_matrix *matrix = distribute(A, (splift_distribution){scheme, world_size % 2 ? 1 : 2, 0});
    ck_assert_ok(splift_dynamic_new(matrix, store, &dynamic));
    splift_matrix_free(matrix);
    for (int j = 0; j < N; j++) {
        for (int entry = A->starts[j]; entry < A->starts[j + 1]; entry++) {
            table[A->rows[entry]][j] = A->values[entry];
            is_there[A->rows[entry]][j] = true;
        }
    }
    return dynamic;
}

START_TEST(each_entry_goes_to_one_rank)
{
    splift_dynamic *dynamic = start(_i % 2, _i / 2);
    unsigned seed = 1;
    for (int count = 0; count <= 1500; count += 500) {
        int taken = 0;
        for (int k = 0; k < count; k++) {
            int i = rand_r(&seed) % N, j = rand_r(&seed) % N, value = rand_r(&seed) % 5 - 2;
            taken += splift_fill_in(dynamic, i, j, value);
            table[i][j] += value;
            is_there[i][j] = true;
        }
        MPI_Allreduce(MPI_IN_PLACE, &taken, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        ck_assert_int_eq(taken, count);
        assert_is_table(dynamic);
    }
    splift_dynamic_free(dynamic);
}
END_TEST

START_TEST(a_stray_entry_is_reported_on_all_ranks)
{
    splift_dynamic *dynamic = start(_i, SPLIFT_BRS);
    splift_matrix *matrix;
    if (world_rank == world_size - 1)
        ck_assert(!splift_fill_in(dynamic, 3, N, 1) && !splift_fill_in(dynamic, -1, 0, 1));
    ck_assert_int_eq(splift_dynamic_matrix(dynamic, &matrix), SPLIFT_INVALID);
    ck_assert_ptr_null(matrix);
    ck_assert_ptr_nonnull(strstr(splift_message(), "row 3, column 37"));
    assert_is_table(dynamic);
    splift_dynamic_free(dynamic);
    ck_assert_int_eq(splift_dynamic_empty(MPI_COMM_WORLD, N, N, SPLIFT_LINKED_LISTS + 1, &dynamic),
                     SPLIFT_INVALID);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("fill-in");
    tcase_add_loop_test(tests, each_entry_goes_to_one_rank, 0, 2 * (SPLIFT_BCS + 2));
    tcase_add_loop_test(tests, a_stray_entry_is_reported_on_all_ranks, 0, 2);
    return run_on_ranks("fill-in", tests);
}
