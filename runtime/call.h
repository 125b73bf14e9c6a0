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
    Stint *stints;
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
