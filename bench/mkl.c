/* MKL's inspector-executor on compressed rows, and on 3x3 blocks where the matrix has them. */
#include "peers.h"

#include <mkl.h>
#include <string.h>

static struct matrix_descr shape_of(int family)
{
    sparse_matrix_type_t type = family == SYMMETRIC ? SPARSE_MATRIX_TYPE_SYMMETRIC
                                : family == SOLVE   ? SPARSE_MATRIX_TYPE_TRIANGULAR
                                                    : SPARSE_MATRIX_TYPE_GENERAL;
    return (struct matrix_descr){type, SPARSE_FILL_MODE_LOWER, SPARSE_DIAG_NON_UNIT};
}

static sparse_operation_t operation_of(int family)
{
    return family == SCATTER ? SPARSE_OPERATION_TRANSPOSE : SPARSE_OPERATION_NON_TRANSPOSE;
}

static sparse_matrix_t wrap(const Matrix *A)
{
    sparse_matrix_t handle = NULL;
    mkl_sparse_d_create_csr(&handle, SPARSE_INDEX_BASE_ZERO, A->rows, A->columns, A->first, A->first + 1,
                            A->column, A->value);
    return handle;
}

static void *optimised(sparse_matrix_t handle, int family)
{
    (family == SOLVE ? mkl_sparse_set_sv_hint : mkl_sparse_set_mv_hint)(handle, operation_of(family),
                                                                        shape_of(family), 100000);
    mkl_sparse_optimize(handle);
    return handle;
}

static void *prepare(int family, const Matrix *A)
{
    return optimised(wrap(A), family);
}

static void *prepare_blocks(int family, const Matrix *A)
{
    for (int i = 0; i < A->rows; i++)
        if (A->rows % 3 || A->rows != A->columns || (A->first[i + 1] - A->first[i]) % 3)
            return NULL;
    sparse_matrix_t rows = wrap(A), blocks = NULL;
    mkl_sparse_convert_bsr(rows, 3, SPARSE_LAYOUT_ROW_MAJOR, SPARSE_OPERATION_NON_TRANSPOSE, &blocks);
    mkl_sparse_destroy(rows);
    return blocks ? optimised(blocks, family) : NULL;
}

static void cg(sparse_matrix_t handle, int n, const double *b, double *x)
{
    double *r = x + n, *p = r + n, *q = p + n;
    memset(x, 0, (size_t)n * sizeof *x);
    cblas_dcopy(n, b, 1, r, 1);
    cblas_dcopy(n, b, 1, p, 1);
    double rho = cblas_ddot(n, r, 1, r, 1);
    for (int iteration = 0; iteration < CG_ITERATIONS; iteration++) {
        mkl_sparse_d_mv(SPARSE_OPERATION_NON_TRANSPOSE, 1, handle, shape_of(CG), p, 0, q);
        double alpha = rho / cblas_ddot(n, p, 1, q, 1), previous = rho;
        cblas_daxpy(n, alpha, p, 1, x, 1);
        cblas_daxpy(n, -alpha, q, 1, r, 1);
        rho = cblas_ddot(n, r, 1, r, 1);
        cblas_daxpby(n, 1, r, 1, rho / previous, p, 1);
    }
}

static void run(void *handle, int family, const Matrix *A, const double *x, double *y)
{
    if (family == CG)
        cg(handle, A->rows, x, y);
    else if (family == SOLVE)
        mkl_sparse_d_trsv(SPARSE_OPERATION_NON_TRANSPOSE, 1, handle, shape_of(family), x, y);
    else
        mkl_sparse_d_mv(operation_of(family), 1, handle, shape_of(family), x, family != GATHER, y);
}

const Peer mkl_peer = {prepare, run}, mkl_blocks_peer = {prepare_blocks, run};
