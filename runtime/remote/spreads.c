/* Keeps what the places hold of each matrix for as long as it is unchanged, by the node's own tests. */
#include "runtime/remote/inspector.h"
#include "runtime/schedule/schedule.h"
#include "runtime/validity/plans.h"

enum { CALLS_BETWEEN_SWEEPS = 64 };

/* A site's plans for the places, which its tuner does not see. */
typedef struct {
    Site site; /* first, so that a list of sites is one of shadows */
    const Site *real;
    Spread *spreads[PLANS_PER_SITE];
} Shadow;

static Site *shadows;

static void spread_free(Spread *spread)
{
    if (!spread)
        return;
    orders_flush();
    for (int piece = 0; piece < spread->split.count; piece++) {
        if (spread->matrices[piece])
            places->free_matrix(place_of(piece), spread->matrices[piece]);
        for (int v = 0; spread->columns && v < spread->vector_count; v++)
            if (spread->columns[piece * spread->vector_count + v])
                places->release(place_of(piece), spread->columns[piece * spread->vector_count + v]);
    }
    memory_put(spread->columns);
    memory_put(spread->needs);
    memory_put(spread->is_added);
    memory_put(spread);
}

static void release_inspector(Inspector *inspector)
{
    listing_release(&inspector->listing);
    buffer_release(&inspector->first);
    buffer_release(&inspector->columns);
    memory_put(inspector->marks);
    memory_put((void *)inspector->sorted.first);
    memory_put((void *)inspector->sorted.columns);
    memory_put((void *)inspector->sorted.values);
}

static Spread *spread_build(Call *call, const Formula *formula)
{
    int size = formula->AT(real_size), product = call->code->AT(product);
    Inspector inspector = {call, formula, GET_ZEROED(Spread, 1), size, __builtin_ctz((unsigned)size)};
    if (!inspector.spread)
        return NULL;
    inspector.spread->vector_count = formula->AT(vector_count);
    bool succeeds = (product == AT(scatters) ? spread_scatter
                     : product               ? spread_gather
                                             : spread_picks)(&inspector);
    release_inspector(&inspector);
    if (succeeds) {
        split_remember(&inspector.spread->split);
        return inspector.spread;
    }
    spread_free(inspector.spread);
    return NULL;
}

static Shadow *shadow_of(const Site *real)
{
    for (Site *site = shadows; site; site = site->next)
        if (((Shadow *)site)->real == real)
            return (Shadow *)site;
    Shadow *shadow = GET_ZEROED(Shadow, 1);
    if (shadow) {
        shadow->real = real;
        shadow->site.next = shadows;
        shadows = &shadow->site;
    }
    return shadow;
}

static void free_unsurveyed(void)
{
    for (Site *site = shadows; site; site = site->next) {
        for (int i = 0; i < PLANS_PER_SITE; i++) {
            if (site->plans[i] && !site->plans[i]->is_surveyed) {
                spread_free(((Shadow *)site)->spreads[i]);
                ((Shadow *)site)->spreads[i] = NULL;
            }
        }
    }
}

void spreads_release(const Spread *kept)
{
    for (Site *site = shadows; site; site = site->next)
        for (int i = 0; i < PLANS_PER_SITE; i++)
            if (((Shadow *)site)->spreads[i] && ((Shadow *)site)->spreads[i] != kept)
                plan_drop_survey(site->plans[i]);
    free_unsurveyed();
}

/* A vector loop may have changed them elsewhere, which the tests see only once they are here. */
static bool are_unchanged(Call *call, Inputs *inputs)
{
    for (long i = 0; inputs->ranges && i < inputs->range_count; i++)
        if (residency_fetch(inputs->ranges[i], false))
            return false;
    return inputs_are_unchanged(call, inputs);
}

static bool is_valid(Call *call)
{
    Plan *plan = call->plan;
    return are_unchanged(call, &plan->pattern) &&
           (!call->code->AT(product) || plan->is_unpackable || are_unchanged(call, &plan->matrix));
}

static bool locate(Call *call)
{
    const Survey *survey = &call->plan->survey;
    for (int k = 0; k < call->code->AT(access_count); k++)
        call->base[k] = survey->reach[k].count ? base_of(call, k) : 0;
    call->end = survey->end;
    return call->end > 0 && accesses_are_disjoint(call);
}

/* A copy whose staleness could not be told would serve this call alone. */
static Spread *inspect(Call *call, const Formula *formula)
{
    Plan *plan = call->plan;
    if (call->code->AT(product) && !inputs_record(call, &plan->matrix))
        return NULL;
    Spread *spread = spread_build(call, formula);
    call->site->statistics.inspections += spread != NULL;
    plan->is_unpackable = !spread;
    return spread;
}

static Spread **find(Call *call)
{
    Site *real = call->site;
    Shadow *shadow = shadow_of(real);
    call->site = shadow ? &shadow->site : real;
    call->plan = shadow ? plan_for(call) : NULL;
    call->site = real;
    for (int i = 0; call->plan && i < PLANS_PER_SITE; i++)
        if (shadow->site.plans[i] == call->plan)
            return &shadow->spreads[i];
    return NULL;
}

Spread *spread_for(Call *call, const Formula *formula)
{
    static long calls;
    if (++calls % CALLS_BETWEEN_SWEEPS == 0) {
        plans_make_room(shadows);
        free_unsurveyed();
    }
    Spread **spread = find(call);
    Plan *plan = call->plan;
    if (!spread)
        return NULL;
    if (plan->is_surveyed && !is_valid(call))
        plan_drop_survey(plan);
    if (!plan->is_surveyed) {
        free_unsurveyed();
        residency_settle();
        if (!survey_now(call) || plan->survey.is_partial || !inputs_record(call, &plan->pattern)) {
            plan_drop_survey(plan);
            return NULL;
        }
    }
    if (plan->is_unpackable || !locate(call))
        return NULL;
    if (!*spread) {
        residency_settle();
        *spread = inspect(call, formula);
    }
    return *spread;
}
