/* Balance, bytes sent and memory, measured and held against the model of docs/mpi.md. An argument gives the
   side of the grid from which all sizes follow. */
#include "runtime/system/support.h"
#include "tests/mpi/sample.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { STENCIL = 7, PER_ROW = 6, BUFFERS = 4 << 20 };

static int64_t side = 48, bytes_sent;

/* MPI's profiling interface. All data of products travel through this function. */
int MPI_Isend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    int size;
    MPI_Type_size(type, &size);
    bytes_sent += to == world_rank ? 0 : (int64_t)count * size;
    return PMPI_Isend(buffer, count, type, to, tag, comm, request);
}

static double most_over_ranks(double own)
{
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return own;
}

static void compare(const char *what, double measured, double least, double most)
{
    if (world_rank == 0)
        printf("%d ranks: %-44s %10.3f; model %10.3f to %10.3f\n", world_size, what, measured, least, most);
    ck_assert_msg(least <= measured && measured <= most, "%s: %g", what, measured);
}

/* Of the mean over the ranks. */
static void compare_bytes(const char *what, double least, double most)
{
    g_autofree char *label = g_strconcat(what, ", kB sent", NULL);
    compare(label, (double)total_over_ranks(bytes_sent) / world_size / 1e3, MAX(0, least / 1e3 - 1e-6),
            most / 1e3 + 1e-6);
    bytes_sent = 0;
}

/* No rank ever has more of it than its even share of the rows. */
static splift_matrix *generate(bool is_stencil, splift_distribution distribution)
{
    int64_t order = side * side * side, first = order * world_rank / world_size,
            end = order * (world_rank + 1) / world_size, count = 0;
    const int64_t hops[STENCIL] = {0, 1, -1, side, -side, side * side, -side * side};
    g_autofree int64_t *rows = g_new(int64_t, STENCIL *(end - first)),
                       *columns = g_new(int64_t, STENCIL *(end - first));
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)world_rank);
    for (int64_t i = first; i < end; i++)
        for (int k = 0; k < (is_stencil ? STENCIL : PER_ROW); k++) {
            rows[count] = i;
            columns[count] = is_stencil ? i + hops[k] : g_rand_int_range(random, 0, (int)order);
            count += columns[count] >= 0 && columns[count] < order;
        }
    g_autofree double *values = random_values(count, (guint32)world_rank);
    splift_matrix *matrix;
    ck_assert_ok(splift_matrix_from_entries(MPI_COMM_WORLD, order, order, count, rows, columns, values,
                                            distribution, &matrix));
    return matrix;
}

static int64_t entries_of(const splift_matrix *matrix)
{
    splift_part part = splift_matrix_part(matrix);
    return part.starts[part.rows.count];
}

/* Leaves the count of bytes at that of one product after the first. */
static void multiply_twice(splift_matrix *matrix, splift_order order)
{
    int64_t count = splift_layout_span(splift_matrix_rows(matrix)).count;
    g_autofree double *x = random_values(count, 1), *y = g_new(double, count);
    for (int call = 0; call < 2; call++) {
        bytes_sent = 0;
        ck_assert_ok(splift_multiply(matrix, x, y, order));
    }
}

static void compare_product(const char *what, bool is_stencil, splift_distribution distribution,
                            splift_order order)
{
    splift_matrix *matrix = generate(is_stencil, distribution);
    distribution = splift_matrix_distribution(matrix);
    double R = world_size, N = pow((double)side, 3), mean = (double)total_over_ranks(entries_of(matrix)) / R;
    double P = order == SPLIFT_IN_ORDER ? R : distribution.mesh_rows, Q = R / P;
    double excess = distribution.scheme == SPLIFT_BRS ? 4 * sqrt(mean) : 4 * STENCIL;
    g_autofree char *balance = g_strconcat(what, ", most / mean", NULL);
    compare(balance, most_over_ranks((double)entries_of(matrix)) / mean, 1, 1 + excess / mean);
    multiply_twice(matrix, order);
    double bytes = is_stencil ? 16 * pow((double)side, 2) * (1 - 1 / R)
                              : 8 * N / Q * (1 - exp(-PER_ROW / P)) * (1 - 1 / R) +
                                    8 * N / P * (1 - pow(1 - 1 / Q, PER_ROW)) * (1 - 1 / Q);
    compare_bytes(what, bytes * (is_stencil ? 1 : 0.98), bytes * (is_stencil ? 1 : 1.02));
    splift_matrix_free(matrix);
}

START_TEST(sparse_products_send_their_halos)
{
    int P = world_size % 2 ? 1 : 2;
    compare_product("stencil, MRD", true, (splift_distribution){SPLIFT_MRD}, SPLIFT_IN_ORDER);
    compare_product("random, MRD", false, (splift_distribution){SPLIFT_MRD}, SPLIFT_IN_ORDER);
    compare_product("random, MRD 2 x Q, any order", false, (splift_distribution){SPLIFT_MRD, P},
                    SPLIFT_ANY_ORDER);
    compare_product("random, BRS 2 x Q", false, (splift_distribution){SPLIFT_BRS, P}, SPLIFT_IN_ORDER);
}
END_TEST

static int64_t kilobytes_of(const char *field)
{
    g_autofree char *status = NULL;
    ck_assert(g_file_get_contents("/proc/self/status", &status, NULL, NULL));
    return strtol(strstr(status, field) + strlen(field), NULL, 10);
}

/* Makes the kernel forget the peak so far. */
static int64_t restart_peak(void)
{
    FILE *file = fopen("/proc/self/clear_refs", "w");
    ck_assert(file && fputs("5", file) >= 0 && fclose(file) == 0);
    return kilobytes_of("VmRSS:");
}

static void write_market(const splift_matrix *matrix, const char *path)
{
    splift_part part = splift_matrix_part(matrix);
    int64_t order = part.columns.count, entries = total_over_ranks(entries_of(matrix));
    for (int turn = 0; turn < world_size; turn++, MPI_Barrier(MPI_COMM_WORLD)) {
        FILE *file = turn == world_rank ? fopen(path, "a") : NULL;
        if (!file)
            continue;
        if (turn == 0)
            fprintf(file, "%%%%MatrixMarket matrix coordinate real general\n%ld %ld %ld\n", order, order,
                    entries);
        for (int64_t i = 0; i < part.rows.count; i++)
            for (int64_t k = part.starts[i]; k < part.starts[i + 1]; k++)
                fprintf(file, "%ld %ld %.6e\n", part.rows.first + i + 1, part.indices[k] + 1, part.values[k]);
        fclose(file);
    }
}

/* The library's own budget enforces the model's peak. The kernel's figure includes what MPI takes. */
START_TEST(a_rank_holds_its_share_of_a_file)
{
    char path[] = "/tmp/splift-XXXXXX";
    if (world_rank == 0)
        close(mkstemp(path));
    MPI_Bcast(path, sizeof path, MPI_CHAR, 0, MPI_COMM_WORLD);
    splift_matrix *matrix = generate(true, (splift_distribution){SPLIFT_MRD});
    write_market(matrix, path);
    double e = most_over_ranks((double)entries_of(matrix)), r = 1.1 * pow((double)side, 3) / world_size,
           h = 2 * pow((double)side, 2);
    splift_matrix_free(matrix);
    size_t budget = settings.budget;
    int64_t before = restart_peak();
    double peak = 48 * e + 24 * r + 64 * h + BUFFERS;
    settings.budget = (size_t)peak;
    splift_status status =
        splift_matrix_read(MPI_COMM_WORLD, path, (splift_distribution){SPLIFT_MRD}, &matrix);
    unlink(path);
    ck_assert_ok(status);
    multiply_twice(matrix, SPLIFT_IN_ORDER);
    settings.budget = budget;
    double resident = most_over_ranks((double)(kilobytes_of("VmHWM:") - before)) * 1024;
    compare("stencil, MB held", most_over_ranks((double)memory_in_use()) / 1e6, 16 * e / 1e6,
            (32 * e + 24 * r + 24 * h + BUFFERS / 4.0) / 1e6);
    if (world_rank == 0)
        printf("%d ranks: resident memory rose by %.1f MB, with a budget of %.1f\n", world_size,
               resident / 1e6, peak / 1e6);
    splift_matrix_free(matrix);
}
END_TEST

static void run_dense(const char *what, bool is_covariance, splift_tiling tiling, splift_order order,
                      double least, double most)
{
    int64_t n = 6 * side, m = 24 * side;
    splift_dense *A, *B, *C;
    ck_assert_ok(
        splift_dense_new(MPI_COMM_WORLD, is_covariance ? 0 : n, m, (splift_tiling){SPLIFT_WHOLE}, &A));
    ck_assert_ok(
        splift_dense_new(MPI_COMM_WORLD, m, n, (splift_tiling){SPLIFT_WHOLE, 0, tiling.mesh_columns}, &B));
    ck_assert_ok(splift_dense_new(MPI_COMM_WORLD, n, n, tiling, &C));
    double before = (double)memory_in_use(), factor = 8.0 * (double)(m * n) / world_size;
    bytes_sent = 0;
    ck_assert_ok(is_covariance ? splift_covariance(B, C, order) : splift_dense_multiply(A, B, C, order));
    compare_bytes(what, least * factor, most * factor);
    splift_tile tile = splift_dense_tile(C);
    double depth = order == SPLIFT_IN_ORDER ? 256 : (double)m / floor(sqrt(world_size)) + 1;
    ck_assert_double_le((double)memory_in_use() - before,
                        18 * depth * (double)(tile.rows.count + tile.columns.count) +
                            1.2 * (1 << 20) * team_size());
    splift_dense_free(A);
    splift_dense_free(B);
    splift_dense_free(C);
}

/* The model is in units of a rank's share of one factor. */
START_TEST(dense_products_send_their_panels)
{
    int mesh[2] = {0}, R = world_size;
    MPI_Dims_create(R, 2, mesh);
    double shares = mesh[0] + mesh[1] - 2, skewed = shares + 2 - 2.0 / mesh[0], strips = 0,
           p = (sqrt(8 * R + 1) - 1) / 2;
    run_dense("product", false, (splift_tiling){SPLIFT_WHOLE}, SPLIFT_IN_ORDER, shares, shares);
    if (mesh[0] == mesh[1])
        run_dense("Cannon", false, (splift_tiling){SPLIFT_WHOLE}, SPLIFT_ANY_ORDER, skewed, skewed);
    for (int strip = 1; strip <= R; strip++)
        strips += sqrt((double)strip / R) * (1 - 1.0 / R);
    run_dense("covariance, R x 1", true, (splift_tiling){SPLIFT_LOWER, R, 1}, SPLIFT_IN_ORDER, 0.99 * strips,
              1.01 * strips);
    run_dense("covariance", true, (splift_tiling){SPLIFT_LOWER}, SPLIFT_IN_ORDER, 0,
              2.0 / 3 * mesh[0] + mesh[1] + 0.5);
    if (p == floor(p))
        run_dense("folded covariance", true, (splift_tiling){SPLIFT_FOLDED}, SPLIFT_ANY_ORDER, p - 1, p);
}
END_TEST

int main(int argc, char **argv)
{
    side = argc > 1 ? strtol(argv[1], NULL, 10) : side;
    TCase *tests = tcase_create("costs");
    tcase_add_test(tests, a_rank_holds_its_share_of_a_file);
    tcase_add_test(tests, sparse_products_send_their_halos);
    tcase_add_test(tests, dense_products_send_their_panels);
    tcase_set_timeout(tests, 0);
    return run_on_ranks("costs", tests);
}
