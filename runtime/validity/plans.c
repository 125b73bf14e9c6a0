/* The plans that a site keeps, and the test that a plan's inputs are unchanged: by proof where the dataflow
   analysis has given one, else by page tracking, else by comparison. An address alone never decides. */
#include "runtime/validity/plans.h"
#include "runtime/packed/packed.h"
#include "runtime/schedule/schedule.h"

#include <string.h>

/* A scalar variable may be as large as this, and the dataflow analysis does not announce writes to those. */
enum { LARGEST_SCALAR = 16, LARGEST_COMPARED_MATRIX = 16 << 10 };

static long clock_of_uses;

static bool slots_agree(const Call *call, const Inputs *inputs)
{
    for (int slot = 0; slot < call->code->AT(slot_count); slot++) {
        __splift_variable variable = call->code->AT(variables)[slot];
        if (variable.AT(flags) & inputs->role &&
            memcmp(&call->slots[slot], &inputs->slots[slot], variable.AT(size)) != 0)
            return false;
    }
    return true;
}

static bool has_role(const Call *call, const Inputs *inputs, int access)
{
    return flags_of(call, access) & inputs->role && call->plan->survey.reach[access].count;
}

static const void *cell_address(Call *call, int access)
{
    return (const char *)base_of(call, access) + call->plan->survey.reach[access].ranges[0].begin;
}

/* Cells are compared by value, so that a struct or a bound may be passed from anywhere. Those that are not
   `certain` may be read only once all that decides whether the loop reads them is known to be unchanged. */
static bool cells_and_bases_agree(Call *call, const Inputs *inputs, bool certain)
{
    for (int k = 0; k < call->code->AT(access_count); k++) {
        unsigned flags = flags_of(call, k);
        if (!has_role(call, inputs, k) || ((flags & AT(certain)) != 0) != certain)
            continue;
        if (flags & AT(cell) ? memcmp(cell_address(call, k), &inputs->cells[k], (size_t)size_of(call, k)) != 0
                             : base_of(call, k) != inputs->cells[k].AT(as_i64))
            return false;
    }
    return true;
}

static void inputs_release(Inputs *inputs)
{
    watch_free(inputs->watch);
    memory_put(inputs->ranges);
    inputs->watch = NULL;
    inputs->ranges = NULL;
    inputs->stamp = (Stamp){0};
    inputs->watch_has_served = false;
}

static bool list_ranges(Call *call, Inputs *inputs)
{
    const Reach *reach = call->plan->survey.reach;
    long count = 0;
    for (int k = 0; k < call->code->AT(access_count); k++)
        count += reach[k].count;
    inputs->ranges = GET(Range, count);
    inputs->range_count = 0;
    for (int k = 0; inputs->ranges && k < call->code->AT(access_count); k++) {
        if (!has_role(call, inputs, k))
            continue;
        long base = inputs->cells[k].AT(as_i64) = base_of(call, k);
        if (flags_of(call, k) & AT(cell))
            memcpy(&inputs->cells[k], cell_address(call, k), (size_t)size_of(call, k));
        else
            for (long i = 0; i < reach[k].count; i++)
                inputs->ranges[inputs->range_count++] =
                    (Range){base + reach[k].ranges[i].begin, base + reach[k].ranges[i].end};
    }
    return inputs->ranges != NULL;
}

/* Comparing a large matrix's values would cost what packing them gains. */
bool inputs_record(Call *call, Inputs *inputs)
{
    inputs_release(inputs);
    memcpy(inputs->slots, call->slots, (size_t)call->code->AT(slot_count) * sizeof(Slot));
    if (!list_ranges(call, inputs))
        return false;
    inputs->range_count = ranges_merge(inputs->ranges, inputs->range_count, 0);
    long bytes = 0, smallest = LARGEST_SCALAR + 1;
    for (long i = 0; i < inputs->range_count; i++) {
        bytes += inputs->ranges[i].end - inputs->ranges[i].begin;
        smallest = MIN(smallest, inputs->ranges[i].end - inputs->ranges[i].begin);
    }
    inputs->is_provable = smallest > LARGEST_SCALAR;
    inputs->stamp = trust_now();
    if (!call->plan->survey.is_partial &&
        !(inputs->needs_no_watch && inputs->is_provable && inputs->stamp.thread))
        inputs->watch = watch_new(inputs->ranges, &inputs->range_count,
                                  inputs->role == AT(pattern) || bytes <= LARGEST_COMPARED_MATRIX);
    return inputs->watch || inputs->stamp.thread;
}

bool inputs_are_unchanged(Call *call, Inputs *inputs)
{
    if (!inputs->ranges || !slots_agree(call, inputs) || !cells_and_bases_agree(call, inputs, true))
        return false;
    Knowledge known =
        inputs->is_provable ? trust_knows(inputs->stamp, inputs->ranges, inputs->range_count) : NOT_KNOWN;
    if (known != KNOWN_UNTOUCHED) {
        if (!inputs->watch || (known == KNOWN_WRITTEN && watch_compares(inputs->watch)))
            return false;
        call->site->statistics.tests += watch_compares(inputs->watch);
        if (!watch_is_unchanged(inputs->watch))
            return false;
        inputs->watch_has_served = true;
    }
    inputs->stamp = trust_now();
    return cells_and_bases_agree(call, inputs, false);
}

/* Each page that the program writes while it is tracked costs a fault, so values that keep changing go
   unwatched where a proof serves. */
void plan_drop_values(Plan *plan)
{
    if (product_is_refreshable(plan->product))
        plan->stale = plan->product;
    else
        product_free(plan->product);
    plan->product = NULL;
    plan->values_change = true;
    plan->matrix.needs_no_watch = !plan->matrix.watch_has_served;
    inputs_release(&plan->matrix);
}

/* A copy whose staleness could not be told would serve this call alone. */
bool plan_pack(Call *call)
{
    Plan *plan = call->plan;
    if (!inputs_record(call, &plan->matrix))
        return false;
    if (!plan->stale) {
        plan->product = product_build(call, plan->values_change);
        call->site->statistics.inspections += plan->product != NULL;
        return plan->product != NULL;
    }
    Refreshed refreshed = refresh_values(call, plan->stale);
    if (refreshed == NOT_REFRESHED)
        return false;
    plan->product = plan->stale;
    plan->stale = NULL;
    call->site->statistics.refreshes++;
    if (refreshed == WAS_FRESH && !plan->matrix.watch) { /* the proof only lapsed */
        plan->matrix.needs_no_watch = false;
        inputs_record(call, &plan->matrix);
    }
    return true;
}

void plan_drop_survey(Plan *plan)
{
    product_free(plan->product);
    product_free(plan->stale);
    plan->product = plan->stale = NULL;
    inputs_release(&plan->matrix);
    inputs_release(&plan->pattern);
    schedule_release(&plan->schedule);
    survey_release(&plan->survey);
    plan->is_surveyed = plan->is_unpackable = plan->values_change = plan->matrix.needs_no_watch = false;
}

/* Where a plan's matrix lies is a good guess at which one it is, and no more than a guess. */
static long fingerprint(const Call *call)
{
    unsigned long print = (unsigned long)call->trips;
    for (int k = 0; k < call->code->AT(access_count); k++) {
        unsigned flags = flags_of(call, k);
        if (flags & AT(affine) && flags & AT(pattern) && !(flags & AT(cell)))
            print = print * 1000003 + (unsigned long)call->first[k];
    }
    for (int slot = 0; slot < call->code->AT(slot_count); slot++) {
        __splift_variable variable = call->code->AT(variables)[slot];
        if (variable.AT(flags) & (AT(pattern) | AT(matrix)) && variable.AT(size) == sizeof(long) &&
            !(variable.AT(flags) & AT(real)))
            print = print * 1000003 + (unsigned long)call->slots[slot].AT(as_i64);
    }
    return (long)print;
}

Plan *plan_for(Call *call)
{
    Plan **plans = call->site->plans, **oldest = plans;
    long print = fingerprint(call);
    for (Plan **at = plans; at < plans + PLANS_PER_SITE; at++) {
        if (*at && (*at)->fingerprint == print && (*at)->trips == call->trips) {
            (*at)->last_use = ++clock_of_uses;
            return *at;
        }
        oldest = *oldest && (!*at || (*at)->last_use < (*oldest)->last_use) ? at : oldest;
    }
    if (!*oldest && !(*oldest = GET_ZEROED(Plan, 1)))
        return NULL;
    Plan *plan = *oldest;
    if (plan->is_surveyed)
        plan_drop_survey(plan);
    plan->tuning = (Tuning){0};
    plan->fingerprint = print;
    plan->trips = call->trips;
    plan->last_use = ++clock_of_uses;
    plan->pattern.role = AT(pattern);
    plan->matrix.role = AT(matrix);
    return plan;
}

/* Frees what has long been out of use, such as the copy of a matrix that the program has freed. */
void plans_make_room(Site *sites)
{
    long patience = memory_in_use() > settings.budget / 2 ? 128 : 8192;
    for (Site *site = sites; site; site = site->next)
        for (Plan **at = site->plans; at < site->plans + PLANS_PER_SITE; at++)
            if (*at && (*at)->is_surveyed && (*at)->last_use < clock_of_uses - patience)
                plan_drop_survey(*at);
}
