/* A solver whose matrix changes as often as its argument says. */
#include "solver.h"

int main(int argc, char **argv)
{
    int changes = argc > 1 ? atoi(argv[1]) : 0;
    set_up();
    for (int step = 0; step < 200; step++) {
        if (step % 50 == 49 && changes-- > 0)
            val[step] *= 2;
        iterate();
        printf("%a\n", dot(x, z));
    }
    show("resident");
    return 0;
}
