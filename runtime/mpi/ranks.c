#include "runtime/mpi/ranks.h"

#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[PATH_MAX + 256];

/* A static link leaves out the constructor of libsplift unless the program has a replaced loop. */
__attribute__((constructor(102))) static void read_settings(void)
{
    if (!settings.budget)
        settings_read();
}

/* Only calls on files have their results checked: a network that fails ends the job. */
Ranks ranks_join(MPI_Comm comm)
{
    Ranks ranks;
    MPI_Comm_dup(comm, &ranks.comm);
    MPI_Comm_set_errhandler(ranks.comm, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(ranks.comm, &ranks.rank);
    MPI_Comm_size(ranks.comm, &ranks.size);
    return ranks;
}

void ranks_leave(Ranks *ranks)
{
    MPI_Comm_free(&ranks->comm);
}

int64_t ranks_total(const Ranks *ranks, int64_t own)
{
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_INT64_T, MPI_SUM, ranks->comm);
    return own;
}

int64_t ranks_total_before(const Ranks *ranks, int64_t own)
{
    int64_t total;
    MPI_Scan(&own, &total, 1, MPI_INT64_T, MPI_SUM, ranks->comm);
    return total - own;
}

const char *splift_message(void)
{
    return message;
}

splift_status fail(splift_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return status;
}

splift_status fail_for_memory(void)
{
    return fail(SPLIFT_NO_MEMORY, "a rank has run out of memory; SPLIFT_MEMORY allows each %zu MiB",
                settings.budget >> 20);
}

splift_status file_failure(const char *path, int error)
{
    return fail(SPLIFT_FILE_ERROR, "%s: %s", path, strerror(error));
}

splift_status file_has_changed(const char *path)
{
    return fail(SPLIFT_FILE_ERROR, "%s: it has changed while being read", path);
}

splift_status ranks_first_failure(const Ranks *ranks, splift_status own)
{
    int first = own ? ranks->rank : ranks->size, status = (int)own;
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, ranks->comm);
    if (first == ranks->size)
        return SPLIFT_OK;
    MPI_Bcast(&status, 1, MPI_INT, first, ranks->comm);
    MPI_Bcast(message, sizeof message, MPI_CHAR, first, ranks->comm);
    return (splift_status)status;
}

splift_status agree_on_values(const Ranks *ranks, const char *what, int count, const int64_t *values)
{
    for (int i = 0; i < count; i++) {
        int64_t most[] = {values[i], ~values[i]};
        MPI_Allreduce(MPI_IN_PLACE, most, 2, MPI_INT64_T, MPI_MAX, ranks->comm);
        if (most[0] != ~most[1])
            return fail(SPLIFT_INVALID, "the ranks differ in %s", what);
    }
    return SPLIFT_OK;
}

splift_status check_count(int64_t count)
{
    if (count < 0)
        return fail(SPLIFT_INVALID, "the count %" PRId64 " is negative", count);
    if (count >= MOST_LOCAL)
        return fail(SPLIFT_NO_MEMORY, "%" PRId64 " rows, entries or elements are too many for one rank",
                    count);
    return SPLIFT_OK;
}

splift_status settle_mesh(const Ranks *ranks, int dimensions, int *sides)
{
    int left = ranks->size;
    bool is_open = false;
    for (int d = 0; d < dimensions; d++) {
        splift_status status = agree_on_values(ranks, "the mesh", 1, &(int64_t){sides[d]});
        if (status)
            return status;
        if (sides[d] < 0 || (sides[d] && left % sides[d]))
            return fail(SPLIFT_INVALID, "a mesh with a side of %d does not fit %d ranks", sides[d],
                        ranks->size);
        left /= MAX(sides[d], 1);
        is_open |= !sides[d];
    }
    if (!is_open && left > 1)
        return fail(SPLIFT_INVALID, "the mesh has %d places for %d ranks", ranks->size / left, ranks->size);
    MPI_Dims_create(ranks->size, dimensions, sides);
    return SPLIFT_OK;
}

splift_status check_size(const Ranks *ranks, size_t size)
{
    splift_status status = agree_on_values(ranks, "the size of an element", 1, &(int64_t){(int64_t)size});
    if (!status && size > INT_MAX)
        return fail(SPLIFT_INVALID, "an element of %zu bytes is too large", size);
    return status;
}

splift_status check_shape(const Ranks *ranks, int64_t height, int64_t width)
{
    splift_status status = agree_on_values(ranks, "the size of the matrix", 2, (int64_t[]){height, width});
    if (!status && (MIN(height, width) < 0 || MAX(height, width) > MOST_LENGTH))
        return fail(SPLIFT_INVALID, "a matrix cannot be %" PRId64 " x %" PRId64, height, width);
    return status;
}

splift_status check_array(int64_t count, const void *array)
{
    return count > 0 && !array ? fail(SPLIFT_INVALID, "an array is null") : check_count(count);
}
