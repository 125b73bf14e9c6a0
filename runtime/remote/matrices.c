/* Sends each place its rows of a product, panel by panel. */
#include "runtime/remote/inspector.h"
#include "runtime/schedule/schedule.h"
#include "runtime/system/modes.h"

/* A panel fits the second-level cache. */
enum { PANEL_ENTRIES = 24 << 10, COST_PER_ROW = 4 };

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
                mark_grains(inspector->marks + piece * inspector->grains, rows.columns,
                            rows.first[rows.count]);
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

bool spread_gather(Inspector *inspector)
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
bool spread_scatter(Inspector *inspector)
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
