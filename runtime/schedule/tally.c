/* The sums of a relaxation whose sweep the packed kernel has made. Their terms are worked out afterwards. */
#include "runtime/schedule/aside.h"
#include "runtime/schedule/schedule.h"

#include <string.h>

enum { STEP = 1024 };

typedef struct {
    Call *call;
    Sums *sums;
    int parts;
    char *vector;
} Tally;

static Tally tally;

static void keep_old(void *context, int part)
{
    (void)context;
    long size = tally.call->code->AT(real_size);
    Range share = even_share(tally.call->end, part, tally.parts);
    char *first = tally.vector + share.begin * size;
    memcpy((char *)((long)first + aside.AT(to_old)), first, (size_t)((share.end - share.begin) * size));
}

bool tally_begin(Call *call, int parts)
{
    static Buffer space;
    long bytes = call->end * call->code->AT(real_size), work[MAX_PARTS];
    char *copies = buffer_reserve(&space, 2 * (size_t)bytes);
    tally = (Tally){call, NULL, parts, swept_vector(call)};
    for (int part = 0; part < parts; part++) {
        Range share = even_share(call->end, part, parts);
        work[part] = share.end - share.begin;
    }
    if (!copies || !(tally.sums = sums_begin(call, parts, work, STEP)))
        return false;
    aside.AT(to_old) = (long)copies - (long)tally.vector;
    aside.AT(to_kept) = aside.AT(to_old) + bytes;
    if (has_trait(call, AT(keeps_old)))
        team_run(parts, keep_old, NULL);
    return true;
}

static void add_part(void *context, int part)
{
    (void)context;
    Range share = even_share(tally.call->end, part, tally.parts);
    for (long at = share.begin; at < share.end; at += STEP) {
        Job job = {.AT(lo) = at, .AT(hi) = MIN(at + STEP, share.end)};
        sums_prepare(tally.sums, part, &job);
        tuned(tally.call->code->AT(finish))(tally.call->slots, &job);
        sums_collect(tally.sums, part, &job);
    }
    sums_end_part(tally.sums, part);
}

void tally_end(Call *call)
{
    team_run(tally.parts, add_part, NULL);
    sums_end(tally.sums, call);
    aside.AT(terms)[0] = NULL;
}
