/* Kessler's race. One thread runs the loop as written while the others survey it, test it and build its
   schedule. If the loop ends first it stops them, and a wrong guess has cost nothing. If they end first they
   stop it at the next boundary, and the team runs the iterations that remain.

   As the winners take over rather than start again, nothing is computed twice, and no output needs a snapshot
   or a commit; that holds for loops that update in place as well. Only loops that store nothing but
   floating-point numbers race, since the survey reads integers and pointers meanwhile. */
#include "runtime/policy.h"
#include "runtime/schedule/schedule.h"

#include <limits.h>
#include <string.h>

enum { BLOCKS_BETWEEN_POLLS = 8 };

typedef struct {
    Call *call;
    Surveyor *surveyor;
    Slot *slots;
    long poll, iterations_done;
    atomic_bool has_ended;
    atomic_long boundary; /* nonzero once the speculation has passed its tests */
} Race;

/* Nothing shared is written until the end, as each write would wait for the other core. */
static void run_original(Race *race)
{
    Call *call = race->call;
    long done = 0, poll = race->poll, trips = call->trips;
    Job job = {.AT(flag) = true, .AT(hi) = poll};
    restore_user_state(call->user);
    for (;; job.AT(flag) = false) {
        job.AT(work) = MIN(job.AT(hi), trips - done);
        call->code->AT(serial)(race->slots, &job);
        done += job.AT(hi);
        long boundary = race->boundary;
        if (job.AT(result) || (boundary && done % boundary == 0 && done < trips))
            break;
        job.AT(hi) = boundary ? boundary - done % boundary : poll;
    }
    call->user = user_state();
    race->iterations_done = done;
    race->has_ended = job.AT(result);
}

static void speculate(Race *race, int thread)
{
    Call *call = race->call;
    if (!survey_take_part(race->surveyor, thread, &race->has_ended) || !survey_end(race->surveyor) ||
        race->has_ended || test_after_survey(call))
        return;
    const Schedule *schedule = &call->plan->schedule;
    race->boundary =
        schedule->kind == SCHEDULE_LEVELS ? schedule->levels.window_size : call->plan->survey.block_size;
}

static void take_side(void *race, int part)
{
    if (part == 0)
        run_original(race);
    else
        speculate(race, part - 1);
}

RaceResult run_race(Call *call, Slot *slots)
{
    int threads = team_size();
    Race race = {
        .call = call, .slots = slots, .surveyor = threads > 1 ? survey_begin(call, threads - 1) : NULL};
    if (!race.surveyor)
        return RACE_NOT_HELD;
    race.poll = call->plan->survey.block_size * BLOCKS_BETWEEN_POLLS;
    team_run(threads, take_side, &race);
    call->begin = race.iterations_done;
    return race.has_ended ? RACE_LOST : RACE_WON;
}

void race_resume_original(Call *call, Slot *slots)
{
    restore_user_state(call->user);
    call->code->AT(serial)(slots, &(Job){.AT(hi) = LONG_MAX});
    call->user = user_state();
}
