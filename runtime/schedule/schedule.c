/* Chooses how iterations are shared out so that every element sees its reads and writes in their old order.
 */
#include "runtime/schedule/schedule.h"

#include <limits.h>

/* The usual case of a dense block written row by row, upwards or downwards. */
static bool blocks_keep_apart(const Call *call, int group)
{
    const Survey *survey = &call->plan->survey;
    bool ascend = true, descend = true;
    Range previous = {0};
    for (long block = 0; block < survey->block_count; block++) {
        Range hull = survey->hulls[block * call->code->AT(group_count) + group];
        if (range_is_empty(hull))
            continue;
        ascend &= range_is_empty(previous) || previous.end <= hull.begin;
        descend &= range_is_empty(previous) || hull.end <= previous.begin;
        previous = hull;
    }
    return ascend || descend;
}

static bool all_blocks_keep_apart(const Call *call)
{
    for (int group = 0; group < call->code->AT(group_count); group++)
        if (!blocks_keep_apart(call, group))
            return false;
    return true;
}

typedef struct {
    const Call *call;
    long *events;
    int *lengths;
    int parts;
} Tracer;

static void trace_part(void *context, int part)
{
    const Tracer *tracer = context;
    const Survey *survey = &tracer->call->plan->survey;
    long from = block_at_share(survey, 0, survey->block_count, part, tracer->parts);
    Slot state[MAX_SLOTS];
    Job job = job_for_blocks(tracer->call, from,
                             block_at_share(survey, 0, survey->block_count, part + 1, tracer->parts), state);
    job.AT(sources) = tracer->events + survey->before[from].events;
    job.AT(lengths) = tracer->lengths + job.AT(lo);
    tracer->call->code->AT(trace)((Slot *)tracer->call->slots, &job);
}

static bool is_injective(Call *call)
{
    const Survey *survey = &call->plan->survey;
    long count = survey->before[survey->block_count].events;
    Tracer tracer = {call, GET(long, count), GET(int, call->trips), parts_for(count * 4)};
    bool distinct = tracer.events && tracer.lengths;
    if (distinct) {
        call->site->statistics.tests++;
        team_run(tracer.parts, trace_part, &tracer);
        distinct = are_distinct(tracer.events, count, tracer.parts);
    }
    memory_put(tracer.events);
    memory_put(tracer.lengths);
    return distinct;
}

Range group_hull(const Call *call, int group)
{
    Range hull = {0};
    for (int k = 0; k < call->code->AT(access_count); k++) {
        const Reach *reach = &call->plan->survey.reach[k];
        if (call->code->AT(accesses)[k].AT(group) == group && reach->count)
            range_widen(&hull, (Range){reach->ranges[0].begin, reach->ranges[reach->count - 1].end});
    }
    return hull;
}

static ScheduleKind schedule_owned(Call *call, Schedule *schedule)
{
    const Survey *survey = &call->plan->survey;
    schedule->owner_count = threads_for(survey->before[survey->block_count].work * call->code->AT(weight));
    double repetition = divide_among_owners(call, schedule);
    if (repetition < 0)
        return SCHEDULE_NONE;
    if (repetition > 1.3 && call->code->AT(trace) && is_injective(call))
        return SCHEDULE_RANGES;
    schedule->is_futile = repetition > 0.8 * schedule->owner_count;
    return SCHEDULE_OWNERS;
}

static bool schedule_build(Call *call)
{
    Schedule *schedule = &call->plan->schedule;
    const Code *code = call->code;
    bool needs_levels = code->AT(order) == AT(ordered) && code->AT(product);
    if (!needs_levels && all_blocks_keep_apart(call)) {
        schedule->kind = SCHEDULE_RANGES;
        return true;
    }
    if (code->AT(order) == AT(owned))
        schedule->kind = schedule_owned(call, schedule);
    else if (!schedule->is_impossible && levels_build(call, &schedule->levels))
        schedule->kind = SCHEDULE_LEVELS;
    if (schedule->kind == SCHEDULE_NONE) {
        schedule_release(schedule);
        schedule->is_impossible = true;
        return false;
    }
    schedule->is_futile |= is_by_columns(call);
    call->site->statistics.inspections += !code->AT(product);
    return true;
}

void schedule_release(Schedule *schedule)
{
    memory_put(schedule->owned);
    memory_put(schedule->stints);
    levels_release(&schedule->levels);
    *schedule = (Schedule){0};
}

static void locate_bases(Call *call)
{
    for (int k = 0; k < call->code->AT(access_count); k++)
        call->base[k] = call->plan->survey.reach[k].count ? base_of(call, k) : 0;
}

const char *test_after_survey(Call *call)
{
    Plan *plan = call->plan;
    locate_bases(call);
    call->end = plan->survey.end;
    if (call->end == 0)
        return "a variable that outlives the loop is last set near its start";
    if (!accesses_are_disjoint(call))
        return OVERLAP;
    if (plan->schedule.kind == SCHEDULE_NONE && !schedule_build(call))
        return "no schedule keeps the order of its writes";
    return NULL;
}
