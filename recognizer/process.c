#include "recognizer/process.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static void close_file(void *file)
{
    close(*(int *)file);
}

int memory_file(Arena *arena)
{
    int file = memfd_create("splift", MFD_CLOEXEC);
    if (file >= 0)
        arena_adopt(arena, NEW(arena, int, file), close_file);
    return file;
}

char *memory_file_text(Arena *arena, int file, size_t *length)
{
    off_t end = lseek(file, 0, SEEK_END);
    size_t size = end > 0 ? (size_t)end : 0;
    char *text = arena_adopt(arena, g_malloc(size + 1), g_free);
    ssize_t got = pread(file, text, size, 0);
    size = got > 0 ? (size_t)got : 0;
    text[size] = '\0';
    if (length)
        *length = size;
    return text;
}

const char *memory_file_path(Arena *arena, const char *bytes, size_t length, GError **error)
{
    int file = memory_file(arena);
    if (file >= 0 && write(file, bytes, length) == (ssize_t)length)
        return arena_printf(arena, "/proc/%d/fd/%d", getpid(), file);
    g_set_error(error, SPLIFT_ERROR, 0, "splift: error: cannot make a temporary file: %s", g_strerror(errno));
    return NULL;
}

/* GLib would fork to change the directory, which is slow in a process that holds many parsed files. */
pid_t process_start(char *const *command, const char *directory, int output, int messages, GError **error)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (output != INHERITED)
        posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (messages != INHERITED)
        posix_spawn_file_actions_adddup2(&actions, messages, STDERR_FILENO);
    if (directory)
        posix_spawn_file_actions_addchdir_np(&actions, directory);
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t process;
    int failure = posix_spawnp(&process, command[0], &actions, &attributes, command, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        g_set_error(error, SPLIFT_ERROR, 0, "splift: error: cannot run %s%s%s: %s", command[0],
                    directory ? " in " : "", directory ? directory : "", g_strerror(failure));
    return failure ? -1 : process;
}

int process_wait(pid_t process)
{
    int status = W_EXITCODE(127, 0);
    while (process > 0 && waitpid(process, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}
