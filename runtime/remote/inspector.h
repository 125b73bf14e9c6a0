/* An inspector walks a loop's entries once, sends each place its rows or its indices, and notes what those
 * read. */
#pragma once

#include "runtime/packed/listing.h"
#include "runtime/remote/remote.h"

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

/* needs.c */
bool make_tables(Inspector *inspector, Range largest) PRIVATE(make_need_tables);
/* Returns whether every address is a whole number of elements from the origin. */
bool to_columns(const Inspector *inspector, int32_t *columns, const long *addresses, long count, long origin)
    PRIVATE(to_columns);
void mark_grains(char *marks, const int32_t *columns, long count) PRIVATE(mark_grains);
void note_needs(const Inspector *inspector, const char *marks, Range table, int piece, int vector)
    PRIVATE(note_needs);

/* matrices.c */
bool spread_gather(Inspector *inspector) PRIVATE(spread_gather);
bool spread_scatter(Inspector *inspector) PRIVATE(spread_scatter);

/* picks.c */
bool spread_picks(Inspector *inspector) PRIVATE(spread_picks);
