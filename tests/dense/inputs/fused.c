/* Each product is 1 - 2^-60, which rounds to 1 unless it is fused with the subtraction. */
#include <stdio.h>

enum { N = 40 };
static double a[N][N], b[N][N], c[N][N];

int main(void)
{
    for (int i = 0; i < N; i++) {
        a[i][0] = 1 + 0x1p-30, b[0][i] = 1 - 0x1p-30;
        for (int j = 0; j < N; j++)
            c[i][j] = 1;
    }
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            for (int k = 0; k < N; k++)
                c[i][j] -= a[i][k] * b[k][j];
    printf("%a %a\n", c[0][0], c[N - 1][N - 1]);
    return 0;
}
