/* Chooses the layout of a block of rows, and cuts long ones into strips of columns. */
#include "runtime/packed/layouts.h"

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
        last = fresh->later ? (Block *)fresh->later : fresh;
    }
    block->has_strips = true;
    return true;
}

size_t most_packed_bytes(const Rows *rows)
{
    enum { PER_ENTRY = 15, PER_ROW = 8, FIXED = 2048 };
    return (size_t)(rows->first[rows->count] - rows->first[0]) * PER_ENTRY + (size_t)rows->count * PER_ROW +
           FIXED;
}

bool pack_rows(const Rows *rows, Pool *pool, Buffer *scratch, Block *block)
{
    if (rows->first[rows->count] == rows->first[0]) {
        *block = (Block){LAYOUT_NARROW, 1};
        return true;
    }
    if (rows->divides)
        return pack_sorted(rows, span_of_columns(rows), pool, block);
    Outcome outcome = pack_offsets(rows, pool, scratch, block);
    if (outcome != UNSUITED)
        return outcome == PACKED;
    Range span = span_of_columns(rows);
    long width = strip_width(rows, span);
    return width ? pack_strips(rows, span, width, pool, scratch, block)
                 : pack_sorted(rows, span, pool, block);
}
