/* Assertions, and other branches that call a function or leave the loop. The survey makes their tests, and if
   one would fire the original runs. What is left of each is a statement that sets a variable which nothing
   reads. */
#include "speculate/kernel.h"

static const char FIRES[] = "%fires";

bool is_check(const Stmt *stmt)
{
    return stmt_assigned(stmt) && stmt_assigned(stmt)->name == FIRES;
}

typedef struct {
    Arena *arena;
    const Stmt *exit;
    int count;
} Checker;

/* A loop that holds a label is refused, so every goto leads out. */
static bool is_way_out(const Stmt *arm, bool in_inner_loop)
{
    FOR_STMTS (stmt, arm) {
        if (stmt->kind == ST_RETURN || stmt->kind == ST_GOTO || stmt->kind == ST_CALL)
            return true;
        if (stmt->kind != ST_ASSIGN)
            return stmt->kind == ST_BREAK && !in_inner_loop;
    }
    return false;
}

static Stmt *with_checks(Checker *checker, Stmt *list, bool in_inner_loop)
{
    Arena *arena = checker->arena;
    Block out = {0};
    for (Stmt *stmt = list, *next; stmt; stmt = next) {
        next = g_steal_pointer(&stmt->next);
        bool may_check = stmt->kind == ST_IF && stmt != checker->exit,
             fires_if_true = may_check && is_way_out(stmt->body, in_inner_loop);
        if (fires_if_true || (may_check && is_way_out(stmt->other, in_inner_loop))) {
            Expr *fires = expr_select(arena, stmt->value, expr_int(arena, TYPE_I32, fires_if_true),
                                      expr_int(arena, TYPE_I32, !fires_if_true));
            block_add(arena, &out,
                      (Stmt){.kind = ST_ASSIGN,
                             .target = expr_var(arena, NEW(arena, Var, .name = FIRES, .type = TYPE_I32)),
                             .value = fires,
                             .span = stmt->span});
            block_append(&out, with_checks(checker, fires_if_true ? stmt->other : stmt->body, in_inner_loop));
            checker->count++;
            continue;
        }
        stmt->body = with_checks(checker, stmt->body, in_inner_loop || stmt->kind == ST_LOOP);
        stmt->other = with_checks(checker, stmt->other, in_inner_loop);
        block_append(&out, stmt);
    }
    return out.first;
}

Kernel *kernel_with_checks(Arena *arena, const Function *function, const Stmt *loop)
{
    Stmt *copy = stmt_copy(arena, loop, NULL, NULL), *first = copy->body;
    bool tests_first = first && first->kind == ST_IF && first->body && first->body->kind == ST_BREAK;
    Checker checker = {arena, first};
    if (tests_first && !stmts_find_kind(first, ST_LABEL))
        copy->body = with_checks(&checker, first, false);
    return kernel_new(arena, function, checker.count ? copy : loop);
}

/* What is fetched before the first iteration's checks have been made must not need them. */
static bool can_check_first(const Kernel *kernel)
{
    FOR_ITEMS (const Scalar, scalar, kernel->scalars)
        if (scalar->var->home && scalar->role != SCALAR_SUM)
            return false;
    return kernel->counter_step->kind == EX_INT;
}

void slice_checks(Kernel *kernel, Slicer *slicer)
{
    FOR_ITEMS (Stmt, stmt, kernel->statements) {
        if (!is_check(stmt))
            continue;
        if (dependence_of(kernel, stmt, stmt->value) == ON_RESULTS)
            refuse(kernel, stmt->span, "what it computes may make it end early");
        if (!can_check_first(kernel) || expr_find(stmt->value, may_set_errno, NULL))
            refuse(kernel, stmt->span, "it may end early");
        slice_watched(slicer, stmt);
    }
}
