/* Shares the parts of a job between the caller and the workers. A worker keeps its seat, and with it the data
   in its cache. */
#include "runtime/system/modes.h"
#include "runtime/system/workers.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdalign.h>

enum { SPINS_BEFORE_YIELD = 4000, LINE = 64, CONTEXT_LINES = 3 };

/* A part takes its time, or milliseconds more when another process takes its core. */
static const double STALL = 3e-4, TOLERATED_DEBT = 8e-3, FORGIVEN_SHARE = 0.25, REST_PER_DEBT = 40;
static const double SIGNAL_CHECK_PERIOD = 0x1p-10; /* adds to the time exactly, raising no flag */

/* Rounds number the jobs. */
typedef struct {
    alignas(LINE) atomic_long claimed, done; /* the last round in which it was */
    unsigned flags;
    int error;
} Part;

static struct {
    alignas(LINE) atomic_long ticket; /* the round, and the number of parts */
    PartWork *work;
    void *context;
    const char *shared;
    int shared_bytes;
    unsigned sse;
    unsigned short x87;
    Part parts[MAX_PARTS];
} job;

atomic_long *const workers_mailbox = &job.ticket;

static struct {
    alignas(LINE) long round;
    int size;
    bool is_running, catches_signals;
    double debt, debt_time, rest, rest_end, alone_until, next_signal_check;
} team;

static long round_of(long ticket)
{
    return ticket / (MAX_PARTS + 1);
}

/* A latecomer fails, as every part of a finished round has been claimed. */
static bool claim(int part, long round)
{
    long last = atomic_load_explicit(&job.parts[part].claimed, memory_order_relaxed);
    return last < round && atomic_compare_exchange_strong(&job.parts[part].claimed, &last, round);
}

static void run_part(int number, long round)
{
    Part *part = &job.parts[number];
    unsigned own_sse = _mm_getcsr(), own_x87_flags = take_x87_flags();
    int own_error = errno;
    if (own_sse != job.sse)
        _mm_setcsr(job.sse);
    set_x87_modes(job.x87);
    errno = 0;
    job.work(job.context, number);
    part->error = errno;
    part->flags = (_mm_getcsr() & SSE_FLAGS) | take_x87_flags();
    atomic_store_explicit(&part->done, round, memory_order_release);
    errno = own_error;
    if (_mm_getcsr() != (own_sse | own_x87_flags))
        _mm_setcsr(own_sse | own_x87_flags);
}

/* Each line that the caller has written takes as long to come as the job's notice did, unless all come at
 * once. */
void workers_serve(int seat, long ticket)
{
    if (seat >= ticket % (MAX_PARTS + 1))
        return;
    const char *context = __atomic_load_n(&job.context, __ATOMIC_RELAXED),
               *shared = __atomic_load_n(&job.shared, __ATOMIC_RELAXED);
    __asm__ volatile("prefetchw %0" : : "m"(job.parts[seat].claimed));
    for (int at = 0; at < CONTEXT_LINES * LINE; at += LINE)
        __builtin_prefetch(context + at);
    for (int at = 0, end = __atomic_load_n(&job.shared_bytes, __ATOMIC_RELAXED); at < end; at += LINE)
        __builtin_prefetch(shared + at);
    if (claim(seat, round_of(ticket)))
        run_part(seat, round_of(ticket));
}

/* Asking takes some microseconds, so the answer stands for a while. */
bool program_catches_signals(double time)
{
    static const int usual[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGALRM,   SIGTERM, SIGUSR1,
                                SIGUSR2, SIGCHLD, SIGTSTP, SIGVTALRM, SIGXCPU};
    if (team.catches_signals || time < team.next_signal_check)
        return team.catches_signals;
    team.next_signal_check = time + SIGNAL_CHECK_PERIOD;
    struct sigaction action;
    for (size_t i = 0; i < sizeof usual / sizeof *usual; i++)
        team.catches_signals |= sigaction(usual[i], NULL, &action) == 0 && action.sa_handler != SIG_DFL &&
                                action.sa_handler != SIG_IGN;
    return team.catches_signals;
}

/* LLVM's OpenMP sets errno as it starts. */
static bool is_in_parallel_region(void)
{
    int error = errno, level = omp_get_level();
    errno = error;
    return level > 0;
}

int team_size(void)
{
    if (team.is_running || is_in_parallel_region() || (team.alone_until > 0 && now() < team.alone_until))
        return 1;
    team.alone_until = 0;
    int workers = workers_count();
    return MIN(workers + 1, MAX_PARTS);
}

/* A plan that is made during a job, as in the race, is for the whole team. */
int team_size_to_plan_for(void)
{
    return team.is_running ? team.size : team_size();
}

/* Works alone for a while once waiting for other threads has cost too much. The first rest is short, as a
   machine that is otherwise idle stalls now and then too. */
static void account_for_stall(double start, double own_end)
{
    double end = now(), lost = (end - own_end) - 2 * (own_end - start);
    if (lost < STALL || settings.policy != POLICY_AUTO)
        return;
    team.debt = MAX(0, team.debt - FORGIVEN_SHARE * (start - team.debt_time)) + lost;
    team.debt_time = end;
    if (team.debt > TOLERATED_DEBT) {
        bool recurs = start < team.rest_end + REST_PER_DEBT * TOLERATED_DEBT / 2;
        team.rest = recurs ? MIN(4 * team.rest, REST_PER_DEBT * team.debt) : 2 * TOLERATED_DEBT;
        team.alone_until = team.rest_end = team.debt_time = end + team.rest;
        team.debt = TOLERATED_DEBT / 2;
    }
}

static void wait_for(const atomic_long *counter, long value)
{
    for (int spins = 0; atomic_load_explicit(counter, memory_order_acquire) < value; spins++) {
        _mm_pause();
        if (spins > SPINS_BEFORE_YIELD)
            sched_yield();
    }
}

static void run_with_workers(int parts, double start)
{
    long round = ++team.round;
    job.parts[0].claimed = round;
    workers_post(round * (MAX_PARTS + 1) + parts);
    run_part(0, round);
    for (int part = 1; part < parts; part++)
        if (claim(part, round))
            run_part(part, round);
    double own_end = now();
    for (int part = 1; part < parts; part++)
        wait_for(&job.parts[part].done, round);
    account_for_stall(start, own_end);
}

void team_share(const void *data, size_t bytes)
{
    __atomic_store_n(&job.shared, data, __ATOMIC_RELAXED);
    __atomic_store_n(&job.shared_bytes, (int)bytes, __ATOMIC_RELAXED);
}

/* A handler that left by longjmp would leave the workers on a stack that is gone, so signals wait. */
void team_run(int parts, PartWork *work, void *context)
{
    int size = parts == 1 ? 1 : team_size();
    if (size == 1) {
        for (int part = 0; part < parts; part++)
            work(context, part);
        return;
    }
    double start = now();
    sigset_t before;
    bool defers_signals = program_catches_signals(start);
    if (defers_signals)
        block_signals(&before);
    job.work = work;
    __atomic_store_n(&job.context, context, __ATOMIC_RELAXED);
    job.sse = _mm_getcsr();
    job.x87 = x87_modes();
    team.size = size;
    team.is_running = true;
    run_with_workers(parts, start);
    team.is_running = false;
    unsigned flags = 0;
    for (int part = 0; part < parts; part++) {
        flags |= job.parts[part].flags;
        errno = job.parts[part].error ? job.parts[part].error : errno;
    }
    if (_mm_getcsr() != (job.sse | flags))
        _mm_setcsr(job.sse | flags);
    if (defers_signals)
        pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void team_await(int part, const atomic_long *counter, long value)
{
    for (int earlier = 1; earlier < part && atomic_load_explicit(counter, memory_order_acquire) < value;
         earlier++) {
        for (int spins = 0; spins < SPINS_BEFORE_YIELD && *counter < value; spins++)
            _mm_pause();
        if (*counter < value && claim(earlier, team.round))
            run_part(earlier, team.round);
    }
    wait_for(counter, value);
}

/* Threads must not wait in code that is being unloaded. */
__attribute__((destructor)) static void dismiss_team(void)
{
    if (!team.is_running)
        workers_dismiss();
}

void team_in_child(void)
{
    team.is_running = false;
    workers_in_child();
}
