/* Gives preprocessed text to libclang, and its functions to the lowering. */
#include "recognizer/parse.h"
#include "recognizer/lower.h"

#include <string.h>

/* What gcc's headers use and libclang lacks. */
static const char *const gcc_shim[] = {
    "-D_Float32=float",
    "-D_Float64=double",
    "-D_Float32x=double",
    "-D_Float64x=long double",
    "-D_Float128=__float128",
    "-D__malloc__(...)=__malloc__",
    "-D__builtin_va_arg_pack()=0",
    "-D__builtin_va_arg_pack_len()=0",
    "-D_mm_prefetch=__splift_prefetch",
};

/* Only these change what the text means or how data is laid out. */
static const char *const language_flags[] = {
    "-std=",
    "-ansi",
    "-m32",
    "-m64",
    "-funsigned-char",
    "-fsigned-char",
    "-fshort-enums",
    "-fshort-wchar",
    "-fpack-struct",
    "-fms-extensions",
    "-mms-bitfields",
    "-fno-builtin",
    "-fno-signed-char",
    "-fno-unsigned-char",
};

static GPtrArray *clang_arguments(Arena *arena, const Source *source, char *const *flags)
{
    static const char *const fixed[] = {"-x",
                                        "c",
                                        "-undef",
                                        "-nostdinc",
                                        "-Wno-everything",
                                        "-ferror-limit=0",
                                        "-fno-spell-checking",
                                        "-fbracket-depth=2048"};
    GPtrArray *arguments = arena_list(arena);
    for (size_t i = 0; i < G_N_ELEMENTS(fixed); i++)
        g_ptr_array_add(arguments, (char *)fixed[i]);
    /* For clang, glibc declares these names itself. */
    if (!strstr(source->text, "typedef float _Float32;"))
        for (size_t i = 0; i < G_N_ELEMENTS(gcc_shim); i++)
            g_ptr_array_add(arguments, (char *)gcc_shim[i]);
    for (; flags && *flags; flags++)
        for (size_t i = 0; i < G_N_ELEMENTS(language_flags); i++)
            if (g_str_has_prefix(*flags, language_flags[i]))
                g_ptr_array_add(arguments, *flags);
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

/* An error silently drops statements from the tree, so its function must not be trusted. */
static void collect_errors(Lowering *lowering, CXTranslationUnit tree)
{
    for (unsigned i = 0; i < clang_getNumDiagnostics(tree); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(tree, i);
        uint32_t offset = location_offset(clang_getDiagnosticLocation(diagnostic));
        Place place = source_place(lowering->source, offset);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error) {
            g_array_append_val(lowering->errors, offset);
            if (!lowering->unit->first_error && !place.in_system_header)
                lowering->unit->first_error =
                    arena_printf(lowering->arena, "%s:%d: %s", place.file, place.line,
                                 interned(clang_getDiagnosticSpelling(diagnostic)));
        }
        clang_disposeDiagnostic(diagnostic);
    }
}

static Unit *lower_tree(Arena *arena, const Source *source, CXTranslationUnit tree, bool wants_layout)
{
    Unit *unit = NEW(arena, Unit, arena, source, arena_list(arena), arena_table(arena, NULL, NULL), NULL);
    g_autoptr(GArray) errors = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GHashTable) vars = g_hash_table_new(NULL, NULL);
    g_autoptr(Arena) scratch = arena_new();
    Lowering lowering = {.arena = arena,
                         .scratch = scratch,
                         .source = source,
                         .unit = unit,
                         .errors = errors,
                         .vars = vars,
                         .wants_layout = wants_layout};
    collect_errors(&lowering, tree);
    lower_declarations(&lowering, clang_getTranslationUnitCursor(tree));
    return unit;
}

Unit *parse_unit(Arena *arena, const Source *source, char *const *flags, bool wants_layout, GError **error)
{
    g_autofree char *text = text_for_clang(source, error);
    if (!text)
        return NULL;
    GPtrArray *arguments = clang_arguments(arena, source, flags);
    struct CXUnsavedFile file = {"/splift-unit.c", text, source->length};
    CXIndex index = clang_createIndex(0, 0);
    CXTranslationUnit tree =
        clang_parseTranslationUnit(index, file.Filename, (const char *const *)arguments->pdata,
                                   (int)arguments->len, &file, 1, CXTranslationUnit_KeepGoing);
    Unit *unit = tree ? lower_tree(arena, source, tree, wants_layout) : NULL;
    if (tree)
        clang_disposeTranslationUnit(tree);
    else
        g_set_error(error, SPLIFT_ERROR, 0, "%s: error: libclang could not parse it with these flags",
                    source->path);
    clang_disposeIndex(index);
    return unit;
}
