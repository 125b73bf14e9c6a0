/* One call of a replaced loop, and what is kept from call to call. */
#pragma once

#include "runtime/splift.h"
#include "runtime/validity/watch.h"

/* The public header's names, without their prefix. */
#define AT(name) __splift_##name

typedef __splift_slot Slot;
typedef __splift_job Job;
typedef __splift_code Code;
typedef __splift_access Access;

enum {
    MAX_SLOTS = AT(max_slots),
    MAX_ACCESSES = AT(max_accesses),
    MAX_SUMS = AT(max_sums),
    MAX_GROUPS = AT(max_groups)
};

typedef struct {
    long work, entries, events;
} Counts;

/* The bytes that one access touches: relative to its base, or absolute if it roams. */
typedef struct {
    Range *ranges;
    long count, capacity;
    long base; /* when it was surveyed */
} Reach;

typedef struct Tape Tape;

/* What a walk over the loop's addresses found, block by block. */
typedef struct {
    long block_size, block_count;
    long end;       /* the iterations from here on are left to the serial loop */
    Counts *before; /* each block, and the end */
    Slot *states;   /* the running variables before each block and the end, if there are any */
    Range *hulls;   /* of each group in each block, relative to the group's base */
    Reach reach[MAX_ACCESSES];
    Tape *tape;
    bool is_partial;
} Survey;

typedef struct {
    long window_size, window_count;
    int *rows; /* by window, then level */
    Task *tasks;
    int *first_task; /* of each window, and the end */
    int *next_task;  /* of each window, while it runs */
    bool has_strips;
} Levels;

enum { LEVELS_PER_STRIP = 4096 };

typedef enum { SCHEDULE_NONE, SCHEDULE_RANGES, SCHEDULE_OWNERS, SCHEDULE_LEVELS } ScheduleKind;

/* Consecutive blocks that the same owners run. The masks have a bit for each owner. */
typedef struct {
    Range blocks;
    uint64_t owners, filtering; /* the latter store only to their own part */
} Stint;

typedef struct {
    ScheduleKind kind;
    int owner_count;
    Range *owned; /* of each group by each owner */
    Stint *stintes;
    long stint_count;
    Levels levels;
    bool is_impossible;
    bool is_futile; /* every owner would run nearly the whole loop */
} Schedule;

typedef struct Product Product;

/* When something was last known to be unchanged, by the clock of one thread's notes. */
typedef struct {
    const void *thread;
    long time;
} Stamp;

/* The inputs that a survey or a packed matrix was made from. */
typedef struct {
    unsigned role; /* pattern or matrix */
    Slot slots[MAX_SLOTS], cells[MAX_ACCESSES];
    Range *ranges;
    long range_count;
    Watch *watch;
    Stamp stamp;
    bool is_provable;
    bool watch_has_served, needs_no_watch; /* where the proof knew nothing; as the last one did not */
} Inputs;

typedef enum {
    WAY_ORIGINAL,
    WAY_SCHEDULED,
    WAY_PACKED,
    WAY_ALONE /* the best of those two, on one thread */,
    WAY_COUNT
} Way;

typedef struct {
    double best[WAY_COUNT]; /* seconds */
    int samples[WAY_COUNT], owed[WAY_COUNT];
    bool is_presumed; /* to repay its survey, as the site's last plan did */
    long calls, rest, steady_calls, packing_wait, next_review;
    bool packs_at_once; /* as the last values lasted long enough */
    double gain;        /* over the original, since the survey */
} Tuning;

/* All that is known of one matrix, or one index vector, at one site. */
typedef struct {
    long trips, fingerprint, last_use;
    bool is_surveyed;
    Inputs pattern, matrix;
    Survey survey;
    Schedule schedule;
    Product *product;
    Product *stale; /* instead, while it awaits new values */
    bool is_unpackable, values_change;
    Tuning tuning;
} Plan;

typedef struct {
    long calls, fast, packed, tests, inspections, refreshes, races, races_won;
    long away, moved;     /* calls that a back end ran, and bytes of vectors that it copied */
    atomic_long declined; /* calls that found the runtime busy */
    double seconds;
    const char *why; /* the original ran last time */
} Statistics;

typedef struct {
    long calls, next;
    double pace[2]; /* iterations in a second: replaced, and as written */
    bool prefers_original;
} Trial;

enum { PLANS_PER_SITE = 12, SIZE_CLASSES = 8 };

typedef struct Site Site;

struct Site {
    Site *next;
    char *file, *concept; /* copies, as the code may be unloaded */
    int line;
    Statistics statistics;
    Plan *plans[PLANS_PER_SITE];
    Trial trials[SIZE_CLASSES];
    double seconds_per_trip; /* of the original */
    double debt;             /* seconds that speculation has lost, and not yet won back */
    bool plans_repay, test_failed;
    bool has_packed_in_vain; /* its last copy has yet to repay what it cost */
    long least_trips, rest, next_rest;
};

typedef struct {
    Site *site;
    const Code *code;
    Plan *plan; /* null for a loop that needs no survey */
    long trips;
    long begin, end;          /* the iterations that run on the runtime */
    Slot slots[MAX_SLOTS];    /* as they are after the loop's first clause */
    long first[MAX_ACCESSES]; /* address of each affine access */
    long stride[MAX_ACCESSES];
    long base[MAX_ACCESSES]; /* of each surveyed access */
    Trial *trial;            /* if the call is timed for one */
    UserState user;
    bool is_alone;
    bool awaits_verdict; /* its results are set aside, to be compared with the original's */
} Call;

static inline unsigned flags_of(const Call *call, int access)
{
    return call->code->AT(accesses)[access].AT(flags);
}

static inline long size_of(const Call *call, int access)
{
    return call->code->AT(accesses)[access].AT(size);
}

static inline bool has_trait(const Call *call, int trait)
{
    return (call->code->AT(traits) & trait) != 0;
}

static inline const __splift_sweep *sweep_of(const Call *call)
{
    return &((const __splift_sweeping_code *)call->code)->AT(chain);
}

/* A sweep that only its packed form can run by levels, as they leave an element's updates unordered. */
static inline bool is_by_columns(const Call *call)
{
    return has_trait(call, AT(sweeps)) && call->code->AT(product) == AT(scatters);
}

/* The version for this processor. */
static inline __splift_function *tuned(__splift_function *const versions[3])
{
    return versions[settings.isa] ? versions[settings.isa] : versions[ISA_PORTABLE];
}

/* decide.c. Returns null if the call is done, or why the original must run. */
const char *run_call(Call *call, Slot *slots) PRIVATE(run_call);
const char *test_after_survey(Call *call) PRIVATE(test_after_survey);

/* tuning.c */
void note_original_time(Site *site, Plan *plan, double seconds) PRIVATE(note_original_time);
void account_for_gain(Site *site, Plan *plan, double gain) PRIVATE(account_for_gain);
void account_for_failed_test(Plan *plan, double seconds) PRIVATE(account_for_failed_test);
bool is_resting(Call *call) PRIVATE(is_resting);
Way choose_way(Call *call) PRIVATE(choose_way);
bool is_time_to_pack(const Call *call) PRIVATE(is_time_to_pack);
void record_time(Site *site, Plan *plan, Way way, double seconds, double preparation) PRIVATE(record_time);
void account_for_lost_pattern(Plan *plan) PRIVATE(account_for_lost_pattern);
void account_for_lost_matrix(Plan *plan) PRIVATE(account_for_lost_matrix);
int threads_for(long work) PRIVATE(threads_for);
int parts_for(long work) PRIVATE(parts_for); /* the same, or 1 while the program is faster so */

/* trials.c */
bool trial_wants_original(Call *call) PRIVATE(trial_wants_original);
void trial_note_time(const Call *call, bool is_original, double seconds) PRIVATE(trial_note_time);

/* pace.c */
void pace_note_call(long trips) PRIVATE(pace_note_call);
bool pace_wants_team(void) PRIVATE(pace_wants_team);

/* overlap.c */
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
long blocks_before_end(const Survey *survey) PRIVATE(blocks_before_end);
Job job_for_blocks(const Call *call, long from, long to, Slot *state) PRIVATE(job_for_blocks);

/* plans.c */
Plan *plan_for(Call *call) PRIVATE(plan_for);
void plan_drop_survey(Plan *plan) PRIVATE(plan_drop_survey);
void plan_drop_values(Plan *plan) PRIVATE(plan_drop_values);
bool plan_pack(Call *call) PRIVATE(plan_pack);
void plans_make_room(Site *sites) PRIVATE(plans_make_room);
bool inputs_record(Call *call, Inputs *inputs) PRIVATE(inputs_record); /* whether a change can be seen */
bool inputs_are_unchanged(Call *call, Inputs *inputs) PRIVATE(inputs_are_unchanged);

/* schedule.c, ownership.c, injective.c, levels.c, pipeline.c */
bool schedule_build(Call *call) PRIVATE(schedule_build);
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

/* product_build.c, refresh.c, product_run.c */
Product *product_build(Call *call, bool will_be_refreshed) PRIVATE(product_build);
bool product_is_refreshable(const Product *product) PRIVATE(product_is_refreshable);
typedef enum { NOT_REFRESHED, REFRESHED, WAS_FRESH } Refreshed;
Refreshed refresh_values(const Call *call, Product *product) PRIVATE(refresh_values);
void product_free(Product *product) PRIVATE(product_free);
long product_base(const Call *call, unsigned flag) PRIVATE(product_base);
bool run_product(Call *call) PRIVATE(run_product);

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

/* trust.c */
Stamp trust_now(void) PRIVATE(trust_now);
typedef enum { KNOWN_UNTOUCHED, KNOWN_WRITTEN, NOT_KNOWN } Knowledge;
Knowledge trust_knows(Stamp stamp, const Range *ranges, long count) PRIVATE(trust_knows);
void trust_note_write(Range range, void *unused) PRIVATE(trust_note_write);
bool trust_knows_distinct(Range indices, long size, Range *values) PRIVATE(trust_knows_distinct);

/* statistics.c */
void statistics_write(const Site *sites) PRIVATE(statistics_write);
