/* Shared by the files that pack the layouts. */
#pragma once

#include "runtime/packed/pack.h"

enum { NARROW_WIDTH = UINT16_MAX + 1 };

static inline long length_of(const Rows *rows, int row)
{
    return rows->first[row + 1] - rows->first[row];
}

static inline void copy_value(char *to, long position, const Rows *rows, long entry)
{
    copy_real(to, position, rows->values, entry, rows->real_size);
}

/* offsets.c */
typedef enum { PACKED, UNSUITED, NO_MEMORY } Outcome;
Outcome pack_offsets(const Rows *rows, Pool *pool, Buffer *scratch, Block *block) PRIVATE(pack_offsets);

/* sorted.c */
typedef struct {
    Range span; /* of the columns */
    int slice_count, shared;
    long positions, constants; /* columns to be stored, and values besides those of the entries */
} Room;

bool pack_sorted(const Rows *rows, Range span, Pool *pool, Block *block) PRIVATE(pack_sorted);
bool lay_out_sorted(const Rows *rows, Room room, Pool *pool, Block *block) PRIVATE(lay_out_sorted);
int sort_rows(const Rows *rows, const uint8_t *groups, int shared, uint16_t *order) PRIVATE(sort_rows);
SortedSlice slice_of(const Rows *rows, const uint16_t *order, int lanes) PRIVATE(slice_of);
long fill_slice(const Rows *rows, const Block *block, const SortedSlice *slice, long position)
    PRIVATE(fill_slice);
