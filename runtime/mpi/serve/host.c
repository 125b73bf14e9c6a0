/* The ranks as places. Rank 0 is the host, and does its own share by calls. */
#include "runtime/mpi/serve/commands.h"

#include <string.h>

/* Clearing a whole command would take as long as sending a short one. */
static void tell_with(int rank, Command *command, Verb verb, void *address, size_t size)
{
    command->verb = verb;
    command->address = address;
    MPI_Send(command, (int)(offsetof(Command, order) + size), MPI_BYTE, rank, TAG_COMMAND, MPI_COMM_WORLD);
}

static void tell(int rank, Verb verb, void *address, size_t bytes, int peer)
{
    static Command command;
    command.bytes = bytes;
    command.peer = peer;
    tell_with(rank, &command, verb, address, 0);
}

static void *answer_of(int rank)
{
    void *answer;
    MPI_Recv((void *)&answer, sizeof answer, MPI_BYTE, rank, TAG_REPLY, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return answer;
}

static void *ask(int rank, Verb verb, void *address, size_t bytes)
{
    tell(rank, verb, address, bytes, HOST);
    return answer_of(rank);
}

static void *allocate(int rank, size_t bytes)
{
    return rank == HOST ? work_allocate(bytes) : ask(rank, DO_ALLOCATE, NULL, bytes);
}

static void release(int rank, void *memory)
{
    if (rank == HOST)
        work_release(memory);
    else
        tell(rank, DO_RELEASE, memory, 0, HOST);
}

static void copy(int to, void *target, int from, const void *source, size_t bytes)
{
    if (from != HOST)
        tell(from, DO_SEND, (void *)source, bytes, to);
    if (to != HOST)
        tell(to, DO_RECEIVE, target, bytes, from);
    if (to == from)
        memcpy(target, source, bytes);
    else if (from == HOST)
        transfer_out(source, bytes, to, TAG_DATA);
    else if (to == HOST)
        transfer_in(target, bytes, from, TAG_DATA);
}

static void *begin_matrix(int rank)
{
    return rank == HOST ? matrix_begin() : ask(rank, DO_BEGIN_MATRIX, NULL, 0);
}

/* Panels wait here for their ranks, so that the host can go on listing. */
static struct {
    Buffer buffer;
    size_t used;
    size_t most[MAX_PLACES]; /* that each rank can take at once */
} outbox;

static char *room_for_panel(int rank, size_t bytes)
{
    enum { LEAST_OUTBOX = 3 << 19 };
    if (bytes > outbox.most[rank])
        outbox.most[rank] = ask(rank, DO_EXPECT_ROWS, NULL, 2 * bytes) ? 2 * bytes : 0;
    if (outbox.used + bytes > outbox.buffer.bytes) {
        transfers_finish();
        outbox.used = 0;
        buffer_reserve(&outbox.buffer, MAX(bytes, LEAST_OUTBOX));
    }
    if (!outbox.most[rank] || !outbox.buffer.memory)
        return NULL;
    outbox.used += bytes;
    return (char *)outbox.buffer.memory + outbox.used - bytes;
}

static void add_rows(int rank, void *matrix, const Rows *rows)
{
    if (rank == HOST) {
        matrix_add(matrix, rows);
        return;
    }
    size_t entries = (size_t)rows->first[rows->count], first_bytes = (size_t)(rows->count + 1) * sizeof(long),
           value_bytes = entries * (size_t)rows->real_size,
           bytes = first_bytes + value_bytes + entries * sizeof(int32_t);
    char *panel = room_for_panel(rank, bytes);
    Command command = {.bytes = panel ? bytes : 0, .rows = {rows->count, rows->real_size}};
    tell_with(rank, &command, DO_ADD_ROWS, matrix, sizeof command.rows);
    if (!panel)
        return;
    memcpy(panel, rows->first, first_bytes);
    memcpy(panel + first_bytes, rows->values, value_bytes);
    memcpy(panel + first_bytes + value_bytes, rows->columns, entries * sizeof(int32_t));
    transfer_out(panel, bytes, rank, TAG_DATA);
}

static bool end_matrix(int rank, void *matrix)
{
    return rank == HOST ? matrix_end(matrix) : ask(rank, DO_END_MATRIX, matrix, 0) != NULL;
}

static void free_matrix(int rank, void *matrix)
{
    if (rank == HOST)
        matrix_free(matrix);
    else
        tell(rank, DO_FREE_MATRIX, matrix, 0, HOST);
}

/* All compute at once. Then the totals pass from piece to piece, and come back. */
static void run(const Order *orders, int count, Totals *totals)
{
    static Command commands[MAX_PIECES];
    transfers_finish();
    for (int i = 0; i < count; i++) {
        commands[i].verb = DO_RUN;
        commands[i].peer = i ? orders[i - 1].place : HOST;
        commands[i].next = i + 1 < count ? orders[i + 1].place : HOST;
        commands[i].order = orders[i];
        if (orders[i].place != HOST)
            transfer_out(&commands[i],
                         offsetof(Command, order.data) +
                             (size_t)orders[i].vector_count * sizeof *orders->data,
                         orders[i].place, TAG_COMMAND);
    }
    if (orders[0].place != HOST)
        MPI_Send(totals, sizeof *totals, MPI_BYTE, orders[0].place, TAG_TOTALS, MPI_COMM_WORLD);
    for (int i = 0; i < count; i++)
        if (orders[i].place == HOST)
            run_in_chain(&commands[i], totals);
    if (orders[count - 1].place != HOST)
        MPI_Recv(totals, sizeof *totals, MPI_BYTE, orders[count - 1].place, TAG_TOTALS, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    transfers_finish();
}

static void multiply(const Tile *tile)
{
    if (tile->place == HOST)
        work_multiply(tile);
    else
        tell_with(tile->place, &(Command){.tile = *tile}, DO_MULTIPLY, NULL, sizeof *tile);
}

static bool rotate(const Tile *product, Totals *totals)
{
    int count;
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    for (int rank = 1; rank < count; rank++)
        tell_with(rank, &(Command){.tile = *product}, DO_ROTATE, NULL, sizeof *product);
    return rotate_together(product, totals);
}

const Places *ranks_as_places(int count)
{
    static Places ranks = {
        "mpi",        HOST,     0,          false,       allocate, release, copy, transfers_finish,
        begin_matrix, add_rows, end_matrix, free_matrix, run,      multiply};
    ranks.count = MIN(count, MAX_PLACES);
    ranks.may_gain = count > 1;
    ranks.rotate = count > 2 ? rotate : NULL; /* two ranks send the same bytes either way */
    return &ranks;
}

void dismiss_ranks(int count)
{
    for (int rank = 1; rank < count; rank++)
        tell(rank, DO_QUIT, NULL, 0, HOST);
}
