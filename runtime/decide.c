/* Takes one call through its tests, and to the way of running that suits it. */
#include "runtime/packed/packed.h"
#include "runtime/policy.h"
#include "runtime/schedule/schedule.h"
#include "runtime/validity/plans.h"

#include <string.h>

static const char NO_MEMORY[] = "memory ran out, or the survey met the loop leaving early, overwriting its "
                                "own bound or indices, or passing reals on in a work array";
static const char NO_GAIN[] = "the original is faster, or is being timed";

/* The one place where the user's memory changes. errno is the program's from here on. */
static bool execute(Call *call, Way way, Slot *slots)
{
    bool verifies = settings.policy == POLICY_VERIFY;
    if ((verifies && !verify_save(call)) || !aside_begin(call))
        return false;
    map_fresh_outputs(call);
    restore_user_state(call->user);
    call->is_alone = way == WAY_ALONE;
    bool is_packed = way >= WAY_PACKED && call->plan->product && modes_are_default();
    if (call->code->AT(dense) ? !dense_run(call) : !(is_packed && run_product(call)) && !run_scheduled(call))
        return false;
    if (!aside_end(call))
        return false;
    if (!call->code->AT(dense))
        finish_loop(call);
    call->user = user_state();
    call->site->statistics.fast++;
    if (call->site->statistics.why == NO_GAIN)
        call->site->statistics.why = NULL;
    call->awaits_verdict = verifies;
    if (verifies)
        verify_take_back(call);
    else
        memcpy(slots, call->slots, (size_t)call->code->AT(slot_count) * sizeof *slots);
    return true;
}

static const char *run_unsurveyed(Call *call, Slot *slots)
{
    if (trial_wants_original(call))
        return NO_GAIN;
    double start = call->trial ? now() : 0;
    if (!accesses_are_disjoint(call))
        return OVERLAP;
    if (!execute(call, WAY_SCHEDULED, slots))
        return "memory ran out, or a search met a NaN";
    if (call->trial)
        trial_note_time(call, false, now() - start);
    return NULL;
}

/* Forgets what the matrix's changes have made stale. */
static void validate(Call *call)
{
    Plan *plan = call->plan;
    watch_check_together(plan->pattern.watch, plan->matrix.watch);
    if (plan->is_surveyed &&
        (plan->survey.is_partial || !inputs_are_unchanged(call, &plan->pattern) || !tape_holds(call))) {
        account_for_lost_pattern(plan);
        plan_drop_survey(plan);
    }
    if (plan->product && !inputs_are_unchanged(call, &plan->matrix)) {
        account_for_lost_matrix(plan);
        plan_drop_values(plan);
    }
    watch_check_together(NULL, NULL);
}

static void pack_if_due(Call *call)
{
    Plan *plan = call->plan;
    if (plan->product || plan->is_unpackable || plan->survey.is_partial || !call->code->AT(product) ||
        !modes_are_default() || !is_time_to_pack(call))
        return;
    if (!plan_pack(call))
        account_for_lost_matrix(plan);
    else if (!plan->tuning.packs_at_once)
        plan->tuning.samples[WAY_PACKED] = plan->tuning.samples[WAY_ALONE] = 0;
}

static bool wants_race(const Call *call)
{
    bool is_doubtful = settings.policy == POLICY_AUTO && call->site->test_failed;
    return has_trait(call, AT(may_race)) && !is_by_columns(call) &&
           (settings.policy == POLICY_RACE || is_doubtful) && team_size() > 1;
}

static const char *race(Call *call, Slot *slots, double start)
{
    Statistics *statistics = &call->site->statistics;
    RaceResult result = run_race(call, slots);
    if (result == RACE_NOT_HELD)
        return NO_MEMORY;
    bool has_failed = result == RACE_LOST && call->plan->is_surveyed;
    if (has_failed && call->site->test_failed) { /* the last failure's survey was watched in vain */
        plan_drop_survey(call->plan);
        account_for_failed_test(call->plan, (now() - start) / 2);
    } else if (call->plan->is_surveyed) {
        inputs_record(call, &call->plan->pattern);
    }
    statistics->races++;
    statistics->races_won += result == RACE_WON;
    statistics->why = result == RACE_WON ? statistics->why : "the original won the race";
    call->site->test_failed = has_failed;
    if (result == RACE_WON && !execute(call, WAY_SCHEDULED, slots))
        race_resume_original(call, slots);
    if (result == RACE_WON)
        visit_ranges(call, AT(writes), trust_note_write, NULL);
    else
        __splift_forget();
    account_for_gain(call->site, call->plan, call->plan->tuning.best[WAY_ORIGINAL] - (now() - start));
    return NULL;
}

static const char *run_tested(Call *call, Slot *slots, double start, bool is_fresh)
{
    Plan *plan = call->plan;
    if (rests_before_tracing(call)) {
        account_for_gain(call->site, plan, start - now());
        return NO_GAIN;
    }
    const char *why = test_after_survey(call);
    call->site->test_failed = why != NULL;
    if (why) {
        account_for_failed_test(plan, now() - start);
        return why;
    }
    const Product *before = plan->product;
    pack_if_due(call);
    Way way = choose_way(call);
    double ready = is_fresh || plan->product != before ? now() : start;
    if (way == WAY_ORIGINAL) {
        account_for_gain(call->site, plan, start - ready);
        return NO_GAIN;
    }
    if (!execute(call, way, slots)) {
        account_for_failed_test(plan, now() - ready);
        return !is_by_columns(call) ? NO_MEMORY
               : plan->product      ? "skipping its zeros matters"
                               : "it runs only packed, which needs a triangle that is known to be unchanged";
    }
    visit_ranges(call, AT(writes), trust_note_write, NULL);
    record_time(call->site, plan, way, now() - ready, ready - start);
    return NULL;
}

static const char *run_surveyed(Call *call, Slot *slots)
{
    double start = now();
    Plan *plan = call->plan = plan_for(call);
    if (!plan || is_resting(call))
        return plan ? NO_GAIN : NO_MEMORY;
    validate(call);
    if (plan->tuning.rest > 0)
        return NO_GAIN;
    bool is_fresh = !plan->is_surveyed;
    if (is_fresh && !survey_from_fact(call)) {
        if (wants_race(call))
            return race(call, slots, start);
        if (!survey_now(call)) {
            account_for_failed_test(plan, now() - start);
            return NO_MEMORY;
        }
        inputs_record(call, &plan->pattern);
    }
    return run_tested(call, slots, start, is_fresh);
}

static const char *run_dense(Call *call, Slot *slots)
{
    const char *why = dense_test(call);
    return why || execute(call, WAY_SCHEDULED, slots)
               ? why
               : "memory ran out, or it met a NaN, a small pivot or a zero that the loop skips";
}

static const char *run_entered(Call *call, Slot *slots)
{
    const Code *code = call->code;
    if (call->site->least_trips > (1L << 62))
        return "the policy is original";
    if (!traps_are_masked())
        return "floating-point traps are unmasked";
    Job entry = {0};
    memcpy(call->slots, slots, (size_t)code->AT(slot_count) * sizeof *slots);
    if (code->AT(dense))
        return run_dense(call, slots);
    code->AT(enter)(call->slots, &entry);
    aside_attach(call);
    call->trips = entry.AT(result);
    call->begin = 0;
    call->end = call->trips - has_trait(call, AT(repeats_last));
    if (call->trips < call->site->least_trips || call->end < 1)
        return "too few iterations";
    if (settings.policy == POLICY_AUTO)
        pace_note_call(call->trips);
    if (!probe_addresses(call))
        return "a subscript wraps around";
    return code->AT(survey) ? run_surveyed(call, slots) : run_unsurveyed(call, slots);
}

const char *run_call(Call *call, Slot *slots)
{
    call->awaits_verdict = call->is_alone = false;
    const char *why = run_entered(call, slots);
    if (why &&
        (call->code->AT(survey) || call->code->AT(dense))) /* nobody knows what the original will write */
        __splift_forget();
    return why;
}
