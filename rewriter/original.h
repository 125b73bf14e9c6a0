/* The user's file as written, and the way to it from the preprocessed text. */
#pragma once

#include "recognizer/parse.h"
#include "rewriter/splice.h"

typedef struct {
    Arena *arena;
    const Compilation *compilation;
    const char *bytes;
    uint32_t length;
    uint32_t start;      /* past a byte order mark */
    const char *backend; /* the name of the one to start, or null */
} Original;

/* What becomes a macro's argument: a loop that is to be replaced, or a function that one calls. */
typedef struct {
    const Function *function;
    Span span;
    Plan *plan;            /* of a loop */
    uint32_t begin, end;   /* in the original */
    int commas;            /* outside parentheses: as a macro's argument, the text is one more than that */
    const char *condition; /* that it still means what it did */
    const char *fault;     /* why it cannot be edited or guarded, or null */
} Site;

/* How to compile `text` as if it stood in the original's place, with more flags. */
const Compilation *original_copy(const Original *original, const GString *text, const char *const *flags,
                                 GError **error);

/* Finds each site's bytes, or its fault. */
bool locate_sites(const Original *original, const Source *source, const GPtrArray *sites, GError **error);
