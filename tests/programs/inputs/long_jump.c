/* A timer's handler leaves the product by longjmp. After that nothing may go on writing. */
#include "product.h"

#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static sigjmp_buf escape;

static void leave(int signal)
{
    siglongjmp(escape, signal);
}

static __attribute__((noinline)) void reuse_stack(void)
{
    volatile char junk[1 << 16];
    for (size_t i = sizeof junk; i-- > 0;)
        junk[i] = 0x55;
}

int main(void)
{
    make_matrix();
    signal(SIGALRM, leave);
    multiply();
    if (!sigsetjmp(escape, 1))
        for (ualarm(20000, 0);;)
            multiply();
    reuse_stack();
    memset(y, 0, sizeof y);
    usleep(20000);
    printf("%g ", *(volatile double *)&y[N - 1]);
    printf("%g\n", multiply());
    return 0;
}
