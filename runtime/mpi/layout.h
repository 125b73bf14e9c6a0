/* Which rank holds which element of a vector. */
#pragma once

#include "runtime/mpi/ranks.h"

struct splift_layout {
    Ranks ranks;
    int64_t length;
    splift_span own;
    int64_t *cuts;   /* where each rank's block starts, and the last one ends; null if the layout is cyclic */
    int mesh_rows;   /* a cycle runs down each column of the mesh in turn */
    Buffer terms;    /* of the last sum in order over blocks */
    double *scratch; /* for a sum in order over a cyclic layout: twice turns_at_once for each rank */
};

static inline int turns_at_once(int ranks)
{
    return MAX(1, 8192 / ranks);
}

splift_status layout_cyclic(const Ranks *ranks, int64_t length, int mesh_rows, splift_layout **result)
    PRIVATE(layout_cyclic);

/* Local. */
splift_span layout_span_of(const splift_layout *layout, int rank) PRIVATE(layout_span_of);

/* The indices below `length` that leave the remainder `first`. */
static inline splift_span cyclic_span(int64_t length, int64_t first, int64_t stride)
{
    return (splift_span){first, (length - first + stride - 1) / stride, stride};
}

static inline int64_t span_index(splift_span span, int64_t position)
{
    return span.first + position * span.stride;
}

/* Of an index that the span has. */
static inline int64_t span_position(splift_span span, int64_t index)
{
    return span.stride == 1 ? index - span.first : (index - span.first) / span.stride;
}

static inline bool span_has(splift_span span, int64_t index)
{
    return index >= span.first && index < span_index(span, span.count) &&
           (span.stride == 1 || (index - span.first) % span.stride == 0);
}
