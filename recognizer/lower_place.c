/* Lowers what designates storage: variables, subscripts, members, and whole structs. */
#include "recognizer/lower.h"

enum { MAX_COPIED_MEMBERS = 24 };

static Expr *load(Lowering *lowering, CXType type, Expr *address, const char *array, Span span)
{
    return expr_new(lowering->arena,
                    (Expr){.kind = EX_LOAD,
                           .type = is_array(type) ? TYPE_OTHER : lower_type(type),
                           .arg = {address},
                           .array = array,
                           .span = span,
                           .is_volatile = clang_isVolatileQualifiedType(type) || type.kind == CXType_Atomic});
}

static Expr *displaced(Lowering *lowering, Expr *address, int64_t bytes)
{
    return expr_binary(lowering->arena, OP_ADD, TYPE_PTR, address,
                       expr_int(lowering->arena, TYPE_I64, bytes));
}

static Expr *variable_address(Lowering *lowering, Var *var)
{
    var->exposed = true;
    return expr_new(lowering->arena, (Expr){.kind = EX_ADDRESS, .type = TYPE_PTR, .var = var});
}

Expr *variable_place(Lowering *lowering, Var *var, CXType type, Span span)
{
    if (var->type == TYPE_OTHER)
        return load(lowering, type, variable_address(lowering, var), var->name, span);
    Expr *place = expr_var(lowering->arena, var);
    place->span = span;
    return var->is_record_address ? load(lowering, type, place, var->name, span) : place;
}

Expr *address_of(Lowering *lowering, Expr *place)
{
    return place->kind == EX_VAR ? variable_address(lowering, place->var) : place->arg[0];
}

Expr *new_record(Lowering *lowering)
{
    return variable_address(lowering, new_temporary(lowering, TYPE_OTHER)->var);
}

/* The variable that `pointer` is derived from by subscripts, and how many of them there are. */
static Var *subscripted_var(Lowering *lowering, CXCursor pointer, int *levels)
{
    pointer = without_wrappers(lowering, pointer);
    if (pointer.kind == CXCursor_ArraySubscriptExpr && is_array(cursor_type(pointer))) {
        ++*levels;
        return subscripted_var(lowering, children_of(lowering, pointer).at[0], levels);
    }
    return pointer.kind == CXCursor_DeclRefExpr ? lower_var(lowering, clang_getCursorReferenced(pointer))
                                                : NULL;
}

/* libclang hides the length of a variable-length row, so it becomes a variable spelt `sizeof *a`. */
static Expr *row_size(Lowering *lowering, CXCursor pointer)
{
    int levels = 1;
    const Var *array = subscripted_var(lowering, pointer, &levels);
    if (!array || levels > 4)
        return expr_opaque(lowering->arena, TYPE_I64);
    char *key = arena_printf(lowering->scratch, "%u %d", array->declared.begin, levels);
    Var *size = g_hash_table_lookup(lowering->row_sizes, key);
    if (!size) {
        size =
            NEW(lowering->arena, Var,
                .name = arena_printf(lowering->arena, "sizeof(%.*s%s)", levels, "****", array->name),
                .type = TYPE_I64, .storage = STORAGE_LOCAL, .is_row_size = true, .declared = array->declared);
        g_hash_table_insert(lowering->row_sizes, key, size);
    }
    return expr_var(lowering->arena, size);
}

Expr *pointee_size(Lowering *lowering, CXCursor pointer)
{
    CXType type = cursor_type(pointer);
    CXType pointee =
        clang_getCanonicalType(is_array(type) ? clang_getArrayElementType(type) : clang_getPointeeType(type));
    believe_layout(lowering, pointee);
    long long size = pointee.kind == CXType_Void ? 1 : clang_Type_getSizeOf(pointee);
    return size >= 0 ? expr_int(lowering->arena, TYPE_I64, size) : row_size(lowering, pointer);
}

Expr *pointer_step(Lowering *lowering, Op op, Expr *pointer, Expr *count, Expr *size)
{
    Arena *arena = lowering->arena;
    if (op == OP_SUB)
        size = expr_binary(arena, OP_MUL, TYPE_I64, size, expr_int(arena, TYPE_I64, -1));
    return expr_binary(arena, OP_ADD, TYPE_PTR, pointer,
                       expr_binary(arena, OP_MUL, TYPE_I64, expr_cast(arena, TYPE_I64, count), size));
}

/* The user's name for what a pointer expression walks: `a` for `a[i]`, `A->val` for `A->val + k`. */
static const char *array_name(Lowering *lowering, CXCursor pointer)
{
    pointer = without_wrappers(lowering, pointer);
    Children children = children_of(lowering, pointer);
    if (pointer.kind == CXCursor_DeclRefExpr || pointer.kind == CXCursor_MemberRefExpr || !children.count) {
        Span span = cursor_span(lowering, pointer);
        return span.end - span.begin > 200 ? "(...)" : g_intern_string(span_text(lowering->scratch, span));
    }
    bool first =
        clang_isExpression(children.at[0].kind) && lower_type(cursor_type(children.at[0])) == TYPE_PTR;
    return array_name(lowering, children.at[first ? 0 : children.count - 1]);
}

static const char *extended_path(Lowering *lowering, const char *path, const char *member)
{
    return path && member ? g_intern_string(arena_printf(lowering->scratch, "%s.%s", path, member))
           : path         ? path
                          : member;
}

/* The members that lead to a struct or array that lies inside another struct: `a.val` for `p->a.val[i]`. */
static const char *member_path(Lowering *lowering, CXCursor aggregate)
{
    aggregate = without_wrappers(lowering, aggregate);
    bool is_member = aggregate.kind == CXCursor_MemberRefExpr;
    if (cursor_type(aggregate).kind == CXType_Pointer ||
        (!is_member && aggregate.kind != CXCursor_ArraySubscriptExpr))
        return NULL;
    return extended_path(lowering, member_path(lowering, children_of(lowering, aggregate).at[0]),
                         is_member ? interned(clang_getCursorSpelling(aggregate)) : NULL);
}

static Expr *lower_subscript(Lowering *lowering, CXCursor cursor)
{
    Children children = children_of(lowering, cursor);
    int base = lower_type(cursor_type(children.at[0])) == TYPE_PTR ? 0 : 1;
    if (lower_type(cursor_type(children.at[base])) != TYPE_PTR)
        return NULL;
    Operands operands = operands_begin(lowering);
    Expr *pointer = operands_add(&operands, lower_value(lowering, children.at[base]));
    Expr *index = operands_add(&operands, lower_value(lowering, children.at[!base]));
    Expr *address = pointer_step(lowering, OP_ADD, pointer, index, pointee_size(lowering, children.at[base]));
    Expr *place = load(lowering, cursor_type(cursor), address, array_name(lowering, children.at[base]),
                       cursor_span(lowering, cursor));
    place->text = member_path(lowering, children.at[base]);
    return place;
}

/* Generated code reads whole, aligned scalars only. */
static bool is_plain_field(CXCursor field)
{
    long long alignment = clang_Type_getAlignOf(cursor_type(field));
    return !clang_Cursor_isBitField(field) &&
           (alignment <= 0 ||
            (clang_Type_getAlignOf(cursor_type(clang_getCursorSemanticParent(field))) >= alignment &&
             clang_Cursor_getOffsetOfField(field) / 8 % alignment == 0));
}

static Expr *lower_member(Lowering *lowering, CXCursor cursor)
{
    CXCursor holder = last_child(lowering, cursor), field = clang_getCursorReferenced(cursor);
    while (holder.kind == CXCursor_MemberRefExpr &&
           clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(cursor_type(holder))))
        holder = last_child(lowering, holder);
    CXType record = cursor_type(holder);
    bool by_pointer = lower_type(record) == TYPE_PTR;
    if (by_pointer)
        record = is_array(record) ? clang_getArrayElementType(record) : clang_getPointeeType(record);
    const char *name = interned(clang_getCursorSpelling(field));
    long long bits = clang_Type_getOffsetOf(record, name);
    if (bits < 0 || clang_isInvalid(holder.kind))
        return NULL;
    believe_layout(lowering, clang_getCanonicalType(record));
    Expr *base = by_pointer ? lower_value(lowering, holder) : lower_address(lowering, holder);
    bool is_element = without_wrappers(lowering, holder).kind == CXCursor_ArraySubscriptExpr;
    const char *array =
        is_element
            ? g_intern_string(arena_printf(lowering->scratch, "%s[].%s", array_name(lowering, holder), name))
            : array_name(lowering, cursor);
    Expr *place = load(lowering, cursor_type(cursor), displaced(lowering, base, bits / 8), array,
                       cursor_span(lowering, cursor));
    place->text = extended_path(lowering, member_path(lowering, holder), name);
    if (!is_plain_field(field)) {
        place->type = TYPE_OTHER;
        place->arg[0] =
            expr_cast(lowering->arena, TYPE_PTR, expr_cast(lowering->arena, TYPE_OTHER, place->arg[0]));
    }
    return place;
}

static Expr *lower_compound_literal(Lowering *lowering, CXCursor cursor)
{
    Expr *place = load(lowering, cursor_type(cursor), new_record(lowering), "a compound literal",
                       cursor_span(lowering, cursor));
    initialise(lowering, place, cursor_type(cursor), last_child(lowering, cursor));
    return place;
}

static Expr *known_place(Lowering *lowering, CXCursor cursor)
{
    Span span = cursor_span(lowering, cursor);
    switch (cursor.kind) {
    case CXCursor_ParenExpr: return lower_place(lowering, last_child(lowering, cursor));
    case CXCursor_ArraySubscriptExpr: return lower_subscript(lowering, cursor);
    case CXCursor_MemberRefExpr: return lower_member(lowering, cursor);
    case CXCursor_CompoundLiteralExpr: return lower_compound_literal(lowering, cursor);
    case CXCursor_DeclRefExpr: {
        CXCursor declaration = clang_getCursorReferenced(cursor);
        if (declaration.kind == CXCursor_FunctionDecl)
            return load(lowering, cursor_type(cursor), expr_opaque(lowering->arena, TYPE_PTR), "a function",
                        span);
        return variable_place(lowering, lower_var(lowering, declaration), cursor_type(cursor), span);
    }
    case CXCursor_UnaryOperator: {
        if (clang_getCursorUnaryOperatorKind(cursor) != CXUnaryOperator_Deref)
            return NULL;
        CXCursor pointer = last_child(lowering, cursor);
        return load(lowering, cursor_type(cursor), lower_value(lowering, pointer),
                    array_name(lowering, pointer), span);
    }
    default: return NULL;
    }
}

Expr *lower_place(Lowering *lowering, CXCursor cursor)
{
    Expr *place = known_place(lowering, cursor);
    if (place)
        return place;
    lower_unknown(lowering, cursor, "an object of a kind that splift does not model");
    return load(lowering, cursor_type(cursor), expr_opaque(lowering->arena, TYPE_PTR), "?",
                cursor_span(lowering, cursor));
}

Expr *lower_address(Lowering *lowering, CXCursor cursor)
{
    cursor = without_wrappers(lowering, cursor);
    if (cursor.kind == CXCursor_CallExpr)
        return expr_cast(lowering->arena, TYPE_PTR, lower_call(lowering, cursor));
    if (cursor.kind == CXCursor_StringLiteral)
        return expr_opaque(lowering->arena, TYPE_PTR);
    return address_of(lowering, lower_place(lowering, cursor));
}

typedef struct {
    CXType type;
    const char *name;
    int64_t offset;
} Member;

static enum CXVisitorResult add_member(CXCursor field, CXClientData members)
{
    Member member = {cursor_type(field), interned(clang_getCursorSpelling(field)),
                     clang_Cursor_getOffsetOfField(field) / 8};
    if (!is_plain_field(field))
        member.type.kind = CXType_Invalid;
    g_array_append_val((GArray *)members, member);
    return CXVisit_Continue;
}

/* The members of a struct or the elements of a short array; none for anything else. */
static GArray *members_of(CXType type)
{
    GArray *members = g_array_new(FALSE, FALSE, sizeof(Member));
    if (type.kind == CXType_Record && clang_getTypeDeclaration(type).kind == CXCursor_StructDecl)
        clang_Type_visitFields(type, add_member, members);
    if (type.kind == CXType_ConstantArray && clang_getArraySize(type) <= MAX_COPIED_MEMBERS) {
        CXType element = clang_getCanonicalType(clang_getArrayElementType(type));
        for (long long i = 0; i < clang_getArraySize(type); i++) {
            Member member = {element, NULL, i * clang_Type_getSizeOf(element)};
            g_array_append_val(members, member);
        }
    }
    return members;
}

static Expr *member_place(Lowering *lowering, const Expr *record, const Member *member)
{
    Expr *place = load(lowering, member->type, displaced(lowering, record->arg[0], member->offset),
                       record->array, record->span);
    place->text = extended_path(lowering, record->text, member->name);
    place->is_volatile |= record->is_volatile;
    return place;
}

/* The copy may overwrite what its addresses are read from, as in `*p = *p->next`. */
static Expr *pinned(Lowering *lowering, Expr *place)
{
    if (place->kind != EX_LOAD || !expr_has_kind(place->arg[0], EX_LOAD))
        return place;
    Expr copy = *place;
    copy.arg[0] = new_temporary(lowering, TYPE_PTR);
    emit_assign(lowering, copy.arg[0], place->arg[0], place->span);
    return expr_new(lowering->arena, copy);
}

/* `to` and `from` are places. What cannot be split into scalars stays one assignment of TYPE_OTHER. */
static void copy_record(Lowering *lowering, CXType type, Expr *to, Expr *from, Span span)
{
    g_autoptr(GArray) members = members_of(type);
    if (!members->len || clang_Type_getSizeOf(type) > (long long)MAX_COPIED_MEMBERS * 8) {
        emit_assign(lowering, to, from, span);
        return;
    }
    believe_layout(lowering, type);
    to = pinned(lowering, to);
    from = pinned(lowering, from);
    for (guint i = 0; i < members->len; i++) {
        const Member *member = &g_array_index(members, Member, i);
        copy_record(lowering, member->type, member_place(lowering, to, member),
                    member_place(lowering, from, member), span);
    }
}

static bool is_scalar(CXType type)
{
    return !is_array(type) && lower_type(type) != TYPE_OTHER;
}

/* A list is taken apart only if it goes in order, has all its braces, and leaves out nothing but scalars. */
static bool is_plain_list(Lowering *lowering, const GArray *members, Children values)
{
    if (!members->len || (guint)values.count > members->len)
        return false;
    for (guint i = (guint)values.count; i < members->len; i++)
        if (!is_scalar(g_array_index(members, Member, i).type))
            return false;
    for (int i = 0; i < values.count; i++) {
        CXType type = g_array_index(members, Member, i).type;
        char first = lowering->source->text[cursor_span(lowering, values.at[i]).begin];
        if (cursor_type(values.at[i]).kind == CXType_Void || is_scalar(type) == (first == '{') ||
            (values.at[i].kind == CXCursor_StringLiteral && lower_type(type) != TYPE_PTR))
            return false;
    }
    return true;
}

static Expr *record_place(Lowering *lowering, CXType type, CXCursor value)
{
    Expr *place = load(lowering, type, lower_address(lowering, value), array_name(lowering, value),
                       cursor_span(lowering, value));
    place->text = member_path(lowering, value);
    place->is_volatile = clang_isVolatileQualifiedType(cursor_type(without_wrappers(lowering, value)));
    return place;
}

void assign_record(Lowering *lowering, CXCursor target, CXCursor value)
{
    Operands operands = operands_begin(lowering);
    Expr *to = lower_place(lowering, target);
    operands_add(&operands, to->arg[0]);
    Expr *from = record_place(lowering, cursor_type(target), value);
    operands_add(&operands, from->arg[0]);
    copy_record(lowering, cursor_type(target), to, from, from->span);
}

void initialise(Lowering *lowering, Expr *place, CXType type, CXCursor value)
{
    Span span = cursor_span(lowering, value);
    if (value.kind == CXCursor_InitListExpr) {
        g_autoptr(GArray) members = members_of(type);
        Children values = children_of(lowering, value);
        if (place->kind != EX_LOAD || !is_plain_list(lowering, members, values)) {
            emit_assign(lowering, place, lower_unknown(lowering, value, "an initialiser list"), span);
            return;
        }
        for (int i = 0; i < (int)members->len; i++) {
            const Member *member = &g_array_index(members, Member, i);
            Expr *part = member_place(lowering, place, member);
            if (i < values.count)
                initialise(lowering, part, member->type, values.at[i]);
            else
                emit_assign(lowering, part, expr_int(lowering->arena, TYPE_I32, 0), span);
        }
    } else if (type.kind == CXType_Record) {
        copy_record(lowering, type, place, record_place(lowering, type, value), span);
    } else {
        emit_assign(lowering, place, lower_value(lowering, value), span);
    }
}
