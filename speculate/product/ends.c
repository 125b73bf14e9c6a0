/* Cuts out what runs before and after the packed kernel. */
#include "speculate/product/product.h"
#include "speculate/product/sweep.h"

#include <string.h>

/* A packed copy can keep one such value for each row. */
static bool take_as_constant(Kernel *kernel, const Access *matrix, Var *var)
{
    if (!kernel->row_constant && !facts_of(kernel, kernel->core_last)->parent &&
        is_row_constant(kernel, matrix, var))
        kernel->row_constant = var;
    return kernel->row_constant == var;
}

/* Outside the core, nothing may need what only the core's own walk would leave. */
static bool is_independent_of_core(Kernel *kernel, const Access *matrix, const Stmt *stmt)
{
    if (facts_of(kernel, stmt)->addends && is_before_core(kernel, stmt))
        return false;
    FOR_ITEMS (const Scalar, scalar, kernel->scalars) {
        bool is_walked = scalar->role == SCALAR_RUNNING;
        FOR_ITEMS (const Stmt, assignment, scalar->assignments)
            is_walked |= is_in_core(kernel, assignment) && !is_before_core(kernel, stmt) &&
                         scalar->var != stmt_assigned(kernel->accumulation);
        if (is_walked && stmt_reads(stmt, scalar->var) && !take_as_constant(kernel, matrix, scalar->var))
            return false;
    }
    return true;
}

static void keep(Slice *slice, const Stmt *stmt)
{
    g_hash_table_add(slice->statements, (void *)stmt);
    g_hash_table_add(slice->conditions, (void *)stmt);
}

/* `finish` repeats the assignments of `start` that it needs, which must not read what `start` has stored. */
static bool slice_around_core(Kernel *kernel)
{
    g_autoptr(GHashTable) needed = g_hash_table_new(NULL, NULL);
    bool start_stores = false, rereads_data = false;
    slicer_new(kernel, &kernel->start, 0);
    slicer_new(kernel, &kernel->finish, 0);
    for (guint i = kernel->statements->len; i-- > 0;) {
        const Stmt *stmt = kernel->statements->pdata[i];
        const Facts *facts = facts_of(kernel, stmt);
        bool is_before = is_before_core(kernel, stmt),
             is_needed = !is_before || facts->last >= facts_of(kernel, kernel->core_first)->position;
        if (is_in_core(kernel, stmt))
            continue;
        for (int inner = facts->position + 1; inner <= facts->last; inner++)
            is_needed |= slice_has(&kernel->finish, kernel->statements->pdata[inner]);
        if (is_before)
            keep(&kernel->start, stmt);
        start_stores |= is_before && stmt_is_store(stmt);
        if (stmt == kernel->exit || !(is_needed || g_hash_table_contains(needed, stmt_assigned(stmt))))
            continue;
        keep(&kernel->finish, stmt);
        expr_collect_vars(stmt->value, needed);
        expr_collect_vars(stmt_is_store(stmt) ? stmt->target : NULL, needed);
        FOR_ITEMS (const Use, use, facts->uses) {
            bool is_data = type_is_floating(use->access->type) || is_written_array(kernel, use->access);
            rereads_data |= is_before && is_data && !(use->access->flags & __splift_cell);
            use->access->flags |= is_before && !is_data ? __splift_strict : 0;
        }
    }
    return !(start_stores && rereads_data);
}

bool is_zero(const Expr *value)
{
    if (value->kind == EX_CAST)
        return is_zero(value->arg[0]);
    return value->kind == EX_INT
               ? value->value == 0
               : value->kind == EX_REAL && value->text[strspn(value->text, "0.fFlL")] == '\0';
}

/* Where `start` or `finish` only moves the sum, the kernel can do that itself. */
void find_trivial_ends(Kernel *kernel, Access *cell)
{
    const Expr *sum = kernel->accumulation->target;
    const Stmt *setting = NULL, *store = NULL;
    int before = 0, after = 0;
    FOR_ITEMS (const Stmt, stmt, kernel->statements) {
        bool sets_sum = stmt_is_store(stmt) ? access_of(kernel, stmt, stmt->target) == cell
                                            : stmt_assigned(stmt) && expr_equal(stmt->target, sum);
        if (is_in_core(kernel, stmt) || !(sets_sum || stmt_is_store(stmt) || facts_of(kernel, stmt)->addends))
            continue;
        *(is_before_core(kernel, stmt) ? &before : &after) += 1;
        setting = is_before_core(kernel, stmt) && sets_sum ? stmt : setting;
        store = is_before_core(kernel, stmt) ? store : stmt;
    }
    bool stores_sum = !cell && after == 1 && store && stmt_is_store(store) &&
                      facts_of(kernel, store)->is_certain && expr_equal(store->value, sum);
    Access *target = stores_sum ? access_of(kernel, store, store->target) : after == 0 ? cell : NULL;
    if (target && target->flags & __splift_affine) {
        target->flags |= __splift_target;
        kernel->traits |= __splift_ends_at_target | (cell && before == 0 ? __splift_starts_at_target : 0);
    }
    if (before == 1 && setting && facts_of(kernel, setting)->is_certain &&
        is_zero(facts_of(kernel, setting)->closed) &&
        (!cell ||
         (after == 0 && !is_written_array(kernel, facts_of(kernel, kernel->accumulation)->entry->operand))))
        kernel->traits |= __splift_starts_at_zero;
}

bool slice_ends(Kernel *kernel, const Access *matrix)
{
    FOR_ITEMS (const Stmt, stmt, kernel->statements)
        if (!is_in_core(kernel, stmt) && !is_independent_of_core(kernel, matrix, stmt))
            return false;
    return slice_around_core(kernel);
}

/* Before a scatter, `start` computes each row's operand, and tells whether a test on data skips any row. */
bool slice_before_scatter(Kernel *kernel, Expr *computed)
{
    Slicer *slicer = slicer_new(kernel, &kernel->start, 0);
    FOR_ITEMS (Stmt, stmt, kernel->statements) {
        if (stmt->kind != ST_IF || dependence_of(kernel, stmt, stmt->value) == ON_STRUCTURE)
            continue;
        if (facts_of(kernel, stmt)->in_inner_loop || stmt->other || !stmts_find_kind(stmt->body, ST_LOOP))
            return false;
        slice_decide(slicer, stmt);
    }
    if (computed) {
        if (!find_core(kernel))
            return false;
        FOR_ITEMS (const Stmt, stmt, kernel->statements)
            if ((facts_of(kernel, stmt)->entry && !is_in_core(kernel, stmt)) ||
                (stmt_assigned(stmt) == computed->var && !is_before_core(kernel, stmt)))
                return false;
        slice_compute(slicer, kernel->core_first, computed);
    }
    FOR_ITEMS (const Stmt, stmt, kernel->statements)
        if (slice_has(&kernel->start, stmt)
                ? stmt->kind == ST_LOOP ||
                      (stmt->value && dependence_of(kernel, stmt, stmt->value) == ON_RESULTS)
                : expr_find(stmt->value, may_set_errno, NULL) != NULL)
            return false;
    kernel->core_first = computed ? kernel->core_first : NULL;
    return !slice_needs_running(slicer);
}
