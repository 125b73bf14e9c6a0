/* Expresses every value of the body in the values that the loop starts with. */
#include "speculate/kernel.h"

/* A larger closed form is given up, and stands as an unknown. */
enum { LARGEST_FORM = 150 };

typedef struct {
    Kernel *kernel;
    GHashTable *values;
    bool records;
    Expr *exit_test;
} Walk;

bool is_invariant(const Kernel *kernel, const Expr *closed)
{
    return !expr_uses_any(closed, kernel->varying);
}

static bool is_unknown(const Expr *expr, void *context)
{
    const Kernel *kernel = context;
    return expr->kind == EX_VAR && expr->var != kernel->iteration &&
           g_hash_table_contains(kernel->varying, expr->var);
}

bool is_known(const Kernel *kernel, const Expr *closed)
{
    return !expr_find(closed, is_unknown, (void *)kernel);
}

bool is_affine(const Kernel *kernel, const Expr *closed)
{
    if (is_invariant(kernel, closed))
        return true;
    if (type_is_floating(closed->type) || closed->type == TYPE_BOOL)
        return false;
    if (closed->kind == EX_VAR)
        return closed->var == kernel->iteration;
    if (closed->kind == EX_CAST || closed->op == OP_NEG)
        return is_affine(kernel, closed->arg[0]);
    bool scales = (closed->op == OP_MUL && is_invariant(kernel, closed->arg[0])) ||
                  ((closed->op == OP_MUL || closed->op == OP_SHL) && is_invariant(kernel, closed->arg[1]));
    return (scales || closed->op == OP_ADD || closed->op == OP_SUB) && is_affine(kernel, closed->arg[0]) &&
           is_affine(kernel, closed->arg[1]);
}

static Expr *pointer_base(Expr *pointer)
{
    while (pointer->op == OP_ADD)
        pointer = pointer->arg[0];
    return pointer;
}

/* Some value, or some displacement of `base`. */
static Expr *unknown(Kernel *kernel, Type type, Expr *base)
{
    Var *var = NEW(kernel->arena, Var, .name = "%unknown", .type = base ? TYPE_I64 : type);
    g_hash_table_add(kernel->varying, var);
    Expr *value = expr_var(kernel->arena, var);
    return base ? expr_binary(kernel->arena, OP_ADD, TYPE_PTR, base, value) : value;
}

static Expr *value_of(const Walk *walk, Var *var)
{
    Expr *value = g_hash_table_lookup(walk->values, var);
    return value ? value : expr_var(walk->kernel->arena, var);
}

static void set_value(Walk *walk, Var *var, Expr *value)
{
    if (value->size > LARGEST_FORM) {
        bool keeps_base = var->type == TYPE_PTR && pointer_base(value)->size < LARGEST_FORM / 2;
        value = unknown(walk->kernel, var->type, keeps_base ? pointer_base(value) : NULL);
    }
    g_hash_table_insert(walk->values, var, value);
}

Access *add_access(Kernel *kernel, Expr *address, Type type, const char *name, Span where)
{
    FOR_ITEMS (Access, known, kernel->accesses)
        if (known->type == type && expr_equal(known->address, address))
            return known;
    Expr *base = pointer_base(address);
    Access *access = NEW(kernel->arena, Access, address, is_invariant(kernel, base) ? base : NULL, type,
                         .group = -1, .name = name, .where = where);
    access->flags = (access->base ? 0 : __splift_roams) | (is_invariant(kernel, address) ? __splift_cell : 0);
    g_ptr_array_add(kernel->accesses, access);
    return access;
}

/* Only a guess at what the user means by one array; the run-time test settles the rest. */
bool same_array(const Access *a, const Access *b)
{
    return a->type == b->type && a->field == b->field &&
           (a->base || b->base ? expr_equal(a->base, b->base) : a->name == b->name);
}

bool is_written_array(const Kernel *kernel, const Access *access)
{
    FOR_ITEMS (const Access, other, kernel->accesses)
        if (other->flags & __splift_writes && same_array(access, other))
            return !is_table(access);
    return false;
}

Access *access_of(const Kernel *kernel, const Stmt *stmt, const Expr *load)
{
    FOR_ITEMS (const Use, use, facts_of(kernel, stmt)->uses)
        if (use->load == load)
            return use->access;
    g_assert_not_reached();
}

static void record_use(Walk *walk, Stmt *stmt, const Expr *load, Expr *closed, bool writes)
{
    Kernel *kernel = walk->kernel;
    Facts *facts = facts_of(kernel, stmt);
    Var *local = local_at(kernel, closed->arg[0]);
    Access *access = local ? NEW(kernel->arena, Access, closed->arg[0], pointer_base(closed->arg[0]),
                                 load->type, .local = local, .group = -1, .name = load->array)
                           : add_access(kernel, closed->arg[0], load->type, load->array, load->span);
    Use *use = NEW(kernel->arena, Use, access, load, stmt, writes);
    access->flags |= (writes ? __splift_writes : 0) | (facts->is_certain ? __splift_certain : 0);
    g_ptr_array_add(facts->uses, use);
    g_hash_table_insert(kernel->use_of_closed, closed, use);
}

static Expr *close_over(Walk *walk, Stmt *stmt, Expr *expr, bool is_target)
{
    if (!expr->arg[0])
        return expr->kind == EX_VAR ? value_of(walk, expr->var) : expr;
    Expr copy = *expr;
    for (int i = 0; i < MAX_OPERANDS && expr->arg[i]; i++)
        copy.arg[i] = close_over(walk, stmt, expr->arg[i], false);
    Expr *closed = expr_new(walk->kernel->arena, copy);
    if (expr->kind == EX_LOAD && walk->records)
        record_use(walk, stmt, expr, closed, is_target);
    bool is_local = expr->kind == EX_LOAD && local_at(walk->kernel, closed->arg[0]);
    return is_local ? unknown(walk->kernel, expr->type, NULL) : closed;
}

static bool leaves_its_array(Stmt *stmt, void *var)
{
    return stmt_assigned(stmt) == var &&
           !(pointer_base(stmt->value)->kind == EX_VAR && pointer_base(stmt->value)->var == var);
}

/* A pointer that `body` only moves along stays in the array that it started in. */
static void forget_assigned(Walk *walk, const Stmt *body, const GPtrArray *vars)
{
    FOR_ITEMS (Var, var, vars) {
        bool stays = var->type == TYPE_PTR && !stmts_find(body, leaves_its_array, var);
        set_value(walk, var,
                  unknown(walk->kernel, var->type, stays ? pointer_base(value_of(walk, var)) : NULL));
    }
}

static bool note_assigned(Stmt *stmt, void *vars)
{
    if (stmt_assigned(stmt))
        list_add_once(vars, stmt_assigned(stmt));
    return false;
}

static GPtrArray *assigned_in(const Stmt *first, const Stmt *second)
{
    GPtrArray *vars = g_ptr_array_new();
    stmts_find(first, note_assigned, vars);
    stmts_find(second, note_assigned, vars);
    return vars;
}

static void walk_list(Walk *walk, Stmt *list);

static Expr *merged(Kernel *kernel, Expr *test, Expr *yes, Expr *no)
{
    if (expr_equal(yes, no))
        return yes;
    if (yes->type == TYPE_PTR && expr_equal(pointer_base(yes), pointer_base(no)) &&
        !is_invariant(kernel, test))
        return unknown(kernel, TYPE_PTR, pointer_base(yes));
    return expr_select(kernel->arena, test, yes, no);
}

static void walk_branch(Walk *walk, Stmt *branch, Expr *test)
{
    g_autoptr(GPtrArray) vars = assigned_in(branch->body, branch->other);
    g_autofree Expr **kept = g_new(Expr *, vars->len);
    for (guint i = 0; i < vars->len; i++)
        kept[i] = value_of(walk, vars->pdata[i]);
    walk_list(walk, branch->body);
    for (guint i = 0; i < vars->len; i++) {
        Expr *before = kept[i];
        kept[i] = value_of(walk, vars->pdata[i]);
        set_value(walk, vars->pdata[i], before);
    }
    walk_list(walk, branch->other);
    for (guint i = 0; i < vars->len; i++)
        set_value(walk, vars->pdata[i], merged(walk->kernel, test, kept[i], value_of(walk, vars->pdata[i])));
}

static void walk_list(Walk *walk, Stmt *list)
{
    FOR_STMTS (stmt, list) {
        Expr *value = stmt->value ? close_over(walk, stmt, stmt->value, false) : NULL;
        facts_of(walk->kernel, stmt)->closed = value;
        if (stmt == walk->kernel->exit) {
            walk->exit_test = value;
        } else if (stmt->kind == ST_IF) {
            walk_branch(walk, stmt, value);
        } else if (stmt->kind == ST_LOOP) {
            g_autoptr(GPtrArray) vars = assigned_in(stmt->body, NULL);
            walk_list(walk, stmt->other);
            forget_assigned(walk, stmt->body, vars);
            walk_list(walk, stmt->body);
            forget_assigned(walk, stmt->body, vars);
        } else if (stmt_is_store(stmt)) {
            close_over(walk, stmt, stmt->target, true);
        } else if (value) {
            set_value(walk, stmt->target->var,
                      is_taped(stmt) ? unknown(walk->kernel, value->type, NULL) : value);
        }
    }
}

/* `next` is `var` plus invariant steps, which are added into `step`. */
static bool adds_steps(const Kernel *kernel, const Var *var, Expr *next, Expr **step)
{
    if (next->kind == EX_VAR)
        return next->var == var;
    if (next->kind != EX_BINARY || (next->op != OP_ADD && next->op != OP_SUB) || next->type != var->type)
        return false;
    int side = next->op == OP_ADD && is_invariant(kernel, next->arg[0]) ? 0 : 1;
    if (!is_invariant(kernel, next->arg[side]) || expr_has_kind(next->arg[side], EX_SELECT))
        return false;
    *step = expr_binary(kernel->arena, next->op, TYPE_I64, *step,
                        expr_cast(kernel->arena, TYPE_I64, next->arg[side]));
    return adds_steps(kernel, var, next->arg[!side], step);
}

static void find_induction(Kernel *kernel, Var *var)
{
    Scalar *scalar = scalar_of(kernel, var);
    Expr *step = expr_int(kernel->arena, TYPE_I64, 0);
    bool counts = var->type == TYPE_PTR || (type_is_integer(var->type) && type_size(var->type) >= 4);
    scalar->role = SCALAR_PRIVATE;
    if (counts && adds_steps(kernel, var, g_hash_table_lookup(kernel->next, var), &step)) {
        scalar->role = SCALAR_INDUCTION;
        scalar->step = step;
    }
}

static Expr *induction_value(const Kernel *kernel, const Scalar *scalar)
{
    Arena *arena = kernel->arena;
    Expr *start = expr_var(arena, scalar->var),
         *distance = expr_binary(arena, OP_MUL, TYPE_I64, expr_var(arena, kernel->iteration), scalar->step);
    if (start->type == TYPE_PTR)
        return expr_binary(arena, OP_ADD, TYPE_PTR, start, distance);
    return expr_cast(arena, start->type,
                     expr_binary(arena, OP_ADD, TYPE_I64, expr_cast(arena, TYPE_I64, start), distance));
}

/* The first walk finds what one iteration does to each variable; the second knows the induction variables. */
void find_closed_forms(Kernel *kernel, Expr **exit_test)
{
    Stmt *body = kernel->loop->body;
    g_autoptr(GPtrArray) vars = assigned_in(body, NULL);
    FOR_ITEMS (Var, var, vars)
        g_hash_table_add(kernel->varying, var);
    walk_list(&(Walk){kernel, kernel->next, false, NULL}, body);
    FOR_ITEMS (Var, var, vars)
        find_induction(kernel, var);
    FOR_ITEMS (Var, var, vars)
        g_hash_table_remove(kernel->varying, var);
    g_hash_table_add(kernel->varying, kernel->iteration);
    Walk walk = {kernel, arena_table(kernel->arena, NULL, NULL), true, NULL};
    forget_assigned(&walk, body, vars);
    FOR_ITEMS (Var, var, vars)
        if (scalar_of(kernel, var)->role == SCALAR_INDUCTION)
            set_value(&walk, var, induction_value(kernel, scalar_of(kernel, var)));
    walk_list(&walk, body);
    *exit_test = walk.exit_test;
}
