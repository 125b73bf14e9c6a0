/** HISTOGRAM: counts how often each index occurs */
#include "concepts.h"

void histogram(Index lo, Index hi, Index *count, const Index *bin)
{
    for (Index i = lo; i < hi; i++)
        count[bin[i]] += 1;
}

void histogram_by_rows(Index lo, Index hi, Index *count, const Index *bin)
{
    for (Index i = lo; i < hi; i++)
        for (Index k = first(i); k < last(i); k++)
            count[bin[k] + (Index)any(i)] += 1;
}

void histogram_of_table(Index lo, Index hi, Index n, Index *count, const Index *bin)
{
    for (Index i = lo; i < hi; i++)
        for (Index j = 0; j < n; j++)
            count[bin[i * n + j]] += 1;
}
