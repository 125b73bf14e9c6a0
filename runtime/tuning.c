/* The `auto` policy: what to try, from what has been measured. Whatever is lost on a guess is followed by a
   rest on the original loop, long enough to make the loss small. */
#include "runtime/policy.h"
#include "runtime/schedule/schedule.h"

enum { REST_PER_LOSS = 40, SAMPLES = 3, FIRST_REVIEW = 16, LONGEST_REST = 1 << 20 };
/* A new copy takes many calls to push the program's own matrix out of the last-level cache. */
enum { FIRST_PACKED_SAMPLES = 16, LATER_SAMPLES = 6 };
static const double CLEARLY = 0.9, CLEAR_WIN = 0.6, BEYOND_CACHE_SECONDS = 4e-3;

/* Other work only ever adds time, so an estimate falls at once and rises slowly. */
static void add_sample(Tuning *tuning, Way way, double seconds)
{
    double known = tuning->samples[way]++ ? tuning->best[way] : seconds;
    tuning->best[way] = MIN(seconds, known + (MIN(seconds, 2 * known) - known) / 16);
}

void note_original_time(Site *site, Plan *plan, double seconds)
{
    add_sample(&plan->tuning, WAY_ORIGINAL, seconds);
    site->debt = MAX(0, site->debt - seconds / REST_PER_LOSS);
    site->seconds_per_trip = plan->tuning.best[WAY_ORIGINAL] / (double)plan->trips;
}

static long calls_to_absorb(const Tuning *tuning, double loss)
{
    double calls = REST_PER_LOSS * loss / MAX(tuning->best[WAY_ORIGINAL], 1e-9);
    return settings.policy == POLICY_AUTO && loss > 0 ? (long)MIN(calls, LONGEST_REST) : 0;
}

/* Finding and packing levels costs some ten calls. A direct solver makes up to three on one factor, and an
   iterative one many. Without a packed copy they gain less, and a tape costs some twenty calls. */
static long calls_before_levels(const Call *call)
{
    enum { MOST_DIRECT_CALLS = 3, CALLS_BEFORE_UNPACKED = 12, CALLS_BEFORE_TAPING = 48 };
    if (has_trait(call, AT(has_work_arrays)))
        return CALLS_BEFORE_TAPING;
    return call->code->AT(order) != AT(ordered) ? 0
           : call->code->AT(product)            ? MOST_DIRECT_CALLS
                                                : CALLS_BEFORE_UNPACKED;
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
        tuning->is_presumed = call->site->plans_repay;
        call->site->plans_repay = false;
    }
    if (!call->plan->is_surveyed && !tuning->is_presumed && tuning->calls <= calls_before_levels(call))
        return true;
    /* What a site's short-lived plans have lost is made up before it tries another. */
    if (!call->plan->is_surveyed && !tuning->is_presumed &&
        (tuning->calls == 1 || (call->site->debt > 0 && tuning->calls < FIRST_REVIEW)))
        return true;
    if (tuning->rest > 0)
        tuning->rest--;
    return tuning->rest > 0;
}

/* A light loop's levels cost as much as dozens of its calls, and may then gain nothing. */
bool rests_before_tracing(const Call *call)
{
    static const double SECONDS_PER_EVENT = 6e-9, SHARE_SAVED = 0.25;
    Plan *plan = call->plan;
    if (settings.policy != POLICY_AUTO || call->code->AT(order) != AT(ordered) || call->code->AT(product) ||
        plan->schedule.kind != SCHEDULE_NONE || plan->tuning.is_presumed)
        return false;
    double cost = SECONDS_PER_EVENT * (double)plan->survey.before[plan->survey.block_count].events,
           calls = cost / MAX(SHARE_SAVED * plan->tuning.best[WAY_ORIGINAL], 1e-9);
    plan->tuning.rest = MAX(0, (long)MIN(calls, LONGEST_REST) - plan->tuning.calls);
    return plan->tuning.rest > 0;
}

/* A matrix that has served a few calls serves many more, as a rule. So the first is packed once its calls
   have taken half as long as that will, and any after a loss once they would have paid for it. */
bool is_time_to_pack(const Call *call)
{
    static const double SHARE_SAVED = 0.4, SHARE_RISKED = 2, SECONDS_PER_ENTRY = 1.2e-9,
                        SECONDS_PER_SORTED_ENTRY = 4e-9;
    const Tuning *tuning = &call->plan->tuning;
    const Survey *survey = &call->plan->survey;
    double cost = (double)survey->before[survey->block_count].entries *
                  (call->code->AT(product) == AT(scatters) ? SECONDS_PER_SORTED_ENTRY : SECONDS_PER_ENTRY);
    double seconds = MIN(tuning->best[WAY_ORIGINAL], tuning->best[WAY_SCHEDULED]);
    long calls = tuning->steady_calls - tuning->packing_wait;
    bool gains_only_packed = call->plan->schedule.kind == SCHEDULE_LEVELS && !tuning->packing_wait;
    bool has_lost = tuning->packing_wait || call->site->has_packed_in_vain;
    return settings.policy != POLICY_AUTO || gains_only_packed || tuning->packs_at_once ||
           (calls > SAMPLES && (has_lost ? SHARE_SAVED : SHARE_RISKED) * seconds * (double)calls > cost);
}

/* Whether levels gain from a second thread depends on where the rest of the program leaves the vectors,
   unless no cache holds them. */
static bool is_open(const Call *call, Way way, Way last)
{
    const double *best = call->plan->tuning.best;
    bool is_settled =
        best[WAY_ORIGINAL] > BEYOND_CACHE_SECONDS && best[last] < CLEAR_WIN * best[WAY_ORIGINAL];
    return way <= last || (way == WAY_ALONE && !is_settled && call->plan->schedule.kind == SCHEDULE_LEVELS &&
                           levels_parts(call) > 1);
}

/* A short original may halve its time once it has run for a while, as the processor learns its branches. */
static int samples_owed(const Tuning *tuning, Way way, Way best)
{
    static const double SHORT_SECONDS = 60e-6, FAR_BEHIND = 0.25;
    enum { CALLS_TO_LEARN = 24, CALLS_BEFORE_LEARNING = 200 };
    double seconds = tuning->best[way], share = tuning->best[best] / MAX(seconds, 1e-9);
    if (way == WAY_ORIGINAL && seconds < SHORT_SECONDS && tuning->calls > CALLS_BEFORE_LEARNING &&
        share > FAR_BEHIND)
        return CALLS_TO_LEARN;
    if (way < WAY_PACKED && best != WAY_ORIGINAL && share < CLEAR_WIN)
        return 0;
    return way == WAY_ORIGINAL ? 1 : seconds < BEYOND_CACHE_SECONDS ? LATER_SAMPLES : 2;
}

/* First calls are slowed by cold caches, and any call by other work, so whatever has lost narrowly is given
   another chance each time the number of calls has doubled. */
static void review(Tuning *tuning, Way best)
{
    tuning->next_review = 2 * tuning->calls;
    for (Way way = WAY_ORIGINAL; way < WAY_COUNT; way++)
        if (way != best && tuning->samples[way] >= (way == WAY_ORIGINAL ? 0 : SAMPLES))
            tuning->owed[way] = samples_owed(tuning, way, best);
}

Way choose_way(Call *call)
{
    Tuning *tuning = &call->plan->tuning;
    Way last = call->plan->product && modes_are_default() ? WAY_PACKED : WAY_SCHEDULED, best = last;
    if (settings.policy != POLICY_AUTO)
        return last;
    if ((call->plan->schedule.is_futile && call->code->AT(product)) ||
        (last == WAY_PACKED && !tuning->samples[WAY_SCHEDULED])) {
        tuning->best[WAY_SCHEDULED] = 2 * tuning->best[WAY_ORIGINAL];
        tuning->samples[WAY_SCHEDULED] = SAMPLES;
        tuning->owed[WAY_SCHEDULED] = 0;
    }
    bool settles_slowly = last == WAY_PACKED && tuning->best[WAY_ORIGINAL] < BEYOND_CACHE_SECONDS;
    if (tuning->samples[last] < (settles_slowly ? FIRST_PACKED_SAMPLES : SAMPLES))
        return last;
    for (Way way = WAY_ORIGINAL; way < WAY_COUNT; way++) {
        if (!is_open(call, way, last))
            continue;
        if (tuning->owed[way] > 0 || (way == WAY_ALONE && tuning->samples[way] < SAMPLES)) {
            tuning->owed[way] -= tuning->owed[way] > 0;
            return way;
        }
        best = tuning->best[way] < tuning->best[best] * (way == WAY_SCHEDULED ? CLEARLY : 1) ? way : best;
    }
    bool packs_soon = call->code->AT(product) && !call->plan->product && !call->plan->is_unpackable &&
                      !tuning->packing_wait;
    if (tuning->calls >= FIRST_REVIEW + tuning->next_review)
        review(tuning, best);
    else if (best == WAY_ORIGINAL && !packs_soon)
        tuning->rest = FIRST_REVIEW + tuning->next_review - tuning->calls;
    return best;
}

void account_for_gain(Site *site, Plan *plan, double gain)
{
    plan->tuning.gain += gain;
    site->plans_repay = plan->tuning.gain > 0;
    site->has_packed_in_vain = plan->product ? !site->plans_repay : site->has_packed_in_vain;
    site->debt = MAX(0, site->debt - gain);
}

void record_time(Site *site, Plan *plan, Way way, double seconds, double preparation)
{
    Tuning *tuning = &plan->tuning;
    account_for_gain(site, plan, tuning->best[WAY_ORIGINAL] - seconds - preparation);
    add_sample(tuning, way, seconds);
}

void account_for_failed_test(Plan *plan, double seconds)
{
    plan->tuning.rest = calls_to_absorb(&plan->tuning, seconds);
}

/* Values that lasted long enough to repay a refresh are taken to do so again. */
void account_for_lost_matrix(Plan *plan)
{
    static const double SECONDS_TO_REFRESH = 0.8e-9, SECONDS_IN_FAULTS = 2e-9; /* for each entry */
    Tuning *tuning = &plan->tuning;
    double cost = (double)plan->survey.before[plan->survey.block_count].entries *
                  (SECONDS_TO_REFRESH + (plan->matrix.watch_has_served ? SECONDS_IN_FAULTS : 0)),
           saving = MIN(tuning->best[WAY_SCHEDULED], tuning->best[WAY_ORIGINAL]) - tuning->best[WAY_PACKED];
    tuning->packs_at_once = plan->product && tuning->samples[WAY_PACKED] &&
                            saving * (double)(tuning->steady_calls - tuning->packing_wait) > cost;
    tuning->packing_wait = tuning->packs_at_once
                               ? 0
                               : MIN(MAX(4 * tuning->packing_wait, 2 * tuning->steady_calls), LONGEST_REST);
    tuning->steady_calls = 0;
}

void account_for_lost_pattern(Plan *plan)
{
    Tuning *tuning = &plan->tuning;
    if (plan->product)
        account_for_lost_matrix(plan);
    tuning->packs_at_once = false;
    tuning->rest = calls_to_absorb(tuning, -tuning->gain);
    tuning->steady_calls = -tuning->rest;
    tuning->gain = 0;
}
