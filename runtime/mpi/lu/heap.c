#include "runtime/mpi/lu/heap.h"

#include <stdlib.h>
#include <string.h>

void *heap_take(Heap *heap, size_t bytes, bool clears)
{
    enum { HEADER = _Alignof(max_align_t) };
    size_t total = HEADER + bytes;
    void **piece = heap->has_failed ? NULL : clears ? calloc(1, total) : malloc(total);
    if (!piece) {
        heap->has_failed = true;
        return NULL;
    }
    *piece = heap->pieces;
    heap->pieces = piece;
    return (char *)piece + HEADER;
}

void heap_release(Heap *heap)
{
    for (void **piece = heap->pieces, **next; piece; piece = next) {
        next = *piece;
        free(piece);
    }
    *heap = (Heap){0};
}

bool heap_grow(void *items, long *capacity, long wanted, size_t item_size)
{
    void *memory;
    memcpy(&memory, items, sizeof memory);
    if (wanted > UINT32_MAX)
        return false;
    wanted = MIN(MAX(wanted, *capacity + *capacity / 2), UINT32_MAX);
    void *larger = realloc(memory, (size_t)wanted * item_size);
    if (!larger)
        return false;
    memcpy(items, &larger, sizeof larger);
    *capacity = wanted;
    return true;
}

void counts_to_cursors(long *first, long key_count)
{
    for (long key = 0; key < key_count; key++)
        first[key + 2] += first[key + 1];
}
