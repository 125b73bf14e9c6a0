/* What the recogniser's tests share. */
#pragma once

#include "recognizer/parse.h"
#include "recognizer/recognize.h"

#include <check.h>

#define TESTS SOURCE_ROOT "/tests/recognizer"

const Library *own_library(void);
Unit *parse_file(Arena *arena, const char *path, char **flags);
Unit *parse_text(Arena *arena, const char *text); /* which has no directives */

/* Each unit sees the functions of the others, and the BLAS. */
Findings recognize_units(Arena *arena, const Library *library, const GPtrArray *units);
Findings recognize_text(Arena *arena, const Library *library, const char *text);

/* Returns the process's exit status. */
int run_tests(const char *name, TCase *tests);
