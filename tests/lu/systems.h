/* Seeded systems for the tests of the sparse LU. Every rank makes the same. */
#pragma once

#include "tests/mpi/on_ranks.h"

#include <splift_lu.h>

enum { MOST_ORDER = 256 };

typedef enum {
    GRID,         /* its diagonal dominates */
    SHUFFLED,     /* random, with few entries on the diagonal */
    BLOCKS,       /* a shuffled block triangular matrix */
    WEAK_BAND,    /* its diagonal is there, but far too small */
    BADLY_SCALED, /* rows differ by up to 2^200 */
    SWELLING,     /* a low threshold keeps its diagonal, which multiplies the entries at every step */
    FULL,
    KIND_COUNT
} Kind;

/* Compressed columns with ascending rows. */
typedef struct {
    int n, starts[MOST_ORDER + 1], rows[MOST_ORDER * MOST_ORDER];
    double values[MOST_ORDER * MOST_ORDER];
} System;

/* The result lasts until the next call. */
System *system_of(Kind kind, int n);
System *system_from(int n, const double *by_rows); /* without the zeros */

/* A value that differs by up to a tenth, the same for the same place. */
double nudged(double value, int64_t row, int64_t column);
void nudge(System *A);

void fill_vector(int n, double *b);

/* Normwise, with each row scaled to a largest entry of 1. */
double backward_error(const System *A, bool is_transposed, const double *b, const double *x);

splift_status factor_alone(const System *A, splift_lu_options options, splift_lu **lu);
splift_matrix *distribute(const System *A, splift_distribution distribution);

/* Both vectors are whole. */
splift_status solve_whole(splift_lu *lu, const splift_matrix *A, bool is_transposed, const double *b,
                          double *x);
