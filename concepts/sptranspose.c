/** SPTRANSPOSE: places entries into buckets, each through its own cursor
    The last loop of a transpose, or of a conversion from triplets. */
#include "concepts.h"

void sptranspose(Index lo, Index hi, Value *out, Index *cursor, const Index *bucket)
{
    for (Index i = lo; i < hi; i++)
        out[cursor[bucket[i]]++ + (Index)any(i)] = any(i);
}

void sptranspose_by_rows(Index lo, Index hi, Value *out, Index *cursor, const Index *bucket)
{
    for (Index i = lo; i < hi; i++)
        for (Index k = first(i); k < last(i); k++)
            out[cursor[bucket[k] + (Index)any(i)]++ + (Index)any(i, k)] = any(i, k);
}
