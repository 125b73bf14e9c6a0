/* Settings, memory, the clock and the team of threads. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The library is linked statically into programs that may own any plain name. */
#define PRIVATE(name) __asm__("__splift_" #name)

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* From `begin` up to `end`. */
typedef struct {
    long begin, end;
} Range;

static inline bool range_is_empty(Range range)
{
    return range.begin >= range.end;
}

static inline void range_widen(Range *hull, Range range)
{
    *hull = range_is_empty(*hull) ? range : (Range){MIN(hull->begin, range.begin), MAX(hull->end, range.end)};
}

/* One of `parts` nearly equal shares of the numbers below `count`. */
static inline Range even_share(long count, int part, int parts)
{
    return (Range){count * part / parts, count * (part + 1) / parts};
}

typedef enum { POLICY_AUTO, POLICY_ORIGINAL, POLICY_TEST, POLICY_RACE, POLICY_VERIFY } Policy;
typedef enum { ISA_PORTABLE, ISA_AVX2, ISA_AVX512 } Isa;

typedef struct {
    Policy policy;
    Isa isa;
    bool tracks_pages;
    const char *statistics; /* a path, or null */
    size_t budget;          /* bytes */
} Settings;

extern Settings settings PRIVATE(settings);
void settings_read(void) PRIVATE(settings_read);

double now(void) PRIVATE(now); /* seconds */

/* Aligned to a cache line and not cleared. Null if there is none, or the budget is spent. */
void *memory_get(size_t bytes) PRIVATE(memory_get);
void *memory_get_zeroed(size_t bytes) PRIVATE(memory_get_zeroed);
void *memory_get_with_team(size_t bytes, int parts) PRIVATE(memory_get_with_team); /* which maps its pages */
void memory_populate(void *pages, size_t bytes) PRIVATE(memory_populate);
void memory_put(void *memory) PRIVATE(memory_put);
void memory_discard(char *begin, const char *end)
    PRIVATE(memory_discard);                                       /* the contents, of a part of a piece */
void memory_prefer_huge(void *memory) PRIVATE(memory_prefer_huge); /* before it is first written */
size_t memory_in_use(void) PRIVATE(memory_in_use);
#define GET(Type, count) ((Type *)memory_get((size_t)(count) * sizeof(Type)))
#define GET_ZEROED(Type, count) ((Type *)memory_get_zeroed((size_t)(count) * sizeof(Type)))

/* Space that is kept from call to call. Growing it loses its contents. */
typedef struct {
    void *memory;
    size_t bytes;
} Buffer;

void *buffer_reserve(Buffer *buffer, size_t bytes) PRIVATE(buffer_reserve);
void buffer_release(Buffer *buffer) PRIVATE(buffer_release);

/* Many pieces that are released together. */
typedef struct {
    void *chunks;
    char *next;
    size_t left, total;
} Pool;

void *pool_get(Pool *pool, size_t bytes) PRIVATE(pool_get);
void *pool_copy(Pool *pool, const void *data, size_t bytes) PRIVATE(pool_copy);
void pool_release(Pool *pool) PRIVATE(pool_release);

/* Rows that do not depend on each other. */
typedef struct {
    int begin, end; /* in the order of levels */
    int level;
} Task;

/* A call that is made by hand enters before it uses the team. Fails while another thread is inside. */
bool runtime_enter(void) PRIVATE(runtime_enter);
void runtime_leave(void) PRIVATE(runtime_leave);

enum { MAX_PARTS = 64 };

typedef void PartWork(void *context, int part);

/* How many threads are worth using now. */
int team_size(void) PRIVATE(team_size);
int team_size_to_plan_for(void) PRIVATE(team_size_to_plan_for);

/* pace.c */
int threads_for(long work) PRIVATE(threads_for);
int parts_for(long work) PRIVATE(parts_for); /* the same, or 1 while the program is faster so */
void pace_note_call(long trips) PRIVATE(pace_note_call);

/* Runs every part once. Part 0 runs on the caller and each other part, as a rule, on the same thread as last
   time. Parts run in the caller's floating-point modes, and their flags and errno come back to it. */
void team_run(int parts, PartWork *work, void *context) PRIVATE(team_run);

/* Waits, inside a part, until `*counter` reaches `value`. Only earlier parts, or running ones, may be waited
 * for. */
void team_await(int part, const atomic_long *counter, long value) PRIVATE(team_await);

/* Names what most jobs will read, so that workers can fetch it early. */
void team_share(const void *data, size_t bytes) PRIVATE(team_share);

bool program_catches_signals(double time) PRIVATE(program_catches_signals);
void workers_stay_out_of_openmp(void) PRIVATE(workers_stay_out_of_openmp);
void team_in_child(void) PRIVATE(team_in_child);

/* errno and the exception flags, which the runtime's own work and its clock must leave as they were. */
typedef struct {
    int error;
    unsigned sse;
} UserState;

UserState user_state(void) PRIVATE(user_state);
void restore_user_state(UserState state) PRIVATE(restore_user_state);

bool traps_are_masked(void) PRIVATE(traps_are_masked);
bool modes_are_default(void) PRIVATE(modes_are_default);
