/* What to do with a call, and what came of it. */
#pragma once

#include "runtime/call.h"

/* decide.c. Returns null if the call is done, or why the original must run. */
const char *run_call(Call *call, Slot *slots) PRIVATE(run_call);

/* tuning.c */
void note_original_time(Site *site, Plan *plan, double seconds) PRIVATE(note_original_time);
void account_for_gain(Site *site, Plan *plan, double gain) PRIVATE(account_for_gain);
void account_for_failed_test(Plan *plan, double seconds) PRIVATE(account_for_failed_test);
bool is_resting(Call *call) PRIVATE(is_resting);
bool rests_before_tracing(const Call *call) PRIVATE(rests_before_tracing);
Way choose_way(Call *call) PRIVATE(choose_way);
bool is_time_to_pack(const Call *call) PRIVATE(is_time_to_pack);
void record_time(Site *site, Plan *plan, Way way, double seconds, double preparation) PRIVATE(record_time);
void account_for_lost_pattern(Plan *plan) PRIVATE(account_for_lost_pattern);
void account_for_lost_matrix(Plan *plan) PRIVATE(account_for_lost_matrix);

/* trials.c */
bool trial_wants_original(Call *call) PRIVATE(trial_wants_original);
void trial_note_time(const Call *call, bool is_original, double seconds) PRIVATE(trial_note_time);

/* race.c. Runs the original until the survey and the tests, made meanwhile, allow the rest to run in
 * parallel. */
typedef enum { RACE_NOT_HELD, RACE_LOST, RACE_WON } RaceResult;
RaceResult run_race(Call *call, Slot *slots) PRIVATE(run_race);
void race_resume_original(Call *call, Slot *slots) PRIVATE(race_resume_original);

/* dense/nest.c. The test gives null, or why the original must run, and leaves in `trips` a number that is too
 * small. The run fails only before it writes. */
const char *dense_test(Call *call) PRIVATE(dense_test);
bool dense_run(Call *call) PRIVATE(dense_run);
void dense_visit_writes(void (*visit)(Range range, void *context), void *context) PRIVATE(dense_visit_writes);

/* verify.c */
bool verify_save(const Call *call) PRIVATE(verify_save);
void verify_take_back(const Call *call) PRIVATE(verify_take_back);
void verify_compare(const Site *site, const Code *code, const Slot *results) PRIVATE(verify_compare);

/* statistics.c */
void statistics_write(const Site *sites) PRIVATE(statistics_write);
