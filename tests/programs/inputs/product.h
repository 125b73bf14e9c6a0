/* A product for the programs that test how the runtime lives among a program's own affairs. */
#include <stdio.h>
#include <stdlib.h>

enum { N = 20000, PER_ROW = 6 };

static int first[N + 1], column[N * PER_ROW];
static double value[N * PER_ROW], x[N], y[N];

static void make_matrix(void)
{
    for (volatile int k = 0; k < N * PER_ROW; k++) {
        column[k] = (int)(k * 7919L % N);
        value[k] = x[k % N] = k % 5;
        first[k / PER_ROW + 1] = k + 1;
    }
}

/* Its arithmetic is exact. */
static double multiply(void)
{
    double total = 0;
    for (int i = 0; i < N; i++) {
        double sum = 0;
        for (int k = first[i]; k < first[i + 1]; k++)
            sum += value[k] * x[column[k]];
        y[i] = sum;
        total += sum;
    }
    return total;
}
