/* Before and after a run: prepares what was set aside, and then gives it its effect. */
#include "runtime/schedule/aside.h"
#include "runtime/schedule/schedule.h"

#include <string.h>

__splift_aside aside;

static bool has_terms_by_iteration(const Call *call)
{
    return call->code->AT(order) == AT(ordered) && call->code->AT(term_count);
}

void aside_attach(Call *call)
{
    if (has_terms_by_iteration(call) || has_trait(call, AT(has_work_arrays)))
        call->slots[call->code->AT(slot_count)].AT(as_i64) = (long)&aside;
}

char *swept_vector(const Call *call)
{
    int target = sweep_of(call)->AT(target);
    return (char *)call->first[target] + MIN(0, call->stride[target] * (call->end - 1));
}

static bool stretch_is_readable(Call *call, const Stretch *stretch)
{
    long begin = stretch->size ? base_of(call, stretch->access) + stretch->offset : 0;
    return !stretch->size || pages_are_readable(pages_around((Range){begin, begin + stretch->size}));
}

bool tape_holds(Call *call)
{
    const Tape *tape = call->plan->survey.tape;
    if (!tape)
        return true;
    for (int array = 0; array < AT(max_work_arrays); array++)
        if (!stretch_is_readable(call, &tape->hulls[array]))
            return false;
    long base = 0;
    for (const Stretch *at = tape->expected; at < tape->expected + tape->expected_count; at++) {
        base = at > tape->expected && at[-1].access == at->access ? base : base_of(call, at->access);
        if (memcmp((const char *)base + at->offset, at->bytes, (size_t)at->size) != 0)
            return false;
    }
    aside.AT(tape) = tape->values;
    aside.AT(starts) = tape->starts;
    return true;
}

/* An iteration with fewer terms than others pads them with -0, which only the default rounding ignores. */
static bool reserve_terms(const Call *call)
{
    static Buffer space;
    int slots[MAX_SUMS], count = sum_slots(call->code, slots);
    size_t bytes = (size_t)(call->end * call->code->AT(term_count)) * sizeof(double);
    char *terms = buffer_reserve(&space, (size_t)count * bytes);
    for (int sum = 0; terms && sum < count; sum++)
        aside.AT(terms)[sum] = terms + (size_t)sum * bytes;
    return terms && modes_are_default();
}

static void add_terms(Call *call)
{
    int slots[MAX_SUMS];
    for (int sum = 0, count = sum_slots(call->code, slots); sum < count; sum++) {
        const char *terms = aside.AT(terms)[sum];
        long size = call->code->AT(variables)[slots[sum]].AT(size);
        sum_add(call->code, slots[sum], &call->slots[slots[sum]], terms,
                terms + call->end * call->code->AT(term_count) * size);
    }
}

bool aside_begin(Call *call)
{
    return (!has_terms_by_iteration(call) || reserve_terms(call)) &&
           (!has_trait(call, AT(has_workspace)) || workspace_begin(call)) &&
           (!has_trait(call, AT(ignores_zeros)) || zeros_begin(call));
}

bool aside_end(Call *call)
{
    const Tape *tape = call->plan ? call->plan->survey.tape : NULL;
    for (long i = 0; tape && i < tape->left_count; i++)
        memcpy((char *)call->base[tape->left[i].access] + tape->left[i].offset, tape->left[i].bytes,
               (size_t)tape->left[i].size);
    if (has_terms_by_iteration(call) && aside.AT(terms)[0]) /* unless a tally has stood for them */
        add_terms(call);
    return !has_trait(call, AT(ignores_zeros)) || zeros_end(call);
}
