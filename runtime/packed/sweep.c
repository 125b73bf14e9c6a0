/* Packs and runs a triangular solve or a relaxation. Each window is one block, whose slices come level by
 * level. */
#include "runtime/packed/pack.h"
#include "runtime/packed/product.h"
#include "runtime/schedule/aside.h"
#include "runtime/schedule/schedule.h"

static long step_of(const Call *call)
{
    return call->stride[sweep_of(call)->AT(target)] / call->code->AT(real_size);
}

/* The kernel finds a row's element of each vector at the same place. */
long sweep_step(const Call *call)
{
    long stride = call->stride[sweep_of(call)->AT(target)];
    bool is_aligned = stride == call->code->AT(real_size) || stride == -call->code->AT(real_size);
    for (int i = 0; i < sweep_of(call)->AT(link_count); i++) {
        int vector = (int)sweep_of(call)->AT(links)[i].AT(vector);
        is_aligned &= vector < 0 || call->stride[vector] == stride;
    }
    return is_aligned ? step_of(call) : 0;
}

/* The iteration whose elements lie lowest. */
static long lowest_iteration(const Call *call, const Panel *window)
{
    return step_of(call) > 0 ? window->begin : window->end - 1;
}

bool sweep_pack(const Call *call, Product *product, long window, const Rows *rows, const void *constants,
                Pool *pool)
{
    const Levels *levels = &call->plan->schedule.levels;
    Panel *panel = &product->panels[window];
    int first = levels->first_task[window], count = levels->first_task[window + 1] - first;
    Tiers tiers = {count,
                   levels->tasks + first,
                   levels->rows + panel->begin,
                   (int)lowest_iteration(call, panel),
                   (int)step_of(call),
                   !has_trait(call, AT(needs_lengths)),
                   sweep_of(call)->AT(constant_count),
                   constants,
                   pool_get(pool, (size_t)(count + 1) * sizeof(Mark))};
    panel->marks = tiers.marks;
    return tiers.marks && pack_tiers(rows, &tiers, pool, &panel->block);
}

typedef struct {
    const Call *call;
    const char *operand;
    const Kernels *kernels;
} Run;

static void run_tasks(void *context, long window, Range tasks, int part)
{
    (void)part;
    const Run *run = context;
    const Call *call = run->call;
    const Levels *levels = &call->plan->schedule.levels;
    const Panel *panel = &call->plan->product->panels[window];
    long lowest = lowest_iteration(call, panel), stride = call->stride[sweep_of(call)->AT(target)];
    Chain chain;
    chain.count = sweep_of(call)->AT(link_count);
    chain.constant_count = sweep_of(call)->AT(constant_count);
    chain.links = sweep_of(call)->AT(links);
    chain.target = (char *)call->first[sweep_of(call)->AT(target)] + lowest * stride;
    chain.kept = (char *)((long)chain.target + aside.AT(to_kept));
    chain.ascends = stride > 0;
    for (int i = 0; i < chain.count; i++) {
        int vector = (int)chain.links[i].AT(vector);
        chain.vectors[i] = vector < 0 ? NULL : (const char *)call->first[vector] + lowest * stride;
    }
    const Mark *marks = panel->marks - levels->first_task[window];
    run->kernels->sweep(&panel->block, marks[tasks.begin], marks[tasks.end], run->operand, &chain);
}

bool sweep_run(Call *call, const void *operand)
{
    int parts = levels_parts(call);
    Run run = {call, operand, kernels_for(call->code->AT(real_size))};
    if (sweep_step(call) != call->plan->product->step ||
        (call->code->AT(term_count) && !tally_begin(call, parts)))
        return false;
    levels_run(call, parts, run_tasks, &run);
    if (call->code->AT(term_count))
        tally_end(call);
    return true;
}
