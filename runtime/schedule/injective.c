/* The parallel injectivity test of Kessler, "Applicability of Program Comprehension to Sparse Matrix
   Computations". Values are dealt into buckets by a hash, so that memory does not depend on their range, and
   each bucket is searched for a repeat in a table that fits the cache. */
#include "runtime/schedule/schedule.h"

#include <string.h>

enum { BUCKET_SIZE = 2048, MAX_BUCKET_BITS = 12 };

typedef struct {
    const long *values;
    long count;
    int parts, bits;
    long *next; /* for each part and bucket, where its next value goes */
    uint64_t *dealt;
    atomic_bool repeats;
} Test;

/* A bijection, so that hashes repeat exactly where values do. */
static uint64_t hash(long value)
{
    uint64_t mixed = (uint64_t)value * 0x9E3779B97F4A7C15U;
    return (mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93U;
}

static void deal(Test *test, int part, bool only_counts)
{
    long *next = test->next + ((long)part << test->bits);
    Range share = even_share(test->count, part, test->parts);
    for (long i = share.begin; i < share.end; i++) {
        uint64_t hashed = hash(test->values[i]);
        long at = next[hashed >> (64 - test->bits)]++;
        if (!only_counts)
            test->dealt[at] = hashed;
    }
}

static void count_part(void *test, int part)
{
    deal(test, part, true);
}

static void deal_part(void *test, int part)
{
    deal(test, part, false);
}

/* Lack of memory counts as a repeat. */
static bool bucket_repeats(const uint64_t *hashes, long count, Buffer *space)
{
    size_t size = 16;
    while (size < 3 * (size_t)count)
        size *= 2;
    uint32_t *table = count < INT32_MAX ? buffer_reserve(space, size * sizeof *table) : NULL;
    if (!table)
        return true;
    memset(table, 0, size * sizeof *table);
    for (long i = 0; i < count; i++) {
        size_t at = hashes[i] >> 20 & (size - 1);
        for (; table[at]; at = (at + 1) & (size - 1))
            if (hashes[table[at] - 1] == hashes[i])
                return true;
        table[at] = (uint32_t)i + 1;
    }
    return false;
}

static void search_part(void *context, int part)
{
    Test *test = context;
    const long *ends = test->next + ((long)(test->parts - 1) << test->bits);
    Buffer space = {0};
    for (long bucket = part; bucket < 1L << test->bits && !test->repeats; bucket += test->parts) {
        long begin = bucket ? ends[bucket - 1] : 0;
        if (bucket_repeats(test->dealt + begin, ends[bucket] - begin, &space))
            test->repeats = true;
    }
    buffer_release(&space);
}

bool are_distinct(const long *values, long count, int parts)
{
    Test test = {.values = values, .count = count, .parts = parts, .bits = 3};
    while (test.bits < MAX_BUCKET_BITS && count >> test.bits > BUCKET_SIZE)
        test.bits++;
    test.next = GET_ZEROED(long, (long)parts << test.bits);
    test.dealt = GET(uint64_t, count);
    test.repeats = !test.next || !test.dealt;
    if (!test.repeats) {
        team_run(parts, count_part, &test);
        for (long bucket = 0, total = 0; bucket < 1L << test.bits; bucket++) {
            for (long *at = test.next + bucket; at < test.next + ((long)parts << test.bits);
                 at += 1L << test.bits) {
                total += *at;
                *at = total - *at;
            }
        }
        team_run(parts, deal_part, &test);
        team_run(parts, search_part, &test);
    }
    memory_put(test.next);
    memory_put(test.dealt);
    return !test.repeats;
}
