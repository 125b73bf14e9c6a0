/* Its own loops are left alone, which keeps the tests quick. splift: off-file */
#include "matrix.h"

#include <stdio.h>

enum { N = 2000, WIDTH = 5 };

static int start[N + 1], column[N * WIDTH];
static real value[N * WIDTH], x[N], y[N];

int main(void)
{
    struct matrix m;
    int i;
    m.n = N, m.start = start, m.column = column, m.value = value;
    for (i = 0; i < N * WIDTH; i++) {
        start[i / WIDTH + 1] = i + 1;
        column[i] = i * 37 % N;
        value[i] = 1.0 / (1 + i % 11);
        x[i % N] = 1.0 / (3 + i);
    }
    product(&m, x, y);
    product(&m, y, x);
    product(&m, x, y);
    for (i = 0; i < N; i++)
        printf("%.17g\n", (double)y[i]);
    return 0;
}
