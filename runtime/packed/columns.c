/* Turns a solve by columns into one by rows. Each element gets the same updates in the same order, provided
   that all come before its own iteration. */
#include "runtime/packed/packed.h"
#include "runtime/packed/product.h"
#include "runtime/schedule/schedule.h"

#include <string.h>

enum { BLOCKS_AT_ONCE = 8 };

/* Counts each row's entries, or puts them in their places. */
static bool take_columns(const Call *call, const Job *job, const int *places, Transposed *rows, bool counts)
{
    int target = sweep_of(call)->AT(target), shift = __builtin_ctz((unsigned)call->code->AT(real_size));
    size_t size = (size_t)call->code->AT(real_size),
           width = (size_t)sweep_of(call)->AT(constant_count) * size;
    long step = sweep_step(call), origin = product_base(call, AT(operand)) + rows->operand_offset, entry = 0;
    for (long j = job->AT(lo); j < job->AT(hi); j++) {
        int32_t column = (int32_t)((call->first[target] + j * call->stride[target] - origin) >> shift);
        for (long end = entry + job->AT(lengths)[j - job->AT(lo)]; entry < end; entry++) {
            long distance = job->AT(targets)[entry] - call->first[target], row = (distance >> shift) * step;
            if (row <= j || row >= call->plan->survey.end || distance & (long)(size - 1))
                return false;
            long at = rows->first[places[row] + 1 + counts]++;
            if (counts)
                continue;
            rows->columns[at] = column;
            copy_real(rows->values, at, job->AT(values), entry, (int)size);
        }
        if (!counts)
            memcpy(rows->constants + (size_t)places[j] * width,
                   (char *)job->AT(terms)[0] + (size_t)(j - job->AT(lo)) * width, width);
    }
    return true;
}

static bool take_all(const Call *call, const int *places, Transposed *rows, bool counts)
{
    Listing listing = {0};
    bool is_taken = true;
    for (long run = 0; is_taken && run * BLOCKS_AT_ONCE < blocks_before_end(&call->plan->survey); run++) {
        is_taken = list_blocks(call, &listing, run_of_blocks(call, BLOCKS_AT_ONCE, run));
        if (is_taken && rows->holds_numbers)
            refresh_number(call, &listing.job);
        is_taken = is_taken && take_columns(call, &listing.job, places, rows, counts);
    }
    listing_release(&listing);
    return is_taken;
}

bool columns_transpose(const Call *call, Transposed *rows)
{
    const Survey *survey = &call->plan->survey;
    long entries = survey->before[blocks_before_end(survey)].entries, size = call->code->AT(real_size);
    int *places = GET(int, survey->end);
    rows->first = GET_ZEROED(long, survey->end + 2);
    rows->columns = GET(int32_t, entries);
    rows->values = GET(char, entries *size);
    rows->constants = GET(char, survey->end *sweep_of(call)->AT(constant_count) * size);
    bool is_done = places && rows->first && rows->columns && rows->values && rows->constants;
    for (long at = 0; is_done && at < survey->end; at++)
        places[call->plan->schedule.levels.rows[at]] = (int)at;
    is_done = is_done && take_all(call, places, rows, true);
    for (long at = 1; is_done && at <= survey->end; at++)
        rows->first[at + 1] += rows->first[at];
    is_done = is_done && take_all(call, places, rows, false);
    memory_put(places);
    return is_done;
}

void columns_release(Transposed *rows)
{
    memory_put(rows->first);
    memory_put(rows->columns);
    memory_put(rows->values);
    memory_put(rows->constants);
}
