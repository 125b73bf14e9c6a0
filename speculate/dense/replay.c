/* The part of a dense nest that its kernel does not do, and that is replayed after it. */
#include "speculate/dense/dense.h"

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

bool plan_replay(const Dense *dense)
{
    slice_replay(dense->model);
    return can_replay(dense);
}
