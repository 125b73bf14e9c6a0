/* What a loop reads through indices, and which parts of that each piece needs. */
#include "runtime/remote/inspector.h"

/* Needs are noted by grains of a table. */
enum { GRAIN = 64 };

static Range reach_of(const Call *call, int access)
{
    const Reach *reach = &call->plan->survey.reach[access];
    return reach->count ? (Range){call->base[access] + reach->ranges[0].begin,
                                  call->base[access] + reach->ranges[reach->count - 1].end}
                        : (Range){0};
}

Range hull_with(const Call *call, unsigned flag)
{
    Range hull = {0};
    for (int k = 0; k < call->code->AT(access_count); k++)
        if (flags_of(call, k) & flag && bytes_in(reach_of(call, k)))
            range_widen(&hull, reach_of(call, k));
    return hull;
}

Range table_of(const Call *call, Vector vector)
{
    return call->code->AT(product) ? hull_with(call, AT(operand)) : reach_of(call, vector.AT(number));
}

bool to_columns(const Inspector *inspector, int32_t *columns, const long *addresses, long count, long origin)
{
    long stray = 0;
    for (long i = 0, shift = inspector->shift; i < count; i++) {
        stray |= addresses[i] - origin;
        columns[i] = (int32_t)((addresses[i] - origin) >> shift);
    }
    return stray % inspector->size == 0;
}

void mark_grains(char *marks, const int32_t *columns, long count)
{
    for (long i = 0; i < count; i++)
        marks[(uint32_t)columns[i] / GRAIN] = true;
}

static bool join_marks(const char *marks, long bytes, long grain_bytes, long gap, Needs *needs)
{
    needs->count = 0;
    for (long at = 0; at < bytes; at += grain_bytes) {
        if (!*marks++)
            continue;
        bool joins = needs->count && at - needs->runs[needs->count - 1].end <= gap;
        if (!joins && needs->count == MAX_RUNS)
            return false;
        if (!joins)
            needs->runs[needs->count++].begin = at;
        needs->runs[needs->count - 1].end = MIN(at + grain_bytes, bytes);
    }
    return true;
}

/* A message costs as much as some pages of its contents. */
void note_needs(const Inspector *inspector, const char *marks, Range table, int piece, int vector)
{
    Needs *needs = &inspector->spread->needs[piece * inspector->spread->vector_count + vector];
    for (long gap = PAGE; !join_marks(marks, bytes_in(table), (long)GRAIN * inspector->size, gap, needs);)
        gap *= 2;
}

static long grains_in(const Inspector *inspector, Range table)
{
    return bytes_in(table) / inspector->size / GRAIN + 1;
}

bool make_tables(Inspector *inspector, Range largest)
{
    Spread *spread = inspector->spread;
    inspector->grains = grains_in(inspector, largest);
    inspector->marks = GET_ZEROED(char, spread->split.count * inspector->grains);
    spread->needs = GET_ZEROED(Needs, spread->split.count * spread->vector_count);
    spread->columns = GET_ZEROED(void *, spread->split.count * spread->vector_count);
    return inspector->marks && spread->needs && spread->columns && bytes_in(largest) > 0 &&
           bytes_in(largest) / inspector->size < MOST_ELEMENTS;
}
