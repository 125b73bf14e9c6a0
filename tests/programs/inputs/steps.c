/* Variable steps that cannot be worked out unless the loop runs, or that lead away from its bound. */
#include <stdio.h>
#include <stdlib.h>

enum { N = 3000 };

static int ix[N];
static double x[N], y[N];

#define LOOP static __attribute__((noipa)) void

LOOP step_by_pointer(int n, const int *step)
{
    for (int i = 0; i < n; i += *step)
        y[ix[i]] += 2 * x[i];
}

LOOP step_by_quotient(int n, int parts)
{
    for (int i = 0; i < n; i += n / parts)
        y[ix[i]] += 3 * x[i];
}

static void show(void)
{
    double result = 0;
    for (volatile int i = 0; i < N; i++)
        result = result * 0.999 + y[i];
    printf("%a\n", result);
}

/* The loop that renumbers the columns starts beyond those in use, and ends when its counter wraps. */
LOOP renumber_between_products(int step)
{
    int *first = calloc(N + 1, sizeof *first), *column = calloc(4 * N, sizeof *column);
    double *value = calloc(2 * N, sizeof *value);
    for (int k = 0; k < 2 * N; k++) {
        first[k / 2 + 1] = k + 1;
        value[k] = 1.0 / (k % 89 + 1);
    }
    for (int round = 0; round < 6; round++) {
        for (int repeat = 0; repeat < 4; repeat++) {
            for (int i = 0; i < N; i++) {
                double sum = 0;
                for (int k = first[i]; k < first[i + 1]; k++)
                    sum += value[k] * x[column[k]];
                y[i] = sum;
            }
        }
        printf("%a %a\n", y[5], y[N - 5]);
        for (size_t k = 2 * N + 9; k < 4 * N; k += step)
            column[k] = (int)((k + round) % N);
    }
    free(first);
    free(column);
    free(value);
}

int main(void)
{
    for (volatile int i = 0; i < N; i++) {
        ix[i] = i * 7 % N;
        x[i] = i % 97 / 97.0;
    }
    for (int step = 1; step < 4; step++) {
        step_by_pointer(N, &step);
        step_by_pointer(0, NULL);
        step_by_quotient(N, N / step);
        step_by_quotient(0, 0);
        show();
    }
    renumber_between_products(-1);
    return 0;
}
