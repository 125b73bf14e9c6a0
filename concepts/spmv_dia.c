/** SPMV_DIA: the product with a matrix stored by diagonals */
#include "concepts.h"

void spmv_dia(Index n, Value *a, const Value *b, const Value *C, const Index *offset)
{
    for (Index d = 0; d < n; d++)
        for (Index i = 0; i < (Index)any(d); i++)
            a[i] += C[at(d) + i] * b[i + offset[d]];
}
