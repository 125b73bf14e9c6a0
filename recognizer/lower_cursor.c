/* What the lowering asks of a cursor: its place, children, type and variable. */
#include "recognizer/lower.h"

#include <string.h>

const char *interned(CXString string)
{
    const char *text = g_intern_string(clang_getCString(string));
    clang_disposeString(string);
    return text ? text : "";
}

uint32_t location_offset(CXSourceLocation location)
{
    unsigned offset;
    clang_getExpansionLocation(location, NULL, NULL, NULL, &offset);
    return offset;
}

Span cursor_span(const Lowering *lowering, CXCursor cursor)
{
    CXSourceRange range = clang_getCursorExtent(cursor);
    return (Span){lowering->source, location_offset(clang_getRangeStart(range)),
                  location_offset(clang_getRangeEnd(range))};
}

static enum CXChildVisitResult add_child(CXCursor child, G_GNUC_UNUSED CXCursor parent, CXClientData list)
{
    g_array_append_val((GArray *)list, child);
    return CXChildVisit_Continue;
}

Children children_of(Lowering *lowering, CXCursor cursor)
{
    g_autoptr(GArray) list = g_array_sized_new(FALSE, FALSE, sizeof(CXCursor), 4);
    clang_visitChildren(cursor, add_child, list);
    return (Children){arena_copy(lowering->scratch, list->data, list->len * sizeof(CXCursor)),
                      (int)list->len};
}

CXCursor last_child(Lowering *lowering, CXCursor cursor)
{
    Children children = children_of(lowering, cursor);
    return children.count ? children.at[children.count - 1] : clang_getNullCursor();
}

bool is_implicit_cast(Lowering *lowering, CXCursor cursor)
{
    if (cursor.kind != CXCursor_UnexposedExpr)
        return false;
    Children children = children_of(lowering, cursor);
    return children.count == 1 &&
           clang_equalRanges(clang_getCursorExtent(cursor), clang_getCursorExtent(children.at[0]));
}

CXCursor without_wrappers(Lowering *lowering, CXCursor cursor)
{
    while (cursor.kind == CXCursor_ParenExpr || is_implicit_cast(lowering, cursor))
        cursor = last_child(lowering, cursor);
    return cursor;
}

CXType cursor_type(CXCursor cursor)
{
    return clang_getCanonicalType(clang_getCursorType(cursor));
}

bool is_array(CXType type)
{
    return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray ||
           type.kind == CXType_VariableArray;
}

bool has_run_time_size(CXType type)
{
    if (type.kind == CXType_Pointer)
        return has_run_time_size(clang_getPointeeType(type));
    return type.kind == CXType_VariableArray ||
           (is_array(type) && has_run_time_size(clang_getArrayElementType(type)));
}

static Type integer_type(CXType type, bool is_signed)
{
    switch (clang_Type_getSizeOf(type)) {
    case 1: return is_signed ? TYPE_I8 : TYPE_U8;
    case 2: return is_signed ? TYPE_I16 : TYPE_U16;
    case 4: return is_signed ? TYPE_I32 : TYPE_U32;
    case 8: return is_signed ? TYPE_I64 : TYPE_U64;
    default: return TYPE_OTHER;
    }
}

/* An array counts as a pointer: libclang gives parameters, and their uses, the type as it was written. */
Type lower_type(CXType type)
{
    type = clang_getCanonicalType(type);
    if (type.kind >= CXType_Char_U && type.kind <= CXType_Int128)
        return integer_type(type, type.kind >= CXType_Char_S);
    switch (type.kind) {
    case CXType_Bool: return TYPE_BOOL;
    case CXType_Float: return TYPE_F32;
    case CXType_Double: return TYPE_F64;
    case CXType_LongDouble: return TYPE_F80;
    case CXType_Enum: return lower_type(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)));
    case CXType_Complex: {
        Type part = lower_type(clang_getElementType(type));
        return part == TYPE_F32 ? TYPE_C32 : part == TYPE_F64 ? TYPE_C64 : TYPE_OTHER;
    }
    case CXType_Pointer:
    case CXType_FunctionProto:
    case CXType_FunctionNoProto: return TYPE_PTR;
    default: return is_array(type) ? TYPE_PTR : TYPE_OTHER;
    }
}

static Storage storage_of(CXCursor declaration)
{
    if (clang_Cursor_hasVarDeclGlobalStorage(declaration) != 1)
        return STORAGE_LOCAL;
    return clang_getCursorLinkage(declaration) == CXLinkage_NoLinkage ? STORAGE_STATIC_LOCAL : STORAGE_GLOBAL;
}

Var *lower_var(Lowering *lowering, CXCursor declaration)
{
    declaration = clang_getCanonicalCursor(declaration);
    uint32_t offset = location_offset(clang_getCursorLocation(declaration));
    Var *var = g_hash_table_lookup(lowering->vars, GUINT_TO_POINTER(offset));
    if (var)
        return var;
    CXType type = cursor_type(declaration);
    bool is_aggregate = is_array(type) && declaration.kind != CXCursor_ParmDecl;
    var = NEW(lowering->arena, Var, .name = interned(clang_getCursorSpelling(declaration)),
              .type = is_aggregate ? TYPE_OTHER : lower_type(type), .storage = storage_of(declaration),
              .declared = {lowering->source, offset, offset},
              .is_volatile = !is_array(type) && clang_isVolatileQualifiedType(type));
    var->size = (long)clang_Type_getSizeOf(type);
    /* An attribute (alias, section, cleanup) may open another way to it. */
    var->is_reached_unseen = clang_Cursor_hasAttrs(declaration);
    var->exposed = clang_getCursorLinkage(declaration) == CXLinkage_External || var->is_reached_unseen;
    g_hash_table_insert(lowering->vars, GUINT_TO_POINTER(offset), var);
    return var;
}
