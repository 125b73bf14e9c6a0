/** SPMV_BSR: the product with a sparse matrix of small dense blocks
    The blocks may be walked by loops or written out. */
#include "concepts.h"

void spmv_bsr(Index lo, Index hi, Index size, Value *a, const Value *b, const Value *C, const Index *col)
{
    for (Index i = lo; i < hi; i++)
        for (Index k = first(i); k < last(i); k++)
            gemv((Index)any(i, k), (Index)any(i, k), a + at(i), C + k * size * size, b + col[k] * size);
}

void spmv_bsr_with_rows_written_out(Index lo, Index hi, Index size, Value *a, const Value *b, const Value *C,
                                    const Index *col)
{
    for (Index i = lo; i < hi; i++)
        for (Index k = first(i); k < last(i); k++)
            vaxpy(0, size, a + at(i), b[col[k]], C + k * size * size);
}

void spmv_bsr_written_out(Index lo, Index hi, Value *a, const Value *b, const Value *C, const Index *col)
{
    has_square_blocks();
    for (Index i = lo; i < hi; i++) {
        Value s = start(i);
        vxdotv(first(i), last(i), &s, C, b, col);
        a[at(i)] = finish(s, i);
    }
}
