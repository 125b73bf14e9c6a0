#include "cli/cc.h"
#include "cli/commands.h"
#include "cli/screen.h"
#include "cli/workers.h"
#include "rewriter/splice.h"

#include <stdlib.h>
#include <sys/resource.h>

/* A build must end even if the analysis does not. */
enum { MAX_CPU_SECONDS = 120 };

static void lift(void *item, void *status)
{
    Analysis *analysis = item;
    Arena *arena = analysis->arena;
    g_autoptr(GError) error = NULL;
    analysis->unit = parse_unit(arena, analysis->source, analysis->compilation->flags, false, &error);
    if (!analysis->unit) {
        g_printerr("%s\n", error->message);
        return;
    }
    analysis_plan(analysis, NULL);
    if (analysis->error) {
        g_printerr("%s\n", analysis->error);
        *(int *)status = EXIT_WRONG_DIRECTIVE;
        return;
    }
    const GPtrArray *notes = place_tests(arena, analysis->unit, analysis->plans, &analysis->plan_options);
    const Rewrite *rewrite = rewrite_plans(arena, analysis->plans, notes);
    if (rewrite->wraps->len) {
        g_autoptr(GString) text = splice_preprocessed(arena, analysis->source, analysis->header_end, rewrite);
        g_string_append(text, parse_assertions(arena, analysis->unit, analysis->compilation->flags));
        if (fwrite(text->str, 1, text->len, stdout) != text->len)
            *(int *)status = EXIT_FAILURE;
    }
    g_printerr("%d of %u idioms replaced\n", analysis_replaced(analysis), analysis->plans->len);
}

int lift_main(Arena *arena, const Run *run, GError **error)
{
    const char *input = run->options->paths[0],
               *path = input && run->options->paths[1] ? run->options->paths[1] : input;
    g_autofree char *text = NULL;
    gsize length;
    if (!input || !g_file_get_contents(input, &text, &length, error))
        return EXIT_TROUBLE;
    setrlimit(RLIMIT_CPU, &(struct rlimit){MAX_CPU_SECONDS, MAX_CPU_SECONDS});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    Analysis *analysis = analysis_new(run, NEW(arena, Compilation, path, .flags = run->options->flags));
    arena_adopt(arena, analysis->arena, (GDestroyNotify)arena_free);
    analysis->source = source_new(arena, path, text, length);
    analysis->header_end = end_of_header(analysis->source, run->home->header);
    GPtrArray *items = arena_list(arena);
    int status = EXIT_SUCCESS;
    g_ptr_array_add(items, analysis);
    work_in_parallel(items, 1, NULL, lift, &status);
    return status;
}
