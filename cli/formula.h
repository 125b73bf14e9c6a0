/* What an idiom computes, as formulas in the user's names. They are for reading: the order of terms is lost.
 */
#pragma once

#include "recognizer/recognize.h"

/* One string for each of the loop's first few effects. */
GPtrArray *idiom_formulas(Arena *arena, const Idiom *idiom);
