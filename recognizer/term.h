/* Terms: values as algebra sees them. Conversions and the order of sums and products are gone, and equal
   terms are one object. They serve recognition only; no code is ever made from them. */
#pragma once

#include "recognizer/ir.h"

typedef enum {
    TERM_CONSTANT,
    TERM_SYMBOL,  /* the Var `id` as the nest finds it, or a literal */
    TERM_ADDRESS, /* of the Var `id` */
    TERM_CARRIED, /* the Carried `id` at the head of an iteration */
    TERM_AFTER,   /* the Carried `id` after its loop; for an accumulator, all that the loop added */
    TERM_LOAD,    /* from arg[0]; `id` is the member's name */
    TERM_SUM,     /* value + factor[0] * arg[0] + ... */
    TERM_PRODUCT,
    TERM_RECIPROCAL,
    TERM_MAGNITUDE,
    TERM_LESS, /* or equal */
    TERM_EQUAL,
    TERM_UNEQUAL,
    TERM_SELECT,
    TERM_APPLY, /* the operator or function named `id` */
} TermKind;

typedef uint32_t LoopSet; /* a bit for each depth in the nest */

typedef struct Term Term;

struct Term {
    TermKind kind;
    int count;
    const Term **arg;
    int64_t *factor;
    int64_t value;
    const void *id;
    Type type;
    LoopSet loops; /* that change it */
    uint32_t number, height;
    bool is_hole;       /* in a concept, a call of a function without a body */
    bool is_link;       /* a load that gives a list's next node */
    const Expr *origin; /* of a load: where it was first seen */
};

typedef struct {
    Arena *arena;
    GHashTable *all;
} Terms;

Terms terms_new(Arena *arena);
const Term *term_intern(Terms *terms, Term term); /* adds the operands' loops */
const Term *term_constant(Terms *terms, int64_t value);
const Term *term_add(Terms *terms, const Term *a, int64_t factor, const Term *b); /* a + factor * b */
const Term *term_multiply(Terms *terms, const Term *a, const Term *b);
const Term *term_unary(Terms *terms, TermKind kind, const Term *a);
const Term *term_compare(Terms *terms, TermKind kind, const Term *a, const Term *b);
const Term *term_not(Terms *terms, const Term *test);
const Term *term_select(Terms *terms, const Term *test, const Term *yes, const Term *no);

/* Replaces each from[i] by to[i], all at once. */
const Term *term_replace(Terms *terms, const Term *term, const Term *const *from, const Term *const *to,
                         int count);

/* `term` without the constants that its sums add: what the copies of an unrolled statement share. */
const Term *term_skeleton(Terms *terms, const Term *term);

/* `term`, or if it is very deep, an unnamed function of its variables and loads. This keeps searches short.
 */
const Term *term_bounded(Terms *terms, const Term *term);

/* How many times the sum `term` holds `part`. */
int64_t term_factor_of(const Term *term, const Term *part);

/* Appends each distinct part of `term`, itself first, that `seen` does not hold yet. */
void term_collect(const Term *term, GHashTable *seen, GPtrArray *parts);
GPtrArray *term_parts(const Term *term); /* the caller frees the list */
bool term_contains(const Term *term, const Term *part);
