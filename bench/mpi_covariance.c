/* splift_covariance, in order, against ScaLAPACK's pdsyrk at its best grid, block size, triangle and
   orientation. Arguments: ROWSxCOLUMNS of the factor. */
#include "bench/mpi_timing.h"

#include <glib.h>
#include <math.h>

void Cblacs_get(int context, int what, int *value);
void Cblacs_gridinit(int *context, const char *order, int rows, int columns);
void Cblacs_gridinfo(int context, int *rows, int *columns, int *row, int *column);
void Cblacs_gridexit(int context);
int numroc_(const int *length, const int *block, const int *place, const int *first, const int *places);
void pdsyrk_(const char *triangle, const char *transposes, const int *n, const int *k, const double *alpha,
             const double *a, const int *ia, const int *ja, const int *a_layout, const double *beta,
             double *c, const int *ic, const int *jc, const int *c_layout);

enum { ROUNDS = 3 };

static int rank, ranks;

static void fill(double *values, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        values[i] = 1.0 / (double)(1 + i % 97);
}

static double least_seconds(Timed *timed, void *context, int rounds)
{
    double least = INFINITY;
    while (rounds--)
        least = fmin(least, seconds_of(timed, context, 1));
    return least;
}

static void run_own(void *context)
{
    splift_dense **operands = context;
    must(splift_covariance(operands[0], operands[1], SPLIFT_IN_ORDER));
}

static double own_seconds(int m, int n)
{
    splift_dense *operands[2];
    must(splift_dense_new(MPI_COMM_WORLD, m, n, (splift_tiling){SPLIFT_WHOLE}, &operands[0]));
    must(splift_dense_new(MPI_COMM_WORLD, n, n, (splift_tiling){SPLIFT_LOWER}, &operands[1]));
    splift_tile tile = splift_dense_tile(operands[0]);
    fill(tile.values, tile.rows.count * tile.columns.count);
    double seconds = least_seconds(run_own, operands, ROUNDS);
    splift_dense_free(operands[0]);
    splift_dense_free(operands[1]);
    return seconds;
}

typedef struct {
    int layout[9];
    double *values;
} Cyclic;

static Cyclic cyclic_new(int grid, int height, int width, int block)
{
    int P, Q, p, q, zero = 0;
    Cblacs_gridinfo(grid, &P, &Q, &p, &q);
    int rows = MAX(1, numroc_(&height, &block, &p, &zero, &P));
    int64_t count = (int64_t)rows * numroc_(&width, &block, &q, &zero, &Q);
    Cyclic matrix = {{1, grid, height, width, block, block, 0, 0, rows}, g_new(double, count)};
    fill(matrix.values, count);
    return matrix;
}

typedef struct {
    int m, n, mesh_rows, block;
    bool is_lower, transposes;
    Cyclic V, C;
} Peer;

static void run_peer(void *context)
{
    const Peer *peer = context;
    const int first = 1;
    const double one = 1;
    pdsyrk_(peer->is_lower ? "L" : "U", peer->transposes ? "T" : "N", &peer->n, &peer->m, &one,
            peer->V.values, &first, &first, peer->V.layout, &one, peer->C.values, &first, &first,
            peer->C.layout);
}

static double peer_seconds(Peer peer, int rounds)
{
    int grid;
    Cblacs_get(0, 0, &grid);
    Cblacs_gridinit(&grid, "R", peer.mesh_rows, ranks / peer.mesh_rows);
    peer.V =
        cyclic_new(grid, peer.transposes ? peer.m : peer.n, peer.transposes ? peer.n : peer.m, peer.block);
    peer.C = cyclic_new(grid, peer.n, peer.n, peer.block);
    double seconds = least_seconds(run_peer, &peer, rounds);
    g_free(peer.V.values);
    g_free(peer.C.values);
    Cblacs_gridexit(grid);
    return seconds;
}

static double best_peer_seconds(int m, int n)
{
    Peer best = {0};
    double least = INFINITY;
    for (int P = 1; P <= ranks; P++)
        for (int choice = 0; ranks % P == 0 && choice < 12; choice++) {
            Peer peer = {m, n, P, 64 << choice / 4, choice & 1, choice & 2};
            double seconds = peer_seconds(peer, 1);
            best = seconds < least ? peer : best;
            least = fmin(least, seconds);
        }
    return fmin(least, peer_seconds(best, ROUNDS));
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (rank == 0)
        printf("factor       GFLOP/s: splift  pdsyrk  ratio\n");
    for (int i = 1; i < argc; i++) {
        char *rest;
        int m = (int)strtol(argv[i], &rest, 10), n = *rest ? (int)strtol(rest + 1, NULL, 10) : m;
        double own = own_seconds(m, n), peer = best_peer_seconds(m, n), work = 1e-9 * m * n * (n + 1);
        if (rank == 0)
            printf("%-20s %7.1f %7.1f %6.2f\n", argv[i], work / own, work / peer, peer / own);
    }
    return MPI_Finalize();
}
