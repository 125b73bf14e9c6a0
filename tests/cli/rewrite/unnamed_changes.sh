# An edit to a type may change a loop that names nothing of what was edited.
cat >product.c <<'END'
#include "matrix.h"
#ifndef LAST
#define LAST 2
#endif
#ifndef MEMBERS
#define MEMBERS float low; float high;
#endif
enum side { LEFT, RIGHT, OTHER = LAST };
struct pair { MEMBERS };

void product(const struct matrix *m, const real *x, real *y)
{
    static struct pair pairs[2000];
    for (int i = 0; i < m->n; i++) {
        real s = 0;
        for (int k = m->start[i]; k < m->start[i + 1]; k++)
            s += m->value[k] * x[m->column[k]];
        enum side side = i & 1;
        pairs[i] = (struct pair){side - 1 > 0 ? s : -s, s * 1000};
    }
    /* splift: off */
    for (int i = 0; i < m->n; i++)
        y[i] = pairs[i].low + pairs[i].high;
}
END
splift rewrite product.c -o lifted.c
for flag in -DUNRELATED -DLAST=-1 '-DMEMBERS=float low; int high;' '-DMEMBERS=float high, low;'; do
    build_plain "$flag"
    build_rewritten cc -Wall -Wextra -Werror "$flag" main.c lifted.c -o changed
    if [ "$flag" = -DUNRELATED ]; then runs_fast_as ./changed ./plain; else runs_as ./changed ./plain; fi
done

# A new member could hide in padding.
padded='s/float high;/short high;/'
for change in "$padded" "$padded; s/pairs.i. = .*/struct pair p; p.low = s, p.high = side; pairs[i] = p;/"; do
    sed "$change" product.c >padded.c
    exits 0 splift rewrite padded.c
    has err 'types that it uses'
done
