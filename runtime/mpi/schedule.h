/* What the inspector has found out about a loop. */
#pragma once

#include "runtime/mpi/exchange.h"
#include "runtime/mpi/layout.h"

/* Items that go to the owners of elements, and where the owners keep those. */
typedef struct {
    Exchange exchange;
    int *places;        /* of each item among those that go out */
    int32_t *positions; /* of the element of each that comes in */
    Buffer out, in;
} Requests;

struct splift_schedule {
    Ranks ranks;
    const splift_layout *layout;
    int64_t count, interior;
    int32_t *indices, *rows;
    int64_t *halo_indices;
    Requests halo;
    Requests terms; /* one for each index; made at the first scatter in order */
    size_t largest_size;
};

/* splift_gather_begin for doubles, with a halo that need not follow the rank's own elements. */
void gather_begin_apart(splift_schedule *schedule, const double *own, double *halo)
    PRIVATE(gather_begin_apart);

/* Local. Keeps only what gathers need. */
void schedule_forget_loop(splift_schedule *schedule) PRIVATE(schedule_forget_loop);
