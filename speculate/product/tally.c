/* A relaxation that also sums its changes or residuals, or keeps the largest. The packed kernel sweeps, and
   `finish` then works out the terms in their order. It has each row's element as it was and as it is, and one
   value from along the row's chain, which the kernel keeps for it. */
#include "speculate/product/product.h"
#include "speculate/product/sweep.h"

typedef struct {
    Kernel *kernel;
    Sweep *sweep;
    GHashTable *links_of; /* Var -> the links that have made it; or UNKNOWN. Others are as in the loop */
    int stores, stores_to_come;
} Tally;

enum { UNKNOWN = -1 };

static bool is_unavailable(const Expr *expr, void *context)
{
    Tally *tally = context;
    int links = expr->kind == EX_VAR ? GPOINTER_TO_INT(g_hash_table_lookup(tally->links_of, expr->var)) : 0;
    if (links <= 0 || links == tally->sweep->link_count)
        return links == UNKNOWN;
    tally->sweep->kept_link = tally->sweep->kept_link ? tally->sweep->kept_link : links;
    return tally->sweep->kept_link != links;
}

static bool can_repeat(Tally *tally, const Stmt *stmt)
{
    FOR_ITEMS (const Use, use, facts_of(tally->kernel, stmt)->uses)
        if (is_written_array(tally->kernel, use->access) &&
            (use->access != tally->sweep->target || (tally->stores && tally->stores_to_come)))
            return false;
    return !stmt_find_read(stmt, is_unavailable, tally);
}

/* What it reads must not be the swept vector by another name. */
static void repeat(Tally *tally, Stmt *stmt)
{
    Facts *facts = facts_of(tally->kernel, stmt);
    FOR_ITEMS (const Use, use, facts->uses) {
        facts->reads_old |= use->access == tally->sweep->target && !tally->stores;
        use->access->flags |= use->access == tally->sweep->target ? 0 : __splift_strict;
    }
    tally->sweep->keeps_old |= facts->reads_old;
    g_hash_table_add(tally->kernel->finish.statements, stmt);
    g_hash_table_add(tally->kernel->finish.conditions, stmt);
}

static void set_links(Tally *tally, Var *var, int links)
{
    if (var)
        g_hash_table_insert(tally->links_of, var, GINT_TO_POINTER(links));
}

static bool take_statement(Tally *tally, Stmt *stmt)
{
    Kernel *kernel = tally->kernel;
    const Facts *facts = facts_of(kernel, stmt);
    if (stmt_is_store(stmt)) {
        tally->stores++;
        tally->stores_to_come--;
    } else if (is_in_core(kernel, stmt)) {
        set_links(tally, stmt_assigned(stmt),
                  stmt_assigned(stmt) == stmt_assigned(kernel->accumulation) ? 1 : UNKNOWN);
    } else if (facts->links) {
        set_links(tally, stmt_assigned(stmt), facts->links);
        g_hash_table_add(kernel->finish.statements, stmt);
    } else if (!is_check(stmt) && can_repeat(tally, stmt)) {
        if (!facts->parent)
            set_links(tally, stmt_assigned(stmt), 0);
        repeat(tally, stmt);
    } else {
        set_links(tally, stmt_assigned(stmt), UNKNOWN);
        return !facts->is_beside_chain;
    }
    return true;
}

bool slice_tally(Kernel *kernel, Sweep *sweep)
{
    g_autoptr(GHashTable) links_of = g_hash_table_new(NULL, NULL);
    Tally tally = {kernel, sweep, links_of};
    bool is_sliced = !kernel->row_guard;
    slicer_new(kernel, &kernel->finish, 0);
    FOR_ITEMS (const Stmt, stmt, kernel->statements)
        tally.stores_to_come += stmt_is_store(stmt);
    FOR_ITEMS (const Scalar, scalar, kernel->scalars)
        set_links(&tally, scalar->role == SCALAR_RUNNING ? scalar->var : NULL, UNKNOWN);
    FOR_ITEMS (Stmt, stmt, kernel->statements)
        if (is_sliced && facts_of(kernel, stmt)->position > facts_of(kernel, kernel->exit)->last)
            is_sliced = take_statement(&tally, stmt);
    return is_sliced && !(kernel->traits & __splift_has_tail);
}
