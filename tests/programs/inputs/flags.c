/* errno and the exception flags show the program's own arithmetic, and nothing else. */
#include "product.h"

#include <errno.h>
#include <fenv.h>
#include <math.h>

static void scatter_roots(int n)
{
    for (int i = 0; i < n; i++)
        y[column[i]] += sqrt(x[i]);
}

static void show(double result)
{
    int flags = fetestexcept(FE_ALL_EXCEPT), error = errno;
    printf("%g %x %d\n", result, flags, error);
    feclearexcept(FE_ALL_EXCEPT);
    errno = EPIPE;
}

int main(void)
{
    make_matrix();
    for (int call = 0; call < 12; call++) {
        x[N - 1] = call == 7 ? 1e308 : 1;
        show(multiply());
    }
    for (int call = 0; call < 12; call++) {
        x[call % 2 ? 0 : N - 1] = call % 3 ? 1 : -1;
        column[call]++;
        scatter_roots(N);
        show(0);
    }
    return 0;
}
