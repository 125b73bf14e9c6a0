/* The `auto` policy: what to try, from what has been measured. Whatever is lost on a guess is followed by a
   rest on the original loop, long enough to make the loss small. */
#include "runtime/call.h"

enum { REST_PER_LOSS = 40, SAMPLES = 2, FIRST_PACKING_WAIT = 3, FIRST_REVIEW = 64, LONGEST_REST = 1 << 20 };

/* Operations that take about as long as a fork and a join. */
enum { WORK_PER_THREAD = 8000, WORK_PER_FORCED_THREAD = 16 };

int parts_for(long work)
{
    long parts = work / (settings.policy == POLICY_AUTO ? WORK_PER_THREAD : WORK_PER_FORCED_THREAD);
    return parts < 2 ? 1 : (int)MIN(parts, team_size());
}

static void add_sample(Tuning *tuning, Way way, double seconds)
{
    tuning->best[way] = tuning->samples[way]++ ? MIN(tuning->best[way], seconds) : seconds;
}

void note_original_time(Site *site, Plan *plan, double seconds)
{
    add_sample(&plan->tuning, WAY_ORIGINAL, seconds);
    site->seconds_per_trip = plan->tuning.best[WAY_ORIGINAL] / (double)plan->trips;
}

static long calls_to_absorb(const Tuning *tuning, double loss)
{
    double calls = REST_PER_LOSS * loss / MAX(tuning->best[WAY_ORIGINAL], 1e-9);
    return settings.policy == POLICY_AUTO && loss > 0 ? (long)MIN(calls, LONGEST_REST) : 0;
}

/* A loop that has run only once may never run again, unless this site's earlier matrices did. */
bool is_resting(Call *call)
{
    Tuning *tuning = &call->plan->tuning;
    if (settings.policy != POLICY_AUTO)
        return false;
    tuning->steady_calls++;
    if (tuning->calls++ == 0) {
        tuning->best[WAY_ORIGINAL] = call->site->seconds_per_trip * (double)call->trips;
        bool repays = call->site->plans_repay;
        call->site->plans_repay = false;
        return !repays;
    }
    if (tuning->rest > 0)
        tuning->rest--;
    return tuning->rest > 0;
}

bool is_time_to_pack(const Plan *plan)
{
    const Tuning *tuning = &plan->tuning;
    return settings.policy != POLICY_AUTO || tuning->steady_calls > FIRST_PACKING_WAIT + tuning->packing_wait;
}

Way choose_way(Call *call)
{
    Tuning *tuning = &call->plan->tuning;
    Way last = call->plan->product && modes_are_default() ? WAY_PACKED : WAY_SCHEDULED, best = last;
    if (settings.policy != POLICY_AUTO || tuning->samples[last] < SAMPLES)
        return last;
    if (tuning->samples[WAY_SCHEDULED] && tuning->best[WAY_SCHEDULED] < tuning->best[best])
        best = WAY_SCHEDULED;
    /* First calls are slowed by cold caches, and any call by other work, so a close race is run again. */
    bool is_close = tuning->best[best] > tuning->best[WAY_ORIGINAL] / 2;
    if (tuning->calls > FIRST_REVIEW + tuning->next_review && (is_close || best != last)) {
        tuning->next_review = 4 * tuning->calls;
        tuning->samples[WAY_PACKED] = tuning->samples[WAY_SCHEDULED] = tuning->samples[WAY_ORIGINAL] = 0;
        tuning->rest = SAMPLES;
        return WAY_ORIGINAL;
    }
    if (tuning->best[best] < tuning->best[WAY_ORIGINAL])
        return best;
    bool packs_soon = call->code->AT(product) && !call->plan->product && !is_time_to_pack(call->plan);
    tuning->rest = packs_soon ? 0 : FIRST_REVIEW + tuning->next_review - tuning->calls;
    return WAY_ORIGINAL;
}

void record_time(Site *site, Plan *plan, Way way, double seconds, double preparation)
{
    Tuning *tuning = &plan->tuning;
    add_sample(tuning, way, seconds);
    tuning->gain += tuning->best[WAY_ORIGINAL] - seconds - preparation;
    if (way == WAY_PACKED)
        tuning->packing_gain +=
            MIN(tuning->best[WAY_SCHEDULED], tuning->best[WAY_ORIGINAL]) - seconds - preparation;
    site->plans_repay = tuning->gain > 0;
}

void account_for_failed_test(Plan *plan, double seconds)
{
    plan->tuning.rest = calls_to_absorb(&plan->tuning, seconds);
}

void account_for_lost_matrix(Plan *plan)
{
    Tuning *tuning = &plan->tuning;
    tuning->packing_wait = tuning->packing_gain > 0
                               ? 0
                               : MIN(MAX(4 * tuning->packing_wait, 2 * tuning->steady_calls), LONGEST_REST);
    tuning->steady_calls = 0;
    tuning->packing_gain = 0;
    tuning->samples[WAY_PACKED] = 0;
}

void account_for_lost_pattern(Plan *plan)
{
    Tuning *tuning = &plan->tuning;
    if (plan->product)
        account_for_lost_matrix(plan);
    tuning->rest = calls_to_absorb(tuning, -tuning->gain);
    tuning->steady_calls = -tuning->rest;
    tuning->gain = 0;
}
