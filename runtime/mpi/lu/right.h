/* The state of a right-looking factorisation. Rows and columns keep A's own numbers. */
#pragma once

#include "runtime/mpi/lu/factors.h"
#include "runtime/mpi/lu/lists.h"

enum { MOST_CANDIDATES = 256 };

typedef struct {
    int row, column;
    double value;
} Entry;

typedef struct {
    Entry *entries;
    int count;
} Line;

/* A column that is searched, and its best entry. */
typedef struct {
    Line column;
    Entry pivot;
    long cost;
} Candidate;

/* The last rows and columns, from step `first` on. */
typedef struct {
    int first;
    char **rows;
    double *scales; /* by A's row: the power of two that it was multiplied by */
} Remainder;

typedef struct {
    splift_lu *lu;
    const double *weights;
    Heap heap;
    Lists lists; /* this rank's share of the active matrix: entry (i, j) is at (i mod P, j mod Q) */
    int step;

    /* The same on all ranks. A count is -1 once its line has had a pivot. */
    int *row_counts, *column_counts;
    long entry_count;
    int64_t *shortest; /* a tournament of the columns, each as its count and then its number */
    Candidate candidates[MOST_CANDIDATES];
    int wanted_candidates, pivot_count; /* the round's pivots are its first candidates */

    /* Each has room for n entries, which bounds a round. */
    Entry *received, *column_entries, *row_entries;
    int *row_marks, *column_marks; /* -1 between uses */
    int *counts, *offsets;         /* of a message from each rank */

    GROWING(Entry) finished; /* of L and U, in this rank's rows of the factors */
    Remainder remainder;
} Right;

/* markowitz.c */
void rank_column(const Right *right, int column)
    PRIVATE(sparse_rank_column); /* after its count has changed */
int take_shortest_column(const Right *right) PRIVATE(sparse_take_shortest_column);
splift_status choose_pivots(Right *right) PRIVATE(sparse_choose_pivots);

/* Gives every rank all the `count` entries that each has put at the start of `received`; returns the total.
 */
int share_entries(const Right *right, int count) PRIVATE(sparse_share_entries);

/* remainder.c */
splift_status factor_remainder(Right *right) PRIVATE(sparse_factor_remainder);
void scatter_remainder(const Right *right, int k, double *x) PRIVATE(sparse_scatter_remainder);
