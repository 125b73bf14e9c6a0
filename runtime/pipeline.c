/* Runs a level schedule on several threads.

   Each stage owns consecutive windows, the same part of the vectors as its thread has in other loops. It
   takes them a band of levels at a time, and starts a band once the stage before has finished that band. Only
   the elements at the borders then pass between cores. */
#include "runtime/call.h"

#include <sched.h>
#include <xmmintrin.h>

enum { BANDS_PER_STAGE = 5, SPINS_BEFORE_HELPING = 4000 };

typedef struct {
    _Alignas(64) atomic_long finished; /* every level up to this one, in this and all earlier stages */
    atomic_bool is_taken;
} Stage;

typedef struct {
    const Levels *levels;
    TaskWork *work;
    void *context;
    long first_window;
    int count;
    bool descends;
    Stage stages[MAX_PARTS];
} Pipeline;

static void run_stage(Pipeline *pipeline, int stage, int part);

/* No thread may ever come for the stage that is waited for. */
static void await_stage(Pipeline *pipeline, int stage, long level, int part)
{
    for (int spins = 0; atomic_load_explicit(&pipeline->stages[stage].finished, memory_order_acquire) < level;
         spins++) {
        _mm_pause();
        if (spins < SPINS_BEFORE_HELPING)
            continue;
        run_stage(pipeline, stage, part);
        sched_yield();
    }
}

static void run_stage(Pipeline *pipeline, int stage, int part)
{
    const Levels *levels = pipeline->levels;
    long windows = levels->window_count - pipeline->first_window;
    long from = pipeline->first_window + windows * stage / pipeline->count,
         to = pipeline->first_window + windows * (stage + 1) / pipeline->count;
    long band =
        pipeline->count == 1 ? levels->deepest : levels->deepest / (BANDS_PER_STAGE * pipeline->count) + 1;
    if (atomic_exchange(&pipeline->stages[stage].is_taken, true))
        return;
    for (long window = from; window < to; window++)
        levels->next_task[window] = levels->first_task[window];
    for (long last = band; last - band < levels->deepest; last += band) {
        if (stage > 0)
            await_stage(pipeline, stage - 1, last, part);
        for (long window = from; window < to; window++) {
            int task = levels->next_task[window];
            for (; task < levels->first_task[window + 1] && levels->tasks[task].level <= last; task++)
                pipeline->work(pipeline->context, task, part);
            levels->next_task[window] = task;
        }
        atomic_store_explicit(&pipeline->stages[stage].finished, last, memory_order_release);
    }
}

static void run_part(void *context, int part)
{
    Pipeline *pipeline = context;
    run_stage(pipeline, pipeline->descends ? pipeline->count - 1 - part : part, part);
}

/* Threads pay only where levels are wide enough to hide the waiting. */
int levels_parts(const Call *call)
{
    enum { LEAST_WORK_PER_TASK = 24 };
    const Levels *levels = &call->plan->schedule.levels;
    long work = call->plan->survey.before[call->plan->survey.block_count].work;
    bool is_narrow = work < (long)LEAST_WORK_PER_TASK * levels->first_task[levels->window_count] &&
                     settings.policy == POLICY_AUTO;
    return is_narrow || call->is_alone ? 1 : (int)MIN(parts_for(work / 4), levels->window_count);
}

static bool writes_downwards(const Call *call)
{
    for (int k = 0; k < call->code->AT(access_count); k++)
        if (flags_of(call, k) & AT(writes) && flags_of(call, k) & AT(affine) && call->stride[k])
            return call->stride[k] < 0;
    return false;
}

void levels_run(const Call *call, int parts, TaskWork *work, void *context)
{
    Pipeline pipeline;
    pipeline.levels = &call->plan->schedule.levels;
    pipeline.work = work;
    pipeline.context = context;
    pipeline.first_window = (call->begin + pipeline.levels->window_size - 1) / pipeline.levels->window_size;
    pipeline.count = parts;
    pipeline.descends = writes_downwards(call);
    for (int stage = 0; stage < parts; stage++) {
        atomic_init(&pipeline.stages[stage].finished, 0);
        atomic_init(&pipeline.stages[stage].is_taken, false);
    }
    team_run(parts, run_part, &pipeline);
}
