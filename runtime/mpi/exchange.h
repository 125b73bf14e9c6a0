/* Who sends how many items to whom: planned once, and run any number of times in either direction. */
#pragma once

#include "runtime/mpi/ranks.h"

typedef struct {
    int rank, count;
} Peer;

/* Items lie in the order of their peers' ranks. */
typedef struct {
    Peer *peers;
    int peer_count;
    int64_t total;
} Side;

typedef struct {
    Ranks ranks; /* borrowed */
    Side out, in;
    MPI_Request *requests;
    int pending, *counts;
} Exchange;

/* Local. An exchange that is all zeros, or could not be made, may be released. */
bool exchange_init(Exchange *exchange, const Ranks *ranks) PRIVATE(exchange_init);
void exchange_release(Exchange *exchange) PRIVATE(exchange_release);

/* Takes the rank that each item goes to, and leaves there its place among those that go out. Items for one
   rank keep their order. */
void exchange_plan(Exchange *exchange, int64_t count, int *places) PRIVATE(exchange_plan);

/* Both buffers are in use until exchange_finish. */
void exchange_start(Exchange *exchange, size_t size, const void *out, void *in) PRIVATE(exchange_start);
void exchange_start_back(Exchange *exchange, size_t size, const void *in, void *out)
    PRIVATE(exchange_start_back);
void exchange_finish(Exchange *exchange) PRIVATE(exchange_finish);

/* Puts the items in their places in `out`, and delivers them. */
void exchange_run(Exchange *exchange, int64_t count, const int *places, size_t size, const void *items,
                  void *out, void *in) PRIVATE(exchange_run);
