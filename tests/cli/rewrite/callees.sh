# A loop runs on the runtime only while the functions that it calls are as they were.
cat >product.c <<'END'
#include "matrix.h"
#ifndef SCALE
#define SCALE 0.5
#endif
#ifndef FACTOR
#define FACTOR double
#endif
typedef FACTOR factor;
static real scaled(real s);
static void hook(void) {}
static real entry(const struct matrix *m, int k) { return m->value[k]; }static real row(const struct matrix *m, int i, const real *x)
{
    real s = 0;
    int k, end = m->start[i + 1];
    for (k = m->start[i]; k < end; k++)
        s += entry(m, k) * x[m->column[k]];
    return s;
}

void product(const struct matrix *m, const real *x, real *y)
{
    int i;
    for (i = 0; i < m->n; i++) {
        hook();
        y[i] = scaled(row(m, i, x));
    }
}

static real scaled(real s) { return (factor)s * SCALE; }
END
cp product.c first.c
for compiler in clang-19 cc; do
    SPLIFT_CC=$compiler splift rewrite product.c >lifted.c
    splift rewrite --undo lifted.c | cmp - product.c
    build_plain
    build_rewritten $compiler -O2 -std=c89 -pedantic-errors -Wall -Wextra -Werror -c lifted.c -Wno-unused-command-line-argument
    build_rewritten cc main.c lifted.o -o lifted
    runs_fast_as ./lifted ./plain
done

# follows SED-SCRIPT FLAGS...
follows() {
    sed "$1" first.c >product.c
    sed "$1" lifted.c >changed.c
    build_plain "${@:2}"
    build_rewritten cc "${@:2}" main.c changed.c -o changed
    runs_as ./changed ./plain
}
follows '' -DUNRELATED
has stats MXFV
for flag in -DSCALE=0.25 -DFACTOR=float -DWITH_NAME; do
    follows '' $flag
    lacks stats MXFV
done
for change in 's/return m->value/return -m->value/' 's/hook(void) {}/hook(void) { static int n; n++; }/' \
    's/^    int i;/    real (*scaled)(real) = negated; int i;/; s/^void product/static real negated(real s) { return -s; }\n&/' \
    's/^static real scaled(real s);/__attribute__((optimize("fast-math"))) &/' \
    's/.*(factor)s \* SCALE.*/static real scaled(real s) { return s; }/'; do
    follows "$change"
    lacks stats MXFV
done

# A comment that looks like a loop's label is the user's.
comment='s|static void hook|/* TODO */ &|'
sed "$comment" lifted.c >changed.c
splift rewrite --undo changed.c | cmp - <(sed "$comment" first.c)
