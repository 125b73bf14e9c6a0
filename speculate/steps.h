/* A loop's arithmetic as a formula for ranks and devices. runtime/splift.h says what it means. */
#pragma once

#include "speculate/kernel.h"

struct Steps {
    Type real;
    int distribution, vector_count, step_count;
    __splift_vector vectors[__splift_max_vectors];
    const Expr *constants[__splift_max_vectors];
    __splift_step steps[__splift_max_steps];
};

/* Null unless all that the loop computes is arithmetic in one precision, made by every iteration alike. */
Steps *steps_of(Kernel *kernel);

/* holding.c. Appends the notes under which the vectors of formulas may stay away from the host. */
void place_holds(Arena *arena, const Unit *unit, const GPtrArray *plans, GPtrArray *notes);
