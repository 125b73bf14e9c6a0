/* Reads the environment, once. */
#include "runtime/system/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

Settings settings;
static struct timespec origin;

/* The position of the variable's value among `choices`, or `fallback`. */
static int choice(const char *variable, const char *const *choices, int fallback)
{
    const char *value = getenv(variable);
    if (!value || !*value)
        return fallback;
    for (int i = 0; choices[i]; i++)
        if (strcmp(value, choices[i]) == 0)
            return i;
    (void)fprintf(stderr, "splift: %s=%s is not known; using %s\n", variable, value, choices[fallback]);
    return fallback;
}

static Isa best_isa(void)
{
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512dq"))
        return ISA_AVX512;
    return __builtin_cpu_supports("avx2") ? ISA_AVX2 : ISA_PORTABLE;
}

static size_t read_budget(void)
{
    size_t quarter = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE) / 4;
    const char *value = getenv("SPLIFT_MEMORY");
    if (!value || !*value)
        return quarter;
    char *end;
    double mebibytes = (double)strtol(value, &end, 10);
    if (!*end && mebibytes >= 0 && mebibytes < 1e12)
        return (size_t)mebibytes << 20;
    (void)fprintf(stderr, "splift: SPLIFT_MEMORY=%s is not a number of MiB; using %zu\n", value,
                  quarter >> 20);
    return quarter;
}

void settings_read(void)
{
    static const char *const policies[] = {"auto", "original", "test", "race", "verify", NULL};
    static const char *const isas[] = {"portable", "avx2", "avx512", NULL};
    static const char *const switches[] = {"off", "on", NULL};
    Isa best = best_isa(), wanted = (Isa)choice("SPLIFT_ISA", isas, (int)best);
    const char *statistics = getenv("SPLIFT_STATS");
    clock_gettime(CLOCK_MONOTONIC, &origin);
    settings = (Settings){.policy = (Policy)choice("SPLIFT_POLICY", policies, POLICY_AUTO),
                          .isa = MIN(wanted, best),
                          .tracks_pages = choice("SPLIFT_WATCH", switches, true),
                          .statistics = statistics && *statistics ? statistics : NULL,
                          .budget = read_budget()};
}

/* In ticks of about a nanosecond that a double holds exactly, so that it raises no exception flag. */
double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)(time.tv_sec - origin.tv_sec) + 0x1p-30 * (double)((time.tv_nsec * 4611686018L) >> 32);
}
