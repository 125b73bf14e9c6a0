/* What can be decided about a file without parsing it. */
#pragma once

#include "recognizer/source.h"

bool has_own_loop(const Source *source);

/* Why no loop may be replaced under these flags, or null. */
const char *flags_obstacle(Arena *arena, char *const *flags);

/* Why no loop of this text may be replaced, or null. The text before `start` is splift's own. */
const char *text_obstacle(const Source *source, uint32_t start);

/* The end of the last token that the file `header` gave to the start of `source`. */
uint32_t end_of_header(const Source *source, const char *header);
