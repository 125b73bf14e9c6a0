/* Divides the arrays that a loop writes among the threads, and finds the blocks that each must then run. */
#include "runtime/schedule/schedule.h"

/* An odd step between samples misses no phase of a pattern whose period is a power of two. */
enum { SAMPLES = 2048, LONGEST_STINT = 32 };

/* The work of a sample of the blocks whose writes lie below `address`, each counted by its share. */
static double work_below(const Call *call, int group, long address)
{
    const Survey *survey = &call->plan->survey;
    double work = 0;
    for (long block = 0; block < survey->block_count; block += survey->block_count / SAMPLES | 1) {
        Range hull = survey->hulls[block * call->code->AT(group_count) + group];
        double share = range_is_empty(hull) || address <= hull.begin
                           ? 0
                           : MIN(1, (double)(address - hull.begin) / (double)(hull.end - hull.begin));
        work += share * (double)(survey->before[block + 1].work - survey->before[block].work);
    }
    return work;
}

static void divide_group(const Call *call, Schedule *schedule, int group)
{
    Range hull = group_hull(call, group);
    double total = work_below(call, group, hull.end);
    long begin = hull.begin;
    for (int owner = 0; owner < schedule->owner_count; owner++) {
        long low = begin, high = hull.end;
        while (owner + 1 < schedule->owner_count && high - low > 8 + (hull.end - hull.begin) / 1024) {
            long middle = low + (high - low) / 2;
            *(work_below(call, group, middle) < total * (owner + 1) / schedule->owner_count ? &low : &high) =
                middle;
        }
        schedule->owned[owner * call->code->AT(group_count) + group] = (Range){begin, high};
        begin = high;
    }
}

/* A block that writes nothing still adds to the sums, and goes to the first owner. */
static Stint stint_of_block(const Call *call, const Schedule *schedule, long block)
{
    int groups = call->code->AT(group_count);
    const Range *hulls = call->plan->survey.hulls + block * groups, *owned = schedule->owned;
    Stint stint = {{block, block + 1}};
    for (int owner = 0; owner < schedule->owner_count; owner++, owned += groups) {
        bool some = false, all = true;
        for (int group = 0; group < groups; group++) {
            if (range_is_empty(hulls[group]))
                continue;
            some |= hulls[group].begin < owned[group].end && owned[group].begin < hulls[group].end;
            all &= owned[group].begin <= hulls[group].begin && hulls[group].end <= owned[group].end;
        }
        stint.owners |= (uint64_t)some << owner;
        stint.filtering |= (uint64_t)(some && !all) << owner;
    }
    stint.owners |= !stint.owners;
    return stint;
}

static void append(Schedule *schedule, Stint next)
{
    Stint *end = schedule->stints + schedule->stint_count;
    if (next.blocks.begin % LONGEST_STINT && end[-1].owners == next.owners &&
        end[-1].filtering == next.filtering)
        end[-1].blocks.end++;
    else
        schedule->stints[schedule->stint_count++] = next;
}

double divide_among_owners(const Call *call, Schedule *schedule)
{
    const Survey *survey = &call->plan->survey;
    long repeated = 0;
    schedule->owned = GET(Range, schedule->owner_count * call->code->AT(group_count));
    schedule->stints = GET(Stint, survey->block_count);
    if (!schedule->owned || !schedule->stints)
        return -1;
    for (int group = 0; group < call->code->AT(group_count); group++)
        divide_group(call, schedule, group);
    for (long block = 0; block < blocks_before_end(survey); block++) {
        Stint stint = stint_of_block(call, schedule, block);
        append(schedule, stint);
        repeated +=
            __builtin_popcountl(stint.owners) * (survey->before[block + 1].work - survey->before[block].work);
    }
    return (double)repeated / (double)MAX(survey->before[blocks_before_end(survey)].work, 1);
}
