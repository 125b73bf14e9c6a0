/* What a dense nest touches, for the test that its arrays do not overlap. */
#include "speculate/dense/dense.h"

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
