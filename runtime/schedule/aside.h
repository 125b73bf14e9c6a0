/* What would tie a loop's iterations together, and is kept apart from them while they run. */
#pragma once

#include "runtime/call.h"

extern __splift_aside aside PRIVATE(aside);

/* Consecutive elements of a work array, from the base of one of its accesses. */
typedef struct {
    int access;
    long offset, size;
    const char *bytes;
} Stretch;

/* The elements of a work array of reals that each iteration is the last to write. */
typedef struct {
    int access;
    Range hull;  /* from the access's base */
    int *first;  /* of each iteration, and the end; null if every iteration leaves zeros */
    int *places; /* in elements from the hull's start */
    char *copies[MAX_PARTS];
} Workspace;

/* What a survey saw of the work arrays. It holds wherever they start as `expected` says. */
struct Tape {
    int *values, *starts;
    Stretch *expected, *left;
    long expected_count, left_count;
    Stretch hulls[AT(max_work_arrays)];
    Pool pool;
    Workspace workspace;
};

char *swept_vector(const Call *call) PRIVATE(swept_vector); /* its lowest element */

/* tally.c. These stand around a packed sweep that has sums. */
bool tally_begin(Call *call, int parts) PRIVATE(tally_begin);
void tally_end(Call *call) PRIVATE(tally_end);

/* workspace.c, zeros.c. Each says whether the run may go ahead, or stands. */
bool workspace_begin(const Call *call) PRIVATE(workspace_begin);
bool zeros_begin(const Call *call) PRIVATE(zeros_begin);
bool zeros_end(const Call *call) PRIVATE(zeros_end);
