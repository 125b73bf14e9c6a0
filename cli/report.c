/* `splift report`: parses all files first, so that a loop's callees can be found in the others. */
#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/views.h"
#include "cli/workers.h"

#include <string.h>

typedef struct {
    const Run *run;
    GHashTable *definitions; /* interned name -> GPtrArray of Function */
    GHashTable *paths;       /* Unit -> its file's absolute path */
} Program;

typedef struct {
    Analysis *analysis;
    json_t *record;
} Job;

static bool is_format(const Options *options, const char *format)
{
    return g_strcmp0(options->format, format) == 0;
}

/* How many folders two paths have in common. */
static int nearness(const char *a, const char *b)
{
    int count = 0;
    for (; *a && *a == *b; a++, b++)
        count += *a == '/';
    return count;
}

/* A tree may hold several programs, each with its own function of this name. */
static const Function *find_callee(const char *name, const Function *caller, void *context)
{
    const Program *program = context;
    const GPtrArray *candidates = g_hash_table_lookup(program->definitions, name);
    const char *here = g_hash_table_lookup(program->paths, caller->unit);
    if (!candidates || !here)
        return library_blas(program->run->library, name);
    const Function *best = candidates->pdata[0];
    FOR_ITEMS (const Function, candidate, candidates)
        if (nearness(here, g_hash_table_lookup(program->paths, candidate->unit)) >
            nearness(here, g_hash_table_lookup(program->paths, best->unit)))
            best = candidate;
    return best;
}

static void add_definitions(Program *program, const Analysis *analysis)
{
    Arena *arena = analysis->arena;
    const char *name = texts_get(analysis->texts, analysis->compilation->path)->name;
    g_hash_table_insert(program->paths, (Unit *)analysis->unit,
                        arena_adopt(arena, g_canonicalize_filename(name, NULL), g_free));
    FOR_ITEMS (Function, function, analysis->unit->functions) {
        if (function->is_static)
            continue;
        if (!g_hash_table_contains(program->definitions, function->name))
            g_hash_table_insert(program->definitions, (char *)function->name, arena_list(arena));
        g_ptr_array_add(g_hash_table_lookup(program->definitions, function->name), function);
    }
}

static void read_file(void *job, G_GNUC_UNUSED void *program)
{
    analysis_read(((Job *)job)->analysis, false);
}

static void report_file(void *item, void *context)
{
    Job *job = item;
    Analysis *analysis = job->analysis;
    if (analysis->unit) {
        analysis_plan(analysis, &(Linker){find_callee, context});
        place_tests(analysis->arena, analysis->unit, analysis->plans, &analysis->plan_options);
    }
    job->record = record_file(analysis, is_format(analysis->run->options, "html"));
}

static json_t *report_files(const GPtrArray *compilations, void *context)
{
    const Run *run = context;
    g_autoptr(Arena) arena = arena_new();
    Program program = {run, arena_table(arena, g_str_hash, g_str_equal), arena_table(arena, NULL, NULL)};
    GPtrArray *jobs = arena_list(arena);
    FOR_ITEMS (const Compilation, compilation, compilations) {
        Analysis *analysis = analysis_new(run, compilation);
        arena_adopt(arena, analysis->arena, (GDestroyNotify)arena_free);
        g_ptr_array_add(jobs, NEW(arena, Job, analysis));
    }
    work_in_parallel(jobs, run->options->jobs, "reading", read_file, NULL);
    FOR_ITEMS (const Job, job, jobs)
        if (job->analysis->unit)
            add_definitions(&program, job->analysis);
    work_in_parallel(jobs, run->options->jobs, "matching", report_file, &program);
    json_t *records = json_array();
    FOR_ITEMS (const Job, job, jobs)
        json_array_append_new(records, job->record);
    return records;
}

static void print_json(json_t *record, const Options *options)
{
    json_object_del(record, "sources");
    if (!options->missed)
        json_object_del(record, "missed");
    json_dumpf(record, stdout, JSON_INDENT(1) | JSON_REAL_PRECISION(12));
    putchar('\n');
}

int report_main(Arena *arena, const Run *run, GError **error)
{
    const Options *options = run->options;
    const GPtrArray *compilations = inputs_collect(arena, options, error);
    if (!compilations)
        return EXIT_TROUBLE;
    json_auto_t *files = work_in_child(compilations, report_files, (void *)run);
    json_auto_t *record = record_join(arena, compilations, files);
    int status = 0;
    FOR_JSON (file, json_object_get(record, "files"))
        if (print_trouble(field_text(file, "file"), file))
            status = EXIT_TROUBLE;
    if (is_format(options, "json"))
        print_json(record, options);
    else if (is_format(options, "sarif"))
        print_sarif(record, run);
    else if (!is_format(options, "html"))
        print_text(record, run);
    else if (!print_html(record, run, error))
        return EXIT_TROUBLE;
    return status;
}
