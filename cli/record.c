#include "cli/record.h"
#include "cli/clusters.h"
#include "cli/formula.h"
#include "cli/inputs.h"
#include "cli/move.h"
#include "recognizer/matrices.h"

#include <string.h>

/* Generated code may have lines of megabytes. */
enum { MAX_EXCERPT = 400 };

static json_t *texts_record(const GPtrArray *texts)
{
    json_t *record = json_array();
    FOR_ITEMS (const char, text, texts)
        json_array_append_new(record, json_text(text));
    return record;
}

static json_t *operands_record(const GPtrArray *operands)
{
    json_t *record = json_object();
    FOR_ITEMS (const Operand, operand, operands)
        json_object_set_new(record, operand->role, json_text(operand->name));
    return record;
}

static json_t *place_record(const Analysis *analysis, Span span)
{
    Place place = span_place(span);
    const Text *text = texts_get(analysis->texts, place.file);
    g_autoptr(Arena) scratch = arena_new();
    const char *line = text_line(scratch, text, place.line);
    g_autofree char *before =
        g_utf8_make_valid(line, MIN(texts_column(analysis->texts, span) - 1, (int)strlen(line)));
    return json_pack("{so si si so}", "file", json_text(text->name), "line", place.line, "column",
                     (int)g_utf8_strlen(before, -1) + 1, "text",
                     json_text(arena_printf(scratch, "%.*s", MAX_EXCERPT, line)));
}

static json_t *idiom_record(const Analysis *analysis, const Idiom *idiom)
{
    json_t *record = place_record(analysis, idiom->loop->span), *parts = json_array();
    FOR_ITEMS (const Idiom, part, idiom->parts)
        json_array_append_new(parts, idiom_record(analysis, part));
    json_object_update_new(
        record, json_pack("{so si ss so so ss*}", "function", json_text(idiom->function->name), "end_line",
                          span_end_line(idiom->loop->span), "concept", idiom->concept->name, "operands",
                          operands_record(idiom->operands), "parts", parts, "serves_as", idiom->serves_as));
    return record;
}

static json_t *test_record(const Analysis *analysis, const Test *test)
{
    json_t *record = place_record(analysis, test->where), *causes = json_array();
    for (guint i = 0; test->forced_by && i < test->forced_by->len; i++)
        json_array_append_new(causes, place_record(analysis, *(const Span *)test->forced_by->pdata[i]));
    json_object_update_new(record, json_pack("{ss so so}", "kind", test->kind, "arrays",
                                             texts_record(test->arrays), "forced_by", causes));
    return record;
}

static json_t *measure_record(const Analysis *analysis, Span span)
{
    const Profile *profile = analysis->run->options->profile;
    Place place = span_place(span);
    Measure sum;
    if (!profile || !profile_find(profile, texts_get(analysis->texts, place.file)->name, place.line, &sum))
        return NULL;
    return json_pack("{sf sf sf sf sf sf so*}", "calls", sum.calls, "fast", sum.fast, "original",
                     sum.original, "tests", sum.tests, "inspections", sum.inspections, "seconds", sum.seconds,
                     "why", json_text(sum.why));
}

static json_t *plan_record(const Analysis *analysis, const Plan *plan)
{
    json_t *record = idiom_record(analysis, plan->idiom), *tests = json_array();
    g_autoptr(Arena) scratch = arena_new();
    json_object_set_new(record, "formulas", texts_record(idiom_formulas(scratch, plan->idiom)));
    for (guint i = 0; !plan->keep_reason && i < plan->tests->len; i++)
        json_array_append_new(tests, test_record(analysis, plan->tests->pdata[i]));
    json_object_update_new(record,
                           json_pack("{ss so* so* so so*}", "action", plan->keep_reason ? "keep" : "replace",
                                     "reason", json_text(plan->keep_reason), "execution",
                                     json_text(plan->keep_reason ? NULL : plan->execution), "tests", tests,
                                     "profile", measure_record(analysis, plan->idiom->loop->span)));
    const GPtrArray *move = idiom_move(scratch, plan->idiom);
    if (move->len)
        json_object_set_new(record, "move_to", texts_record(move));
    if (plan->clusters)
        add_clusters_record(record, plan->clusters);
    return record;
}

static json_t *miss_record(const Analysis *analysis, const Idiom *miss)
{
    json_t *record = idiom_record(analysis, miss);
    Span where = miss->obstacle.where.source ? miss->obstacle.where : miss->loop->span;
    json_object_update_new(record, json_pack("{so so}", "obstacle", json_text(miss->obstacle.why), "at",
                                             place_record(analysis, where)));
    return record;
}

static const char *known_type(Type type)
{
    return type == TYPE_OTHER ? NULL : type_spelling(type);
}

/* It has the place of its first use. */
static json_t *matrix_record(const Analysis *analysis, const Matrix *matrix)
{
    json_t *record = place_record(analysis, ((const Idiom *)matrix->idioms->pdata[0])->loop->span),
           *uses = json_array();
    FOR_ITEMS (const Idiom, idiom, matrix->idioms) {
        Place place = span_place(idiom->loop->span);
        json_array_append_new(uses, json_pack("{ss so si}", "concept", idiom->concept->name, "file",
                                              json_text(texts_get(analysis->texts, place.file)->name), "line",
                                              place.line));
    }
    json_object_update_new(record, json_pack("{ss so* ss* ss* so so so* ss* so*}", "format", matrix->format,
                                             "base", matrix->base < 0 ? NULL : json_integer(matrix->base),
                                             "value_type", known_type(matrix->value_type), "index_type",
                                             known_type(matrix->index_type), "arrays",
                                             operands_record(matrix->arrays), "idioms", uses, "ambiguity",
                                             json_text(matrix->ambiguity), "better", matrix->better,
                                             "because", json_text(matrix->because)));
    return record;
}

static void add_source(const Analysis *analysis, json_t *sources, const Idiom *idiom)
{
    const Text *text = texts_get(analysis->texts, span_place(idiom->loop->span).file);
    json_auto_t *name = json_text(text->name);
    if (!json_object_get(sources, json_string_value(name)))
        json_object_set_new(sources, json_string_value(name),
                            json_text(text->bytes + g_array_index(text->lines, uint32_t, 0)));
}

json_t *record_file(const Analysis *analysis, bool wants_sources)
{
    json_t *idioms = json_array(), *missed = json_array(), *sources = json_object();
    FOR_ITEMS (const Plan, plan, analysis->plans) {
        if (!plan->idiom->serves_as && run_selects(analysis->run, plan->idiom->concept))
            json_array_append_new(idioms, plan_record(analysis, plan));
        if (wants_sources)
            add_source(analysis, sources, plan->idiom);
    }
    FOR_ITEMS (const Idiom, miss, analysis->findings.missed) {
        if (run_selects(analysis->run, miss->concept))
            json_array_append_new(missed, miss_record(analysis, miss));
        if (wants_sources)
            add_source(analysis, sources, miss);
    }
    json_t *matrices = json_array();
    const GPtrArray *inferred = infer_matrices(analysis->arena, analysis->findings.idioms);
    FOR_ITEMS (const Matrix, matrix, inferred)
        json_array_append_new(matrices, matrix_record(analysis, matrix));
    return json_pack("{so* so* so so so so}", "error", json_text(analysis->error), "warning",
                     json_text(analysis->warning), "idioms", idioms, "missed", missed, "matrices", matrices,
                     "sources", sources);
}

static const char *error_of(Arena *arena, const char *path, const json_t *file)
{
    return json_is_null(file) ? arena_printf(arena, "%s: error: the analysis crashed", path)
                              : field_text(file, "error");
}

bool print_trouble(const char *path, const json_t *file)
{
    g_autoptr(Arena) arena = arena_new();
    const char *error = error_of(arena, path, file);
    if (field_text(file, "warning"))
        fprintf(stderr, "splift: warning: %s\n", field_text(file, "warning"));
    if (error)
        fprintf(stderr, "%s\n", error);
    return error;
}

/* One macro call may spell several loops, so only what earlier files listed counts as seen. */
static void add_unseen(Arena *arena, json_t *record, const json_t *file, const char *list, GHashTable *seen)
{
    FOR_JSON (item, json_object_get(file, list)) {
        char *key = arena_printf(arena, "%s %s:%d:%d %s", list, field_text(item, "file"),
                                 field_int(item, "line"), field_int(item, "column"),
                                 field_text(item, "function") ? field_text(item, "function") : "");
        const json_t *first = g_hash_table_lookup(seen, key);
        if (first && first != file)
            continue;
        g_hash_table_insert(seen, key, (json_t *)file);
        json_array_append(json_object_get(record, list), item);
    }
}

json_t *record_join(Arena *arena, const GPtrArray *compilations, json_t *files)
{
    json_t *record = json_pack("{si s[] s[] s[] s[] s{}}", "version", 1, "idioms", "missed", "matrices",
                               "files", "sources");
    GHashTable *seen = arena_table(arena, g_str_hash, g_str_equal);
    for (guint i = 0; i < compilations->len; i++) {
        const Compilation *compilation = compilations->pdata[i];
        const char *name = display_path(arena, compilation, compilation->path);
        const json_t *file = json_array_get(files, i);
        const char *error = error_of(arena, name, file);
        json_array_append_new(json_object_get(record, "files"),
                              json_pack("{so so* ss*}", "file", json_text(name), "error", json_text(error),
                                        "warning", field_text(file, "warning")));
        add_unseen(arena, record, file, "idioms", seen);
        add_unseen(arena, record, file, "missed", seen);
        add_unseen(arena, record, file, "matrices", seen);
        json_object_update(json_object_get(record, "sources"), json_object_get(file, "sources"));
    }
    return record;
}
