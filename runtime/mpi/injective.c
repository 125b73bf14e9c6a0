/* The injectivity test of Kessler, "Applicability of Program Comprehension to Sparse Matrix Computations",
   for distributed memory: a parallel sort brings equal values side by side. */
#include "runtime/mpi/cuts.h"
#include "runtime/mpi/exchange.h"
#include "runtime/mpi/index_set.h"

#include <string.h>

typedef struct {
    int64_t *values, count;
    int64_t least; /* of all ranks */
    int64_t repeats, least_repeated;
} Sorting;

/* A value then travels once from each rank at most, so that many equal ones cannot swamp their receiver. */
static void sort_and_drop_repeats(Sorting *sorting)
{
    int64_t *values = sorting->values, kept = 0;
    sort_indices(values, sorting->count);
    for (int64_t i = 0; i < sorting->count; i++) {
        if (kept && values[kept - 1] == values[i])
            sorting->least_repeated = MIN(sorting->least_repeated, values[i]);
        else
            values[kept++] = values[i];
    }
    sorting->repeats += sorting->count - kept;
    sorting->count = kept;
}

static uint64_t key_of(const Sorting *sorting, int64_t value)
{
    return (uint64_t)value - (uint64_t)sorting->least;
}

static void read_values(const void *context, int64_t first, int count, Key *keys)
{
    const Sorting *sorting = context;
    for (int i = 0; i < count; i++)
        keys[i] = (Key){0, key_of(sorting, sorting->values[first + i])};
}

static splift_status choose_ranks(const Ranks *ranks, Sorting *sorting, int *places)
{
    int64_t most[] = {INT64_MIN, INT64_MIN};
    if (sorting->count) {
        most[0] = ~sorting->values[0];
        most[1] = sorting->values[sorting->count - 1];
    }
    MPI_Allreduce(MPI_IN_PLACE, most, 2, MPI_INT64_T, MPI_MAX, ranks->comm);
    sorting->least = ~most[0];
    uint64_t *cuts = GET(uint64_t, ranks->size);
    Keys keys = {sorting->count, read_values, sorting, 1, key_of(sorting, most[1])};
    splift_status status = agree_on_memory(ranks, cuts);
    status = status ? status : find_cuts(ranks, &keys, ranks->size, cuts);
    for (int64_t i = 0; !status && i < sorting->count; i++)
        places[i] = part_of_key(cuts, ranks->size, key_of(sorting, sorting->values[i]));
    memory_put(cuts);
    return status;
}

/* Sorted values are already in the order of their receivers. */
static splift_status send_to_ranges(const Ranks *ranks, Sorting *sorting)
{
    Exchange exchange;
    int *places = GET(int, sorting->count);
    splift_status status = agree_on_memory(ranks, exchange_init(&exchange, ranks) && places);
    status = status ? status : choose_ranks(ranks, sorting, places);
    if (!status)
        exchange_plan(&exchange, sorting->count, places);
    memory_put(places);
    int64_t *received = GET(int64_t, exchange.in.total);
    status = status ? status : agree_on_memory(ranks, received);
    if (!status) {
        exchange_start(&exchange, sizeof *received, sorting->values, received);
        exchange_finish(&exchange);
    }
    memory_put(sorting->values);
    sorting->values = received;
    sorting->count = exchange.in.total;
    exchange_release(&exchange);
    return status;
}

splift_status splift_is_injective(MPI_Comm comm, int64_t count, const int64_t *values, bool *is_injective,
                                  int64_t *repeated)
{
    Ranks ranks = ranks_join(comm);
    splift_status status = agree(&ranks, check_array(count, values));
    Sorting sorting = {GET(int64_t, status ? 0 : count), count, .least_repeated = INT64_MAX};
    status = status ? status : agree_on_memory(&ranks, sorting.values);
    if (!status) {
        if (count)
            memcpy(sorting.values, values, (size_t)count * sizeof *values);
        sort_and_drop_repeats(&sorting);
        status = send_to_ranges(&ranks, &sorting);
    }
    if (!status) {
        sort_and_drop_repeats(&sorting);
        *is_injective = ranks_total(&ranks, sorting.repeats) == 0;
        MPI_Allreduce(MPI_IN_PLACE, &sorting.least_repeated, 1, MPI_INT64_T, MPI_MIN, ranks.comm);
        if (repeated && !*is_injective)
            *repeated = sorting.least_repeated;
    }
    memory_put(sorting.values);
    ranks_leave(&ranks);
    return status;
}
