#include "runtime/mpi/index_set.h"

#include <stdlib.h>

enum { LEAST_BITS = 6 };

static int64_t capacity_of(const IndexSet *set)
{
    return set->slots ? (int64_t)1 << set->bits : 0;
}

static int64_t slot_of(const IndexSet *set, int64_t index)
{
    int64_t slot = (int64_t)((uint64_t)index * 0x9E3779B97F4A7C15U >> (64 - set->bits));
    while (set->slots[slot] && set->slots[slot] != index + 1)
        slot = (slot + 1) & (capacity_of(set) - 1);
    return slot;
}

static bool grow(IndexSet *set)
{
    IndexSet larger = {.count = set->count, .bits = MAX(LEAST_BITS, set->bits + 1)};
    if (!(larger.slots = GET_ZEROED(int64_t, (size_t)1 << larger.bits)))
        return false;
    for (int64_t slot = 0; slot < capacity_of(set); slot++)
        if (set->slots[slot])
            larger.slots[slot_of(&larger, set->slots[slot] - 1)] = set->slots[slot];
    index_set_release(set);
    *set = larger;
    return true;
}

bool index_set_add(IndexSet *set, int64_t index)
{
    if (4 * set->count >= 3 * capacity_of(set) && !grow(set))
        return false;
    int64_t *slot = &set->slots[slot_of(set, index)];
    set->count += !*slot;
    *slot = index + 1;
    return true;
}

static int compare_indices(const void *first, const void *second)
{
    int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

void sort_indices(int64_t *indices, int64_t count)
{
    qsort(indices, (size_t)count, sizeof *indices, compare_indices);
}

int64_t *index_set_list(IndexSet *set)
{
    set->numbers = GET(int32_t, capacity_of(set));
    int64_t *list = set->numbers ? GET(int64_t, set->count) : NULL;
    if (!list)
        return NULL;
    for (int64_t slot = 0, count = 0; slot < capacity_of(set); slot++)
        if (set->slots[slot])
            list[count++] = set->slots[slot] - 1;
    sort_indices(list, set->count);
    for (int32_t place = 0; place < set->count; place++)
        *index_set_number(set, list[place]) = place;
    return list;
}

int32_t *index_set_number(const IndexSet *set, int64_t index)
{
    return &set->numbers[slot_of(set, index)];
}

void index_set_release(IndexSet *set)
{
    memory_put(set->slots);
    memory_put(set->numbers);
    *set = (IndexSet){0};
}
