/* Gives preprocessed text to libclang, and its functions to the lowering. */
#include "recognizer/parse.h"
#include "recognizer/dialect.h"
#include "recognizer/lower.h"
#include "recognizer/words.h"

#include <string.h>

static GPtrArray *clang_arguments(Arena *arena, const Source *source, char *const *flags)
{
    GPtrArray *arguments = arena_list(arena);
    WORDS_ADD(arguments, "-x", "c", "-undef", "-nostdinc", "-Wno-everything", "-ferror-limit=0",
              "-fno-spell-checking", "-fbracket-depth=2048");
    dialect_add_arguments(arguments, source, flags);
    return arguments;
}

static void blank(char *text, Token token)
{
    memset(text + token.begin, ' ', token.end - token.begin);
}

/* Blanks the bodies of functions in system headers, which are slow to parse and full of the compiler's own
   builtins, and keeps all offsets. Returns null past the limit of nesting. */
static char *text_for_clang(const Source *source, GError **error)
{
    g_autofree char *text = g_strndup(source->text, source->length);
    int depth = 0;
    bool blanking = false, after_parenthesis = false;
    for (Token token = source_token(source, 0); token.kind != TOKEN_END;
         token = source_token(source, token.end)) {
        int mark = token.kind == TOKEN_MARK ? text[token.begin] : '\0';
        depth -= mark == ')' || mark == '}' || mark == ']';
        blanking &= depth > 0;
        if (blanking)
            blank(text, token);
        if (mark == '{' && depth == 0 && after_parenthesis)
            blanking = source_place(source, token.begin).in_system_header;
        depth += mark == '(' || mark == '{' || mark == '[';
        if (depth > MAX_NESTING) {
            Place place = source_place(source, token.begin);
            g_set_error(error, SPLIFT_ERROR, 0, "%s:%d: error: nested more than %d deep", place.file,
                        place.line, MAX_NESTING);
            return NULL;
        }
        after_parenthesis = mark == ')';
    }
    return g_steal_pointer(&text);
}

static Unit *lower_tree(Arena *arena, const Source *source, CXTranslationUnit tree, char *const *flags,
                        bool wants_layout)
{
    Unit *unit = NEW(arena, Unit, arena, source, arena_list(arena), arena_table(arena, NULL, NULL),
                     arena_list(arena), dialect_sets_options(source));
    g_autoptr(GArray) errors = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GHashTable) vars = g_hash_table_new(NULL, NULL);
    g_autoptr(Arena) scratch = arena_new();
    Lowering lowering = {.arena = arena,
                         .scratch = scratch,
                         .source = source,
                         .unit = unit,
                         .flags = flags,
                         .errors = errors,
                         .misread = arena_table(scratch, g_str_hash, g_str_equal),
                         .believed = arena_table(scratch, NULL, NULL),
                         .vars = vars,
                         .wants_layout = wants_layout};
    collect_errors(&lowering, tree);
    lower_declarations(&lowering, clang_getTranslationUnitCursor(tree));
    find_targets(unit);
    return unit;
}

static Unit *parse_text(Arena *arena, const Source *source, const char *text, char *const *flags,
                        bool wants_layout)
{
    GPtrArray *arguments = clang_arguments(arena, source, flags);
    struct CXUnsavedFile file = {"/splift-unit.c", text, source->length};
    CXIndex index = clang_createIndex(0, 0);
    CXTranslationUnit tree =
        clang_parseTranslationUnit(index, file.Filename, (const char *const *)arguments->pdata,
                                   (int)arguments->len, &file, 1, CXTranslationUnit_KeepGoing);
    Unit *unit = tree ? lower_tree(arena, source, tree, flags, wants_layout) : NULL;
    if (tree)
        clang_disposeTranslationUnit(tree);
    clang_disposeIndex(index);
    return unit;
}

Unit *parse_unit(Arena *arena, const Source *source, char *const *flags, bool wants_layout, GError **error)
{
    g_autofree char *text = text_for_clang(source, error);
    if (!text)
        return NULL;
    flags = flags ? flags : (char *[]){NULL};
    Unit *unit = parse_text(arena, source, text, flags, wants_layout);
    if (!unit)
        g_set_error(error, SPLIFT_ERROR, 0, "%s: error: libclang could not parse it with these flags",
                    source->path);
    if (!unit || !unit->first_error)
        return unit;
    /* With no flag to say so, gcc 15 reads C23, where `bool` is a keyword. */
    GPtrArray *newer = arena_list(arena);
    WORDS_ADD(newer, "-std=gnu2x");
    words_add(newer, (const char *const *)flags);
    Unit *second = parse_text(arena, source, text, words_end(newer), wants_layout);
    return second && !second->first_error ? second : unit;
}

static void append_assertions(GString *out, const Unit *unit)
{
    for (guint i = 0; unit && i < unit->beliefs->len; i++)
        g_string_append_printf(out, "__extension__ _Static_assert(%s, \"libclang reads this otherwise\");\n",
                               (const char *)unit->beliefs->pdata[i]);
}

char *parse_assertions(Arena *arena, const Unit *unit, char *const *flags)
{
    static const char probe[] = DIALECT_PROBE "long probe(void) { return __splift_dialect; }";
    /* As in a system header, nothing draws a warning. */
    g_autoptr(GString) out = g_string_new("\n# 1 \"<splift>\" 3\n#pragma pack()\n" DIALECT_PROBE "\n");
    append_assertions(out,
                      parse_unit(arena, source_new(arena, "", probe, strlen(probe)), flags, false, NULL));
    append_assertions(out, unit);
    return arena_printf(arena, "%s", out->str);
}
