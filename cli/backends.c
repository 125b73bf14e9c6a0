#include "cli/backends.h"
#include "recognizer/source.h"

static const Backend backends[] = {
    {"--mpi", "ranks", "splift-mpi", "mpi", "libsplift-mpi.a", "Open MPI"},
    {"--offload", "device", "splift-offload", "offload", "libsplift-offload.so",
     "clang 19 and its offload runtime"},
};

const Backend *backend_among(char *const *words, GError **error)
{
    const Backend *found = NULL;
    for (const Backend *backend = backends; backend < backends + G_N_ELEMENTS(backends); backend++) {
        if (!g_strv_contains((const char *const *)words, backend->option))
            continue;
        if (found) {
            g_set_error(error, SPLIFT_ERROR, 0, "splift: error: %s and %s exclude each other", found->option,
                        backend->option);
            return NULL;
        }
        found = backend;
    }
    return found;
}

const char *backend_file(Arena *arena, const char *archive, const char *folder, const char *name)
{
    g_autofree char *libraries = g_path_get_dirname(archive);
    const char *built = arena_printf(arena, "%s/%s/%s", libraries, folder, name),
               *installed = arena_printf(arena, "%s/%s", libraries, name);
    return g_file_test(installed, G_FILE_TEST_EXISTS) ? installed
           : g_file_test(built, G_FILE_TEST_EXISTS)   ? built
                                                      : NULL;
}
