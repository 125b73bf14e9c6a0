/* A product's entries, as the generated `list` gives them. */
#pragma once

#include "runtime/call.h"

enum { MOST_ELEMENTS = 1 << 30 };

/* One thread's. After a listing, `job` points to what was listed. */
typedef struct {
    Job job;
    bool takes_mirror; /* of a gather that has one */
    Buffer values, sources, targets, lengths, constants;
} Listing;

static inline long constants_per_row(const Call *call)
{
    return has_trait(call, AT(sweeps)) ? sweep_of(call)->AT(constant_count)
                                       : has_trait(call, AT(has_constant));
}

/* These fail for lack of memory, or where a row's sum is its own operand. The blocks of a sweep by rows must
 * be a window's, and come in the order of levels. */
bool list_blocks(const Call *call, Listing *listing, Range blocks) PRIVATE(list_blocks);
bool list_task(const Call *call, Listing *listing, const Task *task) PRIVATE(list_task);
void listing_release(Listing *listing) PRIVATE(listing_release);

/* Number `number` of the runs of `length` blocks. */
Range run_of_blocks(const Call *call, long length, long number) PRIVATE(run_of_blocks);
