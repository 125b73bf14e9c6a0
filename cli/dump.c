/* Prints each loop as IR and in normal form, for those who write concepts or work on splift. */
#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/workers.h"

static const Function *find_blas(const char *name, G_GNUC_UNUSED const Function *caller, void *library)
{
    return library_blas(library, name);
}

static bool dump_loop(Stmt *stmt, void *arena)
{
    if (stmt->kind != ST_LOOP || stmt->origin || stmt->from_call)
        return false;
    g_autoptr(GString) out = g_string_new("");
    Stmt *loop = normalise_loop(arena, stmt);
    const Nest *nest = nest_of(arena, loop, false);
    ir_print(out, loop, 0);
    if (nest)
        nest_print(out, nest);
    printf("-- line %d\n%s", span_place(stmt->span).line, out->str);
    return false;
}

typedef struct {
    const Run *run;
    int status;
} Dump;

static void dump_file(void *compilation, void *context)
{
    Dump *dump = context;
    Analysis *analysis = analysis_new(dump->run, compilation);
    g_autoptr(Arena) arena = analysis->arena;
    Linker linker = {find_blas, (void *)dump->run->library};
    analysis_read(analysis, false);
    if (analysis->error) {
        fprintf(stderr, "%s\n", analysis->error);
        dump->status = EXIT_TROUBLE;
        return;
    }
    FOR_ITEMS (const Function, function, analysis->unit->functions)
        stmts_find(normalise_function(arena, function, &linker), dump_loop, arena);
}

int dump_main(Arena *arena, const Run *run, GError **error)
{
    const GPtrArray *compilations = inputs_collect(arena, run->options, error);
    if (!compilations)
        return EXIT_TROUBLE;
    Dump dump = {run};
    work_in_parallel(compilations, 1, NULL, dump_file, &dump);
    return dump.status;
}
