/* Takes a loop that has a formula through its tests, and sees that the host has whatever it reads itself. */
#include "runtime/policy.h"
#include "runtime/remote/remote.h"
#include "runtime/schedule/schedule.h"
#include "runtime/validity/plans.h"

#include <string.h>

static Range iterations_of(const Call *call, int access, long from)
{
    long first = call->first[access] + from * call->stride[access],
         last = call->first[access] + (call->trips - 1) * call->stride[access];
    return (Range){MIN(first, last), MAX(first, last) + size_of(call, access)};
}

static bool is_vector(const Call *call, const Formula *formula, int access)
{
    for (int v = 0; v < formula->AT(vector_count); v++)
        if (formula->AT(vectors)[v].AT(kind) <= AT(of_table) && formula->AT(vectors)[v].AT(number) == access)
            return true;
    return flags_of(call, access) & (AT(operand) | AT(target));
}

/* What one access reaches from an iteration on. Returns whether the host's contents were stale. */
static bool fetch(const Call *call, int access, long from)
{
    bool writes = flags_of(call, access) & AT(writes), was_stale = false;
    if (flags_of(call, access) & AT(affine))
        return residency_fetch(iterations_of(call, access, from), writes);
    const Reach *reach = call->plan ? &call->plan->survey.reach[access] : NULL;
    for (long i = 0; reach && i < reach->count; i++)
        was_stale |= residency_fetch(
            (Range){call->base[access] + reach->ranges[i].begin, call->base[access] + reach->ranges[i].end},
            writes);
    return was_stale;
}

/* Bounds, constants, and what the last iterations read besides vectors. */
static bool fetch_others(const Call *call, const Formula *formula)
{
    bool was_stale = false;
    for (int k = 0; k < call->code->AT(access_count); k++)
        was_stale |= !is_vector(call, formula, k) && fetch(call, k, 0);
    return was_stale;
}

static void fetch_from(const Call *call, long from)
{
    for (int k = 0; from < call->trips && k < call->code->AT(access_count); k++)
        fetch(call, k, from);
}

/* The generated functions fetch for themselves what they read. */
static bool enter(Call *call, const Slot *slots)
{
    Job entry = {0};
    restore_user_state(call->user);
    memcpy(call->slots, slots, (size_t)call->code->AT(slot_count) * sizeof *slots);
    call->code->AT(enter)(call->slots, &entry);
    call->trips = entry.AT(result);
    call->begin = 0;
    call->end = call->trips - has_trait(call, AT(repeats_last));
    return call->end > 0 && probe_addresses(call);
}

/* Other loops' vectors yield to this one's, and their matrices to its matrix. */
static bool run_with_room(Call *call, const Formula *formula, const Spread *spread)
{
    if (run_orders(call, formula, spread))
        return true;
    residency_release();
    if (spread)
        spreads_release(spread);
    return run_orders(call, formula, spread);
}

static bool has_even_vectors(const Call *call, const Formula *formula)
{
    for (int v = 0; v < formula->AT(vector_count); v++) {
        Vector vector = formula->AT(vectors)[v];
        if (vector.AT(kind) <= AT(of_output) && call->stride[vector.AT(number)] != formula->AT(real_size))
            return false;
    }
    return true;
}

static void finish(Call *call, Slot *slots)
{
    fetch_from(call, call->end);
    if (call->awaits_verdict)
        residency_settle();
    restore_user_state(call->user);
    finish_loop(call);
    call->user = user_state();
    if (call->awaits_verdict)
        verify_take_back(call);
    else
        memcpy(slots, call->slots, (size_t)call->code->AT(slot_count) * sizeof *slots);
    if (call->plan)
        visit_ranges(call, AT(writes), trust_note_write, NULL);
    call->site->statistics.fast++;
    call->site->statistics.away++;
    call->site->statistics.packed += call->code->AT(product) != AT(no_product);
}

static bool run_tested(Call *call, const Formula *formula, Slot *slots)
{
    const Spread *spread = NULL;
    UserState entered = user_state();
    if (!has_even_vectors(call, formula) ||
        (call->code->AT(survey) ? !(spread = spread_for(call, formula)) : !accesses_are_disjoint(call)))
        return false;
    if (spread && fetch_others(call, formula))
        return false;
    call->awaits_verdict = settings.policy == POLICY_VERIFY;
    if ((call->awaits_verdict && !verify_save(call)) || !run_with_room(call, formula, spread))
        return false;
    call->user.sse |= entered.sse;
    finish(call, slots);
    return true;
}

bool run_away(Call *call, const Formula *formula, Slot *slots, Hold hold)
{
    bool is_surveyed = call->code->AT(survey) != NULL;
    if (!enter(call, slots)) {
        residency_settle();
        return false;
    }
    UserState entered = user_state();
    fetch_others(call, formula);
    bool goes = settings.policy != POLICY_AUTO || chooses_away(call, hold);
    restore_user_state(entered);
    if (goes && run_tested(call, formula, slots))
        return true;
    if (goes && is_surveyed)
        choice_note_failure();
    /* A loop that overwrites its own bound or pointers goes where they did not show. */
    if (is_surveyed || !accesses_are_disjoint(call))
        residency_settle();
    else
        fetch_from(call, 0);
    return false;
}
