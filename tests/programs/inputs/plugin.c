/* A library that holds a product and, with -DHOST, a program that loads and unloads it. */
#ifdef HOST
#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    for (int turn = 0; turn < 3 && argc == 2; turn++) {
        void *library = dlopen(argv[1], RTLD_NOW);
        printf("%g\n", ((double (*)(void))dlsym(library, "solve"))());
        dlclose(library);
        usleep(20000);
    }
    return 0;
}
#else
#include "product.h"

double solve(void)
{
    make_matrix();
    return multiply() + multiply() + multiply();
}
#endif
