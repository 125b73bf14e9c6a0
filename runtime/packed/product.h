/* A matrix packed for one plan: blocks of outputs, each with its entries in their original order. */
#pragma once

#include "runtime/packed/listing.h"
#include "runtime/packed/pack.h"

typedef struct {
    Block block;
    long begin, end; /* iterations; positions in the order of levels; or, for a scatter, output elements */
    long cost_before;
    Range columns;
    bool has_empty_rows;
    int *lengths;      /* of the rows, where some are empty */
    void *constants;   /* of the rows, for `finish` */
    const Mark *marks; /* of a sweep's tasks */
} Panel;

typedef enum {
    PRODUCT_GATHER,
    PRODUCT_GATHER_BY_LEVELS, /* each task is a panel */
    PRODUCT_SCATTER,
    PRODUCT_MIRROR, /* the scatter that goes with a gather */
    PRODUCT_SWEEP,  /* each window is a panel */
    PRODUCT_SWEEP_BY_COLUMNS
} ProductKind;

struct Product {
    ProductKind kind;
    long panel_count;
    Panel *panels;                      /* and one more, for the total cost */
    long operand_offset, target_offset; /* of column 0 and of output 0, from their arrays' bases */
    Product *mirror;
    bool runs_first; /* of a mirror */
    long calls;
    long step;                 /* of a sweep: upwards or downwards */
    double seconds[MAX_PARTS]; /* the least that each part has taken since the costs were last corrected */
    unsigned flags_raised;     /* by computing the values */
    void *reused;              /* more memory that panels lie in */
    Pool pools[MAX_PARTS];
    int32_t *places; /* if set, where each listed value lies, in elements from `origin` */
    char *origin;
    long blocks_at_once; /* as they were listed and numbered */
    Listing listings[MAX_PARTS];
};

/* sweep.c. The run fails only before it writes. */
long sweep_step(const Call *call) PRIVATE(sweep_step); /* 1 or -1, or 0 if the kernel cannot serve */
bool sweep_pack(const Call *call, Product *product, long window, const Rows *rows, const void *constants,
                Pool *pool) PRIVATE(sweep_pack);
bool sweep_run(Call *call, const void *operand) PRIVATE(sweep_run);

/* product_build.c. Runs a job that lists values, and keeps the exception flags that it raises from the
 * program. */
unsigned flags_raised_by(int parts, PartWork *work, void *context) PRIVATE(flags_raised_by);

/* The affine access that a product stores its rows to, or -1. */
int row_target(const Call *call) PRIVATE(row_target);

/* refresh.c */
bool refresh_is_possible(const Call *call) PRIVATE(refresh_is_possible);
void refresh_number(const Call *call, const Job *job) PRIVATE(refresh_number);
bool refresh_locate(const Call *call, Product *product) PRIVATE(refresh_locate);

/* columns.c: the rows of a solve by columns, in the order of levels. */
typedef struct {
    long operand_offset;
    bool holds_numbers;
    long *first;
    int32_t *columns;
    char *values, *constants;
} Transposed;

bool columns_transpose(const Call *call, Transposed *rows) PRIVATE(columns_transpose);
void columns_release(Transposed *rows) PRIVATE(columns_release);
