/* Runs the user's own statements on a schedule. */
#include "runtime/schedule/schedule.h"

#include <limits.h>
#include <string.h>

/* A step's terms fit the first-level cache. Parts begin at multiples of a step when sums are reassociated, so
   that the subtotals do not depend on the number of threads. */
enum { STEP = 1024, FREE_STEP = 512, PART_ALIGNMENT = 16 };

/* Beyond the caches no thread has data to keep, and a sum's terms stay near if threads take short pieces in
 * turn. */
enum { PIECE = 16 << 10, LEAST_PIECES = 48 };

typedef struct {
    Call *call;
    Sums *sums;
    long step;
    bool is_in_pieces;
    long bounds[MAX_PARTS + 1]; /* in blocks if there is a survey, else in iterations */
    _Alignas(64) atomic_long next_piece;
} Ranges;

static void run_steps(const Ranges *ranges, int part, long at, long end)
{
    Call *call = ranges->call;
    __splift_function *body = tuned(call->code->AT(range));
    Slot state[MAX_SLOTS];
    for (long next; at < end; at = next) {
        next = at + MIN(ranges->step, end - at);
        Job job = call->plan ? job_for_blocks(call, at, next, state) : (Job){.AT(lo) = at, .AT(hi) = next};
        sums_prepare(ranges->sums, part, &job);
        body(call->slots, &job);
        sums_collect(ranges->sums, part, &job);
    }
}

static void run_range(void *context, int part)
{
    const Ranges *ranges = context;
    run_steps(ranges, part, ranges->bounds[part], ranges->bounds[part + 1]);
    sums_end_part(ranges->sums, part);
}

static void run_pieces(void *context, int part)
{
    Ranges *ranges = context;
    for (long piece, end = ranges->call->end; (piece = ranges->next_piece++) * PIECE < end;) {
        run_steps(ranges, part, piece * PIECE, MIN((piece + 1) * PIECE, end));
        sums_end_piece(ranges->sums, part, piece);
    }
}

static long most_work_in(const Survey *survey, long blocks)
{
    long most = 0;
    for (long block = 0; block < survey->block_count; block++)
        most = MAX(most, survey->before[MIN(block + blocks, survey->block_count)].work -
                             survey->before[block].work);
    return most;
}

static int divide_blocks(Ranges *ranges, long *work, long *most_at_once)
{
    const Call *call = ranges->call;
    const Survey *survey = &call->plan->survey;
    long from = first_block(call), to = blocks_before_end(survey);
    int parts =
        call->is_alone
            ? 1
            : parts_for((survey->before[to].work - survey->before[from].work) * call->code->AT(weight));
    for (int part = 0; part <= parts; part++) {
        ranges->bounds[part] = block_at_share(survey, from, to, part, parts);
        if (part)
            work[part - 1] =
                survey->before[ranges->bounds[part]].work - survey->before[ranges->bounds[part - 1]].work;
    }
    ranges->step = call->code->AT(term_count) ? MAX(STEP / survey->block_size, 1) : LONG_MAX;
    *most_at_once = call->code->AT(term_count) ? most_work_in(survey, ranges->step) : 0;
    return parts;
}

static int divide_iterations(Ranges *ranges, long *work, long *most_at_once)
{
    const Call *call = ranges->call;
    bool is_free = has_trait(call, AT(reassociates));
    long alignment = is_free ? FREE_STEP : PART_ALIGNMENT;
    /* By length alone, so that all the loops over one vector share it out alike. */
    int parts = parts_for(call->end * MAX(2, call->code->AT(weight) / 8));
    ranges->is_in_pieces = call->code->AT(term_count) && parts > 1 && call->end > (long)PIECE * LEAST_PIECES;
    atomic_init(&ranges->next_piece, 0);
    ranges->bounds[0] = 0;
    for (int part = 1; part <= parts; part++) {
        ranges->bounds[part] = part == parts ? call->end : call->end * part / parts / alignment * alignment;
        work[part - 1] = ranges->is_in_pieces ? PIECE : ranges->bounds[part] - ranges->bounds[part - 1];
    }
    *most_at_once = ranges->step = !call->code->AT(term_count) ? LONG_MAX : is_free ? FREE_STEP : STEP;
    return parts;
}

/* One thread needs no owners: it takes the blocks in order. */
static bool run_by_ranges(Call *call, ScheduleKind kind)
{
    Ranges ranges;
    long work[MAX_PARTS], most_at_once;
    ranges.call = call;
    ranges.is_in_pieces = false;
    call->is_alone |= kind == SCHEDULE_OWNERS;
    int parts = (call->plan ? divide_blocks : divide_iterations)(&ranges, work, &most_at_once);
    ranges.sums = sums_begin(call, parts, work, most_at_once);
    if (!ranges.sums)
        return false;
    team_run(parts, ranges.is_in_pieces ? run_pieces : run_range, &ranges);
    sums_end(ranges.sums, call);
    return true;
}

static void run_tasks(void *context, long window, Range tasks, int part)
{
    (void)window;
    (void)part;
    Call *call = context;
    const Levels *levels = &call->plan->schedule.levels;
    Job job;
    job.AT(lo) = levels->tasks[tasks.begin].begin;
    job.AT(hi) = levels->tasks[tasks.end - 1].end;
    job.AT(rows) = levels->rows;
    tuned(call->code->AT(range))(call->slots, &job);
}

static bool owners_pay(const Call *call)
{
    return parts_for(LONG_MAX) > 1 && (settings.policy != POLICY_AUTO || !call->plan->schedule.is_futile);
}

bool run_scheduled(Call *call)
{
    ScheduleKind kind = call->plan ? call->plan->schedule.kind : SCHEDULE_RANGES;
    if (call->code->AT(order) == AT(search))
        return run_search(call);
    if (is_by_columns(call))
        return false;
    if (kind == SCHEDULE_LEVELS)
        levels_run(call, levels_parts(call), run_tasks, call);
    return kind == SCHEDULE_LEVELS ||
           (kind == SCHEDULE_OWNERS && owners_pay(call) ? run_by_owners(call) : run_by_ranges(call, kind));
}

/* Leaves the variables in `call->slots` as the original would have. */
void finish_loop(Call *call)
{
    const Code *code = call->code;
    long end = MAX(call->begin, call->end);
    const Survey *survey = call->plan ? &call->plan->survey : NULL;
    for (int slot = 0; survey && survey->states && slot < code->AT(slot_count); slot++)
        if (code->AT(variables)[slot].AT(flags) & AT(running))
            call->slots[slot] =
                survey->states[(end + survey->block_size - 1) / survey->block_size * code->AT(slot_count) +
                               slot];
    Job job;
    job.AT(lo) = end;
    code->AT(leave)(call->slots, &job);
    job.AT(flag) = false;
    job.AT(hi) = LONG_MAX;
    job.AT(work) = 0;
    if (end < call->trips || has_trait(call, AT(has_tail)))
        code->AT(serial)(call->slots, &job);
    if (has_trait(call, AT(tail_stores)))
        __splift_forget();
}
