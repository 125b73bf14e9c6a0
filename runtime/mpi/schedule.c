/* The inspector and the executor. A rank's row pointers are its own, so one pass over them and the indices
   finds all that must travel, and one exchange tells the owners. */
#include "runtime/mpi/schedule.h"
#include "runtime/mpi/entries.h"
#include "runtime/mpi/index_set.h"

#include <string.h>

static void requests_release(Requests *requests)
{
    exchange_release(&requests->exchange);
    memory_put(requests->places);
    memory_put(requests->positions);
    buffer_release(&requests->out);
    buffer_release(&requests->in);
    *requests = (Requests){0};
}

/* Leaves the indices in `out`, in the order in which they went. */
static splift_status requests_make(const splift_schedule *schedule, int64_t count, const int64_t *indices,
                                   Requests *requests)
{
    const Ranks *ranks = &schedule->ranks;
    Exchange *exchange = &requests->exchange;
    int64_t *out = buffer_reserve(&requests->out, (size_t)count * sizeof *out);
    requests->places = GET(int, count);
    splift_status status =
        agree_on_memory(ranks, exchange_init(exchange, ranks) && indices && out && requests->places);
    if (status)
        return status;
    for (int64_t i = 0; i < count; i++)
        requests->places[i] = splift_layout_owner(schedule->layout, indices[i]);
    exchange_plan(exchange, count, requests->places);
    int64_t *in = buffer_reserve(&requests->in, (size_t)exchange->in.total * sizeof *in);
    requests->positions = GET(int32_t, exchange->in.total);
    if ((status = agree_on_memory(ranks, in && requests->positions)))
        return status;
    exchange_run(exchange, count, requests->places, sizeof *in, indices, out, in);
    for (int64_t i = 0; i < exchange->in.total; i++)
        requests->positions[i] = (int32_t)span_position(schedule->layout->own, in[i]);
    return SPLIFT_OK;
}

/* Lists the rows, and collects the indices of other ranks' elements. */
static bool survey(splift_schedule *schedule, int64_t rows, const int64_t *starts, const int64_t *indices,
                   IndexSet *halo)
{
    splift_span own = schedule->layout->own;
    int32_t *listed = schedule->rows;
    int64_t boundary = rows;
    for (int32_t row = 0; row < rows; row++) {
        bool is_interior = true;
        for (int64_t k = starts ? starts[row] : row; k < (starts ? starts[row + 1] : row + 1); k++) {
            if (span_has(own, indices[k]))
                continue;
            is_interior = false;
            if (!index_set_add(halo, indices[k]))
                return false;
        }
        listed[is_interior ? schedule->interior++ : --boundary] = row;
    }
    for (int64_t last = rows - 1; boundary < last; boundary++, last--) {
        int32_t row = listed[boundary];
        listed[boundary] = listed[last];
        listed[last] = row;
    }
    return true;
}

static splift_status localize(splift_schedule *schedule, int64_t rows, const int64_t *starts,
                              const int64_t *indices)
{
    splift_span own = schedule->layout->own;
    IndexSet halo = {0};
    schedule->indices = GET(int32_t, schedule->count);
    schedule->rows = GET(int32_t, rows);
    bool has_memory = schedule->indices && schedule->rows && survey(schedule, rows, starts, indices, &halo);
    int64_t *list = schedule->halo_indices = has_memory ? index_set_list(&halo) : NULL;
    splift_status status = requests_make(schedule, halo.count, list, &schedule->halo);
    if (!status && list) {
        for (int64_t i = 0; i < halo.count; i++)
            *index_set_number(&halo, list[i]) = (int32_t)own.count + schedule->halo.places[i];
        memcpy(list, schedule->halo.out.memory, (size_t)halo.count * sizeof *list);
        for (int64_t k = 0; k < schedule->count; k++)
            schedule->indices[k] = span_has(own, indices[k]) ? (int32_t)span_position(own, indices[k])
                                                             : *index_set_number(&halo, indices[k]);
    }
    index_set_release(&halo);
    return status;
}

static splift_status check_loop(const splift_layout *layout, int64_t rows, const int64_t *starts,
                                const int64_t *indices)
{
    splift_status status = starts ? check_starts(rows, starts) : SPLIFT_OK;
    if (!status && starts && starts[0])
        return fail(SPLIFT_INVALID, "the first row does not start at zero");
    return status ? status : check_indices("element", starts ? starts[rows] : rows, indices, layout->length);
}

splift_status splift_inspect(const splift_layout *layout, int64_t rows, const int64_t *starts,
                             const int64_t *indices, splift_schedule **result)
{
    splift_schedule *schedule = GET(splift_schedule, 1);
    splift_status status = agree(&layout->ranks, check_loop(layout, rows, starts, indices));
    *result = NULL;
    if (status || (status = agree_on_memory(&layout->ranks, schedule))) {
        memory_put(schedule);
        return status;
    }
    *schedule = (splift_schedule){ranks_join(layout->ranks.comm), layout, starts ? starts[rows] : rows,
                                  .largest_size = sizeof(double)};
    if ((status = localize(schedule, rows, starts, indices)))
        splift_schedule_free(schedule);
    else
        *result = schedule;
    return status;
}

splift_loop splift_schedule_loop(const splift_schedule *schedule)
{
    return (splift_loop){schedule->halo.exchange.out.total, schedule->indices, schedule->rows,
                         schedule->interior};
}

void schedule_forget_loop(splift_schedule *schedule)
{
    memory_put(schedule->indices);
    memory_put(schedule->rows);
    memory_put(schedule->halo_indices);
    memory_put(schedule->halo.places);
    buffer_release(&schedule->halo.out);
    schedule->indices = schedule->rows = schedule->halo.places = NULL;
    schedule->halo_indices = NULL;
}

void splift_schedule_free(splift_schedule *schedule)
{
    if (!schedule)
        return;
    splift_gather_end(schedule);
    schedule_forget_loop(schedule);
    requests_release(&schedule->halo);
    requests_release(&schedule->terms);
    ranks_leave(&schedule->ranks);
    memory_put(schedule);
}

static inline void start_gather(Requests *halo, const char *own, void *to, size_t size)
{
    char *packed = halo->in.memory;
    exchange_finish(&halo->exchange);
    for (int64_t i = 0; i < halo->exchange.in.total; i++)
        memcpy(packed + (size_t)i * size, own + (size_t)halo->positions[i] * size, size);
    exchange_start_back(&halo->exchange, size, packed, to);
}

void gather_begin_apart(splift_schedule *schedule, const double *own, double *halo)
{
    start_gather(&schedule->halo, (const char *)own, halo, sizeof *own);
}

/* All ranks come here together, as they give the same size. The old buffer outlives a failure. */
static splift_status widen(splift_schedule *schedule, size_t size)
{
    Buffer wider = {0};
    splift_gather_end(schedule);
    splift_status status = check_size(&schedule->ranks, size);
    if (!status)
        status = agree_on_memory(&schedule->ranks,
                                 buffer_reserve(&wider, (size_t)schedule->halo.exchange.in.total * size));
    buffer_release(status ? &wider : &schedule->halo.in);
    if (!status) {
        schedule->halo.in = wider;
        schedule->largest_size = size;
    }
    return status;
}

splift_status splift_gather_begin(splift_schedule *schedule, void *array, size_t size)
{
    splift_status status = size > schedule->largest_size ? widen(schedule, size) : SPLIFT_OK;
    if (status)
        return status;
    void *halo = (char *)array + (size_t)schedule->layout->own.count * size;
    if (size == sizeof(double))
        gather_begin_apart(schedule, array, halo);
    else
        start_gather(&schedule->halo, array, halo, size);
    return SPLIFT_OK;
}

void splift_gather_end(splift_schedule *schedule)
{
    exchange_finish(&schedule->halo.exchange);
}

static splift_status request_terms(splift_schedule *schedule)
{
    splift_span own = schedule->layout->own;
    int64_t *indices = GET(int64_t, schedule->count);
    for (int64_t k = 0; indices && k < schedule->count; k++) {
        int32_t local = schedule->indices[k];
        indices[k] = local < own.count ? span_index(own, local) : schedule->halo_indices[local - own.count];
    }
    splift_status status = requests_make(schedule, schedule->count, indices, &schedule->terms);
    memory_put(indices);
    if (status)
        requests_release(&schedule->terms);
    return status;
}

static void send_and_add(Requests *requests, double *vector)
{
    const double *in = requests->in.memory;
    exchange_start(&requests->exchange, sizeof *in, requests->out.memory, requests->in.memory);
    exchange_finish(&requests->exchange);
    for (int64_t i = 0; i < requests->exchange.in.total; i++)
        vector[requests->positions[i]] += in[i];
}

static void scatter_freely(splift_schedule *schedule, const double *terms, double *vector)
{
    int64_t own = schedule->layout->own.count;
    double *sums = schedule->halo.out.memory;
    memset(sums, 0, (size_t)schedule->halo.exchange.out.total * sizeof *sums);
    for (int64_t k = 0; k < schedule->count; k++) {
        int32_t local = schedule->indices[k];
        *(local < own ? &vector[local] : &sums[local - own]) += terms[k];
    }
    send_and_add(&schedule->halo, vector);
}

splift_status splift_scatter_add(splift_schedule *schedule, const double *terms, double *vector,
                                 splift_order order)
{
    splift_gather_end(schedule);
    if (order == SPLIFT_ANY_ORDER) {
        scatter_freely(schedule, terms, vector);
        return SPLIFT_OK;
    }
    splift_status status = schedule->terms.places ? SPLIFT_OK : request_terms(schedule);
    if (status)
        return status;
    double *out = schedule->terms.out.memory;
    for (int64_t k = 0; k < schedule->count; k++)
        out[schedule->terms.places[k]] = terms[k];
    send_and_add(&schedule->terms, vector);
    return SPLIFT_OK;
}
