/* Runs parts of a job on OpenMP's threads.

   Old programs define their own omp_get_thread_num and its kin, which would capture calls from here, so
   threads draw their seats from a ticket instead. A thread keeps its seat, and with it the data in its cache.
 */
#include "runtime/support.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdalign.h>
#include <sys/single_threaded.h>
#include <xmmintrin.h>

int omp_pause_resource_all(int kind);

enum { OMP_PAUSE_SOFT = 1, CALLS_BETWEEN_COUNTS = 256, SPINS_BEFORE_YIELD = 4000 };
enum { SSE_FLAGS = 0x3f, SSE_MASKS = 0x1f80, X87_FLAGS = 0x3f, X87_MASKS = 0x3f, X87_ROUNDING = 0xc00 };

/* A fork and join takes a microsecond, or milliseconds when another process has a core. */
static const double STALL = 3e-4, TOLERATED_DEBT = 6e-3, FORGIVEN_SHARE = 0.15, REST_PER_DEBT = 60;
static const double SIGNAL_CHECK_PERIOD = 1e-3;

typedef struct {
    alignas(64) atomic_long claimed; /* the last round in which it was */
    unsigned flags;
    int error;
} Part;

static struct {
    alignas(64) PartWork *work;
    void *context;
    long round, seating;
    int count;
    unsigned sse;
    unsigned short x87;
    const void *caller;
    Part parts[MAX_PARTS];
} job;

static struct {
    alignas(64) atomic_int tickets;
    int size, calls_alone;
    bool is_running, was_used, could_not_pause, is_forbidden, catches_signals;
    double debt, debt_time, alone_until, next_signal_check;
} team;

static _Thread_local struct {
    long seating;
    int number;
} seat __attribute__((tls_model("initial-exec")));

static unsigned short x87_modes(void)
{
    unsigned short modes;
    __asm__ volatile("fnstcw %0" : "=m"(modes));
    return modes;
}

static void set_x87_modes(unsigned short modes)
{
    if (modes != x87_modes())
        __asm__ volatile("fldcw %0" : : "m"(modes));
}

static unsigned take_x87_flags(void)
{
    unsigned short status;
    __asm__ volatile("fnstsw %0" : "=a"(status));
    if (status & X87_FLAGS)
        __asm__ volatile("fnclex");
    return status & X87_FLAGS;
}

UserState user_state(void)
{
    return (UserState){errno, _mm_getcsr()};
}

void restore_user_state(UserState state)
{
    errno = state.error;
    if (_mm_getcsr() != state.sse)
        _mm_setcsr(state.sse);
}

bool traps_are_masked(void)
{
    return (_mm_getcsr() & SSE_MASKS) == SSE_MASKS && (x87_modes() & X87_MASKS) == X87_MASKS;
}

bool modes_are_default(void)
{
    return (_mm_getcsr() & ~SSE_FLAGS) == SSE_MASKS && !(x87_modes() & X87_ROUNDING);
}

static bool claim(int part)
{
    return atomic_exchange(&job.parts[part].claimed, job.round) != job.round;
}

/* The thread may also serve the program's own parallel regions, so it gets its modes back. */
static void run_part(int number)
{
    Part *part = &job.parts[number];
    unsigned own_sse = _mm_getcsr(), own_x87_flags = take_x87_flags();
    unsigned short own_x87 = x87_modes();
    int own_error = errno;
    _mm_setcsr(job.sse);
    set_x87_modes(job.x87);
    errno = 0;
    job.work(job.context, number);
    part->error = errno;
    part->flags = (_mm_getcsr() & SSE_FLAGS) | take_x87_flags();
    errno = own_error;
    set_x87_modes(own_x87);
    _mm_setcsr(own_sse | own_x87_flags);
}

static int own_seat(void)
{
    if (&seat == job.caller)
        return 0;
    if (seat.seating != job.seating) {
        seat.seating = job.seating;
        seat.number = ++team.tickets;
    }
    return seat.number;
}

static void block_signals(sigset_t *before)
{
    sigset_t all;
    sigfillset(&all);
    static const int synchronous[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGPROF};
    for (size_t i = 0; i < sizeof synchronous / sizeof *synchronous; i++)
        sigdelset(&all, synchronous[i]);
    pthread_sigmask(SIG_BLOCK, &all, before);
}

/* Asking takes some microseconds, so the answer stands for a while. */
static bool program_catches_signals(double time)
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

/* Threads inherit the mask, and so leave the program's signals to the program's threads. */
static void count_team(void)
{
    sigset_t before;
    block_signals(&before);
    job.caller = &seat;
    job.seating++;
    team.tickets = 0;
#pragma omp parallel
    own_seat();
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    team.size = MIN(team.tickets + 1, MAX_PARTS);
    team.was_used = true;
    team.calls_alone = 0;
}

int team_size(void)
{
    if (team.is_running || team.is_forbidden || (team.alone_until > 0 && now() < team.alone_until))
        return 1;
    team.alone_until = 0;
    /* A team of one may only mean that the last call came from inside a parallel region of the program's. */
    if (!team.size || job.caller != &seat || (team.size == 1 && ++team.calls_alone == CALLS_BETWEEN_COUNTS))
        count_team();
    return team.size;
}

/* Works alone for a while once waiting for other threads has cost too much. */
static void account_for_stall(double start, double own_end)
{
    double end = now(), lost = (end - own_end) - 2 * (own_end - start);
    if (lost < STALL || settings.policy != POLICY_AUTO)
        return;
    team.debt = MAX(0, team.debt - FORGIVEN_SHARE * (start - team.debt_time)) + lost;
    team.debt_time = end;
    if (team.debt > TOLERATED_DEBT) {
        team.alone_until = team.debt_time = end + REST_PER_DEBT * team.debt;
        team.debt = TOLERATED_DEBT;
    }
}

/* A handler that left by longjmp would leave the other threads working on a stack that is gone. */
static void run_on_threads(void)
{
    double start = now(), own_end = 0;
    sigset_t before;
    bool defers_signals = program_catches_signals(start);
    if (defers_signals)
        block_signals(&before);
#pragma omp parallel
    {
        int number = own_seat();
        if (number < job.count && claim(number))
            run_part(number);
        if (number == 0)
            own_end = now();
    }
    if (defers_signals)
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    account_for_stall(start, own_end);
}

void team_run(int parts, PartWork *work, void *context)
{
    if (parts == 1 || team_size() == 1) {
        for (int part = 0; part < parts; part++)
            work(context, part);
        return;
    }
    job.work = work;
    job.context = context;
    job.count = parts;
    job.round++;
    job.sse = _mm_getcsr();
    job.x87 = x87_modes();
    team.is_running = true;
    run_on_threads();
    unsigned flags = 0;
    for (int part = 0; part < parts; part++) {
        if (job.parts[part].claimed != job.round && claim(part)) {
            team.size = part < team.size ? 0 : team.size;
            run_part(part);
        }
        flags |= job.parts[part].flags;
        errno = job.parts[part].error ? job.parts[part].error : errno;
    }
    team.is_running = false;
    _mm_setcsr(job.sse | flags);
}

void team_await(int part, const atomic_long *counter, long value)
{
    for (int spins = 0; atomic_load_explicit(counter, memory_order_acquire) < value; spins++) {
        _mm_pause();
        if (spins < SPINS_BEFORE_YIELD)
            continue;
        for (int earlier = 0; earlier < part; earlier++)
            if (claim(earlier))
                run_part(earlier);
        sched_yield();
    }
}

/* libgomp hangs in a child that believes it has the parent's threads. */
void team_before_fork(void)
{
    if (team.was_used)
        team.could_not_pause = team.is_running || omp_pause_resource_all(OMP_PAUSE_SOFT) != 0;
    else /* the program's own regions may have left threads */
        team.could_not_pause = !__libc_single_threaded;
    if (!team.could_not_pause)
        team.size = 0;
}

/* Threads must not wait in an OpenMP library that is unloaded along with this one. */
__attribute__((destructor)) static void dismiss_team(void)
{
    if (team.was_used && !team.is_running)
        omp_pause_resource_all(OMP_PAUSE_SOFT);
}

void team_in_child(void)
{
    team.is_forbidden |= team.could_not_pause;
    team.is_running = false;
}
