# Generated functions are optimised apart from the user's, and must not differ from them for that.
cat >loops.c <<'E'
#include <math.h>
#include <stdio.h>
enum { N = 8000 };
typedef unsigned __attribute__((may_alias)) bits;
double x[N], out[5][N];
float y[N], z[N];

void powers(int n, double unknown)
{
    double known = 2, cube = 27;
    for (int i = 0; i < n; i++)
        out[0][i] = pow(x[i], known);
    for (int i = 0; i < n; i++)
        out[1][i] = x[i] * cbrt(cube);
    for (int i = 0; i < n; i++)
        out[2][i] = pow(x[i], 2);
    for (int i = 0; i < n; i++)
        out[3][i] = pow(x[i], unknown);
}

__attribute__((noinline)) void flip(int n, float *real, bits *same)
{
    for (int i = 0; i < n; i++) {
        real[i] = (float)x[i];
        same[i] ^= 0x80000000;
        z[i] = real[i] + 1;
    }
}

int main(int argc, char **argv)
{
    for (volatile int i = 0; i < N; i++)
        x[i] = i * 0.37 + 1;
    powers(N, argc * 0.7);
    flip(N, y, (bits *)y);
    for (int i = 0; i < N; i++)
        printf("%a %a %a %a %a\n", out[0][i], out[1][i], out[2][i], out[3][i], z[i]);
}
E
for build in 'cc -O0' 'cc -Og' 'cc -O2' 'clang-19 -O2'; do
    $build loops.c -o plain -lm
    splift-cc $build loops.c -o lifted -lm
    runs_as ./lifted ./plain
    for line in 17 23; do
        grep -E "\"line\": ?$line," stats | grep -qE '"fast": ?[1-9]'
    done
done
