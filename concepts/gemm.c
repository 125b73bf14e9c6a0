/** GEMM: the product of two dense matrices
    In any loop order, tiled or not, with flat, two-dimensional or row-pointer arrays. */
#include "concepts.h"

void gemm(Index n, Value *C, const Value *A, const Value *B)
{
    for (Index i = 0; i < n; i++)
        gemv_by_columns(n, n, C + i * n, B, A + i * n);
}
