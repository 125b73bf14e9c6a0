/* What a loop reads and writes, and what follows from that: its obligations, its schedule, and the slices
   that its inspectors are made of. None of it depends on the concept that the loop matched. */
#pragma once

#include "runtime/splift.h"
#include "speculate/plan.h"

/* All the loads and stores of one address. In a closed form, a variable means its value on entry to the first
   iteration, and Kernel.iteration counts iterations. */
typedef struct Access Access;

struct Access {
    Expr *address; /* closed */
    Expr *base;    /* the invariant pointer that it starts from, or null if it roams */
    Type type;
    unsigned flags; /* as in runtime/splift.h */
    Var *local;     /* what it lies in, if the body declares that; it is then not among the loop's accesses */
    int group, number;
    int field;            /* where it lies in a record, if it has a family */
    bool steers;          /* the survey's course depends on what it loads */
    bool is_guarded;      /* the survey stops short of loading what this has yet to store */
    const Access *leader; /* goes as far from its base in every iteration, so that one survey serves both */
    const char *name;
    Span where;
};

typedef struct {
    Access *access;
    const Expr *load;
    Stmt *stmt;
    bool writes;
} Use;

typedef struct {
    Expr *value;
    bool is_negated;
} Addend;

/* One `sum += value * operand`. */
typedef struct {
    Expr *value; /* closed, over loads and invariants */
    bool is_negated;
    bool divides;   /* the term is `operand / value` */
    bool is_mirror; /* it scatters, beside a gather */
    Access *operand, *target;
    Expr *computed; /* the operand, where it is a variable that is set once for the row */
} Entry;

/* What a condition or a variable depends on. */
typedef enum { ON_STRUCTURE, ON_DATA, ON_RESULTS } Dependence;

/* What is known of one statement of the body. */
typedef struct {
    Stmt *parent;
    int position, last; /* in the order of the text; `last` is that of its last nested statement */
    bool in_inner_loop, is_certain;
    GPtrArray *uses;
    Expr *closed;       /* its value */
    GPtrArray *addends; /* if it adds to a running sum */
    Entry *entry;
    int links; /* in a sweep: how many of its chain have made the value, if that is what it is */
    bool is_beside_chain,
        reads_old;     /* it serves only a sweep's sums; it loads the element before any store */
    bool is_skippable; /* a branch on data, such that a survey which never skips it serves any data */
} Facts;

typedef enum {
    SCALAR_INVARIANT,
    SCALAR_INDUCTION,
    SCALAR_PRIVATE,
    SCALAR_SUM,
    SCALAR_RUNNING,
    SCALAR_SEARCHED,
    SCALAR_ADDRESS
} ScalarRole;

typedef struct {
    Var *var;
    ScalarRole role;
    Expr *home;  /* its address, if pointers may reach it */
    Expr *step;  /* of an induction variable: closed, i64 */
    Expr *found; /* of a searched one: its new value */
    Expr *key;   /* of an extreme: what competes with it */
    Dependence dependence;
    bool is_kept_by_libm; /* an extreme, with fmax or fmin */
    bool is_written, is_captured, is_returned;
    unsigned flags;              /* pattern, matrix */
    unsigned extreme;            /* of a sum that is a maximum or a minimum: which */
    int number, slot, sum, late; /* -1 where it has none */
    GPtrArray *assignments;
} Scalar;

/* The part of the body that one generated function runs. */
typedef struct {
    GHashTable *statements; /* a branch that is here without its condition runs both arms */
    GHashTable *conditions;
    GHashTable *uses;
} Slice;

typedef struct Dense Dense;
typedef struct Steps Steps;
typedef struct Sweep Sweep;

struct Kernel {
    Arena *arena;
    const Function *function;
    Stmt *loop, *exit;
    const char *refusal;
    GHashTable *facts, *scalar_of, *address_of, *varying, *use_of_closed, *contents_of;
    GPtrArray *statements, *accesses, *scalars;
    GHashTable *next; /* Var -> its value after one iteration, from the values before it */
    Var *iteration;
    Expr *trips, *goes_on,
        *counter;       /* closed; `goes_on` and `counter` are the exit's test and its moving side */
    Expr *counter_step; /* closed, u64 */
    int order, traits, weight, group_count, slot_count, sum_count, term_count, late_count;
    bool is_surveyed, is_traced, may_fuse;
    GPtrArray *foldables; /* closed arguments of libm, which the compiler must not know */
    bool folds_literals;  /* generated code does, so the user's must be optimised too */
    bool may_pun;         /* a byte may be written as one type and reached as another */
    bool is_announced;    /* a proof relies on the runtime hearing of its writes */
    bool is_tied;         /* its iterations' dependences keep it as it is, or on levels with no packed copy */
    bool has_checks;
    Slice survey, trace, list, start, finish, checks;
    int product;
    Type real;
    Stmt *core_first, *core_last; /* of a product: the loops that the packed kernel stands for */
    Stmt *accumulation;           /* one of its statements */
    Var *row_constant;            /* what the core finds in the matrix for `finish`, such as the diagonal */
    Sweep *sweep;                 /* if set, it stands for `start` and `finish` */
    Stmt *sieve;                  /* the branch that all its work is under, if it is worth testing apart */
    Stmt *row_guard; /* of a sweep: a test of the matrix alone, which every row of a packed copy passes */
    Stmt
        *zero_guard; /* of a solve by columns: skips a zero unknown, but not in inspectors or a packed copy */
    Expr *beats, *key; /* of a search; `key` only if a NaN would be taken */
    Dense *dense;      /* if set, it has no accesses, slices or schedule */
    Steps *steps;      /* its formula, if a back end is wanted and it has one */
};

/* Each step returns false, with `refusal` set, if the loop must stay as it is. */
bool refuse(Kernel *kernel, Span where, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* shape.c: a counted loop of plain statements, with its accesses and induction variables in closed form. */
Kernel *kernel_new(Arena *arena, const Function *function, const Stmt *loop);
bool is_equal_to(const Expr *expr, void *other); /* an ExprTest */
Facts *facts_of(const Kernel *kernel, const Stmt *stmt);
Expr *at_iteration(const Kernel *kernel, Expr *closed, Expr *iteration);
Expr *before_first_clause(const Kernel *kernel, Expr *closed); /* in the values from before the loop */

/* closed.c */
void find_closed_forms(Kernel *kernel, Expr **exit_test);
bool is_invariant(const Kernel *kernel, const Expr *closed);
bool is_affine(const Kernel *kernel, const Expr *closed);
bool is_known(const Kernel *kernel, const Expr *closed); /* from the iteration's number alone */
Access *add_access(Kernel *kernel, Expr *address, Type type, const char *name, Span where);
bool same_array(const Access *a, const Access *b);
bool is_written_array(const Kernel *kernel, const Access *access);
Access *access_of(const Kernel *kernel, const Stmt *stmt, const Expr *load);

/* checks.c */
Kernel *kernel_with_checks(Arena *arena, const Function *function, const Stmt *loop);
bool is_check(const Stmt *stmt); /* its value says whether the loop would leave there */

/* locals.c */
Var *local_at(const Kernel *kernel, const Expr *address); /* or null */
Scalar *contents_of(Kernel *kernel, Var *local);
bool find_locals(Kernel *kernel);
bool stores_to_local(const Kernel *kernel, const Stmt *stmt);
bool has_locals(const Kernel *kernel);

/* extremes.c */
Expr *in_own_precision(Expr *expr, void *arena); /* an ExprMap: floats are compared and chosen as floats */
bool is_fmax_or_fmin(const Expr *expr, void *context); /* an ExprTest */
bool make_extreme(Kernel *kernel, Scalar *scalar);
bool zeros_keep_their_signs(Kernel *kernel);

/* fields.c */
void find_fields(Kernel *kernel);

/* folding.c */
bool find_foldables(Kernel *kernel, const PlanOptions *options);

/* scalars.c */
Scalar *scalar_of(Kernel *kernel, Var *var);
bool classify_scalars(Kernel *kernel);
bool may_be_edited(const Kernel *kernel);
bool can_be_named(const Function *function, const Stmt *at, const Var *var);

/* sieve.c */
Stmt *find_sieve(Kernel *kernel);
bool only_counts(Kernel *kernel, const Stmt *list);            /* it steps induction variables, if anything */
bool passes_sieve(const Kernel *kernel, const Scalar *scalar); /* from the test to the work */

/* work_arrays.c. The first takes a kernel whose scalars are classified, and gives another, or null. */
Kernel *kernel_with_work_arrays(Kernel *plain);
bool is_work_array(const Access *access);
bool is_table(const Access *access);                        /* a work array of integers */
bool is_taped(const Stmt *stmt);                            /* only the survey works out its value */
bool is_played(const Kernel *kernel, const Scalar *scalar); /* each iteration takes it from the tape */
bool stores_to_table(const Kernel *kernel, const Stmt *stmt);

/* search.c */
bool find_search(Kernel *kernel, const GPtrArray *carried);

/* dependence.c */
bool derive_obligations(Kernel *kernel, const Operand *matrix);
const Stmt *update_at(const Stmt *stmt); /* a store; or the one under a test of its own element; or null */
bool is_bound_in_memory(const Access *access);
Dependence dependence_of(const Kernel *kernel, const Stmt *stmt, const Expr *expr);

/* slice.c */
typedef struct Slicer Slicer;
Slicer *slicer_new(Kernel *kernel, Slice *slice, unsigned mark);
void slice_reach(Slicer *slicer, Stmt *stmt);                     /* the control that leads to it */
void slice_use(Slicer *slicer, Use *use);                         /* and its address */
void slice_scalar(Slicer *slicer, Var *var);                      /* its value, as part of the structure */
void slice_compute(Slicer *slicer, Stmt *stmt, const Expr *expr); /* a value that may be data */
void slice_decide(Slicer *slicer, Stmt *branch);
void slice_watched(Slicer *slicer, Stmt *stmt);    /* its value, whose data are watched as the structure is */
void slice_checks(Kernel *kernel, Slicer *slicer); /* checks.c */
void slice_store(Slicer *slicer, Stmt *stmt);      /* its value, as part of the structure */
void slice_work_arrays(Kernel *kernel, Slicer *slicer, bool is_survey); /* work_arrays.c */
int64_t common_divisor(int64_t a, int64_t b);                           /* fields.c */

/* ExprTests */
bool is_floating(const Expr *expr, void *context);
bool may_set_errno(const Expr *expr, void *context);
bool may_trap(const Expr *expr, void *context);

bool slice_needs_running(const Slicer *slicer);
bool slice_has(const Slice *slice, const Stmt *stmt);

/* product.c. Leaves `product` at none, and refuses nothing, if the loop cannot be packed. */
void find_product(Kernel *kernel, const Operand *values /* or null */);
bool is_in_core(const Kernel *kernel, const Stmt *stmt);
/* Whether a branch on data decides that the statement runs. */
bool is_under_data(const Kernel *kernel, const Stmt *stmt, bool only_in_inner_loops);
bool is_zero(const Expr *value); /* as a literal, and positive */
