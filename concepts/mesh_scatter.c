/** MESH_SCATTER: edges, elements or pairs add into several places */
#include "concepts.h"

void mesh_scatter(Index lo, Index hi, Value *out, const Index *left, const Index *right)
{
    for (Index i = lo; i < hi; i++) {
        out[left[i]] += any(i);
        out[right[i]] += any(i);
    }
}

void mesh_scatter_to_list(Index lo, Index hi, Value *out, const Index *corner)
{
    for (Index i = lo; i < hi; i++)
        for (Index k = 0; k < (Index)any(i); k++)
            out[corner[k + at(i)] + (Index)any(i)] += any(i, k);
}

void mesh_scatter_by_components(Index lo, Index hi, Index n, Value *out, const Index *left,
                                const Index *right)
{
    for (Index i = lo; i < hi; i++)
        for (Index j = 0; j < n; j++) {
            out[left[i] * n + j] += any(i, j);
            out[right[i] * n + j] += any(i, j);
        }
}

/* Pairs that are found through cells lie under any number of loops. */
void mesh_scatter_by_cells(Index lo, Index hi, Value *out)
{
    adds_to_both_partners();
    for (Index i = lo; i < hi; i++)
        for (Index k = first(i); k < last(i); k++) {
            out[at(i)] += any(i, k);
            out[at(k)] -= any(i, k);
        }
}
