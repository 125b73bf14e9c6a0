/* The second inspector: lists a product's entries and packs them. A scatter is sorted stably by output first,
   which turns it into a gather with the same order of additions. */
#include "runtime/product.h"

#include <string.h>
#include <xmmintrin.h>

enum {
    ENTRIES_PER_PANEL = 48 << 10,
    LEAST_PANELS = 16,
    PANEL_UNIT = 96,
    LEAST_DEALT = 5000, /* to be mapped, and so to lie near the pools */
    COST_PER_ROW = 2
};
enum { FLAG_BITS = 0x3f, ON_EARLIER_ROWS = 1, ON_LATER_ROWS = 2 };

typedef struct {
    _Alignas(64) Buffer values, first, columns, packing;
    char *reusable, *used_up; /* the dealt entries between them are no longer needed */
} Scratch;

typedef struct __attribute__((packed, may_alias)) {
    char value[8];
    int32_t column;
    uint16_t row; /* in its panel */
} Dealt;

typedef struct {
    Call *call;
    Product *product;
    int parts, real_size;
    bool packs_numbers;
    long operand_origin, target_origin; /* addresses */
    long blocks_per_panel;              /* zero if each task is one */
    /* For a scatter: its entries by panel, each panel's in their original order. */
    long panel_rows, *next_entry;
    Dealt *dealt;
    Transposed transposed;
    atomic_uint sides; /* of their rows that a mirror's entries lie on */
    atomic_bool failed;
    Scratch scratch[MAX_PARTS];
} Builder;

static bool list_for_packing(Builder *builder, int part, Range blocks)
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

static bool pack_panel(Builder *builder, int part, Panel *panel, const Rows *rows)
{
    panel->cost_before = rows->first[rows->count] - rows->first[0] + (long)COST_PER_ROW * rows->count;
    panel->columns = span_of_columns(rows);
    return pack_rows(rows, &builder->product->pools[part], &builder->scratch[part].packing, &panel->block);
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
    Rows rows = {count, builder->real_size, first, columns, job.AT(values)};
    if (has_trait(builder->call, AT(sweeps)))
        return sweep_pack(builder->call, builder->product, number, &rows, job.AT(terms)[0],
                          &builder->product->pools[part]);
    if (panel->has_empty_rows && has_trait(builder->call, AT(needs_lengths))) {
        if (!(panel->lengths = pool_get(&builder->product->pools[part], (size_t)count * sizeof(int))))
            return false;
        memcpy(panel->lengths, job.AT(lengths), (size_t)count * sizeof(int));
    }
    return pack_panel(builder, part, panel, &rows);
}

static void copy_real(char *to, long at, const char *from, long position, int size)
{
    if (size == 8)
        memcpy(to + at * 8, from + position * 8, 8);
    else
        memcpy(to + at * 4, from + position * 4, 4);
}

int row_target(const Call *call)
{
    for (int k = 0; k < call->code->AT(access_count); k++)
        if (flags_of(call, k) & AT(target) && flags_of(call, k) & AT(affine))
            return k;
    return -1;
}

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

static bool deal_entries(Builder *builder)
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

static bool build_scatter_panel(Builder *builder, int part, long number)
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
    Builder *builder = context;
    long count = builder->product->panel_count;
    for (long number = count * part / builder->parts;
         number < count * (part + 1) / builder->parts && !builder->failed; number++)
        if (!(builder->panel_rows            ? build_scatter_panel
              : is_by_columns(builder->call) ? build_transposed_panel
                                             : build_gather_panel)(builder, part, number))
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

static bool lay_out(Builder *builder)
{
    const Call *call = builder->call;
    const Survey *survey = &call->plan->survey;
    const Levels *levels = &call->plan->schedule.levels;
    Product *product = builder->product;
    long entries = survey->before[blocks_before_end(survey)].entries, operand_base = 0, target_base = 0;
    Range operands = hull_of(call, AT(operand), &operand_base),
          targets = hull_of(call, AT(target), &target_base);
    product->operand_offset = operands.begin;
    product->target_offset = targets.begin;
    builder->operand_origin = operand_base + operands.begin;
    builder->target_origin = target_base + targets.begin;
    builder->parts = parts_for(entries * 8);
    if (has_trait(call, AT(sweeps)) && !(product->step = sweep_step(call)))
        return false;
    if (product->is_mirror && !call->stride[row_target(call)])
        return false;
    if (product->is_mirror || (call->code->AT(product) == AT(scatters) && !is_by_columns(call))) {
        long rows = (targets.end - targets.begin) / builder->real_size;
        if (!entries || rows > MIN(16 * entries + 4096, MOST_ELEMENTS))
            return false;
        builder->panel_rows = rows_per_panel(rows, entries, PANEL_UNIT);
        product->panel_count = (rows + builder->panel_rows - 1) / builder->panel_rows;
    } else if (call->plan->schedule.kind == SCHEDULE_LEVELS) {
        builder->blocks_per_panel =
            has_trait(call, AT(sweeps)) ? levels->window_size / survey->block_size : 0;
        product->panel_count =
            builder->blocks_per_panel ? levels->window_count : levels->first_task[levels->window_count];
    } else {
        builder->blocks_per_panel =
            rows_per_panel(survey->end, entries, survey->block_size) / survey->block_size;
        product->panel_count =
            (blocks_before_end(survey) + builder->blocks_per_panel - 1) / builder->blocks_per_panel;
    }
    product->blocks_at_once = MAX(builder->blocks_per_panel, 1);
    bool is_chain = call->plan->schedule.kind == SCHEDULE_LEVELS &&
                    levels->first_task[levels->window_count] > survey->end / 3 &&
                    settings.policy == POLICY_AUTO;
    return entries && !is_chain && (operands.end - operands.begin) / builder->real_size < MOST_ELEMENTS &&
           call->trips < MOST_ELEMENTS;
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
    _mm_setcsr(before & ~FLAG_BITS);
    team_run(parts, work, context);
    unsigned raised = _mm_getcsr() & FLAG_BITS;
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
    if (is_by_columns(builder->call))
        product->flags_raised = flags_raised_by(1, transpose, builder);
    product->flags_raised |= flags_raised_by(builder->parts, build_panels, builder);
    for (long number = 0, total = 0; number <= product->panel_count; number++) {
        total += product->panels[number].cost_before;
        product->panels[number].cost_before = total - product->panels[number].cost_before;
    }
    return !builder->failed;
}

static Product *pack(Call *call, bool packs_numbers, bool is_mirror)
{
    Product *product = GET_ZEROED(Product, 1);
    Builder *builder = GET_ZEROED(Builder, 1);
    bool built = product && builder;
    if (built) {
        product->is_mirror = is_mirror;
        for (int part = 0; part < MAX_PARTS; part++)
            product->listings[part].takes_mirror = is_mirror;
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
    Product *mirror = has_mirror ? pack(call, packs_numbers, true) : NULL,
            *product = has_mirror && !mirror ? NULL : pack(call, packs_numbers, false);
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
