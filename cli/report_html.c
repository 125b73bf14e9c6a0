/* The report as one HTML file. It holds no script, and every argument of `put` is escaped. */
#include "cli/views.h"

#include <string.h>

/* Lines of code shown around a loop; longer stretches between loops are folded. */
enum { CONTEXT_LINES = 3, LEAST_FOLD = 4 };

typedef struct {
    Arena *arena;
    json_t *record;
    const Library *library;
    GHashTable *sheets; /* by file name */
    GPtrArray *order;   /* Sheet */
} Page;

/* One source file, with its idioms and near misses by their last line. */
typedef struct {
    const char *name;
    guint number;
    char **lines;
    int line_count;
    GPtrArray *findings;
} Sheet;

static void G_GNUC_PRINTF(1, 2) put(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    fputs(markup, stdout);
}

static const char *class_of(const json_t *finding)
{
    return field_text(finding, "obstacle") ? "missed" : field_text(finding, "reason") ? "kept" : "replaced";
}

static const char *summary_of(const Page *page, const char *concept)
{
    json_auto_t *summary = json_text(library_find(page->library, concept)->summary);
    return arena_printf(page->arena, "%s", json_string_value(summary));
}

/* Beside `home`, a place in the same file needs no name. */
static void put_link(const Page *page, const json_t *place, const json_t *home)
{
    const char *file = field_text(place, "file");
    const Sheet *sheet = g_hash_table_lookup(page->sheets, file);
    int line = field_int(place, "line");
    const char *label = g_strcmp0(file, field_text(home, "file")) == 0
                            ? arena_printf(page->arena, "line %d", line)
                            : arena_printf(page->arena, "%s:%d", file, line);
    if (sheet)
        put("<a href=\"#f%u-%d\">%s</a>", sheet->number, line, label);
    else
        put("%s", label);
}

static void put_bar(double good, double all, double scale)
{
    put("<td class=\"bar\"><i class=\"replaced\" style=\"width:%.1f%%\"></i><i class=\"kept\" "
        "style=\"width:%.1f%%\"></i>",
        scale > 0 ? 100 * good / scale : 0, scale > 0 ? 100 * (all - good) / scale : 0);
}

static void put_totals(const Page *page)
{
    json_t *idioms = json_object_get(page->record, "idioms"), *files = json_object_get(page->record, "files");
    int kept = count_with(idioms, "reason"), failed = count_with(files, "error");
    size_t missed = json_array_size(json_object_get(page->record, "missed"));
    put("<header><h1>splift report</h1><p>%s in %s</p><p class=\"chips\"><b class=\"replaced\">%zu "
        "replaced</b> "
        "<b class=\"kept\">%d kept</b> <b class=\"missed\">%s</b></p></header>\n",
        counted(page->arena, json_array_size(idioms), "idiom"),
        counted(page->arena, json_array_size(files) - (size_t)failed, "file"),
        json_array_size(idioms) - (size_t)kept, kept, counted(page->arena, missed, "near miss"));
    const GPtrArray *totals = concept_totals(page->arena, idioms);
    if (!totals->len)
        return;
    put("<section id=\"concepts\"><h2>Concepts</h2><table><tr><th>Concept<th>What it is<th "
        "class=\"n\">Found<th class=\"n\">Replaced<th>\n");
    FOR_ITEMS (const Total, total, totals) {
        put("<tr><td><b>%s</b><td>%s<td class=\"n\">%d<td class=\"n\">%d", total->concept,
            summary_of(page, total->concept), total->found, total->replaced);
        put_bar(total->replaced, total->found, ((const Total *)totals->pdata[0])->found);
    }
    put("</table></section>\n");
}

static double seconds_of(const json_t *idiom)
{
    return field_number(json_object_get(idiom, "profile"), "seconds");
}

static int compare_seconds(const void *a, const void *b)
{
    double left = seconds_of(*(json_t *const *)a), right = seconds_of(*(json_t *const *)b);
    return (left < right) - (left > right);
}

static void put_ranking(const Page *page)
{
    GPtrArray *sites = arena_list(page->arena);
    FOR_JSON (idiom, json_object_get(page->record, "idioms"))
        if (json_object_get(idiom, "profile"))
            g_ptr_array_add(sites, idiom);
    g_ptr_array_sort(sites, compare_seconds);
    put("<section id=\"profile\"><h2>Where the time went</h2><table><tr><th>Site<th>Concept<th "
        "class=\"n\">Seconds"
        "<th class=\"n\">Calls<th class=\"n\">Fast<th>Why not always<th>\n");
    FOR_ITEMS (const json_t, site, sites) {
        const json_t *measure = json_object_get(site, "profile");
        double calls = field_number(measure, "calls"),
               share = calls > 0 ? field_number(measure, "fast") / calls : 0;
        const char *why = share < 1 ? field_text(measure, "why") : NULL;
        put("<tr><td>");
        put_link(page, site, NULL);
        put(" in %s<td><b>%s</b><td class=\"n\">%.3f<td class=\"n\">%.0f<td class=\"n\">%d%%<td>%s",
            field_text(site, "function"), field_text(site, "concept"), seconds_of(site), calls,
            (int)(100 * share), why ? why : "");
        put_bar(share * seconds_of(site), seconds_of(site), seconds_of(sites->pdata[0]));
    }
    put("</table>%s</section>\n", sites->len ? "" : "The profile names none of these loops.");
}

static void put_matrices(const Page *page)
{
    json_t *matrices = json_object_get(page->record, "matrices");
    if (!json_array_size(matrices))
        return;
    put("<section id=\"matrices\"><h2>Matrices</h2><table><tr><th>Arrays<th>Format<th>Used by\n");
    FOR_JSON (matrix, matrices) {
        put("<tr><td><code>%s</code><td>%s", describe_roles(page->arena, matrix, "arrays"),
            describe_matrix(page->arena, matrix));
        if (field_text(matrix, "ambiguity"))
            put("<br><small>%s</small>", field_text(matrix, "ambiguity"));
        if (field_text(matrix, "better"))
            put("<br><small><b>%s would suit it better.</b> %s</small>", field_text(matrix, "better"),
                field_text(matrix, "because"));
        put("<td>");
        FOR_JSON (use, json_object_get(matrix, "idioms")) {
            put("<div>%s at ", field_text(use, "concept"));
            put_link(page, use, NULL);
            put("</div>");
        }
    }
    put("</table></section>\n");
}

static void put_tree(const Page *page, const json_t *idiom, const json_t *root)
{
    const char *role = field_text(idiom, "serves_as");
    put("<li><b title=\"%s\">%s</b> <small>%s ", summary_of(page, field_text(idiom, "concept")),
        field_text(idiom, "concept"), role ? role : "");
    put_link(page, idiom, root);
    put("</small><ul>");
    FOR_JSON (part, json_object_get(idiom, "parts"))
        put_tree(page, part, root);
    put("</ul>");
}

static void put_tests(const Page *page, const json_t *idiom)
{
    FOR_JSON (test, json_object_get(idiom, "tests")) {
        put("<p class=\"test\">Tests <code>%s</code> at ", describe_test(page->arena, test));
        put_link(page, test, idiom);
        FOR_JSON (cause, json_object_get(test, "forced_by")) {
            put("%s", cause_index ? ", " : ", because of ");
            put_link(page, cause, idiom);
        }
    }
}

static void put_card(const Page *page, const json_t *finding)
{
    put("<article class=\"%s\"><ul class=\"tree\">", class_of(finding));
    put_tree(page, finding, finding);
    put("</ul><div>");
    FOR_JSON (formula, json_object_get(finding, "formulas"))
        put("<p class=\"formula\">%s", json_string_value(formula));
    if (field_text(finding, "obstacle")) {
        put("<p><b>near miss:</b> %s, at ", field_text(finding, "obstacle"));
        put_link(page, json_object_get(finding, "at"), finding);
    } else {
        put("<p><b>%s</b>", describe_action(page->arena, finding));
    }
    FOR_JSON (line, json_object_get(finding, "move_to"))
        put(line_index ? "<br><code>%s</code>" : "<p>Move to:<br><code>%s</code>", json_string_value(line));
    put_tests(page, finding);
    if (json_object_get(finding, "profile"))
        put("<p>Measured: %s", describe_measure(page->arena, json_object_get(finding, "profile")));
    put("</div></article>\n");
}

/* Under #line, a loop may claim a line that its file does not have. */
static int line_in(const Sheet *sheet, const json_t *finding, const char *key)
{
    return CLAMP(field_int(finding, key), 1, sheet->line_count);
}

typedef struct {
    const char *class;
    bool is_shown;
} Mark;

static Mark *mark_lines(const Page *page, const Sheet *sheet)
{
    Mark *marks = arena_alloc(page->arena, sizeof(Mark) * ((size_t)sheet->line_count + 2));
    FOR_ITEMS (const json_t, finding, sheet->findings) {
        int last = line_in(sheet, finding, "end_line"), first = MIN(last, line_in(sheet, finding, "line"));
        for (int line = MAX(1, first - CONTEXT_LINES); line <= MIN(sheet->line_count, last + CONTEXT_LINES);
             line++) {
            marks[line].is_shown = true;
            if (first <= line && line <= last && !marks[line].class)
                marks[line].class = class_of(finding);
        }
    }
    marks[sheet->line_count + 1].is_shown = true;
    return marks;
}

static void put_sheet(const Page *page, const Sheet *sheet)
{
    const Mark *marks = mark_lines(page, sheet);
    guint next = 0;
    put("<section class=\"file\" id=\"f%u\"><h2>%s</h2>\n", sheet->number, sheet->name);
    for (int line = 1, fold_end = 0; line <= sheet->line_count; line++) {
        int hidden = 0;
        while (line > fold_end && !marks[line + hidden].is_shown)
            hidden++;
        if (hidden >= LEAST_FOLD) {
            put("<details><summary>%d lines</summary>", hidden);
            fold_end = line + hidden - 1;
        }
        put("<pre id=\"f%u-%d\" class=\"%s\" data-line=\"%d\">%s</pre>\n", sheet->number, line,
            marks[line].class ? marks[line].class : "", line, g_strchomp(sheet->lines[line - 1]));
        if (line == fold_end)
            put("</details>");
        for (;
             next < sheet->findings->len && line_in(sheet, sheet->findings->pdata[next], "end_line") == line;
             next++)
            put_card(page, sheet->findings->pdata[next]);
    }
    put("</section>\n");
}

static void put_files(const Page *page)
{
    put("<section id=\"files\"><h2>Files</h2><nav>");
    FOR_ITEMS (const Sheet, sheet, page->order)
        put("<a href=\"#f%u\">%s <small>%u</small></a> ", sheet->number, sheet->name, sheet->findings->len);
    put("</nav>");
    FOR_JSON (file, json_object_get(page->record, "files")) {
        const char *error = field_text(file, "error"), *text = error ? error : field_text(file, "warning");
        if (text)
            put("<details class=\"trouble\"><summary>%s: %s analysed</summary><pre>%s</pre></details>",
                field_text(file, "file"), error ? "not" : "partly", text);
    }
    put("</section>\n");
    FOR_ITEMS (const Sheet, sheet, page->order)
        put_sheet(page, sheet);
}

static void add_findings(Page *page, const char *list)
{
    FOR_JSON (finding, json_object_get(page->record, list)) {
        const char *name = field_text(finding, "file");
        Sheet *sheet = g_hash_table_lookup(page->sheets, name);
        if (!sheet) {
            const char *text = field_text(json_object_get(page->record, "sources"), name);
            char **lines = g_regex_split_simple(
                "\r\n?|\n", text && *text ? text : "(this file could not be read)", G_REGEX_RAW, 0);
            sheet = NEW(page->arena, Sheet, name, page->order->len,
                        arena_adopt(page->arena, lines, (GDestroyNotify)g_strfreev),
                        (int)g_strv_length(lines), arena_list(page->arena));
            g_hash_table_insert(page->sheets, (char *)name, sheet);
            g_ptr_array_add(page->order, sheet);
        }
        g_ptr_array_add(sheet->findings, finding);
    }
}

static int compare_ends(const void *a, const void *b)
{
    return field_int(*(json_t *const *)a, "end_line") - field_int(*(json_t *const *)b, "end_line");
}

bool print_html(json_t *record, const Run *run, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autofree char *style = NULL;
    if (!g_file_get_contents(run->home->style, &style, NULL, error))
        return false;
    Page page = {arena, record, run->library, arena_table(arena, g_str_hash, g_str_equal), arena_list(arena)};
    add_findings(&page, "idioms");
    add_findings(&page, "missed");
    FOR_ITEMS (Sheet, sheet, page.order)
        g_ptr_array_sort(sheet->findings, compare_ends);
    printf("<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
           "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
           "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
           "'unsafe-inline'\">\n"
           "<title>splift report</title>\n<style>\n%s</style></head><body>\n",
           style);
    put_totals(&page);
    if (run->options->profile)
        put_ranking(&page);
    put_matrices(&page);
    put_files(&page);
    put("</body></html>\n");
    return true;
}
