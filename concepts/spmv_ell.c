/** SPMV_ELL: the product with a matrix whose rows are padded to one length
    Stored by rows or by columns. */
#include "concepts.h"

void spmv_ell(Index n, Index width, Value *a, const Value *b, const Value *C, const Index *col)
{
    for (Index i = 0; i < n; i++)
        vxdotv(0, width, &a[at(i)], C + i * width, b, col + i * width);
}

void spmv_ell_by_columns(Index n, Index width, Value *a, const Value *b, const Value *C, const Index *col)
{
    for (Index k = 0; k < width; k++)
        vxmuladd(0, n, a, C + k * n, b, col + k * n);
}
