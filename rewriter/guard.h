/* Generated code is a copy of what a loop meant when it was rewritten. The owner may go on to change the
   loop, a macro, a type or a flag. So the loop becomes a macro's argument, and the copy runs only where a
   constant condition finds the same tokens and the same types. */
#pragma once

#include "rewriter/original.h"

/* The macros that conditions use. */
const char *guard_macros(const Original *original);

/* Sets each plan's condition, or keeps the plan where none can be written. */
bool guard_sites(const Original *original, const GPtrArray *sites, GError **error);

/* The macro's parameters, parted by commas: together they are the loop. */
const char *site_parameters(Arena *arena, const Site *site);
