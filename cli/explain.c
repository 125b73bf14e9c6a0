/* `splift explain`: the hierarchy, or one concept. All of it comes from the concepts' own files. */
#include "cli/command.h"
#include "cli/commands.h"

#include <stdio.h>
#include <string.h>

static int level_of(const Concept *concept, int limit)
{
    int level = 0;
    FOR_ITEMS (const Concept, lower, concept->lower)
        if (lower != concept && limit > 0)
            level = MAX(level, level_of(lower, limit - 1) + 1);
    return level;
}

static void print_names(const char *label, const GPtrArray *concepts)
{
    FOR_ITEMS (const Concept, concept, concepts)
        printf("%s%s", concept == concepts->pdata[0] ? label : ", ", concept->name);
    if (concepts->len)
        putchar('\n');
}

static void print_hierarchy(const Library *library)
{
    guint left = library->concepts->len;
    for (int level = 0; left; level++) {
        printf(level ? "\nLevel %d: built from lower concepts\n" : "Level %d: built from no other concept\n",
               level);
        FOR_ITEMS (const Concept, concept, library->concepts) {
            if (level_of(concept, MAX_NEST_DEPTH) != level)
                continue;
            printf("  %-15s %s\n", concept->name, concept->summary);
            print_names("                  from ", concept->lower);
            left--;
        }
    }
    puts("\n`splift explain NAME` shows one concept's text, its tests and how it runs.");
}

static void print_indented(const char *text, const char *indent, bool keeps_layout)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        printf("%s%s\n", *g_strchomp(*line) ? indent : "", keeps_layout ? *line : g_strchug(*line));
}

/* The simplest thing for each hole, which makes a program of a concept's text. */
static const char filled_holes[] = "#include <concepts.h>\n"
                                   "extern const Index *row_start;\n"
                                   "extern const Index count;\n"
                                   "#define first(row) row_start[row]\n"
                                   "#define last(row) row_start[(row) + 1]\n"
                                   "#define at(i) (i)\n"
                                   "#define start(i) 0\n"
                                   "#define finish(sum, i) (sum)\n"
                                   "#define term(argument, ...) (argument)\n"
                                   "#define maybe(...) count\n"
                                   "#define any(...) count\n"
                                   "#define is_elementwise()\n"
                                   "#define magnitude(x) (x)\n";

static void add_text(GString *program, const Concept *concept, GPtrArray *added)
{
    if (!list_add_once(added, concept))
        return;
    FOR_ITEMS (const Concept, lower, concept->lower)
        add_text(program, lower, added);
    g_string_append_printf(program, "%s\n", concept->text);
}

/* Tests follow from a loop's reads and writes, not from its concept. So the text is planned like a user's. */
static const Plan *example_plan(Arena *arena, const Run *run, const Concept *concept)
{
    g_autoptr(GString) program = g_string_new(filled_holes);
    add_text(program, concept, arena_list(arena));
    const char *path = memory_file_path(arena, program->str, program->len, NULL);
    if (!path)
        return NULL;
    GPtrArray *flags = arena_list(arena);
    WORDS_ADD(flags, "-I", run->home->concepts);
    Analysis *analysis =
        analysis_new(run, NEW(arena, Compilation, path, NULL, default_compiler(arena), words_end(flags)));
    arena_adopt(arena, analysis->arena, (GDestroyNotify)arena_free);
    analysis_read(analysis, false);
    if (analysis->unit)
        analysis_plan(analysis, NULL);
    FOR_ITEMS (const Plan, plan, analysis->plans)
        if (plan->idiom->concept == concept)
            return plan;
    return NULL;
}

static const char *meaning_of(const Test *test)
{
    static const char *const meanings[][2] = {
        {"disjoint", "what it writes does not overlap what else it reads or writes"},
        {"invariant", "it does not overwrite its own bounds and pointers"},
        {"injective", "no index occurs twice; else writes to one element keep their order"},
        {"ordered", "iterations that touch one element keep their order"},
        {"unchanged", "what was learnt or copied of the matrix still holds"}};
    for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++)
        if (strcmp(test->kind, meanings[i][0]) == 0)
            return meanings[i][1];
    return "";
}

static void print_execution(const Plan *plan)
{
    if (plan && plan->keep_reason) {
        printf("A loop like this text is reported and kept: %s.\n", plan->keep_reason);
    } else if (plan) {
        printf("A loop like this text runs %s, with the same bits.\n", plan->execution);
        FOR_ITEMS (const Test, test, plan->tests)
            printf("  test %s: %s\n", test->kind, meaning_of(test));
    }
    puts("Each loop gets its schedule and tests from its own reads and writes; `splift report` shows them.");
}

static void print_concept(Arena *arena, const Run *run, const Concept *concept)
{
    printf("%s: %s\n", concept->name, concept->summary);
    print_indented(concept->description, "", false);
    GPtrArray *higher = arena_list(arena);
    FOR_ITEMS (const Concept, other, run->library->concepts)
        if (list_has(other->lower, concept))
            g_ptr_array_add(higher, (Concept *)other);
    putchar('\n');
    print_names("Built from: ", concept->lower);
    print_names("Part of: ", higher);
    printf("Defined in %s:\n\n", concept->path);
    print_indented(concept->text, "    ", true);
    /* Real factorisations hold searches, exits and work arrays, which their texts leave out. */
    bool is_typical =
        !(((const Form *)concept->forms->pdata[0])->traits & (DECIDES_ALONE | TOLERATES_WORKSPACE));
    print_execution(is_typical ? example_plan(arena, run, concept) : NULL);
}

int explain_main(Arena *arena, const Run *run, GError **error)
{
    char **names = run->options->paths;
    if (!*names)
        print_hierarchy(run->library);
    for (; *names; names++) {
        const Concept *concept = run_concept(run, *names, error);
        if (!concept)
            return EXIT_TROUBLE;
        print_concept(arena, run, concept);
    }
    return 0;
}
