/* A maximum or a minimum that a loop keeps beside other work. It is handled as a sum whose terms are the
   extremes of runs of iterations. */
#include "recognizer/libc.h"
#include "speculate/kernel.h"

#include <string.h>

static bool is_call_of(const Expr *expr, const char *family)
{
    return expr->kind == EX_MATH && strcmp(libc_math_family(expr->text), family) == 0;
}

bool is_fmax_or_fmin(const Expr *expr, G_GNUC_UNUSED void *context)
{
    return is_call_of(expr, "fmax") || is_call_of(expr, "fmin");
}

Expr *in_own_precision(Expr *expr, void *arena)
{
    if (expr->kind == EX_CAST && expr->type == TYPE_F32 && expr_is_widened(expr->arg[0]))
        return expr->arg[0]->arg[0];
    bool chooses = expr->kind == EX_SELECT;
    if (!chooses && !op_compares(expr->op) && !is_call_of(expr, "fabs") && !is_fmax_or_fmin(expr, NULL))
        return expr;
    Expr narrow = *expr;
    for (int i = chooses; i < MAX_OPERANDS && expr->arg[i]; i++) {
        if (!expr_is_widened(expr->arg[i]))
            return expr;
        narrow.arg[i] = expr->arg[i]->arg[0];
    }
    if (op_compares(expr->op))
        return expr_new(arena, narrow);
    narrow.type = TYPE_F32;
    narrow.text = chooses ? NULL : g_intern_string(arena_printf(arena, "%sf", expr->text));
    return expr_cast(arena, TYPE_F64, expr_new(arena, narrow));
}

static bool is_other_than_zero(const Expr *closed)
{
    return closed->kind == EX_CAST
               ? closed->type >= closed->arg[0]->type && is_other_than_zero(closed->arg[0])
           : closed->op == OP_NEG    ? is_other_than_zero(closed->arg[0])
           : closed->kind == EX_REAL ? (float)g_ascii_strtod(closed->text, NULL) > 0
                                     : closed->kind == EX_INT && closed->value;
}

/* Its sign is positive, unless it is a NaN. */
static bool is_positive(const Expr *closed)
{
    if (closed->kind == EX_REAL || closed->kind == EX_INT)
        return closed->kind == EX_REAL || closed->value >= 0;
    if (is_call_of(closed, "fabs") || is_call_of(closed, "hypot") || is_call_of(closed, "exp") ||
        (closed->op == OP_MUL && expr_equal(closed->arg[0], closed->arg[1])))
        return true;
    bool keeps_sign = closed->kind == EX_CAST || closed->op == OP_ADD || closed->op == OP_MUL ||
                      closed->op == OP_DIV || is_call_of(closed, "sqrt") || is_fmax_or_fmin(closed, NULL);
    for (int i = 0; i < MAX_OPERANDS && closed->arg[i]; i++)
        keeps_sign = keeps_sign && type_is_floating(closed->type) && is_positive(closed->arg[i]);
    return keeps_sign;
}

static bool may_meet_two_zeros(const Expr *closed, G_GNUC_UNUSED void *context)
{
    return is_fmax_or_fmin(closed, NULL) && !is_other_than_zero(closed->arg[0]) &&
           !is_other_than_zero(closed->arg[1]) &&
           !(is_positive(closed->arg[0]) && is_positive(closed->arg[1]));
}

/* Compilers may swap the operands of fmax and fmin, which decides the sign of a zero. */
bool zeros_keep_their_signs(Kernel *kernel)
{
    FOR_ITEMS (const Stmt, stmt, kernel->statements) {
        const Expr *call = stmt_find_read(stmt, is_fmax_or_fmin, NULL),
                   *closed = facts_of(kernel, stmt)->closed;
        const Scalar *scalar = stmt_assigned(stmt) ? scalar_of(kernel, stmt_assigned(stmt)) : NULL;
        if (scalar && scalar->is_kept_by_libm)
            closed = closed->arg[scalar->key == stmt->value->arg[1]];
        if (call &&
            (expr_find(closed, may_meet_two_zeros, NULL) || expr_find(stmt->target, is_fmax_or_fmin, NULL)))
            return refuse(kernel, stmt->span, "the result of %s for two zeros is the compiler's choice",
                          call->text);
    }
    return true;
}

/* `var = fmax(var, key)`. A positive key ties only with its like, if `var` does not start as a negative zero.
 */
static bool is_kept_by_libm(const Kernel *kernel, Scalar *scalar, const Stmt *assignment)
{
    const Expr *call = assignment->value;
    if (!is_fmax_or_fmin(call, NULL))
        return false;
    int side = expr_equal(call->arg[0], assignment->target);
    if (!expr_equal(call->arg[!side], assignment->target) ||
        !is_positive(facts_of(kernel, assignment)->closed->arg[side]))
        return false;
    scalar->key = call->arg[side];
    scalar->extreme = is_call_of(call, "fmax") ? __splift_maximum : __splift_minimum;
    scalar->is_kept_by_libm = true;
    return true;
}

/* `if (key > var) var = key`, with any of the four comparisons, perhaps negated. */
static bool is_kept_by_test(const Kernel *kernel, Scalar *scalar, const Stmt *branch, int *manner)
{
    if (!branch || branch->kind != ST_IF || branch->other || branch->body->next)
        return false;
    const Expr *test = branch->value;
    bool is_negated = false;
    test = expr_without_nots(test, &is_negated);
    if (test->op < OP_LT || test->op > OP_GE || stmt_assigned(branch->body) != scalar->var)
        return false;
    int side = expr_equal(test->arg[0], branch->body->target);
    Op op = is_negated ? op_negated(test->op) : test->op;
    op = side ? op_mirrored(op) : op;
    scalar->key = branch->body->value;
    scalar->extreme = op == OP_GT || op == OP_GE ? __splift_maximum : __splift_minimum;
    *manner =
        (op == OP_GE || op == OP_LE ? __splift_takes_equals : 0) | (is_negated ? __splift_takes_nans : 0);
    return expr_equal(test->arg[!side], branch->body->target) && expr_equal(test->arg[side], scalar->key) &&
           (!is_negated || facts_of(kernel, branch)->is_certain);
}

/* All of a loop's extremes must treat ties and NaNs alike. */
static bool agrees_with_others(const Kernel *kernel, int manner)
{
    FOR_ITEMS (const Scalar, other, kernel->scalars)
        if (other->extreme)
            return (kernel->traits & (__splift_takes_equals | __splift_takes_nans)) == manner;
    return true;
}

bool make_extreme(Kernel *kernel, Scalar *scalar)
{
    Stmt *assignment = scalar->assignments->pdata[0];
    Scalar trial = *scalar;
    int manner = 0;
    const Stmt *reader =
        is_kept_by_libm(kernel, &trial, assignment) ? assignment : facts_of(kernel, assignment)->parent;
    bool is_kept = reader == assignment || is_kept_by_test(kernel, &trial, reader, &manner);
    FOR_ITEMS (const Stmt, stmt, kernel->statements)
        is_kept &= stmt == reader || !stmt_reads(stmt, scalar->var);
    if (!is_kept || expr_uses(trial.key, scalar->var) || scalar->assignments->len > 1 ||
        kernel->sum_count == __splift_max_sums || !agrees_with_others(kernel, manner) ||
        (scalar->var->type != TYPE_F32 && scalar->var->type != TYPE_F64))
        return false;
    facts_of(kernel, assignment)->addends = arena_list(kernel->arena);
    *scalar = trial;
    scalar->role = SCALAR_SUM;
    kernel->sum_count++;
    kernel->traits |= manner;
    kernel->term_count = MAX(kernel->term_count, manner & __splift_takes_nans ? 2 : 1);
    return true;
}
