/* One long OpenMP parallel region, on a thread of its own, whose other threads wait for jobs.

   OpenMP decides how many threads there are and where they run. A region for each job would cost three times
   as much, would wait at its end for a thread that has lost its core, and would share the program's own pool,
   which does not survive fork. Threads draw their seats from a ticket: old programs define their own
   omp_get_thread_num, which would capture a call from here. */
#include "runtime/system/workers.h"

#include <dlfcn.h>
#include <errno.h>
#include <gnu/lib-names.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>
#include <xmmintrin.h>

enum { SPINS_PER_YIELD = 1024 };

/* Workers spin, then sleep, and then leave, so that they keep no program alive whose own threads have ended.
 */
static const double SPIN_SECONDS = 2e-3;
static const struct timespec IDLE_TIME = {0, 400000000};

static struct {
    _Alignas(64) atomic_int sleepers, bell;
    atomic_int is_leaving, is_counted;
    atomic_int seats;
    bool has_host, is_passive, stay_out;
    pthread_t host;
    pid_t process;
} workers;

/* Returns false if the time ran out. */
static bool sleep_while(atomic_int *word, int value, const struct timespec *limit)
{
    double start = now();
    int error = errno;
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, limit, NULL, 0);
    errno = error;
    return !limit || now() - start < 1e-9 * (double)limit->tv_nsec;
}

static void ring(atomic_int *word)
{
    ++*word;
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

static bool spin_for_job(long seen)
{
    double until = 0;
    for (int spins = 1; atomic_load_explicit(workers_mailbox, memory_order_acquire) == seen; spins++) {
        _mm_pause();
        if (spins % SPINS_PER_YIELD)
            continue;
        until = until ? until : now() + SPIN_SECONDS;
        if (workers.is_passive || workers.is_leaving || now() > until)
            return false;
        sched_yield();
    }
    return true;
}

static void sleep_for_job(long seen)
{
    int bell = workers.bell;
    workers.sleepers++;
    if (*workers_mailbox == seen && !workers.is_leaving && !sleep_while(&workers.bell, bell, &IDLE_TIME) &&
        *workers_mailbox == seen) {
        ring(&workers.is_leaving);
        ring(&workers.bell);
    }
    workers.sleepers--;
}

static void work(int seat)
{
    for (long seen = 0; !workers.is_leaving;) {
        if (spin_for_job(seen))
            workers_serve(seat, seen = *workers_mailbox);
        else
            sleep_for_job(seen);
    }
}

static void *pass_gate(void *gate)
{
    pthread_mutex_lock(gate);
    pthread_mutex_unlock(gate);
    return NULL;
}

/* OpenMP's threads end by pthread_exit, which ends the program if it cannot load the unwinder just then. */
static bool threads_can_end(void)
{
    bool is_static = getauxval(AT_BASE) == 0;
    return is_static || dlopen(LIBGCC_S_SO, RTLD_LAZY);
}

static int core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : MAX_PARTS;
}

static int threads_wanted(void)
{
    const char *setting = getenv("OMP_NUM_THREADS");
    long wanted = setting ? strtol(setting, NULL, 10) : 0;
    return (int)MIN(wanted > 0 ? wanted : core_count(), MAX_PARTS);
}

/* OpenMP ends the program if it cannot start a thread, as under a limit on memory or on processes. */
static bool threads_would_start(int wanted)
{
    pthread_t threads[MAX_PARTS];
    pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
    int started = 0;
    pthread_mutex_lock(&gate);
    while (started < wanted && pthread_create(&threads[started], NULL, pass_gate, &gate) == 0)
        started++;
    pthread_mutex_unlock(&gate);
    for (int i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    return started == wanted;
}

/* The host stands in for the caller, whose core it leaves free. It and any thread beyond `most` only wait. */
static void take_seat(pthread_t host, atomic_int *tickets, int most)
{
    int seat = pthread_equal(pthread_self(), host) ? 0 : ++*tickets;
#pragma omp barrier
    if (seat == 0) {
        workers.seats = MIN(*tickets, most - 1);
        ring(&workers.is_counted);
    }
    if (seat > 0 && seat < most)
        work(seat);
    while (*tickets && !workers.is_leaving)
        sleep_while(&workers.is_leaving, 0, NULL);
}

static void *work_at(void *seat)
{
    work((int)(intptr_t)seat);
    return NULL;
}

/* OpenMP would count a second team against the cores, and put the program's own to sleep between its regions.
 */
static void host_plain_threads(int wanted)
{
    pthread_t threads[MAX_PARTS];
    int started = 0;
    while (started < wanted && pthread_create(&threads[started], NULL, work_at, (void *)(started + 1L)) == 0)
        started++;
    workers.seats = started;
    ring(&workers.is_counted);
    for (int i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
}

/* Threads spin as their team starts, for milliseconds if two share a core, unless there are more of them than
   cores. So a team that would just fill the cores gets a spare. */
static void *host(void *unused)
{
    pthread_t self = pthread_self();
    atomic_int tickets = 0;
    int wanted = threads_wanted();
    bool is_bound = omp_get_proc_bind(), has_spare = wanted > 1 && wanted == core_count() && !is_bound;
    if (workers.stay_out && !is_bound) {
        host_plain_threads(MIN(wanted, omp_get_thread_limit()) - 1);
    } else if (!threads_can_end() || !threads_would_start(wanted - 1 + has_spare)) {
        ring(&workers.is_counted);
    } else if (has_spare) {
#pragma omp parallel num_threads(wanted + 1)
        take_seat(self, &tickets, wanted);
    } else {
#pragma omp parallel
        take_seat(self, &tickets, MAX_PARTS);
    }
    return unused;
}

void block_signals(sigset_t *before)
{
    sigset_t all;
    sigfillset(&all);
    static const int synchronous[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGPROF};
    for (size_t i = 0; i < sizeof synchronous / sizeof *synchronous; i++)
        sigdelset(&all, synchronous[i]);
    pthread_sigmask(SIG_BLOCK, &all, before);
}

void workers_dismiss(void)
{
    if (!workers.has_host || workers.process != getpid()) /* forked without the C library's handlers */
        return;
    ring(&workers.is_leaving);
    ring(&workers.bell);
    int cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    pthread_join(workers.host, NULL);
    pthread_setcancelstate(cancellation, NULL);
    workers.has_host = false;
}

void workers_stay_out_of_openmp(void)
{
    if (!workers.stay_out)
        workers_dismiss();
    workers.stay_out = true;
}

/* Threads inherit the mask, and so leave the program's signals to the program's threads. */
int workers_count(void)
{
    if (workers.has_host && !workers.is_leaving)
        return workers.seats;
    workers_dismiss();
    const char *policy = getenv("OMP_WAIT_POLICY");
    workers.is_passive = policy && strcasecmp(policy, "passive") == 0;
    workers.seats = workers.is_leaving = workers.is_counted = workers.sleepers = 0;
    workers.process = getpid();
    sigset_t before;
    block_signals(&before);
    int error = errno;
    workers.has_host = pthread_create(&workers.host, NULL, host, NULL) == 0;
    errno = error;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    while (workers.has_host && !workers.is_counted)
        sleep_while(&workers.is_counted, 0, NULL);
    return workers.seats;
}

/* A sleeper that this misses only misses one job. */
void workers_post(long ticket)
{
    atomic_store_explicit(workers_mailbox, ticket, memory_order_release);
    if (atomic_load_explicit(&workers.sleepers, memory_order_relaxed))
        ring(&workers.bell);
}

/* OpenMP's threads end on their own, later, so their library must outlast a plug-in that holds the runtime.
 */
__attribute__((constructor)) static void keep_openmp_loaded(void)
{
    Dl_info openmp;
    if (dladdr((void *)omp_get_level, &openmp) &&
        !dlopen(openmp.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
        dlerror();
}

void workers_in_child(void)
{
    workers.has_host = false;
}
