/* Linked with the flags in compare.sh's `head_start`. In every second race the original waits until the other
   side is done, so that races are won however the threads are scheduled. The wait is relaxed, and thus hides
   nothing from the thread sanitizer. */
#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

typedef void Work(void *context, int part);

int __real___splift_run_race(void *call, void *slots);
void __real___splift_team_run(int parts, Work *work, void *context);

typedef struct {
    Work *work;
    void *context;
    atomic_int busy;
} Race;

static _Thread_local bool is_rigged;

int __wrap___splift_run_race(void *call, void *slots)
{
    static int races;
    is_rigged = races++ % 2 == 0;
    int result = __real___splift_run_race(call, slots);
    is_rigged = false;
    return result;
}

/* The wait has a limit, as a worker that is just falling asleep may miss a job. */
static void take_side(void *context, int part)
{
    Race *race = context;
    int error = errno;
    for (int naps = 0; !part && naps < 5000 && atomic_load_explicit(&race->busy, memory_order_relaxed);
         naps++)
        usleep(200);
    errno = error;
    race->work(race->context, part);
    atomic_fetch_sub_explicit(&race->busy, 1, memory_order_relaxed);
}

void __wrap___splift_team_run(int parts, Work *work, void *context)
{
    bool is_race = is_rigged;
    is_rigged = false;
    if (is_race)
        __real___splift_team_run(parts, take_side, &(Race){work, context, parts - 1});
    else
        __real___splift_team_run(parts, work, context);
}
