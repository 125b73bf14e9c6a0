/* The compiler wrapper. It runs the user's command as given, so that messages, status and files on the side
   are the compiler's own, and then swaps the output for one with the idioms replaced. */
#pragma once

#include "cli/home.h"

enum { EXIT_WRONG_DIRECTIVE = 3 }; /* of the analyser */

/* `words` follow `splift cc`. Returns the exit status. */
int cc_main(Arena *arena, const Home *home, char **words);
