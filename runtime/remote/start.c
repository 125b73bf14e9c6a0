/* `splift cc` links one of these, by its name, to start a back end before the program's own constructors. */
#include "runtime/splift.h"

#include <stdlib.h>

/* Draws in the ranks' own, which the linker would not seek for an object made with -flto. */
__attribute__((used)) static void (*const end)(int) = _Exit;

static void start(void)
{
    __splift_start(OPENER);
}

/* A program's priorities begin at 101, and compilers warn of a `constructor` below that. */
__attribute__((section(".init_array.00100"))) void (*STARTER)(void) = start;
