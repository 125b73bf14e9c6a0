/* A matrix packed for one plan: blocks of outputs, each with its entries in their original order. */
#pragma once

#include "runtime/call.h"
#include "runtime/kernels.h"

typedef struct {
    Block block;
    long begin, end; /* iterations; positions in the order of levels; or, for a scatter, output elements */
    long cost_before;
    bool has_empty_rows;
    int *lengths; /* of the rows, where some are empty */
} Panel;

struct Product {
    long panel_count;
    Panel *panels;                      /* and one more, for the total cost */
    long operand_offset, target_offset; /* of column 0 and of output 0, from their arrays' bases */
    long calls;
    double seconds[MAX_PARTS]; /* the least that each part has taken since the costs were last corrected */
    unsigned flags_raised;     /* by computing the values */
    void *reused;              /* more memory that panels lie in */
    Pool pools[MAX_PARTS];
};
