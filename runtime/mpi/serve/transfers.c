/* The messages that rank 0 and its servers have in common. Any failure of MPI ends all ranks. */
#include "runtime/mpi/serve/commands.h"

enum { MAX_PENDING = 2048, LONGEST_MESSAGE = 1 << 30 };

static MPI_Request pending[MAX_PENDING];
static int pending_count;

void transfers_finish(void)
{
    if (pending_count)
        MPI_Waitall(pending_count, pending, MPI_STATUSES_IGNORE);
    pending_count = 0;
}

bool transfers_are_done(void)
{
    int are_done;
    MPI_Testall(pending_count, pending, &are_done, MPI_STATUSES_IGNORE);
    return are_done;
}

static MPI_Request *next_request(void)
{
    if (pending_count == MAX_PENDING)
        transfers_finish();
    return &pending[pending_count++];
}

void transfer_out(const void *data, size_t bytes, int peer, int tag)
{
    for (size_t at = 0; at < bytes; at += LONGEST_MESSAGE)
        MPI_Isend((const char *)data + at, (int)MIN(bytes - at, LONGEST_MESSAGE), MPI_BYTE, peer, tag,
                  MPI_COMM_WORLD, next_request());
}

void transfer_in(void *data, size_t bytes, int peer, int tag)
{
    for (size_t at = 0; at < bytes; at += LONGEST_MESSAGE)
        MPI_Irecv((char *)data + at, (int)MIN(bytes - at, LONGEST_MESSAGE), MPI_BYTE, peer, tag,
                  MPI_COMM_WORLD, next_request());
}

void run_in_chain(const Command *command, Totals *totals)
{
    int self = command->order.place;
    work_run(&command->order, command->peer == self ? totals : NULL);
    if (command->peer != self)
        MPI_Recv(totals, sizeof *totals, MPI_BYTE, command->peer, TAG_TOTALS, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    work_add(&command->order, totals);
    if (command->next != self)
        MPI_Send(totals, sizeof *totals, MPI_BYTE, command->next, TAG_TOTALS, MPI_COMM_WORLD);
}
