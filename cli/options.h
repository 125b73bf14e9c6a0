/* The options of the analyser's commands. */
#pragma once

#include "cli/backends.h"
#include "cli/profile.h"

typedef enum { DO_REPORT = 1, DO_REWRITE = 2, DO_EXPLAIN = 4, DO_DUMP = 8, DO_LIFT = 16 } Action;

typedef struct {
    char **paths; /* never null */
    char **flags; /* those after `--`; never null */
    char **concept_folders;
    char **only; /* names of the concepts to replace, or null for all */
    char *format, *database, *output;
    const Profile *profile;
    const Backend *backend; /* or null */
    int jobs;
    gboolean missed, diff, in_place, undo, reassociate;
} Options;

/* `words` start with the command's name. With --help, prints the help and exits. */
Options *options_parse(Arena *arena, Action action, char **words, const char *usage, const char *summary,
                       GError **error);
