/* Finds a loop's bytes in the user's file. Line numbers cannot tell, for there are macros and #line. So
   markers go between the statements of a copy, and the preprocessor shows which of them touch the loop. */
#include "recognizer/process.h"
#include "rewriter/original.h"

#include <stdlib.h>
#include <string.h>

#define BEGIN_MARKER "__splift_begins_"
#define END_MARKER "__splift_ends_"

typedef struct {
    uint32_t at;     /* in the preprocessed text: the token that it precedes or follows */
    uint32_t offset; /* in the original */
} Marker;

typedef struct {
    const Original *original;
    const Source *source;
    GArray *begins, *ends; /* Marker, in order */
    GArray *unstable;      /* Marker: tokens that depend on where or when the file is compiled */
    bool is_aligned;
} Locator;

const Compilation *original_copy(const Original *original, const GString *text, const char *const *flags,
                                 GError **error)
{
    Arena *arena = original->arena;
    const Compilation *compilation = original->compilation;
    const char *path = memory_file_path(arena, text->str, text->len, error);
    if (!path)
        return NULL;
    GPtrArray *words = arena_list(arena);
    WORDS_ADD(words, "-iquote", arena_adopt(arena, g_path_get_dirname(compilation->path), g_free));
    words_add(words, flags);
    words_add(words, (const char *const *)compilation->flags);
    return NEW(arena, Compilation, path, compilation->directory, compilation->compiler, words_end(words));
}

static Token original_token(const Original *original, uint32_t offset)
{
    return token_at(original->bytes, original->length, offset);
}

static bool is_mark(const Original *original, Token token, const char *marks)
{
    return token.kind == TOKEN_MARK && original->bytes[token.begin] &&
           strchr(marks, original->bytes[token.begin]);
}

/* Each branch of an #if starts with the parentheses that were open before it. */
static void follow_branches(const Original *original, Token directive, GArray *saved, int *depth)
{
    const char *name = original->bytes + token_at(original->bytes, directive.end, directive.begin + 1).begin;
    if (g_str_has_prefix(name, "if"))
        g_array_append_val(saved, *depth);
    else if (saved->len && g_str_has_prefix(name, "el"))
        *depth = g_array_index(saved, int, saved->len - 1);
    else if (saved->len && g_str_has_prefix(name, "endif"))
        g_array_set_size(saved, saved->len - 1);
}

static bool may_precede_statement(const Original *original, Token token)
{
    return token.kind == TOKEN_DIRECTIVE || is_mark(original, token, ";{}):") ||
           token_is(original->bytes, token, "else") || token_is(original->bytes, token, "do");
}

static void mark(Arena *arena, GPtrArray *insertions, const char *prefix, uint32_t offset)
{
    g_ptr_array_add(insertions, NEW(arena, Insertion, offset, arena_printf(arena, " %s%u ", prefix, offset)));
}

/* No marker goes inside parentheses, so none is part of a macro's argument. */
static GString *marked_text(const Original *original)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GArray) saved = g_array_new(FALSE, FALSE, sizeof(int));
    GPtrArray *insertions = arena_list(arena);
    int depth = 0;
    for (Token previous = {TOKEN_END}, token = original_token(original, original->start);
         token.kind != TOKEN_END; previous = token, token = original_token(original, token.end)) {
        if (token.kind == TOKEN_DIRECTIVE)
            follow_branches(original, token, saved, &depth);
        depth = MAX(0, depth + is_mark(original, token, "(") - is_mark(original, token, ")"));
        if (depth == 0 && token.kind == TOKEN_WORD && may_precede_statement(original, previous))
            mark(arena, insertions, BEGIN_MARKER, token.begin);
        if (depth == 0 && is_mark(original, token, ";})") &&
            !(is_mark(original, token, ")") && is_mark(original, original_token(original, token.end), "(")))
            mark(arena, insertions, END_MARKER, token.end);
    }
    return splice(original->bytes, original->length, insertions);
}

static bool read_marker(const char *text, const char *prefix, uint32_t at, GArray *markers)
{
    if (strncmp(text, prefix, strlen(prefix)) != 0)
        return false;
    Marker marker = {at, (uint32_t)strtoul(text + strlen(prefix), NULL, 10)};
    g_array_append_val(markers, marker);
    return true;
}

static void align(Locator *locator, const Source *marked)
{
    const Source *source = locator->source;
    Token plain = source_token(source, 0);
    uint32_t previous_end = 0;
    for (Token token = source_token(marked, 0); token.kind != TOKEN_END;
         token = source_token(marked, token.end)) {
        const char *text = marked->text + token.begin;
        if (read_marker(text, BEGIN_MARKER, plain.begin, locator->begins) ||
            read_marker(text, END_MARKER, previous_end, locator->ends))
            continue;
        uint32_t length = token.end - token.begin;
        bool is_same =
            length == plain.end - plain.begin && memcmp(text, source->text + plain.begin, length) == 0;
        if (token.kind != plain.kind || (!is_same && token.kind == TOKEN_MARK))
            return;
        if (!is_same)
            g_array_append_vals(locator->unstable, &(Marker){plain.begin}, 1);
        previous_end = plain.end;
        plain = source_token(source, plain.end);
    }
    locator->is_aligned = plain.kind == TOKEN_END;
}

/* The first marker at or after `at`; after the last there is one with all bits zero. */
static const Marker *first_marker(const GArray *markers, uint32_t at)
{
    guint low = 0, high = markers->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (g_array_index(markers, Marker, middle).at < at)
            low = middle + 1;
        else
            high = middle;
    }
    return &g_array_index(markers, Marker, low);
}

static bool holds_directive(const Original *original, uint32_t begin, uint32_t end)
{
    for (Token token = original_token(original, begin); token.begin < end;
         token = original_token(original, token.end))
        if (token.kind == TOKEN_DIRECTIVE)
            return true;
    return false;
}

/* Macros that expand to nothing today, such as one for a pragma, go along with the loop that they precede. */
static uint32_t find_begin(const Locator *locator, uint32_t at)
{
    const Marker *marker = first_marker(locator->begins, at);
    while (marker[0].at == at && marker[1].at == at &&
           holds_directive(locator->original, marker[0].offset, marker[1].offset))
        marker++;
    return marker->at == at ? marker->offset : 0;
}

/* Dormant or not: the pragma must be followed by the loop itself. */
static bool follows_pragma(const Locator *locator, const Site *site)
{
    const Original *original = locator->original;
    Span span = site->span;
    const Marker *next = first_marker(locator->ends, span.begin + 1);
    uint32_t from = next > &g_array_index(locator->ends, Marker, 0) ? next[-1].offset : original->start;
    bool follows = false;
    for (Token token = original_token(original, from); token.begin < site->begin;
         token = original_token(original, token.end))
        follows = token.kind == TOKEN_DIRECTIVE && (follows || token_is_loop_pragma(original->bytes, token));
    return follows || statement_start(span.source, span.begin) != span.begin ||
           memmem(span.source->text + span.begin, span.end - span.begin, "\n#pragma", strlen("\n#pragma"));
}

static int count_commas(const Original *original, const Site *site)
{
    int depth = 0, commas = 0;
    for (Token token = original_token(original, site->begin); token.begin < site->end;
         token = original_token(original, token.end)) {
        depth += is_mark(original, token, "(") - is_mark(original, token, ")");
        commas += depth == 0 && is_mark(original, token, ",");
    }
    return commas;
}

/* Returns why the site cannot be edited, or null. */
static const char *locate(const Locator *locator, Site *site)
{
    const Source *source = locator->source;
    Span span = site->span;
    if (!locator->is_aligned)
        return "the file's macros hide where its statements begin and end";
    const Marker *end = first_marker(locator->ends, span.end),
                 *unstable = first_marker(locator->unstable, span.begin);
    site->begin = find_begin(locator, span.begin);
    site->end = end->at == span.end ? end->offset : 0;
    if (!site->begin || site->end <= site->begin)
        return strcmp(span_place(span).file, source->path) != 0
                   ? "it stands in an included file"
                   : "it is only a part of what a macro stands for";
    if (holds_directive(locator->original, site->begin, site->end))
        return "it holds a preprocessor directive";
    if (unstable->at && unstable->at < span.end)
        return "it uses __LINE__, __COUNTER__ or the like";
    site->commas = count_commas(locator->original, site);
    return follows_pragma(locator, site) ? "a pragma governs it" : NULL;
}

static bool includes_itself(const Original *original, const Source *source)
{
    g_autofree char *name = g_path_get_basename(original->compilation->path);
    return strstr(source->text, arena_printf(original->arena, "/%s\" 1\n", name)) ||
           strstr(source->text, arena_printf(original->arena, "\"%s\" 1\n", name));
}

bool locate_sites(const Original *original, const Source *source, const GPtrArray *sites, GError **error)
{
    static const char *const disturbances[] = {"-D__LINE__=2147483646", "-D__COUNTER__=2147483646",
                                               "-D__TIME__=\"\"", "-D__DATE__=\"\"", NULL};
    g_autoptr(Arena) scratch = arena_new();
    g_autoptr(GString) text = marked_text(original);
    const Compilation *copy = original_copy(original, text, disturbances, error);
    if (!copy)
        return false;
    const Source *marked = preprocess(scratch, copy, NULL);
    g_autoptr(GArray) begins = g_array_new(TRUE, TRUE, sizeof(Marker)),
                      ends = g_array_new(TRUE, TRUE, sizeof(Marker)),
                      unstable = g_array_new(TRUE, TRUE, sizeof(Marker));
    Locator locator = {original, source, begins, ends, unstable};
    if (marked)
        align(&locator, marked);
    bool is_template = includes_itself(original, source);
    FOR_ITEMS (Site, site, sites)
        site->fault = is_template ? "the file includes itself" : locate(&locator, site);
    return true;
}
