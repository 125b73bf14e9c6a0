/* Cuts the keys of all ranks into parts of equal size, without moving any. */
#pragma once

#include "runtime/mpi/ranks.h"

enum { KEY_BATCH = 1024 };

/* Each group is cut on its own. */
typedef struct {
    int group;
    uint64_t value;
} Key;

/* This rank's keys, which are read several times and at most KEY_BATCH at once. */
typedef struct {
    int64_t count;
    void (*read)(const void *context, int64_t first, int count, Key *keys);
    const void *context;
    int groups;
    uint64_t largest; /* no value on any rank exceeds it */
} Keys;

/* Gives, for one group after the other, the least value of each of its parts; the first is zero. The number
   of keys below cut k is as near to k / parts of the group as equal keys allow. */
splift_status find_cuts(const Ranks *ranks, const Keys *keys, int parts, uint64_t *cuts) PRIVATE(find_cuts);

static inline int part_of_key(const uint64_t *cuts, int parts, uint64_t value)
{
    int low = 0;
    for (; parts > 1; parts -= parts / 2)
        low += cuts[low + parts / 2] <= value ? parts / 2 : 0;
    return low;
}
