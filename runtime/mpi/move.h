/* Migration, whatever decides where items go. */
#pragma once

#include "runtime/mpi/ranks.h"

/* The rank that an item is to go to. */
typedef int Destination(const void *context, int64_t item);

splift_status move_new(const Ranks *ranks, int64_t count, Destination *destination, const void *context,
                       splift_move **result) PRIVATE(move_new);
