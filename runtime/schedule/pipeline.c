/* Runs a level schedule on several threads.

   A stage takes its windows a band of levels at a time, and starts a band once the stage before has finished
   those levels. As a rule each thread has one stage, the same part of the vectors as it has in other loops,
   and only the elements at the borders pass between cores. Bands of levels cut long vectors too finely,
   unless they are strips, so beyond the caches each window is a stage, and threads take them in turn. So they
   do where there is no packed copy, as that keeps them busier. */
#include "runtime/schedule/schedule.h"

#include <limits.h>
#include <sched.h>
#include <xmmintrin.h>

enum { BANDS = 16, SPINS_BEFORE_HELPING = 4000, LEAST_ENTRIES_IN_TURNS = 3 << 20 };

/* A seat serves every MAX_PARTS-th stage. */
typedef struct {
    _Alignas(64) atomic_long finished; /* the stage, and a level that it and all earlier ones have finished */
    atomic_bool is_taken;
} Seat;

typedef struct {
    const Levels *levels;
    TaskWork *work;
    void *context;
    long first_window, stage_count;
    bool descends, takes_turns;
    _Alignas(64) atomic_long next_stage;
    Seat seats[MAX_PARTS];
} Pipeline;

static void claim_stage(Pipeline *pipeline, long stage, int part);

static long progress(long stage, long level)
{
    return stage << 32 | level;
}

/* No thread may ever come for the stage that is waited for. */
static void await_stage(Pipeline *pipeline, long stage, long level, int part)
{
    const atomic_long *finished = &pipeline->seats[stage % MAX_PARTS].finished;
    for (int spins = 0; atomic_load_explicit(finished, memory_order_acquire) < progress(stage, level);
         spins++) {
        _mm_pause();
        if (spins < SPINS_BEFORE_HELPING)
            continue;
        if (!pipeline->takes_turns)
            claim_stage(pipeline, stage, part);
        sched_yield();
    }
}

static void run_band(Pipeline *pipeline, Range windows, long last_level, int part)
{
    const Levels *levels = pipeline->levels;
    for (long window = windows.begin; window < windows.end; window++) {
        Range tasks = {levels->next_task[window], levels->next_task[window]};
        while (tasks.end < levels->first_task[window + 1] && levels->tasks[tasks.end].level <= last_level)
            tasks.end++;
        if (tasks.begin < tasks.end)
            pipeline->work(pipeline->context, window, tasks, part);
        levels->next_task[window] = (int)tasks.end;
    }
}

static void publish(Pipeline *pipeline, long stage, long level)
{
    atomic_store_explicit(&pipeline->seats[stage % MAX_PARTS].finished, progress(stage, level),
                          memory_order_release);
}

static void run_stage(Pipeline *pipeline, long stage, int part)
{
    const Levels *levels = pipeline->levels;
    long count = levels->window_count - pipeline->first_window, least = INT_MAX, most = 0;
    Range windows = {pipeline->first_window + count * stage / pipeline->stage_count,
                     pipeline->first_window + count * (stage + 1) / pipeline->stage_count};
    for (long window = windows.begin; window < windows.end; window++) {
        levels->next_task[window] = levels->first_task[window];
        least = MIN(least, levels->tasks[levels->first_task[window]].level);
        most = MAX(most, levels->tasks[levels->first_task[window + 1] - 1].level);
    }
    long band = levels->has_strips ? LEVELS_PER_STRIP : (most - least) / BANDS + 1;
    for (long last = levels->has_strips ? 0 : least - 1; last < most;) {
        last += band;
        if (stage > 0)
            await_stage(pipeline, stage - 1, last, part);
        run_band(pipeline, windows, last, part);
        publish(pipeline, stage, last);
    }
    if (stage > 0)
        await_stage(pipeline, stage - 1, INT_MAX, part);
    publish(pipeline, stage, INT_MAX);
}

static void claim_stage(Pipeline *pipeline, long stage, int part)
{
    if (!atomic_exchange(&pipeline->seats[stage].is_taken, true))
        run_stage(pipeline, stage, part);
}

static void run_part(void *context, int part)
{
    Pipeline *pipeline = context;
    if (!pipeline->takes_turns)
        claim_stage(pipeline, pipeline->descends ? pipeline->stage_count - 1 - part : part, part);
    for (long stage; pipeline->takes_turns && (stage = pipeline->next_stage++) < pipeline->stage_count;)
        run_stage(pipeline, stage, part);
}

static bool takes_turns(const Call *call)
{
    return !call->plan->schedule.levels.has_strips &&
           (!call->code->AT(product) ||
            call->plan->survey.before[call->plan->survey.block_count].work > LEAST_ENTRIES_IN_TURNS);
}

/* Threads pay only where levels are wide enough to hide the waiting. */
int levels_parts(const Call *call)
{
    enum { LEAST_WORK_PER_TASK = 24 };
    const Levels *levels = &call->plan->schedule.levels;
    long work = call->plan->survey.before[call->plan->survey.block_count].work;
    bool is_narrow = work < (long)LEAST_WORK_PER_TASK * levels->first_task[levels->window_count] &&
                     settings.policy == POLICY_AUTO;
    return is_narrow || call->is_alone
               ? 1
               : (int)MIN(parts_for(work / (levels->has_strips ? 2 : 4)), levels->window_count);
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
    const Levels *levels = &call->plan->schedule.levels;
    long first_window = (call->begin + levels->window_size - 1) / levels->window_size;
    for (long window = first_window; parts == 1 && window < levels->window_count; window++)
        work(context, window, (Range){levels->first_task[window], levels->first_task[window + 1]}, 0);
    if (parts == 1)
        return;
    Pipeline pipeline;
    pipeline.levels = levels;
    pipeline.work = work;
    pipeline.context = context;
    pipeline.first_window = first_window;
    pipeline.descends = writes_downwards(call);
    pipeline.takes_turns = takes_turns(call);
    pipeline.stage_count = pipeline.takes_turns ? levels->window_count - first_window : parts;
    atomic_init(&pipeline.next_stage, 0);
    for (int seat = 0; seat < MIN(pipeline.stage_count, MAX_PARTS); seat++) {
        atomic_init(&pipeline.seats[seat].finished, -1);
        atomic_init(&pipeline.seats[seat].is_taken, false);
    }
    team_run(parts, run_part, &pipeline);
}
