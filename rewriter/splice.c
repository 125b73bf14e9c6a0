#include "rewriter/splice.h"

#include <string.h>

static int compare_offsets(const void *a, const void *b)
{
    uint32_t left = (*(Insertion *const *)a)->offset, right = (*(Insertion *const *)b)->offset;
    return (left > right) - (left < right);
}

GString *splice(const char *text, uint32_t length, GPtrArray *insertions)
{
    GString *out = g_string_sized_new(length);
    uint32_t done = 0;
    g_ptr_array_sort(insertions, compare_offsets);
    FOR_ITEMS (const Insertion, insertion, insertions) {
        g_string_append_len(out, text + done, insertion->offset - done);
        g_string_append(out, insertion->text);
        done = insertion->offset;
    }
    return g_string_append_len(out, text + done, length - done);
}

bool token_is_loop_pragma(const char *text, Token token)
{
    g_autofree char *line = g_strndup(text + token.begin, token.end - token.begin);
    return token_is_pragma(text, token) &&
           g_regex_match_simple("ivdep|unroll|vector|loop|simd|\\bfor\\b", line, 0, 0);
}

uint32_t statement_start(const Source *source, uint32_t offset)
{
    const char *text = source->text;
    bool has_pragma = false;
    for (uint32_t end = offset; end > 0;) {
        const char *newline = memrchr(text, '\n', end);
        uint32_t begin = newline ? (uint32_t)(newline - text) + 1 : 0;
        Token token = token_at(text, end, begin);
        if (token.kind == TOKEN_DIRECTIVE)
            has_pragma |= token_is_loop_pragma(text, token);
        else if (token.kind != TOKEN_END)
            return has_pragma ? end : offset;
        end = begin - (begin > 0);
    }
    return offset;
}

GString *splice_preprocessed(Arena *arena, const Source *source, uint32_t header_end, const Rewrite *rewrite)
{
    GPtrArray *insertions = arena_list(arena);
    /* The marker that follows the header sets the line number right again. */
    g_ptr_array_add(insertions,
                    NEW(arena, Insertion, header_end, arena_printf(arena, "\n%s\n", rewrite->prologue)));
    /* At one offset, inner wraps close before outer ones, and all close before the next opens. */
    for (guint i = rewrite->wraps->len; i-- > 0;) {
        const Wrap *wrap = rewrite->wraps->pdata[i];
        g_ptr_array_add(insertions,
                        NEW(arena, Insertion, wrap->span.end, arena_printf(arena, " %s ", wrap->after)));
    }
    FOR_ITEMS (const Wrap, wrap, rewrite->wraps)
        g_ptr_array_add(insertions, NEW(arena, Insertion, statement_start(source, wrap->span.begin),
                                        arena_printf(arena, " %s ", wrap->before)));
    g_ptr_array_add(insertions, NEW(arena, Insertion, source->length,
                                    arena_printf(arena, "\n# 1 \"<splift>\"\n%s\n", rewrite->epilogue)));
    return splice(source->text, source->length, insertions);
}
