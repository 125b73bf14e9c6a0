/* The loops of the race benchmark, built once plainly and once through splift. */
#ifndef BENCH_RACE_LOOPS_H
#define BENCH_RACE_LOOPS_H

typedef void Scatter(int count, const int *index, const double *x, double *y);

typedef struct {
    Scatter *light, *heavy;
} RaceLoops;

extern const RaceLoops plain_loops, lifted_loops;

#endif
