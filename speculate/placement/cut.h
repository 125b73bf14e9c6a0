/* The cheapest set of nodes that meets every path from a definition to a use. */
#pragma once

#include "recognizer/arena.h"

typedef struct {
    double cost; /* of a test before it; infinite where none can stand */
    int next[2]; /* or -1 */
    bool defines, uses;
    bool is_cut;
} CutNode;

/* A definition comes after its node's test, and a use needs a finite cost. Sets `is_cut`. */
void find_cheapest_cut(CutNode *nodes, int count);
