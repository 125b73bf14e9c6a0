/* Migration: items change ranks, and the indices that name them follow. */
#include "runtime/mpi/move.h"
#include "runtime/mpi/entries.h"
#include "runtime/mpi/exchange.h"

struct splift_move {
    splift_layout *before, *after;
    Exchange exchange;
    int *places;
};

static splift_status plan(splift_move *move, Destination *destination, const void *context)
{
    const Ranks *ranks = &move->before->ranks;
    int64_t count = move->before->own.count;
    move->places = GET(int, count);
    splift_status status = agree_on_memory(ranks, exchange_init(&move->exchange, ranks) && move->places);
    if (status)
        return status;
    for (int64_t item = 0; item < count; item++)
        move->places[item] = destination(context, item);
    exchange_plan(&move->exchange, count, move->places);
    return splift_layout_new(ranks->comm, move->exchange.in.total, &move->after);
}

splift_status move_new(const Ranks *ranks, int64_t count, Destination *destination, const void *context,
                       splift_move **result)
{
    splift_move *move = GET_ZEROED(splift_move, 1);
    splift_status status = agree_on_memory(ranks, move);
    status = status ? status : splift_layout_new(ranks->comm, count, &move->before);
    status = status ? status : plan(move, destination, context);
    if (status)
        splift_move_free(move);
    *result = status ? NULL : move;
    return status;
}

void splift_move_free(splift_move *move)
{
    if (!move)
        return;
    splift_layout_free(move->before);
    splift_layout_free(move->after);
    exchange_release(&move->exchange);
    memory_put(move->places);
    memory_put(move);
}

typedef struct {
    const splift_layout *layout;
    const int64_t *indices;
    int64_t stride;
} Alignment;

static int owner_of_item(const void *context, int64_t item)
{
    const Alignment *alignment = context;
    return splift_layout_owner(alignment->layout, alignment->indices[item * alignment->stride]);
}

static splift_status check_alignment(Alignment alignment, int64_t count)
{
    splift_status status = check_array(count, alignment.indices);
    for (int64_t item = 0; !status && item < count; item++)
        status = check_indices("element", 1, alignment.indices + item * alignment.stride,
                               alignment.layout->length);
    return status;
}

splift_status splift_move_to_owners(const splift_layout *layout, int64_t count, const int64_t *indices,
                                    int64_t stride, splift_move **result)
{
    Alignment alignment = {layout, indices, stride};
    splift_status status = agree(&layout->ranks, check_alignment(alignment, count));
    *result = NULL;
    return status ? status : move_new(&layout->ranks, count, owner_of_item, &alignment, result);
}

const splift_layout *splift_move_layout(const splift_move *move)
{
    return move->after;
}

splift_status splift_move_array(splift_move *move, size_t size, const void *from, void *to)
{
    const Ranks *ranks = &move->before->ranks;
    int64_t count = move->before->own.count;
    splift_status status = check_size(ranks, size);
    status = status ? status : agree(ranks, check_array(count, from));
    status = status ? status : agree(ranks, check_array(move->after->own.count, to));
    if (status)
        return status;
    void *out = memory_get((size_t)count * size);
    if (!(status = agree_on_memory(ranks, out)))
        exchange_run(&move->exchange, count, move->places, size, from, out, to);
    memory_put(out);
    return status;
}

/* Each receiver tells the senders what it calls their items. */
static splift_status learn_numbers(splift_move *move, int64_t *numbers)
{
    splift_span after = move->after->own;
    int64_t *in = GET(int64_t, after.count), *out = GET(int64_t, move->before->own.count);
    splift_status status = agree_on_memory(&move->before->ranks, numbers && in && out);
    if (!status) {
        for (int64_t i = 0; i < after.count; i++)
            in[i] = after.first + i;
        exchange_start_back(&move->exchange, sizeof *in, in, out);
        exchange_finish(&move->exchange);
        for (int64_t i = 0; i < move->before->own.count; i++)
            numbers[i] = out[move->places[i]];
    }
    memory_put(in);
    memory_put(out);
    return status;
}

splift_status splift_move_renumber(splift_move *move, int64_t count, int64_t *indices)
{
    splift_schedule *schedule;
    splift_status status = splift_inspect(move->before, count, NULL, indices, &schedule);
    if (status)
        return status;
    splift_loop loop = splift_schedule_loop(schedule);
    int64_t *numbers = GET(int64_t, move->before->own.count + loop.halo);
    status = learn_numbers(move, numbers);
    status = status ? status : splift_gather_begin(schedule, numbers, sizeof *numbers);
    splift_gather_end(schedule);
    for (int64_t k = 0; !status && k < count; k++)
        indices[k] = numbers[loop.indices[k]];
    memory_put(numbers);
    splift_schedule_free(schedule);
    return status;
}
