/* Sorts a scatter's entries stably by output, which turns it into a gather with the same order of additions.
 */
#include "runtime/packed/builder.h"
#include "runtime/schedule/schedule.h"

#include <string.h>

enum { LEAST_DEALT = 5000 }; /* to be mapped, and so to lie near the pools */
enum { ON_EARLIER_ROWS = 1, ON_LATER_ROWS = 2 };

static unsigned sides_of(const Call *call, const Job *job)
{
    int own = row_target(call);
    unsigned sides = 0;
    for (long i = job->AT(lo), entry = 0; i < job->AT(hi); i++) {
        long row = call->first[own] + i * call->stride[own];
        for (long end = entry + job->AT(lengths)[i - job->AT(lo)]; entry < end; entry++) {
            long ahead =
                call->stride[own] > 0 ? job->AT(targets)[entry] - row : row - job->AT(targets)[entry];
            sides |= (ahead >= 0 ? ON_LATER_ROWS : 0) | (ahead <= 0 ? ON_EARLIER_ROWS : 0);
        }
    }
    return sides;
}

/* Finds an output's panel without dividing, which is exact for all 32-bit numbers. */
typedef struct {
    long origin;
    int shift;
    uint64_t reciprocal;
} Outputs;

static uint32_t row_of(Outputs outputs, long address)
{
    return (uint32_t)((address - outputs.origin) >> outputs.shift);
}

static uint64_t panel_of(Outputs outputs, uint32_t row)
{
    return (uint64_t)((unsigned __int128)outputs.reciprocal * row >> 64);
}

/* Returns whether all addresses are those of whole elements. */
static bool deal_listed(const Builder *builder, Outputs outputs, Job job, long *next)
{
    long misalignment = 0, operand_origin = builder->operand_origin, panel_rows = builder->panel_rows;
    int real_size = builder->real_size;
    Dealt *all = builder->dealt;
    for (long i = 0; i < job.AT(entries); i++) {
        long target = job.AT(targets)[i], source = job.AT(sources)[i] - operand_origin;
        uint32_t row = row_of(outputs, target);
        uint64_t panel = panel_of(outputs, row);
        Dealt *dealt = &all[next[panel]++];
        __builtin_prefetch(dealt + 16, true);
        misalignment |= (target - outputs.origin) | source;
        dealt->row = (uint16_t)(row - panel * (uint64_t)panel_rows);
        dealt->column = (int32_t)(source >> outputs.shift);
        copy_real(dealt->value, 0, job.AT(values), i, real_size);
    }
    return !(misalignment & (real_size - 1));
}

static bool deal_block(Builder *builder, int part, long block)
{
    long *next = builder->next_entry + part * (builder->product->panel_count + 8);
    Outputs outputs = {builder->target_origin, builder->real_size == 8 ? 3 : 2,
                       UINT64_MAX / (uint64_t)builder->panel_rows + 1};
    if (!list_for_packing(builder, part, (Range){block, block + 1}))
        return false;
    Job job = builder->product->listings[part].job;
    if (builder->dealt)
        return deal_listed(builder, outputs, job, next);
    if (builder->product->kind == PRODUCT_MIRROR)
        builder->sides |= sides_of(builder->call, &job);
    for (long i = 0, count = job.AT(entries); i < count; i++)
        next[panel_of(outputs, row_of(outputs, job.AT(targets)[i]))]++;
    return true;
}

/* Only counts, until there is space to deal into. */
static void deal_part(void *context, int part)
{
    Builder *builder = context;
    const Survey *survey = &builder->call->plan->survey;
    long blocks = blocks_before_end(survey),
         end = block_at_share(survey, 0, blocks, part + 1, builder->parts);
    for (long block = block_at_share(survey, 0, blocks, part, builder->parts);
         block < end && !builder->failed; block++)
        if (!deal_block(builder, part, block))
            builder->failed = true;
}

bool deal_entries(Builder *builder)
{
    long stride = builder->product->panel_count + 8, total = 0;
    if (!(builder->next_entry = GET_ZEROED(long, stride * builder->parts)))
        return false;
    team_run(builder->parts, deal_part, builder);
    /* Each element must get all that is scattered to it before its own row's turn, or all after. */
    builder->product->runs_first = builder->sides == ON_LATER_ROWS;
    if (builder->sides == (ON_EARLIER_ROWS | ON_LATER_ROWS))
        return false;
    for (long panel = 0; panel < builder->product->panel_count; panel++) {
        for (long *at = builder->next_entry + panel; at < builder->next_entry + stride * builder->parts;
             at += stride) {
            total += *at;
            *at = total - *at;
        }
    }
    builder->product->reused = builder->dealt = memory_get_with_team(
        (size_t)MAX(total, builder->packs_numbers ? LEAST_DEALT : 0) * sizeof(Dealt), builder->parts);
    if (!builder->dealt)
        return false;
    builder->product->flags_raised = flags_raised_by(builder->parts, deal_part, builder);
    return !builder->failed;
}

/* Fresh memory costs more than the packing, so panels go where the entries that they are made of were dealt.
 */
static bool pack_over_dealt(Builder *builder, int part, Panel *panel, const Rows *rows, Range entries)
{
    Scratch *scratch = &builder->scratch[part];
    Pool *pool = &builder->product->pools[part], own = *pool;
    char *begin = (char *)(builder->dealt + entries.begin), *end = (char *)(builder->dealt + entries.end);
    scratch->reusable = scratch->reusable ? scratch->reusable : begin + (-(uintptr_t)begin & 63);
    scratch->used_up = end;
    if (end - scratch->reusable < (long)most_packed_bytes(rows))
        return pack_panel(builder, part, panel, rows);
    *pool = (Pool){own.chunks, scratch->reusable, (size_t)(end - scratch->reusable), own.total};
    bool packed = pack_panel(builder, part, panel, rows);
    scratch->reusable = pool->next;
    *pool = own;
    return packed;
}

/* `first` has two places more than the panel has rows. Returns the rows up to the last that has entries. */
static int sort_by_row(const Dealt *dealt, long count, Rows rows)
{
    long *first = memset((long *)rows.first, 0, (size_t)(rows.count + 2) * sizeof(long));
    int used = 0;
    for (long i = 0; i < count; i++)
        first[dealt[i].row + 2]++;
    for (int row = 0; row < rows.count; row++) {
        used = first[row + 2] ? row + 1 : used;
        first[row + 2] += first[row + 1];
    }
    for (long i = 0; i < count; i++) {
        long at = first[dealt[i].row + 1]++;
        ((int32_t *)rows.columns)[at] = dealt[i].column;
        copy_real((char *)rows.values, at, dealt[i].value, 0, rows.real_size);
    }
    return used;
}

bool build_scatter_panel(Builder *builder, int part, long number)
{
    Scratch *scratch = &builder->scratch[part];
    const long *ends = builder->next_entry + (builder->parts - 1) * (builder->product->panel_count + 8);
    long begin = number ? ends[number - 1] : 0, count = ends[number] - begin;
    Rows rows = {(int)builder->panel_rows, builder->real_size,
                 buffer_reserve(&scratch->first, (size_t)(builder->panel_rows + 2) * sizeof(long)),
                 buffer_reserve(&scratch->columns, (size_t)count * sizeof(int32_t)),
                 buffer_reserve(&scratch->values, (size_t)(count * builder->real_size))};
    if (!rows.first || !rows.columns || !rows.values || count > MOST_ELEMENTS)
        return false;
    rows.count = sort_by_row(builder->dealt + begin, count, rows);
    Panel *panel = &builder->product->panels[number];
    *panel = (Panel){.begin = number * builder->panel_rows,
                     .end = number * builder->panel_rows + rows.count,
                     .columns = span_of_columns(&rows)};
    return pack_over_dealt(builder, part, panel, &rows, (Range){begin, begin + count});
}
