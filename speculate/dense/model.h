/* A nest of counted loops, with its integers and addresses written in the loops' counters. It does what the
   nest does, provided that no store changes what a load of another type reads. */
#pragma once

#include "speculate/kernel.h"

typedef struct Step Step;

enum { TAKES_BODY = 1, TAKES_OTHER = 2 };

/* A loop is `for (target = value; target < every bound; target += stride) body`. */
struct Step {
    StmtKind kind; /* assignment, branch or loop */
    Step *parent, *next, *body, *other;
    Expr *target, *value;
    GPtrArray *bounds; /* i64 */
    int64_t stride;
    unsigned outcomes; /* of a branch: the arms that may run, if that is known */
    bool is_needed;
    bool stands_alone;  /* of a product: it sets a variable from the indices and the factors, whatever ran
                           before */
    bool skips_to_last; /* the replay needs only this loop's last iteration */
};

#define FOR_STEPS(step, list) for (Step *step = (list); step; step = step->next)

typedef struct {
    Arena *arena;
    Kernel *kernel;
    Step *first, *loop;   /* the first clause leads to the loop */
    GPtrArray *steps;     /* all of them, in the order of the text */
    GHashTable *assigned; /* Var */
} Model;

/* model.c. Null if the nest has no such form. The kernel's scalars must be known. */
Model *model_of(Kernel *kernel, const Stmt *loop);
bool step_is_store(const Step *step);
bool step_holds(const Step *outer, const Step *inner);
int step_depth(const Step *step); /* the loops around it */
Expr *least_of(Arena *arena, const GPtrArray *values);
bool has_real(const Expr *expr);
GHashTable *copy_of_values(Arena *arena, GHashTable *table);
GPtrArray *changing_variables(const Model *model, const Expr *expr);

/* algebra.c. Integers and addresses as polynomials, as if nothing wrapped around. */
enum { MAX_FACTORS = 6 };

typedef struct {
    int64_t coefficient;
    int count;
    Expr *factors[MAX_FACTORS];
} Monomial;

GPtrArray *polynomial_of(Arena *arena, Expr *expr); /* Monomial, no two alike and none zero */
Expr *monomial_value(Arena *arena, const Monomial *monomial);
Expr *simplified(Arena *arena, Expr *expr); /* i64 */
bool same_value(Expr *a, Expr *b);          /* of any type */
bool differ_by_constant(Expr *a, Expr *b, int64_t *difference);
bool is_linear_in(Expr *expr, const Var *var);
bool has_stride(Expr *expr, const Var *var, int64_t stride);
Expr *with_value(Arena *arena, Expr *expr, Var *var, Expr *value);
Expr *wide_sum(Arena *arena, Expr *expr, int64_t constant); /* i64 */
