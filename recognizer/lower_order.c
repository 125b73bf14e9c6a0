/* C leaves the order of operands open, and compilers differ. The lowering picks one order, and marks the
   calls for which that may matter, so that they are expanded only where it does not. */
#include "recognizer/lower.h"

typedef struct {
    Stmt *call;
    const Expr *values;
    Stmt *first, *last; /* the statements of the other operands */
} Unordered;

typedef struct {
    Lowering *lowering;
    Unordered other;
} Noter;

Operands operands_begin(Lowering *lowering)
{
    return (Operands){lowering, lowering->block->last, lowering->block->last, NULL};
}

/* Like stmts_find, from `first` through `last`. */
static void visit_range(Stmt *first, const Stmt *last, StmtTest *visit, void *context)
{
    for (Stmt *stmt = first; stmt; stmt = stmt == last ? NULL : stmt->next) {
        visit(stmt, context);
        stmts_find(stmt->body, visit, context);
        stmts_find(stmt->other, visit, context);
    }
}

static bool note_call(Stmt *stmt, void *context)
{
    Noter *noter = context;
    noter->other.call = stmt;
    if (stmt->kind == ST_CALL)
        g_ptr_array_add(noter->lowering->unordered,
                        arena_copy(noter->lowering->scratch, &noter->other, sizeof noter->other));
    return false;
}

static Unordered between(const Block *block, const Stmt *before, Stmt *last, const Expr *values)
{
    return (Unordered){.values = values,
                       .first = before == last ? NULL
                                : before       ? before->next
                                               : block->first,
                       .last = last};
}

Expr *operands_add(Operands *operands, Expr *value)
{
    Lowering *lowering = operands->lowering;
    Unordered earlier = between(lowering->block, operands->start, operands->seen, operands->values);
    Unordered latest = between(lowering->block, operands->seen, lowering->block->last, value);
    visit_range(earlier.first, earlier.last, note_call, &(Noter){lowering, latest});
    if (earlier.first || earlier.values)
        visit_range(latest.first, latest.last, note_call, &(Noter){lowering, earlier});
    operands->seen = lowering->block->last;
    if (value)
        operands->values =
            operands->values
                ? expr_new(lowering->scratch, (Expr){.kind = EX_OPAQUE, .arg = {value, operands->values}})
                : value;
    return value;
}

static bool is_shared(const Expr *expr, G_GNUC_UNUSED void *context)
{
    const Var *holder = expr->kind == EX_LOAD ? expr_holder(expr) : NULL;
    if (expr->kind == EX_LOAD)
        return !holder || holder->storage != STORAGE_TEMPORARY;
    return expr->kind == EX_VAR && (expr->var->exposed || expr->var->storage >= STORAGE_STATIC_LOCAL);
}

/* Another call counts as a read: if it writes, it is marked in its turn, and stays a call. */
static bool note_effect(Stmt *stmt, void *context)
{
    Stmt *call = context;
    call->is_beside_write |= stmt->kind == ST_OPAQUE || (stmt->target && is_shared(stmt->target, NULL));
    call->is_beside_read |= stmt->kind == ST_CALL || stmt_find_read(stmt, is_shared, NULL);
    return false;
}

void settle_order(Lowering *lowering)
{
    FOR_ITEMS (const Unordered, each, lowering->unordered) {
        each->call->is_beside_read |= expr_find(each->values, is_shared, NULL) != NULL;
        if (!each->call->is_beside_write)
            visit_range(each->first, each->last, note_effect, each->call);
    }
}
