/* Matches one form of a concept against a nest of the user's. */
#pragma once

#include "recognizer/concept.h"

enum { MAX_PAIRS = 24, MAX_FORM_EFFECTS = 4, MAX_FORM_DEPTH = 5 };

typedef struct {
    const Term *pattern, *user;
} Pair;

struct Match {
    const Form *form;
    Nest *nest;
    int depth_of[MAX_FORM_DEPTH];            /* the user's loop for each of the form's */
    const Effect *effects[MAX_FORM_EFFECTS]; /* the user's for each of the form's */
    const Effect *current;
    int pair_count;
    Pair pairs[MAX_PAIRS]; /* accesses and variables */
};

typedef struct {
    const char *why; /* null if there is none */
    Span where;
} Obstacle;

/* Sets the form's depth and weight. Returns what is wrong with it, or null. */
const char *weigh_form(Form *form);

/* Returns whether the form's kernel is in the nest. Then `obstacle` says what else stands in the way. */
bool match_form(const Form *form, Nest *nest, Match *match, Obstacle *obstacle);

/* unify.c */
bool unify_effect(Match *match, const Effect *pattern, const Effect *user);
LoopSet mapped_loops(const Match *match, LoopSet pattern);
bool is_hole(const Term *term, const char *name); /* any hole, if `name` is null */
bool are_unrolled_copies(Nest *nest, const Loop *loop, const Term *a, const Term *b);

/* obstacle.c */
Obstacle find_obstacle(Match *match);
Obstacle find_interference(Nest *nest, const Term *load);

/* The user's access that the form's array of this name stands for, or null. */
const Term *match_operand(const Match *match, const char *name);
const char *operand_role(const Match *match, const Term *pattern);
