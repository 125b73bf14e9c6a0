/* Turns plans into C text. All of it is C89 that needs only runtime/splift.h before it. */
#pragma once

#include "speculate/plan.h"

/* Text for both sides of one statement of the user's. Neither holds a line break. */
typedef struct {
    Span span;
    const char *before, *after;
    const Plan *plan; /* null for a note of place_tests */
} Wrap;

typedef struct {
    const char *prologue; /* declarations, for anywhere between the header and the first wrap's function */
    const char *epilogue; /* definitions, for the end of the file */
    GPtrArray *wraps;     /* by their beginning, outer ones first; empty if nothing is replaced */
} Rewrite;

/* `notes` come from place_tests, and may be null. */
Rewrite *rewrite_plans(Arena *arena, const GPtrArray *plans, const GPtrArray *notes);
