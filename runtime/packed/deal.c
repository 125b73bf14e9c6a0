/* Sorts a scatter's entries stably by output, which turns it into a gather with the same order of additions.
 */
#include "runtime/packed/builder.h"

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

static bool deal_block(Builder *builder, int part, long block)
{
    long *next = builder->next_entry + part * (builder->product->panel_count + 8), misalignment = 0;
    int shift = builder->real_size == 8 ? 3 : 2;
    uint32_t panel_rows = (uint32_t)builder->panel_rows;
    if (!list_for_packing(builder, part, (Range){block, block + 1}))
        return false;
    Job job = builder->product->listings[part].job;
    if (builder->product->is_mirror && !builder->dealt)
        builder->sides |= sides_of(builder->call, &job);
    for (long i = 0; i < job.AT(entries); i++) {
        long target = job.AT(targets)[i] - builder->target_origin,
             source = job.AT(sources)[i] - builder->operand_origin;
        uint32_t row = (uint32_t)(target >> shift);
        long at = next[row / panel_rows]++;
        if (!builder->dealt)
            continue;
        misalignment |= target | source;
        builder->dealt[at].row = (uint16_t)(row % panel_rows);
        builder->dealt[at].column = (int32_t)(source >> shift);
        copy_real(builder->dealt[at].value, 0, job.AT(values), i, builder->real_size);
    }
    return !(misalignment & (builder->real_size - 1));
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
    builder->product->reused = builder->dealt =
        GET(Dealt, MAX(total, builder->packs_numbers ? LEAST_DEALT : 0));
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

bool build_scatter_panel(Builder *builder, int part, long number)
{
    Scratch *scratch = &builder->scratch[part];
    const long *ends = builder->next_entry + (builder->parts - 1) * (builder->product->panel_count + 8);
    long begin = number ? ends[number - 1] : 0, count = ends[number] - begin;
    int rows = 0;
    long *first = buffer_reserve(&scratch->first, (size_t)(builder->panel_rows + 2) * sizeof(long));
    int32_t *columns = buffer_reserve(&scratch->columns, (size_t)count * sizeof(int32_t));
    char *values = buffer_reserve(&scratch->values, (size_t)(count * builder->real_size));
    if (!first || !columns || !values || count > MOST_ELEMENTS)
        return false;
    memset(first, 0, (size_t)(builder->panel_rows + 2) * sizeof(long));
    for (long i = begin; i < begin + count; i++)
        first[builder->dealt[i].row + 2]++;
    for (int row = 0; row < builder->panel_rows; row++) {
        rows = first[row + 2] ? row + 1 : rows;
        first[row + 2] += first[row + 1];
    }
    for (long i = begin; i < begin + count; i++) {
        long at = first[builder->dealt[i].row + 1]++;
        columns[at] = builder->dealt[i].column;
        copy_real(values, at, builder->dealt[i].value, 0, builder->real_size);
    }
    Panel *panel = &builder->product->panels[number];
    *panel = (Panel){.begin = number * builder->panel_rows, .end = number * builder->panel_rows + rows};
    return pack_over_dealt(builder, part, panel, &(Rows){rows, builder->real_size, first, columns, values},
                           (Range){begin, begin + count});
}
