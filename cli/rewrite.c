/* `splift rewrite`. A child process edits; only this one, which cannot crash on the input, touches files. */
#include "cli/commands.h"
#include "cli/files.h"
#include "cli/inputs.h"
#include "cli/record.h"
#include "cli/workers.h"
#include "rewriter/edit.h"

#include <string.h>

typedef struct {
    const Run *run;
    const Compilation *compilation;
    json_t *result;
} Job;

static char *checksum(Arena *arena, const char *bytes, size_t length)
{
    return arena_adopt(arena, g_compute_checksum_for_data(G_CHECKSUM_SHA1, (const guchar *)bytes, length),
                       g_free);
}

/* Loops that `splift cc` would replace and an edit cannot are worth a note. */
static GString *edit(Analysis *analysis, const Original *original, json_t *notes)
{
    Arena *arena = analysis->arena;
    /* The flags of today must not decide the bits of tomorrow's builds. */
    analysis->plan_options.never_fuses = false;
    analysis->plan_options.reassociate = analysis->run->options->reassociate;
    analysis_read(analysis, true);
    if (!analysis->unit)
        return NULL;
    analysis_plan(analysis, NULL);
    if (analysis->error)
        return NULL;
    GPtrArray *plans = arena_list(arena);
    FOR_ITEMS (Plan, plan, analysis->plans)
        if (!plan->keep_reason)
            g_ptr_array_add(plans, plan);
    g_autoptr(GError) error = NULL;
    GString *text = edit_source(original, analysis->source, plans, analysis->run->home->header, &error);
    if (error)
        analysis->error = arena_printf(arena, "%s", error->message);
    FOR_ITEMS (const Plan, plan, plans) {
        Place place = span_place(plan->idiom->loop->span);
        if (text && plan->keep_reason)
            json_array_append_new(
                notes, json_text(arena_printf(
                           arena, "%s:%d: note: not rewritten, as %s; `splift cc` can replace it [%s]",
                           texts_get(analysis->texts, place.file)->name, place.line, plan->keep_reason,
                           plan->idiom->concept->name)));
    }
    return text;
}

static void rewrite_file(void *item, G_GNUC_UNUSED void *context)
{
    Job *job = item;
    Analysis *analysis = analysis_new(job->run, job->compilation);
    g_autoptr(Arena) arena = analysis->arena;
    const Text *text = texts_get(analysis->texts, job->compilation->path);
    Original original = {arena,
                         job->compilation,
                         text->bytes,
                         text->length,
                         g_array_index(text->lines, uint32_t, 0),
                         job->run->options->backend ? job->run->options->backend->name : NULL};
    json_t *notes = json_array();
    g_autoptr(GString) edited = NULL;
    if (edit_is_done(&original))
        edited = job->run->options->undo ? edit_undo(&original) : NULL;
    else if (!job->run->options->undo)
        edited = edit(analysis, &original, notes);
    else
        analysis_check_file(analysis);
    bool is_changed = edited && edited->len != text->length;
    g_autofree char *encoded = is_changed ? g_base64_encode((const guchar *)edited->str, edited->len) : NULL;
    job->result = json_pack("{so* so* so ss* ss si}", "error", json_text(analysis->error), "warning",
                            json_text(analysis->warning), "notes", notes, "text", encoded, "checksum",
                            checksum(arena, text->bytes, text->length), "loops", analysis_replaced(analysis));
}

static json_t *rewrite_files(const GPtrArray *compilations, void *context)
{
    const Run *run = context;
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *jobs = arena_list(arena);
    FOR_ITEMS (const Compilation, compilation, compilations)
        g_ptr_array_add(jobs, NEW(arena, Job, run, compilation));
    work_in_parallel(jobs, run->options->jobs, "rewriting", rewrite_file, NULL);
    json_t *results = json_array();
    FOR_ITEMS (const Job, job, jobs)
        json_array_append_new(results, job->result);
    return results;
}

/* The folder whose layout -o repeats, or null if -o names a file. */
static const char *common_folder(Arena *arena, const Options *options, const GPtrArray *compilations)
{
    const char *first = options->paths[0];
    if (first && !options->paths[1] && g_file_test(first, G_FILE_TEST_IS_DIR))
        return arena_adopt(arena, g_canonicalize_filename(first, NULL), g_free);
    if (compilations->len == 1 && !g_str_has_suffix(options->output, "/") &&
        !g_file_test(options->output, G_FILE_TEST_IS_DIR))
        return NULL;
    char *folder = NULL;
    FOR_ITEMS (const Compilation, compilation, compilations) {
        char *path = arena_adopt(
            arena, g_canonicalize_filename(display_path(arena, compilation, compilation->path), NULL),
            g_free);
        while (!folder || !path_below(path, folder))
            folder = arena_adopt(arena, g_path_get_dirname(folder ? folder : path), g_free);
    }
    return folder;
}

static bool deliver(const Options *options, const char *path, const char *folder, const json_t *result,
                    GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autofree char *old = NULL, *absolute = g_canonicalize_filename(path, NULL);
    gsize length;
    if (!g_file_get_contents(path, &old, &length, error))
        return false;
    if (strcmp(checksum(arena, old, length), field_text(result, "checksum")) != 0) {
        g_set_error(error, SPLIFT_ERROR, 0, "%s: error: changed while splift was reading it", path);
        return false;
    }
    const char *encoded = field_text(result, "text");
    const char *bytes = encoded ? arena_adopt(arena, g_base64_decode(encoded, &length), g_free) : old;
    if (options->diff)
        return !encoded || file_print_patch(path, bytes, length, error);
    if (options->in_place)
        return !encoded || file_replace(path, bytes, length, error);
    if (!options->output) {
        fwrite(bytes, 1, length, stdout);
        return true;
    }
    const char *below = folder ? path_below(absolute, folder) : NULL;
    return file_replace(folder ? arena_printf(arena, "%s/%s", options->output, below ? below : absolute)
                               : options->output,
                        bytes, length, error);
}

static void print_summary(const Options *options, int loops, int files)
{
    const char *ending = files == 1 ? "" : "s";
    if (options->undo)
        fprintf(stderr, "%d file%s %s.\n", files, ending, options->diff ? "would be restored" : "restored");
    else if (!files)
        fputs("Nothing to rewrite.\n", stderr);
    else
        fprintf(stderr, "%d loop%s in %d file%s %s. Build with `pkg-config --cflags --libs %s`.\n", loops,
                loops == 1 ? "" : "s", files, ending, options->diff ? "would be rewritten" : "rewritten",
                options->backend ? options->backend->package : "splift");
}

int rewrite_main(Arena *arena, const Run *run, GError **error)
{
    const Options *options = run->options;
    const GPtrArray *compilations = inputs_collect(arena, options, error);
    if (compilations && compilations->len > 1 && !options->diff && !options->in_place && !options->output)
        g_set_error_literal(error, SPLIFT_ERROR, 0,
                            "splift: error: several files need --diff, --in-place or -o FOLDER");
    if (!compilations || *error)
        return EXIT_TROUBLE;
    json_auto_t *results = work_in_child(compilations, rewrite_files, (void *)run);
    const char *folder = options->output ? common_folder(arena, options, compilations) : NULL;
    int loops = 0, changed = 0, failures = 0;
    for (guint i = 0; i < compilations->len; i++) {
        const Compilation *compilation = compilations->pdata[i];
        const char *path = display_path(arena, compilation, compilation->path);
        const json_t *result = json_array_get(results, i);
        g_autoptr(GError) failure = NULL;
        FOR_JSON (note, json_object_get(result, "notes"))
            fprintf(stderr, "%s\n", json_string_value(note));
        if (print_trouble(path, result) || !deliver(options, path, folder, result, &failure)) {
            if (failure)
                fprintf(stderr, "%s\n", failure->message);
            failures++;
            continue;
        }
        loops += field_int(result, "loops");
        changed += field_text(result, "text") != NULL;
    }
    if (changed || !failures)
        print_summary(options, loops, changed);
    return failures ? EXIT_TROUBLE : options->diff && changed ? EXIT_DIFFERENT : 0;
}
