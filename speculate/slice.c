/* Cuts the inspectors out of the body. A slice follows the loop's own control, so that it reads nothing that
   the loop would not. What decides addresses and control is marked, to be watched for changes. */
#include "speculate/kernel.h"

/* Why a value is needed: to decide the structure; as data that are watched like it; only as the base of an
 * address; or as data. */
typedef enum { AS_STRUCTURE, AS_WATCHED, AS_BASE, AS_DATA, NEED_COUNT } Need;

struct Slicer {
    Kernel *kernel;
    Slice *slice;
    unsigned mark;
    GHashTable *needed[NEED_COUNT]; /* Scalars */
    GHashTable *reached;
};

Slicer *slicer_new(Kernel *kernel, Slice *slice, unsigned mark)
{
    Slicer *slicer = NEW(kernel->arena, Slicer, kernel, slice, mark);
    GHashTable **tables[] = {&slice->statements,
                             &slice->conditions,
                             &slice->uses,
                             &slicer->reached,
                             &slicer->needed[AS_STRUCTURE],
                             &slicer->needed[AS_WATCHED],
                             &slicer->needed[AS_BASE],
                             &slicer->needed[AS_DATA]};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        *tables[i] = arena_table(kernel->arena, NULL, NULL);
    return slicer;
}

bool slice_has(const Slice *slice, const Stmt *stmt)
{
    return g_hash_table_contains(slice->statements, stmt);
}

static void need_expr(Slicer *slicer, Stmt *stmt, const Expr *expr, Need need);
static void need_address(Slicer *slicer, Stmt *stmt, const Expr *load);

static bool is_within(const Kernel *kernel, const Stmt *stmt, const Stmt *outer)
{
    int position = facts_of(kernel, stmt)->position;
    return facts_of(kernel, outer)->position < position && position <= facts_of(kernel, outer)->last;
}

/* Whether anything of a branch's arm shows after it. */
static bool has_lasting_effect(const Kernel *kernel, const Stmt *branch)
{
    FOR_ITEMS (const Stmt, stmt, kernel->statements) {
        const Var *var = stmt_assigned(stmt);
        if (!is_within(kernel, stmt, branch))
            continue;
        const Stmt *loop = facts_of(kernel, stmt)->parent;
        while (loop && loop->kind != ST_LOOP)
            loop = facts_of(kernel, loop)->parent;
        if ((stmt->kind == ST_BREAK && !is_within(kernel, loop, branch)) || stores_to_local(kernel, stmt))
            return true;
        const Scalar *scalar = var ? g_hash_table_lookup(kernel->scalar_of, var) : NULL;
        /* Whatever is decided by a real that depends on data is itself a branch on data. */
        if (!var || (type_is_floating(var->type) && scalar->dependence != ON_STRUCTURE && scalar->late < 0 &&
                     !kernel->has_checks))
            continue;
        FOR_ITEMS (const Stmt, reader, kernel->statements)
            if (scalar->role == SCALAR_RUNNING || scalar->late >= 0 ||
                (!is_within(kernel, reader, branch) && stmt_reads(reader, var)))
                return true;
    }
    return false;
}

void slice_decide(Slicer *slicer, Stmt *branch)
{
    Kernel *kernel = slicer->kernel;
    g_hash_table_add(slicer->slice->statements, branch);
    if (branch == kernel->zero_guard || !g_hash_table_add(slicer->slice->conditions, branch))
        return;
    Dependence dependence = dependence_of(kernel, branch, branch->value);
    facts_of(kernel, branch)->is_skippable =
        dependence == ON_DATA && !branch->other && !has_lasting_effect(kernel, branch);
    if (dependence == ON_RESULTS && slicer->mark)
        refuse(kernel, branch->span, "which elements it touches depends on what it computes");
    slice_compute(slicer, branch, NULL);
    need_expr(slicer, branch, branch->value, dependence == ON_STRUCTURE ? AS_STRUCTURE : AS_DATA);
}

static void keep_loop(Slicer *slicer, Stmt *loop)
{
    Kernel *kernel = slicer->kernel;
    if (!g_hash_table_add(slicer->slice->statements, loop))
        return;
    slice_compute(slicer, loop, NULL);
    FOR_ITEMS (Stmt, stmt, kernel->statements) {
        const Stmt *owner = stmt;
        while (owner && (owner == stmt || owner->kind != ST_LOOP))
            owner = facts_of(kernel, owner)->parent;
        if (stmt->kind == ST_BREAK && owner == loop) {
            g_hash_table_add(slicer->slice->statements, stmt);
            slice_compute(slicer, stmt, NULL);
        }
    }
}

/* What is really executed needs every branch around it decided. */
void slice_compute(Slicer *slicer, Stmt *stmt, const Expr *expr)
{
    Stmt *parent = facts_of(slicer->kernel, stmt)->parent;
    if (parent)
        (parent->kind == ST_LOOP ? keep_loop : slice_decide)(slicer, parent);
    if (expr)
        need_expr(slicer, stmt, expr, AS_DATA);
}

/* Noting an address touches nothing, so a branch on data around it need not be decided: both arms count. */
void slice_reach(Slicer *slicer, Stmt *stmt)
{
    Stmt *parent = facts_of(slicer->kernel, stmt)->parent;
    if (stmt->kind == ST_LOOP) {
        keep_loop(slicer, stmt);
    } else if (parent && parent->kind == ST_IF &&
               dependence_of(slicer->kernel, parent, parent->value) != ON_STRUCTURE) {
        g_hash_table_add(slicer->slice->statements, parent);
        slice_reach(slicer, parent);
    } else {
        slice_compute(slicer, stmt, NULL);
    }
}

static void need_value(Slicer *slicer, Stmt *stmt, Need need)
{
    g_hash_table_add(slicer->slice->statements, stmt);
    slice_compute(slicer, stmt, NULL);
    Dependence allowed = need == AS_DATA ? ON_RESULTS : need == AS_WATCHED ? ON_DATA : ON_STRUCTURE;
    if (slicer->mark && dependence_of(slicer->kernel, stmt, stmt->value) > allowed)
        refuse(slicer->kernel, stmt->span,
               "which elements it touches depends on values that it computes or changes");
    need_expr(slicer, stmt, stmt->value, need);
    if (stores_to_local(slicer->kernel, stmt))
        need_address(slicer, stmt, stmt->target);
}

void slice_watched(Slicer *slicer, Stmt *stmt)
{
    need_value(slicer, stmt, AS_WATCHED);
}

void slice_store(Slicer *slicer, Stmt *stmt)
{
    need_value(slicer, stmt, AS_STRUCTURE);
}

static void need_scalar(Slicer *slicer, Scalar *scalar, Need need)
{
    if (!g_hash_table_add(slicer->needed[need], scalar))
        return;
    if (need <= AS_WATCHED && !(scalar->flags & __splift_pattern))
        scalar->flags |= slicer->mark;
    FOR_ITEMS (Stmt, stmt, scalar->assignments)
        need_value(slicer, stmt, need);
}

void slice_scalar(Slicer *slicer, Var *var)
{
    need_scalar(slicer, scalar_of(slicer->kernel, var), AS_STRUCTURE);
}

/* Only a survey asks whether an array that the loop may skip is there, so each other one needs its own. */
static bool may_be_absent(const Kernel *kernel, const Access *access)
{
    return kernel->zero_guard && !(access->flags & __splift_certain) && !is_written_array(kernel, access);
}

static void need_address(Slicer *slicer, Stmt *stmt, const Expr *load)
{
    const Access *access = access_of(slicer->kernel, stmt, load);
    if (slicer->mark && dependence_of(slicer->kernel, stmt, load->arg[0]) != ON_STRUCTURE)
        refuse(slicer->kernel, load->span,
               "where it accesses %s depends on values that it computes or changes", access->name);
    need_expr(slicer, stmt, load->arg[0],
              access->base && !may_be_absent(slicer->kernel, access) ? AS_BASE : AS_STRUCTURE);
}

/* The outermost statement that is sure to have made the load by then: a test of results around it, or itself.
 */
static Stmt *first_to_load(const Kernel *kernel, Stmt *stmt, const Access *access)
{
    Stmt *first = stmt;
    while ((stmt = facts_of(kernel, stmt)->parent) && stmt->kind == ST_IF)
        FOR_ITEMS (const Use, use, facts_of(kernel, stmt)->uses)
            if (use->access == access && dependence_of(kernel, stmt, stmt->value) == ON_RESULTS)
                first = stmt;
    return first;
}

static void need_expr(Slicer *slicer, Stmt *stmt, const Expr *expr, Need need)
{
    Kernel *kernel = slicer->kernel;
    if (expr->kind == EX_VAR) {
        need_scalar(slicer, scalar_of(kernel, expr->var), need);
    } else if (expr->kind == EX_ADDRESS) {
        need_scalar(slicer, g_hash_table_lookup(kernel->address_of, expr->var), need);
    } else if (expr->kind == EX_LOAD) {
        Access *access = access_of(kernel, stmt, expr);
        access->steers |= slicer->mark && need != AS_BASE;
        if (access->local)
            need_scalar(slicer, contents_of(kernel, access->local), need);
        else if (need <= AS_WATCHED && slicer->mark && !is_table(access))
            access->flags |= slicer->mark | __splift_strict | __splift_surveyed;
        slice_compute(slicer, first_to_load(kernel, stmt, access), NULL);
        need_address(slicer, stmt, expr);
    } else {
        for (int i = 0; i < MAX_OPERANDS && expr->arg[i]; i++)
            need_expr(slicer, stmt, expr->arg[i],
                      need == AS_BASE && !(expr->op == OP_ADD && expr->type == TYPE_PTR && i == 0)
                          ? AS_STRUCTURE
                          : need);
    }
}

bool is_floating(const Expr *expr, G_GNUC_UNUSED void *context)
{
    return type_is_floating(expr->type);
}

bool may_set_errno(const Expr *expr, G_GNUC_UNUSED void *context)
{
    return expr->kind == EX_MATH && !g_str_has_prefix(expr->text, "fabs");
}

bool may_trap(const Expr *expr, G_GNUC_UNUSED void *context)
{
    return (expr->op == OP_DIV || expr->op == OP_REM) && type_is_integer(expr->type) &&
           expr->arg[1]->kind != EX_INT;
}

void slice_use(Slicer *slicer, Use *use)
{
    if (!g_hash_table_add(slicer->slice->uses, use))
        return;
    slice_reach(slicer, use->stmt);
    if (expr_find(use->load->arg[0], may_trap, NULL))
        slice_compute(slicer, use->stmt, NULL);
    need_address(slicer, use->stmt, use->load);
}

bool slice_needs_running(const Slicer *slicer)
{
    FOR_ITEMS (const Scalar, scalar, slicer->kernel->scalars)
        for (int need = 0; need < NEED_COUNT; need++)
            if (scalar->role == SCALAR_RUNNING && g_hash_table_contains(slicer->needed[need], scalar))
                return true;
    return false;
}
