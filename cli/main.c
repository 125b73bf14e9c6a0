#include "recognizer/parse.h"
#include "recognizer/recognize.h"

#include <jansson.h>
#include <string.h>

static const Function *find_blas(const char *name, G_GNUC_UNUSED const Function *caller, void *library)
{
    return library_blas(library, name);
}

static bool dump_loop(Stmt *stmt, void *arena)
{
    if (stmt->kind != ST_LOOP || stmt->origin)
        return false;
    g_autoptr(GString) out = g_string_new("");
    Stmt *loop = normalise_loop(arena, stmt);
    const Nest *nest = nest_of(arena, loop, false);
    ir_print(out, loop, 0);
    if (nest)
        nest_print(out, nest);
    g_print("-- line %d\n%s", span_place(stmt->span).line, out->str);
    return false;
}

int main(int argc, char **argv)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    Library *library = library_load(arena, (const char *[]){SOURCE_ROOT "/concepts", NULL}, &error);
    int end = 2;
    while (end < argc && strcmp(argv[end], "--") != 0)
        end++;
    json_t *idioms = json_array();
    for (int i = 2; i < end && !error; i++) {
        if (argv[i][0] == '-')
            continue;
        Compilation compilation = {argv[i], NULL, (char *[]){"cc", NULL}, argv + MIN(end + 1, argc)};
        const Source *source = preprocess(arena, &compilation, &error);
        const Unit *unit = source ? parse_unit(arena, source, compilation.flags, false, &error) : NULL;
        Findings findings = {arena_list(arena), arena_list(arena)};
        Linker linker = {find_blas, library};
        for (guint f = 0; unit && f < unit->functions->len; f++) {
            if (strcmp(argv[1], "dump") == 0)
                stmts_find(normalise_function(arena, unit->functions->pdata[f], &linker), dump_loop, arena);
            recognize_function(arena, library, unit->functions->pdata[f], &linker, &findings);
        }
        FOR_ITEMS (const Idiom, idiom, findings.idioms) {
            Place place = span_place(idiom->loop->span);
            json_array_append_new(idioms, json_pack("{ss si ss}", "file", place.file, "line", place.line,
                                                    "concept", idiom->concept->name));
        }
    }
    if (error)
        g_printerr("%s\n", error->message);
    json_dumpf(json_pack("{si so}", "version", 1, "idioms", idioms), stdout, 0);
    return error ? 2 : 0;
}
