/* Tells whether two spellings of an integer or an address mean the same. */
#include "speculate/dense/model.h"

enum { MAX_MONOMIALS = 64 };

static bool is_wide(Type type)
{
    return type == TYPE_PTR || (type_is_integer(type) && type_size(type) >= 4);
}

static bool same_node(Expr *a, Expr *b)
{
    if (a->kind != b->kind || a->op != b->op || a->type != b->type || a->value != b->value ||
        a->var != b->var || (a->kind != EX_LOAD && a->text != b->text))
        return false;
    for (int i = 0; i < MAX_OPERANDS && (a->arg[i] || b->arg[i]); i++)
        if (!a->arg[i] || !b->arg[i] || (a->kind != EX_LOAD && a->arg[i]->type != b->arg[i]->type) ||
            !same_value(a->arg[i], b->arg[i]))
            return false;
    return true;
}

static bool are_alike(const Monomial *a, const Monomial *b)
{
    unsigned used = 0;
    for (int i = 0; i < a->count; i++) {
        int match = 0;
        while (match < b->count && (used >> match & 1 || !same_node(a->factors[i], b->factors[match])))
            match++;
        if (match == b->count)
            return false;
        used |= 1U << match;
    }
    return a->count == b->count;
}

static void add_monomial(Arena *arena, GPtrArray *sum, Monomial monomial, int64_t scale)
{
    monomial.coefficient = (int64_t)((uint64_t)monomial.coefficient * (uint64_t)scale);
    FOR_ITEMS (Monomial, known, sum) {
        if (!are_alike(known, &monomial))
            continue;
        known->coefficient = (int64_t)((uint64_t)known->coefficient + (uint64_t)monomial.coefficient);
        if (!known->coefficient)
            g_ptr_array_remove(sum, known);
        return;
    }
    if (monomial.coefficient)
        g_ptr_array_add(sum, arena_copy(arena, &monomial, sizeof monomial));
}

static int degree_of(const GPtrArray *polynomial)
{
    int degree = 0;
    FOR_ITEMS (const Monomial, monomial, polynomial)
        degree = MAX(degree, monomial->count);
    return degree;
}

static bool add_product(Arena *arena, GPtrArray *sum, Expr *product, int64_t sign)
{
    const GPtrArray *left = polynomial_of(arena, product->arg[0]),
                    *right = polynomial_of(arena, product->arg[1]);
    if (degree_of(left) + degree_of(right) > MAX_FACTORS || left->len * right->len > MAX_MONOMIALS)
        return false;
    FOR_ITEMS (const Monomial, a, left) {
        FOR_ITEMS (const Monomial, b, right) {
            Monomial both = *a;
            for (int i = 0; i < b->count; i++)
                both.factors[both.count++] = b->factors[i];
            add_monomial(arena, sum, both, (int64_t)((uint64_t)b->coefficient * (uint64_t)sign));
        }
    }
    return true;
}

static void add_expr(Arena *arena, GPtrArray *sum, Expr *expr, int64_t sign)
{
    bool is_exact = is_wide(expr->type);
    if (expr->kind == EX_INT) {
        add_monomial(arena, sum, (Monomial){expr->value}, sign);
    } else if (is_exact && ((expr->kind == EX_CAST && is_wide(expr->arg[0]->type)) || expr->op == OP_NEG)) {
        add_expr(arena, sum, expr->arg[0], expr->op == OP_NEG ? -sign : sign);
    } else if (is_exact && (expr->op == OP_ADD || expr->op == OP_SUB)) {
        add_expr(arena, sum, expr->arg[0], sign);
        add_expr(arena, sum, expr->arg[1], expr->op == OP_SUB ? -sign : sign);
    } else if (!is_exact || expr->op != OP_MUL || !add_product(arena, sum, expr, sign)) {
        add_monomial(arena, sum, (Monomial){1, 1, {expr}}, sign);
    }
}

GPtrArray *polynomial_of(Arena *arena, Expr *expr)
{
    GPtrArray *sum = arena_list(arena);
    add_expr(arena, sum, expr, 1);
    return sum;
}

Expr *monomial_value(Arena *arena, const Monomial *monomial)
{
    Expr *value = expr_int(arena, TYPE_I64, monomial->coefficient);
    for (int i = 0; i < monomial->count; i++)
        value = expr_binary(arena, OP_MUL, TYPE_I64, expr_cast(arena, TYPE_I64, monomial->factors[i]), value);
    return value;
}

Expr *simplified(Arena *arena, Expr *expr)
{
    const GPtrArray *polynomial = polynomial_of(arena, expr);
    Expr *sum = expr_int(arena, TYPE_I64, 0);
    FOR_ITEMS (const Monomial, monomial, polynomial)
        sum = expr_binary(arena, OP_ADD, TYPE_I64, monomial_value(arena, monomial), sum);
    return sum;
}

bool differ_by_constant(Expr *a, Expr *b, int64_t *difference)
{
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *sum = polynomial_of(arena, a);
    add_expr(arena, sum, b, -1);
    *difference = sum->len ? ((Monomial *)sum->pdata[0])->coefficient : 0;
    return degree_of(sum) == 0;
}

bool same_value(Expr *a, Expr *b)
{
    int64_t difference;
    if (type_is_floating(a->type) || type_is_floating(b->type))
        return same_node(a, b);
    return expr_equal(a, b) || (differ_by_constant(a, b, &difference) && difference == 0);
}

/* Also adds up the multiples of `var`; `stride` is 0 unless they are all constant. */
static bool find_stride(Expr *expr, const Var *var, int64_t *stride)
{
    g_autoptr(Arena) arena = arena_new();
    const GPtrArray *polynomial = polynomial_of(arena, expr);
    int terms = 0;
    *stride = 0;
    FOR_ITEMS (const Monomial, monomial, polynomial) {
        int uses = 0;
        for (int i = 0; i < monomial->count; i++)
            if (expr_uses(monomial->factors[i], var) && (monomial->factors[i]->kind != EX_VAR || uses++))
                return false;
        if (uses)
            *stride = monomial->count == 1 && !terms ? monomial->coefficient : 0;
        terms += uses;
    }
    return true;
}

bool is_linear_in(Expr *expr, const Var *var)
{
    int64_t stride;
    return find_stride(expr, var, &stride);
}

bool has_stride(Expr *expr, const Var *var, int64_t stride)
{
    int64_t found;
    return find_stride(expr, var, &found) && found == stride;
}

Expr *with_value(Arena *arena, Expr *expr, Var *var, Expr *value)
{
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(values, var, expr_cast(arena, var->type, value));
    return expr_substitute(arena, expr, values);
}

Expr *wide_sum(Arena *arena, Expr *expr, int64_t constant)
{
    return expr_binary(arena, OP_ADD, TYPE_I64, expr_cast(arena, TYPE_I64, expr),
                       expr_int(arena, TYPE_I64, constant));
}
