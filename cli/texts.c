#include "cli/texts.h"
#include "cli/command.h"
#include "cli/inputs.h"

#include <glib/gstdio.h>
#include <string.h>

Texts *texts_new(Arena *arena, const Compilation *compilation)
{
    return NEW(arena, Texts, arena, compilation, arena_table(arena, g_str_hash, g_str_equal));
}

static GArray *new_array(Arena *arena, guint element_size)
{
    return arena_adopt(arena, g_array_new(FALSE, FALSE, element_size), (GDestroyNotify)g_array_unref);
}

static void find_lines(Text *text)
{
    uint32_t start = g_str_has_prefix(text->bytes, "\xEF\xBB\xBF") ? 3 : 0;
    g_array_append_val(text->lines, start);
    for (uint32_t at = start + 1; at <= text->length; at++)
        if (text->bytes[at - 1] == '\n' || (text->bytes[at - 1] == '\r' && text->bytes[at] != '\n'))
            g_array_append_val(text->lines, at);
}

/* A comment is about the line on which it stands, if code precedes it there; else about the next code. */
static void find_comments(Text *text)
{
    const uint32_t *starts = &g_array_index(text->lines, uint32_t, 0);
    g_autoptr(GRegex) mark = g_regex_new("\\bsplift:\\s*off(-file)?\\b", G_REGEX_RAW, 0, NULL);
    int line = 1;
    for (Token token = {TOKEN_MARK, starts[0], starts[0]}; token.kind != TOKEN_END;) {
        uint32_t gap = token.end;
        int previous_line = gap > starts[0] ? line : 0;
        token = token_at(text->bytes, text->length, gap);
        while (line < (int)text->lines->len && starts[line] <= token.begin)
            line++;
        g_autoptr(GMatchInfo) match = NULL;
        int begin, end;
        if (!memchr(text->bytes + gap, ':', token.begin - gap) ||
            !g_regex_match_full(mark, text->bytes + gap, token.begin - gap, 0, 0, &match, NULL) ||
            !g_match_info_fetch_pos(match, 0, &begin, &end))
            continue;
        text->is_off |= g_match_info_get_match_count(match) > 1;
        int subject = previous_line && !memchr(text->bytes + gap, '\n', (size_t)begin) ? previous_line : line;
        /* A pragma may stand between the comment and its loop. */
        for (Token next = token; subject >= line && next.kind == TOKEN_DIRECTIVE;) {
            next = token_at(text->bytes, text->length, next.end);
            while (subject < (int)text->lines->len && starts[subject] <= next.begin)
                subject++;
        }
        g_array_append_val(text->off_lines, subject);
    }
}

const Text *texts_get(Texts *texts, const char *path)
{
    Arena *arena = texts->arena;
    Text *text = g_hash_table_lookup(texts->by_path, path);
    if (text)
        return text;
    const char *reachable = path_from(arena, texts->compilation->directory, path);
    char *bytes = NULL;
    gsize length = 0;
    GStatBuf status;
    if (g_stat(reachable, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= MAX_SOURCE_BYTES)
        g_file_get_contents(reachable, &bytes, &length, NULL);
    text = NEW(arena, Text, display_path(arena, texts->compilation, path),
               bytes ? arena_adopt(arena, bytes, g_free) : "", (uint32_t)length,
               new_array(arena, sizeof(uint32_t)), new_array(arena, sizeof(int)));
    find_lines(text);
    if (memmem(text->bytes, length, "splift:", strlen("splift:")))
        find_comments(text);
    g_hash_table_insert(texts->by_path, (char *)path, text);
    return text;
}

char *text_line(Arena *arena, const Text *text, int line)
{
    const char *start = line >= 1 && line <= (int)text->lines->len
                            ? text->bytes + g_array_index(text->lines, uint32_t, line - 1)
                            : "";
    return arena_printf(arena, "%.*s", (int)strcspn(start, "\r\n"), start);
}

int texts_column(Texts *texts, Span span)
{
    const Source *source = span.source;
    Place place = span_place(span);
    Token wanted = source_token(source, span.begin);
    g_autofree char *spelling = g_strndup(source->text + wanted.begin, wanted.end - wanted.begin);
    int earlier = 0;
    for (Token token = source_token(source, span.begin + 1 - (uint32_t)place.column);
         token.begin < wanted.begin; token = source_token(source, token.end))
        earlier += token_is(source->text, token, spelling);
    g_autoptr(Arena) scratch = arena_new();
    const char *line = text_line(scratch, texts_get(texts, place.file), place.line);
    uint32_t length = (uint32_t)strlen(line);
    for (Token token = token_at(line, length, 0); token.kind != TOKEN_END;
         token = token_at(line, length, token.end))
        if (token_is(line, token, spelling) && earlier-- == 0)
            return (int)token.begin + 1;
    return (int)strspn(line, " \t") + 1;
}

int span_end_line(Span span)
{
    return source_place(span.source, MAX(span.end, span.begin + 1) - 1).line;
}
