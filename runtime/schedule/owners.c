/* Owner computes: each thread runs, in order, the blocks that touch its share of the outputs, and stores only
   there. Every element then gets its updates in their original order, however often indices repeat. */
#include "runtime/call.h"

typedef struct {
    Call *call;
    int sum_count, slots[MAX_SUMS];
    long capacity, spare; /* terms of one sum in all blocks, and in the largest */
    double *terms;        /* for each sum: every block's, then a spare place for each owner */
    Range *places;        /* of each block's terms, for each sum */
} Owners;

/* A block that several owners run gives its terms from the first of them. */
static bool is_first_owner(const Call *call, int owner, long block)
{
    while (owner-- > 0)
        if (share_of_block(call, owner, block) != SHARE_NONE)
            return false;
    return true;
}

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

static long first_block(const Call *call)
{
    return (call->begin + call->plan->survey.block_size - 1) / call->plan->survey.block_size;
}

static void run_owner(void *context, int owner)
{
    const Owners *owners = context;
    Call *call = owners->call;
    __splift_extent owned[MAX_GROUPS];
    Slot state[MAX_SLOTS];
    for (int group = 0; group < call->code->AT(group_count); group++) {
        Range range = call->plan->schedule.owned[owner * call->code->AT(group_count) + group];
        owned[group] =
            (__splift_extent){group_base(call, group) + range.begin, group_base(call, group) + range.end - 1};
    }
    for (long block = first_block(call), last_kept = -2; block < blocks_before_end(&call->plan->survey);
         block++) {
        Share share = share_of_block(call, owner, block);
        if (share == SHARE_NONE)
            continue;
        bool keeps_terms = owners->sum_count && is_first_owner(call, owner, block);
        Job job = job_for_blocks(call, block, block + 1, state);
        job.AT(spans) = owned;
        Range *places = owners->places + block * owners->sum_count;
        for (int s = 0; s < owners->sum_count; s++) {
            job.AT(terms)[s] = !keeps_terms ? terms_of(owners, s, owners->capacity + owner * owners->spare)
                               : last_kept == block - 1 ? (void *)places[s - owners->sum_count].end
                                                        : terms_of(owners, s, first_term(call, block));
            if (keeps_terms)
                places[s].begin = (long)job.AT(terms)[s];
        }
        (share == SHARE_ALL ? tuned(call->code->AT(range)) : call->code->AT(filtered))(call->slots, &job);
        for (int s = 0; keeps_terms && s < owners->sum_count; s++)
            places[s].end = (long)job.AT(terms)[s];
        last_kept = keeps_terms ? block : last_kept;
    }
}

/* An owner's consecutive blocks have their terms in one run. */
static void add_terms(const Owners *owners, int sum)
{
    Call *call = owners->call;
    Range run = {0};
    for (long block = 0, end = blocks_before_end(&call->plan->survey); block <= end; block++) {
        Range place = block < end ? owners->places[block * owners->sum_count + sum] : (Range){0};
        if (place.begin != run.end) {
            sum_add(call->code, owners->slots[sum], &call->slots[owners->slots[sum]], (void *)run.begin,
                    (void *)run.end);
            run.begin = place.begin;
        }
        run.end = place.end;
    }
}

bool run_by_owners(Call *call)
{
    static Buffer terms, places;
    const Survey *survey = &call->plan->survey;
    int owner_count = call->plan->schedule.owner_count;
    Owners owners = {.call = call};
    owners.sum_count = sum_slots(call->code, owners.slots);
    if (owners.sum_count) {
        owners.capacity = first_term(call, survey->block_count);
        owners.spare = most_work_in(survey, 1) * call->code->AT(term_count) + 8;
        owners.terms = buffer_reserve(
            &terms,
            (size_t)(owners.sum_count * (owners.capacity + owners.spare * owner_count)) * sizeof(double));
        owners.places =
            buffer_reserve(&places, (size_t)(survey->block_count * owners.sum_count) * sizeof(Range));
        if (!owners.terms || !owners.places)
            return false;
    }
    team_run(owner_count, run_owner, &owners);
    for (int s = 0; s < owners.sum_count; s++)
        add_terms(&owners, s);
    return true;
}
