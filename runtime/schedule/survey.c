/* The first inspector: walks the loop's addresses without its arithmetic. It makes only reads that the loop
   makes, and so needs no assumption about row pointers or indices. */
#include "runtime/schedule/schedule.h"
#include "runtime/validity/plans.h"

#include <limits.h>
#include <string.h>

/* A block is a whole number of slices, however many rows share their columns. */
enum { BLOCK_SIZE = 96, LEAST_BLOCKS = 12, BLOCKS_PER_TURN = 16 };

static const __splift_extent NOWHERE = {LONG_MAX, LONG_MIN};

/* One thread's findings. The job comes first, so that `spill` can find the rest. */
typedef struct {
    _Alignas(64) Job job;
    const Call *call;
    long block;
    Reach reach[MAX_ACCESSES];
    long last_set[MAX_SLOTS];
    __splift_extent stored[MAX_ACCESSES]; /* in all blocks so far */
    __splift_extent readable[MAX_ACCESSES];
    unsigned flags;
} Walker;

struct Surveyor {
    Call *call;
    int threads;
    atomic_int walking;
    atomic_long next_block;
    Walker walkers[];
};

enum { FAILED = AT(hazard) };

static bool reach_append(Reach *reach, Range range)
{
    if (reach->count == reach->capacity) {
        reach->count = ranges_merge(reach->ranges, reach->count, PAGE);
        Range *larger = GET(Range, 2 * reach->count + 4);
        if (!larger)
            return false;
        if (reach->count)
            memcpy(larger, reach->ranges, (size_t)reach->count * sizeof range);
        memory_put(reach->ranges);
        reach->ranges = larger;
        reach->capacity = 2 * reach->count + 4;
    }
    reach->ranges[reach->count++] = range;
    return true;
}

/* What an access reaches from one base lies in one object, so that its hull is the program's memory. */
static bool reach_add(Reach *reach, Range range, bool roams)
{
    Range *last = reach->count ? &reach->ranges[reach->count - 1] : NULL;
    if (!last || (roams && (range.begin > last->end + PAGE || range.end < last->begin - PAGE)))
        return reach_append(reach, range);
    range_widen(last, range);
    return true;
}

static void take_span(Walker *walker, int access)
{
    const Call *call = walker->call;
    __splift_extent span = walker->job.AT(spans)[access];
    int group = (int)call->code->AT(accesses)[access].AT(group);
    if (span.AT(first) > span.AT(last))
        return;
    Range range = {span.AT(first), span.AT(last) + size_of(call, access)};
    if (!reach_add(&walker->reach[access], range, flags_of(call, access) & AT(roams)))
        walker->flags |= FAILED;
    if (group >= 0)
        range_widen(&call->plan->survey.hulls[walker->block * call->code->AT(group_count) + group], range);
}

/* A roaming access has left the neighbourhood of its span. */
static void spill(Job *job, int access, long address)
{
    take_span((Walker *)job, access);
    job->AT(spans)[access] = (__splift_extent){address, address};
}

long block_start(const Call *call, long block)
{
    return MIN(block * call->plan->survey.block_size, call->trips);
}

long first_block(const Call *call)
{
    return (call->begin + call->plan->survey.block_size - 1) / call->plan->survey.block_size;
}

long blocks_before_end(const Survey *survey)
{
    return (survey->end + survey->block_size - 1) / survey->block_size;
}

Job job_for_blocks(const Call *call, long from, long to, Slot *state)
{
    const Slot *states = call->plan->survey.states;
    size_t count = (size_t)call->code->AT(slot_count);
    if (states)
        memcpy(state, states + (size_t)from * count, count * sizeof *state);
    return (Job){.AT(lo) = block_start(call, from),
                 .AT(hi) = block_start(call, to),
                 .AT(state) = state,
                 .AT(result) = !call->plan->survey.is_partial};
}

static void walk_block(Walker *walker, long block)
{
    const Call *call = walker->call;
    const Code *code = call->code;
    Survey *survey = &call->plan->survey;
    __splift_extent spans[MAX_ACCESSES];
    Slot state[MAX_SLOTS];
    Job *job = &walker->job;
    for (int k = 0; k < code->AT(access_count); k++)
        spans[k] = NOWHERE;
    walker->block = block;
    *job = job_for_blocks(call, block, block + 1, state);
    job->AT(spans) = spans;
    job->AT(targets) = walker->last_set;
    job->AT(sources) = &walker->stored->AT(first);
    job->AT(spill) = spill;
    job->AT(values) = walker->readable;
    code->AT(survey)((Slot *)call->slots, job);
    for (int k = 0; k < code->AT(access_count); k++)
        take_span(walker, k);
    walker->flags |= (unsigned)job->AT(flag);
    survey->before[block + 1] = (Counts){job->AT(work), job->AT(entries), job->AT(events)};
    if (survey->states)
        memcpy(survey->states + (block + 1) * code->AT(slot_count), state,
               (size_t)code->AT(slot_count) * sizeof *state);
}

static bool has_running_variables(const Code *code)
{
    for (int slot = 0; slot < code->AT(slot_count); slot++)
        if (code->AT(variables)[slot].AT(flags) & AT(running))
            return true;
    return false;
}

static bool allocate(const Call *call, Survey *survey)
{
    const Code *code = call->code;
    survey->block_size =
        call->trips >= (long)BLOCK_SIZE * LEAST_BLOCKS ? BLOCK_SIZE : MAX(call->trips / LEAST_BLOCKS, 1);
    survey->block_size = survey->block_size > 24 ? survey->block_size / 24 * 24 : survey->block_size;
    survey->block_count = (call->trips + survey->block_size - 1) / survey->block_size;
    survey->before = GET_ZEROED(Counts, survey->block_count + 1);
    survey->hulls = GET_ZEROED(Range, survey->block_count * code->AT(group_count));
    if (has_running_variables(code)) {
        survey->states = GET(Slot, (survey->block_count + 1) * code->AT(slot_count));
        if (!survey->states)
            return false;
        memcpy(survey->states, call->slots, (size_t)code->AT(slot_count) * sizeof(Slot));
    }
    return survey->before && survey->hulls && call->trips <= INT_MAX;
}

Surveyor *survey_begin(Call *call, int threads)
{
    Surveyor *surveyor = memory_get_zeroed(sizeof *surveyor + (size_t)threads * sizeof(Walker));
    if (!surveyor || !allocate(call, &call->plan->survey) || !tape_begin(call)) {
        survey_release(&call->plan->survey);
        memory_put(surveyor);
        return NULL;
    }
    surveyor->call = call;
    surveyor->walking = surveyor->threads = threads;
    call->site->statistics.tests++;
    return surveyor;
}

bool survey_take_part(Surveyor *surveyor, int thread, const atomic_bool *stop)
{
    Walker *walker = &surveyor->walkers[thread];
    const Survey *survey = &surveyor->call->plan->survey;
    bool is_idle = thread > 0 && (survey->states || has_trait(surveyor->call, AT(surveys_in_order)));
    long turn = survey->block_count >= 4L * BLOCKS_PER_TURN * surveyor->threads ? BLOCKS_PER_TURN : 1;
    walker->call = surveyor->call;
    for (int k = 0; k < MAX_ACCESSES; k++)
        walker->stored[k] = NOWHERE;
    for (long first; !is_idle && !(walker->flags & FAILED) &&
                     (first = atomic_fetch_add(&surveyor->next_block, turn)) < survey->block_count;) {
        walker->flags |= stop && *stop ? FAILED : 0;
        for (long block = first; block < MIN(first + turn, survey->block_count) && !(walker->flags & FAILED);
             block++)
            walk_block(walker, block);
    }
    return --surveyor->walking == 0;
}

static unsigned gather_reaches(Surveyor *surveyor)
{
    Call *call = surveyor->call;
    unsigned flags = 0;
    for (Walker *walker = surveyor->walkers; walker < surveyor->walkers + surveyor->threads; walker++) {
        flags |= walker->flags;
        for (int k = 0; k < call->code->AT(access_count); k++) {
            for (long i = 0; i < walker->reach[k].count; i++)
                if (!reach_add(&call->plan->survey.reach[k], walker->reach[k].ranges[i],
                               flags_of(call, k) & AT(roams)))
                    flags |= FAILED;
            memory_put(walker->reach[k].ranges);
        }
    }
    return flags;
}

static void shift(Range *ranges, long count, long stride, long base)
{
    for (long i = 0; i < count; i++)
        ranges[i * stride] = (Range){ranges[i * stride].begin - base, ranges[i * stride].end - base};
}

/* The vectors may be others at the next call. */
static void make_relative(Call *call, Survey *survey)
{
    int groups = call->code->AT(group_count);
    for (int k = 0; k < call->code->AT(access_count); k++) {
        Reach *reach = &survey->reach[k];
        reach->count = ranges_merge(reach->ranges, reach->count, PAGE);
        call->base[k] = reach->base = reach->count ? base_of(call, k) : 0;
        shift(reach->ranges, reach->count, 1, reach->base);
    }
    for (int group = 0; group < groups; group++)
        shift(survey->hulls + group, survey->block_count, groups, group_base(call, group));
}

/* The serial loop takes over early enough to leave every variable as the original would. */
static long find_end(const Surveyor *surveyor)
{
    const Call *call = surveyor->call;
    long end = call->trips - has_trait(call, AT(repeats_last));
    for (int late = 0; late < call->code->AT(late_count); late++) {
        long after_last = 0;
        for (int thread = 0; thread < surveyor->threads; thread++)
            after_last = MAX(after_last, surveyor->walkers[thread].last_set[late]);
        end = after_last ? MIN(end, after_last - 1) : end;
    }
    return end == call->trips ? end : end - end % call->plan->survey.block_size;
}

bool survey_end(Surveyor *surveyor)
{
    Plan *plan = surveyor->call->plan;
    Survey *survey = &plan->survey;
    unsigned flags = gather_reaches(surveyor);
    plan->is_surveyed = !(flags & FAILED);
    if (plan->is_surveyed) {
        for (Counts *counts = survey->before + 1; counts <= survey->before + survey->block_count; counts++)
            *counts = (Counts){counts->work + counts[-1].work, counts->entries + counts[-1].entries,
                               counts->events + counts[-1].events};
        make_relative(surveyor->call, survey);
        survey->end = find_end(surveyor);
        survey->is_partial = flags & AT(partial);
    }
    plan->is_surveyed = tape_end(surveyor->call, plan->is_surveyed);
    if (!plan->is_surveyed)
        survey_release(survey);
    memory_put(surveyor);
    return plan->is_surveyed;
}

static void take_part(void *surveyor, int part)
{
    survey_take_part(surveyor, part, NULL);
}

bool survey_now(Call *call)
{
    int threads = parts_for(call->trips * (has_trait(call, AT(nested)) ? 16 : 2));
    Surveyor *surveyor = survey_begin(call, threads);
    if (!surveyor)
        return false;
    team_run(threads, take_part, surveyor);
    return survey_end(surveyor);
}

/* A scatter through indices that are known to be distinct, and whose ends are known, needs no walk. */
bool survey_from_fact(Call *call)
{
    Survey *survey = &call->plan->survey;
    int k = 0;
    while (k < call->code->AT(access_count) && !(flags_of(call, k) & AT(indexes)))
        k++;
    if (k == call->code->AT(access_count) || call->stride[k] != size_of(call, k))
        return false;
    Range indices = {call->first[k], call->first[k] + call->trips * size_of(call, k)}, values;
    if (!trust_knows_distinct(indices, size_of(call, k), &values))
        return false;
    Range targets = {values.begin * size_of(call, k + 1), values.end * size_of(call, k + 1)};
    long base = base_of(call, k);
    if (!allocate(call, survey) ||
        !reach_append(&survey->reach[k], (Range){indices.begin - base, indices.end - base}) ||
        !reach_append(&survey->reach[k + 1], targets)) {
        survey_release(survey);
        return false;
    }
    for (long block = 0; block <= survey->block_count; block++)
        survey->before[block].work = block_start(call, block);
    survey->end = call->end == call->trips ? call->end : call->end - call->end % survey->block_size;
    survey->is_partial = call->plan->is_surveyed = true;
    call->plan->schedule.kind = SCHEDULE_RANGES;
    return true;
}

void survey_release(Survey *survey)
{
    memory_put(survey->before);
    memory_put(survey->states);
    memory_put(survey->hulls);
    tape_free(survey->tape);
    for (int k = 0; k < MAX_ACCESSES; k++)
        memory_put(survey->reach[k].ranges);
    *survey = (Survey){0};
}

/* The block at which the part's share of the work in blocks `from` to `to` begins. */
long block_at_share(const Survey *survey, long from, long to, int part, int parts)
{
    long start = survey->before[from].work, wanted = start + (survey->before[to].work - start) * part / parts;
    while (from < to && part < parts) {
        long middle = (from + to) / 2;
        if ((survey->before[middle].work + survey->before[middle + 1].work) / 2 < wanted)
            from = middle + 1;
        else
            to = middle;
    }
    return to;
}
