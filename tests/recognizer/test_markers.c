/* Checks the comments in which the programs of cases/ and corpus/ say what a loop is:

       expect: MXFV a=y b=x     an idiom, with these operands; `as=initialiser` names a cross edge
       expect: !MXFV            anything but that
       expect: !ANY             no idiom
       missed: MXFV some words  a near miss, whose obstacle holds these words

   A folder is one program. */
#include "tests/recognizer/support.h"

#include <string.h>

static GPtrArray *programs;

static GPtrArray *entries_of(Arena *arena, const char *folder)
{
    GPtrArray *paths = arena_list(arena);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));)
        if (g_str_has_suffix(name, ".c") || !strchr(name, '.'))
            g_ptr_array_add(paths, arena_printf(arena, "%s/%s", folder, name));
    return paths;
}

static const Idiom *idiom_at(const GPtrArray *idioms, const char *path, int line)
{
    FOR_ITEMS (const Idiom, idiom, idioms) {
        Place place = span_place(idiom->loop->span);
        if (place.line == line && strcmp(place.file, path) == 0)
            return idiom;
    }
    return NULL;
}

static bool has_detail(const Idiom *idiom, const char *detail)
{
    g_auto(GStrv) sides = g_strsplit(detail, "=", 2);
    const Operand *operand = idiom_operand(idiom, sides[0]);
    const char *found = strcmp(sides[0], "as") == 0 ? idiom->serves_as : operand ? operand->name : NULL;
    return strcmp(found ? found : "none", sides[1]) == 0;
}

static bool is_as_expected(const Idiom *idiom, const char *name, const char *details)
{
    if (*name == '!')
        return !idiom || (strcmp(name, "!ANY") != 0 && strcmp(name + 1, idiom->concept->name) != 0);
    bool agrees = idiom && strcmp(name, idiom->concept->name) == 0;
    g_auto(GStrv) words = g_strsplit(details, " ", 0);
    for (int i = 0; agrees && words[i]; i++)
        agrees = has_detail(idiom, words[i]);
    return agrees;
}

static void describe(GString *out, const char *what, const Idiom *idiom)
{
    if (!idiom)
        return;
    g_string_append_printf(out, " %s %s", what, idiom->concept->name);
    FOR_ITEMS (const Operand, operand, idiom->operands)
        g_string_append_printf(out, " %s=%s", operand->role, operand->name);
    if (idiom->serves_as || idiom->obstacle.why)
        g_string_append_printf(out, " (%s)", idiom->serves_as ? idiom->serves_as : idiom->obstacle.why);
}

/* `fields` are the marker's keyword, its concept, and the rest. */
static bool check_marker(const Findings *findings, const char *path, int line, char **fields)
{
    const Idiom *idiom = idiom_at(findings->idioms, path, line),
                *miss = idiom_at(findings->missed, path, line);
    bool agrees = strcmp(fields[0], "expect") == 0
                      ? is_as_expected(idiom, fields[1], fields[2])
                      : is_as_expected(miss, fields[1], "") && strstr(miss->obstacle.why, fields[2]);
    g_autoptr(GString) found = g_string_new("");
    describe(found, "found", idiom);
    describe(found, "missed", miss);
    if (!agrees)
        g_printerr("%s:%d: %s %s %s, but%s\n", path, line, fields[0], fields[1], fields[2],
                   found->len ? found->str : " found nothing");
    return agrees;
}

static char *text_of(const char *path)
{
    char *text = NULL;
    ck_assert(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

/* A file may start with a comment that gives its flags. */
static char **flags_of(Arena *arena, const char *path)
{
    g_autofree char *text = text_of(path);
    g_auto(GStrv) fields = g_regex_split_simple("\\A.*/\\* flags: (.*?) \\*/", text, G_REGEX_RAW, 0);
    return arena_adopt(arena, g_strsplit(fields[1] ? fields[1] : "", " ", 0), (GDestroyNotify)g_strfreev);
}

static int count_failures(const Findings *findings, const char *path)
{
    g_autofree char *text = text_of(path);
    g_autoptr(GRegex) marker =
        g_regex_new("/\\* (expect|missed): (!?\\w+) ?(.*?) ?\\*/", G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    int failures = 0;
    for (int i = 0; lines[i]; i++) {
        g_auto(GStrv) fields = g_regex_split(marker, lines[i], 0);
        for (guint at = 1; at + 2 < g_strv_length(fields); at += 4)
            failures += !check_marker(findings, path, i + 1, fields + at);
    }
    return failures;
}

START_TEST(markers_hold)
{
    g_autoptr(Arena) arena = arena_new();
    char *program = programs->pdata[_i];
    GPtrArray *paths = entries_of(arena, program), *units = arena_list(arena);
    if (!paths->len)
        g_ptr_array_add(paths, program);
    FOR_ITEMS (const char, path, paths)
        g_ptr_array_add(units, parse_file(arena, path, flags_of(arena, path)));
    Findings findings = recognize_units(arena, own_library(), units);
    int failures = 0;
    FOR_ITEMS (const char, path, paths)
        failures += count_failures(&findings, path);
    ck_assert_msg(failures == 0, "%s: %d markers do not hold", program, failures);
}
END_TEST

/* The arguments are folders of programs. */
int main(int argc, char **argv)
{
    g_autoptr(Arena) arena = arena_new();
    programs = arena_list(arena);
    for (int i = 1; i < argc; i++)
        g_ptr_array_extend(programs, entries_of(arena, argv[i]), NULL, NULL);
    TCase *tests = tcase_create("markers");
    tcase_add_loop_test(tests, markers_hold, 0, (int)programs->len);
    return run_tests("markers", tests) || !programs->len;
}
