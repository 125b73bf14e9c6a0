/** GEMV: a dense matrix times a vector
    By rows or by columns, transposed or not. */
#include "concepts.h"

void gemv(Index m, Index n, Value *y, const Value *A, const Value *x)
{
    for (Index i = 0; i < m; i++)
        for (Index j = 0; j < n; j++)
            y[i] += A[i * n + j] * x[j];
}
