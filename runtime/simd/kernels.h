/* The packed form of a matrix, and the kernels that come in one version for each type and instruction set.

   A slice is LANES rows, one in each SIMD lane, so that every row adds its entries in their own order. */
#pragma once

#include "runtime/splift.h"
#include "runtime/system/support.h"

/* Slices of shared offsets are two registers high, which halves the cost of their steps. */
enum { LANES = 8, OFFSET_ROWS = 2 * LANES, MAX_BLOCK_ROWS = 6144, MAX_SHARED_ROWS = 4 };

enum { UNIFORM = 0 }; /* one row to a lane, and LANES copies of the value that all entries have */

typedef enum {
    LAYOUT_OFFSETS, /* consecutive rows share offsets from the diagonal, and read the operand contiguously */
    LAYOUT_NARROW,  /* rows sorted by length, each with 16-bit columns of its own */
    LAYOUT_WIDE,    /* the same with 32-bit columns */
} Layout;

typedef struct {
    int32_t offset; /* from the slice's first row */
    uint32_t mask;  /* the lanes that have an entry there */
} Step;

/* Slices that are alike share their steps, and their values too where those are equal. */
typedef struct {
    uint32_t steps, values; /* where they start */
    uint16_t step_count;
    uint16_t lanes; /* a mask of the rows that have entries */
} OffsetSlice;

/* Its rows get shorter from lane to lane. A step stores only the lanes that have not ended. */
typedef struct {
    uint32_t length[LANES];
    uint16_t row[LANES];
    uint8_t lanes; /* how many are in use */
    bool is_contiguous;
    uint16_t row_to_fetch; /* in a sweep, one that a later slice will need */
} SortedSlice;

typedef struct Block Block;

struct Block {
    Layout layout;
    int shared_rows; /* consecutive rows that one lane serves, as they have the same columns; or UNIFORM */
    int row_count, slice_count, width; /* `width` spans the columns */
    long first_column, value_count;
    const void *slices, *columns, *values; /* `columns` are Steps for LAYOUT_OFFSETS */
    const Block *later;                    /* other rows, or the next strip of columns */
    bool has_strips; /* so that the later blocks go on with its sums; then no row is empty */
    bool divides;    /* the operands by the values; only in sorted slices with one row to a lane */
};

/* A place in a block of sorted slices. */
typedef struct {
    int slice, entry;
} Mark;

/* What a sweep does around each sum. A slice's constants come before its values. */
typedef struct {
    int count, constant_count;
    const __splift_link *links;
    const char *vectors[__splift_max_links]; /* from the block's first row on, as is `target` */
    char *target, *kept; /* the second for the result of as many links as the first one's operation says */
    bool ascends;
} Chain;

enum { BATCH = 1024 }; /* terms of a sum */

typedef struct {
    _Alignas(64) char notes[11 * 64];
} Rehearsal;

typedef struct {
    /* to[row] = from[row], or zero if `from` is null, plus the row's products with x. Rows without entries
       are not touched. */
    void (*multiply)(const Block *block, const void *x, const void *from, void *to);
    void (*sweep)(const Block *block, Mark from, Mark to, const void *x, const Chain *chain);
    /* Adds the terms to *sum with the result of adding them one by one. Returns how many it had to add so. */
    long (*add_in_order)(void *sum, const void *terms, long count);
    /* The same in three steps, of which only the last needs the sum so far. The first adds the terms to *sum
       roughly, and the second takes a rough sum of all earlier ones. There is one Rehearsal for each batch,
       but none for a single term. */
    void (*estimate)(void *sum, const void *terms, long count, Rehearsal *rehearsal);
    void (*rehearse)(const void *start, const void *terms, long count, Rehearsal *rehearsal);
    long (*add_rehearsed)(void *sum, const void *terms, long count, Rehearsal *rehearsal);
    long (*add_singly)(void *sum, const void *terms, long count);
    void (*add_freely)(void *terms, long count); /* into the first term, in any order */
} Kernels;

const Kernels *kernels_for(int real_size) PRIVATE(kernels_for);
