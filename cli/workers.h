/* Runs the analysis where deep recursion has room and a crash costs one file. */
#pragma once

#include "recognizer/arena.h"

#include <jansson.h>

/* Calls `work` on every item, on at most `jobs` threads with large stacks. With a `label`, shows the progress
   on a terminal. */
void work_in_parallel(const GPtrArray *items, int jobs, const char *label,
                      void (*work)(void *item, void *context), void *context);

/* Returns an array with one value for each of `items`. The caller owns it. */
typedef json_t *Batch(const GPtrArray *items, void *context);

/* Runs `batch` in a child process. If that dies, it tries the halves; an item that kills it gets a null. */
json_t *work_in_child(const GPtrArray *items, Batch *batch, void *context);
