#include "rewriter/guard.h"

#include <stdlib.h>
#include <string.h>

#define TEXT_MARKER "__splift_text_follows"
#define PROBE_END "__splift_probe_ends"

static const char *const no_flags[] = {NULL};

const char *guard_macros(const Original *original)
{
    bool is_signed = true;
    for (char **flag = original->compilation->flags; *flag; flag++)
        if (g_str_has_prefix(*flag, "-f") && g_str_has_suffix(*flag, "signed-char"))
            is_signed = (strstr(*flag, "no-") != NULL) == (strstr(*flag, "unsigned") != NULL);
    return arena_printf(
        original->arena,
        "struct __splift_padded { char __splift_byte; double __splift_real; };\n"
        "#define __splift_quote(x) #x\n"
        "#define __splift_reads(x, text) (__builtin_strcmp(__splift_quote(x), text) == 0)\n"

        "#define __splift_is(x, type) __builtin_types_compatible_p(const __typeof__(x) *, const type *)\n"
        "#define __splift_is_pointer(x) __builtin_types_compatible_p(__typeof__(x), "
        "__typeof__(&*(x)))\n"
        "#define __splift_points_to(x, type) (__splift_is_pointer(x) && __splift_is(*(x), "
        "type))\n"
        "#if defined __clang__ || __GNUC__ < 9\n"
        "#define __splift_has_options(f) 0\n"
        "#else\n"
        "#define __splift_has_options(f) (__builtin_has_attribute(f, __target__) \\\n"
        "    || __builtin_has_attribute(f, __target_clones__) || __builtin_has_attribute(f, __optimize__))\n"
        "#endif\n"
        "#define __splift_same_dialect (sizeof(int) == 4 && sizeof(long) == 8 && sizeof(float) == 4 \\\n"
        "    && sizeof(double) == 8 && sizeof(1.0) == 8 && sizeof(struct __splift_padded) == 16 \\\n"
        "    && (int)(char)-1 == %d)\n",
        is_signed ? -1 : 255);
}

const char *site_parameters(Arena *arena, const Site *site)
{
    const char *list = "__splift_part0";
    for (int i = 1; i <= site->commas; i++)
        list = arena_printf(arena, "%s, __splift_part%d", list, i);
    return list;
}

/* A function's facts are in the order of its text. */
static guint first_fact(const GPtrArray *facts, uint32_t offset)
{
    guint low = 0, high = facts->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (((const LayoutFact *)facts->pdata[middle])->use.begin < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* What the site declares itself needs no fact: its tokens say it all. */
static const char *type_condition(Arena *arena, const Site *site)
{
    g_autoptr(GString) condition = g_string_new("__splift_same_dialect");
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    const GPtrArray *facts = site->function->layout;
    Span span = site->span;
    for (guint i = first_fact(facts, span.begin); i < facts->len; i++) {
        const LayoutFact *fact = facts->pdata[i];
        if (fact->use.begin >= span.end)
            break;
        if (!span_contains(span, fact->declared) && g_hash_table_add(seen, (char *)fact->condition))
            g_string_append_printf(condition, " && %s", fact->condition);
    }
    return arena_printf(arena, "%s", condition->str);
}

/* The original with `before(site)` and `after` around each of `count` sites. */
static const Compilation *probe(const Original *original, Site *const *sites, guint count,
                                const char *(*before)(Arena *arena, const Site *site), const char *after,
                                const char *last, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *insertions = arena_list(arena);
    g_ptr_array_add(insertions, NEW(arena, Insertion, original->start, guard_macros(original)));
    for (guint i = 0; i < count; i++) {
        g_ptr_array_add(insertions, NEW(arena, Insertion, sites[i]->begin, before(arena, sites[i])));
        g_ptr_array_add(insertions, NEW(arena, Insertion, sites[i]->end, after));
    }
    g_ptr_array_add(insertions, NEW(arena, Insertion, original->length, last));
    g_autoptr(GString) text = splice(original->bytes, original->length, insertions);
    return original_copy(original, text, no_flags, error);
}

/* Shows the loop as the final macro will quote it, and its expanded text expanded once more. */
static const char *quoting(Arena *arena, const Site *site)
{
    const char *parameters = site_parameters(arena, site);
    return arena_printf(arena,
                        "\n#undef __splift_probe\n"
                        "#define __splift_probe(%s) __splift_quote_expanded((%s))\n"
                        "#define __splift_quote_expanded(x) __splift_quote(x)\n" TEXT_MARKER " %s " PROBE_END
                        " __splift_probe(",
                        parameters, parameters, span_text(arena, site->span));
}

/* The same string, spelt so that a search and replace which changes the loop does not change it too. */
static const char *in_escapes(Arena *arena, const char *text, Token literal)
{
    enum { PIECE = 24 };
    g_autoptr(GString) out = g_string_new("\"");
    for (uint32_t at = literal.begin + 1, count = 0; at + 1 < literal.end; at++, count++) {
        at += text[at] == '\\';
        g_string_append_printf(out, "%s\\%o", count && count % PIECE == 0 ? "\" \"" : "",
                               (unsigned char)text[at]);
    }
    return arena_printf(arena, "%s\"", out->str);
}

/* Reads what `quoting` showed. Returns null if a name of the loop is a macro, which the generated code would
   expand once too often. */
static const char *quoted_text(Arena *arena, const Source *shown, uint32_t offset, Span loop)
{
    Token token = source_token(shown, offset);
    for (Token own = source_token(loop.source, loop.begin); own.begin < loop.end;
         own = source_token(loop.source, own.end)) {
        uint32_t length = own.end - own.begin;
        if (token.end - token.begin != length ||
            memcmp(shown->text + token.begin, loop.source->text + own.begin, length) != 0)
            return NULL;
        token = source_token(shown, token.end);
    }
    Token literal = source_token(shown, token.end);
    return token_is(shown->text, token, PROBE_END) && literal.kind == TOKEN_LITERAL
               ? in_escapes(arena, shown->text, literal)
               : NULL;
}

static const char *asserting(Arena *arena, const Site *site)
{
    return arena_printf(arena, "%s__extension__ _Static_assert(%s, \"\"); ", site->plan ? "{ " : "",
                        type_condition(arena, site));
}

/* A name may be hidden at the loop, or a type have no name. The compiler decides, for halves if it must. */
static void keep_unprovable(const Original *original, Site *const *sites, guint count)
{
    g_autoptr(Arena) arena = arena_new();
    Original scratch = *original;
    scratch.arena = arena;
    const Compilation *copy = probe(&scratch, sites, count, asserting, sites[0]->plan ? "}" : "",
                                    "\n\n__extension__ _Static_assert(__splift_same_dialect, \"\");\n", NULL);
    if (copy && !compiler_complaint(arena, copy))
        return;
    if (count == 1) {
        sites[0]->fault = "a later change to the types that it uses could not be noticed";
        return;
    }
    keep_unprovable(original, sites, count / 2);
    keep_unprovable(original, sites + count / 2, count - count / 2);
}

bool guard_sites(const Original *original, const GPtrArray *all, GError **error)
{
    Arena *arena = original->arena;
    GPtrArray *sites = arena_list(arena);
    FOR_ITEMS (Site, site, all)
        if (!site->fault)
            g_ptr_array_add(sites, site);
    if (!sites->len)
        return true;
    const Compilation *copy = probe(original, (Site **)sites->pdata, sites->len, quoting, ")", "", error);
    const Source *shown = copy ? preprocess(arena, copy, error) : NULL;
    if (!shown)
        return false;
    const char *at = shown->text;
    FOR_ITEMS (Site, site, sites) {
        at = at ? strstr(at, TEXT_MARKER) : NULL;
        at = at ? at + strlen(TEXT_MARKER) : NULL;
        const char *text = at ? quoted_text(arena, shown, (uint32_t)(at - shown->text), site->span) : NULL;
        /* A prototype or a pragma may change a callee's arithmetic. */
        const char *options =
            site->plan ? "" : arena_printf(arena, "!__splift_has_options(%s) && ", site->function->name);
        if (text)
            site->condition = arena_printf(arena, "__extension__(%s%s && __splift_reads((%s), %s))", options,
                                           type_condition(arena, site), site_parameters(arena, site), text);
        else
            site->fault = "it uses a macro that names itself";
    }
    keep_unprovable(original, (Site **)sites->pdata, sites->len);
    return true;
}
