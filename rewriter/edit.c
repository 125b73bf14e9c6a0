#include "rewriter/edit.h"
#include "rewriter/callees.h"
#include "rewriter/guard.h"

#include <string.h>

#define SITE_MACRO "__splift_idiom"
#define HEAD_BEGIN "/* splift: begin of generated declarations."
#define HEAD_END "/* splift: end of generated declarations. */"
#define TAIL_BEGIN "/* splift: begin of generated definitions. */"
#define TAIL_END "/* splift: end of generated definitions. */"

enum { LINE_WIDTH = 100 };

/* After the comment that heads the file, if there is one. */
static uint32_t head_offset(const Original *original)
{
    const char *bytes = original->bytes;
    uint32_t code = token_at(bytes, original->length, original->start).begin, offset = original->start;
    const char *close = g_str_has_prefix(bytes + offset, "/*") ? strstr(bytes + offset + 2, "*/") : NULL;
    const char *end = close ? close + 2 + strspn(close + 2, " \t\r") : NULL;
    return end && *end == '\n' && end < bytes + code ? (uint32_t)(end + 1 - bytes) : offset;
}

static int line_of(const Original *original, uint32_t offset)
{
    int line = 1;
    for (uint32_t i = 0; i < offset; i++)
        line += original->bytes[i] == '\n' || (original->bytes[i] == '\r' && original->bytes[i + 1] != '\n');
    return line;
}

/* Breaks the lines of a macro's body between tokens. */
static void append_folded(GString *out, const char *body)
{
    uint32_t length = (uint32_t)strlen(body), done = 0, line_start = 0;
    g_string_append(out, " \\\n    ");
    for (Token token = token_at(body, length, 0); token.kind != TOKEN_END;
         token = token_at(body, length, token.end)) {
        if (token.begin > done && token.end - line_start > LINE_WIDTH) {
            g_string_append(out, " \\\n    ");
            line_start = done = token.begin;
        }
        g_string_append_len(out, body + done, token.end - done);
        done = token.end;
    }
    g_string_append_c(out, '\n');
}

static const char *with_line_breaks_of(const Original *original, GString *text)
{
    const char *newline = strchr(original->bytes, '\n');
    if (!newline || newline == original->bytes || newline[-1] != '\r')
        return arena_printf(original->arena, "%s", text->str);
    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
    return arena_adopt(original->arena, g_strjoinv("\r\n", lines), g_free);
}

/* Makes the site the argument of a new macro, which stands for it with `wrap`'s text around. */
static void enclose(Arena *arena, const Site *site, const char *macro, const Wrap *wrap, GString *head,
                    GPtrArray *insertions)
{
    const char *parameters = site_parameters(arena, site),
               *comment =
                   site->plan ? arena_printf(arena, "/* %s */ ", site->plan->idiom->concept->name) : "";
    g_string_append_printf(head, "#define %s(%s)", macro, parameters);
    append_folded(head, g_strchug(arena_printf(arena, "%s %s %s", wrap->before, parameters, wrap->after)));
    g_ptr_array_add(insertions,
                    NEW(arena, Insertion, site->begin, arena_printf(arena, "%s(%s", macro, comment)));
    g_ptr_array_add(insertions, NEW(arena, Insertion, site->end, ")"));
}

/* The flag is declared first, so a loop may precede the function; and it is zero if the function is gone. */
static void enclose_callee(Arena *arena, const Site *callee, GString *head, GPtrArray *insertions)
{
    const char *flag = arena_printf(arena, "static const int %s", callee_flag(arena, callee));
    g_string_append_printf(head, "%s __attribute__((__unused__));\n", flag);
    enclose(arena, callee, arena_printf(arena, SITE_MACRO "_calls_%s", callee->function->name),
            &(Wrap){.before = "", .after = arena_printf(arena, "%s = %s;", flag, callee->condition)}, head,
            insertions);
}

static GString *apply(const Original *original, const Rewrite *rewrite, GHashTable *sites,
                      const GPtrArray *callees)
{
    Arena *arena = original->arena;
    GPtrArray *insertions = arena_list(arena);
    g_autoptr(GString) head = g_string_new(
        HEAD_BEGIN
        "\n"
        "   A loop in " SITE_MACRO
        "N(...) runs on the splift runtime, with the same results. If its text, or\n"
        "   a macro, type or function that it uses, is changed, it runs as written. To edit one, or to "
        "speed\n"
        "   it up again: `splift rewrite --undo --in-place`, then `splift rewrite --in-place`. */\n"
        "#include <splift.h>\n");
    g_string_append_printf(head, "%s%s\n", guard_macros(original), rewrite->prologue);
    /* The macros save variables that may have no value. gcc looks for its pragmas where a macro is defined.
     */
    g_string_append(head, "#pragma GCC diagnostic push\n"
                          "#ifndef __clang__\n"
                          "#pragma GCC diagnostic ignored \"-Wuninitialized\"\n"
                          "#pragma GCC diagnostic ignored \"-Wmaybe-uninitialized\"\n"
                          "#endif\n");
    int number = 0;
    FOR_ITEMS (const Wrap, wrap, rewrite->wraps)
        enclose(arena, g_hash_table_lookup(sites, wrap->plan), arena_printf(arena, SITE_MACRO "%d", ++number),
                wrap, head, insertions);
    FOR_ITEMS (const Site, callee, callees)
        enclose_callee(arena, callee, head, insertions);
    uint32_t offset = head_offset(original);
    g_string_append_printf(head, "#pragma GCC diagnostic pop\n" HEAD_END "\n#line %d\n",
                           line_of(original, offset));
    g_ptr_array_add(insertions, NEW(arena, Insertion, offset, with_line_breaks_of(original, head)));
    g_autoptr(GString) tail = g_string_new("");
    g_string_printf(tail, "\n" TAIL_BEGIN "\n%s\n", rewrite->epilogue);
    if (original->backend)
        g_string_append_printf(tail,
                               "static void __attribute__((__constructor__(102))) __splift_begin(void)\n"
                               "{ __splift_start(__splift_open_%s); }\n",
                               original->backend);
    g_string_append(tail, TAIL_END "\n");
    g_ptr_array_add(insertions, NEW(arena, Insertion, original->length, with_line_breaks_of(original, tail)));
    return splice(original->bytes, original->length, insertions);
}

static bool compiles(const Original *original, const GString *text, const char *header, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(header);
    const Compilation *copy = original_copy(original, text, (const char *[]){"-I", folder, NULL}, error);
    const char *complaint = copy ? compiler_complaint(original->arena, copy) : NULL;
    if (complaint)
        g_set_error(error, SPLIFT_ERROR, 0,
                    "%s: error: left as it is, since the rewritten text does not compile:\n%s",
                    original->compilation->path, complaint);
    return copy && !complaint;
}

GString *edit_source(const Original *original, const Source *source, const GPtrArray *plans,
                     const char *header, GError **error)
{
    Arena *arena = original->arena;
    GPtrArray *loops = arena_list(arena);
    GHashTable *by_plan = arena_table(arena, NULL, NULL);
    FOR_ITEMS (Plan, plan, plans) {
        Site *site = NEW(arena, Site, plan->idiom->function, plan->idiom->loop->span, plan);
        g_ptr_array_add(loops, site);
        g_hash_table_insert(by_plan, plan, site);
    }
    Callees *callees = callees_of(arena, loops);
    g_autoptr(GPtrArray) sites = g_ptr_array_copy(loops, NULL, NULL);
    g_ptr_array_extend(sites, callees->sites, NULL, NULL);
    if (sites->len && !(locate_sites(original, source, sites, error) && guard_sites(original, loops, error) &&
                        guard_sites(original, callees->sites, error)))
        return NULL;
    const GPtrArray *needed = callees_settle(arena, callees, loops);
    FOR_ITEMS (const Site, site, loops) {
        site->plan->condition = site->condition;
        site->plan->keep_reason = site->fault;
    }
    const Rewrite *rewrite = rewrite_plans(arena, plans, NULL);
    if (!rewrite->wraps->len)
        return g_string_new_len(original->bytes, original->length);
    g_autoptr(GString) text = apply(original, rewrite, by_plan, needed);
    return compiles(original, text, header, error) ? g_steal_pointer(&text) : NULL;
}

bool edit_is_done(const Original *original)
{
    return memmem(original->bytes, original->length, HEAD_BEGIN, strlen(HEAD_BEGIN));
}

/* Removes the first match of `pattern`. */
static void remove_generated(GString *text, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int begin, end;
    if (g_regex_match_full(regex, text->str, (gssize)text->len, 0, 0, &match, NULL) &&
        g_match_info_fetch_pos(match, 0, &begin, &end))
        g_string_erase(text, begin, end - begin);
}

/* The offset after what `apply` put before a loop, if `token` starts that; else 0. */
static uint32_t after_opening(const char *text, Token token)
{
    if (token.kind != TOKEN_WORD || strncmp(text + token.begin, SITE_MACRO, strlen(SITE_MACRO)) != 0 ||
        text[token.end] != '(')
        return 0;
    const char *comment = text + token.end + 1;
    bool has_label =
        g_ascii_isdigit(text[token.begin + strlen(SITE_MACRO)]) && g_str_has_prefix(comment, "/* ");
    size_t name = has_label ? strspn(comment + 3, G_CSET_A_2_Z G_CSET_DIGITS "_") : 0;
    return token.end + 1 + (name && strncmp(comment + 3 + name, " */ ", 4) == 0 ? (uint32_t)name + 7 : 0);
}

GString *edit_undo(const Original *original)
{
    g_autoptr(GString) text = g_string_new_len(original->bytes, original->length);
    remove_generated(text, "\\Q" HEAD_BEGIN "\\E.*?\\Q" HEAD_END "\\E\\r?\\n#line \\d+\\r?\\n");
    remove_generated(text, "(\\r\\n(?=\\Q" TAIL_BEGIN "\\E\\r)|\\n)\\Q" TAIL_BEGIN "\\E.*?\\Q" TAIL_END
                           "\\E\\r?\\n");
    GString *out = g_string_new("");
    uint32_t length = (uint32_t)text->len, done = 0;
    int depth = 0;
    for (Token token = token_at(text->str, length, original->start); token.kind != TOKEN_END;
         token = token_at(text->str, length, MAX(done, token.end))) {
        uint32_t skip_to = depth ? 0 : after_opening(text->str, token);
        if (skip_to)
            depth = 1;
        else if (depth && !(depth += token_is(text->str, token, "(") - token_is(text->str, token, ")")))
            skip_to = token.end;
        if (skip_to) {
            g_string_append_len(out, text->str + done, token.begin - done);
            done = skip_to;
        }
    }
    return g_string_append_len(out, text->str + done, length - done);
}
