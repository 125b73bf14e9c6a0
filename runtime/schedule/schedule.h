/* Inspects a loop's addresses, and runs the user's own statements on threads. */
#pragma once

#include "runtime/call.h"

/* overlap.c */
#define OVERLAP "arrays overlap"
bool probe_addresses(Call *call) PRIVATE(probe_addresses);
long base_of(Call *call, int access) PRIVATE(base_of);
long group_base(const Call *call, int group) PRIVATE(group_base);
bool accesses_are_disjoint(const Call *call) PRIVATE(accesses_are_disjoint);

/* Calls `visit` on the absolute ranges of every access that has one of `flags`. */
void visit_ranges(const Call *call, unsigned flags, void (*visit)(Range range, void *context), void *context)
    PRIVATE(visit_ranges);

/* survey.c. Any number of threads may take part in one survey; the last to return from it gets true. */
typedef struct Surveyor Surveyor;
Surveyor *survey_begin(Call *call, int threads) PRIVATE(survey_begin);
bool survey_take_part(Surveyor *surveyor, int thread, const atomic_bool *stop) PRIVATE(survey_take_part);
bool survey_end(Surveyor *surveyor) PRIVATE(survey_end); /* whether the plan now has a survey */
bool survey_now(Call *call) PRIVATE(survey_now);
bool survey_from_fact(Call *call) PRIVATE(survey_from_fact);
void survey_release(Survey *survey) PRIVATE(survey_release);
long block_start(const Call *call, long block) PRIVATE(block_start);
long block_at_share(const Survey *survey, long from, long to, int part, int parts) PRIVATE(block_at_share);
long first_block(const Call *call) PRIVATE(first_block); /* that a race has left */
long blocks_before_end(const Survey *survey) PRIVATE(blocks_before_end);
Job job_for_blocks(const Call *call, long from, long to, Slot *state) PRIVATE(job_for_blocks);

/* schedule.c, ownership.c, injective.c, levels.c, pipeline.c */
/* Returns null once the plan has a schedule that this call may use, or else why not. */
const char *test_after_survey(Call *call) PRIVATE(test_after_survey);
void schedule_release(Schedule *schedule) PRIVATE(schedule_release);
Range group_hull(const Call *call, int group) PRIVATE(group_hull);
/* Returns the work of all owners together, as a multiple of the loop's; or -1 if memory ran out. */
double divide_among_owners(const Call *call, Schedule *schedule) PRIVATE(divide_among_owners);
bool are_distinct(const long *values, long count, int parts) PRIVATE(are_distinct);
bool levels_build(Call *call, Levels *levels) PRIVATE(levels_build);
void levels_release(Levels *levels) PRIVATE(levels_release);
typedef void TaskWork(void *context, long window, Range tasks, int part);
int levels_parts(const Call *call) PRIVATE(levels_parts);
void levels_run(const Call *call, int parts, TaskWork *work, void *context) PRIVATE(levels_run);

/* execute.c. These fail only before anything of the user's is written. */
bool run_scheduled(Call *call) PRIVATE(run_scheduled);
void finish_loop(Call *call) PRIVATE(finish_loop);

/* sums.c: a loop's running sums, handed from part to part. */
typedef struct Sums Sums;
Sums *sums_begin(Call *call, int parts, const long *work, long most_at_once) PRIVATE(sums_begin);
void sums_prepare(Sums *sums, int part, Job *job) PRIVATE(sums_prepare);
void sums_collect(Sums *sums, int part, const Job *job) PRIVATE(sums_collect);
void sums_end_part(Sums *sums, int part) PRIVATE(sums_end_part);
/* For pieces that any part may take, in their order. `work` was then the most in one. */
void sums_end_piece(Sums *sums, int part, long piece) PRIVATE(sums_end_piece);
void sums_end(const Sums *sums, Call *call) PRIVATE(sums_end);
int sum_slots(const Code *code, int slots[MAX_SUMS]) PRIVATE(sum_slots);
void sum_add(const Code *code, int slot, Slot *sum, const void *terms, const void *end) PRIVATE(sum_add);

/* aside.c: sums in a loop that runs by levels, and work arrays. `begin` and `end` stand around a run. */
void aside_attach(Call *call) PRIVATE(aside_attach);
bool aside_begin(Call *call) PRIVATE(aside_begin);
bool aside_end(Call *call) PRIVATE(aside_end);   /* or it has undone the run */
bool tape_holds(Call *call) PRIVATE(tape_holds); /* and makes it the one that is played */

/* tape.c. These stand around a survey, and return whether it may go on, or stands. */
bool tape_begin(Call *call) PRIVATE(tape_begin);
bool tape_end(Call *call, bool is_complete) PRIVATE(tape_end);
void tape_free(Tape *tape) PRIVATE(tape_free);

/* fresh.c */
void map_fresh_outputs(const Call *call) PRIVATE(map_fresh_outputs);

/* owners.c, search.c */
bool run_by_owners(Call *call) PRIVATE(run_by_owners);
bool run_search(Call *call) PRIVATE(run_search);
