/* The second inspector: lists a product's entries and packs them, panel by panel. */
#include "runtime/packed/builder.h"
#include "runtime/packed/packed.h"
#include "runtime/schedule/schedule.h"
#include "runtime/system/modes.h"

#include <string.h>
#include <xmmintrin.h>

enum {
    ENTRIES_PER_PANEL = 48 << 10,
    LEAST_PANELS = 16,
    PANEL_UNIT = 96,
    COST_PER_ROW = 2,
    COST_PER_GATHERED_ENTRY = 2
};

bool list_for_packing(Builder *builder, int part, Range blocks)
{
    Listing *listing = &builder->product->listings[part];
    bool is_listed = list_blocks(builder->call, listing, blocks);
    if (is_listed && builder->packs_numbers)
        refresh_number(builder->call, &listing->job);
    return is_listed;
}

/* Returns whether every address is a whole number of elements from the origin. */
static bool number_elements(int32_t *numbers, const long *addresses, long count, long origin, int real_size)
{
    long misalignment = 0;
    int shift = real_size == 8 ? 3 : 2;
    for (long i = 0; i < count; i++) {
        misalignment |= addresses[i] - origin;
        numbers[i] = (int32_t)((addresses[i] - origin) >> shift);
    }
    return !(misalignment & (real_size - 1));
}

bool pack_panel(Builder *builder, int part, Panel *panel, const Rows *rows)
{
    bool is_packed =
        pack_rows(rows, &builder->product->pools[part], &builder->scratch[part].packing, &panel->block);
    long per_entry = panel->block.layout == LAYOUT_OFFSETS ? 1 : COST_PER_GATHERED_ENTRY;
    panel->cost_before =
        per_entry * (rows->first[rows->count] - rows->first[0]) + (long)COST_PER_ROW * rows->count;
    return is_packed;
}

static bool build_gather_panel(Builder *builder, int part, long number)
{
    Scratch *scratch = &builder->scratch[part];
    Panel *panel = &builder->product->panels[number];
    Listing *listing = &builder->product->listings[part];
    if (!(builder->blocks_per_panel
              ? list_for_packing(builder, part,
                                 run_of_blocks(builder->call, builder->blocks_per_panel, number))
              : list_task(builder->call, listing, &builder->call->plan->schedule.levels.tasks[number])))
        return false;
    Job job = listing->job;
    *panel = (Panel){.begin = job.AT(lo), .end = job.AT(hi)};
    int count = (int)(panel->end - panel->begin);
    long *first = buffer_reserve(&scratch->first, (size_t)(count + 1) * sizeof(long));
    int32_t *columns = buffer_reserve(&scratch->columns, (size_t)job.AT(entries) * sizeof(int32_t));
    if (!first || !columns ||
        !number_elements(columns, job.AT(sources), job.AT(entries), builder->operand_origin,
                         builder->real_size))
        return false;
    first[0] = 0;
    for (int row = 0; row < count; row++) {
        first[row + 1] = first[row] + job.AT(lengths)[row];
        panel->has_empty_rows |= job.AT(lengths)[row] == 0;
    }
    Rows rows = {count,   builder->real_size, first,
                 columns, job.AT(values),     has_trait(builder->call, AT(divides))};
    Pool *pool = &builder->product->pools[part];
    if (builder->product->kind == PRODUCT_SWEEP)
        return sweep_pack(builder->call, builder->product, number, &rows, job.AT(terms)[0], pool);
    if (panel->has_empty_rows && has_trait(builder->call, AT(needs_lengths)) &&
        !(panel->lengths = pool_copy(pool, job.AT(lengths), (size_t)count * sizeof(int))))
        return false;
    if (has_trait(builder->call, AT(has_constant)) &&
        !(panel->constants = pool_copy(pool, job.AT(terms)[0], (size_t)count * (size_t)builder->real_size)))
        return false;
    return pack_panel(builder, part, panel, &rows);
}

int row_target(const Call *call)
{
    for (int k = 0; k < call->code->AT(access_count); k++)
        if (flags_of(call, k) & AT(target) && flags_of(call, k) & AT(affine))
            return k;
    return -1;
}

static bool build_transposed_panel(Builder *builder, int part, long number)
{
    const Call *call = builder->call;
    const Transposed *all = &builder->transposed;
    Range blocks = run_of_blocks(call, builder->blocks_per_panel, number);
    Panel *panel = &builder->product->panels[number];
    *panel = (Panel){.begin = block_start(call, blocks.begin), .end = block_start(call, blocks.end)};
    long skipped = all->first[panel->begin], count = panel->end - panel->begin;
    long *first = buffer_reserve(&builder->scratch[part].first, (size_t)(count + 1) * sizeof(long));
    if (!first || all->first[panel->end] - skipped > MOST_ELEMENTS)
        return false;
    for (long row = 0; row <= count; row++)
        first[row] = all->first[panel->begin + row] - skipped;
    Rows rows = {(int)count, builder->real_size, first, all->columns + skipped,
                 all->values + skipped * builder->real_size};
    return sweep_pack(call, builder->product, number, &rows,
                      all->constants + panel->begin * sweep_of(call)->AT(constant_count) * builder->real_size,
                      &builder->product->pools[part]);
}

static void transpose(void *context, int part)
{
    (void)part;
    Builder *builder = context;
    builder->transposed = (Transposed){builder->product->operand_offset, builder->packs_numbers};
    builder->failed = !columns_transpose(builder->call, &builder->transposed);
}

static void build_panels(void *context, int part)
{
    static bool (*const build_panel[])(Builder *, int, long) = {
        [PRODUCT_GATHER] = build_gather_panel,   [PRODUCT_GATHER_BY_LEVELS] = build_gather_panel,
        [PRODUCT_SCATTER] = build_scatter_panel, [PRODUCT_MIRROR] = build_scatter_panel,
        [PRODUCT_SWEEP] = build_gather_panel,    [PRODUCT_SWEEP_BY_COLUMNS] = build_transposed_panel};
    Builder *builder = context;
    Range share = even_share(builder->product->panel_count, part, builder->parts);
    for (long number = share.begin; number < share.end && !builder->failed; number++)
        if (!build_panel[builder->product->kind](builder, part, number))
            builder->failed = true;
}

/* Wide enough for sorting to even out the rows, and small enough to share out and to keep its sums in cache.
 */
static long rows_per_panel(long rows, long entries, long unit)
{
    long wanted = MIN(ENTRIES_PER_PANEL * rows / MAX(entries, 1), rows / LEAST_PANELS);
    return MAX(MIN(wanted, MAX_BLOCK_ROWS / 2) / unit, 1) * unit;
}

/* The bytes that the accesses with this flag span, from their common base. */
static Range hull_of(const Call *call, unsigned flag, long *base)
{
    Range hull = {0};
    for (int k = 0; k < call->code->AT(access_count); k++) {
        if (flags_of(call, k) & flag && call->plan->survey.reach[k].count) {
            range_widen(&hull, call->plan->survey.reach[k].ranges[0]);
            *base = call->base[k];
        }
    }
    return hull;
}

long product_base(const Call *call, unsigned flag)
{
    long base = 0;
    hull_of(call, flag, &base);
    return base;
}

static bool lay_out_outputs(Builder *builder, long rows, long entries)
{
    if (rows > MIN(16 * entries + 4096, MOST_ELEMENTS))
        return false;
    builder->panel_rows = rows_per_panel(rows, entries, PANEL_UNIT);
    builder->product->panel_count = (rows + builder->panel_rows - 1) / builder->panel_rows;
    return true;
}

static bool lay_out_panels(Builder *builder, long outputs, long entries)
{
    const Call *call = builder->call;
    const Survey *survey = &call->plan->survey;
    const Levels *levels = &call->plan->schedule.levels;
    Product *product = builder->product;
    switch (product->kind) {
    case PRODUCT_GATHER:
        builder->blocks_per_panel =
            rows_per_panel(survey->end, entries, survey->block_size) / survey->block_size;
        product->panel_count =
            (blocks_before_end(survey) + builder->blocks_per_panel - 1) / builder->blocks_per_panel;
        return true;
    case PRODUCT_GATHER_BY_LEVELS:
        product->panel_count = levels->first_task[levels->window_count];
        return true;
    case PRODUCT_SCATTER: return lay_out_outputs(builder, outputs, entries);
    case PRODUCT_MIRROR: return call->stride[row_target(call)] && lay_out_outputs(builder, outputs, entries);
    default:
        builder->blocks_per_panel = levels->window_size / survey->block_size;
        product->panel_count = levels->window_count;
        product->step = sweep_step(call);
        return product->step != 0;
    }
}

/* Its lanes would be mostly empty. */
static bool is_chain(const Plan *plan)
{
    const Levels *levels = &plan->schedule.levels;
    return plan->schedule.kind == SCHEDULE_LEVELS &&
           levels->first_task[levels->window_count] > plan->survey.end / 3 && settings.policy == POLICY_AUTO;
}

static bool lay_out(Builder *builder)
{
    const Call *call = builder->call;
    const Survey *survey = &call->plan->survey;
    Product *product = builder->product;
    long entries = survey->before[blocks_before_end(survey)].entries, operand_base = 0, target_base = 0;
    Range operands = hull_of(call, AT(operand), &operand_base),
          targets = hull_of(call, AT(target), &target_base);
    product->operand_offset = operands.begin;
    product->target_offset = targets.begin;
    builder->operand_origin = operand_base + operands.begin;
    builder->target_origin = target_base + targets.begin;
    builder->parts = parts_for(entries * 8);
    if (!entries || is_chain(call->plan) || call->trips >= MOST_ELEMENTS ||
        (operands.end - operands.begin) / builder->real_size >= MOST_ELEMENTS ||
        !lay_out_panels(builder, (targets.end - targets.begin) / builder->real_size, entries))
        return false;
    product->blocks_at_once = MAX(builder->blocks_per_panel, 1);
    return true;
}

static void release_builder(Builder *builder)
{
    for (Scratch *scratch = builder->scratch; scratch < builder->scratch + builder->parts; scratch++) {
        Buffer *buffers[] = {&scratch->values, &scratch->first, &scratch->columns, &scratch->packing};
        for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++)
            buffer_release(buffers[i]);
        memory_discard(scratch->reusable, scratch->used_up);
        listing_release(&builder->product->listings[scratch - builder->scratch]);
    }
    columns_release(&builder->transposed);
    memory_put(builder->next_entry);
    memory_put(builder);
}

unsigned flags_raised_by(int parts, PartWork *work, void *context)
{
    unsigned before = _mm_getcsr();
    _mm_setcsr(before & ~SSE_FLAGS);
    team_run(parts, work, context);
    unsigned raised = _mm_getcsr() & SSE_FLAGS;
    _mm_setcsr(before);
    return raised;
}

static bool build(Builder *builder)
{
    Product *product = builder->product;
    if (!lay_out(builder) || !(product->panels = GET_ZEROED(Panel, product->panel_count + 1)))
        return false;
    if (builder->panel_rows && !deal_entries(builder))
        return false;
    if (product->kind == PRODUCT_SWEEP_BY_COLUMNS)
        product->flags_raised = flags_raised_by(1, transpose, builder);
    product->flags_raised |= flags_raised_by(builder->parts, build_panels, builder);
    for (long number = 0, total = 0; number <= product->panel_count; number++) {
        total += product->panels[number].cost_before;
        product->panels[number].cost_before = total - product->panels[number].cost_before;
    }
    return !builder->failed;
}

static ProductKind kind_of(const Call *call)
{
    if (has_trait(call, AT(sweeps)))
        return is_by_columns(call) ? PRODUCT_SWEEP_BY_COLUMNS : PRODUCT_SWEEP;
    if (call->code->AT(product) == AT(scatters))
        return PRODUCT_SCATTER;
    return call->plan->schedule.kind == SCHEDULE_LEVELS ? PRODUCT_GATHER_BY_LEVELS : PRODUCT_GATHER;
}

static Product *pack(Call *call, bool packs_numbers, ProductKind kind)
{
    Product *product = GET_ZEROED(Product, 1);
    Builder *builder = GET_ZEROED(Builder, 1);
    bool built = product && builder;
    if (built) {
        product->kind = kind;
        for (int part = 0; part < MAX_PARTS; part++)
            product->listings[part].takes_mirror = kind == PRODUCT_MIRROR;
        builder->call = call;
        builder->product = product;
        builder->real_size = call->code->AT(real_size);
        builder->packs_numbers = packs_numbers;
        built = build(builder);
    }
    if (builder)
        release_builder(builder);
    built = built && (!packs_numbers || (refresh_locate(call, product) && refresh_values(call, product)));
    if (!built)
        product_free(product);
    return built ? product : NULL;
}

Product *product_build(Call *call, bool will_be_refreshed)
{
    bool packs_numbers = will_be_refreshed && refresh_is_possible(call),
         has_mirror = has_trait(call, AT(has_mirror));
    Product *mirror = has_mirror ? pack(call, packs_numbers, PRODUCT_MIRROR) : NULL,
            *product = has_mirror && !mirror ? NULL : pack(call, packs_numbers, kind_of(call));
    if (product)
        product->mirror = mirror;
    else
        product_free(mirror);
    call->plan->is_unpackable = !product;
    return product;
}

bool product_is_refreshable(const Product *product)
{
    return product->places != NULL;
}

void product_free(Product *product)
{
    if (!product)
        return;
    for (int part = 0; part < MAX_PARTS; part++) {
        pool_release(&product->pools[part]);
        listing_release(&product->listings[part]);
    }
    product_free(product->mirror);
    memory_put(product->places);
    memory_put(product->panels);
    memory_put(product->reused);
    memory_put(product);
}
