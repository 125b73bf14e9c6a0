/* A solve by columns that skips those whose unknown is zero. The packed kernel skips none. Taking such a
   column changes nothing unless a negative zero or a NaN turns up, for which the runtime looks. */
#include "speculate/product/product.h"
#include "speculate/product/sweep.h"

/* The `value` of `value != 0`, however that is spelt. */
Expr *tested_for_zero(Expr *test)
{
    bool is_negated = false;
    test = expr_without_nots(test, &is_negated);
    if (test->op == (is_negated ? OP_EQ : OP_NE) && (is_zero(test->arg[0]) || is_zero(test->arg[1])))
        test = test->arg[is_zero(test->arg[0])];
    else if (is_negated)
        return NULL;
    return expr_is_widened(test) ? test->arg[0] : test;
}

static bool leaves_trace(Kernel *kernel, const Stmt *stmt)
{
    const Scalar *scalar = stmt_assigned(stmt) ? scalar_of(kernel, stmt_assigned(stmt)) : NULL;
    return is_check(stmt) || stmt_find_read(stmt, may_trap, NULL) ||
           stmt_find_read(stmt, may_set_errno, NULL) ||
           (scalar && (scalar->role == SCALAR_RUNNING || scalar->late >= 0));
}

Stmt *guard_on_zero(Kernel *kernel)
{
    Stmt *guard = facts_of(kernel, kernel->core_first)->parent;
    if (!guard || guard->other || facts_of(kernel, guard)->parent || !tested_for_zero(guard->value) ||
        dependence_of(kernel, guard, guard->value) != ON_RESULTS || !only_counts(kernel, guard->next))
        return NULL;
    FOR_ITEMS (const Stmt, stmt, kernel->statements)
        if (leaves_trace(kernel, stmt))
            return NULL;
    return guard;
}
