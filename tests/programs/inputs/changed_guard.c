/* Each store turns off the next iteration, whose index is invalid. */
#include <stdio.h>

enum { N = 20000 };

static int outer[N], inner[N];
static double weight[N + 1];

static void spread(int n, const double *guard, double *y, const int *a, const int *b)
{
    for (int i = 0; i < n; i++)
        if (guard[i] > 0)
            y[b[a[i]]] -= 2.0;
}

int main(void)
{
    for (int call = 0; call < 6; call++) {
        for (int i = 0; i < N; i++) {
            weight[i] = 1;
            outer[i] = i % 2 ? 2000000000 : i;
            inner[i] = i + 1;
        }
        spread(N, weight, weight, outer, inner);
        printf("%g %g\n", weight[N - 2], weight[N - 1]);
    }
    return 0;
}
