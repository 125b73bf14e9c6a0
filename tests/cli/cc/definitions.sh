# A call means the function that the linker chooses.
cat >user.c <<'E'
#include <stdio.h>
int log2(int);
double trunc(double), fabs();
double x[500], y[500];
double weight(double value) { return value / 3; }

void transform(int n)
{
    for (int i = 0; i < n; i++)
        x[i] = log2(i + 1) * 0.3 + i;
    for (int i = 0; i < n; i++)
        y[i] = trunc(x[i]) * 3;
    for (int i = 0; i < n; i++)
        y[i] += weight(x[i]);
    for (int i = 0; i < n; i++)
        y[i] *= fabs(x[i] - 9);
    for (int i = 0; i < n; i++)
        printf("%a\n", y[i]);
}
E
cat >own.c <<'E'
int log2(int n) { return n > 1 ? 1 + log2(n / 2) : 0; }
double trunc(double x) { return x > 100 ? 100 : x; }
#ifdef OVERRIDES
double weight(double value) { return value / 7; }
#endif
void transform(int);
int main(void) { transform(500); }
E
flags='-O2 -w -fno-builtin-trunc'
cc $flags user.c own.c -o plain
splift-cc $flags user.c own.c -o lifted
runs_as ./lifted ./plain
[ "$(wc -l <stats)" = 2 ]

for compiler in cc splift-cc; do
    $compiler $flags -fPIC -shared user.c -o "$PWD/$compiler.so"
    cc $flags -DOVERRIDES own.c "$PWD/$compiler.so" -o "$compiler.out"
done
runs_as ./splift-cc.out ./cc.out
[ "$(wc -l <stats)" = 1 ]
