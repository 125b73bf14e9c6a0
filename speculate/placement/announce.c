/* Works out, before a statement runs, which bytes it will write. */
#include "recognizer/libc.h"
#include "speculate/placement/summary.h"

bool is_plain_statement(Span span)
{
    static const char *const others[] = {"if",   "for",   "while",    "do",   "switch",  "return",
                                         "goto", "break", "continue", "case", "default", "{"};
    if (!span.source)
        return false;
    Token first = source_token(span.source, span.begin);
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        if (token_is(span.source->text, first, others[i]))
            return false;
    return span.source->text[span.end - 1] == ';' &&
           !token_is(span.source->text, source_token(span.source, first.end), ":");
}

typedef struct {
    const Function *function;
    const Stmt *at;
} Scope;

static bool is_unspeakable(const Expr *expr, void *context)
{
    const Scope *scope = context;
    return expr->kind == EX_OPAQUE || expr->type == TYPE_OTHER || expr->is_volatile ||
           (expr->var && !can_be_named(scope->function, scope->at, expr->var));
}

static bool add_note(Arena *arena, const Function *function, const Stmt *at, Note note, GPtrArray *notes)
{
    Scope scope = {function, at};
    for (size_t i = 0; i < G_N_ELEMENTS(note.arguments); i++)
        if (expr_find(note.arguments[i], is_unspeakable, &scope))
            return false;
    g_ptr_array_add(notes, arena_copy(arena, &note, sizeof note));
    return !expr_find(note.condition, is_unspeakable, &scope);
}

static bool may_wrap(const Expr *expr, void *kernel)
{
    bool is_narrow = type_is_integer(expr->type) &&
                     (expr->type < TYPE_I32 || (expr->type == TYPE_U32 && expr->kind != EX_CAST));
    return is_narrow && !is_invariant(kernel, expr);
}

static bool is_in_memory(const Expr *expr, G_GNUC_UNUSED void *context)
{
    return expr->kind == EX_LOAD || (expr->kind == EX_VAR && expr->var->exposed);
}

/* No run-time test stands behind these closed forms, so the loop must be unable to change what they read. */
static bool is_foreseeable(Kernel *kernel, const Expr *closed, bool stores_structure)
{
    return !expr_find(closed, may_wrap, kernel) &&
           !(stores_structure && expr_find(closed, is_in_memory, NULL));
}

static void set_ends(const Kernel *kernel, Expr *closed, Expr **ends)
{
    Arena *arena = kernel->arena;
    Expr *last = expr_binary(arena, OP_SUB, TYPE_I64, kernel->trips, expr_int(arena, TYPE_I64, 1));
    ends[0] = before_first_clause(kernel, at_iteration(kernel, closed, expr_int(arena, TYPE_I64, 0)));
    ends[1] = before_first_clause(kernel, at_iteration(kernel, closed, last));
}

/* Every iteration stores one element, whose value is affine. The runtime checks that they are consecutive. */
static bool is_fill(Kernel *kernel, const Stmt *store)
{
    FOR_ITEMS (const Stmt, stmt, kernel->statements)
        if (stmt_is_store(stmt) && stmt != store)
            return false;
    Expr *value = facts_of(kernel, store)->closed;
    return type_is_integer(value->type) && facts_of(kernel, store)->is_certain && is_affine(kernel, value) &&
           is_foreseeable(kernel, value, true);
}

static bool announce_loop_store(Kernel *kernel, const Stmt *store, bool stores_structure, bool wants_fill,
                                GPtrArray *notes)
{
    Arena *arena = kernel->arena;
    const Access *access = access_of(kernel, store, store->target);
    bool precedes_test = facts_of(kernel, store)->position < facts_of(kernel, kernel->exit)->position;
    if (!(access->flags & __splift_affine) || precedes_test ||
        !is_foreseeable(kernel, access->address, stores_structure))
        return false;
    Note note = {NOTE_WRITE, kernel->loop->span,
                 .condition = before_first_clause(
                     kernel, at_iteration(kernel, kernel->goes_on, expr_int(arena, TYPE_I64, 0)))};
    set_ends(kernel, access->address, note.arguments);
    note.arguments[2] = expr_int(arena, TYPE_I64, type_size(access->type));
    if (wants_fill && is_fill(kernel, store)) {
        note.kind = NOTE_FILL;
        set_ends(kernel, facts_of(kernel, store)->closed, note.arguments + 3);
        note.arguments[5] = before_first_clause(kernel, kernel->trips);
    }
    return add_note(arena, kernel->function, kernel->loop, note, notes);
}

bool announce_loop(Arena *arena, const Function *function, const Stmt *loop, bool wants_fill,
                   GPtrArray *notes)
{
    Kernel *kernel = kernel_new(arena, function, normalise_loop(arena, loop));
    bool stores_structure = false;
    /* A variable step may lead away from the bound, until an unsigned test wraps. The count is then wrong. */
    if (kernel->refusal || kernel->counter_step->kind != EX_INT)
        return false;
    /* A store that has become a variable is no longer among the statements. */
    FOR_ITEMS (const Stmt, stmt, kernel->statements) {
        const Var *var = stmt_assigned(stmt);
        if (var && var->home && !is_local_to(var, loop))
            return false;
        stores_structure |= stmt->target && !type_is_floating(stmt->target->type) &&
                            (stmt_is_store(stmt) || (var && var->exposed && !is_local_to(var, loop)));
    }
    FOR_ITEMS (const Stmt, stmt, kernel->statements)
        if (stmt_is_store(stmt) && !announce_loop_store(kernel, stmt, stores_structure, wants_fill, notes))
            return false;
    return is_foreseeable(kernel, kernel->goes_on, stores_structure);
}

static bool is_call_beside(Stmt *stmt, void *context)
{
    const Stmt *store = context;
    return stmt->kind == ST_CALL && span_contains(store->anchor, stmt->span) &&
           !span_contains(store->target->span, stmt->span);
}

/* The place itself is wrapped, which must not move it past a call that the compiler might have made first. */
bool announce_store(Arena *arena, const Function *function, const Stmt *store, GPtrArray *notes)
{
    Span place = store->target->span;
    FOR_ITEMS (const Var, var, function->variables)
        if (span_contains(place, var->declared))
            return false;
    if (store->target->type == TYPE_OTHER || !is_plain_statement(store->anchor) ||
        stmts_find(function->body, is_call_beside, (void *)store))
        return false;
    g_ptr_array_add(notes, NEW(arena, Note, NOTE_STORE, place));
    return true;
}

static bool is_whole_statement(const Stmt *stmt)
{
    return is_plain_statement(stmt->anchor) && stmt->anchor.begin == stmt->span.begin &&
           source_token(stmt->span.source, stmt->span.end).end == stmt->anchor.end;
}

static bool has_side_effect_within(Stmt *stmt, void *outer)
{
    return stmt != outer && stmt->kind != ST_LOOP && span_contains(((Stmt *)outer)->span, stmt->span);
}

static bool is_simple(const Function *function, const Stmt *stmt)
{
    return is_whole_statement(stmt) && !stmts_find(function->body, has_side_effect_within, (void *)stmt);
}

bool announce_library_call(Arena *arena, const Function *function, const Stmt *call, GPtrArray *notes)
{
    if (!call->is_library || !libc_fills_memory(call->name) || call->argument_count != 3 ||
        !is_simple(function, call))
        return false;
    Expr *start = expr_cast(arena, TYPE_PTR, call->arguments[0]),
         *size = expr_cast(arena, TYPE_I64, call->arguments[2]);
    return add_note(arena, function, call,
                    (Note){NOTE_WRITE, call->anchor, .arguments = {start, start, size}}, notes);
}

/* `t = p[a]; p[a] = p[b]; p[b] = t;` keeps a permutation one. */
bool announce_swap(Arena *arena, const Function *function, const Stmt *first, GPtrArray *notes)
{
    const Stmt *second = first->next, *third = second ? second->next : NULL;
    const Var *saved = stmt_assigned(first);
    if (!third || !saved || saved->exposed || first->kind != ST_ASSIGN || second->kind != ST_ASSIGN ||
        third->kind != ST_ASSIGN || !stmt_is_store(second) || !stmt_is_store(third))
        return false;
    Expr *a = second->target, *b = third->target;
    if (!type_is_integer(a->type) || !expr_equal(first->value, a) || !expr_equal(second->value, b) ||
        third->value->kind != EX_VAR || third->value->var != saved)
        return false;
    if (expr_uses(a, saved) || expr_uses(b, saved) || expr_find(b->arg[0], is_in_memory, NULL) ||
        !is_simple(function, second) || !is_simple(function, third))
        return false;
    return add_note(
        arena, function, second,
        (Note){NOTE_SWAP, second->anchor,
               .arguments = {a->arg[0], b->arg[0], expr_int(arena, TYPE_I64, type_size(a->type))}},
        notes);
}
