#include "cli/options.h"
#include "cli/command.h"

#include <string.h>

typedef struct {
    Options *options;
    char *profile, *only;
    gboolean has_backend;
} Raw;

static void add_entries(GOptionContext *context, Action action, Raw *raw)
{
    enum { FILES = DO_REPORT | DO_REWRITE | DO_DUMP, PLANS = DO_REPORT | DO_REWRITE | DO_LIFT };
    Options *options = raw->options;
    const struct {
        unsigned actions;
        GOptionEntry entry;
    } table[] = {
        {DO_REPORT,
         {"format", 0, 0, G_OPTION_ARG_FILENAME, &options->format, "text, json, sarif or html", "FORMAT"}},
        {DO_REPORT,
         {"missed", 0, 0, G_OPTION_ARG_NONE, &options->missed,
          "Also list near misses, with their obstacles"}},
        {DO_REWRITE,
         {"diff", 0, 0, G_OPTION_ARG_NONE, &options->diff, "Print a patch; exit 1 if it is not empty"}},
        {DO_REWRITE, {"in-place", 0, 0, G_OPTION_ARG_NONE, &options->in_place, "Replace the files"}},
        {DO_REWRITE,
         {"undo", 0, 0, G_OPTION_ARG_NONE, &options->undo, "Take out what an earlier rewrite added"}},
        {DO_REWRITE,
         {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output,
          "Write to this file, or into this folder", "PATH"}},
        {FILES,
         {"build", 'p', 0, G_OPTION_ARG_FILENAME, &options->database,
          "Take files and flags from BUILD/compile_commands.json", "BUILD"}},
        {DO_REPORT | DO_REWRITE,
         {"jobs", 'j', 0, G_OPTION_ARG_INT, &options->jobs, "Work on N files at once (default: one per core)",
          "N"}},
        {PLANS,
         {"only", 0, 0, G_OPTION_ARG_FILENAME, &raw->only, "Attend only to these concepts", "NAME,..."}},
        {PLANS,
         {"reassociate", 0, 0, G_OPTION_ARG_NONE, &options->reassociate,
          "Allow sums in another order, which changes bits"}},
        {PLANS,
         {"profile", 0, 0, G_OPTION_ARG_FILENAME, &raw->profile,
          "Use the statistics that SPLIFT_STATS collected", "FILE"}},
        {~0U,
         {"concepts", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->concept_folders,
          "Add the concepts of this folder", "DIR"}},
        {PLANS,
         {"mpi", 0, 0, G_OPTION_ARG_NONE, &raw->has_backend, "Let the ranks of mpirun serve the program"}},
        {PLANS, {"offload", 0, 0, G_OPTION_ARG_NONE, &raw->has_backend, "Let a GPU serve the program"}},
        {~0U, {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->paths}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
        if (table[i].actions & action)
            g_option_context_add_main_entries(context, (GOptionEntry[]){table[i].entry, {0}}, NULL);
}

static const char *misuse(const Raw *raw)
{
    const Options *options = raw->options;
    if (options->format && !matches_any(options->format, "text json sarif html"))
        return "--format takes text, json, sarif or html";
    if (options->diff + options->in_place + (options->output != NULL) > 1)
        return "--diff, --in-place and -o exclude each other";
    return options->jobs < 1 ? "-j takes a positive number" : NULL;
}

static void free_options(void *item)
{
    Options *options = item;
    g_strfreev(options->paths);
    g_strfreev(options->concept_folders);
    g_strfreev(options->only);
    g_free(options->format);
    g_free(options->database);
    g_free(options->output);
}

/* Returns the words before `--`, with -j4 as two of them, and points `flags` at the rest. */
static GPtrArray *own_words(Arena *arena, char **words, char ***flags)
{
    GPtrArray *own = arena_list(arena);
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (matches_any(*words, "-j[0-9]*"))
            WORDS_ADD(own, "-j", *words + 2);
        else
            WORDS_ADD(own, *words);
    *flags = words + (*words != NULL);
    return own;
}

Options *options_parse(Arena *arena, Action action, char **words, const char *usage, const char *summary,
                       GError **error)
{
    Options *options =
        arena_adopt(arena, NEW(arena, Options, .jobs = (int)g_get_num_processors()), free_options);
    Raw raw = {options};
    g_autoptr(GOptionContext) context = g_option_context_new(usage);
    g_option_context_set_summary(context, summary);
    g_set_prgname(arena_printf(arena, "splift %s", words[0]));
    add_entries(context, action, &raw);
    GPtrArray *own = own_words(arena, words, &options->flags);
    int count = (int)own->len;
    char **vector = words_end(own);
    g_autoptr(GError) conflict = NULL;
    options->backend = backend_among(vector, &conflict);
    if (conflict) {
        g_propagate_error(error, g_steal_pointer(&conflict));
        return NULL;
    }
    bool parsed = g_option_context_parse(context, &count, &vector, error);
    g_autofree char *profile = raw.profile, *only = raw.only;
    if (parsed && misuse(&raw))
        g_set_error_literal(error, SPLIFT_ERROR, 0, misuse(&raw));
    if (!parsed || misuse(&raw)) {
        g_prefix_error(error, "splift: error: ");
        return NULL;
    }
    options->paths = options->paths ? options->paths : g_new0(char *, 1);
    options->only = only ? g_strsplit(only, ",", -1) : NULL;
    options->profile = profile ? profile_load(arena, profile, error) : NULL;
    return profile && !options->profile ? NULL : options;
}
