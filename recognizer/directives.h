/* The `#pragma splift` lines of a file: the SPARSE, DISTRIBUTE, CONNECT and ALIGN of Asenjo, Trabado,
   Ujaldon and Zapata, "Compilation Issues for Irregular Problems", checked against what was recognised. */
#pragma once

#include "recognizer/matrices.h"

typedef enum { DISTRIBUTION_MRD, DISTRIBUTION_BLOCK, DISTRIBUTION_SCATTERED } Distribution;

/* Returns a table from Idiom to its Distribution, or null with the first error. */
GHashTable *read_directives(Arena *arena, const Source *source, const GPtrArray *idioms, GError **error);
