#include "rewriter/callees.h"

typedef struct {
    const Plan *plan;
    Span span; /* where calls count */
    GPtrArray *copied;
} Search;

static bool calls(Stmt *stmt, void *function)
{
    return stmt->kind == ST_CALL && stmt->name == ((const Function *)function)->name;
}

/* The plan's own list lacks a function that has left no statement, such as an empty one. */
static bool add_copied(Stmt *stmt, void *context)
{
    const Search *search = context;
    const Idiom *idiom = search->plan->idiom;
    Function *callee = stmt->kind == ST_CALL && span_contains(search->span, stmt->span)
                           ? g_hash_table_lookup(idiom->function->unit->by_name, stmt->name)
                           : NULL;
    if (callee && (list_has(search->plan->callees, callee) || !stmts_find(idiom->loop, calls, callee)) &&
        list_add_once(search->copied, callee))
        stmts_find(callee->body, add_copied, &(Search){search->plan, callee->span, search->copied});
    return false;
}

static int compare_sites(const void *a, const void *b)
{
    uint32_t left = (*(Site *const *)a)->span.begin, right = (*(Site *const *)b)->span.begin;
    return (left > right) - (left < right);
}

Callees *callees_of(Arena *arena, const GPtrArray *loops)
{
    Callees *callees = NEW(arena, Callees, arena_list(arena), arena_table(arena, NULL, NULL),
                           arena_table(arena, NULL, NULL));
    FOR_ITEMS (Site, loop, loops) {
        GPtrArray *copied = arena_list(arena);
        stmts_find(loop->function->body, add_copied, &(Search){loop->plan, loop->span, copied});
        FOR_ITEMS (const Function, function, loop->plan->callees)
            list_add_once(copied, function);
        g_hash_table_insert(callees->by_loop, loop, copied);
        FOR_ITEMS (Function, function, copied) {
            if (g_hash_table_contains(callees->by_function, function))
                continue;
            Site *site = NEW(arena, Site, function, function->span);
            g_hash_table_insert(callees->by_function, function, site);
            g_ptr_array_add(callees->sites, site);
        }
    }
    g_ptr_array_sort(callees->sites, compare_sites);
    return callees;
}

const char *callee_flag(Arena *arena, const Site *callee)
{
    return arena_printf(arena, "__splift_unchanged_%s", callee->function->name);
}

static bool is_lasting(const Expr *expr, G_GNUC_UNUSED void *context)
{
    return expr->var && expr->var->storage >= STORAGE_STATIC_LOCAL;
}

static bool uses_lasting(Stmt *stmt, G_GNUC_UNUSED void *context)
{
    return stmt_find_read(stmt, is_lasting, NULL) || (stmt->target && is_lasting(stmt->target, NULL));
}

/* A flag of a later build could let another definition replace an external function. A global is passed by
   its name at the loop, where a later declaration could hide it. */
static const char *own_fault(const Function *function)
{
    if (!function->is_static)
        return "it is not static";
    return stmts_find(function->body, uses_lasting, NULL) ? "it uses a global variable" : NULL;
}

static void inherit(Arena *arena, const Callees *callees, Site *loop, GPtrArray *needed)
{
    const GPtrArray *copied = g_hash_table_lookup(callees->by_loop, loop);
    FOR_ITEMS (const Function, function, copied) {
        const Site *callee = g_hash_table_lookup(callees->by_function, function);
        const char *fault = callee->fault ? callee->fault : own_fault(function);
        if (fault) {
            loop->fault =
                arena_printf(arena, "it calls %s, and a later change there could not be noticed (%s)",
                             function->name, fault);
            return;
        }
        loop->condition = arena_printf(arena, "%s && %s", callee_flag(arena, callee), loop->condition);
    }
    FOR_ITEMS (const Function, function, copied)
        list_add_once(needed, g_hash_table_lookup(callees->by_function, function));
}

/* No site may lie within another. A loop over one sparse row gives way to the loop that calls it; any other
   may be long in its own right, and stays. */
GPtrArray *callees_settle(Arena *arena, const Callees *callees, const GPtrArray *loops)
{
    FOR_ITEMS (const Site, loop, loops) {
        Site *holder = g_hash_table_lookup(callees->by_function, loop->function);
        const Idiom *idiom = loop->plan->idiom;
        if (holder && !loop->fault && !(idiom->is_sparse && idiom->form->depth == 1))
            holder->fault = "a loop of its own is rewritten";
    }
    GPtrArray *needed = arena_list(arena);
    FOR_ITEMS (Site, loop, loops)
        if (!loop->fault)
            inherit(arena, callees, loop, needed);
    FOR_ITEMS (Site, loop, loops)
        if (!loop->fault && list_has(needed, g_hash_table_lookup(callees->by_function, loop->function)))
            loop->fault = "a loop that calls its function is rewritten instead";
    g_ptr_array_sort(needed, compare_sites);
    return needed;
}
