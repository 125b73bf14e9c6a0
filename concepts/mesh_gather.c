/** MESH_GATHER: computes each cell, edge or element from its neighbours */
#include "concepts.h"

void mesh_gather(Index lo, Index hi, Value *out, const Value *x, const Index *left, const Index *right)
{
    for (Index i = lo; i < hi; i++)
        out[i] = term(x[left[i]], x[right[i]], any(i));
}

void mesh_gather_add(Index lo, Index hi, Value *out, const Value *x, const Index *left, const Index *right)
{
    for (Index i = lo; i < hi; i++)
        out[i] += term(x[left[i]], x[right[i]], any(i));
}

void mesh_gather_on_grid(Index lo, Index hi, Index n, Value *out, const Value *x, const Index *left,
                         const Index *right)
{
    for (Index i = lo; i < hi; i++)
        for (Index j = 0; j < n; j++)
            out[i * n + j] = term(x[left[i] + j], x[right[j] + i], any(i, j));
}

void mesh_gather_on_grid_add(Index lo, Index hi, Index n, Value *out, const Value *x, const Index *left,
                             const Index *right)
{
    for (Index i = lo; i < hi; i++)
        for (Index j = 0; j < n; j++)
            out[i * n + j] += term(x[left[i] + j], x[right[j] + i], any(i, j));
}

void mesh_gather_from_list(Index lo, Index hi, Value *out, const Value *x, const Index *neighbour)
{
    for (Index i = lo; i < hi; i++)
        for (Index k = 0; k < (Index)any(i); k++)
            out[i] += term(x[neighbour[k]], any(i, k));
}
