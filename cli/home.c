#include "cli/home.h"
#include "cli/paths.h"

#include <string.h>

static const char *joined(Arena *arena, const char *folder, const char *path)
{
    return arena_adopt(arena, g_canonicalize_filename(path, folder), g_free);
}

const Home *home_find(Arena *arena)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : PREFIX "/" BIN_FOLDER "/splift");
    if (g_file_test(joined(arena, folder, "meson-private"), G_FILE_TEST_IS_DIR))
        return NEW(arena, Home, joined(arena, folder, "splift-analyser"), SOURCE_ROOT "/concepts",
                   SOURCE_ROOT "/runtime/splift.h", SOURCE_ROOT "/cli/supported.h",
                   SOURCE_ROOT "/cli/report.css", joined(arena, folder, "runtime/libsplift.a"));
    const char *own = g_str_has_suffix(folder, "/" ANALYSER_FOLDER) ? "/" ANALYSER_FOLDER : "/" BIN_FOLDER;
    const char *prefix = g_str_has_suffix(folder, own)
                             ? arena_printf(arena, "%.*s/", (int)(strlen(folder) - strlen(own)), folder)
                             : PREFIX;
    return NEW(
        arena, Home, joined(arena, prefix, ANALYSER_FOLDER "/splift-analyser"),
        joined(arena, prefix, DATA_FOLDER "/concepts"), joined(arena, prefix, INCLUDE_FOLDER "/splift.h"),
        joined(arena, prefix, DATA_FOLDER "/supported.h"), joined(arena, prefix, DATA_FOLDER "/report.css"),
        joined(arena, prefix, LIB_FOLDER "/libsplift.a"));
}
