/* The corpus's two structures, each holding [2 1; 3 5], around what the report advises for them. */
#include <splift_lu.h>
#include <stdio.h>

typedef struct cell {
    int col;
    double a;
    struct cell *right;
} Cell;

#define EVERY_ENTRY for (int LINE = 0; LINE < m->n; LINE++) for (Cell *u = m->row[LINE]; u; u = u->right)

int main(void)
{
    struct { int start[3], row[4]; double val[4]; } A[] = {{{0, 2, 4}, {0, 1, 0, 1}, {2, 3, 1, 5}}};
    Cell cells[] = {{0, 2, cells + 1}, {1, 1}, {0, 3, cells + 3}, {1, 5}};
    struct { int n; Cell *row[2]; } m[] = {{2, {cells, cells + 2}}};
    double B[] = {4, 13}, X[2];
    int n = 2;
    splift_dynamic *entries;
    splift_matrix *matrix;
    splift_lu *lu;
#include "left.inc"
    printf("left %g %g, ", X[0], X[1]);
    X[0] = X[1] = 0;
    MPI_Init(NULL, NULL);
#include "right.inc"
    printf("right %g %g\n", X[0], X[1]);
    return MPI_Finalize();
}
