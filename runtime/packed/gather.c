/* Runs a packed gather, with the user's own start and finish around the kernel. */
#include "runtime/packed/run.h"
#include "runtime/schedule/schedule.h"

static Buffer row_sums[MAX_PARTS];

static void gather_panel(const Run *run, const Panel *panel, const int *rows, int part, Job *job)
{
    const Code *code = run->call->code;
    job->AT(lo) = panel->begin;
    job->AT(hi) = panel->end;
    job->AT(rows) = rows;
    job->AT(values) = row_sums[part].memory;
    job->AT(lengths) = panel->lengths;
    job->AT(sources) = panel->constants;
    char *target =
        run->target && !panel->has_empty_rows ? run->target + panel->begin * code->AT(real_size) : NULL;
    bool from_zero = has_trait(run->call, AT(starts_at_zero)) && !panel->has_empty_rows;
    bool from_target = target && has_trait(run->call, AT(starts_at_target));
    if (!from_zero && !from_target)
        tuned(code->AT(start))(run->call->slots, job);
    run->kernels->multiply(&panel->block, run->operand,
                           from_zero     ? NULL
                           : from_target ? target
                                         : job->AT(values),
                           target ? target : job->AT(values));
    if (!target)
        tuned(code->AT(finish))(run->call->slots, job);
}

static void gather_part(void *context, int part)
{
    const Run *run = context;
    Job job;
    double start = start_of_timing(run);
    for (long number = run->bounds[part]; number < run->bounds[part + 1]; number++) {
        sums_prepare(run->sums, part, &job);
        gather_panel(run, &run->product->panels[number], NULL, part, &job);
        sums_collect(run->sums, part, &job);
    }
    note_time(run, part, start);
    sums_end_part(run->sums, part);
}

static void gather_tasks(void *context, long window, Range tasks, int part)
{
    (void)window;
    const Run *run = context;
    Job job;
    for (long task = tasks.begin; task < tasks.end; task++)
        gather_panel(run, &run->product->panels[task], run->call->plan->schedule.levels.rows, part, &job);
}

/* The kernel can store the sums itself where they are consecutive. */
static char *consecutive_target(const Call *call)
{
    int k = has_trait(call, AT(ends_at_target)) ? row_target(call) : -1;
    return k >= 0 && call->stride[k] == call->code->AT(real_size) ? (char *)call->first[k] : NULL;
}

static bool reserve_row_sums(int parts)
{
    for (int part = 0; part < parts; part++)
        if (!buffer_reserve(&row_sums[part], (MAX_BLOCK_ROWS + OFFSET_ROWS) * sizeof(double)))
            return false;
    return true;
}

bool prepare_gather(Run *run)
{
    const Panel *panels = run->product->panels;
    long work[MAX_PARTS];
    for (int part = 0; part < run->parts; part++)
        work[part] = run->bounds[part] < run->bounds[part + 1]
                         ? panels[run->bounds[part + 1] - 1].end - panels[run->bounds[part]].begin
                         : 0;
    run->target = consecutive_target(run->call);
    run->sums = sums_begin(run->call, run->parts, work, MAX_BLOCK_ROWS);
    return run->sums && reserve_row_sums(run->parts);
}

void run_gather(Run *run)
{
    team_run(run->parts, gather_part, run);
    sums_end(run->sums, run->call);
}

bool run_gather_by_levels(Run *run)
{
    int parts = levels_parts(run->call);
    run->target = NULL;
    if (!reserve_row_sums(parts))
        return false;
    levels_run(run->call, parts, gather_tasks, run);
    return true;
}
