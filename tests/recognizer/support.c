#include "tests/recognizer/support.h"
#include "tests/run_suite.h"

#include <string.h>

const Library *own_library(void)
{
    static const Library *library;
    g_autoptr(GError) error = NULL;
    if (!library)
        library = library_load(arena_new(), (const char *[]){SOURCE_ROOT "/concepts", NULL}, NULL, &error);
    if (!library)
        g_error("%s", error->message);
    return library;
}

static Unit *parse_source(Arena *arena, const Source *source, char **flags)
{
    g_autoptr(GError) error = NULL;
    Unit *unit = parse_unit(arena, source, flags, false, &error);
    ck_assert_msg(unit, "%s", error->message);
    ck_assert_pstr_eq(unit->first_error, NULL);
    return unit;
}

Unit *parse_file(Arena *arena, const char *path, char **flags)
{
    g_autoptr(GError) error = NULL;
    const Source *source =
        preprocess(arena, &(Compilation){path, NULL, (char *[]){"cc", NULL}, flags}, &error);
    ck_assert_msg(source, "%s", error->message);
    return parse_source(arena, source, flags);
}

Unit *parse_text(Arena *arena, const char *text)
{
    const char *marked = arena_printf(arena, "# 1 \"text.c\"\n%s", text);
    return parse_source(arena, source_new(arena, "text.c", marked, strlen(marked)), NULL);
}

static const Function *find_function(const char *name, G_GNUC_UNUSED const Function *caller, void *units)
{
    FOR_ITEMS (const Unit, unit, (GPtrArray *)units) {
        const Function *function = g_hash_table_lookup(unit->by_name, name);
        if (function && !function->is_static)
            return function;
    }
    return library_blas(own_library(), name);
}

Findings recognize_units(Arena *arena, const Library *library, const GPtrArray *units)
{
    Findings findings = {arena_list(arena), arena_list(arena)};
    FOR_ITEMS (const Unit, unit, units)
        FOR_ITEMS (const Function, function, unit->functions)
            recognize_function(arena, library, function, &(Linker){find_function, (void *)units}, &findings);
    return findings;
}

Findings recognize_text(Arena *arena, const Library *library, const char *text)
{
    GPtrArray *units = arena_list(arena);
    g_ptr_array_add(units, parse_text(arena, text));
    return recognize_units(arena, library, units);
}

int run_tests(const char *name, TCase *tests)
{
    own_library(); /* once, before Check forks */
    tcase_set_timeout(tests, 240);
    Suite *suite = suite_create(name);
    suite_add_tcase(suite, tests);
    return run_suite(suite);
}
