/* A scatter that runs 100 times. SETUP makes its indices, and CHANGE edits them four times. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 5000 };

#define SCATTER for (int i = 0; i < n; i++) x[ix[i]] += 0.5 * y[i]
#define RANDOM for (int i = 0; i < n; i++) ix[i] = (i * 7919) % N
#define AFFINE for (int i = 0; i < n; i++) ix[i] = 2 * (n - i) + 1
#define SHUFFLED AFFINE; for (int i = 1; i < n; i++) { int j = rand() % i; int t = ix[i]; ix[i] = ix[j]; ix[j] = t; }
#define CONSTANT for (int i = 0; i < n; i++) ix[i] = zero * i + 1
#define GAPS memset(ix, 0, N * sizeof *ix); for (int i = 0; i < n / 2; i++) ix[2 * i] = i
#ifndef CHANGE
#define CHANGE
#endif

static void scatter(int n, double *x, const int *ix, const double *y)
{
    SCATTER;
}

static void repeat_first(int *ix, int at)
{
    ix[at] = ix[0];
}

static void through_bytes(unsigned char *bytes, int count)
{
    for (int i = 0; i < count; i++)
        bytes[4 * i] = 0;
}

static void (*volatile hidden)(int *, int) = repeat_first;

int main(int argc, char **argv)
{
    int n = N, zero = argc - 1, *ix = malloc(N * sizeof *ix), *alias = ix + 3;
    double *x = calloc(2 * N + 2, sizeof *x), *y = malloc(N * sizeof *y), total = 0;
    for (int i = 0; i < n; i++)
        y[i] = 1.0 / (i + 3);
    SETUP;
    for (int step = 0; step < 100; step++) {
        USE;
        for (int i = 0; i < n; i++)
            y[i] = 0.9 * y[i] + 1e-3 * x[i];
        if (step % 20 == 19 && step < 99) {
            CHANGE;
        }
    }
    for (int i = 0; i < 2 * N + 2; i++)
        total = 0.999 * total + x[i];
    printf("%a\n", total);
    return 0;
}
