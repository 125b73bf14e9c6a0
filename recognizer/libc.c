#include "recognizer/libc.h"

#include <glib.h>
#include <string.h>

static const char *const exact_math[] = {
    "fabs",     "abs",  "labs",  "llabs", "sqrt",     "floor",      "ceil", "trunc", "round",
    "copysign", "conj", "creal", "cimag", "huge_val", "inf",        "fmax", "fmin",  "fmod",
    "ldexp",    "rint", "fma",   "isnan", "isfinite", "isinf_sign", NULL};

static const char *const other_math[] = {"exp",  "exp2", "expm1", "log",  "log2", "log10", "log1p", "pow",
                                         "sin",  "cos",  "tan",   "asin", "acos", "atan",  "atan2", "sinh",
                                         "cosh", "tanh", "hypot", "cbrt", "erf",  "erfc",  "cabs",  NULL};

const char *libc_math_family(const char *name)
{
    if (g_strv_contains(exact_math, name) || g_strv_contains(other_math, name))
        return g_intern_string(name);
    if (!g_str_has_suffix(name, "f") && !g_str_has_suffix(name, "l"))
        return NULL;
    g_autofree char *stem = g_strndup(name, strlen(name) - 1);
    return g_strv_contains(exact_math, stem) || g_strv_contains(other_math, stem) ? g_intern_string(stem)
                                                                                  : NULL;
}

bool libc_is_math(const char *name)
{
    return libc_math_family(name) != NULL;
}

bool libc_is_exact_math(const char *name)
{
    return g_strv_contains(exact_math, libc_math_family(name));
}

bool libc_is_only_builtin(const char *name)
{
    static const char *const names[] = {"expect", "prefetch", "trap",       "unreachable",
                                        "inf",    "huge_val", "isinf_sign", NULL};
    return g_strv_contains(names, libc_is_math(name) ? libc_math_family(name) : name);
}

bool libc_is_reserved(const char *name)
{
    static const char *const names[] = {"fabs",   "abs",    "labs",    "sqrt",   "floor",   "ceil", "exp",
                                        "log",    "log10",  "pow",     "sin",    "cos",     "tan",  "asin",
                                        "acos",   "atan",   "atan2",   "sinh",   "cosh",    "tanh", "fmod",
                                        "exit",   "abort",  "longjmp", "printf", "fprintf", "puts", "putchar",
                                        "fflush", "strlen", "strcmp",  "memcmp", "clock",   "rand", NULL};
    return *name == '_' || g_strv_contains(names, libc_is_math(name) ? libc_math_family(name) : name);
}

bool libc_never_returns(const char *name)
{
    static const char *const names[] = {"exit",        "_exit",    "_Exit",      "abort",
                                        "longjmp",     "_longjmp", "siglongjmp", "__assert_fail",
                                        "unreachable", "trap",     NULL};
    return g_strv_contains(names, name);
}

bool libc_only_reads(const char *name)
{
    static const char *const names[] = {"puts",   "putchar",       "strlen", "strcmp",  "memcmp",
                                        "clock",  "rand",          "random", "drand48", "lrand48",
                                        "fflush", "omp_get_wtime", NULL};
    return g_strv_contains(names, name);
}

bool libc_fills_memory(const char *name)
{
    static const char *const names[] = {"memcpy", "memmove", "memset", NULL};
    return g_strv_contains(names, name);
}
