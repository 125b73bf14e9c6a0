/* `splift explain`: the hierarchy, or one concept. All of it comes from the concepts' own files. */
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
            printf("  %-13s %s\n", concept->name, concept->summary);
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

/* A plan follows from a loop's own reads and writes, not from its concept, so this holds for all. */
static void print_execution(const Concept *concept)
{
    printf("How it runs\n"
           "  splift derives the tests from each loop's own reads and writes: arrays that must be disjoint,\n"
           "  indices that must not repeat, bounds that the loop must not change. If one fails, the original "
           "loop\n"
           "  runs. Otherwise the runtime shares the loop out among threads, so that every output gets its "
           "terms in\n"
           "  the original order, and with them the same bits.\n"
           "  `splift report --only %s FILE` gives the schedule and the tests of each such loop in FILE.\n",
           concept->name);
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
    print_execution(concept);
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
