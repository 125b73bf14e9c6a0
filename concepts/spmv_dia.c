/** SPMV_DIA: the product with a matrix stored by diagonals */
#include "concepts.h"

void spmv_dia(Index n, Value *a, const Value *b, const Value *C, const Index *offset)
{
    for (Index d = 0; d < n; d++)
        for (Index i = 0; i < (Index)any(d); i++)
            a[i + (Index)any(d)] += C[at(d) + i] * b[i + offset[d]];
}

void spmv_dia_by_rows(Index n, Index count, Value *a, const Value *b, const Value *C, const Index *offset)
{
    for (Index i = 0; i < n; i++)
        vxdotv(0, count, &a[i], C + i * count, b + i, offset);
}

void spmv_dia_by_columns(Index n, Value *a, const Value *b, const Value *C, const Index *offset)
{
    for (Index d = 0; d < n; d++)
        for (Index j = 0; j < (Index)any(d); j++)
            a[j - offset[d]] += C[at(d) + j] * b[j];
}
