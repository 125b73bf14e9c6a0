/* What rank 0 tells the others. It gives all commands in one order, which every rank keeps, so that whatever
   a rank waits for has been asked of its partner already. */
#pragma once

#include "runtime/mpi/serve/work.h"

#include <mpi.h>

enum { TAG_COMMAND, TAG_DATA, TAG_REPLY, TAG_TOTALS };

typedef enum {
    DO_SEND,
    DO_RECEIVE,
    DO_ALLOCATE,
    DO_RELEASE,
    DO_BEGIN_MATRIX,
    DO_EXPECT_ROWS,
    DO_ADD_ROWS,
    DO_END_MATRIX,
    DO_FREE_MATRIX,
    DO_RUN,
    DO_MULTIPLY,
    DO_ROTATE,
    DO_QUIT
} Verb;

typedef struct {
    Verb verb;
    int peer, next; /* the totals come from the one and go to the other */
    void *address;
    size_t bytes;
    union {
        struct {
            int count, real_size;
        } rows;
        Tile tile;
        Order order;
    };
} Command;

/* transfers.c. These go on in the background until they are finished. */
void transfer_out(const void *data, size_t bytes, int peer, int tag) PRIVATE(transfer_out);
void transfer_in(void *data, size_t bytes, int peer, int tag) PRIVATE(transfer_in);
void transfers_finish(void) PRIVATE(transfers_finish);
bool transfers_are_done(void) PRIVATE(transfers_are_done);

/* Runs one order of a chain. The totals stay with a rank whose order is next too. */
void run_in_chain(const Command *command, Totals *totals) PRIVATE(run_in_chain);

/* rotation.c: `rotate` of runtime/remote/places.h, which every rank calls. */
bool rotate_together(const Tile *product, Totals *totals) PRIVATE(rotate_together);

/* server.c. Returns when rank 0 ends. */
void serve(void) PRIVATE(serve);

/* host.c */
const Places *ranks_as_places(int count) PRIVATE(ranks_as_places);
void dismiss_ranks(int count) PRIVATE(dismiss_ranks);
