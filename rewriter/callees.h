/* Generated code holds a copy of each function that its loop calls. So these are guarded as the loop is: each
   becomes a macro's argument, and sets a constant flag that the loop's condition reads. */
#pragma once

#include "rewriter/original.h"

typedef struct {
    GPtrArray *sites;        /* one for each function, in order */
    GHashTable *by_function; /* Function -> Site */
    GHashTable *by_loop;     /* Site -> GPtrArray of the Functions that it holds a copy of */
} Callees;

Callees *callees_of(Arena *arena, const GPtrArray *loops);

/* Once all sites are guarded: gives each loop its callees' flags or their fault. Returns the callees that are
   still needed. */
GPtrArray *callees_settle(Arena *arena, const Callees *callees, const GPtrArray *loops);

const char *callee_flag(Arena *arena, const Site *callee);
