/* Factors a Matrix Market file, solves for a known answer, and prints the normwise backward error.

       mpirun -n 4 sparse_lu --method left|right FILE.mtx[.gz] */
#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <splift_lu.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int rank, size;

/* A status is the same on all ranks, so all leave together. */
static void check(splift_status status)
{
    if (status == SPLIFT_OK)
        return;
    if (rank == 0)
        fprintf(stderr, "sparse_lu: %s\n", splift_message());
    MPI_Finalize();
    exit(1);
}

static double *new_vector(int64_t count)
{
    double *vector = calloc((size_t)count + 1, sizeof *vector);
    if (!vector) {
        perror("sparse_lu");
        MPI_Abort(MPI_COMM_WORLD, 1);
        exit(1);
    }
    return vector;
}

static double largest_of(const double *vector, int64_t count)
{
    double largest = 0;
    for (int64_t i = 0; i < count; i++)
        largest = isnan(vector[i]) ? INFINITY : fmax(largest, fabs(vector[i]));
    MPI_Allreduce(MPI_IN_PLACE, &largest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return largest;
}

/* The largest element of |A| times ones. It leaves |A| in A. */
static double norm_of(splift_matrix *A, int64_t count)
{
    splift_part part = splift_matrix_part(A);
    int64_t entries = part.starts[part.by_columns ? part.columns.count : part.rows.count];
    double *sizes = new_vector(entries), *ones = new_vector(count), *sums = new_vector(count);
    for (int64_t entry = 0; entry < entries; entry++)
        sizes[entry] = fabs(part.values[entry]);
    for (int64_t i = 0; i < count; i++)
        ones[i] = 1;
    splift_matrix_set_values(A, sizes);
    check(splift_multiply(A, ones, sums, SPLIFT_IN_ORDER));
    double norm = largest_of(sums, count);
    free(sizes);
    free(ones);
    free(sums);
    return norm;
}

static void solve_for_known(splift_matrix *A, splift_lu *lu)
{
    splift_span span = splift_layout_span(splift_matrix_rows(A));
    int64_t count = span.count;
    double *known = new_vector(count), *b = new_vector(count), *x = new_vector(count),
           *residual = new_vector(count);
    for (int64_t i = 0; i < count; i++)
        known[i] = 1 + (double)((span.first + i * span.stride) % 10) / 10;
    check(splift_multiply(A, known, b, SPLIFT_IN_ORDER));
    check(splift_lu_solve(lu, b, x));
    check(splift_multiply(A, x, residual, SPLIFT_IN_ORDER));
    for (int64_t i = 0; i < count; i++) {
        residual[i] -= b[i];
        known[i] -= x[i];
    }
    double error = largest_of(known, count), largest = largest_of(residual, count),
           scale = norm_of(A, count) * largest_of(x, count) + largest_of(b, count);
    if (rank == 0)
        printf("forward error %.3e\nbackward error %.3e\n", error, largest > 0 ? largest / scale : 0);
    free(known);
    free(b);
    free(x);
    free(residual);
}

static void run(const char *path, splift_lu_method method)
{
    int mesh[] = {0, method == SPLIFT_LU_LEFT ? 1 : 0};
    splift_matrix *A;
    splift_lu *lu;
    MPI_Dims_create(size, 2, mesh);
    check(splift_matrix_read(MPI_COMM_WORLD, path, (splift_distribution){SPLIFT_BRS, mesh[0], mesh[1]}, &A));
    double start = MPI_Wtime();
    check(splift_lu_factor(A, &(splift_lu_options){.method = method}, &lu));
    if (rank == 0)
        printf("order %" PRId64 " on a mesh of %d x %d: %" PRId64 " entries in the factors, after %.3f s\n",
               splift_layout_length(splift_matrix_rows(A)), mesh[0], mesh[1], splift_lu_summarise(lu).entries,
               MPI_Wtime() - start);
    solve_for_known(A, lu);
    splift_lu_free(lu);
    splift_matrix_free(A);
}

int main(int argc, char **argv)
{
    static const struct option options[] = {{"method", required_argument, NULL, 'm'}, {0}};
    const char *method = "left";
    int option, threading;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    opterr = 0;
    while ((option = getopt_long(argc, argv, "", options, NULL)) == 'm')
        method = optarg;
    bool is_right = strcmp(method, "right") == 0,
         is_usage = option != -1 || optind != argc - 1 || !(is_right || strcmp(method, "left") == 0);
    if (!is_usage)
        run(argv[optind], is_right ? SPLIFT_LU_RIGHT : SPLIFT_LU_LEFT);
    else if (rank == 0)
        fputs("Usage: sparse_lu [--method left|right] FILE.mtx[.gz]\n", stderr);
    MPI_Finalize();
    return is_usage ? 2 : 0;
}
