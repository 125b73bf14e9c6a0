/* Plans a dense nest: builds its model, and finds the kernel that computes the same. */
#include "speculate/dense/dense.h"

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
    return plan_replay(dense);
}

Kernel *dense_kernel(Arena *arena, const Idiom *idiom)
{
    const Form *form = idiom->form;
    if (form->depth < 2 || form->traits & DECIDES_ALONE || idiom->storage || idiom_operand(idiom, "col"))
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
    bool matches = form->traits & TOLERATES_WORKSPACE ? match_elimination(dense)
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
