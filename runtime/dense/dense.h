/* One call of a dense nest. */
#pragma once

#include "runtime/call.h"
#include "runtime/dense/kernels.h"

typedef __splift_dense Dense;

/* What `shape` gives, in the user's own indices. */
typedef struct {
    Range i, j, k;
} Shape;

static inline long length_of(Range range)
{
    return range.end - range.begin;
}

static inline bool has_option(const Call *call, int option)
{
    return (call->code->AT(dense)->AT(options) & option) != 0;
}

/* nest.c */
bool nest_is_disjoint(Call *call, Shape shape, Range *columns) PRIVATE(nest_is_disjoint);
void nest_replay(Call *call, long *pivots) PRIVATE(nest_replay);
bool may_fuse(const Call *call) PRIVATE(may_fuse);
bool workspaces_reserve(int parts) PRIVATE(workspaces_reserve);
void *workspace_of(int part) PRIVATE(workspace_of);
void *scratch_reserve(size_t bytes) PRIVATE(scratch_reserve); /* until the call ends */
Range share_of(Range range, long unit, int part, int parts) PRIVATE(share_of);

/* Each `test` gives null, or why the original must run. Each `run` fails only before it has written. */
const char *gemm_test(Call *call, Shape shape) PRIVATE(gemm_test);
bool gemm_run(Call *call) PRIVATE(gemm_run);
const char *clusters_test(Call *call, Shape shape) PRIVATE(clusters_test);
bool clusters_run(Call *call) PRIVATE(clusters_run);
const char *lu_test(Call *call, Shape shape) PRIVATE(lu_test);
bool lu_run(Call *call) PRIVATE(lu_run);

extern const char NEST_TOO_SMALL[] PRIVATE(NEST_TOO_SMALL), NEST_OVERLAPS[] PRIVATE(NEST_OVERLAPS);
