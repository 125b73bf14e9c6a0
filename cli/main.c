/* The programs `splift` and `splift-cc`. They stay small, as a build starts them for every file: whatever
   needs libclang is the analyser's work. */
#include "cli/cc.h"

#include <string.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    g_autoptr(Arena) arena = arena_new();
    const Home *home = home_find(arena);
    if (IS_WRAPPER)
        return cc_main(arena, home, argv + 1);
    if (argc > 1 && strcmp(argv[1], "cc") == 0)
        return cc_main(arena, home, argv + 2);
    execv(home->analyser, argv);
    g_printerr("splift: error: cannot run %s: %s\n", home->analyser, g_strerror(errno));
    return 2;
}
