/* Under a `target` attribute a product and a sum may fuse, also in whatever the compiler inlines there. This
   reads the tokens, as libclang drops an attribute that names a feature which only gcc knows. */
#include "recognizer/lower.h"
#include "recognizer/words.h"

#include <string.h>

/* An alias names its function in a string. */
static Function *function_named(const Unit *unit, Token token)
{
    uint32_t quote = token.kind == TOKEN_LITERAL && token.end - token.begin > 1;
    g_autofree char *name =
        g_strndup(unit->source->text + token.begin + quote, token.end - token.begin - 2 * quote);
    return g_hash_table_lookup(unit->by_name, g_quark_to_string(g_quark_try_string(name)));
}

/* Marks each function that is named in this stretch, and those that they name. */
static void mark_named(const Unit *unit, uint32_t begin, uint32_t end)
{
    for (Token token = source_token(unit->source, begin); token.begin < end;
         token = source_token(unit->source, token.end)) {
        Function *function = function_named(unit, token);
        if (function && !function->may_have_target) {
            function->may_have_target = true;
            mark_named(unit, function->span.begin, function->span.end);
        }
    }
}

/* The compiler's own headers have one for each intrinsic. */
static bool has_target(const Source *source, uint32_t begin, uint32_t end)
{
    const char *text = source->text;
    for (const char *at = text + begin;
         (at = memmem(at, (size_t)(text + end - at), "target", strlen("target"))); at++) {
        uint32_t start = (uint32_t)(at - text);
        while (start && (g_ascii_isalnum(text[start - 1]) || text[start - 1] == '_'))
            start--;
        Token token = source_token(source, start), next = source_token(source, token.end);
        g_autofree char *word = g_strndup(text + token.begin, token.end - token.begin);
        if (matches_any(word, "target __target__ target_clones __target_clones__") &&
            token_is(text, next, "(") && source_token(source, next.end).kind == TOKEN_LITERAL &&
            !source_place(source, start).in_system_header)
            return true;
    }
    return false;
}

/* A function may be called from anywhere once its address is taken, or if a body that was not read names it.
 */
void find_targets(const Unit *unit)
{
    const Source *source = unit->source;
    if (!has_target(source, 0, source->length))
        return;
    uint32_t declaration = 0;
    guint next = 0;
    int depth = 0;
    for (Token token = source_token(source, 0); token.kind != TOKEN_END;
         token = source_token(source, token.end)) {
        const Function *function = next < unit->functions->len ? unit->functions->pdata[next] : NULL;
        bool is_inside = function && token.begin >= function->span.begin;
        depth += token_is(source->text, token, "{") - token_is(source->text, token, "}");
        if ((depth && !is_inside) || !token_is(source->text, source_token(source, token.end), "("))
            mark_named(unit, token.begin, token.end);
        if (is_inside ? token.end < function->span.end : depth || !token_is(source->text, token, ";"))
            continue;
        if (has_target(source, declaration, token.end))
            mark_named(unit, declaration, token.end);
        declaration = token.end;
        next += is_inside;
    }
}
