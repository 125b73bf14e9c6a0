/* The report in the style of a compiler's diagnostics. */
#include "cli/views.h"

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

static void print_idiom(Arena *arena, const json_t *idiom)
{
    print_diagnostic(idiom, "remark",
                     arena_printf(arena, "loop in %s %s [%s]", field_text(idiom, "function"),
                                  describe_action(arena, idiom), field_text(idiom, "concept")));
    say("        operands: %s", describe_roles(arena, idiom, "operands"));
    FOR_JSON (line, json_object_get(idiom, "move_to"))
        say("        %-8s %s", line_index ? "" : "move to:", json_string_value(line));
    print_parts(arena, idiom, 0);
    FOR_JSON (test, json_object_get(idiom, "tests"))
        say("        test: %s, line %d", describe_test(arena, test), field_int(test, "line"));
    if (json_object_get(idiom, "profile"))
        say("        measured: %s", describe_measure(arena, json_object_get(idiom, "profile")));
}

static void print_matrix(Arena *arena, const json_t *matrix)
{
    say("%s:%d:%d: note: matrix in %s", field_text(matrix, "file"), field_int(matrix, "line"),
        field_int(matrix, "column"), describe_matrix(arena, matrix));
    say("        arrays: %s", describe_roles(arena, matrix, "arrays"));
    FOR_JSON (use, json_object_get(matrix, "idioms"))
        say("        used by: %s, line %d", field_text(use, "concept"), field_int(use, "line"));
    if (field_text(matrix, "ambiguity"))
        say("        %s", field_text(matrix, "ambiguity"));
    if (field_text(matrix, "better"))
        say("        %s would suit it better. %s", field_text(matrix, "better"),
            field_text(matrix, "because"));
}

static void print_miss(Arena *arena, const json_t *miss)
{
    print_diagnostic(miss, "remark",
                     arena_printf(arena, "near miss in %s [%s]", field_text(miss, "function"),
                                  field_text(miss, "concept")));
    print_diagnostic(json_object_get(miss, "at"), "note", field_text(miss, "obstacle"));
}

static void print_summary(Arena *arena, const json_t *record, const Options *options)
{
    json_t *idioms = json_object_get(record, "idioms"), *files = json_object_get(record, "files");
    size_t found = json_array_size(idioms), missed = json_array_size(json_object_get(record, "missed"));
    size_t kept = (size_t)count_with(idioms, "reason"), failed = (size_t)count_with(files, "error");
    const GPtrArray *totals = concept_totals(arena, idioms);
    FOR_ITEMS (const Total, total, totals)
        printf("%s%s %d", total == totals->pdata[0] ? "\n" : ", ", total->concept, total->found);
    printf("%s%s in %s: %zu replaced, %zu kept; %s%s.\n", found ? "\n" : "", counted(arena, found, "idiom"),
           counted(arena, json_array_size(files) - failed, "file"), found - kept, kept,
           counted(arena, missed, "near miss"), missed && !options->missed ? " (--missed says why)" : "");
    if (failed)
        printf(
            "%s could not be analysed. The compiler's flags go after `--`, or come from a build with -p.\n",
            counted(arena, failed, "file"));
    if (found > kept)
        puts("Next: build with `make CC=splift-cc`, or see the edits with `splift rewrite --diff`.");
    else if (!failed)
        puts("Next: `splift explain` lists the concepts that splift knows.");
}

void print_text(json_t *record, const Run *run)
{
    g_autoptr(Arena) arena = arena_new();
    FOR_JSON (idiom, json_object_get(record, "idioms"))
        print_idiom(arena, idiom);
    FOR_JSON (miss, run->options->missed ? json_object_get(record, "missed") : NULL)
        print_miss(arena, miss);
    FOR_JSON (matrix, json_object_get(record, "matrices"))
        print_matrix(arena, matrix);
    print_summary(arena, record, run->options);
}
