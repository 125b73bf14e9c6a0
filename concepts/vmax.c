/** VMAX: the greatest value of a function of a dense vector's elements
    With or without its place. */
#include "concepts.h"

void vmax(Index lo, Index hi, Value *s, const Value *x)
{
    is_elementwise();
    for (Index i = lo; i < hi; i++) {
        Value key = term(x[i]);
        if (key > *s)
            *s = key;
    }
}

Index vmax_at(Index lo, Index hi, Index k, const Value *x)
{
    is_elementwise();
    for (Index i = lo; i < hi; i++)
        if (magnitude(x[i]) > magnitude(x[k]))
            k = i;
    return k;
}
