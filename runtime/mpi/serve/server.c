/* A rank that serves rank 0. It runs none of the program's code. */
#include "runtime/mpi/serve/commands.h"

#include <time.h>

static const double SPIN_SECONDS = 5e-3;
static const struct timespec NAP = {0, 200000};

/* While rank 0 runs other code, its threads may need the core. */
static void await(Command *command)
{
    int has_come = false;
    for (double until = now() + SPIN_SECONDS; !has_come;) {
        MPI_Iprobe(HOST, TAG_COMMAND, MPI_COMM_WORLD, &has_come, MPI_STATUS_IGNORE);
        if (!has_come && now() > until && transfers_are_done())
            nanosleep(&NAP, NULL);
    }
    MPI_Recv(command, sizeof *command, MPI_BYTE, HOST, TAG_COMMAND, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void reply(const void *answer)
{
    MPI_Send((const void *)&answer, sizeof answer, MPI_BYTE, HOST, TAG_REPLY, MPI_COMM_WORLD);
}

enum { OVERREAD = 64 };

static Buffer inbox;

/* Where rows begin, then values, then columns; or nothing, where there was no room. */
static void take_rows(const Command *command)
{
    if (!command->bytes) {
        matrix_add(command->address, NULL);
        return;
    }
    transfer_in(inbox.memory, command->bytes, HOST, TAG_DATA);
    transfers_finish();
    int count = command->rows.count, size = command->rows.real_size;
    const long *first = inbox.memory;
    const char *values = (const char *)(first + count + 1);
    matrix_add(command->address,
               &(Rows){count, size, first, (const int32_t *)(values + first[count] * size), values});
}

static void obey(const Command *command)
{
    static Totals totals;
    if (command->verb > DO_RECEIVE)
        transfers_finish();
    switch (command->verb) {
    case DO_SEND: transfer_out(command->address, command->bytes, command->peer, TAG_DATA); break;
    case DO_RECEIVE: transfer_in(command->address, command->bytes, command->peer, TAG_DATA); break;
    case DO_ALLOCATE: reply(work_allocate(command->bytes)); break;
    case DO_RELEASE: work_release(command->address); break;
    case DO_BEGIN_MATRIX: reply(matrix_begin()); break;
    case DO_EXPECT_ROWS: reply(buffer_reserve(&inbox, command->bytes + OVERREAD)); break;
    case DO_ADD_ROWS: take_rows(command); break;
    case DO_END_MATRIX: reply(matrix_end(command->address) ? command->address : NULL); break;
    case DO_FREE_MATRIX: matrix_free(command->address); break;
    case DO_RUN: run_in_chain(command, &totals); break;
    case DO_MULTIPLY: work_multiply(&command->tile); break;
    case DO_ROTATE: rotate_together(&command->tile, &totals); break;
    case DO_QUIT: break;
    }
}

void serve(void)
{
    Command command;
    do {
        await(&command);
        obey(&command);
    } while (command.verb != DO_QUIT);
}
