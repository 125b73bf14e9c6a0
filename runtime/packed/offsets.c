/* The layout for rows whose entries lie at the same offsets from the diagonal. */
#include "runtime/packed/layouts.h"

enum { KNOWN = 256 };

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

/* Suits rows whose steps are at least 60% full. It gives up as soon as those so far are not. */
Outcome pack_offsets(const Rows *rows, Pool *pool, Buffer *scratch, Block *block)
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
