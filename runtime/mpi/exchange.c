#include "runtime/mpi/exchange.h"

#include <string.h>

bool exchange_init(Exchange *exchange, const Ranks *ranks)
{
    size_t both = 2 * (size_t)ranks->size;
    *exchange = (Exchange){.ranks = *ranks,
                           .out.peers = GET(Peer, ranks->size),
                           .in.peers = GET(Peer, ranks->size),
                           .requests = GET(MPI_Request, both),
                           .counts = GET(int, both)};
    return exchange->out.peers && exchange->in.peers && exchange->requests && exchange->counts;
}

void exchange_release(Exchange *exchange)
{
    memory_put(exchange->out.peers);
    memory_put(exchange->in.peers);
    memory_put(exchange->requests);
    memory_put(exchange->counts);
    *exchange = (Exchange){0};
}

/* Turns the counts into starts. */
static void list_peers(Side *side, int *counts, int size)
{
    *side = (Side){.peers = side->peers};
    for (int rank = 0; rank < size; rank++) {
        int count = counts[rank];
        if (count)
            side->peers[side->peer_count++] = (Peer){rank, count};
        counts[rank] = (int)side->total;
        side->total += count;
    }
}

void exchange_plan(Exchange *exchange, int64_t count, int *places)
{
    int size = exchange->ranks.size, *out = exchange->counts, *in = out + size;
    memset(out, 0, (size_t)size * sizeof *out);
    for (int64_t i = 0; i < count; i++)
        out[places[i]]++;
    MPI_Alltoall(out, 1, MPI_INT, in, 1, MPI_INT, exchange->ranks.comm);
    list_peers(&exchange->out, out, size);
    list_peers(&exchange->in, in, size);
    for (int64_t i = 0; i < count; i++)
        places[i] = out[places[i]]++;
}

/* Items are counted rather than bytes, which might not fit an int. */
static void start(Exchange *exchange, size_t size, const Side *senders, char *to, const Side *receivers,
                  const char *from)
{
    MPI_Datatype item = MPI_INT64_T;
    if (size != sizeof(int64_t)) {
        MPI_Type_contiguous((int)size, MPI_BYTE, &item);
        MPI_Type_commit(&item);
    }
    MPI_Comm comm = exchange->ranks.comm;
    for (const Peer *peer = senders->peers; peer < senders->peers + senders->peer_count; peer++) {
        MPI_Irecv(to, peer->count, item, peer->rank, 0, comm, &exchange->requests[exchange->pending++]);
        to += (size_t)peer->count * size;
    }
    for (const Peer *peer = receivers->peers; peer < receivers->peers + receivers->peer_count; peer++) {
        MPI_Isend(from, peer->count, item, peer->rank, 0, comm, &exchange->requests[exchange->pending++]);
        from += (size_t)peer->count * size;
    }
    if (item != MPI_INT64_T)
        MPI_Type_free(&item);
}

void exchange_start(Exchange *exchange, size_t size, const void *out, void *in)
{
    start(exchange, size, &exchange->in, in, &exchange->out, out);
}

void exchange_start_back(Exchange *exchange, size_t size, const void *in, void *out)
{
    start(exchange, size, &exchange->out, out, &exchange->in, in);
}

void exchange_finish(Exchange *exchange)
{
    MPI_Waitall(exchange->pending, exchange->requests, MPI_STATUSES_IGNORE);
    exchange->pending = 0;
}

void exchange_run(Exchange *exchange, int64_t count, const int *places, size_t size, const void *items,
                  void *out, void *in)
{
    for (int64_t i = 0; i < count; i++)
        memcpy((char *)out + (size_t)places[i] * size, (const char *)items + (size_t)i * size, size);
    exchange_start(exchange, size, out, in);
    exchange_finish(exchange);
}
