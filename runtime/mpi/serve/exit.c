/* mpirun takes an end without MPI_Finalize for a failure. `splift cc` links these into the executable alone.
 */
#include "runtime/mpi/serve/open.h"

#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

__attribute__((weak, visibility("hidden"))) void _exit(int status)
{
    close_ranks_early();
    for (;;)
        syscall(SYS_exit_group, status);
}

__attribute__((weak, visibility("hidden"))) void _Exit(int status)
{
    _exit(status);
}
