/** VMXF: a vector times a sparse matrix, each row scattered into the result
    On compressed columns it is the plain product. Rows whose factor is zero may be skipped. */
#include "concepts.h"

void vmxf(Index lo, Index hi, Value *a, const Value *C, const Index *col)
{
    for (Index i = lo; i < hi; i++)
        vxaaddsv(first(i), last(i), a, col, term(i), C);
}
