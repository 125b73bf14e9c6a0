/* Walks a loop's entries once, sends each place its rows or its indices, and notes what those read. */
#include "runtime/packed/listing.h"
#include "runtime/remote/remote.h"
#include "runtime/system/modes.h"

#include <limits.h>
#include <string.h>

/* Needs are noted by grains of a table. A panel fits the second-level cache. */
enum { GRAIN = 64, PANEL_ENTRIES = 24 << 10, COST_PER_ROW = 4 };

typedef struct {
    Call *call;
    const Formula *formula;
    Spread *spread;
    int size, shift;
    Range table; /* of a product */
    long grains;
    char *marks; /* by piece, then grain */
    Listing listing;
    Buffer first, columns;
    Rows sorted; /* a scatter's entries by output */
} Inspector;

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

/* Returns whether every address is a whole number of elements from the origin. */
static bool to_columns(const Inspector *inspector, int32_t *columns, const long *addresses, long count,
                       long origin)
{
    long stray = 0;
    for (long i = 0, shift = inspector->shift; i < count; i++) {
        stray |= addresses[i] - origin;
        columns[i] = (int32_t)((addresses[i] - origin) >> shift);
    }
    return stray % inspector->size == 0;
}

static void mark(char *marks, const int32_t *columns, long count)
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
static void note_needs(const Inspector *inspector, const char *marks, Range table, int piece, int vector)
{
    Needs *needs = &inspector->spread->needs[piece * inspector->spread->vector_count + vector];
    for (long gap = PAGE; !join_marks(marks, bytes_in(table), (long)GRAIN * inspector->size, gap, needs);)
        gap *= 2;
}

static long grains_in(const Inspector *inspector, Range table)
{
    return bytes_in(table) / inspector->size / GRAIN + 1;
}

/* Null on failure. */
static const Job *list_entries(Inspector *inspector, Range blocks)
{
    _mm_setcsr(_mm_getcsr() & ~SSE_FLAGS);
    bool is_listed = list_blocks(inspector->call, &inspector->listing, blocks);
    inspector->spread->flags_raised |= _mm_getcsr() & SSE_FLAGS;
    return is_listed ? &inspector->listing.job : NULL;
}

/* These give the rows from a unit on, and return the unit that follows them, or zero on failure. */
static long rows_of_gather(Inspector *inspector, long from, long end, Rows *rows)
{
    const Survey *survey = &inspector->call->plan->survey;
    long to = from + 1;
    while (to < end && (to + 1 - from) * survey->block_size <= MAX_PANEL_ROWS &&
           survey->before[to].entries - survey->before[from].entries < PANEL_ENTRIES)
        to++;
    const Job *job = list_entries(inspector, (Range){from, to});
    if (!job)
        return 0;
    int count = (int)(job->AT(hi) - job->AT(lo));
    long *first = buffer_reserve(&inspector->first, (size_t)(count + 1) * sizeof(long));
    int32_t *columns = buffer_reserve(&inspector->columns, (size_t)job->AT(entries) * sizeof(int32_t));
    if (!first || !columns || count > MAX_PANEL_ROWS ||
        !to_columns(inspector, columns, job->AT(sources), job->AT(entries), inspector->table.begin))
        return 0;
    bool has_empty_rows = false;
    first[0] = 0;
    for (int row = 0; row < count; row++) {
        first[row + 1] = first[row] + job->AT(lengths)[row];
        has_empty_rows |= !job->AT(lengths)[row];
    }
    *rows = (Rows){count, inspector->size, first, columns, job->AT(values)};
    return has_empty_rows && has_trait(inspector->call, AT(needs_lengths)) ? 0 : to;
}

static long rows_of_scatter(Inspector *inspector, long from, long end, Rows *rows)
{
    const long *all = inspector->sorted.first;
    long *first = buffer_reserve(&inspector->first, (MAX_PANEL_ROWS + 1) * sizeof(long));
    if (!first)
        return 0;
    int count = 0;
    for (first[0] = 0; from + count < end && count < MAX_PANEL_ROWS && first[count] < 2L * PANEL_ENTRIES;
         count++)
        first[count + 1] = all[from + count + 1] - all[from];
    *rows = (Rows){count, inspector->size, first, inspector->sorted.columns + all[from],
                   inspector->sorted.values + all[from] * inspector->size};
    return from + count;
}

/* The places take turns, so that each packs a panel while the host lists the others'. */
static bool send_rows(Inspector *inspector, long (*rows_of)(Inspector *, long, long, Rows *), int table)
{
    Spread *spread = inspector->spread;
    Split at = spread->split;
    bool succeeds = true;
    for (int piece = 0; succeeds && piece < at.count; piece++)
        succeeds = (spread->matrices[piece] = places->begin_matrix(place_of(piece))) != NULL;
    for (bool goes_on = succeeds; goes_on && succeeds;) {
        goes_on = false;
        for (int piece = at.count; succeeds && piece-- > 0;) {
            Rows rows;
            long end = spread->split.bounds[piece + 1];
            if (at.bounds[piece] == end)
                continue;
            goes_on = succeeds = (at.bounds[piece] = rows_of(inspector, at.bounds[piece], end, &rows)) &&
                                 rows.first[rows.count] < MOST_ELEMENTS / 8;
            if (succeeds) {
                places->add_rows(place_of(piece), spread->matrices[piece], &rows);
                mark(inspector->marks + piece * inspector->grains, rows.columns, rows.first[rows.count]);
            }
        }
    }
    for (int piece = 0; succeeds && piece < at.count; piece++) {
        succeeds = places->end_matrix(place_of(piece), spread->matrices[piece]);
        note_needs(inspector, inspector->marks + piece * inspector->grains, inspector->table, piece, table);
    }
    return succeeds;
}

static long cost_of_blocks(const void *context, long block)
{
    const Survey *survey = context;
    return survey->before[block].entries + COST_PER_ROW * block * survey->block_size;
}

static long cost_of_rows(const void *first, long row)
{
    return ((const long *)first)[row] + COST_PER_ROW * row;
}

static bool make_tables(Inspector *inspector, Range largest)
{
    Spread *spread = inspector->spread;
    inspector->grains = grains_in(inspector, largest);
    inspector->marks = GET_ZEROED(char, spread->split.count * inspector->grains);
    spread->needs = GET_ZEROED(Needs, spread->split.count * spread->vector_count);
    spread->columns = GET_ZEROED(void *, spread->split.count * spread->vector_count);
    return inspector->marks && spread->needs && spread->columns && bytes_in(largest) > 0 &&
           bytes_in(largest) / inspector->size < MOST_ELEMENTS;
}

static bool spread_gather(Inspector *inspector)
{
    const Survey *survey = &inspector->call->plan->survey;
    Split *split = &inspector->spread->split;
    int table = 0;
    while (inspector->formula->AT(vectors)[table].AT(kind) != AT(of_table))
        table++;
    inspector->table = hull_with(inspector->call, AT(operand));
    split_units(split, blocks_before_end(survey), inspector->formula->AT(distribution), cost_of_blocks,
                survey);
    if (!make_tables(inspector, inspector->table) || !send_rows(inspector, rows_of_gather, table))
        return false;
    for (int piece = 0; piece <= split->count; piece++)
        split->bounds[piece] = block_start(inspector->call, split->bounds[piece]);
    return true;
}

/* Counts each output's entries, or with `values` puts them in their places. */
static bool deal(Inspector *inspector, long *next, int32_t *columns, char *values)
{
    const Survey *survey = &inspector->call->plan->survey;
    long origin = hull_with(inspector->call, AT(target)).begin, stray = 0;
    for (long block = 0; block < blocks_before_end(survey); block++) {
        const Job *job = list_entries(inspector, (Range){block, block + 1});
        if (!job)
            return false;
        for (long i = 0; i < job->AT(entries); i++) {
            long target = job->AT(targets)[i] - origin, source = job->AT(sources)[i] - inspector->table.begin,
                 at = next[target >> inspector->shift]++;
            stray |= target | source;
            if (!values)
                continue;
            columns[at] = (int32_t)(source >> inspector->shift);
            if (inspector->size == sizeof(double))
                ((int64_t *)values)[at] = ((const __splift_any_i64 *)job->AT(values))[i];
            else
                ((int32_t *)values)[at] = ((const __splift_any_i32 *)job->AT(values))[i];
        }
    }
    return stray % inspector->size == 0;
}

static bool note_gaps(Spread *spread, const long *first, long rows)
{
    long row = 0;
    while (row < rows && first[row] < first[row + 1])
        row++;
    if (row < rows && (spread->is_added = GET(char, rows)))
        for (long i = 0; i < rows; i++)
            spread->is_added[i] = (char)(first[i] < first[i + 1]);
    return row == rows || spread->is_added;
}

/* A stable sort by output makes it a gather with the same order of additions. */
static bool spread_scatter(Inspector *inspector)
{
    enum { SPARSEST = 16 };
    const Call *call = inspector->call;
    long rows = bytes_in(hull_with(call, AT(target))) / inspector->size,
         entries = call->plan->survey.before[blocks_before_end(&call->plan->survey)].entries;
    if (!rows || rows > SPARSEST * entries + PAGE)
        return false;
    long *first = GET_ZEROED(long, rows + 2);
    int32_t *columns = GET(int32_t, entries);
    char *values = GET(char, entries * inspector->size);
    inspector->sorted = (Rows){0, inspector->size, first, columns, values};
    inspector->table = has_trait(call, AT(uses_scratch)) ? (Range){0, call->end * inspector->size}
                                                         : hull_with(call, AT(operand));
    if (!first || !columns || !values || !deal(inspector, first + 2, NULL, NULL))
        return false;
    for (long row = 0; row < rows; row++)
        first[row + 2] += first[row + 1];
    if (!deal(inspector, first + 1, columns, values) || !note_gaps(inspector->spread, first, rows))
        return false;
    inspector->spread->vector_count = SCATTER_OPERAND + 1;
    split_units(&inspector->spread->split, rows, inspector->formula->AT(distribution), cost_of_rows, first);
    return make_tables(inspector, inspector->table) && send_rows(inspector, rows_of_scatter, SCATTER_OPERAND);
}

/* The survey of a single iteration of a flat loop gives its exact addresses. */
static void trace_picks(const Inspector *inspector, Range rows, long *addresses)
{
    const Formula *formula = inspector->formula;
    const Code *code = inspector->call->code;
    __splift_extent spans[MAX_ACCESSES];
    Job job = {.AT(spans) = spans};
    for (long row = rows.begin; row < rows.end; row++) {
        for (int k = 0; k < code->AT(access_count); k++)
            spans[k] = (__splift_extent){LONG_MAX, LONG_MIN};
        job.AT(lo) = row;
        job.AT(hi) = row + 1;
        code->AT(survey)(inspector->call->slots, &job);
        for (int s = 0; s < formula->AT(step_count); s++) {
            int table = formula->AT(steps)[s].AT(left);
            if (formula->AT(steps)[s].AT(operation) == AT(do_pick))
                addresses[(long)table * MAX_PANEL_ROWS + row - rows.begin] =
                    spans[formula->AT(vectors)[table].AT(number)].AT(first);
        }
    }
}

static bool send_picks(Inspector *inspector, int piece, char *marks)
{
    const Formula *formula = inspector->formula;
    Spread *spread = inspector->spread;
    long begin = spread->split.bounds[piece], end = spread->split.bounds[piece + 1];
    long *addresses =
        buffer_reserve(&inspector->listing.sources, sizeof(long) * MAX_PANEL_ROWS * MAX_VECTORS);
    int32_t *columns = buffer_reserve(&inspector->columns, sizeof(int32_t) * MAX_PANEL_ROWS);
    for (long at = begin; addresses && columns && at < end; at += MAX_PANEL_ROWS) {
        long count = MIN(MAX_PANEL_ROWS, end - at);
        trace_picks(inspector, (Range){at, at + count}, addresses);
        for (const __splift_step *step = formula->AT(steps);
             step < formula->AT(steps) + formula->AT(step_count); step++) {
            if (step->AT(operation) != AT(do_pick))
                continue;
            Range table = table_of(inspector->call, formula->AT(vectors)[step->AT(left)]);
            void **kept = &spread->columns[piece * spread->vector_count + step->AT(right)];
            *kept =
                *kept ? *kept : places->allocate(place_of(piece), (size_t)(end - begin) * sizeof *columns);
            if (!*kept || !to_columns(inspector, columns, addresses + (long)step->AT(left) * MAX_PANEL_ROWS,
                                      count, table.begin))
                return false;
            places->copy(place_of(piece), (int32_t *)*kept + (at - begin), HOST, columns,
                         (size_t)count * sizeof *columns);
            mark(marks + step->AT(left) * inspector->grains, columns, count);
            places->wait();
        }
    }
    return addresses && columns;
}

static bool spread_picks(Inspector *inspector)
{
    const Vector *vectors = inspector->formula->AT(vectors);
    Spread *spread = inspector->spread;
    Range largest = {0};
    for (int v = 0; v < spread->vector_count; v++)
        if (vectors[v].AT(kind) == AT(of_table))
            largest.end = MAX(largest.end, bytes_in(table_of(inspector->call, vectors[v])));
    split_like_matrix(&spread->split, inspector->call->end);
    bool succeeds = make_tables(inspector, largest);
    for (int piece = 0; succeeds && piece < spread->split.count; piece++) {
        char *marks = GET_ZEROED(char, spread->vector_count * inspector->grains);
        succeeds = marks && send_picks(inspector, piece, marks);
        for (int v = 0; succeeds && v < spread->vector_count; v++)
            if (vectors[v].AT(kind) == AT(of_table))
                note_needs(inspector, marks + v * inspector->grains, table_of(inspector->call, vectors[v]),
                           piece, v);
        memory_put(marks);
    }
    return succeeds;
}

static void release_inspector(Inspector *inspector)
{
    listing_release(&inspector->listing);
    buffer_release(&inspector->first);
    buffer_release(&inspector->columns);
    memory_put(inspector->marks);
    memory_put((void *)inspector->sorted.first);
    memory_put((void *)inspector->sorted.columns);
    memory_put((void *)inspector->sorted.values);
}

Spread *spread_build(Call *call, const Formula *formula)
{
    int size = formula->AT(real_size), product = call->code->AT(product);
    Inspector inspector = {call, formula, GET_ZEROED(Spread, 1), size, __builtin_ctz((unsigned)size)};
    if (!inspector.spread)
        return NULL;
    inspector.spread->vector_count = formula->AT(vector_count);
    bool succeeds = (product == AT(scatters) ? spread_scatter
                     : product               ? spread_gather
                                             : spread_picks)(&inspector);
    release_inspector(&inspector);
    if (succeeds) {
        split_remember(&inspector.spread->split);
        return inspector.spread;
    }
    spread_free(inspector.spread);
    return NULL;
}

void spread_free(Spread *spread)
{
    if (spread)
        orders_flush();
    for (int piece = 0; spread && piece < spread->split.count; piece++) {
        if (spread->matrices[piece])
            places->free_matrix(place_of(piece), spread->matrices[piece]);
        for (int v = 0; spread->columns && v < spread->vector_count; v++)
            if (spread->columns[piece * spread->vector_count + v])
                places->release(place_of(piece), spread->columns[piece * spread->vector_count + v]);
    }
    if (spread) {
        memory_put(spread->columns);
        memory_put(spread->needs);
        memory_put(spread->is_added);
    }
    memory_put(spread);
}
