/* A timer's handler leaves by longjmp a call during which the matrix was proved unchanged. */
#include "product.h"

#include <setjmp.h>
#include <signal.h>
#include <unistd.h>

static sigjmp_buf escape;
static unsigned long state;

static void leave(int signal)
{
    siglongjmp(escape, signal);
}

static void step(unsigned long delay)
{
    multiply();
    for (unsigned long i = 0; i < delay; i++)
        state = state * state + i;
}

static void solve(void)
{
    for (unsigned long round = 0; round < 5; round++)
        step(round / 4 << 40);
}

int main(void)
{
    make_matrix();
    signal(SIGALRM, leave);
    if (!sigsetjmp(escape, 1)) {
        ualarm(100000, 0);
        solve();
        printf("%lu\n", state);
    }
    printf("%g\n", multiply());
    sscanf("1e6", "%lf", &value[N + 1]);
    printf("%g\n", multiply());
    return 0;
}
