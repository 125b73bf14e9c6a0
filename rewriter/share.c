#include "rewriter/share.h"

#include <stdbool.h>
#include <string.h>

/* As open_function begins one, and as its outermost brace ends it. No string of the user's holds a bracket.
 */
#define FUNCTION_BEGINS "static void __attribute__("
#define FUNCTION_ENDS "\n}\n"

typedef struct {
    GHashTable *by_text; /* a function without its name -> the name of the first such */
    GHashTable *by_name; /* the name of a dropped function -> the one that stands for it */
    GString *out;
} Sharing;

static size_t name_length(const char *name)
{
    size_t length = 1;
    while (g_ascii_isalnum(name[length]) || name[length] == '_')
        length++;
    return length;
}

static int count_uses(const char *text, const char *name)
{
    size_t length = name_length(name);
    int count = 0;
    for (const char *at = text; (at = strchr(at, '@')); at++)
        count += strncmp(at, name, length) == 0 && name_length(at) == length;
    return count;
}

/* declare_locals gives each of the loop's variables a line, such as `  @i32 @v2 = ...;`. */
static bool is_idle_declaration(const char *function, const char *line)
{
    if (!g_str_has_prefix(line, "  @"))
        return false;
    const char *name = line + 2 + name_length(line + 2) + 1;
    return g_str_has_prefix(name - 1, " @v") && g_ascii_isdigit(name[2]) && count_uses(function, name) == 1;
}

static void append_renamed(Sharing *sharing, const char *text, const char *end)
{
    for (const char *name; (name = memchr(text, '@', (size_t)(end - text)));
         text = name + name_length(name)) {
        g_autofree char *word = g_strndup(name, name_length(name));
        const char *other = g_hash_table_lookup(sharing->by_name, word);
        g_string_append_len(sharing->out, text, name - text);
        g_string_append(sharing->out, other ? other : word);
    }
    g_string_append_len(sharing->out, text, end - text);
}

static void append_function(Sharing *sharing, const char *function)
{
    size_t start = sharing->out->len;
    for (const char *line = function, *end; (end = strchr(line, '\n')); line = end + 1)
        if (!is_idle_declaration(function, line))
            append_renamed(sharing, line, end + 1);
    const char *text = sharing->out->str + start, *name = strchr(text, '\n') + 1;
    char *own = g_strndup(name, name_length(name)),
         *nameless = g_strdup_printf("%.*s%s", (int)(name - text), text, name + name_length(name));
    char *first = g_hash_table_lookup(sharing->by_text, nameless);
    if (!first) {
        g_hash_table_insert(sharing->by_text, nameless, own);
        return;
    }
    g_hash_table_insert(sharing->by_name, own, first);
    g_string_truncate(sharing->out, start);
    g_free(nameless);
}

void share_functions(GString *text)
{
    g_autoptr(GHashTable) by_text = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                          by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *whole = g_strdup(text->str);
    Sharing sharing = {by_text, by_name, g_string_truncate(text, 0)};
    const char *done = whole;
    for (const char *begin; (begin = strstr(done, FUNCTION_BEGINS));) {
        append_renamed(&sharing, done, begin);
        done = strstr(begin, FUNCTION_ENDS) + strlen(FUNCTION_ENDS);
        g_autofree char *function = g_strndup(begin, (gsize)(done - begin));
        append_function(&sharing, function);
    }
    append_renamed(&sharing, done, done + strlen(done));
}
