/* Owner computes: each thread runs, in order, the blocks that touch its share of the outputs, and stores only
   there. Every element then gets its updates in their original order, however often indices repeat. */
#include "runtime/schedule/schedule.h"

typedef struct {
    Call *call;
    int sum_count, slots[MAX_SUMS];
    long first_stint;
    long capacity, spare; /* terms of one sum in all blocks, and in a shared stint */
    double *terms;        /* for each sum: every block's, then a spare place for each owner */
    Range *places;        /* of each stint's terms, for each sum */
} Owners;

static double *terms_of(const Owners *owners, int sum, long position)
{
    const Call *call = owners->call;
    return owners->terms + sum * (owners->capacity + owners->spare * call->plan->schedule.owner_count) +
           position;
}

static long first_term(const Call *call, long block)
{
    return call->plan->survey.before[block].work * call->code->AT(term_count);
}

/* A stint that several owners run gives its terms from the first of them. */
static bool keeps_terms(const Stint *stint, int owner)
{
    return __builtin_ctzl(stint->owners) == owner;
}

static void run_stint(const Owners *owners, int owner, long number, __splift_extent *owned)
{
    Call *call = owners->call;
    const Stint *stint = &call->plan->schedule.stints[number];
    long from = MAX(stint->blocks.begin, first_block(call));
    bool keeps = keeps_terms(stint, owner),
         goes_on = stint->blocks.begin > first_block(call) && keeps_terms(stint - 1, owner);
    Range *places = owners->places + number * owners->sum_count;
    Slot state[MAX_SLOTS];
    Job job = job_for_blocks(call, from, stint->blocks.end, state);
    job.AT(spans) = owned;
    for (int s = 0; s < owners->sum_count; s++) {
        job.AT(terms)[s] = !keeps    ? terms_of(owners, s, owners->capacity + owner * owners->spare)
                           : goes_on ? (void *)places[s - owners->sum_count].end
                                     : terms_of(owners, s, first_term(call, from));
        if (keeps)
            places[s].begin = (long)job.AT(terms)[s];
    }
    (stint->filtering >> owner & 1 ? call->code->AT(filtered) : tuned(call->code->AT(range)))(call->slots,
                                                                                              &job);
    for (int s = 0; keeps && s < owners->sum_count; s++)
        places[s].end = (long)job.AT(terms)[s];
}

static void run_owner(void *context, int owner)
{
    const Owners *owners = context;
    const Call *call = owners->call;
    const Schedule *schedule = &call->plan->schedule;
    __splift_extent owned[MAX_GROUPS];
    for (int group = 0; group < call->code->AT(group_count); group++) {
        Range range = schedule->owned[owner * call->code->AT(group_count) + group];
        owned[group] =
            (__splift_extent){group_base(call, group) + range.begin, group_base(call, group) + range.end - 1};
    }
    for (long number = owners->first_stint; number < schedule->stint_count; number++)
        if (schedule->stints[number].owners >> owner & 1)
            run_stint(owners, owner, number, owned);
}

/* An owner's consecutive stints have their terms in one run. */
static void add_terms(const Owners *owners, int sum)
{
    Call *call = owners->call;
    Range run = {0};
    for (long number = owners->first_stint, end = call->plan->schedule.stint_count; number <= end; number++) {
        Range place = number < end ? owners->places[number * owners->sum_count + sum] : (Range){0};
        if (place.begin != run.end) {
            sum_add(call->code, owners->slots[sum], &call->slots[owners->slots[sum]], (void *)run.begin,
                    (void *)run.end);
            run.begin = place.begin;
        }
        run.end = place.end;
    }
}

/* Finds where a race has stopped, and the most terms of a stint that several owners run. */
static void measure_stints(Owners *owners)
{
    const Call *call = owners->call;
    const Schedule *schedule = &call->plan->schedule;
    for (const Stint *at = schedule->stints; at < schedule->stints + schedule->stint_count; at++) {
        owners->first_stint += at->blocks.end <= first_block(call);
        if (at->filtering)
            owners->spare =
                MAX(owners->spare, first_term(call, at->blocks.end) - first_term(call, at->blocks.begin) + 8);
    }
}

bool run_by_owners(Call *call)
{
    static Buffer terms, places;
    const Survey *survey = &call->plan->survey;
    int owner_count = call->plan->schedule.owner_count;
    Owners owners = {.call = call};
    owners.sum_count = sum_slots(call->code, owners.slots);
    measure_stints(&owners);
    if (owners.sum_count) {
        owners.capacity = first_term(call, survey->block_count);
        owners.terms = buffer_reserve(
            &terms,
            (size_t)(owners.sum_count * (owners.capacity + owners.spare * owner_count)) * sizeof(double));
        owners.places = buffer_reserve(
            &places, (size_t)(call->plan->schedule.stint_count * owners.sum_count) * sizeof(Range));
        if (!owners.terms || !owners.places)
            return false;
    }
    team_run(owner_count, run_owner, &owners);
    for (int s = 0; s < owners.sum_count; s++)
        add_terms(&owners, s);
    return true;
}
