/** SPMV_ELL: the product with a matrix whose rows are padded to one length
    Stored by rows or by columns. */
#include "concepts.h"

void spmv_ell(Index n, Index width, Value *a, const Value *b, const Value *C, const Index *col)
{
    for (Index i = 0; i < n; i++)
        for (Index k = 0; k < width; k++)
            a[at(i)] += C[i * width + k] * b[col[i * width + k]];
}
