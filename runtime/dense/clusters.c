/* SHIFT_INVARIANT: each thread runs some of the clusters, each in its own order. */
#include "runtime/dense/dense.h"

/* Every thread walks all of the loops, and cache lines may be shared, so that an iteration counts for less.
 */
enum { WORK_PER_OPERATION = 4 };

static int parts;

const char *clusters_test(Call *call, Shape shape)
{
    long work = MIN(length_of(shape.i) * length_of(shape.j), INT32_MAX) * length_of(shape.k);
    parts = parts_for(MIN(work, INT32_MAX) * call->code->AT(weight) / WORK_PER_OPERATION);
    if (parts == 1)
        return NEST_TOO_SMALL;
    return nest_is_disjoint(call, shape, NULL) ? NULL : NEST_OVERLAPS;
}

static void run_part(void *context, int part)
{
    Call *call = context;
    call->code->AT(dense)->AT(clusters)(call->slots, &(Job){.AT(lo) = part, .AT(hi) = parts});
}

bool clusters_run(Call *call)
{
    team_run(parts, run_part, call);
    nest_replay(call, NULL);
    return true;
}
