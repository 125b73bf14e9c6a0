/* Under mpirun, rank 0 goes on to run the program, and the others serve it until it ends. If it ends without
   saying so, mpirun ends them. */
#include "runtime/mpi/serve/commands.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

/* A program that rank 0 starts inherits mpirun's variables, and is no rank. */
#define MARK "SPLIFT_HAS_RANKS"

static struct {
    int count;
    pid_t host;
} world;

/* Ranks that mpirun has not bound share the node's cores. */
static int own_cores(void)
{
    cpu_set_t cores;
    const char *setting = getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
    long online = sysconf(_SC_NPROCESSORS_ONLN), ranks = setting ? strtol(setting, NULL, 10) : 1;
    long allowed = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : online;
    return (int)MAX(MIN(allowed, online / MAX(ranks, 1)), 1);
}

/* MPI_Finalize sends mpirun two short messages, and TCP would hold the second back for 40 ms. */
static void start_mpi(void)
{
    enum { DESCRIPTORS = 64 };
    bool was_open[DESCRIPTORS];
    for (int descriptor = 0; descriptor < DESCRIPTORS; descriptor++)
        was_open[descriptor] = fcntl(descriptor, F_GETFD) >= 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &(int){0});
    for (int descriptor = 0; descriptor < DESCRIPTORS; descriptor++)
        if (!was_open[descriptor])
            setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){true}, sizeof(int));
}

/* After the program's own destructors, which may hold loops. */
__attribute__((destructor(102))) static void close_ranks(void)
{
    if (world.host != getpid() || !remote_stop())
        return;
    world.host = 0;
    dismiss_ranks(world.count);
    MPI_Finalize();
}

/* MPI's threads would keep alive a program whose first thread has left by pthread_exit. */
static void close_with_thread(void *unused)
{
    (void)unused;
    close_ranks();
}

const void *__splift_open_ranks(void)
{
    int rank;
    if (!getenv("OMPI_COMM_WORLD_SIZE") || getenv(MARK))
        return NULL;
    start_mpi();
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world.count);
    setenv(MARK, "1", true);
    int is_ready = work_prepare(own_cores());
    MPI_Allreduce(MPI_IN_PLACE, &is_ready, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    if (rank != HOST) {
        serve();
        MPI_Finalize();
        _exit(EXIT_SUCCESS);
    }
    world.host = getpid();
    pthread_key_t key;
    if (pthread_key_create(&key, close_with_thread) == 0)
        pthread_setspecific(key, &world);
    return is_ready ? ranks_as_places(world.count) : NULL;
}
