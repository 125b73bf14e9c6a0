#include "runtime/mpi/entries.h"
#include "runtime/mpi/exchange.h"

#include <inttypes.h>
#include <stdlib.h>

enum { ROUND = 8192 };

typedef struct {
    const Ranks *ranks;
    const Source *source;
    OwnerOf *owner_of;
    const void *context;
    Lines *lines;
    Exchange exchange;
    Entry *batch, *out;
    int *places;
    Buffer in;
} Assembly;

typedef void Sink(Lines *lines, const Entry *entry);

static int64_t line_of(const Lines *lines, const Entry *entry)
{
    return span_position(lines->span, lines->by_columns ? entry->column : entry->row);
}

/* Counts two places on, so that placing, which advances the next place, leaves the starts behind. */
static void count_entry(Lines *lines, const Entry *entry)
{
    lines->starts[line_of(lines, entry) + 2]++;
}

static void place_entry(Lines *lines, const Entry *entry)
{
    int64_t at = lines->starts[line_of(lines, entry) + 1]++;
    lines->indices[at] = lines->by_columns ? entry->row : entry->column;
    lines->values[at] = entry->value;
    if (lines->orders)
        lines->orders[at] = entry->order;
}

/* Sinks what this rank keeps, and returns how many entries of the batch are left to send. */
static int sift_batch(Assembly *assembly, int count, Sink *sink)
{
    int left = 0;
    for (const Entry *entry = assembly->batch; entry < assembly->batch + count; entry++) {
        int owner = assembly->owner_of(assembly->context, entry);
        if (owner == assembly->ranks->rank) {
            sink(assembly->lines, entry);
            continue;
        }
        assembly->places[left] = owner;
        assembly->batch[left++] = *entry;
    }
    return left;
}

static splift_status deliver(Assembly *assembly, Sink *sink)
{
    const Source *source = assembly->source;
    Exchange *exchange = &assembly->exchange;
    int64_t most = source->count;
    MPI_Allreduce(MPI_IN_PLACE, &most, 1, MPI_INT64_T, MPI_MAX, assembly->ranks->comm);
    for (int64_t first = 0; first < most; first += ROUND) {
        int count = (int)MAX(0, MIN(ROUND, source->count - first));
        if (count)
            source->read(source->context, first, count, assembly->batch);
        count = sift_batch(assembly, count, sink);
        exchange_plan(exchange, count, assembly->places);
        Entry *in = buffer_reserve(&assembly->in, (size_t)exchange->in.total * sizeof *in);
        splift_status status = agree_on_memory(assembly->ranks, in);
        if (status)
            return status;
        exchange_run(exchange, count, assembly->places, sizeof *in, assembly->batch, assembly->out, in);
        for (int64_t i = 0; i < exchange->in.total; i++)
            sink(assembly->lines, &in[i]);
    }
    return SPLIFT_OK;
}

static splift_status make_room(const Ranks *ranks, Lines *lines, bool needs_orders)
{
    for (int64_t line = 0; line < lines->span.count; line++)
        lines->starts[line + 2] += lines->starts[line + 1];
    int64_t count = lines->starts[lines->span.count + 1];
    splift_status status = agree(ranks, check_count(count));
    if (status)
        return status;
    lines->indices = GET(int64_t, count);
    lines->values = GET(double, count);
    lines->orders = needs_orders ? GET(int64_t, count) : NULL;
    return agree_on_memory(ranks, lines->indices && lines->values && (lines->orders || !needs_orders));
}

typedef struct {
    int64_t key, order, index;
    double value;
} Sortable;

static int compare_sortables(const void *first, const void *second)
{
    const Sortable *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : (a->order > b->order) - (a->order < b->order);
}

static Sortable sortable_at(const Lines *lines, const int64_t *keys, int64_t at)
{
    return (Sortable){keys[at], lines->orders ? lines->orders[at] : 0, lines->indices[at], lines->values[at]};
}

static bool sort_line(Lines *lines, const int64_t *keys, int64_t first, int64_t end, Buffer *scratch)
{
    int64_t ascending = first + 1;
    while (ascending < end && keys[ascending - 1] < keys[ascending])
        ascending++;
    if (ascending >= end)
        return true;
    Sortable *items = buffer_reserve(scratch, (size_t)(end - first) * sizeof *items);
    if (!items)
        return false;
    for (int64_t at = first; at < end; at++)
        items[at - first] = sortable_at(lines, keys, at);
    qsort(items, (size_t)(end - first), sizeof *items, compare_sortables);
    for (int64_t at = first; at < end; at++) {
        lines->indices[at] = items[at - first].index;
        lines->values[at] = items[at - first].value;
        if (lines->orders)
            lines->orders[at] = items[at - first].order;
    }
    return true;
}

static bool sort_lines(Lines *lines, Arrangement arrangement)
{
    const int64_t *keys =
        arrangement == ENTRIES_KEEP_ORDER && !lines->by_columns ? lines->orders : lines->indices;
    Buffer scratch = {0};
    bool has_memory = true;
    for (int64_t line = 0; has_memory && line < lines->span.count; line++)
        has_memory = sort_line(lines, keys, lines->starts[line], lines->starts[line + 1], &scratch);
    buffer_release(&scratch);
    return has_memory;
}

static void add_repeats(Lines *lines)
{
    int64_t kept = 0;
    for (int64_t line = 0, at = 0; line < lines->span.count; line++) {
        for (; at < lines->starts[line + 1]; at++) {
            if (kept > lines->starts[line] && lines->indices[kept - 1] == lines->indices[at]) {
                lines->values[kept - 1] += lines->values[at];
            } else {
                lines->indices[kept] = lines->indices[at];
                lines->values[kept++] = lines->values[at];
            }
        }
        lines->starts[line + 1] = kept;
    }
    memory_put(lines->orders);
    lines->orders = NULL;
}

/* Entries travel twice, to be counted and to be placed, so that none is held anywhere but in its place. */
splift_status assemble(const Ranks *ranks, const Source *source, OwnerOf *owner_of, const void *context,
                       Lines *lines)
{
    splift_status status = agree(ranks, check_count(lines->span.count));
    if (status)
        return status;
    int64_t round = MIN(ROUND, source->count);
    Assembly assembly = {ranks,
                         source,
                         owner_of,
                         context,
                         lines,
                         .batch = GET(Entry, round),
                         .out = GET(Entry, round),
                         .places = GET(int, round)};
    lines->starts = GET_ZEROED(int64_t, lines->span.count + 2);
    status = agree_on_memory(ranks, exchange_init(&assembly.exchange, ranks) && assembly.batch &&
                                        assembly.out && assembly.places && lines->starts);
    status = status ? status : deliver(&assembly, count_entry);
    status = status ? status : make_room(ranks, lines, source->arrangement != ENTRIES_ASCEND);
    status = status ? status : deliver(&assembly, place_entry);
    status = status ? status : agree_on_memory(ranks, sort_lines(lines, source->arrangement));
    if (!status && source->arrangement == ENTRIES_NEED_SORTING)
        add_repeats(lines);
    exchange_release(&assembly.exchange);
    buffer_release(&assembly.in);
    memory_put(assembly.batch);
    memory_put(assembly.out);
    memory_put(assembly.places);
    return status;
}

void lines_release(Lines *lines)
{
    memory_put(lines->starts);
    memory_put(lines->indices);
    memory_put(lines->orders);
    memory_put(lines->values);
    *lines = (Lines){0};
}

void lines_read(const void *context, int64_t first, int count, Entry *entries)
{
    const Lines *lines = context;
    int64_t at = lines->starts[0] + first, line = part_holding(lines->starts, lines->span.count, at);
    for (Entry *entry = entries; entry < entries + count; entry++, at++) {
        while (lines->starts[line + 1] <= at)
            line++;
        int64_t own = span_index(lines->span, line), other = lines->indices[at];
        *entry = (Entry){lines->by_columns ? other : own, lines->by_columns ? own : other,
                         lines->orders ? lines->orders[at] : at, lines->values[at]};
    }
}

splift_status check_starts(int64_t count, const int64_t *starts)
{
    splift_status status = check_count(count);
    if (status)
        return status;
    if (!starts || starts[0] < 0)
        return fail(SPLIFT_INVALID, "the starts of the rows are missing or negative");
    for (int64_t row = 0; row < count; row++)
        if (starts[row + 1] < starts[row])
            return fail(SPLIFT_INVALID, "a rank's row %" PRId64 " ends before it starts", row);
    return SPLIFT_OK;
}

splift_status check_indices(const char *what, int64_t count, const int64_t *indices, int64_t length)
{
    splift_status status = check_array(count, indices);
    if (status)
        return status;
    for (int64_t i = 0; i < count; i++)
        if (indices[i] < 0 || indices[i] >= length)
            return fail(SPLIFT_INVALID, "%s %" PRId64 " is out of range: there are %" PRId64, what,
                        indices[i], length);
    return SPLIFT_OK;
}
