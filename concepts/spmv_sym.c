/** SPMV_SYM: the product with a symmetric matrix of which one triangle is stored
    Each entry is used twice: in its row's dot product, and scattered as its mirror image. */
#include "concepts.h"

void spmv_sym(Index lo, Index hi, Value *a, const Value *b, const Value *C, const Index *col)
{
    for (Index i = lo; i < hi; i++) {
        vxdotv(first(i), last(i), &a[at(i)], C, b, col);
        vxaaddsv(first(i), last(i), a, col, term(i), C);
    }
}

void spmv_sym_of_triplets(Index n, Value *a, const Value *b, const Value *C, const Index *row,
                          const Index *col)
{
    for (Index k = 0; k < n; k++) {
        a[row[k]] += C[k] * b[col[k]];
        a[col[k]] += C[k] * b[row[k]];
    }
}
