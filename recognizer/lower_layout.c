/* The IR freezes types, offsets and enumerators. A rewritten source may be edited or configured anew, so the
   lowering records, as C conditions, what it took them to be. */
#include "recognizer/lower.h"

static const char *spelling(CXType type)
{
    return interned(clang_getTypeSpelling(type));
}

static void note(Lowering *lowering, CXCursor use, Span declared, const char *condition)
{
    g_ptr_array_add(lowering->function->layout,
                    NEW(lowering->arena, LayoutFact, cursor_span(lowering, use), declared, condition));
}

/* `text` is an expression or a type name. */
static void note_type(Lowering *lowering, CXCursor use, Span declared, const char *text, CXType type)
{
    Arena *arena = lowering->arena;
    type = clang_getCanonicalType(type);
    if (type.kind == CXType_Pointer || is_array(type)) {
        CXType target = is_array(type) ? clang_getArrayElementType(type) : clang_getPointeeType(type);
        long long size = clang_Type_getSizeOf(target);
        if (size < 0 && !is_array(target))
            return;
        const char *element = arena_printf(arena, "__splift_target(%s)", text);
        if (size > 0 && is_array(target))
            note(lowering, use, declared, arena_printf(arena, "sizeof(%s) == %lld", element, size));
        note_type(lowering, use, declared, element, target);
    } else if (type.kind == CXType_Record || type.kind == CXType_Enum) {
        note(lowering, use, declared,
             arena_printf(arena, "sizeof(%s) == %lld", text, clang_Type_getSizeOf(type)));
    } else if (lower_type(type) != TYPE_OTHER && lower_type(type) != TYPE_PTR) {
        note(lowering, use, declared,
             arena_printf(arena, "__splift_is(%s, %s)", text, spelling(clang_getUnqualifiedType(type))));
    }
}

static void note_member(Lowering *lowering, CXCursor use, CXCursor field)
{
    CXType record = cursor_type(clang_getCursorSemanticParent(field));
    const char *name = interned(clang_getCursorSpelling(field));
    Span declared = cursor_span(lowering, field);
    note(lowering, use, declared,
         arena_printf(lowering->arena, "__builtin_offsetof(%s, %s) == %lld", spelling(record), name,
                      clang_Cursor_getOffsetOfField(field) / 8));
    note_type(lowering, use, declared, arena_printf(lowering->arena, "((%s *)0)->%s", spelling(record), name),
              cursor_type(field));
}

static void note_layout(Lowering *lowering, CXCursor use)
{
    CXCursor declaration = clang_getCursorReferenced(use);
    const char *name = interned(clang_getCursorSpelling(declaration));
    Span declared = cursor_span(lowering, declaration);
    if (declaration.kind == CXCursor_FieldDecl)
        note_member(lowering, use, declaration);
    else if (declaration.kind == CXCursor_EnumConstantDecl)
        note(lowering, use, declared,
             arena_printf(lowering->arena, "%s == %lld", name, clang_getEnumConstantDeclValue(declaration)));
    else if (use.kind == CXCursor_TypeRef)
        note_type(lowering, use, declared, spelling(clang_getCursorType(use)), cursor_type(use));
    else if (declaration.kind == CXCursor_VarDecl || declaration.kind == CXCursor_ParmDecl)
        note_type(lowering, use, declared, name, cursor_type(declaration));
}

static enum CXChildVisitResult note_reference(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                              CXClientData lowering)
{
    if (cursor.kind == CXCursor_TypeRef || cursor.kind == CXCursor_DeclRefExpr ||
        cursor.kind == CXCursor_MemberRefExpr)
        note_layout(lowering, cursor);
    return CXChildVisit_Recurse;
}

void note_function_layout(Lowering *lowering, CXCursor function)
{
    clang_visitChildren(function, note_reference, lowering);
}
