/** LU_DENSE: Gaussian elimination on a dense matrix, in place
    In any loop order, with or without pivoting, by exchanges or through a permutation. */
#include "concepts.h"

void lu_dense(Index n, Value *A)
{
    divides_by_pivots();
    for (Index k = 0; k < n; k++)
        for (Index i = k + 1; i < n; i++)
            vaxpy(k + 1, n, A + at(i) * n, -A[at(i) * n + k], A + at(k) * n);
}

/* As LINPACK spells it: the factor is taken from where the pivot's row was before the exchange. */
void lu_dense_while_exchanging(Index n, Value *A)
{
    keeps_loop_order();
    divides_by_pivots();
    for (Index k = 0; k < n; k++)
        for (Index i = k + 1; i < n; i++)
            vaxpy(k + 1, n, A + at(i) * n, A[at(i) * n + at(k)], A + at(k) * n);
}

/* As a call of the BLAS spells it: the rows are counted from the pivot's right. */
void lu_dense_by_tails(Index n, Value *A)
{
    keeps_loop_order();
    divides_by_pivots();
    for (Index k = 0; k < n; k++)
        for (Index i = k + 1; i < n; i++)
            vaxpy(0, n - k - 1, A + i * n + k + 1, term(any(i, k)), A + k * n + k + 1);
}

void lu_dense_by_dot_products(Index n, Value *A)
{
    divides_by_pivots();
    for (Index j = 0; j < n; j++)
        for (Index i = 0; i < n; i++)
            vdot(0, i < j ? i : j, &A[i * n + j], A + i * n, A + j, n);
}
