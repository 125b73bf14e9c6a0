#include "cli/link.h"
#include "cli/backends.h"
#include "cli/paths.h"
#include "recognizer/source.h"

#include <string.h>

#define RUNTIME_PREFIX "__splift_"
#define THIN_ARCHIVE "!<thin>\n"

/* Thin archives, linker scripts and the linker's response files name further files. */
enum { MAX_INDIRECTION = 3, MAX_LIST_BYTES = 16 << 20 };

typedef struct {
    Arena *arena;
    GPtrArray *folders; /* where -l looks */
} Search;

static bool word_needs_runtime(const Search *search, const char *word, const char *folder, int depth);

static bool list_needs_runtime(const Search *search, const char *list, const char *separators,
                               const char *folder, int depth)
{
    g_auto(GStrv) words = g_strsplit_set(list, separators, -1);
    for (char **word = words; *word; word++) {
        /* A thin archive ends each name with a slash. */
        if (g_str_has_suffix(*word, "/"))
            (*word)[strlen(*word) - 1] = '\0';
        if (**word && word_needs_runtime(search, *word, folder, depth))
            return true;
    }
    return false;
}

static bool file_needs_runtime(const Search *search, const char *path, int depth)
{
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    size_t size = file ? g_mapped_file_get_length(file) : 0;
    if (!size)
        return false;
    const char *bytes = g_mapped_file_get_contents(file);
    if (memmem(bytes, size, RUNTIME_PREFIX, strlen(RUNTIME_PREFIX)))
        return true;
    if (depth == MAX_INDIRECTION || size > MAX_LIST_BYTES)
        return false;
    bool is_thin = size > strlen(THIN_ARCHIVE) && memcmp(bytes, THIN_ARCHIVE, strlen(THIN_ARCHIVE)) == 0;
    const char *names = is_thin ? memmem(bytes, size, "//      ", 8) : memchr(bytes, 0, size) ? NULL : bytes;
    if (!names)
        return false;
    g_autofree char *list = g_strndup(names, size - (size_t)(names - bytes));
    g_autofree char *folder = is_thin ? g_path_get_dirname(path) : NULL;
    return list_needs_runtime(search, list, is_thin ? "\n" : " \t\r\n(),\"", folder, depth + 1);
}

static bool library_needs_runtime(const Search *search, const char *name, int depth)
{
    FOR_ITEMS (const char, folder, search->folders) {
        g_autofree char *path = *name == ':' ? g_strdup_printf("%s/%s", folder, name + 1)
                                             : g_strdup_printf("%s/lib%s.a", folder, name);
        if (file_needs_runtime(search, path, depth))
            return true;
    }
    return false;
}

static bool word_needs_runtime(const Search *search, const char *word, const char *folder, int depth)
{
    if (g_str_has_prefix(word, "-Wl,"))
        return list_needs_runtime(search, word + strlen("-Wl,"), ",", NULL, depth);
    if (g_str_has_prefix(word, "-l"))
        return library_needs_runtime(search, word + 2, depth);
    return file_needs_runtime(search, path_from(search->arena, folder, word + (*word == '@')), depth);
}

static GPtrArray *library_folders(Arena *arena, const Command *command)
{
    GPtrArray *folders = arena_list(arena);
    FOR_ITEMS (const Argument, argument, command->arguments) {
        if (g_str_has_prefix(argument->word, "-L"))
            WORDS_ADD(folders, argument_value(argument));
        char **parts = arena_adopt(arena, g_strsplit(argument->word, ",", -1), (GDestroyNotify)g_strfreev);
        for (int i = 1; *parts && parts[i]; i++)
            if (g_str_has_prefix(parts[i], "-L"))
                WORDS_ADD(folders, parts[i][2] ? parts[i] + 2 : parts[i + 1]);
    }
    const char *more = g_getenv("LIBRARY_PATH");
    words_add(folders, arena_adopt(arena, g_strsplit(more ? more : "", ":", -1), (GDestroyNotify)g_strfreev));
    WORDS_ADD(folders, "/usr/local/lib", "/usr/local/lib64", "/usr/local/lib/" MULTIARCH, "/usr/lib",
              "/usr/lib64", "/usr/lib/" MULTIARCH);
    return folders;
}

static bool argument_needs_runtime(const Search *search, const Argument *argument)
{
    if (strcmp(argument->word, "-l") == 0)
        return library_needs_runtime(search, argument_value(argument), 0);
    /* The text of a source is no list of files. */
    int depth = argument->kind == ARG_SOURCE ? MAX_INDIRECTION : 0;
    return argument->kind & (ARG_LINKER | ARG_INPUT | ARG_SOURCE) &&
           word_needs_runtime(search, argument->next ? argument->next : argument->word, NULL, depth);
}

static void add_backend(Arena *arena, Runtime *runtime, const Backend *backend, const char *starter,
                        const char *library)
{
    bool is_static = g_str_has_suffix(library, ".a");
    const char *folder = is_static ? MPI_FOLDER : arena_adopt(arena, g_path_get_dirname(library), g_free);
    WORDS_ADD(runtime->before, arena_printf(arena, "-Wl,-u,__splift_start_%s", backend->name),
              "-Wl,--exclude-libs,libsplift-mpi.a:libsplift-start-ranks.a:libsplift-start-device.a",
              "-Xlinker", starter, "-Xlinker", library, "-Xlinker", "-rpath", "-Xlinker", folder);
    WORDS_ADD(runtime->after, is_static ? "-Wl," MPI_FOLDER "/libmpi.so" : NULL);
}

const Runtime *link_find_runtime(Arena *arena, const char *archive, const GPtrArray *options, GError **error)
{
    Runtime *runtime = NEW(arena, Runtime, archive, arena_list(arena), arena_list(arena));
    GPtrArray *words = arena_list(arena);
    g_ptr_array_extend(words, (GPtrArray *)options, NULL, NULL);
    const Backend *backend = backend_among(words_end(words), error);
    if (!backend)
        return runtime;
    const char *library = backend_file(arena, archive, backend->folder, backend->library),
               *starter = backend_file(arena, archive, "remote",
                                       arena_printf(arena, "libsplift-start-%s.a", backend->name));
    if (library && starter)
        add_backend(arena, runtime, backend, starter, library);
    else
        g_set_error(error, SPLIFT_ERROR, 0, "splift: error: %s needs %s; install %s, and build splift again",
                    backend->option, backend->library, backend->needs);
    return runtime;
}

bool link_needs_runtime(Arena *arena, const Command *command, const Runtime *runtime)
{
    Search search = {arena, library_folders(arena, command)};
    bool is_library = false;
    FOR_ITEMS (const Argument, argument, command->arguments)
        is_library |= strcmp(argument->word, "-shared") == 0;
    /* Under mpirun, even a program without idioms must run only once. */
    if (runtime->before->len && !is_library)
        return true;
    FOR_ITEMS (const Argument, argument, command->arguments)
        if (argument_needs_runtime(&search, argument))
            return true;
    return false;
}

void link_add_runtime(GPtrArray *words, const Command *command, const Runtime *runtime)
{
    bool has_openmp = false;
    FOR_ITEMS (const Argument, argument, command->arguments) {
        /* A partial link leaves the runtime to the final one. */
        if (matches_any(argument->word, "-r -Wl,-r -Wl,--relocatable"))
            return;
        has_openmp |= matches_any(argument->word, "-fopenmp -fopenmp=* -lomp -liomp5 *libomp.* *libiomp5.*");
    }
    /* A shared library keeps its copy to itself, and so exports what it did before. */
    WORDS_ADD(words, "-Wl,--push-state,--no-whole-archive,--as-needed,--exclude-libs,libsplift.a");
    g_ptr_array_extend(words, runtime->before, NULL, NULL);
    WORDS_ADD(words, "-Xlinker", runtime->archive);
    g_ptr_array_extend(words, runtime->after, NULL, NULL);
    WORDS_ADD(words, "-lm", "-lpthread", has_openmp ? NULL : "-lgomp");
    WORDS_ADD(words, "-Wl,--pop-state");
}
