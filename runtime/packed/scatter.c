/* Runs a packed scatter, after the user's own `start` has computed its operands. */
#include "runtime/packed/packed.h"
#include "runtime/packed/run.h"

enum { MOST_BYTES_APART = 2 << 20 };

static Buffer operands[MAX_PARTS];

/* Returns whether a guard skips a row. */
static bool compute_operands(Call *call, Range rows, char *all)
{
    Job job = {
        .AT(lo) = rows.begin, .AT(hi) = rows.end, .AT(values) = all + rows.begin * call->code->AT(real_size)};
    if (rows.begin < rows.end)
        tuned(call->code->AT(start))(call->slots, &job);
    return job.AT(flag);
}

/* With its share, so that every operand raises its exceptions on some thread. */
static Range operands_needed(const Run *run, int part)
{
    Range hull = even_share(run->call->end, part, run->parts);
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
    if (compute_operands(run->call, even_share(run->call->end, part, run->parts), operands->memory))
        run->skips_rows = true;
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
bool run_scatter(Run *run)
{
    Call *call = run->call;
    size_t bytes = (size_t)(call->end * call->code->AT(real_size));
    bool has_start = call->code->AT(start)[ISA_PORTABLE] && run->product->kind != PRODUCT_MIRROR;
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
