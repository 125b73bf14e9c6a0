/* A relaxation, a product and a sum on a ring. */
#include <stdio.h>

enum { N = 3000 };

static int first[N + 1], column[2 * N];
static double value[2 * N], x[N], y[N];

int main(void)
{
    double norm = 0;
    for (int k = 0; k < 2 * N; first[k / 2 + 1] = k + 1, k++) {
        column[k] = (k / 2 + (k % 2 ? 50 : N - 50)) % N;
        value[k] = 0.3 + k % 7 * 0.01;
    }
    for (int round = 0; round < 4; round++) {
        for (int i = 0; i < N; i++) {
            double s = 1;
            for (int k = first[i]; k < first[i + 1]; k++)
                s -= value[k] * x[column[k]];
            x[i] = s / 3;
        }
        for (int i = 0; i < N; i++)
            for (int k = first[i]; k < first[i + 1]; k++)
                y[column[k]] += value[k] * x[i];
        for (int i = 0; i < N; i++)
            norm += x[i] * y[i];
    }
    printf("%a\n", norm);
    return 0;
}
