/* Adds the runtime to the links that need it, and only to those: a probe for a library must fail as it would.
 */
#pragma once

#include "cli/command.h"

/* Whether an object or archive of this link calls the runtime. */
bool link_needs_runtime(Arena *arena, const Command *command);

void link_add_runtime(GPtrArray *words, const Command *command, const char *archive);
