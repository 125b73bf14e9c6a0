#include "cli/inputs.h"
#include "cli/command.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Arena *arena;
    const Options *options;
    GPtrArray *compilations;
    GHashTable *seen; /* real paths */
} Collector;

const char *real_path(Arena *arena, const char *path)
{
    char *real = realpath(path, NULL);
    return real ? arena_adopt(arena, real, free)
                : arena_adopt(arena, g_canonicalize_filename(path, NULL), g_free);
}

const char *path_below(const char *path, const char *folder)
{
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

const char *display_path(Arena *arena, const Compilation *compilation, const char *path)
{
    if (!compilation->directory && !strstr(path, "./"))
        return path;
    const char *real = real_path(arena, path_from(arena, compilation->directory, path));
    const char *below = path_below(real, real_path(arena, "."));
    if (below)
        return below;
    return compilation->directory || strstr(path + strspn(path, "./"), "./") ? real : path;
}

static void add(Collector *collector, Compilation compilation)
{
    Arena *arena = collector->arena;
    if (g_hash_table_add(collector->seen,
                         (char *)real_path(arena, path_from(arena, compilation.directory, compilation.path))))
        g_ptr_array_add(collector->compilations, arena_copy(arena, &compilation, sizeof compilation));
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Hidden folders, and links to folders, are passed over. */
static bool add_path(Collector *collector, Compilation compilation, GError **error)
{
    const char *folder = compilation.path;
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR)) {
        add(collector, compilation);
        return true;
    }
    g_autoptr(GDir) dir = g_dir_open(folder, 0, error);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        char *path = arena_adopt(
            collector->arena,
            strcmp(folder, ".") == 0 ? g_strdup(name) : g_build_filename(folder, name, NULL), g_free);
        if (*name != '.' &&
            (g_file_test(path, G_FILE_TEST_IS_DIR) ? !g_file_test(path, G_FILE_TEST_IS_SYMLINK)
                                                   : g_str_has_suffix(name, ".c")))
            g_ptr_array_add(paths, path);
    }
    g_ptr_array_sort(paths, compare_names);
    FOR_ITEMS (const char, path, paths) {
        compilation.path = path;
        if (!add_path(collector, compilation, error))
            return false;
    }
    return dir != NULL;
}

static char **entry_words(Arena *arena, const json_t *entry, char **extra)
{
    GPtrArray *words = arena_list(arena);
    const json_t *arguments = json_object_get(entry, "arguments");
    const char *line = json_string_value(json_object_get(entry, "command"));
    char **split;
    for (size_t i = 0; json_is_string(json_array_get(arguments, i)); i++)
        WORDS_ADD(words, arena_printf(arena, "%s", json_string_value(json_array_get(arguments, i))));
    if (!words->len && line && g_shell_parse_argv(line, NULL, &split, NULL))
        words_add(words, arena_adopt(arena, split, (GDestroyNotify)g_strfreev));
    if (!words->len)
        return NULL;
    words_add(words, (const char *const *)extra);
    return words_end(take_own_options(arena, words_end(words), arena_list(arena)));
}

static bool is_wanted(const Collector *collector, const char *file)
{
    const char *real = real_path(collector->arena, file);
    for (char **path = collector->options->paths; *path; path++)
        if (strcmp(real, real_path(collector->arena, *path)) == 0 ||
            path_below(real, real_path(collector->arena, *path)))
            return true;
    return !collector->options->paths[0];
}

static bool add_entry(Collector *collector, json_t *entry, const char *home)
{
    Arena *arena = collector->arena;
    const char *directory, *file;
    char **words = entry_words(arena, entry, collector->options->flags);
    if (!words || json_unpack(entry, "{ss ss}", "directory", &directory, "file", &file) != 0)
        return false;
    directory = arena_printf(arena, "%s", path_from(arena, home, directory));
    const char *real = real_path(arena, path_from(arena, directory, file));
    if (!is_wanted(collector, real))
        return true;
    const Command *command = command_parse(arena, words, default_compiler(arena), directory);
    FOR_ITEMS (const Argument, argument, command->arguments)
        if (argument->kind == ARG_SOURCE &&
            strcmp(real, real_path(arena, path_from(arena, directory, argument->word))) == 0)
            add(collector,
                (Compilation){argument->word, directory, command->compiler, command_flags(arena, command)});
    return true;
}

static bool add_database(Collector *collector, const char *build, GError **error)
{
    g_autofree char *path = g_file_test(build, G_FILE_TEST_IS_DIR)
                                ? g_build_filename(build, "compile_commands.json", NULL)
                                : g_strdup(build);
    g_autofree char *home = g_path_get_dirname(path), *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error))
        return false;
    json_error_t fault;
    json_auto_t *entries = json_loads(text + (g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0), 0, &fault);
    if (!json_is_array(entries)) {
        g_set_error(error, SPLIFT_ERROR, 0, "%s:%d: not a compilation database: %s", path,
                    entries ? 1 : fault.line, entries ? "it is no array" : fault.text);
        return false;
    }
    for (size_t i = 0; i < json_array_size(entries); i++) {
        if (!add_entry(collector, json_array_get(entries, i), home)) {
            g_set_error(error, SPLIFT_ERROR, 0, "%s: entry %zu lacks its directory, file or command", path,
                        i + 1);
            return false;
        }
    }
    for (char **wanted = collector->options->paths; *wanted; wanted++) {
        if (!g_file_test(*wanted, G_FILE_TEST_IS_DIR) &&
            !g_hash_table_contains(collector->seen, real_path(collector->arena, *wanted))) {
            g_set_error(error, SPLIFT_ERROR, 0, "%s does not compile %s as C", path, *wanted);
            return false;
        }
    }
    return true;
}

static bool add_paths(Collector *collector, GError **error)
{
    Arena *arena = collector->arena;
    const Command *command = command_parse(arena, collector->options->flags, default_compiler(arena), NULL);
    Compilation compilation = {NULL, NULL, command->compiler, command_flags(arena, command)};
    for (char **path = collector->options->paths; *path; path++) {
        compilation.path = *path;
        if (!add_path(collector, compilation, error))
            return false;
    }
    return true;
}

GPtrArray *inputs_collect(Arena *arena, const Options *options, GError **error)
{
    Collector collector = {arena, options, arena_list(arena), arena_table(arena, g_str_hash, g_str_equal)};
    bool is_read =
        options->database ? add_database(&collector, options->database, error) : add_paths(&collector, error);
    if (is_read && collector.compilations->len)
        return collector.compilations;
    if (is_read)
        g_set_error_literal(error, SPLIFT_ERROR, 0,
                            options->database || options->paths[0]
                                ? "found no C file there"
                                : "name a C file, a folder, or a build with -p");
    g_prefix_error(error, "splift: error: ");
    return NULL;
}
