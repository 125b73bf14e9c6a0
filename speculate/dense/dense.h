/* A nest that is exactly a matrix product, an elimination, or a set of independent clusters. Its expressions
   are in the three indices and in the values from before the loop. */
#pragma once

#include "speculate/dense/model.h"

enum { INDEX_I, INDEX_J, INDEX_K, INDEX_COUNT };

typedef struct {
    Expr *begin, *end;
} Interval;

/* All that one load or store touches. */
typedef struct {
    Expr *place;
    int class;           /* as in runtime/splift.h */
    const Interval *box; /* the ranges of i and j, if they are not the nest's */
} Footprint;

struct Dense {
    Model *model;
    Var *index[INDEX_COUNT], *sum;
    Interval range[INDEX_COUNT]; /* only j's may depend on another, and only on i */
    int nesting[INDEX_COUNT];    /* the indices, from the outermost loop's on */
    int options;                 /* as in runtime/splift.h */
    bool needs_no_fusion; /* it has no unfused fallback, and so is left alone where the compiler may fuse */
    long least_trips;
    Type real;
    Expr *cell;            /* the result's element (i, j) */
    GPtrArray *footprints; /* by class */
    GPtrArray *certain;    /* Expr: the nest works them out, whatever its branches do */
    GPtrArray *conditions; /* of a product: they hold for every i and k */

    Expr *left, *right, *start, *finish; /* cell = finish(start + the sum of left * right) */
    Expr *mirror, *diagonal, *diagonal_value;
    Step *outputs[2]; /* the loops over i and j, where every iteration runs the same statements */
    bool is_in_place;

    Var *pivots;           /* the kernel's, for the replay */
    GPtrArray *sizes;      /* of an elimination: they are all equal */
    GPtrArray *thresholds; /* every pivot's magnitude is greater */

    const Step
        *split;  /* of a nest in clusters: the loop in which `owner` is known, or that is cut into strips */
    Expr *owner; /* modulo `owner_count`, it is the same throughout a cluster */
    int64_t owner_count;
};

/* dense.c. Null if the idiom is no such nest. */
Kernel *dense_kernel(Arena *arena, const Idiom *idiom);
Dense *dense_new(Kernel *kernel, const Stmt *loop); /* null if it has no model */
bool dense_complete(Dense *dense);                  /* fails if the rest of the nest cannot be replayed */
void describe_dense(Plan *plan);
Expr *index_value(const Dense *dense, int index);
Expr *with_indices(const Dense *dense, Expr *expr, Expr *i, Expr *j);

/* footprints.c */
void add_footprint(Dense *dense, Expr *place, int class);
void add_inputs(Dense *dense, const Expr *expr);       /* every load but that of the cell */
void add_fixed_inputs(Dense *dense);                   /* every load of the nest that does not move */
bool can_locate(const Dense *dense, const Expr *expr); /* its loads, from those of `certain` alone */

bool plan_replay(const Dense *dense); /* replay.c */
bool match_product(Dense *dense);     /* product.c */
bool match_elimination(Dense *dense); /* lu.c */
