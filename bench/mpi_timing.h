/* Timing on all ranks. */
#pragma once

#include "runtime/mpi/splift_mpi.h"

#include <stdio.h>

typedef void Timed(void *context);

static inline void must(splift_status status)
{
    if (status) {
        fprintf(stderr, "%s\n", splift_message());
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

/* For each call, on the slowest rank. */
static inline double seconds_of(Timed *timed, void *context, int calls)
{
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    for (int call = 0; call < calls; call++)
        timed(context);
    double seconds = (MPI_Wtime() - start) / calls;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return seconds;
}
