/* The making, searching and copying of statements. */
#include "recognizer/ir.h"

Stmt *block_add(Arena *arena, Block *block, Stmt stmt)
{
    stmt.next = NULL;
    block_append(block, arena_copy(arena, &stmt, sizeof stmt));
    return block->last;
}

void block_append(Block *block, Stmt *list)
{
    *(block->last ? &block->last->next : &block->first) = list;
    FOR_STMTS (stmt, list)
        block->last = stmt;
}

Stmt *stmts_find(const Stmt *list, StmtTest *test, void *context)
{
    FOR_STMTS (stmt, list) {
        if (test(stmt, context))
            return stmt;
        bool is_loop = stmt->kind == ST_LOOP;
        Stmt *found = stmts_find(is_loop ? stmt->other : stmt->body, test, context);
        if (found || (found = stmts_find(is_loop ? stmt->body : stmt->other, test, context)))
            return found;
    }
    return NULL;
}

static bool is_of_kind(Stmt *stmt, void *kind)
{
    return stmt->kind == *(StmtKind *)kind;
}

Stmt *stmts_find_kind(const Stmt *list, StmtKind kind)
{
    return stmts_find(list, is_of_kind, &kind);
}

int stmts_count(const Stmt *list)
{
    int count = 0;
    FOR_STMTS (stmt, list)
        count += 1 + stmts_count(stmt->body) + stmts_count(stmt->other);
    return count;
}

const Expr *stmt_find_read(const Stmt *stmt, ExprTest *test, void *context)
{
    const Expr *found = expr_find(stmt->value, test, context);
    if (!found && stmt->target)
        found = expr_find(stmt->target->arg[0], test, context);
    for (int i = 0; i < stmt->argument_count && !found; i++)
        found = expr_find(stmt->arguments[i], test, context);
    return found;
}

Var *stmt_assigned(const Stmt *stmt)
{
    return stmt->target && stmt->target->kind == EX_VAR ? stmt->target->var : NULL;
}

bool stmt_is_store(const Stmt *stmt)
{
    return stmt->target && stmt->target->kind == EX_LOAD;
}

void stmt_collect_assigned(const Stmt *stmt, GHashTable *vars)
{
    if (stmt_assigned(stmt))
        g_hash_table_add(vars, stmt_assigned(stmt));
    stmts_collect_assigned(stmt->body, vars);
    stmts_collect_assigned(stmt->other, vars);
}

void stmts_collect_assigned(const Stmt *list, GHashTable *vars)
{
    FOR_STMTS (stmt, list)
        stmt_collect_assigned(stmt, vars);
}

bool stmts_end_in_jump(const Stmt *list)
{
    if (!list)
        return false;
    while (list->next)
        list = list->next;
    if (list->kind == ST_IF)
        return stmts_end_in_jump(list->body) && stmts_end_in_jump(list->other);
    return list->kind == ST_BREAK || list->kind == ST_GOTO || list->kind == ST_RETURN || list->never_returns;
}

Stmt *stmt_copy(Arena *arena, const Stmt *stmt, ExprMap *map, void *context)
{
    Stmt *copy = arena_copy(arena, stmt, sizeof *stmt);
    copy->next = NULL;
    copy->body = stmts_copy(arena, stmt->body, map, context);
    copy->other = stmts_copy(arena, stmt->other, map, context);
    if (stmt->argument_count)
        copy->arguments = arena_copy(arena, stmt->arguments, (size_t)stmt->argument_count * sizeof(Expr *));
    if (map) {
        copy->target = expr_map(arena, stmt->target, map, context);
        copy->value = expr_map(arena, stmt->value, map, context);
        for (int i = 0; i < stmt->argument_count; i++)
            copy->arguments[i] = expr_map(arena, stmt->arguments[i], map, context);
    }
    return copy;
}

Stmt *stmts_copy(Arena *arena, const Stmt *list, ExprMap *map, void *context)
{
    Block copy = {0};
    FOR_STMTS (stmt, list)
        block_append(&copy, stmt_copy(arena, stmt, map, context));
    return copy.first;
}

bool stmt_reads(const Stmt *stmt, const Var *var)
{
    return stmt_find_read(stmt, expr_is_var, (void *)var) != NULL;
}
