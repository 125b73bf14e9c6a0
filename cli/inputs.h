/* Turns paths, folders and a compilation database into the list of files to analyse. */
#pragma once

#include "cli/options.h"
#include "recognizer/parse.h"

/* Compilation, in a fixed order and each file once. A path that does not exist is listed too. */
GPtrArray *inputs_collect(Arena *arena, const Options *options, GError **error);

/* What to call a file that the compiler of `compilation` calls `path`: a name that works from here. */
const char *display_path(Arena *arena, const Compilation *compilation, const char *path);

/* Absolute, and without links if the file exists. */
const char *real_path(Arena *arena, const char *path);

/* What follows `folder` in `path`, or null if it lies elsewhere. Both are absolute. */
const char *path_below(const char *path, const char *folder);
