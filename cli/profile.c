#include "cli/profile.h"

#include <jansson.h>
#include <string.h>

struct Profile {
    Arena *arena;
    GHashTable *by_line; /* int -> GPtrArray of Entry */
};

typedef struct {
    const char *file;
    Measure measure;
} Entry;

static const char *without_dots(const char *path)
{
    while (g_str_has_prefix(path, "./") || g_str_has_prefix(path, "../"))
        path = strchr(path, '/') + 1;
    return path;
}

static bool add_entry(Profile *profile, json_t *record, json_error_t *fault)
{
    Arena *arena = profile->arena;
    Measure measure = {0};
    const char *file;
    int line;
    if (json_unpack_ex(record, fault, 0, "{ss si sF s?F s?F s?F s?F s?F}", "file", &file, "line", &line,
                       "calls", &measure.calls, "fast", &measure.fast, "original", &measure.original, "tests",
                       &measure.tests, "inspections", &measure.inspections, "seconds", &measure.seconds) != 0)
        return false;
    const char *why = json_string_value(json_object_get(record, "why"));
    measure.why = why && *why ? arena_printf(arena, "%s", why) : NULL;
    if (!g_hash_table_contains(profile->by_line, &line))
        g_hash_table_insert(profile->by_line, NEW(arena, int, line), arena_list(arena));
    g_ptr_array_add(g_hash_table_lookup(profile->by_line, &line),
                    NEW(arena, Entry, arena_printf(arena, "%s", without_dots(file)), measure));
    return true;
}

Profile *profile_parse(Arena *arena, const char *path, const char *text, GError **error)
{
    Profile *profile = NEW(arena, Profile, arena, arena_table(arena, g_int_hash, g_int_equal));
    g_autofree char *valid = g_utf8_make_valid(text + (g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0), -1);
    g_auto(GStrv) lines = g_strsplit(valid, "\n", -1);
    for (int i = 0; lines[i]; i++) {
        if (!*g_strstrip(lines[i]))
            continue;
        json_error_t fault;
        json_auto_t *record = json_loads(lines[i], 0, &fault);
        if (!record || !add_entry(profile, record, &fault)) {
            g_set_error(error, SPLIFT_ERROR, 0, "%s:%d: error: not a line of SPLIFT_STATS: %s", path, i + 1,
                        fault.text);
            return NULL;
        }
    }
    return profile;
}

Profile *profile_load(Arena *arena, const char *path, GError **error)
{
    g_autofree char *text = NULL;
    if (g_file_get_contents(path, &text, NULL, error))
        return profile_parse(arena, path, text, error);
    g_prefix_error(error, "splift: error: ");
    return NULL;
}

static bool ends_with_path(const char *whole, const char *end)
{
    return g_str_has_suffix(whole, end) &&
           (strlen(whole) == strlen(end) || whole[strlen(whole) - strlen(end) - 1] == '/');
}

bool profile_find(const Profile *profile, const char *file, int line, Measure *sum)
{
    const GPtrArray *entries = g_hash_table_lookup(profile->by_line, &line);
    g_autofree char *name = g_utf8_make_valid(without_dots(file), -1);
    bool found = false;
    *sum = (Measure){0};
    for (guint i = 0; entries && i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        if (!ends_with_path(name, entry->file) && !ends_with_path(entry->file, name))
            continue;
        found = true;
        sum->calls += entry->measure.calls;
        sum->fast += entry->measure.fast;
        sum->original += entry->measure.original;
        sum->tests += entry->measure.tests;
        sum->inspections += entry->measure.inspections;
        sum->seconds += entry->measure.seconds;
        sum->why = entry->measure.why ? entry->measure.why : sum->why;
    }
    return found;
}
