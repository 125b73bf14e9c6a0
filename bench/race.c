/* The race on a million entries. The indices change before every call, so that every call races. */
#include "race_loops.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ENTRIES = 1000000, CALLS = 101, SHUFFLED_RUN = 4096 };

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void swap_nearby(int *index, int at, GRand *random)
{
    int other = at + g_rand_int_range(random, 0, MIN(SHUFFLED_RUN, ENTRIES - at)), kept = index[at];
    index[at] = index[other];
    index[other] = kept;
}

static double timed(Scatter *loop, const int *index, const double *x, double *y)
{
    gint64 start = g_get_monotonic_time();
    loop(ENTRIES, index, x ? x : y, y);
    return (double)(g_get_monotonic_time() - start);
}

/* A loop that reads what it scatters into fails its test for overlap. */
static gboolean compare(const char *name, Scatter *plain, Scatter *lifted, gboolean overlaps)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree int *index = g_new(int, ENTRIES);
    g_autofree double *x = g_new(double, ENTRIES);
    g_autofree double *expected = g_new(double, ENTRIES);
    g_autofree double *actual = g_new(double, ENTRIES);
    for (int k = 0; k < ENTRIES; k++) {
        index[k] = k;
        x[k] = expected[k] = actual[k] = g_rand_double(random);
    }
    for (int k = 0; k < ENTRIES; k++)
        swap_nearby(index, k, random);
    double ratios[CALLS];
    for (int call = 0; call < CALLS; call++) {
        swap_nearby(index, g_rand_int_range(random, 0, ENTRIES / 2), random);
        double original = timed(plain, index, overlaps ? NULL : x, expected);
        ratios[call] = timed(lifted, index, overlaps ? NULL : x, actual) / original;
    }
    qsort(ratios, CALLS, sizeof *ratios, compare_doubles);
    printf("%-40s %.2f of the original's time (median of %d calls)\n", name, ratios[CALLS / 2], CALLS);
    return memcmp((void *)expected, (void *)actual, ENTRIES * sizeof *actual) == 0;
}

int main(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "";
    gboolean is_heavy = strstr(name, "heavy") != NULL;
    if (compare(name, is_heavy ? plain_loops.heavy : plain_loops.light,
                is_heavy ? lifted_loops.heavy : lifted_loops.light, strstr(name, "wrong") != NULL))
        return EXIT_SUCCESS;
    g_printerr("the results differ\n");
    return EXIT_FAILURE;
}
