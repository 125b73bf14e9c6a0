/* The concepts, read from C files, and the hierarchy that their calls form. */
#pragma once

#include "recognizer/nest.h"

typedef struct Concept Concept;
typedef struct Match Match;

enum {
    DECIDES_ALONE = 1, /* the loops of the text are documentation */
    TOLERATES_EXITS = 2,
    TOLERATES_WORKSPACE = 4, /* calls that every iteration makes */
    TOLERATES_DEPENDENCES = 8,
    CHECKS_EVERY_READ = 16, /* not only the kernel's */
    NEEDS_TWO_LOOPS = 32,
};

/* A call in a concept's text that asks for something which no pattern can say. See concepts/concepts.h. */
typedef struct {
    const char *name;
    bool (*holds)(Match *match);
    unsigned traits;
    int weight; /* added to the form's; of one that decides alone, the whole */
} Condition;

const Condition *condition_named(const char *name);

/* One function of a concept's file. */
typedef struct {
    const Concept *concept;
    const Function *function;
    Nest *nest;
    GPtrArray *conditions;
    GPtrArray *lower; /* Concept: those that it calls */
    unsigned traits;  /* of its conditions */
    int depth;        /* loops around its deepest effect */
    int weight;       /* the heaviest form that fits names the loop */
} Form;

struct Concept {
    const char *name, *summary, *description;
    const char *text; /* of its file, after the description */
    GPtrArray *forms;
    GPtrArray *lower;   /* Concept: those that any form calls */
    GPtrArray *beneath; /* Concept: those, and all that they are built from */
    const char *path;
    bool is_added; /* by the user: it wins a tie */
};

typedef struct {
    Arena *arena;
    GPtrArray *concepts; /* by name */
    GHashTable *blas;
} Library;

/* `folders` ends in a null pointer; the first is splift's own. `prepared` is null, or an image that spares
   the parsing of that folder as long as its files are unchanged. */
Library *library_load(Arena *arena, const char *const *folders, const uint8_t *prepared, GError **error);
GByteArray *library_prepare(const char *folder, GError **error);

const Concept *library_find(const Library *library, const char *name);

/* A model of the standard BLAS routine of this name, for recognition only; or null. */
const Function *library_blas(const Library *library, const char *name);
