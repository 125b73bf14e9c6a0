/* splift_multiply, in order, against PETSc's MatMult on the same rows. Arguments: sizes by name. */
#include "bench/matrices.h"
#include "bench/mpi_timing.h"

#include <glib.h>
#include <petscmat.h>

enum { ROUNDS = 5, ENTRIES_PER_ROUND = 40000000 };

typedef struct {
    splift_matrix *own;
    double *x, *y;
    Mat peer;
    Vec peer_x, peer_y;
} Operands;

static void multiply(void *context)
{
    Operands *operands = context;
    must(splift_multiply(operands->own, operands->x, operands->y, SPLIFT_IN_ORDER));
}

static void multiply_by_peer(void *context)
{
    Operands *operands = context;
    MatMult(operands->peer, operands->peer_x, operands->peer_y);
}

static splift_matrix *distribute(Matrix A)
{
    int count = PetscGlobalRank == 0 ? A.first[A.rows] : 0;
    g_autofree int64_t *rows = g_new(int64_t, count), *columns = g_new(int64_t, count);
    for (int k = 0; k < count; k++) {
        rows[k] = A.row[k];
        columns[k] = A.column[k];
    }
    MPI_Bcast(&A.rows, 1, MPI_INT, 0, MPI_COMM_WORLD);
    splift_matrix *matrix;
    must(splift_matrix_from_entries(MPI_COMM_WORLD, A.rows, A.rows, count, rows, columns, A.value,
                                    (splift_distribution){SPLIFT_MRD}, &matrix));
    matrix_free(&A);
    return matrix;
}

static Mat copy_for_peer(splift_part part)
{
    int rows = (int)part.rows.count;
    g_autofree PetscInt *starts = g_new(PetscInt, rows + 1), *columns = g_new(PetscInt, part.starts[rows]);
    for (int i = 0; i <= rows; i++)
        starts[i] = (PetscInt)part.starts[i];
    for (int k = 0; k < starts[rows]; k++)
        columns[k] = (PetscInt)part.indices[k];
    Mat peer;
    MatCreateMPIAIJWithArrays(MPI_COMM_WORLD, rows, rows, PETSC_DETERMINE, PETSC_DETERMINE, starts, columns,
                              part.values, &peer);
    return peer;
}

static double largest_difference(const Operands *operands)
{
    Vec difference;
    double norm;
    PetscInt count;
    VecGetLocalSize(operands->peer_y, &count);
    VecCreateMPIWithArray(MPI_COMM_WORLD, 1, count, PETSC_DECIDE, operands->y, &difference);
    VecAXPY(difference, -1, operands->peer_y);
    VecNorm(difference, NORM_INFINITY, &norm);
    VecDestroy(&difference);
    return norm;
}

/* Returns the speed-up. */
static double compare(int kind, int size)
{
    Operands operands = {distribute(PetscGlobalRank == 0 ? matrix_generate(kind, size) : (Matrix){0})};
    splift_part part = splift_matrix_part(operands.own);
    int64_t count = part.rows.count, entries = part.starts[count];
    MPI_Allreduce(MPI_IN_PLACE, &entries, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    operands.peer = copy_for_peer(part);
    MatCreateVecs(operands.peer, &operands.peer_x, &operands.peer_y);
    g_autofree double *x = operands.x = g_new(double, count), *y = operands.y = g_new(double, count);
    for (int i = 0; i < count; i++) {
        x[i] = 1.0 / (1 + i % 97);
        VecSetValue(operands.peer_x, (PetscInt)part.rows.first + i, x[i], INSERT_VALUES);
    }
    VecAssemblyBegin(operands.peer_x);
    VecAssemblyEnd(operands.peer_x);
    double first = seconds_of(multiply, &operands, 1), own = first, peer = INFINITY;
    for (int round = 0, calls = (int)MAX(5, ENTRIES_PER_ROUND / entries); round < ROUNDS; round++) {
        own = fmin(own, seconds_of(multiply, &operands, calls));
        peer = fmin(peer, seconds_of(multiply_by_peer, &operands, calls));
    }
    if (!(largest_difference(&operands) < 1e-6))
        SETERRABORT(MPI_COMM_WORLD, PETSC_ERR_PLIB, "The products differ");
    PetscPrintf(MPI_COMM_WORLD, "%-12s %-5s %9ld %10.1f %10.1f %6.2f %11.0f\n", kind_names[kind],
                size_names[size], entries, 1e6 * own, 1e6 * peer, peer / own, first / own);
    splift_matrix_free(operands.own);
    MatDestroy(&operands.peer);
    VecDestroy(&operands.peer_x);
    VecDestroy(&operands.peer_y);
    return peer / own;
}

int main(int argc, char **argv)
{
    PetscCall(PetscInitializeNoArguments());
    PetscPushErrorHandler(PetscMPIAbortErrorHandler, NULL);
    PetscPrintf(MPI_COMM_WORLD, "matrix       size    entries  splift/us   PETSc/us  ratio  first call\n");
    double logarithms = 0, count = 0;
    for (int size = 0; size < SIZE_COUNT; size++)
        if (argc == 1 || g_strv_contains((const char *const *)argv, size_names[size]))
            for (int kind = 0; kind < KIND_COUNT; kind++, count++)
                logarithms += log(compare(kind, size));
    PetscPrintf(MPI_COMM_WORLD, "Geometric mean: %.2f\n", exp(logarithms / count));
    return PetscFinalize();
}
