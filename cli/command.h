/* Reads a command line of gcc or clang. */
#pragma once

#include "recognizer/process.h"

typedef enum {
    ARG_FLAG = 1 << 0,         /* matters to every stage */
    ARG_PREPROCESSOR = 1 << 1, /* must not act twice */
    ARG_LINKER = 1 << 2,
    ARG_NOISE = 1 << 3, /* only asks for messages or files on the side */
    ARG_OUTPUT = 1 << 4,
    ARG_STAGE = 1 << 5, /* -c or -S */
    ARG_QUERY = 1 << 6, /* nothing is compiled or linked */
    ARG_LANGUAGE = 1 << 7,
    ARG_SOURCE = 1 << 8, /* in C */
    ARG_INPUT = 1 << 9,  /* any other file */
} ArgumentKind;

typedef struct {
    ArgumentKind kind;
    const char *word;
    const char *next;     /* the following word, if it belongs to this one */
    const char *language; /* of an input, if -x named one */
} Argument;

typedef struct {
    char **compiler;      /* with its launchers */
    char **words;         /* those after the compiler, as given */
    GPtrArray *arguments; /* Argument, with response files read */
    const char *output, *stage;
    unsigned kinds; /* all that occur */
} Command;

/* Without a compiler in front, `words` are for `fallback`. Response files are looked for in `directory`,
   which may be null. */
Command *command_parse(Arena *arena, char *const *words, char **fallback, const char *directory);

/* Moves the options that are splift's to `own`, and returns the other words. */
GPtrArray *take_own_options(Arena *arena, char *const *words, GPtrArray *own);

/* $SPLIFT_CC, else cc. */
char **default_compiler(Arena *arena);

/* What the compiler needs to read a source file as this command does. */
char **command_flags(Arena *arena, const Command *command);

/* The value of an option of one letter, attached or apart. */
const char *argument_value(const Argument *argument);
void argument_add(GPtrArray *words, const Argument *argument);

/* `path` as seen from `directory`, which may be null. */
const char *path_from(Arena *arena, const char *directory, const char *path);
