/* ND-MRD: the cuts of MRD, one dimension after the other, on real coordinates. */
#include "runtime/mpi/cuts.h"
#include "runtime/mpi/move.h"

#include <math.h>
#include <string.h>

enum { MOST_DIMENSIONS = 3 };

static const uint64_t SIGN = (uint64_t)1 << 63;

struct splift_space {
    Ranks ranks;
    int dimensions, sides[MOST_DIMENSIONS];
    uint64_t cuts[]; /* for each dimension, room for as many as there are ranks */
};

typedef struct {
    const splift_space *space;
    const double *coordinates;
    int dimension;
} Points;

/* Keys order as their numbers do, and the two zeros have the same. */
static uint64_t key_of(double x)
{
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits & SIGN ? SIGN - (bits ^ SIGN) : SIGN + bits;
}

static double number_of(uint64_t key)
{
    uint64_t bits = key < SIGN ? (SIGN - key) | SIGN : key - SIGN;
    double x;
    memcpy(&x, &bits, sizeof x);
    return key <= key_of(-INFINITY) ? -INFINITY : x;
}

/* Of a slab that the earlier dimensions have cut out. */
static const uint64_t *cuts_of(const splift_space *space, int dimension, int slab)
{
    return space->cuts + (int64_t)dimension * space->ranks.size + (int64_t)slab * space->sides[dimension];
}

static int slab_of(const splift_space *space, int dimensions, const double *point)
{
    int slab = 0;
    for (int d = 0; d < dimensions; d++)
        slab =
            slab * space->sides[d] + part_of_key(cuts_of(space, d, slab), space->sides[d], key_of(point[d]));
    return slab;
}

static bool is_finite(int dimensions, const double *point)
{
    for (int d = 0; d < dimensions; d++)
        if (!isfinite(point[d]))
            return false;
    return true;
}

int splift_space_owner(const splift_space *space, const double *point)
{
    return is_finite(space->dimensions, point) ? slab_of(space, space->dimensions, point) : -1;
}

void splift_space_box(const splift_space *space, int rank, double *low, double *high)
{
    for (int d = space->dimensions - 1; d >= 0; d--) {
        int part = rank % space->sides[d];
        rank /= space->sides[d];
        const uint64_t *cuts = cuts_of(space, d, rank);
        low[d] = number_of(cuts[part]);
        high[d] = part + 1 < space->sides[d] ? number_of(cuts[part + 1]) : INFINITY;
    }
}

static void read_points(const void *context, int64_t first, int count, Key *keys)
{
    const Points *points = context;
    const double *point = points->coordinates + first * points->space->dimensions;
    for (int i = 0; i < count; i++, point += points->space->dimensions)
        keys[i] = (Key){slab_of(points->space, points->dimension, point), key_of(point[points->dimension])};
}

static splift_status check_points(int dimensions, int64_t count, const double *points)
{
    splift_status status = check_array(count, points);
    for (int64_t i = 0; !status && i < count; i++)
        if (!is_finite(dimensions, points + i * dimensions))
            return fail(SPLIFT_INVALID, "a point has a coordinate that is not finite");
    return status;
}

static splift_status cut_space(splift_space *space, const int *mesh, int64_t count, const double *points)
{
    const Ranks *ranks = &space->ranks;
    splift_status status = agree_on_values(ranks, "the dimensions", 1, &(int64_t){space->dimensions});
    if (status)
        return status;
    if (space->dimensions < 1 || space->dimensions > MOST_DIMENSIONS)
        return fail(SPLIFT_INVALID, "a space cannot have %d dimensions", space->dimensions);
    if (mesh)
        memcpy(space->sides, mesh, (size_t)space->dimensions * sizeof *mesh);
    status = settle_mesh(ranks, space->dimensions, space->sides);
    status = status ? status : agree(ranks, check_points(space->dimensions, count, points));
    for (int d = 0, slabs = 1; !status && d < space->dimensions; slabs *= space->sides[d++])
        status = find_cuts(ranks, &(Keys){count, read_points, &(Points){space, points, d}, slabs, UINT64_MAX},
                           space->sides[d], (uint64_t *)cuts_of(space, d, 0));
    return status;
}

splift_status splift_space_new(MPI_Comm comm, int dimensions, const int *mesh, int64_t count,
                               const double *points, splift_space **result)
{
    Ranks ranks = ranks_join(comm);
    splift_space *space = memory_get(sizeof *space + (size_t)ranks.size * MOST_DIMENSIONS * sizeof(uint64_t));
    splift_status status = agree_on_memory(&ranks, space);
    if (!status) {
        *space = (splift_space){ranks, dimensions};
        status = cut_space(space, mesh, count, points);
    }
    if (status) {
        memory_put(space);
        ranks_leave(&ranks);
    }
    *result = status ? NULL : space;
    return status;
}

void splift_space_free(splift_space *space)
{
    if (space)
        ranks_leave(&space->ranks);
    memory_put(space);
}

static int box_of_point(const void *context, int64_t item)
{
    const Points *points = context;
    int dimensions = points->space->dimensions;
    return slab_of(points->space, dimensions, points->coordinates + item * dimensions);
}

splift_status splift_move_to_boxes(const splift_space *space, int64_t count, const double *points,
                                   splift_move **result)
{
    splift_status status = agree(&space->ranks, check_points(space->dimensions, count, points));
    *result = NULL;
    return status ? status : move_new(&space->ranks, count, box_of_point, &(Points){space, points}, result);
}
