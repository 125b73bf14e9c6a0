/** SPMV_LIST: the product with a matrix of linked lists
    The links may be pointers or indices, along rows or along columns. */
#include "concepts.h"

void spmv_list(Index lo, Index hi, Value *a, const Value *b, const Value *C, const Index *col,
               const Index *next)
{
    for (Index i = lo; i < hi; i++)
        for (Index k = first(i); k >= 0; k = next[k])
            a[at(i)] += C[k] * b[col[k]];
}

void spmv_list_scattered(Index lo, Index hi, Value *a, const Value *C, const Index *col, const Index *next)
{
    for (Index i = lo; i < hi; i++)
        for (Index k = first(i); k >= 0; k = next[k])
            a[col[k]] += C[k] * term(i);
}
