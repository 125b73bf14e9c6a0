/* Spares the compiler the generated functions that it has seen already. */
#pragma once

#include <glib.h>

/* Drops the variables that a function never uses, and then each function that equals an earlier one, whose
   name takes its place. `text` spells the reserved prefix as `@`. */
void share_functions(GString *text);
