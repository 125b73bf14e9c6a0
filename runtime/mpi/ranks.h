/* What every collective call needs: a communicator of its own, and failures that all ranks share. */
#pragma once

#include "runtime/mpi/splift_mpi.h"
#include "runtime/system/support.h"

/* Of the elements on one rank, which 32-bit indices must reach together with as many of a halo. */
enum { MOST_LOCAL = 1 << 29 };
#define MOST_LENGTH ((int64_t)1 << 56)

typedef struct {
    MPI_Comm comm;
    int rank, size;
} Ranks;

/* Duplicates the communicator, so that no message of the caller's can meet one of the library's. */
Ranks ranks_join(MPI_Comm comm) PRIVATE(ranks_join);
void ranks_leave(Ranks *ranks) PRIVATE(ranks_leave);

int64_t ranks_total(const Ranks *ranks, int64_t own) PRIVATE(ranks_total);
int64_t ranks_total_before(const Ranks *ranks, int64_t own) PRIVATE(ranks_total_before);

/* Local: sets the message, and returns `status`. */
__attribute__((format(printf, 2, 3))) splift_status fail(splift_status status, const char *format, ...)
    PRIVATE(fail);
splift_status fail_for_memory(void) PRIVATE(fail_for_memory);
splift_status file_failure(const char *path, int error) PRIVATE(file_failure); /* of errno */
splift_status file_has_changed(const char *path) PRIVATE(file_has_changed);

splift_status ranks_first_failure(const Ranks *ranks, splift_status own) PRIVATE(ranks_first_failure);

/* Gives every rank the status and the message of the first that has failed. */
static inline splift_status agree(const Ranks *ranks, splift_status own)
{
    splift_status first = ranks_first_failure(ranks, own);
    return first ? first : own; /* shows the static analyser that a failure stays one */
}

/* A macro, for the analyser's sake too. */
#define agree_on_memory(ranks, has_memory)                                                                   \
    ((has_memory) ? ranks_first_failure(ranks, SPLIFT_OK)                                                    \
                  : (ranks_first_failure(ranks, fail_for_memory()), SPLIFT_NO_MEMORY))

/* Fails unless all ranks give the same values. `what` names them in the message. */
splift_status agree_on_values(const Ranks *ranks, const char *what, int count, const int64_t *values)
    PRIVATE(agree_on_values);

/* Local: whether one rank may hold so many elements. */
splift_status check_count(int64_t count) PRIVATE(check_count);
splift_status check_array(int64_t count, const void *array) PRIVATE(check_array);

splift_status check_shape(const Ranks *ranks, int64_t height, int64_t width) PRIVATE(check_shape);

/* Whether the ranks agree on the bytes of an element, and MPI can count them. */
splift_status check_size(const Ranks *ranks, size_t size) PRIVATE(check_size);

/* Fills in the sides that are zero, as evenly as it can. */
splift_status settle_mesh(const Ranks *ranks, int dimensions, int *sides) PRIVATE(settle_mesh);

/* Where `part` begins, if `length` is divided evenly. */
static inline int64_t even_cut(int64_t length, int64_t part, int64_t parts)
{
    return length / parts * part + length % parts * part / parts;
}

/* The last of `count` ascending starts that is at most `index`, or the first. */
static inline int64_t part_holding(const int64_t *starts, int64_t count, int64_t index)
{
    int64_t low = 0;
    for (; count > 1; count -= count / 2)
        low += starts[low + count / 2] <= index ? count / 2 : 0;
    return low;
}
