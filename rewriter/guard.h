/* Generated code is a copy of what a loop meant when it was rewritten. The owner may go on to change the
   loop, a macro, a type or a flag. So the loop becomes a macro's argument, and the copy runs only where a
   constant condition finds the same tokens and the same types. */
#pragma once

#include "rewriter/original.h"

/* The macros that conditions use. */
const char *guard_macros(const Original *original);

/* Gives each site that has no fault a condition, or else a fault. They are in order, and none holds another.
 */
bool guard_sites(const Original *original, const GPtrArray *all, GError **error);

/* The macro's parameters, parted by commas: together they are the site's text. */
const char *site_parameters(Arena *arena, const Site *site);
