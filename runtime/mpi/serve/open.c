/* Under mpirun, rank 0 goes on to run the program, and the others serve it until it ends. If it ends without
   saying so, mpirun ends them. */
#include "runtime/mpi/serve/open.h"
#include "runtime/mpi/serve/commands.h"

#include <dlfcn.h>
#include <link.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A program that rank 0 starts inherits mpirun's variables, and is no rank. */
#define MARK "SPLIFT_HAS_RANKS"

enum { DESCRIPTORS = 64 };

static struct {
    int count;
    pid_t host;
    ino_t sockets[DESCRIPTORS]; /* MPI's, by descriptor */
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

/* Zero if it is none. */
static ino_t socket_at(int descriptor)
{
    struct stat facts;
    return fstat(descriptor, &facts) == 0 && S_ISSOCK(facts.st_mode) ? facts.st_ino : 0;
}

/* MPI_Finalize sends mpirun two short messages, and TCP would hold the second back for 40 ms. */
static void start_mpi(void)
{
    for (int descriptor = 0; descriptor < DESCRIPTORS; descriptor++)
        world.sockets[descriptor] = socket_at(descriptor);
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &(int){0});
    for (int descriptor = 0; descriptor < DESCRIPTORS; descriptor++) {
        world.sockets[descriptor] = world.sockets[descriptor] ? 0 : socket_at(descriptor);
        if (world.sockets[descriptor])
            setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){true}, sizeof(int));
    }
}

/* MPI_Finalize would wait for ever where the program has closed them all. */
static bool can_reach_mpirun(void)
{
    bool had_any = false;
    for (int descriptor = 0; descriptor < DESCRIPTORS; descriptor++) {
        if (world.sockets[descriptor] && socket_at(descriptor) == world.sockets[descriptor])
            return true;
        had_any |= world.sockets[descriptor] != 0;
    }
    return !had_any;
}

/* After the program's own destructors, which may hold loops. */
__attribute__((destructor(102))) static void close_ranks(void)
{
    if (world.host != getpid() || !remote_stop() || !can_reach_mpirun())
        return;
    world.host = 0;
    dismiss_ranks(world.count);
    MPI_Finalize();
}

/* A handler may have interrupted malloc, which MPI would then wait for. */
void close_ranks_early(void)
{
    if (world.host == getpid() && !program_has_handler())
        close_ranks();
}

/* MPI's threads would keep alive a program whose first thread has left by pthread_exit. */
static void close_with_thread(void *unused)
{
    (void)unused;
    close_ranks();
}

/* It defines them too, on purpose. */
extern void sanitizer(void) __asm__("__sanitizer_print_stack_trace") __attribute__((weak));

/* ISO C leaves these names to the program, and Open MPI would call its functions for the system's. */
static const char *name_taken_from_mpi(void)
{
    static const char *const names[] = {"accept", "access", "backtrace", "bind",  "close",  "connect",
                                        "kill",   "listen", "open",      "pipe",  "poll",   "read",
                                        "recv",   "send",   "shutdown",  "sleep", "socket", "stat",
                                        "time",   "unlink", "write"};
    for (size_t i = 0; !sanitizer && i < sizeof names / sizeof *names; i++) {
        Dl_info place;
        const ElfW(Sym) * symbol;
        const struct link_map *object;
        void *function = dlsym(RTLD_DEFAULT, names[i]);
        if (dladdr1(function, &place, (void **)&object, RTLD_DL_LINKMAP) && !object->l_prev &&
            dladdr1(function, &place, (void **)&symbol, RTLD_DL_SYMENT) && symbol &&
            symbol->st_shndx != SHN_UNDEF)
            return names[i];
    }
    return NULL;
}

static void leave_to_first_rank(const char *name)
{
    const char *rank = getenv("OMPI_COMM_WORLD_RANK");
    if (rank && strcmp(rank, "0") != 0)
        _exit(EXIT_SUCCESS);
    (void)fprintf(
        stderr, "splift: Open MPI needs the name %s, which the program defines; running on one rank\n", name);
}

const void *__splift_open_ranks(void)
{
    int rank;
    if (!getenv("OMPI_COMM_WORLD_SIZE") || getenv(MARK))
        return NULL;
    setenv(MARK, "1", true);
    const char *taken = name_taken_from_mpi();
    if (taken) {
        leave_to_first_rank(taken);
        return NULL;
    }
    start_mpi();
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world.count);
    int is_ready = work_prepare(own_cores());
    MPI_Allreduce(MPI_IN_PLACE, &is_ready, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    if (rank != HOST) {
        serve();
        MPI_Finalize();
        _exit(EXIT_SUCCESS);
    }
    world.host = getpid();
    (void)at_quick_exit(close_ranks_early);
    pthread_key_t key;
    if (pthread_key_create(&key, close_with_thread) == 0)
        pthread_setspecific(key, &world);
    return is_ready ? ranks_as_places(world.count) : NULL;
}
