/* Searches for an extreme. Each part finds its own winner, starting from the loop's first values; the winners
   then meet in order under the user's own comparison, which settles ties as the original does. */
#include "runtime/schedule/schedule.h"

#include <string.h>

typedef struct {
    Call *call;
    int parts;
    long winners[MAX_PARTS];
    atomic_bool met_nan; /* under a comparison that takes one, after which history matters */
} Search;

static long search_range(Search *search, long lo, long hi, Slot *state)
{
    Job job = {.AT(lo) = lo, .AT(hi) = hi, .AT(state) = state, .AT(result) = -1};
    tuned(search->call->code->AT(range))(search->call->slots, &job);
    if (job.AT(flag))
        search->met_nan = true;
    return job.AT(result);
}

static void search_part(void *context, int part)
{
    Search *search = context;
    const Call *call = search->call;
    Slot state[MAX_SLOTS];
    memcpy(state, call->slots, (size_t)call->code->AT(slot_count) * sizeof *state);
    Range share = even_share(call->end, part, search->parts);
    search->winners[part] = search_range(search, share.begin, share.end, state);
}

bool run_search(Call *call)
{
    Search search = {.call = call, .parts = parts_for(call->end * 4)};
    team_run(search.parts, search_part, &search);
    for (int part = 0; part < search.parts && !search.met_nan; part++)
        if (search.winners[part] >= 0)
            search_range(&search, search.winners[part], search.winners[part] + 1, call->slots);
    return !search.met_nan;
}
