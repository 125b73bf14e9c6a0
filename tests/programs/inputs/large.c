/* Loops that outgrow the caches, which threads share out in turns. */
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 96, N = SIDE * SIDE * SIDE };

static int first[N + 1], diagonal[N], column[7 * N];
static double value[7 * N], b[N], x[N];

static void assemble(void)
{
    static const int offsets[] = {-SIDE * SIDE, -SIDE, -1, 0, 1, SIDE, SIDE * SIDE};
    int at = 0;
    for (int i = 0; i < N; first[++i] = at) {
        for (int d = 0; d < 7; d++) {
            int j = i + offsets[d], stride = abs(offsets[d]);
            if (stride && (j < 0 || j / stride / SIDE != i / stride / SIDE))
                continue;
            diagonal[i] = j == i ? at : diagonal[i];
            column[at] = j;
            value[at++] = (j == i ? 9 : -1) - drand48() / 4;
        }
        b[i] = drand48() - 0.5;
    }
}

int main(void)
{
    assemble();
    for (int round = 0; round < 3; round++) {
        double mixed = 0;
        float growing = 0;
        for (int i = 0; i < N; i++) {
            double s = b[i];
            for (int k = first[i]; k < diagonal[i]; k++)
                s -= value[k] * x[column[k]];
            x[i] = s / value[diagonal[i]];
        }
        for (int i = N - 1; i >= 0; i--) {
            double s = b[i], d = 1;
            for (int k = first[i]; k < first[i + 1]; k++) {
                if (column[k] == i)
                    d = value[k];
                else
                    s -= value[k] * x[column[k]];
            }
            x[i] = s / d;
        }
        for (int j = N - 1; j >= 0; j--) {
            x[j] /= value[diagonal[j]];
            for (int k = first[j]; k < diagonal[j]; k++)
                x[column[k]] -= value[k] * x[j];
        }
        value[round] *= 1.5;
        for (int i = 0; i < N; i++) {
            mixed += x[i] * value[i];
            growing += (float)(x[i] * x[i]);
        }
        printf("%a %a\n", mixed, growing);
    }
    return 0;
}
