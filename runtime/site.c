/* The way in. One thread at a time is inside the runtime; any other runs its original loop. */
#include "runtime/backend.h"
#include "runtime/policy.h"
#include "runtime/validity/plans.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <string.h>

/* Below these, entering the runtime costs more than it can save. */
enum { LEAST_FLAT_TRIPS = 600, LEAST_NESTED_TRIPS = 2 };
enum { CALLS_BETWEEN_SWEEPS = 64, USUAL_SLOTS = 12 };
static const double LEAST_SECONDS = 1.5e-6;

const Backend *backend;

static atomic_flag busy = ATOMIC_FLAG_INIT;
static Site *sites;
static Call call;

/* The user's own loop is running, and is being timed or checked. */
static struct {
    double start;
    Plan *plan;
    bool compares;
} watched;

static void after_fork_in_child(void)
{
    team_in_child();
    watch_in_child();
    for (Site *site = sites; site; site = site->next)
        site->statistics = (Statistics){0};
}

/* Before the program's own constructors, which may hold loops. */
__attribute__((constructor(101))) void runtime_start(void)
{
    static bool has_started;
    if (has_started)
        return;
    has_started = true;
    settings_read();
    pthread_atfork(NULL, NULL, after_fork_in_child);
    team_share(&call, offsetof(Call, slots) + USUAL_SLOTS * sizeof(Slot));
}

__attribute__((destructor)) static void shut_down(void)
{
    if (settings.statistics)
        statistics_write(sites);
}

static bool counts_every_call(const Code *code)
{
    bool is_forced = settings.policy != POLICY_AUTO && settings.policy != POLICY_ORIGINAL;
    return settings.statistics || is_forced || code->AT(traits) & AT(unfused);
}

static long least_trips(const Code *code)
{
    if (settings.policy == POLICY_ORIGINAL)
        return LONG_MAX;
    if (settings.policy == POLICY_AUTO && code->AT(dense))
        return code->AT(dense)->AT(least);
    return settings.policy != POLICY_AUTO  ? 1
           : code->AT(traits) & AT(nested) ? LEAST_NESTED_TRIPS
                                           : LEAST_FLAT_TRIPS;
}

/* The user's loops read it without a lock, and any value will do for them. */
static void publish_least(__splift_site *public, long least)
{
    Site *site = public->AT(private);
    site->least_trips = least;
    __atomic_store_n(&public->AT(least), counts_every_call(public->AT(loop)) ? LONG_MIN : least,
                     __ATOMIC_RELAXED);
}

static Site *site_of(__splift_site *public)
{
    const Code *code = public->AT(loop);
    if (public->AT(private))
        return public->AT(private);
    size_t file_size = strlen(code->AT(file)) + 1, concept_size = strlen(code->AT(concept)) + 1;
    Site *site = memory_get_zeroed(sizeof *site + file_size + concept_size);
    if (!site)
        return NULL;
    site->file = memcpy(site + 1, code->AT(file), file_size);
    site->concept = memcpy(site->file + file_size, code->AT(concept), concept_size);
    site->line = code->AT(line);
    if (code->AT(traits) & AT(beside_openmp))
        workers_stay_out_of_openmp();
    site->next = sites;
    sites = site;
    __atomic_store_n(&public->AT(private), site, __ATOMIC_RELEASE);
    publish_least(public, least_trips(code));
    return site;
}

static int run_original(const Code *code, Slot *slots)
{
    if (!(code->AT(traits) & AT(unfused)))
        return AT(declined);
    code->AT(serial)(slots, &(Job){.AT(flag) = true, .AT(hi) = LONG_MAX});
    return AT(done);
}

/* The lock is kept until the user's loop has run. It then reaches __splift_after or __splift_abandon.
 */
static int watch_original(__splift_site *public, Slot *slots, bool compares)
{
    watched.plan = call.plan;
    watched.compares = compares;
    watched.start = now();
    if (run_original(call.code, slots) == AT(declined))
        return AT(watching);
    __splift_after(public, slots);
    return AT(done);
}

void __splift_after(__splift_site *public, Slot *slots)
{
    UserState user = user_state();
    Site *site = public->AT(private);
    double seconds = now() - watched.start;
    site->statistics.seconds += seconds;
    if (watched.compares)
        verify_compare(site, public->AT(loop), slots);
    if (call.trial)
        trial_note_time(&call, true, seconds);
    if (watched.plan && settings.policy == POLICY_AUTO) {
        note_original_time(site, watched.plan, seconds);
        if (seconds < LEAST_SECONDS)
            publish_least(public, MAX(site->least_trips, call.trips + call.trips / 4 + 1));
    }
    restore_user_state(user);
    atomic_flag_clear(&busy);
}

void __splift_abandon(const int *answer)
{
    if (*answer == AT(watching))
        atomic_flag_clear(&busy);
}

static int run_locked(__splift_site *public, Site *site, Slot *slots)
{
    double start = settings.statistics ? now() : 0;
    call.site = site;
    call.code = public->AT(loop);
    call.plan = NULL;
    call.trial = NULL;
    call.trips = 0;
    call.user = user_state();
    site->statistics.calls++;
    const char *why = backend && backend->run(&call, slots) ? NULL : run_call(&call, slots);
    site->statistics.why = why ? why : site->statistics.why;
    site->statistics.seconds += settings.statistics ? now() - start : 0;
    if (call.plan && call.plan->last_use % CALLS_BETWEEN_SWEEPS == 0)
        plans_make_room(sites);
    restore_user_state(call.user);
    if (why && call.code->AT(dense) && call.trips >= site->least_trips && settings.policy == POLICY_AUTO)
        publish_least(public, call.trips + 1);
    bool is_timed = call.plan || call.trial || (settings.statistics && !call.code->AT(dense));
    if (why ? is_timed : call.awaits_verdict)
        return watch_original(public, slots, !why);
    atomic_flag_clear(&busy);
    return why ? run_original(public->AT(loop), slots) : AT(done); /* a dense nest may have other exits */
}

bool runtime_enter(void)
{
    return !atomic_flag_test_and_set(&busy);
}

void runtime_leave(void)
{
    atomic_flag_clear(&busy);
}

int __splift_run(__splift_site *public, Slot *slots)
{
    const Code *code = public->AT(loop);
    Site *site = __atomic_load_n(&public->AT(private), __ATOMIC_ACQUIRE);
    if (code->AT(version) > AT(format))
        return AT(declined);
    if (!atomic_flag_test_and_set(&busy)) {
        int error = errno;
        site = site_of(public);
        errno = error;
        if (site)
            return run_locked(public, site, slots);
        atomic_flag_clear(&busy);
    }
    if (site && settings.statistics)
        site->statistics.declined++;
    if (backend)
        backend->settle();
    __splift_forget();
    return run_original(code, slots);
}
