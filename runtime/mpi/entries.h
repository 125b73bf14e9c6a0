/* Entries on their way from wherever they lie into the compressed lines of their owners. */
#pragma once

#include "runtime/mpi/layout.h"

/* `order` ranks the entries of a row. */
typedef struct {
    int64_t row, column, order;
    double value;
} Entry;

typedef enum {
    ENTRIES_ASCEND,      /* each row's order is that of its columns, of which none is repeated */
    ENTRIES_KEEP_ORDER,  /* they are to stay as `order` has them */
    ENTRIES_NEED_SORTING /* and repeats are to be added in that order */
} Arrangement;

/* This rank's entries, which can be read any number of times. */
typedef struct {
    int64_t height, width, count;
    Arrangement arrangement;
    void (*read)(const void *context, int64_t first, int count, Entry *entries);
    const void *context;
} Source;

/* Compressed rows or columns. `orders` is there only for ENTRIES_KEEP_ORDER. */
typedef struct {
    splift_span span;
    bool by_columns;
    int64_t *starts, *indices, *orders;
    double *values;
} Lines;

typedef int OwnerOf(const void *context, const Entry *entry);

/* Fills in lines whose span and direction are set. Entries travel in rounds of bounded size. Lines are to be
   released after a failure too. */
splift_status assemble(const Ranks *ranks, const Source *source, OwnerOf *owner_of, const void *context,
                       Lines *lines) PRIVATE(assemble);
void lines_release(Lines *lines) PRIVATE(lines_release);

/* Local: the `read` of a Source whose context is Lines. Without `orders`, the order of a row's entries is
 * that of their positions. */
void lines_read(const void *context, int64_t first, int count, Entry *entries) PRIVATE(lines_read);

static inline int64_t lines_entries(const Lines *lines)
{
    return lines->starts[lines->span.count] - lines->starts[0];
}

/* Local: whether there are `count` compressed rows, and each index lies below `length`. */
splift_status check_starts(int64_t count, const int64_t *starts) PRIVATE(check_starts);
splift_status check_indices(const char *what, int64_t count, const int64_t *indices, int64_t length)
    PRIVATE(check_indices);
