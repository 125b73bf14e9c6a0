#include "runtime/packed/pack.h"

#include <stdlib.h>
#include <string.h>

enum { KNOWN = 256, SORTED_LENGTHS = 256, NARROW_WIDTH = UINT16_MAX + 1 };

static long length_of(const Rows *rows, int row)
{
    return rows->first[row + 1] - rows->first[row];
}

static void copy_value(char *to, long position, const Rows *rows, long entry)
{
    copy_real(to, position, rows->values, entry, rows->real_size);
}

static void *pool_copy(Pool *pool, const void *data, size_t bytes)
{
    void *copy = pool_get(pool, bytes);
    return copy ? memcpy(copy, data, bytes) : NULL;
}

/* Keeps one copy of each run of bytes that it remembers. */
typedef struct {
    char *bytes;
    size_t used;
    uint32_t known[KNOWN];
} Store;

/* Takes the `size` bytes at the store's end, and says where they are to be found. */
static size_t store_once(Store *store, size_t size)
{
    const char *fresh = store->bytes + store->used;
    uint64_t hash = size;
    for (size_t at = 0, word; at < size; at += sizeof word) {
        memcpy(&word, fresh + at, sizeof word);
        hash = (hash << 7 | hash >> 57) + word;
    }
    uint32_t *known = &store->known[hash * 0x9E3779B97F4A7C15U >> 56];
    if (*known + size > store->used || memcmp(store->bytes + *known, fresh, size) != 0) {
        *known = (uint32_t)store->used;
        store->used += size;
    }
    return *known;
}

/* Merges the rows of a slice into steps. Each takes the next offset of the row that has most left. Returns
   the number of steps, or -1 past `most`. */
static int merge_slice(const Rows *rows, int first_row, int most, Step *steps, char *values)
{
    long at[OFFSET_ROWS], end[OFFSET_ROWS];
    for (int lane = 0; lane < OFFSET_ROWS; lane++) {
        at[lane] = rows->first[MIN(first_row + lane, rows->count)];
        end[lane] = rows->first[MIN(first_row + lane + 1, rows->count)];
    }
    for (int count = 0;; count++) {
        int leader = 0;
        for (int lane = 1; lane < OFFSET_ROWS; lane++)
            leader = end[lane] - at[lane] > end[leader] - at[leader] ? lane : leader;
        if (at[leader] == end[leader] || count == most)
            return at[leader] == end[leader] ? count : -1;
        int32_t column = rows->columns[at[leader]] - leader;
        steps[count] = (Step){column - first_row - rows->columns[rows->first[0]], 0};
        memset(values + (size_t)count * OFFSET_ROWS * (size_t)rows->real_size, 0,
               OFFSET_ROWS * (size_t)rows->real_size);
        for (int lane = 0; lane < OFFSET_ROWS; lane++) {
            if (at[lane] < end[lane] && rows->columns[at[lane]] == column + lane) {
                steps[count].mask |= 1U << lane;
                copy_value(values, (long)count * OFFSET_ROWS + lane, rows, at[lane]++);
            }
        }
    }
}

typedef enum { PACKED, UNSUITED, NO_MEMORY } Outcome;

/* Suits rows whose steps are at least 60% full. It gives up as soon as those so far are not. */
static Outcome pack_offsets(const Rows *rows, Pool *pool, Buffer *scratch, Block *block)
{
    enum { GRACE = 40 };
    int slice_count = (rows->count + OFFSET_ROWS - 1) / OFFSET_ROWS;
    size_t step_size = OFFSET_ROWS * (size_t)rows->real_size;
    size_t most = (size_t)(rows->first[rows->count] - rows->first[0]) * 5 / 3 / OFFSET_ROWS + GRACE;
    char *space = buffer_reserve(scratch, most * (step_size + sizeof(Step)) +
                                              (size_t)slice_count * sizeof(OffsetSlice));
    if (!space)
        return NO_MEMORY;
    Store values = {space, 0, {0}}, steps = {space + most * step_size, 0, {0}};
    OffsetSlice *slices = (OffsetSlice *)(steps.bytes + most * sizeof(Step));
    long total = 0;
    for (int s = 0; s < slice_count; s++) {
        long entries = rows->first[MIN((s + 1) * OFFSET_ROWS, rows->count)] - rows->first[0];
        long allowed = entries * 5 / 3 / OFFSET_ROWS + (s + 1 < slice_count ? GRACE : 1) - total;
        Step *fresh = (Step *)(steps.bytes + steps.used);
        int count = allowed < 0 ? -1
                                : merge_slice(rows, s * OFFSET_ROWS, (int)MIN(allowed, UINT16_MAX), fresh,
                                              values.bytes + values.used);
        if (count < 0)
            return UNSUITED;
        slices[s] = (OffsetSlice){.step_count = (uint16_t)count};
        for (int i = 0; i < count; i++)
            slices[s].lanes |= (uint16_t)fresh[i].mask;
        slices[s].steps = (uint32_t)(store_once(&steps, (size_t)count * sizeof(Step)) / sizeof(Step));
        slices[s].values =
            (uint32_t)(store_once(&values, (size_t)count * step_size) / (size_t)rows->real_size);
        total += count;
    }
    *block =
        (Block){LAYOUT_OFFSETS, 1, rows->count, slice_count, .first_column = rows->columns[rows->first[0]]};
    block->value_count = (long)values.used / rows->real_size;
    block->slices = pool_copy(pool, slices, (size_t)slice_count * sizeof *slices);
    block->columns = pool_copy(pool, steps.bytes, steps.used);
    block->values = pool_copy(pool, values.bytes, values.used);
    return block->slices && block->columns && block->values ? PACKED : NO_MEMORY;
}

static bool rows_share_columns(const Rows *rows, int shared)
{
    if (rows->count % shared)
        return false;
    for (int row = 0; row < rows->count; row++) {
        size_t length = (size_t)length_of(rows, row);
        if (row % shared && (length != (size_t)length_of(rows, row - 1) ||
                             memcmp(rows->columns + rows->first[row], rows->columns + rows->first[row - 1],
                                    length * sizeof(int32_t)) != 0))
            return false;
    }
    return true;
}

static int compare_longer_first(const void *a, const void *b, void *rows)
{
    uint16_t first = *(const uint16_t *)a, second = *(const uint16_t *)b;
    long difference = length_of(rows, second) - length_of(rows, first);
    return difference ? (difference > 0) - (difference < 0) : first - second;
}

/* The first of each `shared` rows, longest first and otherwise in order, without the empty ones. */
static int sort_rows(const Rows *rows, int shared, uint16_t *order)
{
    int next[SORTED_LENGTHS + 1] = {0}, total = 0;
    for (int row = 0; row < rows->count; row += shared)
        next[MIN(length_of(rows, row), SORTED_LENGTHS)]++;
    int longest = next[SORTED_LENGTHS];
    for (int length = SORTED_LENGTHS; length >= 0; length--) {
        total += next[length];
        next[length] = total - next[length];
    }
    int with_entries = next[0];
    for (int row = 0; row < rows->count; row += shared)
        order[next[MIN(length_of(rows, row), SORTED_LENGTHS)]++] = (uint16_t)row;
    qsort_r(order, (size_t)longest, sizeof *order, compare_longer_first, (void *)rows);
    return with_entries;
}

static SortedSlice slice_of(const Rows *rows, const uint16_t *order, int lanes)
{
    SortedSlice slice = {.lanes = (uint8_t)lanes, .is_contiguous = true};
    for (int lane = 0; lane < LANES; lane++) {
        slice.row[lane] = order[lane < lanes ? lane : 0];
        slice.length[lane] = lane < lanes ? (uint32_t)length_of(rows, order[lane]) : 0;
        slice.is_contiguous &= lane >= lanes || order[lane] == order[0] + lane;
    }
    return slice;
}

#define SPECIALISED static inline __attribute__((always_inline))

SPECIALISED void set_column(const Block *block, long position, long column)
{
    if (block->layout == LAYOUT_NARROW)
        ((uint16_t *)block->columns)[position] = (uint16_t)(column - block->first_column);
    else
        ((uint32_t *)block->columns)[position] = (uint32_t)(column - block->first_column);
}

SPECIALISED void fill_step(const Rows *rows, const Block *block, const long *first, uint32_t step, int active,
                           long position)
{
#pragma GCC unroll 8
    for (int lane = 0; lane < active; lane++) {
        set_column(block, position + lane, rows->columns[first[lane] + step]);
        if (block->shared_rows != UNIFORM)
            copy_value((char *)block->values, position * block->shared_rows + lane, rows, first[lane] + step);
    }
}

/* On copies, whose kind is known and which no store can be thought to change. */
SPECIALISED long fill_as(Rows rows, int real_size, Block block, Layout layout, const SortedSlice *slice,
                         long position)
{
    long first[LANES];
    int active = slice->lanes;
    rows.real_size = real_size;
    block.layout = layout;
    for (int lane = 0; lane < LANES; lane++)
        first[lane] = rows.first[slice->row[lane]];
    for (uint32_t step = 0; step < slice->length[0]; step++, position += active) {
        while (slice->length[active - 1] <= step)
            active--;
        if (active == LANES)
            fill_step(&rows, &block, first, step, LANES, position);
        else
            fill_step(&rows, &block, first, step, active, position);
        for (long r = 1; r < block.shared_rows; r++)
            for (int lane = 0; lane < active; lane++)
                copy_value((char *)block.values, position * block.shared_rows + r * active + lane, &rows,
                           first[lane] + r * slice->length[lane] + step);
    }
    return position;
}

/* Returns the position after the slice. */
static long fill_slice(const Rows *rows, const Block *block, const SortedSlice *slice, long position)
{
    if (block->layout == LAYOUT_NARROW)
        return rows->real_size == 8 ? fill_as(*rows, 8, *block, LAYOUT_NARROW, slice, position)
                                    : fill_as(*rows, 4, *block, LAYOUT_NARROW, slice, position);
    return rows->real_size == 8 ? fill_as(*rows, 8, *block, LAYOUT_WIDE, slice, position)
                                : fill_as(*rows, 4, *block, LAYOUT_WIDE, slice, position);
}

SPECIALISED Range span_of(const int32_t *columns, long count)
{
    int32_t least = INT32_MAX, most = INT32_MIN;
    for (long entry = 0; entry < count; entry++) {
        least = MIN(least, columns[entry]);
        most = MAX(most, columns[entry]);
    }
    return (Range){least, most + 1L};
}

__attribute__((target("avx2"))) static Range span_with_avx2(const int32_t *columns, long count)
{
    return span_of(columns, count);
}

Range span_of_columns(const Rows *rows)
{
    const int32_t *columns = rows->columns + rows->first[0];
    long count = rows->first[rows->count] - rows->first[0];
    return settings.isa >= ISA_AVX2 ? span_with_avx2(columns, count) : span_of(columns, count);
}

/* Sets out a block of sorted slices, with room for `more` values. Lanes that have ended read past the last
 * entry.
 */
static bool lay_out(const Rows *rows, Range span, int shared, int slice_count, size_t more, Pool *pool,
                    Block *block)
{
    bool is_narrow = span.end - span.begin <= NARROW_WIDTH;
    size_t entries = (size_t)(rows->first[rows->count] - rows->first[0]),
           positions = entries / (size_t)MAX(shared, 1), values = shared == UNIFORM ? 0 : entries + more;
    *block = (Block){is_narrow ? LAYOUT_NARROW : LAYOUT_WIDE,
                     shared,
                     rows->count,
                     slice_count,
                     (int)(span.end - span.begin),
                     span.begin};
    block->value_count = (long)values;
    block->slices = pool_get(pool, (size_t)slice_count * sizeof(SortedSlice));
    block->columns = pool_get(pool, (positions + LANES) * (is_narrow ? 2 : 4));
    block->values = pool_get(pool, (values + LANES) * (size_t)rows->real_size);
    for (int lane = 0; block->columns && lane < LANES; lane++)
        set_column(block, (long)positions + lane, span.begin);
    return block->slices && block->columns && block->values;
}

static bool is_uniform(const Rows *rows)
{
    const char *values = rows->values + rows->first[0] * rows->real_size;
    long count = rows->first[rows->count] - rows->first[0];
    return count > LANES &&
           memcmp(values, values + rows->real_size, (size_t)((count - 1) * rows->real_size)) == 0;
}

static bool pack_sorted(const Rows *rows, Range span, Pool *pool, Block *block)
{
    int shared = MAX_SHARED_ROWS;
    while (shared > 1 && !rows_share_columns(rows, shared))
        shared--;
    uint16_t order[MAX_BLOCK_ROWS];
    int count = sort_rows(rows, shared, order);
    shared = shared == 1 && is_uniform(rows) ? UNIFORM : shared;
    if (!lay_out(rows, span, shared, (count + LANES - 1) / LANES, 0, pool, block))
        return false;
    for (int lane = 0; shared == UNIFORM && lane < LANES; lane++)
        copy_value((char *)block->values, lane, rows, rows->first[0]);
    SortedSlice *slices = (SortedSlice *)block->slices;
    long position = 0;
    for (int s = 0; s < block->slice_count; s++) {
        slices[s] = slice_of(rows, order + (ptrdiff_t)s * LANES, MIN(LANES, count - s * LANES));
        position = fill_slice(rows, block, &slices[s], position);
    }
    return true;
}

/* An unused lane's constants have all bits set, which makes a quiet NaN. */
static Mark pack_task(const Rows *all, const Tiers *tiers, const Task *task, const Block *block, Mark mark)
{
    int skipped = task->begin - tiers->tasks->begin, width = tiers->constant_count;
    Rows rows = {task->end - task->begin, all->real_size, all->first + skipped, all->columns, all->values};
    Rows constants = {.real_size = all->real_size, .values = tiers->constants};
    uint16_t order[MAX_BLOCK_ROWS];
    int count = sort_rows(&rows, 1, order);
    count = tiers->keeps_empty_rows ? rows.count : count;
    for (int at = 0; at < count; at += LANES, mark.slice++) {
        SortedSlice slice = slice_of(&rows, order + at, MIN(LANES, count - at));
        Block shifted = *block;
        shifted.values = (const char *)block->values + (long)mark.slice * width * LANES * rows.real_size;
        for (int k = 0; k < width * LANES; k++)
            if (k % LANES < slice.lanes)
                copy_value((char *)shifted.values, mark.entry + k, &constants,
                           (long)(skipped + slice.row[k % LANES]) * width + k / LANES);
            else
                memset((char *)shifted.values + (long)(mark.entry + k) * rows.real_size, -1,
                       (size_t)rows.real_size);
        shifted.values = (const char *)shifted.values + (long)width * LANES * rows.real_size;
        mark.entry = (int)fill_slice(&rows, &shifted, &slice, mark.entry);
        for (int lane = 0; lane < LANES; lane++)
            slice.row[lane] =
                (uint16_t)((tiers->iterations[skipped + slice.row[lane]] - tiers->lowest) * tiers->step);
        ((SortedSlice *)block->slices)[mark.slice] = slice;
    }
    return mark;
}

/* A level's rows lie in different lines, in no order that the processor could foresee. So each slice fetches
   one line, in the order of their first use. */
static void plan_fetches(const Rows *rows, const Tiers *tiers, SortedSlice *slices, int slice_count)
{
    enum { SLICES_AHEAD = 48 };
    int next = 0;
    for (int i = 0; i < rows->count && next < slice_count; i++) {
        int row = (tiers->iterations[i] - tiers->lowest) * tiers->step;
        long due = (long)i * slice_count / rows->count - SLICES_AHEAD;
        if (row % LANES == 0 && due >= 0) {
            next = (int)MAX(next, due - SLICES_AHEAD);
            slices[next++].row_to_fetch = (uint16_t)row;
        }
    }
}

bool pack_tiers(const Rows *rows, const Tiers *tiers, Pool *pool, Block *block)
{
    int most_slices = 0;
    for (int task = 0; task < tiers->task_count; task++)
        most_slices += (tiers->tasks[task].end - tiers->tasks[task].begin + LANES - 1) / LANES;
    Range span = rows->first[rows->count] > rows->first[0] ? span_of_columns(rows) : (Range){0};
    if (!lay_out(rows, span, 1, most_slices, (size_t)most_slices * LANES * (size_t)tiers->constant_count,
                 pool, block))
        return false;
    tiers->marks[0] = (Mark){0};
    for (int task = 0; task < tiers->task_count; task++)
        tiers->marks[task + 1] = pack_task(rows, tiers, &tiers->tasks[task], block, tiers->marks[task]);
    Mark end = tiers->marks[tiers->task_count];
    block->value_count = end.entry + (long)end.slice * LANES * tiers->constant_count;
    plan_fetches(rows, tiers, (SortedSlice *)block->slices, end.slice);
    return true;
}

/* Then a row keeps its order when it is cut between columns. */
static bool rows_ascend(const Rows *rows)
{
    bool ascend = true;
    for (int row = 0; row < rows->count && ascend; row++) {
        ascend = length_of(rows, row) > 0;
        for (long entry = rows->first[row] + 1; entry < rows->first[row + 1]; entry++)
            ascend &= rows->columns[entry - 1] <= rows->columns[entry];
    }
    return ascend;
}

/* Strips whose operands fit the first-level cache, or else whose columns take 16 bits, if rows stay long in
   them. Zero for none. */
static long strip_width(const Rows *rows, Range span)
{
    enum { FIRST_LEVEL = 28 << 10, LEAST_LENGTH = 24, LEAST_USES = 2 };
    long entries = rows->first[rows->count] - rows->first[0], width = span.end - span.begin;
    long widths[] = {FIRST_LEVEL / rows->real_size, NARROW_WIDTH};
    for (int i = entries < LEAST_USES * width; i < 2 && rows->count >= 4 * LANES; i++) {
        long strips = (width + widths[i] - 1) / widths[i];
        if (width > widths[i] + (i ? 0 : widths[i] / 2) && entries >= LEAST_LENGTH * strips * rows->count)
            return rows_ascend(rows) ? (width + strips - 1) / strips : 0;
    }
    return 0;
}

/* Copies each row's entries from `next` on that lie before the column `end`. */
static void take_strip(const Rows *rows, long end, long *next, const Rows *strip)
{
    long *first = (long *)strip->first, taken = 0;
    for (int row = 0; row < rows->count; first[++row] = taken) {
        for (; next[row] < rows->first[row + 1] && rows->columns[next[row]] < end; next[row]++, taken++) {
            ((int32_t *)strip->columns)[taken] = rows->columns[next[row]];
            copy_value((char *)strip->values, taken, rows, next[row]);
        }
    }
}

static bool pack_strips(const Rows *rows, Range span, long width, Pool *pool, Buffer *scratch, Block *block)
{
    size_t entries = (size_t)(rows->first[rows->count] - rows->first[0]), count = (size_t)rows->count;
    long *next =
        buffer_reserve(scratch, (2 * count + 1 + entries) * sizeof(long) + entries * sizeof(int32_t));
    if (!next)
        return false;
    long *first = memset(next + count, 0, sizeof *first);
    Rows strip = {rows->count, rows->real_size, first, (int32_t *)(first + count + 1 + entries),
                  (char *)(first + count + 1)};
    memcpy(next, rows->first, count * sizeof *next);
    Block *last = NULL;
    for (long end = span.begin + width; end - width < span.end; end += width) {
        take_strip(rows, end, next, &strip);
        if (first[count] == 0)
            continue;
        Block *fresh = last ? pool_get(pool, sizeof *fresh) : block;
        if (!fresh || !pack_sorted(&strip, span_of_columns(&strip), pool, fresh))
            return false;
        if (last)
            last->later = fresh;
        last = fresh;
    }
    return true;
}

size_t most_packed_bytes(const Rows *rows)
{
    enum { PER_ENTRY = 15, PER_ROW = 8, FIXED = 1024 };
    return (size_t)(rows->first[rows->count] - rows->first[0]) * PER_ENTRY + (size_t)rows->count * PER_ROW +
           FIXED;
}

bool pack_rows(const Rows *rows, Pool *pool, Buffer *scratch, Block *block)
{
    if (rows->first[rows->count] == rows->first[0]) {
        *block = (Block){LAYOUT_NARROW, 1};
        return true;
    }
    Outcome outcome = pack_offsets(rows, pool, scratch, block);
    if (outcome != UNSUITED)
        return outcome == PACKED;
    Range span = span_of_columns(rows);
    long width = strip_width(rows, span);
    return width ? pack_strips(rows, span, width, pool, scratch, block)
                 : pack_sorted(rows, span, pool, block);
}
