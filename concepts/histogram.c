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
        histogram(first(i), last(i), count + (Index)any(i), bin);
}

void histogram_of_table(Index lo, Index hi, Index n, Index *count, const Index *bin)
{
    for (Index i = lo; i < hi; i++)
        histogram(0, n, count, bin + i * n);
}
