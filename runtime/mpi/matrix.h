/* A distributed sparse matrix. */
#pragma once

#include "runtime/mpi/entries.h"

typedef struct Executor Executor;

struct splift_matrix {
    Ranks ranks;
    splift_distribution distribution;
    splift_layout *rows, *columns; /* one object if the matrix is square */
    uint64_t *column_cuts;         /* of MRD: the first column of each rank's region */
    splift_span row_span, column_span;
    Lines lines;
    Executor *executors[2][2]; /* by transposition and by order, each built at its first use */
};

splift_status matrix_build(const Ranks *ranks, const Source *source, splift_distribution distribution,
                           splift_matrix **result) PRIVATE(matrix_build);

/* partition.c. Local. */
Source matrix_source(const splift_matrix *matrix) PRIVATE(matrix_source);
int matrix_owner(const splift_matrix *matrix, int64_t row, int64_t column) PRIVATE(matrix_owner);

static inline bool is_scattered(splift_scheme scheme)
{
    return scheme == SPLIFT_BRS || scheme == SPLIFT_BCS;
}

/* partition.c: settles the distribution, and sets the layouts, cuts and spans. */
splift_status partition(splift_matrix *matrix, const Source *source) PRIVATE(partition);

/* executor.c */
void executors_free(splift_matrix *matrix) PRIVATE(executors_free);
