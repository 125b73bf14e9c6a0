/* SHIFT_INVARIANT: each thread runs some of the clusters, each in its own order. */
#include "runtime/dense/dense.h"

/* Every thread walks all of the loops, and cache lines may be shared, so that an iteration counts for less.
 */
enum { WORK_PER_OPERATION = 4 };

/* Strips run in SIMD lanes, and so gain on one thread too, unless their rows are too short to repay the test.
 */
enum { SHORTEST_ROW = 32, NARROWEST_STRIP = 128, LEAST_ITERATIONS = 2000 };

static int parts;

const char *clusters_test(Call *call, Shape shape)
{
    long iterations =
        MIN(MIN(length_of(shape.i) * length_of(shape.j), INT32_MAX) * length_of(shape.k), INT32_MAX);
    long row = length_of(length_of(shape.k) > 1 ? shape.k : length_of(shape.j) > 1 ? shape.j : shape.i);
    parts = parts_for(iterations * call->code->AT(weight) / WORK_PER_OPERATION);
    if (has_option(call, AT(in_strips)) && settings.policy == POLICY_AUTO) {
        if (row < SHORTEST_ROW || iterations < LEAST_ITERATIONS)
            return NEST_TOO_SMALL;
        parts = (int)MIN(parts, MAX(1, row / NARROWEST_STRIP));
    } else if (parts == 1) {
        return NEST_TOO_SMALL;
    }
    return nest_is_disjoint(call, shape, NULL) ? NULL : NEST_OVERLAPS;
}

static void run_part(void *context, int part)
{
    Call *call = context;
    call->code->AT(dense)->AT(clusters)(
        call->slots, &(Job){.AT(lo) = part, .AT(hi) = parts, .AT(flag) = settings.isa != ISA_PORTABLE});
}

bool clusters_run(Call *call)
{
    team_run(parts, run_part, call);
    nest_replay(call, NULL);
    return true;
}
