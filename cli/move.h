/* A sparse LU owns its data structure and cannot be replaced, so the report names the calls to move to. */
#pragma once

#include "recognizer/recognize.h"

/* Lines of C in the user's names; none for any other idiom, or for complex numbers. */
GPtrArray *idiom_move(Arena *arena, const Idiom *idiom);
