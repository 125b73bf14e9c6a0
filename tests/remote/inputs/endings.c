/* Ends, in the middle of a solver, as its argument says. */
#include "solver.h"

#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

static void *end_program(void *unused)
{
    exit(unused != NULL);
}

__attribute__((constructor)) static void greet(void)
{
    puts("once");
    fflush(stdout);
}

static volatile sig_atomic_t is_warned;

static void note_warning(int signal)
{
    is_warned = signal;
}

/* As a batch system warns a job. mpirun passes the signal on to every rank. */
static void await_signal_of_parent(void)
{
    signal(SIGUSR1, note_warning);
    kill(getppid(), SIGUSR1);
    while (!is_warned)
        usleep(1000);
}

static void end(const char *how, const char *self)
{
    pthread_t thread;
    if (strcmp(how, "exit") == 0)
        exit(7);
    if (strcmp(how, "quick") == 0)
        quick_exit(0);
    if (strcmp(how, "bare") == 0)
        _exit(0);
    if (strcmp(how, "closes") == 0)
        closefrom(STDERR_FILENO + 1);
    if (strcmp(how, "warned") == 0)
        await_signal_of_parent();
    if (strcmp(how, "crash") == 0)
        raise(SIGSEGV);
    if (strcmp(how, "killed") == 0)
        raise(SIGKILL);
    if (strcmp(how, "thread") == 0 && pthread_create(&thread, NULL, end_program, NULL) == 0)
        pause();
    if (strcmp(how, "leave") == 0)
        pthread_exit(NULL);
    if (strcmp(how, "parent") == 0)
        exit(system(self));
}

int main(int argc, char **argv)
{
    set_up();
    for (int step = 0; step < 4; step++) {
        iterate();
        if (step == 2 && argc > 1)
            end(argv[1], argv[0]);
    }
    /* Only the last rank overflows. */
    z[n - 1] = 1e300;
    feclearexcept(FE_ALL_EXCEPT);
    for (int step = 0; step < 2; step++)
        blend(n, y, 1e300, step ? x : z, x);
    printf("overflow %d, invalid %d\n", !!fetestexcept(FE_OVERFLOW), !!fetestexcept(FE_INVALID));
    return 0;
}
