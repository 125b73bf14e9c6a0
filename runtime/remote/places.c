/* Opens a back end so that the program does not notice. */
#include "runtime/remote/remote.h"
#include "runtime/system/workers.h"

#include <pthread.h>

const Places *places;

/* The threads that its libraries start keep this mask, or they would take the program's signals. So do the
   ranks that never return, as mpirun passes a signal on to all. The handlers that those libraries install go.
 */
static const Places *open_unnoticed(const void *(*open)(void))
{
    static struct sigaction actions[NSIG];
    sigset_t mask;
    block_signals(&mask);
    for (int signal = 1; signal < NSIG; signal++)
        sigaction(signal, NULL, &actions[signal]);
    const Places *opened = open();
    for (int signal = 1; signal < NSIG; signal++)
        sigaction(signal, &actions[signal], NULL);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    return opened;
}

bool places_open(const void *(*open)(void))
{
    const Places *opened = open_unnoticed(open);
    places = opened && !(opened->loses_flags && program_reads_flags()) ? opened : NULL;
    return places != NULL;
}
