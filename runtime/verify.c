/* SPLIFT_POLICY=verify: the runtime's result is set aside, the user's own loop runs, and the two are
 * compared. */
#include "runtime/policy.h"
#include "runtime/schedule/schedule.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    Range range;
    char *before, *after;
} Copy;

static struct {
    Buffer buffer;
    Copy *copies;
    long count;
    bool failed;
    Slot results[MAX_SLOTS];
} kept;

typedef struct {
    size_t copies, bytes;
} Need;

static void count_range(Range range, void *context)
{
    Need *need = context;
    need->copies++;
    need->bytes += 2 * (size_t)(range.end - range.begin);
}

static void save_range(Range range, void *context)
{
    char **room = context;
    long length = range.end - range.begin;
    Copy *copy = &kept.copies[kept.count++];
    *copy = (Copy){range, *room, *room + length};
    *room += 2 * length;
    /* A guarded store may lie where there is no memory. */
    kept.failed |= !pages_are_readable((Range){range.begin & -PAGE, range.end});
    if (!kept.failed)
        copy_unchecked(copy->before, (const char *)range.begin, length);
}

bool verify_save(const Call *call)
{
    Need need = {0};
    visit_ranges(call, AT(writes), count_range, &need);
    kept.copies = buffer_reserve(&kept.buffer, need.copies * sizeof(Copy) + need.bytes);
    kept.count = 0;
    kept.failed = !kept.copies || has_trait(call, AT(tail_stores));
    if (!kept.failed)
        visit_ranges(call, AT(writes), save_range, &(char *){(char *)(kept.copies + need.copies)});
    return !kept.failed;
}

/* The first position from `at` on where the two differ, or `length`. */
static long next_difference(const char *a, const char *b, long at, long length)
{
    enum { STRETCH = 512 };
    for (; at < length && a[at] == b[at]; at++)
        while (at % STRETCH == 0 && at + STRETCH < length && memcmp(a + at, b + at, STRETCH + 1) == 0)
            at += STRETCH;
    return at;
}

/* Only bytes that changed are put back, as those between them may be another thread's. */
void verify_take_back(const Call *call)
{
    memcpy(kept.results, call->slots, sizeof kept.results);
    for (Copy *copy = kept.copies; copy < kept.copies + kept.count; copy++)
        copy_unchecked(copy->after, (const char *)copy->range.begin, copy->range.end - copy->range.begin);
    for (Copy *copy = kept.copies; copy < kept.copies + kept.count; copy++)
        for (long length = copy->range.end - copy->range.begin, i = 0;
             (i = next_difference(copy->after, copy->before, i, length)) < length; i++)
            ((char *)copy->range.begin)[i] = copy->before[i];
}

/* C fixes neither the sign nor the payload of a NaN. */
static bool are_both_nan(const char *a, const char *b, size_t size)
{
    Slot first, second;
    memcpy(&first, a, size);
    memcpy(&second, b, size);
    return size == sizeof(float) ? isnan(first.AT(as_f32)) && isnan(second.AT(as_f32))
                                 : isnan(first.AT(as_f64)) && isnan(second.AT(as_f64));
}

/* By its bits, as loading an invalid one would raise a flag. */
static bool is_long_nan(const char *bytes)
{
    uint64_t mantissa;
    uint16_t exponent;
    memcpy(&mantissa, bytes, sizeof mantissa);
    memcpy(&exponent, bytes + sizeof mantissa, sizeof exponent);
    return (exponent & 0x7fff) == 0x7fff && mantissa >> 62 == 3;
}

static bool is_in_nan(const char *a, const char *b, long at, long length)
{
    long start = at - at % (long)sizeof(long double);
    if (start + 10 <= length && is_long_nan(a + start) && is_long_nan(b + start))
        return true;
    for (long size = sizeof(float); size <= (long)sizeof(double); size *= 2)
        if (at - at % size + size <= length &&
            are_both_nan(a + at - at % size, b + at - at % size, (size_t)size))
            return true;
    return false;
}

static long count_differences(const char *a, const char *b, long length)
{
    long count = 0;
    for (long at = 0; (at = next_difference(a, b, at, length)) < length; at++)
        count += !is_in_nan(a, b, at, length);
    return count;
}

void verify_compare(const Site *site, const Code *code, const Slot *results)
{
    long bytes = 0;
    for (Copy *copy = kept.copies; copy < kept.copies + kept.count; copy++) {
        copy_unchecked(copy->before, (const char *)copy->range.begin, copy->range.end - copy->range.begin);
        bytes += count_differences(copy->before, copy->after, copy->range.end - copy->range.begin);
    }
    for (int slot = 0; slot < code->AT(slot_count); slot++)
        if (code->AT(variables)[slot].AT(flags) & AT(returned))
            bytes += count_differences((const char *)&results[slot], (const char *)&kept.results[slot],
                                       code->AT(variables)[slot].AT(size));
    if (bytes)
        (void)fprintf(stderr, "splift: %s:%d: %s differs from the original loop in %ld bytes\n", site->file,
                      site->line, site->concept, bytes);
}
