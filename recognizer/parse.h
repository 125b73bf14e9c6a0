/* From a C file to IR: the user's compiler preprocesses, libclang parses, and the lowering does the rest. */
#pragma once

#include "recognizer/ir.h"

/* Brackets and statements may nest this deep. */
enum { MAX_NESTING = 1000 };

/* How a file is compiled. The vectors end in a null pointer. */
typedef struct {
    const char *path;
    const char *directory; /* null for the current one */
    char **compiler;
    char **flags; /* with no input, output or mode among them */
} Compilation;

/* On failure the error holds the compiler's own messages. */
Source *preprocess(Arena *arena, const Compilation *compilation, GError **error);

/* The compiler's messages if it rejects the file, else null. */
char *compiler_complaint(Arena *arena, const Compilation *compilation);

/* Fails only if nothing can be parsed. Functions with errors are left out, and `first_error` is set. */
Unit *parse_unit(Arena *arena, const Source *source, char *const *flags, bool wants_layout, GError **error);

/* Text for the end of the preprocessed file, which a compiler refuses unless it reads the types and constants
   as libclang did. */
char *parse_assertions(Arena *arena, const Unit *unit, char *const *flags);
