/* The analyser's commands. Each returns the exit status, and may set an error for the caller to print. */
#pragma once

#include "cli/analysis.h"

enum { EXIT_DIFFERENT = 1, EXIT_TROUBLE = 2 };

int report_main(Arena *arena, const Run *run, GError **error);
int rewrite_main(Arena *arena, const Run *run, GError **error);
int explain_main(Arena *arena, const Run *run, GError **error);
int dump_main(Arena *arena, const Run *run, GError **error);

/* For `splift cc`: takes a file of preprocessed text and the path of its source, and prints the text edited,
 * or nothing. Says on stderr what it did. */
int lift_main(Arena *arena, const Run *run, GError **error);
