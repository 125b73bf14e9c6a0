/* What each variable is to the loop, and how its value gets in and out. */
#include "speculate/kernel.h"
#include "speculate/placement/flow.h"

#include <string.h>

static Scalar *scalar_new(Kernel *kernel, GHashTable *table, Var *var, ScalarRole role)
{
    Scalar *scalar = NEW(kernel->arena, Scalar, var, role, .number = (int)kernel->scalars->len, .slot = -1,
                         .sum = -1, .late = -1, .assignments = arena_list(kernel->arena));
    g_ptr_array_add(kernel->scalars, scalar);
    g_hash_table_insert(table, var, scalar);
    return scalar;
}

Scalar *scalar_of(Kernel *kernel, Var *var)
{
    Scalar *scalar = g_hash_table_lookup(kernel->scalar_of, var);
    return scalar ? scalar : scalar_new(kernel, kernel->scalar_of, var, SCALAR_INVARIANT);
}

/* In a rewritten source only the loop's own text is guarded, so nothing may rest on the code around it. */
bool may_be_edited(const Kernel *kernel)
{
    return kernel->function->layout->len > 0;
}

static bool note_variable(const Expr *expr, void *context)
{
    Kernel *kernel = context;
    if (expr->kind == EX_ADDRESS && !g_hash_table_contains(kernel->address_of, expr->var))
        scalar_new(kernel, kernel->address_of, expr->var, SCALAR_ADDRESS)->is_captured =
            !local_at(kernel, expr);
    if (expr->kind != EX_VAR)
        return false;
    Scalar *scalar = scalar_of(kernel, expr->var);
    bool is_exposed = expr->var->exposed || (may_be_edited(kernel) && expr->var->storage == STORAGE_GLOBAL);
    if (!scalar->home && is_exposed && !is_local_to(expr->var, kernel->loop)) {
        scalar->home =
            expr->var->home
                ? expr->var->home
                : expr_new(kernel->arena, (Expr){.kind = EX_ADDRESS, .type = TYPE_PTR, .var = expr->var});
        expr_find(scalar->home, note_variable, kernel);
    }
    return false;
}

static bool note_statement(Stmt *stmt, void *context)
{
    Kernel *kernel = context;
    expr_find(stmt->value, note_variable, kernel);
    expr_find(stmt->target, note_variable, kernel);
    if (stmt_assigned(stmt)) {
        Scalar *scalar = scalar_of(kernel, stmt_assigned(stmt));
        scalar->is_written = true;
        if (facts_of(kernel, stmt))
            g_ptr_array_add(scalar->assignments, stmt);
    }
    return false;
}

typedef struct {
    GPtrArray *set;  /* on every path so far */
    GPtrArray *read; /* before that */
} Exposure;

static bool note_early_read(const Expr *expr, void *context)
{
    Exposure *exposure = context;
    if (expr->kind == EX_VAR && !list_has(exposure->set, expr->var))
        list_add_once(exposure->read, expr->var);
    return false;
}

static void find_early_reads(Exposure *exposure, const Stmt *list)
{
    FOR_STMTS (stmt, list) {
        stmt_find_read(stmt, note_early_read, exposure);
        if (stmt_assigned(stmt))
            list_add_once(exposure->set, stmt_assigned(stmt));
        if (stmt->kind == ST_LOOP)
            find_early_reads(exposure, stmt->other);
        g_autoptr(GPtrArray) in_body = g_ptr_array_copy(exposure->set, NULL, NULL);
        find_early_reads(&(Exposure){in_body, exposure->read}, stmt->body);
        if (stmt->kind != ST_IF)
            continue;
        guint before = exposure->set->len;
        find_early_reads(exposure, stmt->other);
        for (guint i = exposure->set->len; i-- > before;)
            if (!list_has(in_body, exposure->set->pdata[i]))
                g_ptr_array_remove_index(exposure->set, i);
    }
}

/* `value` is `var` plus or minus terms, one after the other. */
static bool split_addends(Arena *arena, const Var *var, Expr *value, GPtrArray *addends)
{
    if (value->kind == EX_VAR)
        return value->var == var;
    if (value->kind != EX_BINARY || (value->op != OP_ADD && value->op != OP_SUB) || value->type != var->type)
        return false;
    int side = value->op == OP_ADD && expr_uses(value->arg[1], var) ? 0 : 1;
    if (expr_uses(value->arg[side], var) || !split_addends(arena, var, value->arg[!side], addends))
        return false;
    g_ptr_array_add(addends, NEW(arena, Addend, value->arg[side], value->op == OP_SUB));
    return true;
}

static bool make_sum(Kernel *kernel, Scalar *scalar)
{
    const Var *var = scalar->var;
    if (var->type < TYPE_I32 || var->type > TYPE_F64 || kernel->sum_count == __splift_max_sums)
        return false;
    g_autoptr(GPtrArray) trial = g_ptr_array_new();
    FOR_ITEMS (const Stmt, stmt, kernel->statements)
        if (stmt_assigned(stmt) == var ? !split_addends(kernel->arena, var, stmt->value, trial)
                                       : stmt_reads(stmt, var))
            return false;
    FOR_ITEMS (Stmt, stmt, scalar->assignments)
        split_addends(kernel->arena, var, stmt->value,
                      facts_of(kernel, stmt)->addends = arena_list(kernel->arena));
    scalar->role = SCALAR_SUM;
    kernel->sum_count++;
    kernel->term_count = MAX(kernel->term_count, (int)trial->len);
    return true;
}

static bool classify_carried(Kernel *kernel, const GPtrArray *early_reads)
{
    g_autoptr(GPtrArray) carried = g_ptr_array_new();
    FOR_ITEMS (Var, var, early_reads)
        if (scalar_of(kernel, var)->role == SCALAR_PRIVATE && !make_sum(kernel, scalar_of(kernel, var)))
            g_ptr_array_add(carried, scalar_of(kernel, var));
    if (carried->len && !kernel->dense && find_search(kernel, carried))
        return true;
    FOR_ITEMS (Scalar, scalar, carried) {
        if (!kernel->dense && make_extreme(kernel, scalar))
            continue;
        if (type_is_floating(scalar->var->type) && !kernel->dense)
            return refuse(kernel, ((Stmt *)scalar->assignments->pdata[0])->span,
                          "%s passes from one iteration to the next, and not as a plain sum or extreme in "
                          "one precision",
                          scalar->var->name);
        scalar->role = SCALAR_RUNNING;
    }
    return true;
}

static void decide_returning(Kernel *kernel, Scalar *scalar, bool is_always_set)
{
    if (!scalar->is_written || is_local_to(scalar->var, kernel->loop) ||
        !(may_be_edited(kernel) || is_live_after(kernel->function, kernel->loop->span, scalar->var)))
        return;
    scalar->is_returned = !scalar->home;
    if (scalar->role != SCALAR_PRIVATE)
        return;
    if (is_always_set)
        kernel->traits |= __splift_repeats_last;
    else
        scalar->late = kernel->late_count++;
}

/* A callee's globals are captured at the loop too, where another name may hide them or they may be
 * undeclared. */
bool can_be_named(const Function *function, const Stmt *at, const Var *var)
{
    if (is_local_to(var, at) || span_contains(at->span, var->declared))
        return false;
    if (var->storage != STORAGE_GLOBAL)
        return span_contains(function->span, var->declared);
    FOR_ITEMS (const Var, local, function->variables)
        if (local != var && local->declared.begin < at->span.begin && strcmp(local->name, var->name) == 0)
            return false;
    return var->declared.begin < function->span.begin || list_has(function->variables, var);
}

static bool assign_slots(Kernel *kernel, const GPtrArray *read_first)
{
    int sums = 0;
    FOR_ITEMS (Scalar, scalar, kernel->scalars) {
        if (scalar->role != SCALAR_ADDRESS && !scalar->home)
            scalar->is_captured = list_has(read_first, scalar->var);
        if (scalar->is_captured && scalar->var->name[0] == '%')
            return refuse(kernel, scalar->var->declared,
                          "it takes a value from a part of an expression outside it");
        if (scalar->is_captured && !can_be_named(kernel->function, kernel->loop, scalar->var))
            return refuse(kernel, scalar->var->declared,
                          scalar->role == SCALAR_ADDRESS
                              ? "it works in %s, a local array or struct"
                              : "%s has no value that can be named where the loop starts",
                          scalar->var->name);
        if (scalar->role != SCALAR_PRIVATE || scalar->is_returned || scalar->home)
            scalar->slot = kernel->slot_count++;
        if (scalar->role == SCALAR_SUM)
            scalar->sum = sums++;
    }
    /* One more slot may point to what is set aside. */
    return (kernel->slot_count < __splift_max_slots && kernel->late_count <= __splift_max_slots) ||
           refuse(kernel, (Span){0}, "it uses too many variables");
}

bool classify_scalars(Kernel *kernel)
{
    g_autoptr(GPtrArray) set = g_ptr_array_new(), early = g_ptr_array_new(), set_first = g_ptr_array_new(),
                         read_first = g_ptr_array_new();
    stmts_find(kernel->loop, note_statement, kernel);
    find_early_reads(&(Exposure){set, early}, kernel->loop->body);
    find_early_reads(&(Exposure){set_first, read_first}, kernel->loop);
    FOR_ITEMS (Scalar, scalar, kernel->scalars)
        expr_find(scalar->home, note_early_read, &(Exposure){set_first, read_first});
    if (!find_locals(kernel) || !classify_carried(kernel, early) || !zeros_keep_their_signs(kernel))
        return false;
    FOR_ITEMS (Scalar, scalar, kernel->scalars)
        decide_returning(kernel, scalar, list_has(set, scalar->var));
    /* What the loop may leave untouched must go in to come out. */
    FOR_ITEMS (Scalar, scalar, kernel->scalars)
        if (scalar->is_returned && !list_has(set_first, scalar->var) && !list_has(set, scalar->var))
            list_add_once(read_first, scalar->var);
    return assign_slots(kernel, read_first);
}
