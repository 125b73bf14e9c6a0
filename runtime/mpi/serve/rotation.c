/* A dense product whose order is free, by the public API: Cannon's algorithm on a square number of ranks, and
   its fold for a symmetric product on a triangular number. Each factor leaves rank 0 only once. All ranks run
   these functions together. */
#include "runtime/mpi/serve/commands.h"
#include "runtime/mpi/splift_mpi.h"
#include "runtime/system/modes.h"

/* One of rank 0's compact arrays. */
typedef struct {
    double *values;
    long row_step, column_step;
} Whole;

typedef struct {
    int rank, size;
    splift_dense *left, *right, *sums;
    double *room; /* on rank 0, for any one tile */
} Rotation;

static long area_of(splift_tile tile)
{
    return tile.rows.count * tile.columns.count;
}

static void copy_tile(splift_tile tile, Whole whole, bool goes_out)
{
    for (long r = 0; r < tile.rows.count; r++) {
        double *own = tile.values + r * tile.columns.count, *line = whole.values +
                                                                    (tile.rows.first + r) * whole.row_step +
                                                                    tile.columns.first * whole.column_step;
        for (long c = 0; c < tile.columns.count; c++)
            if (goes_out)
                own[c] = line[c * whole.column_step];
            else
                line[c * whole.column_step] = own[c];
    }
}

static void transfer_tile(splift_tile tile, int peer, bool sends)
{
    size_t bytes = (size_t)area_of(tile) * sizeof(double);
    if (sends)
        transfer_out(tile.values, bytes, peer, TAG_DATA);
    else
        transfer_in(tile.values, bytes, peer, TAG_DATA);
    transfers_finish();
}

static void move_tiles(const Rotation *rotation, const splift_dense *matrix, Whole whole, bool goes_out)
{
    splift_tile tile = splift_dense_tile(matrix);
    if (rotation->rank != HOST) {
        MPI_Send(&tile, sizeof tile, MPI_BYTE, HOST, TAG_REPLY, MPI_COMM_WORLD);
        transfer_tile(tile, HOST, !goes_out);
        return;
    }
    copy_tile(tile, whole, goes_out);
    for (int rank = 1; rank < rotation->size; rank++) {
        MPI_Recv(&tile, sizeof tile, MPI_BYTE, rank, TAG_REPLY, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        tile.values = rotation->room;
        if (goes_out)
            copy_tile(tile, whole, true);
        transfer_tile(tile, rank, goes_out);
        if (!goes_out)
            copy_tile(tile, whole, false);
    }
}

static bool has_made(splift_dense **matrix, long height, long width, splift_shape shape)
{
    return splift_dense_new(MPI_COMM_WORLD, height, width, (splift_tiling){shape}, matrix) == SPLIFT_OK;
}

/* A symmetric product has no left factor. */
static bool find_room(Rotation *rotation, const Tile *product)
{
    long height = product->height, width = product->width;
    if (!has_made(&rotation->right, product->depth, width, SPLIFT_WHOLE) ||
        !(product->left ? has_made(&rotation->left, height, product->depth, SPLIFT_WHOLE) &&
                              has_made(&rotation->sums, height, width, SPLIFT_WHOLE)
                        : has_made(&rotation->sums, height, width, SPLIFT_FOLDED) ||
                              has_made(&rotation->sums, height, width, SPLIFT_LOWER)))
        return false;
    long most = MAX(area_of(splift_dense_tile(rotation->right)), area_of(splift_dense_tile(rotation->sums)));
    most = MAX(most, rotation->left ? area_of(splift_dense_tile(rotation->left)) : 0);
    MPI_Allreduce(MPI_IN_PLACE, &most, 1, MPI_LONG, MPI_MAX, MPI_COMM_WORLD);
    int has_room = rotation->rank != HOST || (rotation->room = GET(double, most));
    MPI_Bcast(&has_room, 1, MPI_INT, HOST, MPI_COMM_WORLD);
    return has_room;
}

static Whole whole_of(const char *values, long height, long width, bool is_transposed)
{
    return (Whole){(double *)values, is_transposed ? 1 : width, is_transposed ? height : 1};
}

static bool multiply(const Rotation *rotation, const Tile *product, Totals *totals)
{
    long height = product->height, width = product->width, depth = product->depth;
    if (rotation->left)
        move_tiles(rotation, rotation->left,
                   whole_of(product->left, height, depth, !product->left_runs_along_sum), true);
    move_tiles(rotation, rotation->right,
               whole_of(product->right, depth, width, product->right_runs_along_sum), true);
    _mm_setcsr(_mm_getcsr() & ~SSE_FLAGS);
    if (rotation->left
            ? splift_dense_multiply(rotation->left, rotation->right, rotation->sums, SPLIFT_ANY_ORDER)
            : splift_covariance(rotation->right, rotation->sums, SPLIFT_ANY_ORDER))
        return false;
    unsigned flags = _mm_getcsr() & SSE_FLAGS;
    MPI_Reduce(&flags, &totals->flags, 1, MPI_UNSIGNED, MPI_BOR, HOST, MPI_COMM_WORLD);
    move_tiles(rotation, rotation->sums, whole_of(product->sums, height, width, false), false);
    return true;
}

bool rotate_together(const Tile *product, Totals *totals)
{
    Rotation rotation = {0};
    MPI_Comm_rank(MPI_COMM_WORLD, &rotation.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &rotation.size);
    bool is_done = find_room(&rotation, product) && multiply(&rotation, product, totals);
    splift_dense_free(rotation.left);
    splift_dense_free(rotation.right);
    splift_dense_free(rotation.sums);
    memory_put(rotation.room);
    return is_done;
}
