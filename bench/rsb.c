#include "peers.h"

#include <rsb.h>

static void *prepare(int family, const Matrix *A)
{
    static int is_ready;
    if (!is_ready++)
        rsb_lib_init(RSB_NULL_INIT_OPTIONS);
    rsb_flags_t shape = family == SYMMETRIC ? RSB_FLAG_LOWER_SYMMETRIC
                        : family == SOLVE   ? RSB_FLAG_LOWER_TRIANGULAR
                                            : RSB_FLAG_NOFLAGS;
    return family == CG
               ? NULL
               : rsb_mtx_alloc_from_coo_const(
                     A->value, A->row, A->column, A->first[A->rows], RSB_NUMERICAL_TYPE_DOUBLE, A->rows,
                     A->columns, 1, 1, RSB_FLAG_DEFAULT_MATRIX_FLAGS | RSB_FLAG_DUPLICATES_SUM | shape, NULL);
}

static void run(void *handle, int family, const Matrix *A, const double *x, double *y)
{
    (void)A;
    const double one = 1, beta = family != GATHER;
    if (family == SOLVE)
        rsb_spsv(RSB_TRANSPOSITION_N, &one, handle, x, 1, y, 1);
    else
        rsb_spmv(family == SCATTER ? RSB_TRANSPOSITION_T : RSB_TRANSPOSITION_N, &one, handle, x, 1, &beta, y,
                 1);
}

const Peer rsb_peer = {prepare, run};
