/** GEMV: a dense matrix times a vector
    By rows or by columns, transposed or not. */
#include "concepts.h"

void gemv(Index m, Index n, Value *y, const Value *A, const Value *x)
{
    for (Index i = 0; i < m; i++)
        vdot(0, n, &y[i], A + i * n, x, 1);
}

void gemv_by_columns(Index m, Index n, Value *y, const Value *A, const Value *x)
{
    for (Index j = 0; j < n; j++)
        vaxpy(0, m, y, x[j], A + j * m);
}
