/* Source to source: adds text to the user's file, changes none, and can take it out again. */
#pragma once

#include "rewriter/original.h"

/* The file with its plans carried out, as far as that is safe; the others get a reason. `source` is its
   preprocessed text, and `header` the runtime's. The caller frees the result. */
GString *edit_source(const Original *original, const Source *source, const GPtrArray *plans,
                     const char *header, GError **error);

/* Whether edit_source made this file. */
bool edit_is_done(const Original *original);

/* The file without what edit_source added. The caller frees the result. */
GString *edit_undo(const Original *original);
