/* The expressions that an elimination takes for its order. A test at run time shows that they are equal. */
#include "speculate/dense/lu.h"

enum { LARGEST_HINT = 40 };

typedef struct {
    const Model *model;
    GHashTable *values;
} History;

static bool note_earlier_value(Stmt *stmt, void *context)
{
    const History *history = context;
    Var *var = stmt->kind == ST_ASSIGN ? stmt_assigned(stmt) : NULL;
    if (stmt->span.begin >= history->model->kernel->loop->span.begin || !var || !type_is_integer(var->type))
        return false;
    Expr *value = expr_substitute(history->model->arena, stmt->value, history->values);
    if (value->size <= LARGEST_HINT && value->kind != EX_INT)
        g_hash_table_insert(history->values, var, value);
    else
        g_hash_table_remove(history->values, var);
    return false;
}

/* A guess from the text before the nest, as in `nm1 = n - 1`. The test at run time decides. */
static bool seem_to_differ_by_constant(const Model *model, Expr *a, Expr *b, int64_t *difference)
{
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    stmts_find(model->kernel->function->body, note_earlier_value, &(History){model, values});
    return differ_by_constant(expr_substitute(model->arena, a, values),
                              expr_substitute(model->arena, b, values), difference);
}

int note_size(Dense *dense, Expr *size)
{
    int64_t difference;
    FOR_ITEMS (Expr, known, dense->sizes)
        if (differ_by_constant(size, known, &difference) && ABS(difference) <= LARGEST_SHIFT)
            return (int)difference;
    if (dense->sizes->len &&
        seem_to_differ_by_constant(dense->model, size, dense->sizes->pdata[0], &difference) &&
        ABS(difference) <= LARGEST_SHIFT) {
        g_ptr_array_add(dense->sizes, wide_sum(dense->model->arena, size, -difference));
        return (int)difference;
    }
    g_ptr_array_add(dense->sizes, size);
    return 0;
}
