/* Shared by the two halves of the match of a matrix product. */
#pragma once

#include "speculate/dense/dense.h"

typedef struct {
    GHashTable *values; /* Var -> Expr, of reals and counters */
    Expr *cell;         /* what the element holds */
} State;

typedef struct {
    Dense *dense;
    Arena *arena;
    Step *core;                                   /* the innermost loop */
    Step *point[INDEX_COUNT], *tile[INDEX_COUNT]; /* a vector's product has no i */
    Var *accumulator;                             /* null if the sum lives in the cell */
    Var *partial;
    State state;
    Expr *mirrored;   /* what was stored in (j, i) */
    GPtrArray *loads; /* of the statement at hand: its reals, other than the result */
    bool reads_result;
    bool is_ambiguous; /* it has read the element while that differed from its mirror image */
    GPtrArray *inputs; /* those of all statements that the replay may run */
    int branches;      /* around the statement at hand */
} Matcher;

/* loops.c. Tells the loops over i, j and k, their tiles and their ranges. Gives the result's store, or
 * null. */
const Step *read_loops(Matcher *matcher);
