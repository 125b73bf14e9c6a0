#include "cli/views.h"

#include <string.h>

const char *describe_action(Arena *arena, const json_t *idiom)
{
    const char *reason = field_text(idiom, "reason"), *execution = field_text(idiom, "execution");
    const char *detail = reason ? reason : execution;
    const json_t *clusters = json_object_get(idiom, "clusters");
    json_int_t count = json_integer_value(json_object_get(clusters, "count"));
    const char *counted = count > 1 ? arena_printf(arena, " (%" JSON_INTEGER_FORMAT " clusters)", count)
                          : clusters && !count ? " (ever more clusters as it grows)"
                                               : "";
    return arena_printf(arena, "%s%s%s%s", reason ? "kept" : "replaced", detail ? ": " : "",
                        detail ? detail : "", counted);
}

const char *describe_test(Arena *arena, const json_t *test)
{
    const char *names = "";
    FOR_JSON (name, json_object_get(test, "arrays"))
        names = arena_printf(arena, "%s%s%s", names, *names ? ", " : "", json_string_value(name));
    return arena_printf(arena, "%s (%s)", field_text(test, "kind"), names);
}

const char *describe_roles(Arena *arena, const json_t *object, const char *key)
{
    const char *role, *text = "";
    json_t *name;
    json_object_foreach (json_object_get(object, key), role, name)
        text = arena_printf(arena, "%s%s%s=%s", text, *text ? " " : "", role, json_string_value(name));
    return text;
}

const char *describe_matrix(Arena *arena, const json_t *matrix)
{
    const char *text = field_text(matrix, "format");
    if (json_object_get(matrix, "base"))
        text = arena_printf(arena, "%s, counted from %d", text, field_int(matrix, "base"));
    if (field_text(matrix, "value_type"))
        text = arena_printf(arena, "%s, %s values", text, field_text(matrix, "value_type"));
    if (field_text(matrix, "index_type"))
        text = arena_printf(arena, "%s, %s indices", text, field_text(matrix, "index_type"));
    return text;
}

const char *describe_measure(Arena *arena, const json_t *measure)
{
    const char *why = field_number(measure, "original") > 0 ? field_text(measure, "why") : NULL;
    return arena_printf(arena, "%.3g s, %.0f of %.0f calls fast%s%s", field_number(measure, "seconds"),
                        field_number(measure, "fast"), field_number(measure, "calls"),
                        why ? "; otherwise: " : "", why ? why : "");
}

const char *counted(Arena *arena, size_t count, const char *noun)
{
    return arena_printf(arena, "%zu %s%s", count, noun,
                        count == 1                    ? ""
                        : g_str_has_suffix(noun, "s") ? "es"
                                                      : "s");
}

int count_with(json_t *list, const char *key)
{
    int count = 0;
    FOR_JSON (item, list)
        count += json_object_get(item, key) != NULL;
    return count;
}

static int compare_totals(const void *a, const void *b)
{
    const Total *left = *(Total *const *)a, *right = *(Total *const *)b;
    return left->found != right->found ? right->found - left->found : strcmp(left->concept, right->concept);
}

GPtrArray *concept_totals(Arena *arena, json_t *idioms)
{
    GPtrArray *totals = arena_list(arena);
    GHashTable *by_name = arena_table(arena, g_str_hash, g_str_equal);
    FOR_JSON (idiom, idioms) {
        Total *total = g_hash_table_lookup(by_name, field_text(idiom, "concept"));
        if (!total) {
            total = NEW(arena, Total, field_text(idiom, "concept"));
            g_hash_table_insert(by_name, (char *)total->concept, total);
            g_ptr_array_add(totals, total);
        }
        total->found++;
        total->replaced += !field_text(idiom, "reason");
    }
    g_ptr_array_sort(totals, compare_totals);
    return totals;
}
