/* Maps the pages of a long vector that a loop is the first to write. Left to the loop, each page would cost a
   fault, and one that it reads first would cost two and interrupt the other cores. */
#include "runtime/schedule/schedule.h"

#include <sys/mman.h>

enum { LEAST_BYTES = 4 << 20 };

typedef struct {
    Range pages;
    int parts;
} Vector;

static void map_part(void *context, int part)
{
    const Vector *vector = context;
    Range share = even_share((vector->pages.end - vector->pages.begin) / PAGE, part, vector->parts);
    memory_populate((char *)vector->pages.begin + share.begin * PAGE,
                    (size_t)(share.end - share.begin) * PAGE);
}

static bool is_fresh(Range pages)
{
    unsigned char is_resident;
    return mincore((char *)((pages.begin + pages.end) / 2 & -PAGE), PAGE, &is_resident) == 0 &&
           !(is_resident & 1);
}

void map_fresh_outputs(const Call *call)
{
    static const unsigned ALWAYS_WRITTEN = AT(writes) | AT(affine) | AT(certain);
    for (int k = 0; k < call->code->AT(access_count); k++) {
        if ((flags_of(call, k) & ALWAYS_WRITTEN) != ALWAYS_WRITTEN || call->stride[k] != size_of(call, k) ||
            call->end * size_of(call, k) < LEAST_BYTES)
            continue;
        Vector vector = {pages_within((Range){call->first[k], call->first[k] + call->end * size_of(call, k)}),
                         parts_for(call->end)};
        /* Pages that have only been read are copied here, where the workers soon sleep undisturbed. */
        if (is_fresh(vector.pages))
            team_run(vector.parts, map_part, &vector);
        else if (!call->site->statistics.fast)
            map_part(&(Vector){vector.pages, 1}, 0);
    }
}
