/** GEMM: the product of two dense matrices
    In any loop order, tiled or not, with flat, two-dimensional or row-pointer arrays. */
#include "concepts.h"

void gemm(Index n, Value *C, const Value *A, const Value *B)
{
    for (Index i = 0; i < n; i++)
        for (Index j = 0; j < n; j++)
            for (Index k = 0; k < n; k++)
                C[i * n + j] += A[i * n + k] * B[k * n + j];
}
