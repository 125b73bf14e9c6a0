/* Command lines, as vectors of words. */
#pragma once

#include "recognizer/arena.h"

/* Appends the words of a vector that ends in a null pointer. */
void words_add(GPtrArray *words, const char *const *more);
#define WORDS_ADD(words, ...) words_add(words, (const char *const[]){__VA_ARGS__, NULL})

/* Ends `words` with a null pointer, and returns them. */
char **words_end(GPtrArray *words);

/* `patterns` are globs parted by spaces. */
bool matches_any(const char *word, const char *patterns);

/* The last of `flags` that matches, or null. */
const char *last_flag(char *const *flags, const char *patterns);

/* Whether the last of `flags` that matches `on` or `off` matches `on`. */
bool is_flag_on(char *const *flags, const char *on, const char *off);
