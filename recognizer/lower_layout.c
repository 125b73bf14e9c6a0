/* The IR freezes types, offsets and enumerators. The lowering records, as C conditions, what it took them to
   be: facts for each loop of a source that may be rewritten and then changed, and beliefs for the whole file,
   which the compiler must share. rewriter/guard.c defines the macros in facts. */
#include "recognizer/lower.h"

#include <string.h>

typedef struct {
    Lowering *lowering;
    Span use, declared;
} Subject;

static const char *spelling(CXType type)
{
    return interned(clang_getTypeSpelling(clang_getUnqualifiedType(type)));
}

static void G_GNUC_PRINTF(2, 3) note(const Subject *subject, const char *format, ...)
{
    Arena *arena = subject->lowering->arena;
    va_list arguments;
    va_start(arguments, format);
    const char *condition = arena_adopt(arena, g_strdup_vprintf(format, arguments), g_free);
    va_end(arguments);
    g_ptr_array_add(subject->lowering->function->layout,
                    NEW(arena, LayoutFact, subject->use, subject->declared, condition));
}

static void note_size(const Subject *subject, const char *text, CXType type)
{
    if (clang_Type_getSizeOf(type) > 0)
        note(subject, "sizeof(%s) == %lld", text, clang_Type_getSizeOf(type));
}

static bool has_name(CXType type)
{
    return !clang_Cursor_isAnonymous(clang_getTypeDeclaration(type));
}

/* `text` is an expression. A parameter that is declared as an array is a pointer. */
static void note_type(const Subject *subject, const char *text, CXType type, bool is_parameter)
{
    type = clang_getCanonicalType(type);
    if (type.kind == CXType_Pointer || is_array(type)) {
        CXType target = is_array(type) ? clang_getArrayElementType(type) : clang_getPointeeType(type);
        if (clang_Type_getSizeOf(target) < 0 && !is_array(target))
            return;
        const char *element = arena_printf(subject->lowering->scratch, "*(%s)", text);
        bool is_pointer = is_parameter || !is_array(type);
        if (is_pointer && (type_is_integer(lower_type(target)) || type_is_floating(lower_type(target))) &&
            clang_getCanonicalType(target).kind != CXType_Enum) {
            note(subject, "__splift_points_to(%s, %s)", text, spelling(target));
            return;
        }
        note(subject, "%s__splift_is_pointer(%s)", is_pointer ? "" : "!", text);
        if (is_array(target))
            note_size(subject, element, target);
        note_type(subject, element, target, false);
    } else if (type.kind == CXType_Record || type.kind == CXType_Enum) {
        note_size(subject, text, type);
        if (has_name(type))
            note(subject, "__splift_is(%s, %s)", text, spelling(type));
        if (type.kind == CXType_Enum) /* a negative enumerator makes it signed */
            note(subject, "__builtin_types_compatible_p(__typeof__(%s), %s)", text,
                 spelling(
                     clang_getCanonicalType(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)))));
    } else if (lower_type(type) != TYPE_OTHER && lower_type(type) != TYPE_PTR) {
        note(subject, "__splift_is(%s, %s)", text, spelling(type));
    }
}

/* A struct without a name is reached through the expression before the member. */
static const char *record_of(Lowering *lowering, CXCursor use, CXCursor field)
{
    CXType record = cursor_type(clang_getCursorSemanticParent(field));
    CXCursor base = last_child(lowering, use);
    if (has_name(record) || clang_Cursor_isNull(base))
        return spelling(record);
    return arena_printf(lowering->scratch, "__typeof__(%s(%s))",
                        cursor_type(base).kind == CXType_Record ? "" : "*",
                        span_text(lowering->scratch, cursor_span(lowering, base)));
}

static void note_member(const Subject *subject, const char *record, const char *name, CXCursor field)
{
    note(subject, "__builtin_offsetof(%s, %s) == %lld", record, name,
         clang_Cursor_getOffsetOfField(field) / 8);
    note_type(subject, arena_printf(subject->lowering->scratch, "((%s *)0)->%s", record, name),
              cursor_type(field), false);
}

static void note_reference(Lowering *lowering, CXCursor use)
{
    CXCursor declaration = clang_getCursorReferenced(use);
    const char *name = interned(clang_getCursorSpelling(declaration));
    Subject subject = {lowering, cursor_span(lowering, use), cursor_span(lowering, declaration)};
    if (declaration.kind == CXCursor_FieldDecl) {
        note_member(&subject, record_of(lowering, use, declaration), name, declaration);
    } else if (declaration.kind == CXCursor_EnumConstantDecl) {
        note(&subject, "%s == %lld", name, clang_getEnumConstantDeclValue(declaration));
    } else if (use.kind == CXCursor_TypeRef) {
        name = spelling(clang_getCursorType(use));
        if (is_array(cursor_type(use)))
            note_size(&subject, name, cursor_type(use));
        note_type(&subject, arena_printf(lowering->scratch, "*(%s *)0", name), cursor_type(use), false);
    } else if (declaration.kind == CXCursor_VarDecl || declaration.kind == CXCursor_ParmDecl) {
        note_type(&subject, name, cursor_type(declaration), declaration.kind == CXCursor_ParmDecl);
    } else if (declaration.kind == CXCursor_FunctionDecl &&
               clang_getCursorLinkage(declaration) == CXLinkage_Internal) {
        note(&subject, "!__splift_is_pointer(%s)", name); /* no variable hides it */
    }
}

static void note_sizeof(Lowering *lowering, CXCursor cursor)
{
    Subject subject = {lowering, cursor_span(lowering, cursor)};
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    if (!result)
        return;
    note(&subject, "%s == %lld", span_text(lowering->scratch, subject.use),
         clang_EvalResult_getAsLongLong(result));
    clang_EvalResult_dispose(result);
}

static long long bytes_in_use(CXType type);

static enum CXVisitorResult add_bytes_in_use(CXCursor field, CXClientData sum)
{
    *(long long *)sum += bytes_in_use(cursor_type(field));
    return CXVisit_Continue;
}

static long long bytes_in_use(CXType type)
{
    if (type.kind == CXType_ConstantArray)
        return clang_getArraySize(type) *
               bytes_in_use(clang_getCanonicalType(clang_getArrayElementType(type)));
    long long sum = 0;
    return type.kind == CXType_Record && clang_Type_visitFields(type, add_bytes_in_use, &sum)
               ? sum
               : clang_Type_getSizeOf(type);
}

/* A struct is written member by member, and no condition would notice a new member in its padding. */
static void note_whole_write(Lowering *lowering, CXCursor cursor)
{
    CXType type = cursor_type(cursor);
    if (bytes_in_use(type) < clang_Type_getSizeOf(type))
        note(&(Subject){lowering, cursor_span(lowering, cursor),
                        cursor_span(lowering, clang_getTypeDeclaration(type))},
             "0");
}

static enum CXVisitorResult note_listed(CXCursor field, CXClientData context)
{
    const Subject *list = context;
    note_member(&(Subject){list->lowering, list->use, cursor_span(list->lowering, field)},
                spelling(cursor_type(clang_getCursorSemanticParent(field))),
                interned(clang_getCursorSpelling(field)), field);
    return CXVisit_Continue;
}

/* A list sets members without naming them. A copy to a local variable shows only in those that are named. */
static void note_record(Lowering *lowering, CXCursor cursor)
{
    if (cursor.kind == CXCursor_InitListExpr) {
        note_whole_write(lowering, cursor);
        clang_Type_visitFields(cursor_type(cursor), note_listed,
                               &(Subject){lowering, cursor_span(lowering, cursor)});
    } else if (cursor.kind == CXCursor_BinaryOperator) {
        CXCursor target = children_of(lowering, cursor).at[0];
        if (target.kind != CXCursor_DeclRefExpr ||
            clang_Cursor_hasVarDeclGlobalStorage(clang_getCursorReferenced(target)))
            note_whole_write(lowering, cursor);
    }
}

static enum CXChildVisitResult note_cursor(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                           CXClientData lowering)
{
    if (cursor.kind == CXCursor_TypeRef || cursor.kind == CXCursor_DeclRefExpr ||
        cursor.kind == CXCursor_MemberRefExpr)
        note_reference(lowering, cursor);
    else if (cursor.kind == CXCursor_UnaryExpr)
        note_sizeof(lowering, cursor);
    else if (cursor_type(cursor).kind == CXType_Record)
        note_record(lowering, cursor);
    return CXChildVisit_Recurse;
}

void note_function_layout(Lowering *lowering, CXCursor function)
{
    clang_visitChildren(function, note_cursor, lowering);
}

/* True once for each declaration, and only if the end of the file can name it. */
static bool is_new_belief(Lowering *lowering, CXCursor declaration, CXCursor type)
{
    uint32_t offset = location_offset(clang_getCursorLocation(declaration));
    return offset && clang_getCursorSemanticParent(type).kind == CXCursor_TranslationUnit &&
           g_hash_table_add(lowering->believed, GUINT_TO_POINTER(offset));
}

static enum CXVisitorResult believe_offset(CXCursor field, CXClientData context)
{
    Lowering *lowering = context;
    const char *name = interned(clang_getCursorSpelling(field));
    if (*name && !strchr(name, ' ') && !clang_Cursor_isBitField(field))
        g_ptr_array_add(lowering->unit->beliefs,
                        arena_printf(lowering->arena, "__builtin_offsetof(%s, %s) == %lld",
                                     spelling(cursor_type(clang_getCursorSemanticParent(field))), name,
                                     clang_Cursor_getOffsetOfField(field) / 8));
    return CXVisit_Continue;
}

void believe_layout(Lowering *lowering, CXType type)
{
    CXCursor declaration = clang_getTypeDeclaration(type);
    if (type.kind != CXType_Record || clang_Type_getSizeOf(type) < 0 || !has_name(type) ||
        !is_new_belief(lowering, declaration, declaration))
        return;
    g_ptr_array_add(lowering->unit->beliefs, arena_printf(lowering->arena, "sizeof(%s) == %lld",
                                                          spelling(type), clang_Type_getSizeOf(type)));
    clang_Type_visitFields(type, believe_offset, lowering);
}

void believe_enumerator(Lowering *lowering, CXCursor declaration, int64_t value)
{
    if (is_new_belief(lowering, declaration, clang_getCursorSemanticParent(declaration)))
        g_ptr_array_add(lowering->unit->beliefs,
                        arena_printf(lowering->arena, "(unsigned long)%s == %" G_GUINT64_FORMAT "UL",
                                     interned(clang_getCursorSpelling(declaration)), (uint64_t)value));
}
