/* The `auto` policy: what to try, from what has been measured. Whatever is lost on a guess is followed by a
   rest on the original loop, long enough to make the loss small. */
#include "runtime/call.h"

enum { REST_PER_LOSS = 40, SAMPLES = 3, FIRST_REVIEW = 16, LONGEST_REST = 1 << 20 };
static const double CLEARLY = 0.9, CLEAR_WIN = 0.6;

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

/* Once the calls so far, had they been packed, would have paid for the packing. */
bool is_time_to_pack(const Call *call)
{
    static const double SHARE_SAVED = 0.4, SECONDS_PER_ENTRY = 1.2e-9, SECONDS_PER_SORTED_ENTRY = 4e-9;
    const Tuning *tuning = &call->plan->tuning;
    const Survey *survey = &call->plan->survey;
    double cost = (double)survey->before[survey->block_count].entries * (call->code->AT(product) == AT(scatters) ? SECONDS_PER_SORTED_ENTRY : SECONDS_PER_ENTRY);
    double seconds = MIN(tuning->best[WAY_ORIGINAL], tuning->best[WAY_SCHEDULED]);
    long calls = tuning->steady_calls - tuning->packing_wait;
    return settings.policy != POLICY_AUTO || (calls > SAMPLES && SHARE_SAVED * seconds * (double)calls > cost);
}

static Way fastest_way(const Tuning *tuning, Way last)
{
    Way best = last;
    for (Way way = WAY_ORIGINAL; way < last; way++)
        if (tuning->best[way] < tuning->best[best] * (way == WAY_ORIGINAL ? 1 : CLEARLY))
            best = way;
    return best;
}

/* First calls are slowed by cold caches, and any call by other work, so whatever has lost is given another
   chance each time the number of calls has doubled. A clear winner is left in peace. */
Way choose_way(Call *call)
{
    Tuning *tuning = &call->plan->tuning;
    Way last = call->plan->product && modes_are_default() ? WAY_PACKED : WAY_SCHEDULED;
    if (settings.policy != POLICY_AUTO || tuning->samples[last] < SAMPLES)
        return last;
    Way best = fastest_way(tuning, last);
    bool is_clear = best == last && tuning->best[best] < CLEAR_WIN * tuning->best[WAY_ORIGINAL];
    if (!is_clear && tuning->calls > FIRST_REVIEW + tuning->next_review) {
        tuning->next_review = 2 * tuning->calls;
        tuning->samples[last] = 1;
        return best == last ? WAY_ORIGINAL : last;
    }
    bool packs_soon = call->code->AT(product) && !call->plan->product && !call->plan->is_unpackable && !tuning->packing_wait;
    if (best == WAY_ORIGINAL && !packs_soon)
        tuning->rest = FIRST_REVIEW + tuning->next_review - tuning->calls;
    return best;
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
