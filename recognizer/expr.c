/* Types, and the making and searching of expressions. */
#include "recognizer/ir.h"

static const struct {
    const char *name, *spelling;
    int size;
} types[] = {
    [TYPE_OTHER] = {"other", "struct", 0},
    [TYPE_BOOL] = {"bool", "_Bool", 1},
    [TYPE_I8] = {"i8", "signed char", 1},
    [TYPE_U8] = {"u8", "unsigned char", 1},
    [TYPE_I16] = {"i16", "short", 2},
    [TYPE_U16] = {"u16", "unsigned short", 2},
    [TYPE_I32] = {"i32", "int", 4},
    [TYPE_U32] = {"u32", "unsigned", 4},
    [TYPE_I64] = {"i64", "long", 8},
    [TYPE_U64] = {"u64", "unsigned long", 8},
    [TYPE_F32] = {"f32", "float", 4},
    [TYPE_F64] = {"f64", "double", 8},
    [TYPE_F80] = {"f80", "long double", 16},
    [TYPE_C32] = {"c32", "float _Complex", 8},
    [TYPE_C64] = {"c64", "double _Complex", 16},
    [TYPE_PTR] = {"ptr", "pointer", 8},
};

bool type_is_integer(Type type)
{
    return type >= TYPE_BOOL && type <= TYPE_U64;
}

bool type_is_signed(Type type)
{
    return type == TYPE_I8 || type == TYPE_I16 || type == TYPE_I32 || type == TYPE_I64;
}

bool type_is_floating(Type type)
{
    return type >= TYPE_F32 && type <= TYPE_C64;
}

int type_size(Type type)
{
    return types[type].size;
}

const char *type_name(Type type)
{
    return types[type].name;
}

const char *type_spelling(Type type)
{
    return types[type].spelling;
}

bool op_compares(Op op)
{
    return op >= OP_LT && op <= OP_NE;
}

Op op_mirrored(Op op)
{
    static const Op mirrored[] = {OP_GT, OP_LT, OP_GE, OP_LE, OP_EQ, OP_NE};
    return mirrored[op - OP_LT];
}

Op op_negated(Op op)
{
    static const Op negated[] = {OP_GE, OP_LE, OP_GT, OP_LT, OP_NE, OP_EQ};
    return negated[op - OP_LT];
}

const char *op_spelling(Op op)
{
    static const char *const spellings[] = {"",  "+", "-", "*",  "/",  "%",  "<<", ">>", "&", "|",
                                            "^", "<", ">", "<=", ">=", "==", "!=", "-",  "!", "~"};
    return spellings[op];
}

Expr *expr_new(Arena *arena, Expr expr)
{
    expr.size = 1;
    for (int i = 0; i < MAX_OPERANDS && expr.arg[i]; i++)
        expr.size = MIN(expr.size + expr.arg[i]->size, G_MAXINT32);
    return arena_copy(arena, &expr, sizeof expr);
}

static int64_t wrapped(Type type, uint64_t value)
{
    int spare = 64 - 8 * type_size(type);
    if (type == TYPE_BOOL)
        return value != 0;
    return type_is_signed(type) ? (int64_t)(value << spare) >> spare : (int64_t)(value << spare >> spare);
}

Expr *expr_int(Arena *arena, Type type, int64_t value)
{
    if (!type_is_integer(type) && type != TYPE_PTR)
        return expr_opaque(arena, type);
    return expr_new(arena, (Expr){.kind = EX_INT, .type = type, .value = wrapped(type, (uint64_t)value)});
}

Expr *expr_var(Arena *arena, Var *var)
{
    return expr_new(arena,
                    (Expr){.kind = EX_VAR, .type = var->type, .var = var, .is_volatile = var->is_volatile});
}

Expr *expr_opaque(Arena *arena, Type type)
{
    return expr_new(arena, (Expr){.kind = EX_OPAQUE, .type = type});
}

Expr *expr_cast(Arena *arena, Type type, Expr *operand)
{
    if (operand->type == type)
        return operand;
    if (operand->kind == EX_INT && (type_is_integer(type) || type == TYPE_PTR))
        return expr_int(arena, type, operand->value);
    return expr_new(arena, (Expr){.kind = EX_CAST, .type = type, .arg = {operand}, .span = operand->span});
}

Expr *expr_not(Arena *arena, Expr *operand)
{
    if (operand->kind == EX_INT)
        return expr_int(arena, TYPE_I32, !operand->value);
    return expr_new(
        arena,
        (Expr){.kind = EX_UNARY, .op = OP_NOT, .type = TYPE_I32, .arg = {operand}, .span = operand->span});
}

static bool fold(Op op, const Expr *left, const Expr *right, uint64_t *result)
{
    uint64_t a = (uint64_t)left->value, b = (uint64_t)right->value;
    bool natural = left->value >= 0 && right->value >= 0;
    switch (op) {
    case OP_ADD: *result = a + b; return true;
    case OP_SUB: *result = a - b; return true;
    case OP_MUL: *result = a * b; return true;
    case OP_DIV: *result = b ? a / b : 0; return natural && b;
    case OP_EQ: *result = a == b; return true;
    case OP_NE: *result = a != b; return true;
    case OP_LT: *result = a < b; return natural;
    case OP_GT: *result = a > b; return natural;
    case OP_LE: *result = a <= b; return natural;
    case OP_GE: *result = a >= b; return natural;
    default: return false;
    }
}

Expr *expr_binary(Arena *arena, Op op, Type type, Expr *left, Expr *right)
{
    uint64_t folded;
    if (left->kind == EX_INT && right->kind == EX_INT && fold(op, left, right, &folded))
        return expr_int(arena, type, (int64_t)folded);
    if (right->kind == EX_INT && left->type == type && !type_is_floating(type)) {
        if (right->value == (op == OP_MUL) && (op == OP_ADD || op == OP_SUB || op == OP_MUL))
            return left;
        if (type == TYPE_PTR && left->op == OP_ADD && left->arg[1]->kind == EX_INT)
            return expr_binary(arena, op, type, left->arg[0],
                               expr_binary(arena, op, TYPE_I64, left->arg[1], right));
    }
    return expr_new(
        arena, (Expr){.kind = EX_BINARY, .op = op, .type = type, .arg = {left, right}, .span = left->span});
}

Expr *expr_select(Arena *arena, Expr *test, Expr *yes, Expr *no)
{
    if (test->kind == EX_INT)
        return test->value ? yes : no;
    return expr_new(arena,
                    (Expr){.kind = EX_SELECT, .type = yes->type, .arg = {test, yes, no}, .span = test->span});
}

bool expr_equal(const Expr *a, const Expr *b)
{
    if (!a || !b || a == b)
        return a == b;
    if (a->kind != b->kind || a->kind == EX_OPAQUE || a->op != b->op || a->type != b->type ||
        a->value != b->value || a->var != b->var || (a->kind != EX_LOAD && a->text != b->text))
        return false;
    return expr_equal(a->arg[0], b->arg[0]) && expr_equal(a->arg[1], b->arg[1]) &&
           expr_equal(a->arg[2], b->arg[2]);
}

Var *expr_holder(const Expr *place)
{
    if (place->kind == EX_VAR)
        return place->var;
    const Expr *address = place->arg[0];
    while (address->op == OP_ADD)
        address = address->arg[0];
    return address->var && (address->kind == EX_ADDRESS || address->var->is_record_address) ? address->var
                                                                                            : NULL;
}

const Expr *expr_find(const Expr *expr, ExprTest *test, void *context)
{
    if (!expr || test(expr, context))
        return expr;
    const Expr *found = NULL;
    for (int i = 0; i < MAX_OPERANDS && expr->arg[i] && !found; i++)
        found = expr_find(expr->arg[i], test, context);
    return found;
}

static bool is_of_kind(const Expr *expr, void *kind)
{
    return expr->kind == *(ExprKind *)kind;
}

bool expr_has_kind(const Expr *expr, ExprKind kind)
{
    return expr_find(expr, is_of_kind, &kind) != NULL;
}

bool expr_is_var(const Expr *expr, void *var)
{
    return expr->kind == EX_VAR && expr->var == var;
}

bool expr_uses(const Expr *expr, const Var *var)
{
    return expr_find(expr, expr_is_var, (void *)var) != NULL;
}

static bool is_var_among(const Expr *expr, void *vars)
{
    return expr->kind == EX_VAR && g_hash_table_contains(vars, expr->var);
}

bool expr_uses_any(const Expr *expr, GHashTable *vars)
{
    return expr_find(expr, is_var_among, vars) != NULL;
}

static bool note_var(const Expr *expr, void *vars)
{
    if (expr->kind == EX_VAR)
        g_hash_table_add(vars, expr->var);
    return false;
}

void expr_collect_vars(const Expr *expr, GHashTable *vars)
{
    expr_find(expr, note_var, vars);
}

/* Goes through the constructors, which fold what a map has made constant. */
static Expr *rebuild(Arena *arena, Expr expr)
{
    switch (expr.kind) {
    case EX_BINARY: return expr_binary(arena, expr.op, expr.type, expr.arg[0], expr.arg[1]);
    case EX_CAST: return expr_cast(arena, expr.type, expr.arg[0]);
    case EX_SELECT: return expr_select(arena, expr.arg[0], expr.arg[1], expr.arg[2]);
    default: return expr.op == OP_NOT ? expr_not(arena, expr.arg[0]) : expr_new(arena, expr);
    }
}

Expr *expr_map(Arena *arena, Expr *expr, ExprMap *map, void *context)
{
    if (!expr)
        return NULL;
    Expr copy = *expr;
    bool changed = false;
    for (int i = 0; i < MAX_OPERANDS && expr->arg[i]; i++) {
        copy.arg[i] = expr_map(arena, expr->arg[i], map, context);
        changed |= copy.arg[i] != expr->arg[i];
    }
    return map(changed ? rebuild(arena, copy) : expr, context);
}

static Expr *look_up(Expr *expr, void *values)
{
    Expr *value = expr->kind == EX_VAR ? g_hash_table_lookup(values, expr->var) : NULL;
    return value ? value : expr;
}

/* A replacement may mention the variable that it replaces, so rebuilt nodes are not looked up again. */
Expr *expr_substitute(Arena *arena, Expr *expr, GHashTable *values)
{
    if (!expr || !expr->arg[0])
        return expr ? look_up(expr, values) : NULL;
    Expr copy = *expr;
    bool changed = false;
    for (int i = 0; i < MAX_OPERANDS && expr->arg[i]; i++) {
        copy.arg[i] = expr_substitute(arena, expr->arg[i], values);
        changed |= copy.arg[i] != expr->arg[i];
    }
    return changed ? rebuild(arena, copy) : expr;
}

Expr *expr_without_nots(const Expr *test, bool *is_negated)
{
    for (*is_negated = false; test->op == OP_NOT; test = test->arg[0])
        *is_negated = !*is_negated;
    return (Expr *)test;
}

bool expr_is_widened(const Expr *expr)
{
    return expr->kind == EX_CAST && expr->type == TYPE_F64 && expr->arg[0]->type == TYPE_F32;
}
