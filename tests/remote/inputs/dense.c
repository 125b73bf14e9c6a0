/* Dense products in each orientation, with sizes that divide by nothing. */
#include <stdio.h>
#include <stdlib.h>

#ifndef REAL
#define REAL double
#endif
#ifndef RANDOM
#define RANDOM (REAL)rand() / RAND_MAX
#endif

static void show(const char *what, const void *data, size_t bytes)
{
    unsigned long sum = 0;
    while (bytes--)
        sum = sum * 1000003 + ((const unsigned char *)data)[bytes];
    printf("%s: %lx\n", what, sum);
}

int main(int argc, char **argv)
{
    int n = argc > 2 ? atoi(argv[1]) : 0, m = argc > 2 ? atoi(argv[2]) : 0;
    REAL(*v)[m] = malloc(n * sizeof *v), (*w)[n] = malloc(m * sizeof *w), (*c)[n] = calloc(n, sizeof *c);
    for (int i = 0; i < n; i++)
        for (int k = 0; k < m; k++)
            v[i][k] = RANDOM, w[k][i] = RANDOM;
    for (int i = 0; i < n; i++)
        for (int j = 0; j <= i; j++)
            for (int k = 0; k < m; k++)
                c[i][j] += v[i][k] * v[j][k];
    show("lower", c, n * sizeof *c);
    for (int i = 0; i < n; i++)
        for (int k = 0; k < m; k++)
            for (int j = 0; j < n; j++)
                c[i][j] -= v[i][k] * w[k][j];
    show("product", c, n * sizeof *c);
    for (int i = 0; i < n; i++)
        for (int j = i; j < n; j++) {
            REAL sum = 0;
            for (int k = 0; k < m; k++)
                sum += w[k][i] * w[k][j];
            c[i][j] = sum / m;
        }
    show("upper", c, n * sizeof *c);
    return 0;
}
