/* y = SCALE * m * x */
#include "matrix.h"

#ifndef SCALE
#define SCALE 0.5
#endif

void product(const struct matrix *m, const real *x, real *y)
{
    int i, k;
    for (i = 0; i < m->n; i++) {
        real s = 0;
        for (k = m->start[i]; k < m->start[i + 1]; k++)
            s += m->value[k] * x[m->column[k]];
        y[i] = SCALE * s;
    }
}
