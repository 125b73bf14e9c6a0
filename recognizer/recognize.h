/* Finds the idioms of a function, from its innermost loops outwards. */
#pragma once

#include "recognizer/match.h"
#include "recognizer/normalise.h"

typedef struct {
    const char *role; /* the concept's name for it */
    const char *name; /* the user's */
    Type type;
    Span where;
    const Var *base; /* the variable that `name` starts with, or null */
} Operand;

typedef struct Idiom Idiom;

struct Idiom {
    const Concept *concept;
    const Form *form;
    const Function *function;
    const Stmt *loop;      /* normalised, on its own */
    GPtrArray *operands;   /* Operand */
    GPtrArray *parts;      /* Idiom: the loops inside it, and those that cross edges join to it */
    const char *serves_as; /* "initialiser" or "remainder" of a neighbouring idiom, or null */
    Obstacle obstacle;     /* makes it a near miss */
    const char *storage;   /* how its matrix's rows are kept, if it walks rows */
    int first_index;       /* of its outermost loop, or -1 if that is no constant */
    bool is_unrolled;      /* it repeats its kernel within one iteration */
    bool is_sparse;        /* its kernel uses an index */
    bool scatters;         /* the operand `col` picks where its results go */
    const char *target;    /* the array or variable that its kernel changes */
    bool adds_to_target;   /* it starts from what the target held */
};

typedef struct {
    GPtrArray *idioms; /* outermost ones, in the order of the text; initialisers and remainders too */
    GPtrArray *missed;
} Findings;

void recognize_function(Arena *arena, const Library *library, const Function *function, const Linker *linker,
                        Findings *findings);
const Operand *idiom_operand(const Idiom *idiom, const char *role);

/* operands.c: fills in what the match says of the user's data. */
void describe_operands(Arena *arena, Idiom *idiom, const Match *match);
