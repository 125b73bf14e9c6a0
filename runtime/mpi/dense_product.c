/* Dense products. Each rank updates its tile of C in steps, from one panel of each factor, while the next two
   arrive.

   In order, the steps take ascending stretches of k, which their owners send to all that need them. In
   Cannon's algorithm, place (i, j) starts with block i + j of k, and then passes its left panel right and its
   right panel down. In the fold of Snir's lectures (CS420, University of Illinois), row i and column i are
   one ring, which turns down at the diagonal. */
#include "runtime/dense/kernels.h"
#include "runtime/mpi/dense.h"

#include <inttypes.h>

enum { PANEL_DEPTH = 256, LEAST_THREADED_WORK = 1 << 18, LEFT = 0, RIGHT = 1 };

/* A rectangle of a factor, in the rank's tile or in a buffer. */
typedef struct {
    Rectangle area;
    double *values;
    long stride;
} Panel;

typedef struct {
    const splift_dense *factors[2];
    splift_dense *C;
    bool is_covariance, rotates;
    long length, steps; /* of k */
    Panel panels[2][2]; /* by the step's parity, and by side */
    MPI_Request *requests;
    int pending, parts;
    Multiplication update;
    char **rows, *workspaces;
    Range *columns;
    long shares[MAX_PARTS + 1]; /* the threads' first rows */
} Product;

static Range common(Range a, Range b)
{
    return (Range){MAX(a.begin, b.begin), MIN(a.end, b.end)};
}

static Rectangle overlap(Rectangle a, Rectangle b)
{
    return (Rectangle){common(a.rows, b.rows), common(a.columns, b.columns)};
}

static long area_of(Rectangle rectangle)
{
    return extent(rectangle.rows) * extent(rectangle.columns);
}

static double *corner_in(const Panel *panel, Rectangle part)
{
    return panel->values + (part.rows.begin - panel->area.rows.begin) * panel->stride + part.columns.begin -
           panel->area.columns.begin;
}

static Range depth_at(const Product *product, int rank, long step)
{
    if (!product->rotates)
        return even_block(product->length, step, product->steps);
    Place place = place_of(&product->C->tiling, rank);
    long p = product->steps;
    return even_block(product->length, (place.row + place.column + p - step) % p, p);
}

/* A tile of a covariance that meets the diagonal reads both factors from its right panel. On Cannon's whole
   mesh, though, it must pass both on. */
static bool has_one_panel(const Product *product, int rank)
{
    Rectangle tile = product->C->tiles[rank];
    return product->is_covariance && extent(common(tile.rows, tile.columns)) &&
           !(product->rotates && product->C->tiling.shape == SPLIFT_WHOLE);
}

/* What a rank's sums read of one factor. */
static Rectangle operand_of(const Product *product, int rank, int side, Range depth)
{
    Rectangle tile = product->C->tiles[rank];
    if (side == RIGHT)
        return (Rectangle){depth, tile.columns};
    return product->is_covariance ? (Rectangle){depth, tile.rows} : (Rectangle){tile.rows, depth};
}

static Rectangle panel_of(const Product *product, int rank, int side, Range depth)
{
    Rectangle wanted = operand_of(product, rank, side, depth);
    if (!has_one_panel(product, rank))
        return wanted;
    range_widen(&wanted.columns, product->C->tiles[rank].rows);
    return side == RIGHT ? wanted : (Rectangle){0};
}

static void post(Product *product, const Panel *panel, Rectangle part, int peer, bool sends)
{
    if (!area_of(part))
        return;
    MPI_Comm comm = product->C->ranks.comm;
    MPI_Datatype type;
    MPI_Type_create_hvector((int)extent(part.rows), (int)extent(part.columns),
                            panel->stride * (long)sizeof(double), MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
    MPI_Request *request = &product->requests[product->pending++];
    if (sends)
        MPI_Isend(corner_in(panel, part), 1, type, peer, 0, comm, request);
    else
        MPI_Irecv(corner_in(panel, part), 1, type, peer, 0, comm, request);
    MPI_Type_free(&type);
}

static Panel *expect_panel(Product *product, int side, long step)
{
    int rank = product->C->ranks.rank;
    Rectangle area = panel_of(product, rank, side, depth_at(product, rank, step));
    Panel *panel = &product->panels[step % 2][side];
    *panel = (Panel){area, product->C->panels[step % 2][side].memory, extent(area.columns)};
    return panel;
}

/* A panel that lies wholly in the rank's own tile is read there. */
static void fetch_panel(Product *product, int side, long step)
{
    const splift_dense *factor = product->factors[side];
    int self = factor->ranks.rank;
    Panel own = {factor->tiles[self], factor->values, extent(factor->tiles[self].columns)};
    Panel *panel = expect_panel(product, side, step);
    bool is_here = area_of(panel->area) && area_of(overlap(panel->area, own.area)) == area_of(panel->area);
    for (int rank = 0; rank < factor->ranks.size; rank++) {
        if (rank == self && is_here)
            continue;
        post(product, panel, overlap(panel->area, factor->tiles[rank]), rank, false);
        post(product, &own, overlap(own.area, panel_of(product, rank, side, depth_at(product, rank, step))),
             rank, true);
    }
    if (is_here)
        *panel = (Panel){panel->area, corner_in(&own, panel->area), own.stride};
}

static void pass_panel(Product *product, int side, long step)
{
    const splift_tiling *tiling = &product->C->tiling;
    Place at = place_of(tiling, product->C->ranks.rank);
    int p = tiling->mesh_rows, down = side == RIGHT, right = side == LEFT;
    const Panel *last = &product->panels[(step - 1) % 2][side], *next = expect_panel(product, side, step);
    post(product, next, next->area, rank_at(tiling, (at.row + p - down) % p, (at.column + p - right) % p),
         false);
    post(product, last, last->area, rank_at(tiling, (at.row + down) % p, (at.column + right) % p), true);
}

static const void *read_line(const void *context, long line, long lo, long hi, void *buffer)
{
    (void)hi, (void)buffer;
    const Panel *panel = context;
    return panel->values + line * panel->stride + lo;
}

static void update_share(void *context, int part)
{
    const Product *product = context;
    Multiplication update = product->update;
    update.i = (Range){product->shares[part], product->shares[part + 1]};
    if (extent(update.i))
        dense_kernels_for(sizeof(double))
            ->multiply(&update, product->workspaces + (size_t)part * DENSE_WORKSPACE);
}

static void update_tile(Product *product, long step)
{
    int rank = product->C->ranks.rank;
    Range depth = depth_at(product, rank, step);
    Panel operands[2];
    if (!extent(depth) || !area_of(product->C->tiles[rank]))
        return;
    for (int side = LEFT; side <= RIGHT; side++) {
        operands[side] = product->panels[step % 2][has_one_panel(product, rank) ? RIGHT : side];
        operands[side].values = corner_in(&operands[side], operand_of(product, rank, side, depth));
    }
    product->update.left = (Factor){read_line, &operands[LEFT], !product->is_covariance};
    product->update.right = (Factor){read_line, &operands[RIGHT], false};
    product->update.k = (Range){0, extent(depth)};
    team_run(product->parts, update_share, product);
}

/* Gives the threads equal numbers of sums. */
static void describe_tile(Product *product)
{
    splift_tile tile = splift_dense_tile(product->C);
    bool is_whole = product->C->tiling.shape == SPLIFT_WHOLE;
    long total = 0, done = 0;
    for (long i = 0; i < tile.rows.count; i++) {
        long to_diagonal = tile.rows.first + i + 1 - tile.columns.first;
        product->rows[i] = (char *)(tile.values + i * tile.columns.count);
        product->columns[i] =
            (Range){0, is_whole ? tile.columns.count : MIN(to_diagonal, tile.columns.count)};
        total += product->columns[i].end;
    }
    for (long part = 1, i = 0; part <= product->parts; product->shares[part++] = i)
        while (i < tile.rows.count && done < even_cut(total, part, product->parts))
            done += product->columns[i++].end;
    product->update.rows = product->rows;
    product->update.columns = is_whole ? NULL : product->columns;
    product->update.j = (Range){0, tile.columns.count};
}

static bool reserve(Product *product, bool has_team)
{
    const Ranks *ranks = &product->C->ranks;
    Rectangle tile = product->C->tiles[ranks->rank];
    long deepest = product->length / product->steps + 1;
    bool has_memory = true;
    for (int parity = 0; parity < 2; parity++)
        for (int side = LEFT; side <= RIGHT; side++) {
            long area = area_of(panel_of(product, ranks->rank, side, (Range){0, deepest}));
            if (ranks->size > 1 && parity < product->steps)
                has_memory &=
                    buffer_reserve(&product->C->panels[parity][side], (size_t)area * sizeof(double)) != NULL;
        }
    product->parts = !has_team || area_of(tile) < LEAST_THREADED_WORK / MAX(deepest, 1) ? 1 : team_size();
    product->requests = GET(MPI_Request, 4L * ranks->size);
    product->rows = GET(char *, extent(tile.rows));
    product->columns = GET(Range, extent(tile.rows));
    product->workspaces = buffer_reserve(&product->C->workspaces, (size_t)product->parts * DENSE_WORKSPACE);
    return has_memory && product->requests && product->rows && product->columns && product->workspaces;
}

static void release(Product *product)
{
    memory_put(product->requests);
    memory_put(product->rows);
    memory_put(product->columns);
}

static void take_steps(Product *product)
{
    describe_tile(product);
    for (long step = 0; step <= product->steps; step++) {
        for (int side = LEFT; step < product->steps && side <= RIGHT; side++)
            (step && product->rotates ? pass_panel : fetch_panel)(product, side, step);
        if (step)
            update_tile(product, step - 1);
        MPI_Waitall(product->pending, product->requests, MPI_STATUSES_IGNORE);
        product->pending = 0;
    }
}

static splift_status check_operands(const Product *product)
{
    const splift_dense *A = product->factors[LEFT], *B = product->factors[RIGHT], *C = product->C;
    for (int side = LEFT; side <= RIGHT; side++) {
        int likeness;
        MPI_Comm_compare(product->factors[side]->ranks.comm, C->ranks.comm, &likeness);
        if (likeness != MPI_CONGRUENT || product->factors[side]->tiling.shape != SPLIFT_WHOLE)
            return fail(SPLIFT_INVALID,
                        "a factor must be whole, on the ranks of the result, and not the result itself");
    }
    int64_t height = product->is_covariance ? A->width : A->height,
            length = product->is_covariance ? A->height : A->width;
    if (height != C->height || length != B->height || B->width != C->width)
        return fail(SPLIFT_INVALID,
                    "%" PRId64 " x %" PRId64 " times %" PRId64 " x %" PRId64 " is not %" PRId64 " x %" PRId64,
                    height, length, B->height, B->width, C->height, C->width);
    return SPLIFT_OK;
}

/* None straddles two strips of the mesh, so that an owner can read its panel where it lies. */
static long count_panels(const splift_dense *factor)
{
    long strips = factor->tiling.mesh_rows, most = strips * PANEL_DEPTH;
    return MAX(1, (factor->height + most - 1) / most) * strips;
}

static splift_status multiply(Product *product, splift_order order)
{
    const Ranks *ranks = &product->C->ranks;
    const splift_tiling *tiling = &product->C->tiling;
    splift_status status = agree(ranks, check_operands(product));
    if (status || (status = agree_on_values(ranks, "the order", 1, &(int64_t){order})))
        return status;
    bool has_rings = tiling->shape == SPLIFT_WHOLE ? tiling->mesh_rows == tiling->mesh_columns
                                                   : tiling->shape == SPLIFT_FOLDED && product->is_covariance;
    product->rotates = order == SPLIFT_ANY_ORDER && has_rings;
    product->update.fuses = order == SPLIFT_ANY_ORDER && __builtin_cpu_supports("fma");
    product->length = product->factors[RIGHT]->height;
    product->steps = product->rotates ? tiling->mesh_rows : count_panels(product->factors[RIGHT]);
    if (product->rotates && (status = check_count(product->length / product->steps)))
        return status;
    bool has_team = runtime_enter();
    if (!(status = agree_on_memory(ranks, reserve(product, has_team))))
        take_steps(product);
    if (has_team)
        runtime_leave();
    release(product);
    return status;
}

splift_status splift_dense_multiply(const splift_dense *A, const splift_dense *B, splift_dense *C,
                                    splift_order order)
{
    return multiply(&(Product){{A, B}, C}, order);
}

splift_status splift_covariance(const splift_dense *V, splift_dense *C, splift_order order)
{
    return multiply(&(Product){{V, V}, C, .is_covariance = true}, order);
}
