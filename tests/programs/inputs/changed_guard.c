/* Each store turns off the next iteration, whose index is invalid. */
#include <stdio.h>

enum { N = 20000 };

static int outer[N], inner[N];
static double weight[N + 1], apart[N + 1];

static void spread(int n, const double *guard, double *y, const int *a, const int *b)
{
    for (int i = 0; i < n; i++)
        if (guard[i] > 0)
            y[b[a[i]]] -= 2.0;
}

/* The same, where the guard has one address. */
static void spread_while(int n, const double *guard, double *y, const int *a, const int *b)
{
    for (int i = 0; i < n; i++)
        if (*guard > 0)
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
        spread(N, weight, apart, outer, inner);
        weight[1] = 1;
        spread_while(N, weight + 1, weight, outer, inner);
        printf("%g %g\n", apart[N - 1], weight[1]);
    }
    return 0;
}
