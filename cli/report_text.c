/* The report in the style of a compiler's diagnostics. */
#include "cli/record.h"

#include <string.h>

/* The user's text must not steer the terminal. */
static void print_plain(const char *text)
{
    for (; *text; text++)
        putchar(g_ascii_iscntrl(*text) && *text != '\t' ? '?' : *text);
}

static void G_GNUC_PRINTF(1, 2) say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    print_plain(line);
    putchar('\n');
}

static void print_diagnostic(const json_t *place, const char *level, const char *message)
{
    const char *text = field_text(place, "text");
    int line = field_int(place, "line"), column = field_int(place, "column");
    say("%s:%d:%d: %s: %s", field_text(place, "file"), line, column, level, message);
    if (!*text)
        return;
    say("%5d | %s", line, text);
    fputs("      | ", stdout);
    for (int i = 1; i < column && *text; i++, text = g_utf8_next_char(text))
        putchar(*text == '\t' ? '\t' : ' ');
    puts("^");
}

static const char *joined(Arena *arena, json_t *names)
{
    const char *text = "";
    FOR_JSON (name, names)
        text = arena_printf(arena, "%s%s%s", text, *text ? ", " : "", json_string_value(name));
    return text;
}

static void print_parts(Arena *arena, const json_t *idiom, int depth)
{
    FOR_JSON (part, json_object_get(idiom, "parts")) {
        const char *role = field_text(part, "serves_as");
        bool is_elsewhere = strcmp(field_text(part, "file"), field_text(idiom, "file")) != 0;
        say("%*s%s: %s, line %d%s", 8 + 2 * depth, "", role ? role : "part", field_text(part, "concept"),
            field_int(part, "line"),
            is_elsewhere ? arena_printf(arena, " of %s", field_text(part, "file")) : "");
        print_parts(arena, part, depth + 1);
    }
}

static void print_measure(const json_t *measure)
{
    const char *why = field_text(measure, "why");
    say("        measured: %.3g s, %.0f of %.0f calls fast%s%s",
        json_number_value(json_object_get(measure, "seconds")),
        json_number_value(json_object_get(measure, "fast")),
        json_number_value(json_object_get(measure, "calls")), why ? "; otherwise: " : "", why ? why : "");
}

static void print_idiom(Arena *arena, const json_t *idiom)
{
    const char *reason = field_text(idiom, "reason"), *execution = field_text(idiom, "execution");
    print_diagnostic(idiom, "remark",
                     arena_printf(arena, "%s in %s: %s [%s]", reason ? "kept" : "replaced",
                                  field_text(idiom, "function"),
                                  reason      ? reason
                                  : execution ? execution
                                              : "runs in parallel",
                                  field_text(idiom, "concept")));
    const char *role, *operands = "";
    json_t *name;
    json_object_foreach (json_object_get(idiom, "operands"), role, name)
        operands = arena_printf(arena, "%s %s=%s", operands, role, json_string_value(name));
    if (*operands)
        say("        operands:%s", operands);
    print_parts(arena, idiom, 0);
    FOR_JSON (test, json_object_get(idiom, "tests"))
        say("        test: %s (%s), line %d", field_text(test, "kind"),
            joined(arena, json_object_get(test, "arrays")), field_int(test, "line"));
    if (json_object_get(idiom, "profile"))
        print_measure(json_object_get(idiom, "profile"));
}

static void print_miss(Arena *arena, const json_t *miss)
{
    print_diagnostic(miss, "remark",
                     arena_printf(arena, "near miss in %s [%s]", field_text(miss, "function"),
                                  field_text(miss, "concept")));
    print_diagnostic(json_object_get(miss, "at"), "note", field_text(miss, "obstacle"));
}

static int count_with(json_t *list, const char *key)
{
    int count = 0;
    FOR_JSON (item, list)
        count += json_object_get(item, key) != NULL;
    return count;
}

static gboolean print_total(void *concept, void *count, void *separator)
{
    printf("%s%s %d", *(const char **)separator, (const char *)concept, *(int *)count);
    *(const char **)separator = ", ";
    return FALSE;
}

static void print_totals(Arena *arena, json_t *idioms)
{
    g_autoptr(GTree) totals = g_tree_new((GCompareFunc)strcmp);
    FOR_JSON (idiom, idioms) {
        const int *count = g_tree_lookup(totals, field_text(idiom, "concept"));
        g_tree_insert(totals, (char *)field_text(idiom, "concept"), NEW(arena, int, count ? *count + 1 : 1));
    }
    g_tree_foreach(totals, print_total, &(const char *){""});
    putchar('\n');
}

static const char *plural(size_t count, const char *ending)
{
    return count == 1 ? "" : ending;
}

static void print_summary(Arena *arena, const json_t *record, const Options *options)
{
    json_t *idioms = json_object_get(record, "idioms"), *files = json_object_get(record, "files");
    size_t found = json_array_size(idioms), missed = json_array_size(json_object_get(record, "missed"));
    int kept = count_with(idioms, "reason"), failed = count_with(files, "error");
    size_t read = json_array_size(files) - (size_t)failed;
    if (found) {
        putchar('\n');
        print_totals(arena, idioms);
    }
    printf("%zu idiom%s in %zu file%s: %d replaced, %d kept; %zu near miss%s%s.\n", found, plural(found, "s"),
           read, plural(read, "s"), (int)found - kept, kept, missed, plural(missed, "es"),
           missed && !options->missed ? " (--missed says why)" : "");
    if (failed)
        printf("%d file%s could not be analysed. Give the compiler's flags after `--`, or a build folder "
               "with -p.\n",
               failed, plural((size_t)failed, "s"));
    if ((int)found > kept)
        puts("Next: build with `make CC=splift-cc`, or see the edits with `splift rewrite --diff`.");
    else if (!failed)
        puts("Next: `splift explain` lists the concepts that splift knows.");
}

void print_text(json_t *record, const Options *options)
{
    g_autoptr(Arena) arena = arena_new();
    FOR_JSON (idiom, json_object_get(record, "idioms"))
        print_idiom(arena, idiom);
    FOR_JSON (miss, options->missed ? json_object_get(record, "missed") : NULL)
        print_miss(arena, miss);
    print_summary(arena, record, options);
}
