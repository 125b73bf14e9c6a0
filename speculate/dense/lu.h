/* Shows that a nest is an elimination, by running it on symbols and comparing each element's formula with the
   kernel's.

   The nest may steer only by its counters, its pivot and one size, each with a small constant, and by
   comparing elements. What goes wrong in such a nest involves a few indices, and so goes wrong at a small
   order too. Comparisons of elements are answered from a seeded ranking, with ties and zeros. */
#pragma once

#include "speculate/dense/dense.h"

enum {
    LARGEST_SHIFT = 2,
    LEAST_SIZE = 4,
    LARGEST_SIZE = 14,
    MAX_SUBSCRIPT = LARGEST_SIZE + 4 * LARGEST_SHIFT
};

/* A formula, by a hash. Its sign is apart, as negation is exact. */
typedef struct {
    uint64_t hash;
    bool is_negated;
} Symbol;

/* formulas.c */
Symbol symbol_operation(Op op, Symbol a, Symbol b);
Symbol symbol_of_element(int x, int y);
Symbol symbol_of_constant(double value);

typedef struct {
    int size;
    uint64_t seed;
    bool has_zeros;

    Symbol elements[MAX_SUBSCRIPT][MAX_SUBSCRIPT]; /* as the subscripts reach them in the end */
    int first[2], end[2];                          /* of the subscripts that were used */
    int found[MAX_SUBSCRIPT];                      /* by each iteration's search, or -1 */
    GArray *compared, *measured;                   /* hashes: with each other or zero; with a threshold */
} Trial;

int rank_of(const Trial *trial, Symbol symbol); /* stands for its magnitude */

/* What the nest's addresses mean. The subscripts x and y stand as the indices i and j. */
typedef struct {
    Dense *dense;
    Expr *table; /* the load, if any, that one subscript passes through */
    int table_axis;
    Step *search;
    Var *pivot;
    GHashTable *meanings, *polynomials; /* by Expr */
    GPtrArray *sides;                   /* the other loads and stores that move, all in the outer loop */
} Reading;

/* sizes.c. Sizes that differ by a little are one size. Returns that little. */
int note_size(Dense *dense, Expr *size);

bool run_on_symbols(Reading *reading, Trial *trial); /* symbols.c */
