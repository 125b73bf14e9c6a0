/** SPMV_LIST: the product with a matrix of linked lists
    The links may be pointers or indices, along rows or along columns. */
#include "concepts.h"

void spmv_list(Index lo, Index hi, Value *a, const Value *b, const Value *C, const Index *col)
{
    follows_links();
    for (Index i = lo; i < hi; i++)
        vxdotv(first(i), last(i), &a[at(i)], C, b, col);
}

void spmv_list_scattered(Index lo, Index hi, Value *a, const Value *C, const Index *col)
{
    follows_links();
    for (Index i = lo; i < hi; i++)
        vxaaddsv(first(i), last(i), a, col, term(i), C);
}

/* Each node knows both its row and its column. */
void spmv_list_of_triplets(Index lo, Index hi, Value *a, const Value *b, const Value *C, const Index *row,
                           const Index *col)
{
    follows_links();
    for (Index i = lo; i < hi; i++)
        spmv_coo(first(i), last(i), a, b, C, row, col);
}
