/** SPGEMM_PATTERN: the pattern of the product of two sparse matrices, without its values
    A mark for each column tells whether the row has met it. */
#include "concepts.h"

void spgemm_pattern(Index lo, Index hi, Index *mark, const Index *acol, const Index *bcol)
{
    marks_with_row();
    for (Index i = lo; i < hi; i++)
        for (Index k = first(i); k < last(i); k++)
            vscatter_mark(first(acol[k]), last(acol[k]), mark, bcol, i);
}
