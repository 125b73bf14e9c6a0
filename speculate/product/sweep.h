/* A triangular solve or a relaxation whose whole arithmetic the packed kernel can do. */
#pragma once

#include "speculate/kernel.h"

/* A value that `list` computes for each row, as the statement is reached. */
typedef struct {
    Stmt *stmt;
    const Expr *expr;
} Constant;

/* As __splift_link. */
typedef struct {
    int operation;
    const Access *vector;
    int constant;
} Link;

struct Sweep {
    Access *target;
    int link_count, constant_count;
    Link links[__splift_max_links];
    Constant constants[__splift_max_links];
    int kept_link;  /* how many links make the value that its sums need, or zero */
    bool keeps_old; /* they need the element as it was */
};

/* Of a product whose core has been found. Null if it is no such sweep. */
Sweep *find_sweep(Kernel *kernel, const Access *matrix);
Stmt *guard_on_matrix(Kernel *kernel, const Access *matrix); /* around the core; or null */
bool is_row_constant(Kernel *kernel, const Access *matrix, Var *var);
void list_constant(Kernel *kernel, Slicer *slicer, Constant constant);
void list_constants(Kernel *kernel, Slicer *slicer);

/* tally.c: cuts out `finish`, for a sweep with sums. */
bool slice_tally(Kernel *kernel, Sweep *sweep);

/* zeros.c */
Stmt *guard_on_zero(Kernel *kernel); /* around the core; or null */
Expr *tested_for_zero(Expr *test);   /* or null */
