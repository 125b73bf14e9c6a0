#include "recognizer/source.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    uint32_t offset;
    int line;
    const char *file;
    bool in_system_header;
} Line;

/* Reads `# LINE "FILE" FLAGS` into `next`. */
static bool read_marker(Arena *arena, const char *at, const char *end, Line *next)
{
    if (end - at < 5 || at[0] != '#' || at[1] != ' ' || !g_ascii_isdigit(at[2]))
        return false;
    char *open;
    long line = strtol(at + 2, &open, 10);
    const char *close = g_strrstr_len(open, end - open, "\"");
    if (!close || close <= open + 1)
        return false;
    g_autofree char *escaped = g_strndup(open + 2, (size_t)(close - open - 2));
    g_autofree char *file = g_strcompress(escaped);
    next->line = (int)line;
    if (strcmp(file, next->file) != 0)
        next->file = arena_printf(arena, "%s", file);
    next->in_system_header = memchr(close, '3', (size_t)(end - close)) != NULL;
    return true;
}

Source *source_new(Arena *arena, const char *path, const char *text, size_t length)
{
    GArray *lines =
        arena_adopt(arena, g_array_new(FALSE, FALSE, sizeof(Line)), (GDestroyNotify)g_array_unref);
    Line next = {0, 1, arena_printf(arena, "%s", path), false};
    Source *source = NEW(arena, Source, next.file, text, (uint32_t)length, lines);
    for (size_t at = 0; at <= length;) {
        const char *newline = memchr(text + at, '\n', length - at);
        const char *end = newline ? newline : text + length;
        next.offset = (uint32_t)at;
        if (at == 0 || end > text + at)
            g_array_append_val(lines, next);
        if (!read_marker(arena, text + at, end, &next))
            next.line++;
        at = (size_t)(end - text) + 1;
    }
    return source;
}

Place source_place(const Source *source, uint32_t offset)
{
    const Line *lines = &g_array_index(source->lines, Line, 0);
    guint low = 0, high = source->lines->len;
    while (high - low > 1) {
        guint middle = (low + high) / 2;
        *(lines[middle].offset <= offset ? &low : &high) = middle;
    }
    const Line *line = &lines[low];
    return (Place){line->file, line->line, (int)(offset - line->offset) + 1, line->in_system_header};
}

Place span_place(Span span)
{
    return source_place(span.source, span.begin);
}

bool span_contains(Span outer, Span inner)
{
    return outer.source == inner.source && outer.begin <= inner.begin && inner.end <= outer.end;
}

char *span_text(Arena *arena, Span span)
{
    g_autoptr(GString) text = g_string_new("");
    uint32_t previous = span.begin;
    for (Token token = source_token(span.source, previous); token.kind != TOKEN_END && token.begin < span.end;
         token = source_token(span.source, previous)) {
        if (token.begin > previous && text->len)
            g_string_append_c(text, ' ');
        g_string_append_len(text, span.source->text + token.begin, token.end - token.begin);
        previous = token.end;
    }
    return arena_copy(arena, text->str, text->len + 1);
}

/* The offset after the line splice at `at`, or `at` itself. */
static uint32_t skip_splice(const char *text, uint32_t length, uint32_t at)
{
    if (text[at] != '\\')
        return at;
    uint32_t next = at + 1;
    while (next < length && (text[next] == ' ' || text[next] == '\t' || text[next] == '\r'))
        next++;
    return next < length && text[next] == '\n' ? next + 1 : at;
}

/* The offset after the comment or line splice at `at`, or `at` itself. */
static uint32_t skip_comment(const char *text, uint32_t length, uint32_t at)
{
    if (at + 1 >= length || text[at] != '/')
        return skip_splice(text, length, at);
    if (text[at + 1] == '*') {
        const char *close = memmem(text + at + 2, length - at - 2, "*/", 2);
        return close ? (uint32_t)(close - text) + 2 : length;
    }
    if (text[at + 1] == '/')
        while (at < length && text[at] != '\n')
            at = MAX(at + 1, skip_splice(text, length, at));
    return at;
}

static uint32_t skip_quoted(const char *text, uint32_t length, uint32_t at)
{
    char quote = text[at++];
    while (at < length && text[at] != quote && text[at] != '\n')
        at = text[at] == '\\' ? MAX(at + 2, skip_splice(text, length, at)) : at + 1;
    return at < length && text[at] == quote ? at + 1 : MIN(at, length);
}

static uint32_t skip_directive(const char *text, uint32_t length, uint32_t at)
{
    while (at < length && text[at] != '\n')
        at = text[at] == '"' || text[at] == '\'' ? skip_quoted(text, length, at)
                                                 : MAX(at + 1, skip_comment(text, length, at));
    return at;
}

static bool is_word_byte(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '$' || (c & 0x80);
}

Token token_at(const char *text, uint32_t length, uint32_t offset)
{
    while (offset < length) {
        uint32_t next = g_ascii_isspace(text[offset]) ? offset + 1 : skip_comment(text, length, offset);
        if (next == offset)
            break;
        offset = next;
    }
    if (offset >= length)
        return (Token){TOKEN_END, length, length};
    if (text[offset] == '#')
        return (Token){TOKEN_DIRECTIVE, offset, skip_directive(text, length, offset)};
    if (text[offset] == '"' || text[offset] == '\'')
        return (Token){TOKEN_LITERAL, offset, skip_quoted(text, length, offset)};
    uint32_t end = offset;
    while (end < length && is_word_byte(text[end]))
        end++;
    return end > offset ? (Token){TOKEN_WORD, offset, end} : (Token){TOKEN_MARK, offset, offset + 1};
}

bool token_is(const char *text, Token token, const char *spelling)
{
    size_t length = token.end - token.begin;
    return strlen(spelling) == length && memcmp(text + token.begin, spelling, length) == 0;
}

bool token_is_pragma(const char *text, Token token)
{
    return token.kind == TOKEN_DIRECTIVE &&
           token_is(text, token_at(text, token.end, token.begin + 1), "pragma");
}

Token source_token(const Source *source, uint32_t offset)
{
    Token token = token_at(source->text, source->length, offset);
    while (token.kind == TOKEN_DIRECTIVE)
        token = token_at(source->text, source->length, token.end);
    return token;
}
