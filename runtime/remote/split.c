/* Deals rows out to the places. Vectors follow the matrix that has their length, so that they need not move.
 */
#include "runtime/remote/remote.h"

enum { REMEMBERED = 4, ALIGNMENT = 16, NEARLY = 64 };

static Split remembered[REMEMBERED];
static int next_to_forget;

static long rows_in(const Split *split)
{
    return split->bounds[split->count];
}

void split_units(Split *split, long units, int distribution, WorkBefore *before, const void *context)
{
    bool weighs = before && distribution == AT(by_work);
    split->count = worker_count() * (distribution == AT(in_turns) ? PIECES_IN_TURN : 1);
    for (int piece = 0; piece < split->count; piece++) {
        long low = weighs ? 0 : units * piece / split->count;
        for (long high = units; weighs && low < high;)
            if (before(context, (low + high) / 2) < before(context, units) * piece / split->count)
                low = (low + high) / 2 + 1;
            else
                high = (low + high) / 2;
        split->bounds[piece] = low;
    }
    split->bounds[split->count] = units;
}

static Split *remembered_for(long rows)
{
    for (Split *split = remembered; split < remembered + REMEMBERED; split++)
        if (split->count && __builtin_labs(rows_in(split) - rows) <= rows / NEARLY + 1)
            return split;
    return NULL;
}

void split_remember(const Split *split)
{
    Split *old = remembered_for(rows_in(split));
    *(old ? old : &remembered[next_to_forget++ % REMEMBERED]) = *split;
}

void split_like_matrix(Split *split, long rows)
{
    const Split *model = remembered_for(rows);
    if (!model)
        split_units(split, rows, AT(by_height), NULL, NULL);
    split->count = model ? model->count : split->count;
    for (int piece = 0; piece < split->count; piece++)
        split->bounds[piece] =
            model ? MIN(model->bounds[piece], rows) : split->bounds[piece] / ALIGNMENT * ALIGNMENT;
    split->bounds[split->count] = rows;
}
