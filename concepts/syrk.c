/** SYRK: a dense matrix times its own transpose, as in a covariance
    The whole result or one triangle. */
#include "concepts.h"

void syrk(Index n, Value *C, const Value *A)
{
    for (Index i = 0; i < n; i++)
        gemv(n, n, C + i * n, A, A + i * n);
}

void syrk_centred(Index n, Value *C, const Value *A)
{
    for (Index i = 0; i < n; i++)
        for (Index j = 0; j < n; j++)
            for (Index k = 0; k < n; k++)
                C[i * n + j] += (A[i * n + k] - term(i)) * (A[j * n + k] - term(j));
}
