/* The loops under test, as legacy code writes them. loops.c is compiled three times: plainly, with
   hand-placed OpenMP pragmas, and through splift. */
#pragma once

typedef struct {
    int rows, columns;
    int *first, *column, *row; /* `row` repeats each entry's row, for the triplet form */
    double *value;
} Matrix;

typedef void Operation(const Matrix *A, const double *x, double *y);

enum { GATHER, SCATTER, SYMMETRIC, TRIPLETS, SOLVE, CG, FAMILY_COUNT };
enum { CG_ITERATIONS = 4 };

/* By family. SYMMETRIC and SOLVE take a lower triangle with the diagonal last; CG takes `y` four vectors
 * long. */
extern Operation *const plain_loops[FAMILY_COUNT], *const omp_loops[FAMILY_COUNT],
                                                       *const lifted_loops[FAMILY_COUNT];
