/** LU_DENSE: Gaussian elimination on a dense matrix, in place
    In any loop order, with or without pivoting. */
#include "concepts.h"

void lu_dense(Index n, Value *A)
{
    divides_by_pivots();
    for (Index k = 0; k < n; k++)
        for (Index i = k + 1; i < n; i++)
            for (Index j = k + 1; j < n; j++)
                A[i * n + j] -= A[i * n + k] * A[k * n + j];
}
