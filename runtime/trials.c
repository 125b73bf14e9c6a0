/* The `auto` policy for a loop that needs no plan, and that may be no faster for being replaced: one with a
   sum, a search or a gather. Both ways are timed for a few calls, ever more rarely, for each class of sizes.
 */
#include "runtime/policy.h"

enum { FIRST_TRIAL = 12, CALLS_PER_WAY = 3, GROWTH = 4, SMALLEST_CLASS = 9 };
/* An original that writes draws the vectors to one core, at a cost to the loops after it. */
static const double CLEARLY = 0.9, CLEARLY_IF_WRITING = 0.7;

static bool is_plain_map(const Call *call)
{
    for (int k = 0; k < call->code->AT(access_count); k++)
        if (!(flags_of(call, k) & AT(affine)))
            return false;
    return !call->code->AT(term_count) && call->code->AT(order) == AT(independent);
}

static Trial *trial_of(const Call *call)
{
    int size = (63 - __builtin_clzl((unsigned long)call->trips) - SMALLEST_CLASS) / 2;
    return &call->site->trials[MIN(MAX(size, 0), SIZE_CLASSES - 1)];
}

bool trial_wants_original(Call *call)
{
    if (settings.policy != POLICY_AUTO || is_plain_map(call))
        return false;
    Trial *trial = trial_of(call);
    long step = trial->calls++ - FIRST_TRIAL - trial->next;
    if (step == 0)
        trial->pace[false] = trial->pace[true] = 0;
    if (step == 2L * CALLS_PER_WAY) {
        trial->prefers_original =
            (has_trait(call, AT(writes_memory)) ? CLEARLY_IF_WRITING : CLEARLY) * trial->pace[true] >
            trial->pace[false];
        trial->next = GROWTH * trial->calls;
    }
    if (step < 0 || step >= 2L * CALLS_PER_WAY)
        return trial->prefers_original;
    call->trial = trial;
    return trial->prefers_original ^ (step >= CALLS_PER_WAY);
}

void trial_note_time(const Call *call, bool is_original, double seconds)
{
    double *pace = &call->trial->pace[is_original];
    *pace = MAX(*pace, (double)call->trips / MAX(seconds, 1e-9));
}
