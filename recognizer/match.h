/* Matches one form of a concept against a nest of the user's. */
#pragma once

#include "recognizer/concept.h"

enum { MAX_PAIRS = 24, MAX_FORM_EFFECTS = 4, MAX_FORM_DEPTH = 5 };

/* The weights of the catch-alls. The lightest gives way to any form, even to one that fits a loop around it.
 */
enum { LAST_RESORT = -3, ANY_IRREGULAR, ANY_INDEPENDENT };

typedef struct {
    const Term *pattern; /* null if a condition named it */
    const Term *user;
    const char *role;
} Pair;

struct Match {
    const Form *form;
    Nest *nest;
    int depth_of[MAX_FORM_DEPTH];            /* the user's loop for each of the form's */
    const Effect *effects[MAX_FORM_EFFECTS]; /* the user's for each of the form's: the kernel */
    int effect_count;
    const Effect *current, *current_pattern;
    bool fits_in_part; /* some sum holds the form's term, among others */
    int budget;        /* of choices to look into, which may be nested deeply */
    int pair_count;
    Pair pairs[MAX_PAIRS]; /* accesses and variables */
};

typedef struct {
    const char *why; /* null if there is none */
    Span where;
} Obstacle;

/* Sets the form's depth and weight. */
void weigh_form(Form *form);

typedef enum {
    FIT_NONE,
    FIT_AS_PART, /* its statements are there, and a higher concept may be built on them */
    FIT_WHOLE,   /* it names the loop, unless there is an obstacle */
} Fit;

Fit match_form(const Form *form, Nest *nest, Match *match, Obstacle *obstacle);

/* The user's access that the form's array of this name stands for, or null. */
const Term *match_operand(const Match *match, const char *name);

/* For conditions: name an operand, or the one effect that is the kernel. */
void match_name(Match *match, const char *role, const Term *user);
void match_take(Match *match, const Effect *kernel);

/* unify.c */
bool unify_effect(Match *match, const Effect *pattern, const Effect *user);
LoopSet mapped_loops(const Match *match, LoopSet pattern);
bool is_hole(const Term *term, const char *name);
bool are_unrolled_copies(Nest *nest, const Loop *loop, const Term *a, const Term *b);

/* relations.c: whether two accesses to one array lie to each other as they do in the form. */
bool pairs_agree(const Match *match, Pair a, Pair b);

/* obstacle.c */
Obstacle find_obstacle(Match *match);

/* The conditions of factorisations.c, meshes.c and leftovers.c. */
bool divides_by_pivots(Match *match);
bool eliminates_left(Match *match);
bool eliminates_right(Match *match);
bool eliminates_in_pattern(Match *match);
bool eliminates_with_roots(Match *match);
bool gathers_from_neighbours(Match *match);
bool adds_into_several_places(Match *match);
bool is_irregular(Match *match);
bool is_shift_invariant(Match *match);
bool reduces_through_index(Match *match);
bool reduces_rows(Match *match);
bool maps_rows(Match *match);
bool reduces_grid(Match *match);
bool maps_grid(Match *match);
