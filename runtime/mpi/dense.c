#include "runtime/mpi/dense.h"

#include <inttypes.h>
#include <math.h>

Place place_of(const splift_tiling *tiling, int rank)
{
    if (tiling->shape != SPLIFT_FOLDED)
        return (Place){rank / tiling->mesh_columns, rank % tiling->mesh_columns};
    int row = (int)((sqrt(8.0 * rank + 1) - 1) / 2);
    return (Place){row, rank - rank_at(tiling, row, 0)};
}

/* The elements of the lower triangle in the rows before `row` and the columns before `column`. */
static double lower_before(long row, long column)
{
    double side = (double)MIN(row, column);
    return side * (side + 1) / 2 + ((double)row - side) * side;
}

/* The first row or column with part / parts of the triangle's elements in `rows` before it. */
static long lower_cut(Range rows, bool cuts_columns, int part, int parts)
{
    double goal = (lower_before(rows.end, rows.end) - lower_before(rows.begin, rows.end)) * part / parts;
    long low = 0;
    for (long high = rows.end; low < high;) {
        long middle = (low + high) / 2;
        if (lower_before(cuts_columns ? rows.end : middle, middle) - lower_before(rows.begin, middle) < goal)
            low = middle + 1;
        else
            high = middle;
    }
    return part == parts ? rows.end : low;
}

static Rectangle tile_of(const splift_dense *matrix, int rank)
{
    Place place = place_of(&matrix->tiling, rank);
    int P = matrix->tiling.mesh_rows, Q = matrix->tiling.mesh_columns;
    if (matrix->tiling.shape != SPLIFT_LOWER)
        return (Rectangle){even_block(matrix->height, place.row, P),
                           even_block(matrix->width, place.column, Q)};
    Range all = {0, matrix->height};
    Range strip = {lower_cut(all, false, place.row, P), lower_cut(all, false, place.row + 1, P)};
    Range columns = {lower_cut(strip, true, place.column, Q), lower_cut(strip, true, place.column + 1, Q)};
    return (Rectangle){{MAX(strip.begin, columns.begin), strip.end}, columns};
}

static splift_status settle(const Ranks *ranks, int64_t height, int64_t width, splift_tiling *tiling)
{
    splift_status status = check_shape(ranks, height, width);
    if (status || (status = agree_on_values(ranks, "the shape", 1, &(int64_t){tiling->shape})))
        return status;
    if ((unsigned)tiling->shape > SPLIFT_FOLDED)
        return fail(SPLIFT_INVALID, "there is no shape %d", (int)tiling->shape);
    if (tiling->shape != SPLIFT_WHOLE && height != width)
        return fail(SPLIFT_NOT_SQUARE, "a triangle cannot be %" PRId64 " x %" PRId64, height, width);
    int sides[] = {tiling->mesh_rows, tiling->mesh_columns};
    if (tiling->shape == SPLIFT_FOLDED) {
        Place beyond = place_of(tiling, ranks->size);
        sides[0] = sides[1] = beyond.row;
        if (beyond.column)
            return fail(SPLIFT_INVALID, "a folded mesh needs 1, 3, 6, 10... ranks, and not %d", ranks->size);
    } else {
        status = settle_mesh(ranks, 2, sides);
    }
    *tiling = (splift_tiling){tiling->shape, sides[0], sides[1]};
    return status;
}

static splift_status make_tiles(splift_dense *matrix)
{
    for (int rank = 0; rank < matrix->ranks.size; rank++)
        matrix->tiles[rank] = tile_of(matrix, rank);
    splift_tile own = splift_dense_tile(matrix);
    splift_status status = agree(&matrix->ranks, check_count(MAX(own.rows.count, own.columns.count)));
    if (status)
        return status;
    matrix->values = GET_ZEROED(double, own.rows.count *own.columns.count);
    return agree_on_memory(&matrix->ranks, matrix->values);
}

splift_status splift_dense_new(MPI_Comm comm, int64_t height, int64_t width, splift_tiling tiling,
                               splift_dense **result)
{
    Ranks ranks = ranks_join(comm);
    splift_dense *matrix = memory_get(sizeof *matrix + (size_t)ranks.size * sizeof(Rectangle));
    splift_status status = settle(&ranks, height, width, &tiling);
    *result = NULL;
    if (status || (status = agree_on_memory(&ranks, matrix))) {
        ranks_leave(&ranks);
        memory_put(matrix);
        return status;
    }
    *matrix = (splift_dense){ranks, height, width, tiling};
    if ((status = make_tiles(matrix)))
        splift_dense_free(matrix);
    else
        *result = matrix;
    return status;
}

splift_tile splift_dense_tile(const splift_dense *matrix)
{
    Rectangle own = matrix->tiles[matrix->ranks.rank];
    return (splift_tile){
        {own.rows.begin, extent(own.rows), 1}, {own.columns.begin, extent(own.columns), 1}, matrix->values};
}

void splift_dense_free(splift_dense *matrix)
{
    if (!matrix)
        return;
    ranks_leave(&matrix->ranks);
    for (int panel = 0; panel < 4; panel++)
        buffer_release(&matrix->panels[panel / 2][panel % 2]);
    buffer_release(&matrix->workspaces);
    memory_put(matrix->values);
    memory_put(matrix);
}
