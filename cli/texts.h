/* The user's files as they were written, for what preprocessing takes away: comments and columns. */
#pragma once

#include "recognizer/parse.h"

typedef struct {
    const char *name; /* to show */
    const char *bytes;
    uint32_t length;
    GArray *lines;     /* uint32_t: where each starts */
    GArray *off_lines; /* int: those that a comment `splift: off` is about */
    bool is_off;       /* it holds a comment `splift: off-file` */
} Text;

typedef struct {
    Arena *arena;
    const Compilation *compilation;
    GHashTable *by_path;
} Texts;

Texts *texts_new(Arena *arena, const Compilation *compilation);

/* `path` is the compiler's name for the file. One that cannot be read is empty. */
const Text *texts_get(Texts *texts, const char *path);

/* Without its line break. Lines count from 1; those past the end are empty. */
char *text_line(Arena *arena, const Text *text, int line);

/* The column, in bytes from 1, of the span's first token in its own file; or of the line's first token, if a
   macro spells it. */
int texts_column(Texts *texts, Span span);

/* The line of the span's last token. */
int span_end_line(Span span);
