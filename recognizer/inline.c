/* Expands the calls inside loops. */
#include "recognizer/normalise.h"

/* Statements that one outermost loop may gain. Small accessors are expanded regardless. */
enum { BUDGET = 4000, ACCESSOR_SIZE = 8, MAX_DEPTH = 8 };

typedef struct {
    Arena *arena;
    const Linker *linker;
    const Function *stack[MAX_DEPTH];
    int depth, budget, expansions;
    bool is_beside_read; /* a call on the stack is */
} Inliner;

typedef struct {
    Arena *arena;
    GHashTable *vars;
    const Function *callee;
    Expr *result;
    int number;
} Expansion;

static Var *renamed_var(Expansion *expansion, Var *var)
{
    if (var->storage == STORAGE_GLOBAL || var->storage == STORAGE_STATIC_LOCAL)
        return var;
    Var *copy = g_hash_table_lookup(expansion->vars, var);
    if (!copy) {
        copy = arena_copy(expansion->arena, var, sizeof *var);
        copy->storage = STORAGE_TEMPORARY;
        g_hash_table_insert(expansion->vars, var, copy);
    }
    return copy;
}

static Expr *renamed(Expr *expr, void *context)
{
    Expansion *expansion = context;
    if (!expr->var)
        return expr;
    if (expr->var->is_row_size)
        return expr_opaque(expansion->arena, expr->type);
    Expr copy = *expr;
    copy.var = renamed_var(expansion, expr->var);
    return expr_new(expansion->arena, copy);
}

static const char *renamed_label(const Expansion *expansion, const char *label)
{
    g_autofree char *name = g_strdup_printf("%s@%d", label, expansion->number);
    return g_intern_string(name);
}

static bool adapt(Stmt *stmt, void *context)
{
    Expansion *expansion = context;
    if (stmt->origin)
        return false;
    stmt->origin = expansion->callee;
    if (stmt->kind == ST_GOTO || stmt->kind == ST_LABEL)
        stmt->name = renamed_label(expansion, stmt->name);
    if (stmt->kind != ST_RETURN)
        return false;
    Stmt leave = {.kind = ST_GOTO,
                  .name = renamed_label(expansion, "%return"),
                  .next = stmt->next,
                  .origin = stmt->origin,
                  .span = stmt->span};
    if (expansion->result && stmt->value) {
        stmt->kind = ST_ASSIGN;
        stmt->target = expansion->result;
        stmt->value = expr_cast(expansion->arena, stmt->target->type, stmt->value);
        stmt->next = arena_copy(expansion->arena, &leave, sizeof leave);
    } else {
        *stmt = leave;
    }
    return false;
}

static bool writes_outside(Stmt *stmt, G_GNUC_UNUSED void *context)
{
    const Var *holder = stmt->target ? expr_holder(stmt->target) : NULL;
    return stmt->target && (!holder || holder->storage >= STORAGE_STATIC_LOCAL);
}

/* Where C leaves the order of a call and its neighbours open, only the compiler knows which it takes. */
static bool may_expand(const Inliner *inliner, const Stmt *call, const Function *callee)
{
    return !callee->is_opaque && (int)callee->parameters->len == call->argument_count &&
           !call->is_beside_write &&
           !((call->is_beside_read || inliner->is_beside_read) &&
             stmts_find(callee->body, writes_outside, NULL));
}

static const Function *callee_of(const Inliner *inliner, const Stmt *call)
{
    const Function *caller = inliner->stack[inliner->depth - 1];
    if (call->kind != ST_CALL || !call->name || inliner->depth == MAX_DEPTH)
        return NULL;
    const Function *callee = g_hash_table_lookup(caller->unit->by_name, call->name);
    if (!callee && inliner->linker)
        callee = inliner->linker->find(call->name, caller, inliner->linker->context);
    for (int i = 0; i < inliner->depth; i++)
        if (inliner->stack[i] == callee)
            return NULL;
    return callee && may_expand(inliner, call, callee) ? callee : NULL;
}

static Expr *with_constants(Expr *expr, void *constants)
{
    Expr *constant = expr->kind == EX_VAR ? g_hash_table_lookup(constants, expr->var) : NULL;
    return constant ? constant : expr;
}

Stmt *without_dead_arms(Stmt *list)
{
    Block out = {0};
    for (Stmt *stmt = list, *next; stmt; stmt = next) {
        next = stmt->next;
        stmt->next = NULL;
        stmt->body = without_dead_arms(stmt->body);
        stmt->other = without_dead_arms(stmt->other);
        Stmt *arms[] = {stmt->other, stmt->body};
        bool is_decided = stmt->origin && stmt->kind == ST_IF && stmt->value->kind == EX_INT &&
                          !stmts_find_kind(arms[!stmt->value->value], ST_LABEL);
        block_append(&out, is_decided ? arms[stmt->value->value != 0] : stmt);
    }
    return out.first;
}

/* A constant argument, such as a stride of 1, often picks one of the callee's loops. */
static Stmt *specialised(Arena *arena, Stmt *body, const Stmt *arguments)
{
    g_autoptr(GHashTable) assigned = g_hash_table_new(NULL, NULL), constants = g_hash_table_new(NULL, NULL);
    stmts_collect_assigned(body, assigned);
    FOR_STMTS (argument, arguments) {
        Var *parameter = argument->target->var;
        if (argument->value->kind == EX_INT && type_is_integer(parameter->type) && !parameter->exposed &&
            !parameter->is_volatile && !g_hash_table_contains(assigned, parameter))
            g_hash_table_insert(constants, parameter, argument->value);
    }
    return g_hash_table_size(constants) ? stmts_copy(arena, body, with_constants, constants) : body;
}

static Stmt *expand_list(Inliner *inliner, Stmt *list, bool in_loop);

static void expand(Inliner *inliner, const Stmt *call, const Function *callee, Block *out)
{
    Arena *arena = inliner->arena;
    g_autoptr(GHashTable) vars = g_hash_table_new(NULL, NULL);
    Expansion expansion = {arena, vars, callee, call->target, ++inliner->expansions};
    Block arguments = {0};
    for (int i = 0; i < call->argument_count; i++) {
        Expr *parameter = expr_var(arena, renamed_var(&expansion, callee->parameters->pdata[i]));
        block_add(arena, &arguments,
                  (Stmt){.kind = ST_ASSIGN,
                         .target = parameter,
                         .value = expr_cast(arena, parameter->type, call->arguments[i]),
                         .origin = callee,
                         .span = call->span});
    }
    Stmt *body = specialised(arena, stmts_copy(arena, callee->body, renamed, &expansion), arguments.first);
    block_append(out, arguments.first);
    stmts_find(body, adapt, &expansion);
    bool was_beside_read = inliner->is_beside_read;
    inliner->is_beside_read |= call->is_beside_read;
    inliner->stack[inliner->depth++] = callee;
    block_append(out, expand_list(inliner, make_loops_of_jumps(arena, body), true));
    inliner->depth--;
    inliner->is_beside_read = was_beside_read;
    block_add(arena, out,
              (Stmt){.kind = ST_LABEL,
                     .name = renamed_label(&expansion, "%return"),
                     .origin = callee,
                     .span = call->span});
}

static bool affords(Inliner *inliner, const Function *callee)
{
    if (callee->size > inliner->budget + (callee->size <= ACCESSOR_SIZE ? BUDGET : 0))
        return false;
    inliner->budget -= callee->size + 1;
    return true;
}

static Stmt *expand_list(Inliner *inliner, Stmt *list, bool in_loop)
{
    Block out = {0};
    for (Stmt *stmt = list, *next; stmt; stmt = next) {
        next = stmt->next;
        stmt->next = NULL;
        const Function *callee = in_loop ? callee_of(inliner, stmt) : NULL;
        if (callee && affords(inliner, callee)) {
            expand(inliner, stmt, callee, &out);
            continue;
        }
        if (stmt->kind == ST_LOOP && !in_loop)
            inliner->budget = BUDGET;
        stmt->other = expand_list(inliner, stmt->other, in_loop || stmt->kind == ST_LOOP);
        stmt->body = expand_list(inliner, stmt->body, in_loop || stmt->kind == ST_LOOP);
        block_append(&out, stmt);
    }
    return out.first;
}

Stmt *expand_calls(Arena *arena, Stmt *list, const Function *function, const Linker *linker)
{
    Inliner inliner = {.arena = arena, .linker = linker, .stack = {function}, .depth = 1};
    return expand_list(&inliner, list, false);
}
