/* Writes rewritten files and patches. */
#pragma once

#include "recognizer/source.h"

/* Replaces the file as a whole or not at all. Follows links, and keeps the owner and mode. */
bool file_replace(const char *path, const char *bytes, size_t length, GError **error);

/* Prints a patch from the file at `path` to these bytes, as git reads it. */
bool file_print_patch(const char *path, const char *bytes, size_t length, GError **error);
