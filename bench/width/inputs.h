/* The operands of the loops, made from a random geometric graph in three dimensions. */
#pragma once

#include "loops.h"

#include <stddef.h>

typedef struct {
    Index n, m, *first, *row, *col;
    Real *val, *x;
    size_t outputs, index_outputs; /* the lengths of `y` and `iy` */
    int rarity; /* how many times less often than a product a program would call its loops */
} Input;

Input input_make(Format format, Index entries);
void input_free(Input *input);
