/* One face for the sparse LU solvers that are compared. */
#pragma once

#include <stdbool.h>

typedef struct {
    int order;
    int *starts, *rows;
    double *values;
} System;

/* A solver keeps one factorisation at a time. */
typedef struct {
    const char *name;
    /* Gives the entries of the factors, or 0 after a failure, and the time that the ordering took of it. */
    long (*factor)(const System *A, double *ordering_seconds);
    bool (*refactor)(const System *A);
    void (*solve)(const System *A, double *x); /* in place */
    void (*release)(void);
} Solver;

extern const Solver klu_solver, superlu_solver;

double seconds_now(void);
