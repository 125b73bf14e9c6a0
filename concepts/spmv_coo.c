/** SPMV_COO: the product with a matrix of (row, column, value) triplets */
#include "concepts.h"

void spmv_coo(Index lo, Index hi, Value *a, const Value *b, const Value *C, const Index *row,
              const Index *col)
{
    for (Index k = lo; k < hi; k++)
        a[row[k]] += C[k] * b[col[k]];
}
