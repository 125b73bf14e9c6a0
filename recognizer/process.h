/* Child processes whose output goes to files in memory: no pipe can fill, and nothing is left to delete. */
#pragma once

#include "recognizer/source.h"
#include "recognizer/words.h"

#include <sys/types.h>

enum { INHERITED = -1 };

/* An empty file that the arena closes, or -1. Children inherit it only as one of their standard streams. */
int memory_file(Arena *arena);

/* Its bytes, with a null byte after them. `length` may be null. */
char *memory_file_text(Arena *arena, int file, size_t *length);

/* The path, good for any process while the arena lives, of a file in memory with these bytes. */
const char *memory_file_path(Arena *arena, const char *bytes, size_t length, GError **error);

/* Returns -1 on failure. `directory` may be null. */
pid_t process_start(char *const *command, const char *directory, int output, int messages, GError **error);

/* The status as waitpid gives it; not 0 for a process that never started. */
int process_wait(pid_t process);
