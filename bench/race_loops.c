#include "race_loops.h"

#include <math.h>

static void light(int count, const int *index, const double *x, double *y)
{
    for (int k = 0; k < count; k++)
        y[index[k]] += 0.001 * x[k];
}

static void heavy(int count, const int *index, const double *x, double *y)
{
    for (int k = 0; k < count; k++)
        y[index[k]] += sin(x[k]) * cos(3 * x[k]) * atan(x[k]) * tanh(x[k]);
}

const RaceLoops LOOPS = {light, heavy};
