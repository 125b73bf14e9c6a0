/* A banded matrix with a few far entries, and the loops of a solver. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef REAL
#define REAL double
#endif
#ifndef N
#define N 3000
#endif

typedef REAL Real;

typedef struct {
    Real a, b, c;
} Triple;

static int n = N, *first, *col;
static Real *val, *x, *y, *z;

static Real *vector(void)
{
    Real *v = malloc((size_t)(n + 8) * sizeof *v);
    for (int i = 0; i < n + 8; i++)
        v[i] = (Real)(rand() % 2001 - 1000) / 1003;
    return v;
}

static void set_up(void)
{
    first = calloc((size_t)n + 1, sizeof *first);
    col = calloc(6 * (size_t)n, sizeof *col);
    val = calloc(6 * (size_t)n, sizeof *val);
    for (int i = 0, k = 0; i < n; first[++i] = k) {
        for (int j = i - 2; j <= i + 2; j++)
            if (j >= 0 && j < n)
                col[k] = j, val[k++] = (Real)(rand() % 199 - 99) / 331;
        if (i % 997 == 0)
            col[k] = rand() % n, val[k++] = (Real)0.1;
    }
    x = vector(), y = vector(), z = vector();
}

static void multiply(const Real *from, Real *to)
{
    for (int i = 0; i < n; i++) {
        Real sum = 0;
        for (int k = first[i]; k < first[i + 1]; k++)
            sum += val[k] * from[col[k]];
        to[i] = sum;
    }
}

static Real dot(const Real *a, const Real *b)
{
    Real sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

static void blend(int count, Real *to, Real factor, const Real *a, const Real *b)
{
    for (int i = 0; i < count; i++)
        to[i] = factor * a[i] + b[i] / 2;
}

static void iterate(void)
{
    multiply(x, y);
    Real norm = (Real)sqrt(dot(y, y));
    blend(n, x, 9 / norm, y, x);
}

static unsigned long hash(const Real *v)
{
    unsigned long sum = 0;
    for (size_t i = 0; i < (size_t)n * sizeof *v; i++)
        sum = sum * 1000003 + ((const unsigned char *)v)[i];
    return sum;
}

static void show(const char *what)
{
    printf("%s: %lx %lx %lx\n", what, hash(x), hash(y), hash(z));
}
