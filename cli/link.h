/* Adds the runtime to the links that need it, and only to those: a probe for a library must fail as it would.
 */
#pragma once

#include "cli/command.h"

typedef struct {
    const char *archive;
    GPtrArray *before, *after; /* the words that link a back end, if one is wanted */
} Runtime;

/* `options` are splift's own. */
const Runtime *link_find_runtime(Arena *arena, const char *archive, const GPtrArray *options, GError **error);

/* Whether an object or archive of this link calls the runtime. */
bool link_needs_runtime(Arena *arena, const Command *command, const Runtime *runtime);

void link_add_runtime(GPtrArray *words, const Command *command, const Runtime *runtime);
