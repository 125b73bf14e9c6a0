/* The memory of a factorisation. It comes from malloc, so that factors grow in place, and so that one
   factorisation finds the pages of the last. */
#pragma once

#include "runtime/system/support.h"

/* Pieces that are released together. A failure is remembered, so a run of requests needs one check. */
typedef struct {
    void *pieces;
    bool has_failed;
} Heap;

void *heap_take(Heap *heap, size_t bytes, bool clears) PRIVATE(sparse_heap_take);
void heap_release(Heap *heap) PRIVATE(sparse_heap_release);
#define TAKE(heap, Type, count) ((Type *)heap_take(heap, (size_t)(count) * sizeof(Type), false))
#define TAKE_ZEROED(heap, Type, count) ((Type *)heap_take(heap, (size_t)(count) * sizeof(Type), true))

/* An array that grows at its end, to fewer than 2^32 items. Its owner frees `items`. */
#define GROWING(Type)                                                                                        \
    struct {                                                                                                 \
        Type *items;                                                                                         \
        long count, capacity;                                                                                \
    }

/* `items` is the address of the pointer. A failure changes nothing. */
bool heap_grow(void *items, long *capacity, long wanted, size_t item_size) PRIVATE(sparse_heap_grow);

#define MAKE_ROOM(array, extra)                                                                              \
    ((array).count + (extra) <= (array).capacity ||                                                          \
     heap_grow(&(array).items, &(array).capacity, (array).count + (extra), sizeof *(array).items))

/* The counting sort's middle step: counts at first[key + 2] become cursors at first[key + 1], and these end
   as the starts. `first` has key_count + 2 elements. */
void counts_to_cursors(long *first, long key_count) PRIVATE(sparse_counts_to_cursors);
