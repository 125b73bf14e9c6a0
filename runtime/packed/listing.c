#include "runtime/packed/listing.h"
#include "runtime/schedule/schedule.h"

static bool list(const Call *call, Listing *listing, long most)
{
    Job *job = &listing->job;
    long iterations = job->AT(hi) - job->AT(lo),
         targets = call->code->AT(product) == AT(scatters) || listing->takes_mirror ? most : 0,
         constants = iterations * constants_per_row(call);
    job->AT(terms)[0] = buffer_reserve(&listing->constants, (size_t)(constants * call->code->AT(real_size)));
    job->AT(values) = buffer_reserve(&listing->values, (size_t)(most * call->code->AT(real_size)));
    job->AT(sources) = buffer_reserve(&listing->sources, (size_t)most * sizeof(long));
    job->AT(targets) = buffer_reserve(&listing->targets, (size_t)targets * sizeof(long));
    job->AT(lengths) = buffer_reserve(&listing->lengths, (size_t)iterations * sizeof(int));
    if (!job->AT(values) || !job->AT(sources) || !job->AT(targets) || !job->AT(lengths) ||
        !job->AT(terms)[0] || most > MOST_ELEMENTS)
        return false;
    job->AT(work) = listing->takes_mirror;
    call->code->AT(list)((Slot *)call->slots, job);
    return !job->AT(flag);
}

bool list_blocks(const Call *call, Listing *listing, Range blocks)
{
    const Survey *survey = &call->plan->survey;
    Slot state[MAX_SLOTS];
    listing->job = job_for_blocks(call, blocks.begin, blocks.end, state);
    listing->job.AT(rows) = is_by_columns(call) ? NULL : call->plan->schedule.levels.rows;
    bool is_listed =
        list(call, listing, survey->before[blocks.end].entries - survey->before[blocks.begin].entries);
    listing->job.AT(state) = NULL;
    return is_listed;
}

/* There are no more entries than in the blocks that the task's rows lie in. */
bool list_task(const Call *call, Listing *listing, const Task *task)
{
    const Survey *survey = &call->plan->survey;
    const int *rows = call->plan->schedule.levels.rows;
    long most = 0;
    for (long i = task->begin, previous = -1; i < task->end; previous = rows[i++] / survey->block_size) {
        long block = rows[i] / survey->block_size;
        most += block == previous ? 0 : survey->before[block + 1].entries - survey->before[block].entries;
    }
    listing->job = (Job){.AT(lo) = task->begin, .AT(hi) = task->end, .AT(rows) = rows, .AT(result) = true};
    return list(call, listing, most);
}

void listing_release(Listing *listing)
{
    buffer_release(&listing->values);
    buffer_release(&listing->sources);
    buffer_release(&listing->targets);
    buffer_release(&listing->lengths);
    buffer_release(&listing->constants);
}

Range run_of_blocks(const Call *call, long length, long number)
{
    return (Range){number * length, MIN((number + 1) * length, blocks_before_end(&call->plan->survey))};
}
