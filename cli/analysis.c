#include "cli/analysis.h"
#include "cli/command.h"
#include "cli/screen.h"
#include "recognizer/directives.h"
#include "speculate/steps.h"

#include <glib/gstdio.h>
#include <string.h>

extern const uint8_t prepared_concepts[]; /* written by prepare.c */

Run *run_new(Arena *arena, const Home *home, const Options *options, GError **error)
{
    GPtrArray *folders = arena_list(arena);
    WORDS_ADD(folders, home->concepts);
    if (options->concept_folders)
        words_add(folders, (const char *const *)options->concept_folders);
    const Library *library =
        library_load(arena, (const char *const *)words_end(folders), prepared_concepts, error);
    if (!library && (*error)->domain == G_FILE_ERROR)
        g_prefix_error(error, "splift: error: ");
    Run *run = library ? NEW(arena, Run, home, options, library) : NULL;
    for (char **name = options->only; run && name && *name; name++)
        if (!run_concept(run, *name, error))
            return NULL;
    return run;
}

const Concept *run_concept(const Run *run, const char *name, GError **error)
{
    const Concept *concept = library_find(run->library, name);
    if (!concept)
        g_set_error(error, SPLIFT_ERROR, 0,
                    "splift: error: no concept is named %s; `splift explain` lists them", name);
    return concept;
}

bool run_selects(const Run *run, const Concept *concept)
{
    for (char **name = run->options->only; name && *name; name++)
        if (library_find(run->library, *name) == concept)
            return true;
    return !run->options->only;
}

static double measured_calls(Place site, void *profile)
{
    Measure measure;
    return profile_find(profile, site.file, site.line, &measure) ? measure.calls : -1;
}

static PlanOptions plan_options(const Options *options, char *const *flags)
{
    const char *order = last_flag(flags, "-f*fast-math -f*associative-math -f*unsafe-math-optimizations");
    const char *contraction = last_flag(flags, "-ffp-contract=* -ffast-math -ffp-model=*");
    bool is_free =
        order ? !g_str_has_prefix(order, "-fno-") : g_strcmp0(last_flag(flags, "-O*"), "-Ofast") == 0;
    return (PlanOptions){
        .reassociate = options->reassociate || is_free,
        .never_fuses = g_strcmp0(contraction, "-ffp-contract=off") == 0,
        .folds_little = is_flag_on(flags, "-Og", "-O*"),
        .is_unsparing = options->only != NULL,
        .has_openmp =
            is_flag_on(flags, "-fopenmp -fopenmp=*", "-fno-openmp") || last_flag(flags, "-fopenmp-simd"),
        .has_backend = options->backend != NULL,
        .measured_calls = options->profile ? measured_calls : NULL,
        .context = (void *)options->profile,
    };
}

Analysis *analysis_new(const Run *run, const Compilation *compilation)
{
    Arena *arena = arena_new();
    return NEW(arena, Analysis, arena, run, compilation, texts_new(arena, compilation),
               .findings = {arena_list(arena), arena_list(arena)},
               .plan_options = plan_options(run->options, compilation->flags), .plans = arena_list(arena));
}

/* Why the file is not worth giving to the compiler, or null. */
static const char *file_fault(const Analysis *analysis)
{
    GStatBuf status;
    const Compilation *compilation = analysis->compilation;
    if (g_stat(path_from(analysis->arena, compilation->directory, compilation->path), &status) != 0)
        return g_strerror(errno);
    if (status.st_size > MAX_SOURCE_BYTES)
        return arena_printf(analysis->arena, "larger than %d MiB", MAX_SOURCE_BYTES >> 20);
    if (!S_ISREG(status.st_mode))
        return "not a regular file";
    const Text *text = texts_get(analysis->texts, compilation->path);
    return memchr(text->bytes, 0, MIN(text->length, 8)) ? "not C text; if it is UTF-16, save it as UTF-8"
                                                        : NULL;
}

bool analysis_check_file(Analysis *analysis)
{
    const char *fault = file_fault(analysis);
    if (fault)
        analysis->error = arena_printf(analysis->arena, "%s: error: %s",
                                       texts_get(analysis->texts, analysis->compilation->path)->name, fault);
    return !fault;
}

void analysis_read(Analysis *analysis, bool wants_layout)
{
    Arena *arena = analysis->arena;
    const Compilation *compilation = analysis->compilation;
    if (!analysis_check_file(analysis))
        return;
    g_autoptr(GError) error = NULL;
    analysis->source = preprocess(arena, compilation, &error);
    const Unit *unit =
        error ? NULL : parse_unit(arena, analysis->source, compilation->flags, wants_layout, &error);
    if (!unit)
        analysis->error = arena_printf(arena, "%s", error->message);
    else if (unit->first_error)
        analysis->error = compiler_complaint(arena, compilation);
    if (analysis->error || !unit)
        return;
    analysis->unit = unit;
    if (unit->first_error)
        analysis->warning =
            arena_printf(arena, "%s; functions that libclang cannot read are skipped", unit->first_error);
}

typedef struct {
    Span span;
    int line;
} Subject;

static bool is_marked_loop_around(Stmt *stmt, void *context)
{
    const Subject *subject = context;
    return stmt->kind == ST_LOOP && span_contains(stmt->span, subject->span) &&
           span_place(stmt->span).line == subject->line;
}

/* The comment may be on the loop, inside it, or on a loop around it. */
static bool is_opted_out(const Analysis *analysis, const Idiom *idiom)
{
    Span span = idiom->loop->span;
    Place place = span_place(span);
    const Text *text = texts_get(analysis->texts, place.file);
    for (guint i = 0; i < text->off_lines->len; i++) {
        int line = g_array_index(text->off_lines, int, i);
        if (line < place.line
                ? stmts_find(idiom->function->body, is_marked_loop_around, &(Subject){span, line}) != NULL
                : line <= span_end_line(span))
            return true;
    }
    return text->is_off || texts_get(analysis->texts, analysis->compilation->path)->is_off;
}

static const char *users_objection(const Analysis *analysis, const Idiom *idiom)
{
    if (!run_selects(analysis->run, idiom->concept))
        return "--only leaves its concept out";
    return is_opted_out(analysis, idiom) ? "a comment turns splift off here" : NULL;
}

static void obey_directives(Analysis *analysis)
{
    static const int dealings[] = {[DISTRIBUTION_MRD] = __splift_by_work,
                                   [DISTRIBUTION_BLOCK] = __splift_by_height,
                                   [DISTRIBUTION_SCATTERED] = __splift_in_turns};
    g_autoptr(GError) error = NULL;
    GHashTable *distributions =
        read_directives(analysis->arena, analysis->source, analysis->findings.idioms, &error);
    if (error)
        analysis->error = arena_printf(analysis->arena, "%s", error->message);
    FOR_ITEMS (const Plan, plan, analysis->plans)
        if (distributions && plan->kernel->steps)
            plan->kernel->steps->distribution =
                dealings[GPOINTER_TO_INT(g_hash_table_lookup(distributions, plan->idiom))];
}

void analysis_plan(Analysis *analysis, const Linker *linker)
{
    Arena *arena = analysis->arena;
    const char *obstacle = flags_obstacle(arena, analysis->compilation->flags);
    obstacle = obstacle ? obstacle : text_obstacle(analysis->source, analysis->header_end);
    FOR_ITEMS (const Function, function, analysis->unit->functions)
        if (function->span.begin >= analysis->header_end && !g_str_has_prefix(function->name, "__splift_"))
            recognize_function(arena, analysis->run->library, function, linker, &analysis->findings);
    FOR_ITEMS (const Idiom, idiom, analysis->findings.idioms) {
        Plan *plan = plan_idiom(arena, idiom, &analysis->plan_options);
        const char *objection = obstacle ? obstacle : users_objection(analysis, idiom);
        plan->keep_reason = objection ? objection : plan->keep_reason;
        g_ptr_array_add(analysis->plans, plan);
    }
    obey_directives(analysis);
}

int analysis_replaced(const Analysis *analysis)
{
    int count = 0;
    FOR_ITEMS (const Plan, plan, analysis->plans)
        count += !plan->keep_reason;
    return count;
}
