/* A work array of reals that carries nothing from one iteration to the next. Each thread works in a copy. */
#include "runtime/schedule/aside.h"

#include <sched.h>
#include <string.h>

static struct {
    const Workspace *workspace;
    char *original;
    long size;
    int count;
    struct {
        _Alignas(64) atomic_bool is_taken;
    } seats[MAX_PARTS];
} shared;

/* A thread comes back to the copy that its cache holds. */
static _Thread_local int own_seat;

bool workspace_begin(const Call *call)
{
    Workspace *workspace = &call->plan->survey.tape->workspace;
    size_t bytes = (size_t)(workspace->hull.end - workspace->hull.begin);
    int wanted = team_size(), count = 0;
    while (count < wanted &&
           (workspace->copies[count] || (workspace->copies[count] = memory_get_zeroed(bytes))))
        count++;
    shared.workspace = workspace;
    shared.original = (char *)call->base[workspace->access] + workspace->hull.begin;
    shared.size = size_of(call, workspace->access);
    shared.count = count;
    return count > 0;
}

long __splift_take_copy(void)
{
    for (int tries = 1;; tries++, own_seat++) {
        own_seat %= shared.count;
        if (!atomic_exchange(&shared.seats[own_seat].is_taken, true))
            return (long)shared.workspace->copies[own_seat] - (long)shared.original;
        if (tries > shared.count)
            sched_yield();
    }
}

void __splift_give_copy(void)
{
    atomic_store_explicit(&shared.seats[own_seat].is_taken, false, memory_order_release);
}

/* Several owners may run one iteration, and then store the same. */
void __splift_hand_back(long iteration, long shift)
{
    const Workspace *workspace = shared.workspace;
    if (!workspace->first)
        return;
    for (int i = workspace->first[iteration]; i < workspace->first[iteration + 1]; i++) {
        char *place = shared.original + workspace->places[i] * shared.size;
        long copy = (long)place + shift;
        if (shared.size == sizeof(double))
            __atomic_store_n((__splift_any_u64 *)place, *(const __splift_any_u64 *)copy, __ATOMIC_RELAXED);
        else
            __atomic_store_n((__splift_any_u32 *)place, *(const __splift_any_u32 *)copy, __ATOMIC_RELAXED);
    }
}
