# The guard can spell legacy types: unnamed structs, arrays of arrays, enumerators and sizes.
cat >legacy.c <<'END'
#include <stdio.h>
#ifndef COLUMNS
#define COLUMNS 4
#endif
enum { ROWS = 3000, FIRST = COLUMNS - 4 };
typedef double Row[COLUMNS];
static struct { int n; int index[ROWS][COLUMNS]; } grid;
static Row weight[ROWS];
static double x[ROWS], y[ROWS];

static void apply(int width, double (*w)[width], double out[])
{
    for (int i = 0, n = grid.n; i < n; i++) {
        double s = 0;
        for (int k = FIRST; k < (int)(sizeof(Row) / sizeof(double)); k++)
            s += w[i][k] * x[grid.index[i][k]];
        out[i] = s;
    }
}

int main(void)
{
    /* splift: off */
    for (grid.n = 0; grid.n < ROWS; grid.n++)
        for (int k = 0; k < COLUMNS; k++)
            x[grid.n] = weight[grid.n][k] = 1.0 / (1 + k + grid.n), grid.index[grid.n][k] = (grid.n * 7 + k) % ROWS;
    apply(COLUMNS, weight, y);
    return printf("%a %a\n", y[1], y[ROWS - 1]) < 0;
}
END
splift rewrite legacy.c -o rewritten.c
for compiler in gcc clang-19; do
    for columns in 5 4; do
        $compiler -DCOLUMNS=$columns legacy.c -o plain
        build_rewritten $compiler -Wall -Wextra -Werror -DCOLUMNS=$columns rewritten.c -o lifted
        runs_as ./lifted ./plain
        [ $columns = 4 ] || lacks stats legacy.c
    done
    has stats legacy.c
done
