/* libclang stands in for the user's compiler, and may read the same text in another way. */
#pragma once

#include "recognizer/source.h"

/* A constant that changes with each option that lays out data or spells characters otherwise. */
#define DIALECT_PROBE                                                                                        \
    "enum { __splift_dialect = ((char)-1 < 0) + 2 * sizeof(enum { __splift_small }) + 16 * sizeof(L'a') + "  \
    "128 * ('a' + L'a' == 194) + 256 * sizeof(1.0) + 4096 * sizeof(long double) + 131072 * sizeof(struct { " \
    "char __a : 1; int __b : 1; char __c; double __d; struct __splift_inner { int __e; }; }) };"

/* Those of the compiler's flags that libclang needs, and what it lacks of gcc. */
void dialect_add_arguments(GPtrArray *arguments, const Source *source, char *const *flags);

/* Whether the compiler may take `name` for the function of the C library. */
bool dialect_has_builtin(char *const *flags, const char *name);

/* Whether the linker may put another definition in the place of an external function. */
bool dialect_interposes(char *const *flags);

/* Whether a pragma or an attribute gives a part of the text other options than its end has. */
bool dialect_sets_options(const Source *source);

/* What libclang would pass over in silence, from `start` on; or null. */
const char *dialect_obstacle(const Source *source, uint32_t start);
