/* Recognises, exactly, a loop that only keeps the best of what it sees: `if (key > best) best = key, where =
   i`. The winner of such a loop is the winner among the winners of its parts. */
#include "speculate/kernel.h"

/* The test under which `next` takes a new value, with `*found` that value. */
static Expr *condition_of(Arena *arena, const Var *var, Expr *next, Expr **found)
{
    for (int side = 1; side <= 2 && next->kind == EX_SELECT; side++) {
        if (next->arg[side]->kind == EX_VAR && next->arg[side]->var == var) {
            Expr *test = side == 2 ? next->arg[0] : expr_not(arena, next->arg[0]),
                 *inner = condition_of(arena, var, next->arg[3 - side], found);
            *found = inner ? *found : next->arg[3 - side];
            return inner ? expr_select(arena, test, inner, expr_int(arena, inner->type, 0)) : test;
        }
    }
    return NULL;
}

/* Guards that do not read the state may come first. After it is taken, the state's side of the comparison
 * must be the key that won. */
static bool compares_key_with_state(Kernel *kernel, Expr *test, GHashTable *found)
{
    bool is_negated = false, is_guarded = false;
    for (; test->kind == EX_SELECT && is_zero(test->arg[2]) && !expr_uses_any(test->arg[0], found);
         test = test->arg[1])
        is_guarded = true;
    test = expr_without_nots(test, &is_negated);
    if (test->op < OP_LT || test->op > OP_GE)
        return false;
    int side = expr_uses_any(test->arg[0], found) ? 1 : 0;
    Expr *key = test->arg[side];
    kernel->key = is_negated && type_is_floating(key->type) ? key : NULL;
    if (kernel->key && is_guarded)
        return false;
    g_autoptr(GHashTable) read = g_hash_table_new(NULL, NULL);
    expr_collect_vars(test->arg[!side], read);
    FOR_ITEMS (const Scalar, scalar, kernel->scalars)
        if (scalar->role == SCALAR_INDUCTION && g_hash_table_contains(read, scalar->var))
            return false;
    return !expr_uses_any(key, found) &&
           expr_equal(expr_substitute(kernel->arena, test->arg[!side], found), key);
}

/* As a guarded key is. */
static bool is_read_whoever_leads(const Kernel *kernel, const Access *access)
{
    FOR_ITEMS (const Stmt, stmt, kernel->statements) {
        bool is_for_winners = false;
        for (const Stmt *outer = stmt; (outer = facts_of(kernel, outer)->parent);)
            is_for_winners |= outer->kind != ST_IF || !is_known(kernel, facts_of(kernel, outer)->closed);
        FOR_ITEMS (const Use, use, facts_of(kernel, stmt)->uses)
            if (use->access == access && !is_for_winners)
                return true;
    }
    return false;
}

static bool sets_errno_beside(const Expr *closed, void *beats)
{
    return may_set_errno(closed, NULL) && !is_fmax_or_fmin(closed, NULL) &&
           !expr_find(beats, is_equal_to, (void *)closed);
}

/* Only the comparison is made for every iteration. */
static bool may_lose_errno(const Kernel *kernel, Expr *beats)
{
    FOR_ITEMS (const Stmt, stmt, kernel->statements)
        if (expr_find(facts_of(kernel, stmt)->closed, sets_errno_beside, beats))
            return true;
    return false;
}

/* A part takes winners that the whole loop passes over, so taking one must be harmless. */
bool find_search(Kernel *kernel, const GPtrArray *carried)
{
    const Scalar *first = carried->pdata[0];
    Expr *value, *beats = condition_of(kernel->arena, first->var,
                                       g_hash_table_lookup(kernel->next, first->var), &value);
    FOR_ITEMS (const Access, access, kernel->accesses)
        if (access->flags & __splift_writes ||
            !(access->flags & (__splift_certain | __splift_affine) || is_read_whoever_leads(kernel, access)))
            return false;
    if (!beats || kernel->sum_count || kernel->has_checks || has_locals(kernel) ||
        kernel->traits & __splift_nested || !is_known(kernel, beats) || may_lose_errno(kernel, beats))
        return false;
    g_autoptr(GHashTable) found = g_hash_table_new(NULL, NULL);
    FOR_ITEMS (const Scalar, scalar, kernel->scalars) {
        Expr *next = scalar->role == SCALAR_PRIVATE ? g_hash_table_lookup(kernel->next, scalar->var) : NULL;
        if (next && expr_equal(condition_of(kernel->arena, scalar->var, next, &value), beats) &&
            is_known(kernel, value) && (list_has(carried, scalar) || !is_local_to(scalar->var, kernel->loop)))
            g_hash_table_insert(found, scalar->var, value);
        else if (list_has(carried, scalar))
            return false;
    }
    FOR_ITEMS (const Scalar, scalar, kernel->scalars)
        if (expr_uses_any(g_hash_table_lookup(found, scalar->var), found) ||
            expr_find(g_hash_table_lookup(found, scalar->var), may_trap, NULL))
            return false;
    if (!compares_key_with_state(kernel, beats, found))
        return false;
    FOR_ITEMS (Scalar, scalar, kernel->scalars)
        if (scalar->role != SCALAR_ADDRESS && (scalar->found = g_hash_table_lookup(found, scalar->var)))
            scalar->role = SCALAR_SEARCHED;
    kernel->beats = beats;
    kernel->order = __splift_search;
    return true;
}
