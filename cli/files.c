#include "cli/files.h"
#include "cli/inputs.h"
#include "recognizer/process.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

static bool failed(const char *path, GError **error)
{
    g_set_error(error, SPLIFT_ERROR, 0, "%s: error: cannot write: %s", path, g_strerror(errno));
    return false;
}

static bool write_all(int file, const char *bytes, size_t length)
{
    for (ssize_t done = 0; length; bytes += done, length -= (size_t)done)
        if ((done = write(file, bytes, length)) < 0)
            return false;
    return true;
}

/* A device or a pipe must not be renamed over. */
static bool write_through(const char *path, const char *bytes, size_t length, GError **error)
{
    int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    bool is_done = (file >= 0 && write_all(file, bytes, length)) || failed(path, error);
    if (file >= 0)
        close(file);
    return is_done;
}

static bool copy_attributes(int file, const GStatBuf *old)
{
    /* Only root may give a file away. */
    return (fchown(file, old->st_uid, old->st_gid) == 0 || errno == EPERM) &&
           fchmod(file, old->st_mode & 07777) == 0;
}

bool file_replace(const char *path, const char *bytes, size_t length, GError **error)
{
    GStatBuf old;
    bool exists = g_stat(path, &old) == 0;
    if (exists && (!S_ISREG(old.st_mode) || g_str_has_prefix(path, "/dev/std")))
        return write_through(path, bytes, length, error);
    if (exists && access(path, W_OK) != 0)
        return failed(path, error);
    g_autoptr(Arena) arena = arena_new();
    const char *target = real_path(arena, path);
    g_autofree char *folder = g_path_get_dirname(target);
    char *temporary = arena_printf(arena, "%s/.splift-XXXXXX", folder);
    int file =
        g_mkdir_with_parents(folder, 0777) == 0 ? g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0666) : -1;
    if (file < 0)
        return failed(path, error);
    bool is_done = ((!exists || copy_attributes(file, &old)) && write_all(file, bytes, length) &&
                    fsync(file) == 0 && g_rename(temporary, target) == 0) ||
                   failed(path, error);
    close(file);
    if (!is_done)
        g_unlink(temporary);
    return is_done;
}

static const char *patch_label(Arena *arena, const char *side, const char *name)
{
    g_autofree char *escaped = g_strescape(name, NULL);
    if (strcmp(escaped, name) != 0)
        return arena_printf(arena, "\"%s/%s\"", side, escaped);
    return arena_printf(arena, "%s/%s%s", side, name, strchr(name, ' ') ? "\t" : "");
}

bool file_print_patch(const char *path, const char *bytes, size_t length, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const char *edited = memory_file_path(arena, bytes, length, error);
    if (!edited)
        return false;
    const char *real = real_path(arena, path), *name = path_below(real, real_path(arena, "."));
    name = name ? name : real + 1;
    GPtrArray *words = arena_list(arena);
    WORDS_ADD(words, "diff", "-au", "--label", patch_label(arena, "a", name), "--label",
              patch_label(arena, "b", name), real, edited);
    pid_t diff = process_start(words_end(words), NULL, INHERITED, INHERITED, error);
    if (process_wait(diff) == W_EXITCODE(1, 0))
        return true;
    if (diff > 0)
        g_set_error(error, SPLIFT_ERROR, 0, "%s: error: diff failed", path);
    return false;
}
