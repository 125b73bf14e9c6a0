/** SPMV_BSR: the product with a sparse matrix of small dense blocks
    The blocks may be walked by loops or written out. */
#include "concepts.h"

void spmv_bsr(Index lo, Index hi, Index size, Value *a, const Value *b, const Value *C, const Index *col)
{
    for (Index i = lo; i < hi; i++)
        for (Index k = first(i); k < last(i); k++)
            for (Index r = 0; r < (Index)any(i, k); r++)
                for (Index c = 0; c < (Index)any(i, k); c++)
                    a[at(i) + r] += C[(k * size + r) * size + c] * b[col[k] * size + c];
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
