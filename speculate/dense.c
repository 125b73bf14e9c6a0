/* Plans a dense nest: finds what it computes, and the part of it that must still be replayed. */
#include "speculate/dense.h"

#include <string.h>

static bool is_unusual(const Stmt *stmt, GHashTable *assigned)
{
    if (stmt->kind == ST_ASSIGN)
        return stmt_is_store(stmt) && !expr_uses_any(stmt->target, assigned);
    return stmt->kind != ST_IF && stmt->kind != ST_LOOP && stmt->kind != ST_LABEL;
}

/* An arm that leaves the nest, calls out of it or stores a status becomes this assignment, which a match must
   show not to run. */
static Stmt *mark_exits(Arena *arena, Stmt *list, bool is_loop_body, Var *leaves, GHashTable *assigned)
{
    FOR_STMTS (stmt, list) {
        if (!is_loop_body && is_unusual(stmt, assigned))
            return NEW(arena, Stmt, .kind = ST_ASSIGN, .target = expr_var(arena, leaves),
                       .value = expr_int(arena, TYPE_I32, 1), .span = stmt->span);
        if (is_loop_body && stmt == list && stmt->kind == ST_IF)
            continue;
        stmt->body = mark_exits(arena, stmt->body, stmt->kind == ST_LOOP, leaves, assigned);
        stmt->other = mark_exits(arena, stmt->other, stmt->kind == ST_LOOP, leaves, assigned);
    }
    return list;
}

Expr *index_value(const Dense *dense, int index)
{
    return expr_var(dense->model->arena, dense->index[index]);
}

Expr *with_indices(const Dense *dense, Expr *expr, Expr *i, Expr *j)
{
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(values, dense->index[INDEX_I], i);
    g_hash_table_insert(values, dense->index[INDEX_J], j);
    return expr_substitute(dense->model->arena, expr, values);
}

void add_footprint(Dense *dense, Expr *place, int class)
{
    FOR_ITEMS (const Footprint, known, dense->footprints)
        if (same_value(known->place, place))
            return;
    g_ptr_array_add(dense->footprints, NEW(dense->model->arena, Footprint, place, class));
}

static bool note_input(const Expr *expr, void *dense)
{
    if (expr->kind == EX_LOAD)
        add_footprint(dense, (Expr *)expr, __splift_input_line);
    return false;
}

void add_inputs(Dense *dense, const Expr *expr)
{
    expr_find(expr, note_input, dense);
}

static bool note_fixed_load(const Expr *expr, void *context)
{
    Dense *dense = context;
    return !expr_uses_any(expr, dense->model->assigned) && note_input(expr, dense);
}

void add_fixed_inputs(Dense *dense)
{
    FOR_ITEMS (const Step, step, dense->model->steps) {
        expr_find(step->value, note_fixed_load, dense);
        expr_find(step->target, note_fixed_load, dense);
        if (step->bounds)
            expr_find(least_of(dense->model->arena, step->bounds), note_fixed_load, dense);
    }
}

/* Leaves out the arms of choices. */
static bool always_meets(const Expr *expr, ExprTest *test, const void *context)
{
    bool meets = expr && test(expr, (void *)context);
    for (int i = 0; expr && !meets && i < (expr->kind == EX_SELECT ? 1 : MAX_OPERANDS); i++)
        meets = always_meets(expr->arg[i], test, context);
    return meets;
}

static bool is_same(const Expr *expr, void *other)
{
    return expr->kind == ((Expr *)other)->kind && same_value((Expr *)expr, other);
}

static bool may_fault(const Expr *expr, void *context)
{
    const Dense *dense = context;
    if (expr->kind != EX_LOAD && !may_trap(expr, NULL))
        return false;
    FOR_ITEMS (const Scalar, scalar, dense->model->kernel->scalars)
        if (expr->kind == EX_LOAD && expr->arg[0] == scalar->home)
            return false;
    FOR_ITEMS (const Expr, certain, dense->certain)
        if (always_meets(certain, is_same, expr))
            return false;
    return true;
}

static bool has_risky_address(const Expr *expr, void *dense)
{
    return expr->kind == EX_LOAD && always_meets(expr->arg[0], may_fault, dense);
}

/* The test for overlap works out every address, also that of `w->v[i]` in `w ? w->v[i] : 1`. */
bool can_locate(const Dense *dense, const Expr *expr)
{
    return !expr_find(expr, has_risky_address, (Dense *)dense);
}

static bool is_real_load(const Expr *expr, G_GNUC_UNUSED void *context)
{
    return expr->kind == EX_LOAD && type_is_floating(expr->type);
}

static bool may_run(const Step *step)
{
    for (; step->parent; step = step->parent) {
        unsigned arm = TAKES_OTHER;
        FOR_STEPS(sibling, step->parent->body)
        arm = sibling == step ? TAKES_BODY : arm;
        if (step->parent->outcomes && !(step->parent->outcomes & arm))
            return false;
    }
    return true;
}

static void need(Step *step, GHashTable *vars)
{
    for (; step && !step->is_needed; step = step->parent) {
        step->is_needed = true;
        if (step->outcomes == TAKES_BODY || step->outcomes == TAKES_OTHER)
            continue;
        expr_collect_vars(step->value, vars);
        if (step_is_store(step))
            expr_collect_vars(step->target, vars);
        for (guint i = 0; step->bounds && i < step->bounds->len; i++)
            expr_collect_vars(step->bounds->pdata[i], vars);
    }
}

/* What the kernel does not do is replayed: stores of integers and pointers, and the variables that outlive
   the loop. */
static void slice_replay(const Model *model)
{
    g_autoptr(GHashTable) vars = g_hash_table_new(NULL, NULL);
    FOR_ITEMS (const Scalar, scalar, model->kernel->scalars)
        if (scalar->is_returned)
            g_hash_table_add(vars, scalar->var);
    for (guint before = G_MAXUINT; before != g_hash_table_size(vars);) {
        before = g_hash_table_size(vars);
        FOR_ITEMS (Step, step, model->steps) {
            bool matters =
                step->target && (step_is_store(step) ? !type_is_floating(step->target->type)
                                                     : g_hash_table_contains(vars, step->target->var));
            if (matters && may_run(step))
                need(step, vars);
        }
    }
}

/* A product's last sum can be made again from its factors. The values that an elimination's matrix had along
   the way are gone. */
static bool can_replay(const Dense *dense)
{
    bool reads_reals = false, stands_alone = dense->finish;
    FOR_ITEMS (const Step, step, dense->model->steps) {
        if (!step->is_needed || step->outcomes == TAKES_BODY || step->outcomes == TAKES_OTHER)
            continue;
        reads_reals |= expr_find(step->value, is_real_load, NULL) != NULL;
        stands_alone &= step->stands_alone || (step->kind == ST_LOOP && step->stride == 1);
    }
    for (int index = INDEX_I; index <= INDEX_J; index++)
        if (stands_alone && dense->outputs[index])
            dense->outputs[index]->skips_to_last = true;
    return stands_alone || !reads_reals;
}

static bool assigns(Stmt *stmt, void *var)
{
    return stmt_assigned(stmt) == var;
}

static int compare_classes(const void *first, const void *second)
{
    return (*(Footprint *const *)first)->class - (*(Footprint *const *)second)->class;
}

static Var *new_variable(Arena *arena, const char *name, Type type)
{
    return NEW(arena, Var, .name = name, .type = type);
}

Dense *dense_new(Kernel *kernel, const Stmt *loop)
{
    Arena *arena = kernel->arena;
    Dense *dense = kernel->dense =
        NEW(arena, Dense,
            .index = {new_variable(arena, "i", TYPE_I64), new_variable(arena, "j", TYPE_I64),
                      new_variable(arena, "k", TYPE_I64)},
            .footprints = arena_list(arena), .certain = arena_list(arena), .conditions = arena_list(arena),
            .sizes = arena_list(arena), .thresholds = arena_list(arena));
    return !kernel->refusal && classify_scalars(kernel) && (dense->model = model_of(kernel, loop)) ? dense
                                                                                                   : NULL;
}

bool dense_complete(Dense *dense)
{
    g_ptr_array_sort(dense->footprints, compare_classes);
    slice_replay(dense->model);
    return can_replay(dense);
}

Kernel *dense_kernel(Arena *arena, const Idiom *idiom)
{
    static const char *const concepts[] = {"GEMV", "GEMM", "SYRK", "LU_DENSE", NULL};
    if (!g_strv_contains(concepts, idiom->concept->name))
        return NULL;
    Var *leaves = new_variable(arena, "%leaves", TYPE_I32);
    Stmt *loop = stmt_copy(arena, idiom->loop, NULL, NULL);
    g_autoptr(GHashTable) assigned = g_hash_table_new(NULL, NULL);
    stmts_collect_assigned(loop, assigned);
    mark_exits(arena, loop, false, leaves, assigned);
    Kernel *kernel = kernel_new(arena, idiom->function, loop);
    Dense *dense = dense_new(kernel, loop);
    if (!dense)
        return NULL;
    FOR_ITEMS (Step, step, dense->model->steps)
        if (step->kind == ST_ASSIGN && step->target->var == leaves)
            step->kind = ST_RETURN;
    dense->options = stmts_find(loop, assigns, leaves) ? __splift_may_leave : 0;
    bool matches = strcmp(idiom->concept->name, "LU_DENSE") == 0 ? match_elimination(dense)
                                                                 : !dense->options && match_product(dense);
    return matches && dense_complete(dense) ? kernel : NULL;
}

void describe_dense(Plan *plan)
{
    Kernel *kernel = plan->kernel;
    Arena *arena = kernel->arena;
    Test *test = NEW(arena, Test, "disjoint", arena_list(arena), plan->idiom->loop->span, arena_list(arena));
    FOR_ITEMS (const Footprint, footprint, kernel->dense->footprints)
        if (footprint->place->array)
            list_add_once(test->arrays, g_intern_string(footprint->place->array));
    g_ptr_array_add(plan->tests, test);
    g_ptr_array_set_size(kernel->accesses, 0);
    kernel->real = kernel->dense->real;
    kernel->dense->needs_no_fusion = kernel->may_fuse && kernel->dense->options & __splift_may_leave;
    kernel->may_fuse &= !kernel->dense->needs_no_fusion;
    plan->execution = kernel->dense->split ? "by independent clusters, each in its order"
                      : kernel->dense->options & __splift_eliminates
                          ? "as a blocked elimination, with each element's updates in their order"
                          : "as a tiled product, with sums in their order";
}
