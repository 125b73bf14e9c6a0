/** SPMM: a sparse matrix times a dense block of vectors
    In gather or scatter form, with the loop over the vectors in any place. */
#include "concepts.h"

void spmm(Index lo, Index hi, Index m, Value *a, const Value *b, const Value *C, const Index *col)
{
    for (Index v = 0; v < m; v++)
        mxfv(lo, hi, a + v * hi, b + v * hi, C, col);
}

void spmm_scattered(Index lo, Index hi, Index m, Value *a, const Value *b, const Value *C, const Index *col)
{
    for (Index i = lo; i < hi; i++)
        for (Index k = first(i); k < last(i); k++)
            vaxpy(0, m, a + col[k] * m, C[k], b + at(i) * m);
}

void spmm_scattered_by_vectors(Index lo, Index hi, Index m, Value *a, const Value *b, const Value *C,
                               const Index *col)
{
    for (Index v = 0; v < m; v++)
        for (Index i = lo; i < hi; i++)
            vxaaddsv(first(i), last(i), a + v * hi, col, b[at(i) + v * hi], C);
}

void spmm_of_triplets(Index n, Index m, Value *a, const Value *b, const Value *C, const Index *row,
                      const Index *col)
{
    keeps_loop_order();
    for (Index k = 0; k < n; k++)
        vaxpy(0, m, a + row[k] * m, C[k], b + col[k] * m);
}
