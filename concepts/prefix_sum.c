/** PREFIX_SUM: running totals, inclusive or exclusive */
#include "concepts.h"

void prefix_sum(Index lo, Index hi, Value *sum)
{
    for (Index i = lo; i < hi; i++)
        sum[i + 1] = sum[i] + term(any(i));
}

void prefix_sum_in_place(Index lo, Index hi, Value *sum)
{
    for (Index i = lo; i < hi; i++)
        sum[i + 1] += sum[i];
}

void prefix_sum_in_variable(Index lo, Index hi, Value *sum, Value total)
{
    for (Index i = lo; i < hi; i++) {
        sum[i] = total + maybe(i);
        total += term(any(i));
    }
}
