/* Lowers expressions. Side effects become statements, and what remains is a pure value. */
#include "recognizer/lower.h"
#include "recognizer/parse.h"

static enum CXChildVisitResult expose_variables(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                                CXClientData lowering)
{
    CXCursor declaration = clang_getCursorReferenced(cursor);
    if (cursor.kind == CXCursor_DeclRefExpr &&
        (declaration.kind == CXCursor_VarDecl || declaration.kind == CXCursor_ParmDecl)) {
        Var *var = lower_var(lowering, declaration);
        var->is_reached_unseen = true;
        var->exposed = !var->is_record_address; /* the struct is in memory, but its address is no object */
    }
    return CXChildVisit_Recurse;
}

void expose_all(Lowering *lowering, CXCursor cursor)
{
    clang_visitChildren(cursor, expose_variables, lowering);
}

/* Whatever it mentions counts as exposed, so that the opaque statement may read and write it. */
Expr *lower_unknown(Lowering *lowering, CXCursor cursor, const char *what)
{
    expose_all(lowering, cursor);
    emit(lowering, (Stmt){.kind = ST_OPAQUE, .name = what, .span = cursor_span(lowering, cursor)});
    return expr_opaque(lowering->arena, lower_type(cursor_type(cursor)));
}

static Expr *lower_constant(Lowering *lowering, CXCursor cursor, Type type)
{
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    Expr *value = result && clang_EvalResult_getKind(result) == CXEval_Int
                      ? expr_int(lowering->arena, type, clang_EvalResult_getAsLongLong(result))
                      : NULL;
    if (result)
        clang_EvalResult_dispose(result);
    return value ? value : lower_unknown(lowering, cursor, "a size that is known only at run time");
}

static Expr *read_place(Lowering *lowering, CXCursor cursor)
{
    Expr *place = lower_place(lowering, cursor);
    return place->kind == EX_LOAD && is_array(cursor_type(cursor)) ? place->arg[0] : place;
}

static Expr *lower_name(Lowering *lowering, CXCursor cursor, Type type)
{
    CXCursor declaration = clang_getCursorReferenced(cursor);
    if (declaration.kind == CXCursor_FunctionDecl)
        return expr_opaque(lowering->arena, TYPE_PTR);
    if (declaration.kind != CXCursor_EnumConstantDecl)
        return read_place(lowering, cursor);
    Expr *constant = lower_constant(lowering, cursor, type);
    if (constant->kind == EX_INT)
        believe_enumerator(lowering, declaration, constant->value);
    return constant;
}

static Expr *saved(Lowering *lowering, Expr *value, Span span)
{
    Expr *temporary = new_temporary(lowering, value->type);
    emit_assign(lowering, temporary, value, span);
    return temporary;
}

static Op binary_op(enum CXBinaryOperatorKind kind)
{
    static const Op ops[CXBinaryOperator_Comma + 1] = {
        [CXBinaryOperator_Mul] = OP_MUL,       [CXBinaryOperator_Div] = OP_DIV,
        [CXBinaryOperator_Rem] = OP_REM,       [CXBinaryOperator_Add] = OP_ADD,
        [CXBinaryOperator_Sub] = OP_SUB,       [CXBinaryOperator_Shl] = OP_SHL,
        [CXBinaryOperator_Shr] = OP_SHR,       [CXBinaryOperator_LT] = OP_LT,
        [CXBinaryOperator_GT] = OP_GT,         [CXBinaryOperator_LE] = OP_LE,
        [CXBinaryOperator_GE] = OP_GE,         [CXBinaryOperator_EQ] = OP_EQ,
        [CXBinaryOperator_NE] = OP_NE,         [CXBinaryOperator_And] = OP_AND,
        [CXBinaryOperator_Xor] = OP_XOR,       [CXBinaryOperator_Or] = OP_OR,
        [CXBinaryOperator_MulAssign] = OP_MUL, [CXBinaryOperator_DivAssign] = OP_DIV,
        [CXBinaryOperator_RemAssign] = OP_REM, [CXBinaryOperator_AddAssign] = OP_ADD,
        [CXBinaryOperator_SubAssign] = OP_SUB, [CXBinaryOperator_ShlAssign] = OP_SHL,
        [CXBinaryOperator_ShrAssign] = OP_SHR, [CXBinaryOperator_AndAssign] = OP_AND,
        [CXBinaryOperator_XorAssign] = OP_XOR, [CXBinaryOperator_OrAssign] = OP_OR};
    return ops[kind];
}

static bool is_complex(Type type)
{
    return type == TYPE_C32 || type == TYPE_C64;
}

/* C's usual arithmetic conversions; libclang does not show them on the left of `+=`. */
static Type common_type(Type a, Type b)
{
    if (a == TYPE_OTHER || b == TYPE_OTHER)
        return TYPE_OTHER;
    Type low = MIN(a, b), high = MAX(MAX(a, b), TYPE_I32);
    if (is_complex(high) && low == TYPE_F80)
        return TYPE_OTHER;
    return high == TYPE_C32 && low == TYPE_F64 ? TYPE_C64 : high;
}

/* A real operand of complex arithmetic stays real, which matters for zeros and infinities. */
static Expr *converted(Arena *arena, Type type, Expr *operand)
{
    return is_complex(type) && !is_complex(operand->type) ? operand : expr_cast(arena, type, operand);
}

/* clang widens an integer operand to a complex number and gcc does not, so it is left to the compiler. */
static Expr *lower_operand(Lowering *lowering, CXCursor cursor)
{
    while (is_complex(lower_type(cursor_type(cursor))) && is_implicit_cast(lowering, cursor) &&
           !is_complex(lower_type(cursor_type(last_child(lowering, cursor)))))
        cursor = last_child(lowering, cursor);
    return lower_value(lowering, cursor);
}

/* The new value of `place OP= operand`. */
static Expr *updated(Lowering *lowering, CXCursor target, Op op, Expr *place, Expr *operand)
{
    Arena *arena = lowering->arena;
    if (place->type == TYPE_PTR)
        return pointer_step(lowering, op, place, operand, pointee_size(lowering, target));
    bool shifts = op == OP_SHL || op == OP_SHR;
    Type type = common_type(place->type, shifts ? TYPE_I32 : operand->type);
    Expr *result = expr_binary(arena, op, type, converted(arena, type, place),
                               shifts ? operand : converted(arena, type, operand));
    return expr_cast(arena, place->type, result);
}

static Expr *assign(Lowering *lowering, Expr *place, Expr *value, Span span, bool is_used)
{
    value = expr_cast(lowering->arena, place->type, value);
    if (is_used)
        value = saved(lowering, value, span);
    emit_assign(lowering, place, value, span);
    return value;
}

static Expr *lower_assignment(Lowering *lowering, CXCursor cursor, bool is_used)
{
    Children sides = children_of(lowering, cursor);
    if (cursor_type(cursor).kind == CXType_Record) {
        assign_record(lowering, sides.at[0], sides.at[1]);
        return expr_opaque(lowering->arena, TYPE_OTHER);
    }
    Op op = binary_op(clang_getCursorBinaryOperatorKind(cursor));
    Operands operands = operands_begin(lowering);
    Expr *value =
        operands_add(&operands, (op == OP_NONE ? lower_value : lower_operand)(lowering, sides.at[1]));
    Expr *place = lower_place(lowering, sides.at[0]);
    operands_add(&operands, op == OP_NONE ? place->arg[0] : place);
    if (op != OP_NONE)
        value = updated(lowering, sides.at[0], op, place, value);
    return assign(lowering, place, value, cursor_span(lowering, cursor), is_used);
}

static Expr *lower_increment(Lowering *lowering, CXCursor cursor, bool is_used)
{
    enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(cursor);
    CXCursor operand = last_child(lowering, cursor);
    Span span = cursor_span(lowering, cursor);
    Op op = kind == CXUnaryOperator_PostInc || kind == CXUnaryOperator_PreInc ? OP_ADD : OP_SUB;
    bool yields_old = is_used && (kind == CXUnaryOperator_PostInc || kind == CXUnaryOperator_PostDec);
    Expr *place = lower_place(lowering, operand);
    Expr *old = yields_old ? saved(lowering, place, span) : place;
    Expr *value = updated(lowering, operand, op, place, expr_int(lowering->arena, TYPE_I32, 1));
    value = assign(lowering, place, value, span, is_used && !yields_old);
    return yields_old ? old : value;
}

typedef struct {
    Block effects;
    Expr *value;
} Arm;

static Arm lower_arm(Lowering *lowering, CXCursor cursor)
{
    Arm arm = {0};
    Block *outer = lowering->block;
    lowering->block = &arm.effects;
    arm.value = lower_value(lowering, cursor);
    lowering->block = outer;
    return arm;
}

static Expr *choose(Lowering *lowering, Type type, Expr *test, Arm yes, Arm no, Span span)
{
    Arena *arena = lowering->arena;
    yes.value = expr_cast(arena, type, yes.value);
    no.value = expr_cast(arena, type, no.value);
    if (!yes.effects.first && !no.effects.first)
        return expr_select(arena, test, yes.value, no.value);
    Expr *result = new_temporary(lowering, type);
    Arm *arms[] = {&yes, &no};
    for (int i = 0; i < 2 && type != TYPE_OTHER; i++)
        block_add(arena, &arms[i]->effects,
                  (Stmt){.kind = ST_ASSIGN,
                         .target = result,
                         .value = arms[i]->value,
                         .span = span,
                         .anchor = lowering->anchor});
    emit(lowering, (Stmt){.kind = ST_IF,
                          .value = test,
                          .body = yes.effects.first,
                          .other = no.effects.first,
                          .span = span});
    return result;
}

static Expr *truth(Arena *arena, Expr *value)
{
    return op_compares(value->op) || value->op == OP_NOT ? value : expr_not(arena, expr_not(arena, value));
}

static Expr *lower_logical(Lowering *lowering, CXCursor cursor, bool is_and)
{
    Children sides = children_of(lowering, cursor);
    Expr *test = lower_value(lowering, sides.at[0]);
    Arm rest = lower_arm(lowering, sides.at[1]),
        decided = {.value = expr_int(lowering->arena, TYPE_I32, !is_and)};
    rest.value = truth(lowering->arena, rest.value);
    return choose(lowering, TYPE_I32, test, is_and ? rest : decided, is_and ? decided : rest,
                  cursor_span(lowering, cursor));
}

static Expr *lower_arithmetic(Lowering *lowering, CXCursor cursor, Op op, Type type)
{
    Arena *arena = lowering->arena;
    Children sides = children_of(lowering, cursor);
    Operands operands = operands_begin(lowering);
    Expr *left = operands_add(&operands, lower_operand(lowering, sides.at[0]));
    Expr *right = operands_add(&operands, lower_operand(lowering, sides.at[1]));
    if (type == TYPE_PTR)
        return left->type == TYPE_PTR
                   ? pointer_step(lowering, op, left, right, pointee_size(lowering, sides.at[0]))
                   : pointer_step(lowering, op, right, left, pointee_size(lowering, sides.at[1]));
    if (op == OP_SUB && left->type == TYPE_PTR)
        return expr_binary(arena, OP_DIV, type, expr_binary(arena, OP_SUB, type, left, right),
                           pointee_size(lowering, sides.at[0]));
    return expr_binary(arena, op, type, left, right);
}

static Expr *lower_binary(Lowering *lowering, CXCursor cursor, Type type, bool is_used)
{
    enum CXBinaryOperatorKind kind = clang_getCursorBinaryOperatorKind(cursor);
    if (kind >= CXBinaryOperator_Assign && kind <= CXBinaryOperator_OrAssign)
        return lower_assignment(lowering, cursor, is_used);
    if (kind == CXBinaryOperator_LAnd || kind == CXBinaryOperator_LOr)
        return lower_logical(lowering, cursor, kind == CXBinaryOperator_LAnd);
    if (kind != CXBinaryOperator_Comma)
        return lower_arithmetic(lowering, cursor, binary_op(kind), type);
    Children sides = children_of(lowering, cursor);
    lower_effects(lowering, sides.at[0]);
    if (is_used)
        return lower_value(lowering, sides.at[1]);
    lower_effects(lowering, sides.at[1]);
    return expr_opaque(lowering->arena, type);
}

static Expr *lower_unary(Lowering *lowering, CXCursor cursor, Type type, bool is_used)
{
    Arena *arena = lowering->arena;
    CXCursor operand = last_child(lowering, cursor);
    enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(cursor);
    switch (kind) {
    case CXUnaryOperator_PostInc:
    case CXUnaryOperator_PostDec:
    case CXUnaryOperator_PreInc:
    case CXUnaryOperator_PreDec: return lower_increment(lowering, cursor, is_used);
    case CXUnaryOperator_AddrOf: return lower_address(lowering, operand);
    case CXUnaryOperator_Deref: return read_place(lowering, cursor);
    case CXUnaryOperator_Plus:
    case CXUnaryOperator_Extension: return lower_value(lowering, operand);
    case CXUnaryOperator_LNot: return expr_not(arena, lower_value(lowering, operand));
    case CXUnaryOperator_Minus:
    case CXUnaryOperator_Not: {
        Expr *value = lower_value(lowering, operand);
        bool negates = kind == CXUnaryOperator_Minus;
        if (value->kind == EX_INT)
            return expr_int(arena, type, (int64_t)(~(uint64_t)value->value + negates));
        return expr_new(arena, (Expr){.kind = EX_UNARY,
                                      .op = negates ? OP_NEG : OP_COMPLEMENT,
                                      .type = type,
                                      .arg = {value},
                                      .span = value->span});
    }
    default: return lower_unknown(lowering, cursor, "an operator that splift does not model");
    }
}

static Expr *lower_conditional(Lowering *lowering, CXCursor cursor, Type type)
{
    Children parts = children_of(lowering, cursor);
    Expr *test = lower_value(lowering, parts.at[0]);
    Arm yes = lower_arm(lowering, parts.at[1]);
    Arm no = lower_arm(lowering, parts.at[2]);
    return choose(lowering, type, test, yes, no, cursor_span(lowering, cursor));
}

static Expr *lower_cast(Lowering *lowering, CXCursor cursor, Type type)
{
    if (cursor_type(cursor).kind != CXType_Void)
        return expr_cast(lowering->arena, type, lower_value(lowering, last_child(lowering, cursor)));
    lower_effects(lowering, last_child(lowering, cursor));
    return expr_opaque(lowering->arena, type);
}

static Expr *lower_statement_expression(Lowering *lowering, CXCursor cursor, Type type)
{
    Children statements = children_of(lowering, last_child(lowering, cursor));
    bool has_value = type != TYPE_OTHER && statements.count &&
                     clang_isExpression(statements.at[statements.count - 1].kind);
    for (int i = 0; i < statements.count - has_value; i++)
        lower_stmt(lowering, statements.at[i]);
    return has_value ? lower_value(lowering, statements.at[statements.count - 1])
                     : expr_opaque(lowering->arena, type);
}

static Expr *lower_by_kind(Lowering *lowering, CXCursor cursor, bool is_used);

static Expr *lower_expression(Lowering *lowering, CXCursor cursor, bool is_used)
{
    lowering->too_deep |= lowering->depth > 4 * MAX_NESTING;
    if (lowering->too_deep)
        return expr_opaque(lowering->arena, lower_type(cursor_type(cursor)));
    lowering->depth++;
    Expr *value = lower_by_kind(lowering, cursor, is_used);
    lowering->depth--;
    return value;
}

static Expr *lower_by_kind(Lowering *lowering, CXCursor cursor, bool is_used)
{
    Arena *arena = lowering->arena;
    Type type = lower_type(cursor_type(cursor));
    switch (cursor.kind) {
    case CXCursor_IntegerLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_CXXBoolLiteralExpr:
    case CXCursor_UnaryExpr: return lower_constant(lowering, cursor, type);
    case CXCursor_FloatingLiteral:
    case CXCursor_ImaginaryLiteral:
        return expr_new(arena, (Expr){.kind = EX_REAL,
                                      .type = type,
                                      .text = g_intern_string(
                                          span_text(lowering->scratch, cursor_span(lowering, cursor)))});
    case CXCursor_StringLiteral: return expr_opaque(arena, TYPE_PTR);
    case CXCursor_ParenExpr: return lower_expression(lowering, last_child(lowering, cursor), is_used);
    case CXCursor_DeclRefExpr: return lower_name(lowering, cursor, type);
    case CXCursor_ArraySubscriptExpr:
    case CXCursor_MemberRefExpr:
    case CXCursor_CompoundLiteralExpr: return read_place(lowering, cursor);
    case CXCursor_UnaryOperator: return lower_unary(lowering, cursor, type, is_used);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator: return lower_binary(lowering, cursor, type, is_used);
    case CXCursor_ConditionalOperator: return lower_conditional(lowering, cursor, type);
    case CXCursor_CStyleCastExpr: return lower_cast(lowering, cursor, type);
    case CXCursor_CallExpr: return lower_call(lowering, cursor);
    case CXCursor_StmtExpr: return lower_statement_expression(lowering, cursor, type);
    default:
        return is_implicit_cast(lowering, cursor)
                   ? lower_cast(lowering, cursor, type)
                   : lower_unknown(lowering, cursor, "an expression that splift does not model");
    }
}

Expr *lower_value(Lowering *lowering, CXCursor cursor)
{
    return lower_expression(lowering, cursor, true);
}

static bool is_volatile(const Expr *expr, G_GNUC_UNUSED void *context)
{
    return expr->is_volatile;
}

void lower_effects(Lowering *lowering, CXCursor cursor)
{
    Expr *value = lower_expression(lowering, cursor, false);
    if (expr_find(value, is_volatile, NULL))
        saved(lowering, value, cursor_span(lowering, cursor));
}
