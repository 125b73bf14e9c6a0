/* Runs a packed product, with the user's own start and finish around the kernel. */
#include "runtime/packed/product.h"

#include <string.h>
#include <xmmintrin.h>

enum { TIMED_CALLS = 3, CORRECTIONS = 3, CALLS_BETWEEN_CORRECTIONS = 240, MOST_BYTES_APART = 2 << 20 };
static const double UNEVEN = 1.08;

typedef struct {
    Call *call;
    Product *product;
    const Kernels *kernels;
    const char *operand;
    char *target;
    Sums *sums;
    int parts;
    bool is_timed, keeps_operands_apart;
    atomic_bool skips_rows;
    long bounds[MAX_PARTS + 1]; /* panels */
} Run;

static Buffer row_sums[MAX_PARTS], operands[MAX_PARTS];

static void gather_panel(const Run *run, const Panel *panel, const int *rows, int part, Job *job)
{
    const Code *code = run->call->code;
    job->AT(lo) = panel->begin;
    job->AT(hi) = panel->end;
    job->AT(rows) = rows;
    job->AT(values) = row_sums[part].memory;
    job->AT(lengths) = panel->lengths;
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

static double start_of_timing(const Run *run)
{
    return run->is_timed ? now() : 0;
}

static void note_time(const Run *run, int part, double start)
{
    double *least = &run->product->seconds[part], seconds = start_of_timing(run) - start;
    if (run->is_timed && (*least == 0 || seconds < *least))
        *least = seconds;
}

/* Entries whose operands lie far apart cost several times what others do, which only measuring shows. */
static void correct_costs(const Run *run)
{
    Product *product = run->product;
    Panel *panels = product->panels;
    double seconds = 0, longest = 0, corrected = 0;
    long total = panels[product->panel_count].cost_before, before = 0;
    for (int part = 0; part < run->parts; part++) {
        seconds += product->seconds[part];
        longest = MAX(longest, product->seconds[part]);
    }
    for (int part = 0; part < run->parts && longest * run->parts > UNEVEN * seconds; part++) {
        long first = before, cost = panels[run->bounds[part + 1]].cost_before - first;
        double share = (double)total * product->seconds[part] / seconds;
        if (run->bounds[part] == run->bounds[part + 1])
            continue;
        before += cost;
        for (long number = run->bounds[part] + 1; number <= run->bounds[part + 1]; number++)
            panels[number].cost_before =
                (long)(corrected +
                       share * (double)(panels[number].cost_before - first) / (double)MAX(cost, 1));
        corrected += share;
    }
    memset(product->seconds, 0, sizeof product->seconds);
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

/* Returns whether a guard skips a row. */
static bool compute_operands(Call *call, Range rows, char *all)
{
    Job job = {
        .AT(lo) = rows.begin, .AT(hi) = rows.end, .AT(values) = all + rows.begin * call->code->AT(real_size)};
    if (rows.begin < rows.end)
        tuned(call->code->AT(start))(call->slots, &job);
    return job.AT(flag);
}

static Range share_of_operands(const Run *run, int part)
{
    return (Range){run->call->end * part / run->parts, run->call->end * (part + 1) / run->parts};
}

/* With its share, so that every operand raises its exceptions on some thread. */
static Range operands_needed(const Run *run, int part)
{
    Range hull = share_of_operands(run, part);
    for (long number = run->bounds[part]; number < run->bounds[part + 1]; number++) {
        hull.begin = MIN(hull.begin, run->product->panels[number].columns.begin);
        hull.end = MAX(hull.end, run->product->panels[number].columns.end);
    }
    return hull;
}

static void scatter_part(void *context, int part)
{
    const Run *run = context;
    double start = start_of_timing(run);
    if (run->keeps_operands_apart)
        compute_operands(run->call, operands_needed(run, part), operands[part].memory);
    for (long number = run->bounds[part]; number < run->bounds[part + 1]; number++) {
        const Panel *panel = &run->product->panels[number];
        char *sums = run->target + panel->begin * run->call->code->AT(real_size);
        run->kernels->multiply(&panel->block,
                               run->keeps_operands_apart ? operands[part].memory : run->operand, sums, sums);
    }
    note_time(run, part, start);
}

static void share_operands(void *context, int part)
{
    Run *run = context;
    if (compute_operands(run->call, share_of_operands(run, part), operands->memory))
        run->skips_rows = true;
}

static void divide_panels(Run *run)
{
    const Panel *panels = run->product->panels;
    long count = run->product->panel_count, total = panels[count].cost_before, at = 0;
    run->parts = parts_for(total / 2);
    for (int part = 0; part < run->parts; part++) {
        while (at < count &&
               (panels[at].cost_before + panels[at + 1].cost_before) / 2 < total * part / run->parts)
            at++;
        run->bounds[part] = at;
    }
    run->bounds[run->parts] = count;
}

static bool reserve_operands(Buffer *buffer, size_t bytes)
{
    const void *before = buffer->memory;
    if (buffer_reserve(buffer, bytes) && buffer->memory != before)
        memory_prefer_huge(buffer->memory);
    return buffer->memory != NULL;
}

/* The packed matrix holds every row, so a call whose guard skips one runs on the schedule instead. Without a
   guard, computing a few operands twice is cheaper than passing them between cores. */
static bool run_scatter(Run *run)
{
    Call *call = run->call;
    size_t bytes = (size_t)(call->end * call->code->AT(real_size));
    bool has_start = call->code->AT(start)[ISA_PORTABLE] && !run->product->is_mirror;
    run->target = (char *)product_base(call, AT(target)) + run->product->target_offset;
    run->keeps_operands_apart =
        has_trait(call, AT(uses_scratch)) && has_trait(call, AT(skips_no_row)) && bytes <= MOST_BYTES_APART;
    for (int part = 0; part < (run->keeps_operands_apart ? run->parts : has_start); part++)
        if (!reserve_operands(&operands[part], bytes))
            return false;
    if (has_start && !run->keeps_operands_apart) {
        team_run(run->parts, share_operands, run);
        run->operand = has_trait(call, AT(uses_scratch)) ? operands->memory : run->operand;
    }
    if (!run->skips_rows)
        team_run(run->parts, scatter_part, run);
    return !run->skips_rows;
}

/* The kernel can store the sums itself where they are consecutive. */
static char *consecutive_target(const Call *call)
{
    int k = has_trait(call, AT(ends_at_target)) ? row_target(call) : -1;
    return k >= 0 && call->stride[k] == call->code->AT(real_size) ? (char *)call->first[k] : NULL;
}

static bool run_packed(Call *call, Product *product);

static bool run_gather(Run *run)
{
    Call *call = run->call;
    bool by_levels = call->plan->schedule.kind == SCHEDULE_LEVELS;
    long work[MAX_PARTS];
    run->target = by_levels ? NULL : consecutive_target(call);
    run->parts = by_levels ? levels_parts(call) : run->parts;
    for (int part = 0; part < run->parts; part++)
        if (!buffer_reserve(&row_sums[part], (MAX_BLOCK_ROWS + OFFSET_ROWS) * sizeof(double)))
            return false;
    if (by_levels) {
        levels_run(call, run->parts, gather_tasks, run);
        return true;
    }
    for (int part = 0; part < run->parts; part++)
        work[part] = run->bounds[part] < run->bounds[part + 1]
                         ? run->product->panels[run->bounds[part + 1] - 1].end -
                               run->product->panels[run->bounds[part]].begin
                         : 0;
    if (!(run->sums = sums_begin(call, run->parts, work, MAX_BLOCK_ROWS)))
        return false;
    Product *mirror = run->product->mirror; /* which needs no memory, and so cannot fail */
    if (mirror && mirror->runs_first)
        run_packed(call, mirror);
    team_run(run->parts, gather_part, run);
    if (mirror && !mirror->runs_first)
        run_packed(call, mirror);
    sums_end(run->sums, call);
    return true;
}

static bool run_packed(Call *call, Product *product)
{
    Run run;
    run.call = call;
    run.product = product;
    run.kernels = kernels_for(call->code->AT(real_size));
    run.operand = (const char *)product_base(call, AT(operand)) + run.product->operand_offset;
    run.skips_rows = false;
    divide_panels(&run);
    long phase = run.product->calls++ % CALLS_BETWEEN_CORRECTIONS;
    run.is_timed = run.parts > 1 && phase < (long)CORRECTIONS * TIMED_CALLS &&
                   call->plan->schedule.kind != SCHEDULE_LEVELS;
    if (!(has_trait(call, AT(sweeps))                                     ? sweep_run(call, run.operand)
          : call->code->AT(product) == AT(scatters) || product->is_mirror ? run_scatter(&run)
                                                                          : run_gather(&run)))
        return false;
    if (run.is_timed && phase % TIMED_CALLS == TIMED_CALLS - 1) {
        UserState user = user_state();
        correct_costs(&run);
        restore_user_state(user);
    }
    if (run.product->flags_raised)
        _mm_setcsr(_mm_getcsr() | run.product->flags_raised);
    return true;
}

bool run_product(Call *call)
{
    bool has_run = run_packed(call, call->plan->product);
    call->site->statistics.packed += has_run;
    return has_run;
}
