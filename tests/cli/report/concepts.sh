# A user's concept needs no rebuild, and a faulty one is named with its place.
mkdir mine
cp "$ROOT/tests/fuzz/inputs/concept/row_sums" mine/row_sums.c
sed 's/ \* x\[m->column\[k\]\]//' product.c >sums.c
exits 0 splift report --concepts mine sums.c
has out '[ROW_SUMS]'
exits 0 splift explain --concepts mine ROW_SUMS
has out 'Built from: VSUM'
sed -i 's/Value s = /Value s = = /' mine/row_sums.c
exits 2 splift report --concepts mine sums.c
has err 'mine/row_sums.c:8'

# One whose rows add up to a variable.
mkdir norms
cat >norms/residual_norm.c <<'END'
/** RESIDUAL_NORM: a product whose rows only add to a sum */
#include "concepts.h"

void residual_norm(Index lo, Index hi, Value *norm, const Value *b, const Value *C, const Index *col)
{
    for (Index i = lo; i < hi; i++) {
        Value s = start(i);
        vxdotv(first(i), last(i), &s, C, b, col);
        *norm += finish(s, i);
    }
}
END
cat >norm.c <<'END'
double norm(int n, int *ia, int *ja, double *a, double *x, double *b)
{
    double r = 0;
    for (int i = 0; i < n; i++) {
        double s = b[i];
        for (int k = ia[i]; k < ia[i + 1]; k++)
            s -= a[k] * x[ja[k]];
        r += s * s;
    }
    return r;
}
END
exits 0 splift report --concepts norms norm.c
has out '[RESIDUAL_NORM]'
has out 'matrix in CSR, counted from 0'
