/* The ways in which the program's code may run in the middle of a statement that shows no call of it. Only a
   call can open one of them, and a hold pauses for calls. */
#include "runtime/remote/remote.h"

#include <signal.h>
#include <stdio.h>

/* glibc's list of open streams. */
extern void lock_streams(void) __asm__("_IO_list_lock");
extern void unlock_streams(void) __asm__("_IO_list_unlock");
extern FILE *first_stream(void) __asm__("_IO_iter_begin");
extern FILE *next_stream(FILE *stream) __asm__("_IO_iter_next");

static sighandler_t own_handlers[NSIG];

static sighandler_t handler_of(int signal)
{
    struct sigaction action;
    return sigaction(signal, NULL, &action) != 0 || action.sa_handler == SIG_IGN ? SIG_DFL
                                                                                 : action.sa_handler;
}

const void *open_noting_handlers(const void *(*open)(void))
{
    for (int signal = 1; signal < NSIG; signal++)
        own_handlers[signal] = handler_of(signal);
    const void *opened = open();
    for (int signal = 1; signal < NSIG; signal++)
        own_handlers[signal] = handler_of(signal) == own_handlers[signal] ? SIG_DFL : handler_of(signal);
    return opened;
}

/* A division or a print may raise a signal too. */
static bool has_handler(void)
{
    for (int signal = 1; signal < NSIG; signal++) {
        sighandler_t handler = handler_of(signal);
        if (handler != SIG_DFL && handler != own_handlers[signal])
            return true;
    }
    return false;
}

/* One without a descriptor writes through the program's functions, or into its memory. */
static bool has_own_stream(void)
{
    lock_streams();
    FILE *stream = first_stream();
    while (stream && fileno_unlocked(stream) >= 0)
        stream = next_stream(stream);
    unlock_streams();
    return stream != NULL;
}

bool program_may_be_called_back(void)
{
    return has_handler() || has_own_stream();
}
