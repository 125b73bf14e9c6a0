/* Builds the model by substituting forwards. Where a variable's form goes stale, the variable stands for
   itself again, and so all assignments but those of counters are kept. */
#include "speculate/dense/model.h"

enum { LARGEST_FORM = 200, LONGEST_STRIDE = 1 << 20 };

typedef struct {
    Model *model;
    GHashTable *values; /* Var -> Expr; never of a real */
    GHashTable *chosen; /* Var: the positions that a search finds, and those that follow from them */
    bool fails;
} Builder;

bool step_is_store(const Step *step)
{
    return step->kind == ST_ASSIGN && step->target->kind == EX_LOAD;
}

bool step_holds(const Step *outer, const Step *inner)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner != NULL;
}

int step_depth(const Step *step)
{
    return step->parent ? step_depth(step->parent) + (step->parent->kind == ST_LOOP) : 0;
}

Expr *least_of(Arena *arena, const GPtrArray *values)
{
    Expr *least = NULL;
    FOR_ITEMS (Expr, value, values)
        least = least ? expr_select(arena, expr_binary(arena, OP_LT, TYPE_I32, value, least), value, least)
                      : value;
    return least;
}

bool has_real(const Expr *expr)
{
    return expr_find(expr, is_floating, NULL) != NULL;
}

static bool note_variable(const Expr *expr, void *vars)
{
    if (expr->kind == EX_VAR)
        list_add_once(vars, expr->var);
    return false;
}

GPtrArray *changing_variables(const Model *model, const Expr *expr)
{
    GPtrArray *vars = arena_list(model->arena);
    expr_find(expr, note_variable, vars);
    for (guint i = vars->len; i-- > 0;)
        if (!g_hash_table_contains(model->assigned, vars->pdata[i]))
            g_ptr_array_remove_index(vars, i);
    return vars;
}

static Expr *close_node(Expr *expr, void *context)
{
    const Builder *builder = context;
    if (expr->kind != EX_VAR)
        return expr;
    const Scalar *scalar = g_hash_table_lookup(builder->model->kernel->scalar_of, expr->var);
    Expr *value = g_hash_table_lookup(builder->values, expr->var);
    if (scalar && scalar->home)
        return expr_new(
            builder->model->arena,
            (Expr){.kind = EX_LOAD, .type = expr->type, .array = expr->var->name, .arg = {scalar->home}});
    return value ? value : expr;
}

static Expr *closed(Builder *builder, Expr *expr)
{
    return expr_map(builder->model->arena, expr, close_node, builder);
}

static gboolean rests_on_variable(void *key, void *value, void *var)
{
    return key == var || expr_uses(value, var);
}

static bool is_load_of_type(const Expr *expr, void *type)
{
    return expr->kind == EX_LOAD && type_size(expr->type) == type_size(*(Type *)type) &&
           (expr->type == TYPE_PTR) == (*(Type *)type == TYPE_PTR);
}

static gboolean rests_on_memory(G_GNUC_UNUSED void *key, void *value, void *type)
{
    return expr_find(value, is_load_of_type, type) != NULL;
}

static bool forget_effect(Stmt *stmt, void *values)
{
    if (stmt_assigned(stmt))
        g_hash_table_foreach_remove(values, rests_on_variable, stmt_assigned(stmt));
    else if (stmt_is_store(stmt) && !type_is_floating(stmt->target->type))
        g_hash_table_foreach_remove(values, rests_on_memory, &stmt->target->type);
    return false;
}

/* As `p = k + found`, where a search counts from its own start. Subscripts are simpler in p. */
static bool is_new_position(const Builder *builder, Expr *value)
{
    if (!type_is_integer(value->type) || !expr_uses_any(value, builder->chosen))
        return false;
    bool is_plain_sum = changing_variables(builder->model, value)->len == 2;
    FOR_ITEMS (const Monomial, monomial, polynomial_of(builder->model->arena, value))
        is_plain_sum &= !monomial->count || (monomial->count == 1 && monomial->coefficient == 1 &&
                                             monomial->factors[0]->kind == EX_VAR);
    return is_plain_sum || value->kind == EX_SELECT;
}

static bool note_chosen(Stmt *stmt, void *chosen)
{
    if (stmt->kind == ST_IF && has_real(stmt->value) && !stmts_find_kind(stmt->body, ST_LOOP))
        stmts_collect_assigned(stmt->body, chosen);
    return false;
}

static void remember(Builder *builder, Var *var, Expr *value)
{
    if (is_new_position(builder, value))
        g_hash_table_add(builder->chosen, var);
    else if (!has_real(value) && value->size <= LARGEST_FORM)
        g_hash_table_insert(builder->values, var, value);
}

static void build_assignment(Builder *builder, Stmt *stmt, Step *step)
{
    Var *var = stmt_assigned(stmt);
    step->target = var ? stmt->target : closed(builder, stmt->target);
    forget_effect(stmt, builder->values);
    if (var && !expr_uses(step->value, var))
        remember(builder, var, step->value);
    else if (!var && step->value->kind == EX_VAR && step->value->type == TYPE_PTR &&
             g_hash_table_contains(builder->model->assigned, step->value->var) &&
             !expr_has_kind(step->target->arg[0], EX_LOAD) && !expr_uses(step->target, step->value->var))
        remember(builder, step->value->var, step->target); /* the last third of an exchange of rows */
}

static Step *build_list(Builder *builder, const Stmt *list, const Stmt *increment, Step *parent);

GHashTable *copy_of_values(Arena *arena, GHashTable *table)
{
    GHashTable *copy = arena_table(arena, NULL, NULL);
    GHashTableIter at;
    g_hash_table_iter_init(&at, table);
    for (void *key, *value; g_hash_table_iter_next(&at, &key, &value);)
        g_hash_table_insert(copy, key, value);
    return copy;
}

static void build_branch(Builder *builder, Stmt *stmt, Step *step)
{
    Arena *arena = builder->model->arena;
    GHashTable *no = copy_of_values(arena, builder->values);
    g_autoptr(GHashTable) assigned = g_hash_table_new(NULL, NULL);
    stmt_collect_assigned(stmt, assigned);
    step->body = build_list(builder, stmt->body, NULL, step);
    GHashTable *yes = builder->values;
    builder->values = no;
    step->other = build_list(builder, stmt->other, NULL, step);
    no = builder->values;
    builder->values = arena_table(arena, NULL, NULL);
    bool test_lasts = !expr_uses_any(step->value, assigned) && !expr_has_kind(step->value, EX_LOAD);
    GHashTableIter at;
    g_hash_table_iter_init(&at, yes);
    for (void *var, *value; g_hash_table_iter_next(&at, &var, &value);) {
        Expr *other = g_hash_table_lookup(no, var);
        if (other && (test_lasts || expr_equal(value, other)))
            remember(builder, var,
                     expr_equal(value, other) ? value : expr_select(arena, step->value, value, other));
    }
}

static Expr *without_casts(Expr *expr)
{
    while (expr->kind == EX_CAST && type_is_integer(expr->arg[0]->type) && type_size(expr->type) >= 4)
        expr = expr->arg[0];
    return expr;
}

static void add_bound(Arena *arena, Step *loop, Expr *bound, int64_t shift)
{
    Expr *choice = without_casts(bound), *test = choice->kind == EX_SELECT ? choice->arg[0] : NULL;
    int less = test && (test->op == OP_GT || test->op == OP_GE);
    if (test && test->op >= OP_LT && test->op <= OP_GE && same_value(test->arg[less], choice->arg[1]) &&
        same_value(test->arg[!less], choice->arg[2])) {
        add_bound(arena, loop, choice->arg[1], shift);
        add_bound(arena, loop, choice->arg[2], shift);
    } else {
        g_ptr_array_add(loop->bounds, wide_sum(arena, bound, shift));
    }
}

/* Splits the test for going on into comparisons of one counter with its bounds. */
static bool add_bounds(Builder *builder, Step *loop, Expr *test, bool holds, GHashTable *assigned)
{
    if (test->op == OP_NOT)
        return add_bounds(builder, loop, test->arg[0], !holds, assigned);
    if (holds && test->kind == EX_SELECT && test->arg[2]->kind == EX_INT && !test->arg[2]->value)
        return !expr_has_kind(test->arg[1], EX_LOAD) &&
               add_bounds(builder, loop, test->arg[0], true, assigned) &&
               add_bounds(builder, loop, test->arg[1], true, assigned);
    if (!op_compares(test->op) || !type_is_integer(test->arg[0]->type))
        return false;
    int side = !expr_uses_any(test->arg[0], assigned);
    Op op = side ? op_mirrored(test->op) : test->op;
    op = holds ? op : op_negated(op);
    Expr *counter = without_casts(test->arg[side]), *bound = closed(builder, test->arg[!side]);
    int64_t lead = counter->op == OP_ADD && counter->arg[1]->kind == EX_INT ? counter->arg[1]->value : 0;
    counter = lead > 0 ? without_casts(counter->arg[0]) : counter;
    if (counter->kind != EX_VAR || type_size(counter->type) < 4 || !type_is_integer(counter->type) ||
        (loop->target && loop->target->var != counter->var) || expr_uses_any(bound, assigned) ||
        has_real(bound))
        return false;
    loop->target = counter;
    add_bound(builder->model->arena, loop, bound, (op == OP_LE) - lead);
    return op == OP_LT || op == OP_LE;
}

typedef struct {
    const Var *var;
    int count;
} Tally;

static bool count_assignment(Stmt *stmt, void *context)
{
    Tally *tally = context;
    tally->count += stmt_assigned(stmt) == tally->var;
    return false;
}

/* What `stmt` adds to a variable that nothing else in the body changes, or null. */
static Expr *increment_of(Builder *builder, const Stmt *body, const Stmt *stmt, GHashTable *assigned)
{
    Tally tally = {stmt_assigned(stmt)};
    if (!tally.var || stmt->value->op != OP_ADD || stmt->value->arg[0]->kind != EX_VAR ||
        stmt->value->arg[0]->var != tally.var || has_real(stmt->value))
        return NULL;
    stmts_find(body, count_assignment, &tally);
    Expr *increment = closed(builder, stmt->value->arg[1]);
    return tally.count == 1 && !expr_uses_any(increment, assigned) && !expr_has_kind(increment, EX_LOAD)
               ? increment
               : NULL;
}

/* Pointers and offsets that move along with the counter. */
static void remember_followers(Builder *builder, const Stmt *body, const Step *loop, GHashTable *entry,
                               GHashTable *assigned)
{
    Arena *arena = builder->model->arena;
    bool keeps_memory = true;
    FOR_ITEMS (const Stmt, stmt, builder->model->kernel->statements)
        keeps_memory &= !stmt_is_store(stmt) || type_is_floating(stmt->target->type);
    Expr *done = expr_binary(arena, OP_SUB, TYPE_I64, wide_sum(arena, loop->target, 0),
                             wide_sum(arena, loop->value, 0));
    FOR_STMTS (stmt, body) {
        Expr *increment = increment_of(builder, body, stmt, assigned);
        Expr *start = increment ? g_hash_table_lookup(entry, stmt->target->var) : NULL;
        if (!start || stmt->target->var == loop->target->var || loop->stride != 1 ||
            expr_uses_any(start, assigned) ||
            (!keeps_memory && (expr_has_kind(start, EX_LOAD) || expr_has_kind(done, EX_LOAD))))
            continue;
        Expr *distance = expr_binary(arena, OP_MUL, TYPE_I64, done, wide_sum(arena, increment, 0));
        remember(builder, stmt->target->var,
                 expr_binary(arena, OP_ADD, start->type, start,
                             start->type == TYPE_PTR ? distance : expr_cast(arena, start->type, distance)));
    }
}

/* The counter's own step, which must come after all that could tell the difference but closed forms. */
static const Stmt *find_increment(Builder *builder, const Stmt *body, Step *loop, GHashTable *assigned)
{
    FOR_STMTS (stmt, body) {
        const Expr *increment =
            stmt_assigned(stmt) == loop->target->var ? increment_of(builder, body, stmt, assigned) : NULL;
        if (increment && increment->kind == EX_INT && increment->value > 0 &&
            increment->value < LONGEST_STRIDE) {
            loop->stride = increment->value;
            return stmt;
        }
    }
    return NULL;
}

static bool build_loop(Builder *builder, Stmt *stmt, Step *loop)
{
    Arena *arena = builder->model->arena;
    const Stmt *exit = stmt->body;
    if (!exit || exit->kind != ST_IF || exit->other || !exit->body || exit->body->kind != ST_BREAK)
        return false;
    g_autoptr(GHashTable) assigned = g_hash_table_new(NULL, NULL);
    stmts_collect_assigned(stmt->body, assigned);
    GHashTable *entry = copy_of_values(arena, builder->values);
    stmts_find(stmt->body, forget_effect, builder->values);
    loop->bounds = arena_list(arena);
    if (!add_bounds(builder, loop, exit->value, false, assigned))
        return false;
    loop->value = g_hash_table_lookup(entry, loop->target->var);
    const Stmt *increment = find_increment(builder, stmt->body, loop, assigned);
    if (!loop->value || !increment || expr_uses_any(loop->value, assigned))
        return false;
    remember_followers(builder, stmt->body, loop, entry, assigned);
    loop->body = build_list(builder, exit->next, increment, loop);
    stmts_find(stmt->body, forget_effect, builder->values);
    return true;
}

static Step **build_statement(Builder *builder, Stmt *stmt, Step *parent, Step **link)
{
    if (stmt->kind == ST_LOOP)
        FOR_STMTS (first, stmt->other)
            link = build_statement(builder, first, parent, link);
    Step *step = *link =
        NEW(builder->model->arena, Step, stmt->kind, parent, .value = closed(builder, stmt->value));
    g_ptr_array_add(builder->model->steps, step);
    if (stmt->kind == ST_ASSIGN)
        build_assignment(builder, stmt, step);
    else if (stmt->kind == ST_IF)
        build_branch(builder, stmt, step);
    else
        builder->fails |= stmt->kind != ST_LOOP || !build_loop(builder, stmt, step);
    return &step->next;
}

/* What follows the counter's step may only move other variables along. */
static Step *build_list(Builder *builder, const Stmt *list, const Stmt *increment, Step *parent)
{
    Step *first = NULL, **link = &first;
    bool has_stepped = false;
    FOR_STMTS (stmt, list) {
        builder->fails |= has_stepped && (!stmt_assigned(stmt) || stmt_reads(stmt, increment->target->var));
        has_stepped |= stmt == increment;
        if (stmt != increment && !builder->fails)
            link = build_statement(builder, stmt, parent, link);
    }
    return first;
}

Model *model_of(Kernel *kernel, const Stmt *loop)
{
    Arena *arena = kernel->arena;
    Model *model = NEW(arena, Model, arena, kernel, .steps = arena_list(arena),
                       .assigned = arena_table(arena, NULL, NULL));
    Builder builder = {model, arena_table(arena, NULL, NULL), arena_table(arena, NULL, NULL)};
    stmts_find(loop, note_chosen, builder.chosen);
    FOR_ITEMS (const Scalar, scalar, kernel->scalars)
        if (scalar->home && (scalar->is_written || expr_has_kind(scalar->home, EX_LOAD)))
            return NULL;
    stmt_collect_assigned(loop, model->assigned);
    build_statement(&builder, (Stmt *)loop, NULL, &model->first);
    FOR_STEPS(step, model->first)
    model->loop = step;
    return builder.fails ? NULL : model;
}
