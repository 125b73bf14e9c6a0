/* New values for a packed matrix whose pattern stands. Such a matrix is packed with its entries' numbers for
   values, which shows where each has gone, whatever the layout. A sweep's constants are numbered after the
   entries.
 */
#include "runtime/packed/packed.h"
#include "runtime/packed/product.h"
#include "runtime/schedule/schedule.h"

#include <string.h>

enum { BLOCKS_AT_ONCE = 4, WORK_PER_ENTRY = 2 };

/* Consecutive listed values, and the number of the first. */
typedef struct {
    char *values;
    long count, first;
} Listed;

static long entry_count(const Call *call)
{
    return call->plan->survey.before[blocks_before_end(&call->plan->survey)].entries;
}

static long value_count(const Call *call)
{
    return entry_count(call) + call->plan->survey.end * constants_per_row(call);
}

static void find_listed(const Call *call, const Job *job, Listed listed[2])
{
    const Survey *survey = &call->plan->survey;
    long width = constants_per_row(call);
    listed[0] =
        (Listed){job->AT(values), job->AT(entries), survey->before[job->AT(lo) / survey->block_size].entries};
    listed[1] = (Listed){job->AT(terms)[0], (job->AT(hi) - job->AT(lo)) * width,
                         entry_count(call) + job->AT(lo) * width};
}

bool refresh_is_possible(const Call *call)
{
    return (call->plan->schedule.kind != SCHEDULE_LEVELS || has_trait(call, AT(sweeps))) &&
           !has_trait(call, AT(has_constant)) && value_count(call) < INT32_MAX;
}

/* From one, as padding is zero. */
void refresh_number(const Call *call, const Job *job)
{
    size_t size = (size_t)call->code->AT(real_size);
    Listed both[2];
    find_listed(call, job, both);
    for (const Listed *listed = both; listed < both + 2; listed++) {
        memset(listed->values, 0, (size_t)listed->count * size);
        for (long i = 0; i < listed->count; i++)
            memcpy(listed->values + (size_t)i * size, &(uint32_t){(uint32_t)(listed->first + i + 1)},
                   sizeof(uint32_t));
    }
}

static bool locate_block(const Call *call, Product *product, const Block *block)
{
    long size = call->code->AT(real_size), first = ((char *)block->values - product->origin) / size;
    for (long at = 0, count = value_count(call); at < block->value_count; at++) {
        uint32_t number;
        memcpy(&number, (const char *)block->values + at * size, sizeof number);
        if (number - 1 < count)
            product->places[number - 1] = (int32_t)(first + at);
    }
    return first > INT32_MIN && first + block->value_count < INT32_MAX;
}

bool refresh_locate(const Call *call, Product *product)
{
    bool is_located = (product->places = GET(int32_t, value_count(call))) != NULL;
    for (long number = 0; number < product->panel_count; number++) {
        for (const Block *block = &product->panels[number].block; block && block->values;
             block = block->later) {
            product->origin = product->origin ? product->origin : (char *)block->values;
            is_located = is_located && locate_block(call, product, block);
        }
    }
    return is_located;
}

typedef struct {
    const Call *call;
    Product *product;
    long blocks_at_once, count;
    int parts;
    atomic_bool failed, differs;
} Refresher;

static inline bool place_values(const Product *product, const Listed *listed, size_t size)
{
    uint64_t differences = 0;
    const int32_t *places = product->places + listed->first;
    char *origin = product->origin;
    const char *values = listed->values;
    for (long i = 0, count = listed->count; i < count; i++) {
        uint64_t before = 0, value = 0;
        memcpy(&before, origin + places[i] * (long)size, size);
        memcpy(&value, values + (size_t)i * size, size);
        memcpy(origin + places[i] * (long)size, &value, size);
        differences |= before ^ value;
    }
    return differences != 0;
}

static void refresh_part(void *context, int part)
{
    Refresher *refresher = context;
    const Call *call = refresher->call;
    Listing *listing = &refresher->product->listings[part];
    bool differs = false, is_listed = true;
    Range share = even_share(refresher->count, part, refresher->parts);
    for (long run = share.begin;
         run < share.end &&
         (is_listed = list_blocks(call, listing, run_of_blocks(call, refresher->blocks_at_once, run)));
         run++) {
        Listed both[2];
        find_listed(call, &listing->job, both);
        for (const Listed *listed = both; listed < both + 2; listed++)
            differs |= call->code->AT(real_size) == 8 ? place_values(refresher->product, listed, 8)
                                                      : place_values(refresher->product, listed, 4);
    }
    refresher->failed |= !is_listed;
    refresher->differs |= differs;
}

Refreshed refresh_values(const Call *call, Product *product)
{
    const Survey *survey = &call->plan->survey;
    /* A sweep is listed by windows, and the survey counts a mirror's entries with the others. */
    bool is_bound = has_trait(call, AT(sweeps) | AT(has_mirror));
    Refresher refresher = {call, product, is_bound ? product->blocks_at_once : BLOCKS_AT_ONCE};
    refresher.count = (blocks_before_end(survey) + refresher.blocks_at_once - 1) / refresher.blocks_at_once;
    refresher.parts = parts_for(entry_count(call) * WORK_PER_ENTRY);
    product->flags_raised = flags_raised_by(refresher.parts, refresh_part, &refresher);
    Refreshed mirror = product->mirror ? refresh_values(call, product->mirror) : WAS_FRESH;
    return refresher.failed || !mirror                ? NOT_REFRESHED
           : refresher.differs || mirror == REFRESHED ? REFRESHED
                                                      : WAS_FRESH;
}
