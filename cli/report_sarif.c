/* The report as SARIF 2.1.0, which code scanning services read. */
#include "cli/paths.h"
#include "cli/views.h"

#include <string.h>

static json_t *message(const char *text)
{
    return json_pack("{so}", "text", json_text(text));
}

static json_t *artifact(const char *path)
{
    g_autofree char *escaped = g_uri_escape_string(path, "/", FALSE);
    if (g_path_is_absolute(path))
        return json_pack("{ss+}", "uri", "file://", escaped);
    return json_pack("{ss ss}", "uri", escaped, "uriBaseId", "%SRCROOT%");
}

static json_t *location(const json_t *place, const char *text)
{
    int line = MAX(1, field_int(place, "line"));
    return json_pack("{s{so s{si si si}} so*}", "physicalLocation", "artifactLocation",
                     artifact(field_text(place, "file")), "region", "startLine", line, "startColumn",
                     field_int(place, "column"), "endLine", MAX(line, field_int(place, "end_line")),
                     "message", text ? message(text) : NULL);
}

static json_t *rules(Arena *arena, const Library *library)
{
    json_t *list = json_array();
    FOR_ITEMS (const Concept, concept, library->concepts)
        json_array_append_new(
            list, json_pack("{ss so so so s{ss}}", "id", concept->name, "shortDescription",
                            message(concept->summary), "fullDescription",
                            message(g_strchomp(
                                arena_printf(arena, "%s. %s", concept->summary, concept->description))),
                            "help", message(concept->text), "defaultConfiguration", "level", "note"));
    return list;
}

/* Made without line numbers, so that it survives edits elsewhere. Equal loops are numbered. */
static const char *fingerprint(Arena *arena, const json_t *idiom, GHashTable *counts)
{
    char *key = arena_printf(arena, "%s %s %s %s", field_text(idiom, "file"), field_text(idiom, "function"),
                             field_text(idiom, "concept"),
                             g_strstrip(arena_printf(arena, "%s", field_text(idiom, "text"))));
    const int *earlier = g_hash_table_lookup(counts, key);
    int *count = NEW(arena, int, earlier ? *earlier + 1 : 1);
    g_hash_table_insert(counts, key, count);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);
    return arena_printf(arena, "%.16s:%d", hash, *count);
}

static json_t *result(Arena *arena, const json_t *idiom, GHashTable *counts)
{
    const char *obstacle = field_text(idiom, "obstacle");
    json_t *related = json_array();
    if (obstacle)
        json_array_append_new(related, location(json_object_get(idiom, "at"), obstacle));
    FOR_JSON (test, json_object_get(idiom, "tests")) {
        json_t *place = location(test, arena_printf(arena, "test: %s", describe_test(arena, test)));
        json_object_set_new(place, "id", json_integer((json_int_t)json_array_size(related)));
        json_array_append_new(related, place);
    }
    const char *text =
        arena_printf(arena, "%s in %s, %s%s", field_text(idiom, "concept"), field_text(idiom, "function"),
                     obstacle ? "nearly: " : "", obstacle ? obstacle : describe_action(arena, idiom));
    FOR_JSON (line, json_object_get(idiom, "move_to"))
        text = arena_printf(arena, "%s%s\n%s", text, line_index ? "" : ". Move to:", json_string_value(line));
    return json_pack("{ss ss so s[o] so s{ss}}", "ruleId", field_text(idiom, "concept"), "level", "note",
                     "message", message(text), "locations", location(idiom, NULL), "relatedLocations",
                     related, "partialFingerprints", "primaryLocationLineHash",
                     fingerprint(arena, idiom, counts));
}

static json_t *invocation(json_t *files)
{
    json_t *notifications = json_array();
    FOR_JSON (file, files) {
        const char *error = field_text(file, "error"), *text = error ? error : field_text(file, "warning");
        if (text)
            json_array_append_new(notifications,
                                  json_pack("{ss so s[{s{so}}]}", "level", error ? "error" : "warning",
                                            "message", message(text), "locations", "physicalLocation",
                                            "artifactLocation", artifact(field_text(file, "file"))));
    }
    return json_pack("{sb so}", "executionSuccessful", !count_with(files, "error"),
                     "toolExecutionNotifications", notifications);
}

void print_sarif(json_t *record, const Run *run)
{
    g_autoptr(Arena) arena = arena_new();
    GHashTable *counts = arena_table(arena, g_str_hash, g_str_equal);
    json_t *results = json_array();
    FOR_JSON (idiom, json_object_get(record, "idioms"))
        json_array_append_new(results, result(arena, idiom, counts));
    FOR_JSON (miss, run->options->missed ? json_object_get(record, "missed") : NULL)
        json_array_append_new(results, result(arena, miss, counts));
    json_auto_t *log = json_pack("{ss ss s[{s{s{ss ss so}} ss s[o] so}]}", "$schema",
                                 "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0", "runs",
                                 "tool", "driver", "name", "splift", "version", VERSION, "rules",
                                 rules(arena, run->library), "columnKind", "unicodeCodePoints", "invocations",
                                 invocation(json_object_get(record, "files")), "results", results);
    json_dumpf(log, stdout, JSON_INDENT(1));
    putchar('\n');
}
