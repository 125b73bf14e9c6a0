/* What splift knows of the C library. */
#pragma once

#include <stdbool.h>

/* The result depends on the arguments alone, and nothing but errno and the exception flags changes. */
bool libc_is_math(const char *name);

/* It gives a correctly rounded result, so that the compiler's folding and vector code give the same bits. */
bool libc_is_exact_math(const char *name);

/* `fabs` for `fabsf`, `fabsl` and `fabs`. Interned; null if it is no math function. */
const char *libc_math_family(const char *name);

/* Without `__builtin_` before it, the name is free for the program's own use. */
bool libc_is_only_builtin(const char *name);

/* C89 has it, so that no program may use the name for a function of its own. */
bool libc_is_reserved(const char *name);

bool libc_never_returns(const char *name);

/* It writes nothing of the program's, but perhaps a stream's buffer, and calls nothing of the program's. */
bool libc_only_reads(const char *name);

/* It writes argument 2 bytes at argument 0, and nothing else. */
bool libc_fills_memory(const char *name);
