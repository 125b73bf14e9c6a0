/* Packs a block of compressed rows into the layout that suits it. */
#pragma once

#include "runtime/simd/kernels.h"

#include <string.h>

static inline void copy_real(char *to, long at, const char *from, long position, int size)
{
    if (size == 8)
        memcpy(to + at * 8, from + position * 8, 8);
    else
        memcpy(to + at * 4, from + position * 4, 4);
}

/* At most MAX_BLOCK_ROWS. Columns lie less than 2^30 apart. */
typedef struct {
    int count, real_size;
    const long *first; /* count + 1 positions */
    const int32_t *columns;
    const char *values;
    bool divides; /* their operands, instead of multiplying them */
} Rows;

/* The block lives in `pool`. `scratch` is for this thread alone. Fails only for lack of memory. */
bool pack_rows(const Rows *rows, Pool *pool, Buffer *scratch, Block *block) PRIVATE(pack_rows);

Range span_of_columns(const Rows *rows) PRIVATE(span_of_columns); /* backwards if there are none */

/* What pack_rows takes from the pool is no more than this. */
size_t most_packed_bytes(const Rows *rows) PRIVATE(most_packed_bytes);

/* How the rows of a sweep, at most 65,536 in the order of levels, fall into tasks. */
typedef struct {
    int task_count;
    const Task *tasks;
    const int *iterations; /* a row's element is number (its iteration - `lowest`) * `step` */
    int lowest, step;
    bool keeps_empty_rows;
    int constant_count;
    const char *constants; /* row by row */
    Mark *marks;           /* to be filled: where each task begins, and the end */
} Tiers;

bool pack_tiers(const Rows *rows, const Tiers *tiers, Pool *pool, Block *block) PRIVATE(pack_tiers);
