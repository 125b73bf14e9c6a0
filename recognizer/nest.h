/* The normal form that concepts are matched on: a loop nest as a list of guarded effects, with every
   temporary substituted, every counter and walking pointer classified, and each sum credited to the place
   that it ends in. */
#pragma once

#include "recognizer/term.h"

enum { MAX_NEST_DEPTH = 16 };

typedef struct Loop Loop;

typedef enum {
    ROLE_INDUCTION,   /* moves by a fixed step */
    ROLE_CHASE,       /* follows links */
    ROLE_RUNNING,     /* an index or pointer that inner loops move on */
    ROLE_ACCUMULATOR, /* is only added to */
    ROLE_DELAYED,     /* holds something that the last iteration read */
    ROLE_RECURRENCE,
} Role;

/* A variable that a loop changes. */
typedef struct Carried {
    const Var *var;
    Loop *loop;
    struct Carried *outer; /* the same variable in the enclosing loop */
    Role role;
    bool only_added_to;
    const Term *symbol, *head, *entry, *next, *step;
    const Term *after; /* its TERM_AFTER */
} Carried;

struct Loop {
    const Stmt *stmt;
    Loop *parent;
    int depth;
    const Carried *index; /* the counter or link that ends it */
    GPtrArray *tests;     /* Term: conditions for going on */
    const Term *length;   /* from its first index to its bound, or null */
    LoopSet row_of;       /* the outer loops whose data decide its range: it walks a row of theirs */
    LoopSet starts_with;  /* the outer loops that move its first index */
    LoopSet ends_with;    /* and those that move its bound */
    bool is_unrolled;     /* at least, it takes long steps */
    bool is_short;        /* it runs a few times, as over coordinates or corners */
    bool is_counted;      /* a test compares its index with a bound */
    bool has_clipped_end; /* its bound is the lesser of two, as a tile's is */
};

typedef struct Guard Guard;

struct Guard {
    const Term *test;
    const Guard *outer;
};

typedef enum { EFFECT_SET, EFFECT_ADD, EFFECT_MAX, EFFECT_MIN, EFFECT_MAX_AT, EFFECT_MIN_AT } EffectKind;

typedef struct Effect Effect;

struct Effect {
    EffectKind kind;
    const Term *target; /* a load, or a symbol */
    const Term *value;  /* what is set or added; of a search, what is compared */
    const Loop *loop;
    const Guard *guard;
    const Stmt *stmt;
    const Carried *carried; /* of a variable */
    const Effect *finish;   /* the store that takes a variable's sum, and lends it its target */
    const Term *decided_by; /* a search's comparison */
};

/* Something other than an effect, which no plain kernel does. */
typedef struct {
    const Stmt *stmt;
    const char *what;
    bool is_exit_or_call;
    bool is_conditional;
} Disturbance;

typedef struct {
    Arena *arena;
    Terms terms;
    Loop *root;
    GPtrArray *loops, *effects, *disturbances;
    GPtrArray *loads;         /* Term: all that the effects and tests read */
    GHashTable *arrays;       /* access -> array */
    GHashTable *first_stores; /* array -> Effect */
    bool is_concept;          /* calls of bodiless functions are holes */
} Nest;

/* `loop` comes from normalise_loop. Null if it nests deeper than MAX_NEST_DEPTH. */
Nest *nest_of(Arena *arena, const Stmt *loop, bool is_concept);
void nest_print(GString *out, const Nest *nest);

/* The steps of nest_of, in effects.c and motion.c. */
void record_effect(Nest *nest, Effect effect, const Term *old);
void settle_effects(Nest *nest);
void classify_loop(Nest *nest, Loop *loop, const GPtrArray *carried);
void settle_ranges(Nest *nest);
const Guard *guard_push(Nest *nest, const Guard *outer, const Term *test);

bool effect_is_store(const Effect *effect); /* in its own right, not through `finish` */
const Loop *loop_at(const Loop *inner, int depth);

/* How a subscript changes: in step with some loops, and with values that it reads or computes. */
typedef struct {
    LoopSet direct;
    int count;
    const Term *indirect[8];
} Motion;

Motion motion_of(const Term *address);
bool is_indirect(const Term *load);

/* The index array that picks `load` in its innermost loop, behind any further tables; or null. */
const Term *innermost_index(const Term *load);

/* The loops whose iteration decides `term`, also by way of the ranges and starts of inner loops. */
LoopSet reach_of(Nest *nest, const Term *term);

/* arrays.c. Equal for two accesses if they go through the same pointer and member. */
const Term *array_of(Nest *nest, const Term *access);
bool is_array_term(const Term *term); /* it is a result of array_of: as a root, a table of rows */
const Term *array_root(Nest *nest, const Term *access); /* that pointer, or null */
const Var *array_base(Nest *nest, const Term *access);  /* the variable that leads to it, or null */
const char *array_name(Nest *nest, const Term *access); /* in the user's words */
bool is_stored(Nest *nest, const Term *access);
bool is_read(Nest *nest, const Term *access);

/* It lies in a local array that each iteration of the nest fills anew. */
bool is_scratch(Nest *nest, const Term *access);
