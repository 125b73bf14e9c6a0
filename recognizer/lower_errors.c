/* An error silently drops statements from the tree, so its function must not be trusted. Nor may whatever
   names a declaration that has one: libclang makes its type an int, or its value zero, and says no more. */
#include "recognizer/lower.h"

void collect_errors(Lowering *lowering, CXTranslationUnit tree)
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

static bool has_error(const Lowering *lowering, Span span)
{
    for (guint i = 0; i < lowering->errors->len; i++) {
        uint32_t offset = g_array_index(lowering->errors, uint32_t, i);
        if (span.begin <= offset && offset <= span.end)
            return true;
    }
    return false;
}

static bool names_misread(const Lowering *lowering, Span span)
{
    const Source *source = lowering->source;
    for (Token token = source_token(source, span.begin);
         g_hash_table_size(lowering->misread) && token.kind != TOKEN_END && token.begin < span.end;
         token = source_token(source, token.end)) {
        g_autofree char *word = g_strndup(source->text + token.begin, token.end - token.begin);
        if (g_hash_table_contains(lowering->misread, word))
            return true;
    }
    return false;
}

bool is_misread(const Lowering *lowering, Span span)
{
    return has_error(lowering, span) || names_misread(lowering, span);
}

static enum CXChildVisitResult note_names(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                          CXClientData misread)
{
    if (!clang_isDeclaration(cursor.kind) || cursor.kind == CXCursor_ParmDecl)
        return CXChildVisit_Continue;
    g_hash_table_add(misread, (char *)interned(clang_getCursorSpelling(cursor)));
    return CXChildVisit_Recurse;
}

/* An error may lie outside the declaration's extent, in an attribute or in a type that was passed over. */
static Span surroundings(Lowering *lowering, Children declarations, int index)
{
    CXCursor cursor = declarations.at[index];
    Span span = cursor_span(lowering, cursor);
    uint32_t before = index ? cursor_span(lowering, declarations.at[index - 1]).end + 1 : 0,
             after = index + 1 < declarations.count
                         ? cursor_span(lowering, declarations.at[index + 1]).begin - 1
                         : lowering->source->length;
    bool has_body = cursor.kind == CXCursor_FunctionDecl && clang_isCursorDefinition(cursor);
    return (Span){span.source, MIN(before, span.begin),
                  has_body ? cursor_span(lowering, last_child(lowering, cursor)).begin
                           : MAX(after, span.end)};
}

void follow_errors(Lowering *lowering, Children declarations, int index)
{
    CXCursor cursor = declarations.at[index];
    if (lowering->errors->len && is_misread(lowering, surroundings(lowering, declarations, index)) &&
        note_names(cursor, cursor, lowering->misread) == CXChildVisit_Recurse)
        clang_visitChildren(cursor, note_names, lowering->misread);
}
