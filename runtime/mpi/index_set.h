/* The distinct ones among many indices, each with a number. Its size follows theirs, not their range. */
#pragma once

#include "runtime/system/support.h"

typedef struct {
    int64_t *slots; /* an index plus one, or zero */
    int32_t *numbers;
    int64_t count;
    int bits;
} IndexSet;

/* A set starts as all zeros. Fails for lack of memory. */
bool index_set_add(IndexSet *set, int64_t index) PRIVATE(index_set_add);

/* The indices, ascending, for the caller to put back; null for lack of memory. None may be added after. */
int64_t *index_set_list(IndexSet *set) PRIVATE(index_set_list);

/* Of an index in the listed set. It starts as its place in the list. */
int32_t *index_set_number(const IndexSet *set, int64_t index) PRIVATE(index_set_number);
void index_set_release(IndexSet *set) PRIVATE(index_set_release);

void sort_indices(int64_t *indices, int64_t count) PRIVATE(sort_indices);
