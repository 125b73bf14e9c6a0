/* Where a call's accesses go, and the test that no write meets another access. */
#include "runtime/policy.h"
#include "runtime/schedule/schedule.h"

#include <stdlib.h>

static void probe(Call *call, long iteration, long *addresses)
{
    Job job;
    job.AT(lo) = iteration;
    job.AT(sources) = addresses;
    call->code->AT(probe)(call->slots, &job);
}

/* An address that is affine in its unsigned or narrow type may still wrap, which the last one shows. */
bool probe_addresses(Call *call)
{
    long last[MAX_ACCESSES];
    probe(call, 0, call->first);
    probe(call, MIN(1, call->trips - 1), call->stride);
    probe(call, call->trips - 1, last);
    for (int k = 0; k < call->code->AT(access_count); k++) {
        long distance;
        if (!(flags_of(call, k) & AT(affine)))
            continue;
        call->stride[k] -= call->first[k];
        if (__builtin_mul_overflow(call->stride[k], call->trips - 1, &distance) ||
            last[k] - call->first[k] != distance)
            return false;
    }
    return true;
}

long base_of(Call *call, int access)
{
    Job job;
    job.AT(lo) = access;
    job.AT(result) = 0;
    call->code->AT(base)(call->slots, &job);
    return job.AT(result);
}

long group_base(const Call *call, int group)
{
    for (int k = 0; k < call->code->AT(access_count); k++)
        if (call->code->AT(accesses)[k].AT(group) == group && call->plan->survey.reach[k].count)
            return call->base[k];
    return 0;
}

/* Sorted ranges, each to be shifted by `base`. */
typedef struct {
    const Range *ranges;
    long count, base;
} Footprint;

static Footprint footprint_of(const Call *call, int access, Range *hull)
{
    if (flags_of(call, access) & AT(surveyed)) {
        const Reach *reach = &call->plan->survey.reach[access];
        return (Footprint){reach->ranges, reach->count, call->base[access]};
    }
    long distance = call->stride[access] * (call->trips - 1);
    *hull = (Range){MIN(0, distance), MAX(0, distance) + size_of(call, access)};
    return (Footprint){hull, 1, call->first[access]};
}

void visit_ranges(const Call *call, unsigned flags, void (*visit)(Range range, void *context), void *context)
{
    if (call->code->AT(dense))
        dense_visit_writes(visit, context);
    for (int k = 0; k < call->code->AT(access_count); k++) {
        Range hull;
        Footprint footprint = flags_of(call, k) & flags ? footprint_of(call, k, &hull) : (Footprint){0};
        for (long i = 0; i < footprint.count; i++)
            visit(
                (Range){footprint.ranges[i].begin + footprint.base, footprint.ranges[i].end + footprint.base},
                context);
    }
}

static bool footprints_meet(Footprint a, Footprint b)
{
    for (long i = 0, j = 0; i < a.count && j < b.count;) {
        if (a.ranges[i].end + a.base <= b.ranges[j].begin + b.base)
            i++;
        else if (b.ranges[j].end + b.base <= a.ranges[i].begin + a.base)
            j++;
        else
            return true;
    }
    return false;
}

/* Two accesses that move in step may share an array, if different iterations never share a byte. */
static bool keep_in_step(const Call *call, int write, int other)
{
    unsigned both = flags_of(call, write) & flags_of(call, other),
             either = flags_of(call, write) | flags_of(call, other);
    long stride = labs(call->stride[write]), gap = call->first[other] - call->first[write];
    if (!(both & AT(affine)) || call->stride[write] != call->stride[other] ||
        stride < MAX(size_of(call, write), size_of(call, other)))
        return false;
    /* Owners each run their own share of an iteration, and a vectoriser reorders interleaved accesses. */
    if (gap == 0)
        return size_of(call, write) == size_of(call, other) && !(either & AT(strict)) &&
               call->code->AT(order) != AT(owned) && (write == other || stride == size_of(call, write));
    long phase = (gap % stride + stride) % stride;
    return phase >= size_of(call, write) && phase + size_of(call, other) <= stride;
}

static bool write_is_safe(const Call *call, int write)
{
    const Access *accesses = call->code->AT(accesses);
    Range hulls[2];
    Footprint written = footprint_of(call, write, &hulls[0]);
    for (int other = 0; other < call->code->AT(access_count); other++) {
        bool is_scheduled =
            accesses[write].AT(group) != -1 && accesses[write].AT(group) == accesses[other].AT(group);
        bool is_own_variable =
            other == write && flags_of(call, write) & AT(cell) && flags_of(call, write) & AT(strict);
        unsigned flags = flags_of(call, write), others = flags_of(call, other);
        bool is_other_member = flags & AT(family) && (flags & AT(family)) == (others & AT(family)) &&
                               !(flags & others & AT(affine));
        if (!is_scheduled && !is_own_variable && !is_other_member &&
            footprints_meet(written, footprint_of(call, other, &hulls[1])) &&
            !keep_in_step(call, write, other))
            return false;
    }
    return true;
}

bool accesses_are_disjoint(const Call *call)
{
    for (int k = 0; k < call->code->AT(access_count); k++)
        if (flags_of(call, k) & AT(writes) && !write_is_safe(call, k))
            return false;
    return true;
}
