/* Decides whether an idiom can run on the runtime, how, and what must be tested first. */
#pragma once

#include "recognizer/recognize.h"

typedef struct {
    bool reassociate;  /* sums may be added in another order */
    bool never_fuses;  /* the user's flags rule out fused multiply-adds */
    bool folds_little; /* -Og */
    bool is_unsparing; /* loops that could hardly repay their compilation are replaced too */
    bool has_openmp;   /* OpenMP pragmas are live */
    bool has_backend;  /* loops may run on ranks or on a device */
    /* How often the site at this place ran in a measured run, or a negative number. May be null. */
    double (*measured_calls)(Place site, void *context);
    void *context;
} PlanOptions;

typedef struct {
    const char *kind;     /* disjoint, invariant, injective, ordered or unchanged */
    GPtrArray *arrays;    /* their names in the user's code */
    Span where;           /* it stands before this statement */
    GPtrArray *forced_by; /* Span: the definitions that make it necessary there */
} Test;

typedef struct Kernel Kernel;
typedef struct Clusters Clusters;

typedef struct {
    const Idiom *idiom;
    const char *keep_reason; /* null if the loop is replaced */
    const char *execution;   /* how it runs, in a few words */
    GPtrArray *tests;
    GPtrArray *callees;    /* Function: those whose bodies the replacement holds */
    const char *condition; /* optional, for the caller to set: constant C that must hold at the loop */
    Kernel *kernel;
    const Clusters *clusters; /* of a shift-invariant nest, replaced or not */
} Plan;

/* Every test stands at the loop's entry. The caller may still decline by setting `keep_reason`. */
Plan *plan_idiom(Arena *arena, const Idiom *idiom, const PlanOptions *options);

/* Moves tests out of loops where dataflow allows. The proof holds for this very text only, so it does not
   serve sources that their owner may edit afterwards. Returns the notes that the rewriter must insert. */
GPtrArray *place_tests(Arena *arena, const Unit *unit, const GPtrArray *plans, const PlanOptions *options);
