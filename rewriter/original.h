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

/* One loop that is to be replaced. */
typedef struct {
    Plan *plan;
    uint32_t begin, end; /* in the original */
    int commas;          /* outside parentheses: as a macro's argument, the loop is one more than that */
} Site;

/* How to compile `text` as if it stood in the original's place, with more flags. */
const Compilation *original_copy(const Original *original, const GString *text, const char *const *flags,
                                 GError **error);

/* Returns the sites of the plans that are not kept, in order, and keeps those that no edit can reach. */
GPtrArray *locate_sites(const Original *original, const Source *source, const GPtrArray *plans,
                        GError **error);
