/* Proves where vectors may stay away from the host.

   A loop around formulas holds. Under a hold, each statement either reaches no memory that a formula may have
   left away, or announces the places that it reaches, or pauses the hold, which brings everything home. Every
   function that leads to a formula is treated so, whoever calls it; a call of any other pauses, unless it
   reaches no memory. Scalar variables are no vectors, and the runtime leaves nothing automatic away. */
#include "speculate/placement/summary.h"
#include "speculate/steps.h"

#include <string.h>

enum { LARGEST_FUNCTION = 3000 /* statements */ };

/* What a call of a function may do under a hold. */
typedef enum { MUST_PAUSE, IS_QUIET, IS_ANNOTATED } Conduct;

typedef struct {
    Arena *arena;
    const Unit *unit;
    GHashTable *formulas; /* the offsets of their loops */
    GHashTable *conducts; /* by Function */
    GPtrArray *notes;
} Prover;

typedef struct {
    Prover *prover;
    const Function *function;
    GPtrArray *notes;
    const Stmt *stmt;
    bool fails;
} Annotator;

static Conduct conduct_of(Prover *prover, const Function *function);

static Conduct conduct_of_call(Prover *prover, const Stmt *call)
{
    if (call->only_reads) {
        bool takes_stream = strcmp(call->name, "fprintf") == 0 || strcmp(call->name, "fflush") == 0;
        for (int i = takes_stream; i < call->argument_count; i++)
            if (call->arguments[i]->type == TYPE_PTR && call->arguments[i]->kind != EX_OPAQUE) /* a literal */
                return MUST_PAUSE;
        return IS_QUIET;
    }
    const Function *callee = call->name ? g_hash_table_lookup(prover->unit->by_name, call->name) : NULL;
    return callee && !callee->is_opaque && !callee->is_replaceable ? conduct_of(prover, callee) : MUST_PAUSE;
}

static bool has_formula(const Prover *prover, const Stmt *stmt)
{
    return stmt->kind == ST_LOOP &&
           g_hash_table_contains(prover->formulas, GUINT_TO_POINTER(stmt->span.begin));
}

static bool leads_to_formula(Stmt *stmt, void *prover)
{
    return has_formula(prover, stmt) ||
           (stmt->kind == ST_CALL && conduct_of_call(prover, stmt) == IS_ANNOTATED);
}

static bool reaches_memory(const Expr *expr, G_GNUC_UNUSED void *context)
{
    const Var *holder = expr->kind == EX_LOAD ? expr_holder(expr) : NULL;
    return expr->kind == EX_LOAD &&
           !(holder && holder->storage <= STORAGE_LOCAL && !holder->is_record_address);
}

/* Another thread may be told through it that it is its turn. */
static bool is_unmodelled(const Expr *expr, G_GNUC_UNUSED void *context)
{
    return expr->is_volatile || expr->type == TYPE_OTHER;
}

static bool has_expr(const Stmt *stmt, ExprTest *test, void *context)
{
    return stmt_find_read(stmt, test, context) || (stmt->target && test(stmt->target, context));
}

static bool must_pause(Prover *prover, const Stmt *stmt)
{
    return stmt->kind == ST_OPAQUE || has_expr(stmt, is_unmodelled, NULL) ||
           (stmt->kind == ST_CALL && conduct_of_call(prover, stmt) == MUST_PAUSE);
}

static bool is_loud(Stmt *stmt, void *prover)
{
    return must_pause(prover, stmt) || has_expr(stmt, reaches_memory, NULL);
}

static bool matches(const Annotator *annotator, Span span, const char *pattern)
{
    return g_regex_match_simple(pattern, span_text(annotator->prover->arena, span), G_REGEX_RAW, 0);
}

/* It names a variable before any brace, behind which a statement expression might. */
static bool is_declaration(const Function *function, Span span)
{
    const char *text = span.source->text, *brace = memchr(text + span.begin, '{', span.end - span.begin);
    FOR_ITEMS (const Var, var, function->variables)
        if (span_contains(span, var->declared) && (!brace || text + var->declared.begin < brace))
            return is_plain_statement(span);
    return false;
}

typedef struct {
    Span span, last_anchor;
    const Stmt *body;
    const char *label;
} Entrance;

static bool is_label_within(Stmt *stmt, void *context)
{
    const Entrance *entrance = context;
    return stmt->kind == ST_LABEL && stmt->name == entrance->label &&
           span_contains(entrance->span, stmt->span);
}

/* The jumps to a switch's cases have no anchor, and follow a statement that has the switch for its own. */
static bool jumps_in(Stmt *stmt, void *context)
{
    Entrance *entrance = context;
    entrance->last_anchor = stmt->anchor.source ? stmt->anchor : entrance->last_anchor;
    entrance->label = stmt->name;
    return stmt->kind == ST_GOTO && !span_contains(entrance->span, entrance->last_anchor) &&
           stmts_find(entrance->body, is_label_within, entrance);
}

static Note *find_note(const Annotator *annotator, NoteKind kind, Span span)
{
    FOR_ITEMS (Note, note, annotator->notes)
        if (note->kind == kind && note->span.begin == span.begin && note->span.end == span.end)
            return note;
    return NULL;
}

/* A jump would miss the text before it, and braces would cut short the life of a compound literal. */
static void enclose(Annotator *annotator, NoteKind kind, Span span)
{
    const Function *function = annotator->function;
    annotator->fails |= !span.source;
    if (!span.source || find_note(annotator, kind, span))
        return;
    bool declares = is_declaration(function, span);
    annotator->fails |= stmts_find(function->body, jumps_in, &(Entrance){span, span, function->body}) ||
                        (!declares && is_plain_statement(span) && matches(annotator, span, "[)] *[{]"));
    g_ptr_array_add(annotator->notes, NEW(annotator->prover->arena, Note, kind, span, declares));
}

typedef struct {
    Span anchor, place;
} Neighbourhood;

static bool is_call_beside(Stmt *stmt, void *context)
{
    const Neighbourhood *around = context;
    return stmt->kind == ST_CALL && stmt->anchor.begin == around->anchor.begin &&
           !span_contains(stmt->span, around->place);
}

/* The place itself is wrapped. A call beside it might take its bytes away again, or change its order. */
static bool touch(const Expr *expr, void *context)
{
    Annotator *annotator = context;
    Span anchor = annotator->stmt->anchor, place = expr->span;
    if (!reaches_memory(expr, NULL))
        return false;
    if (!place.source || !span_contains(anchor, place) || expr->arg[0]->kind == EX_OPAQUE ||
        (expr_holder(expr) && expr_holder(expr)->is_record_address) || matches(annotator, place, "[{]") ||
        stmts_find(annotator->function->body, is_call_beside, &(Neighbourhood){anchor, place}))
        enclose(annotator, NOTE_PAUSE, anchor);
    else if (!find_note(annotator, NOTE_TOUCH, place))
        g_ptr_array_add(annotator->notes, NEW(annotator->prover->arena, Note, NOTE_TOUCH, place));
    return false;
}

static bool is_in_expression(const Function *function, Span span)
{
    int depth = 0;
    for (Token token = source_token(span.source, function->span.begin); token.begin < span.begin;
         token = source_token(span.source, token.end))
        depth += token_is(span.source->text, token, "(") - token_is(span.source->text, token, ")");
    return depth > 0;
}

/* These run code, or enter a statement, where no note can stand. */
static bool defeats_notes(Stmt *stmt, void *context)
{
    const Annotator *annotator = context;
    if (stmt->kind == ST_OPAQUE)
        return matches(annotator, stmt->anchor, "cleanup|\\bgoto\\b|^typedef\\b");
    if (leads_to_formula(stmt, annotator->prover))
        return is_in_expression(annotator->function, stmt->anchor);
    return stmt->kind == ST_CALL && stmt->name &&
           g_regex_match_simple("setjmp|context$|vfork", stmt->name, 0, 0);
}

static void annotate_list(Annotator *annotator, const Stmt *list);

/* In a loop without formulas, announcing place by place would cost more than bringing all home. */
static void annotate_loop(Annotator *annotator, const Stmt *loop)
{
    Prover *prover = annotator->prover;
    if (stmts_find(loop->other, leads_to_formula, prover) ||
        stmts_find(loop->body, leads_to_formula, prover)) {
        annotate_list(annotator, loop->other);
        annotate_list(annotator, loop->body);
        if (!find_note(annotator, NOTE_PAUSE, loop->span))
            enclose(annotator, NOTE_HOLD, loop->span);
    } else if (stmts_find(loop->other, is_loud, prover) || stmts_find(loop->body, is_loud, prover)) {
        enclose(annotator, NOTE_PAUSE, loop->span);
    }
}

static void annotate_list(Annotator *annotator, const Stmt *list)
{
    FOR_STMTS (stmt, list) {
        if (stmt->kind == ST_LOOP) {
            if (!has_formula(annotator->prover, stmt))
                annotate_loop(annotator, stmt);
            continue;
        }
        annotator->stmt = stmt;
        if (must_pause(annotator->prover, stmt))
            enclose(annotator, NOTE_PAUSE, stmt->anchor);
        else
            has_expr(stmt, touch, annotator);
        annotate_list(annotator, stmt->body);
        annotate_list(annotator, stmt->other);
    }
}

static Conduct annotate(Prover *prover, const Function *function)
{
    if (!stmts_find(function->body, leads_to_formula, prover))
        return stmts_find(function->body, is_loud, prover) ? MUST_PAUSE : IS_QUIET;
    Annotator annotator = {prover, function, arena_list(prover->arena)};
    if (function->size > LARGEST_FUNCTION || stmts_find(function->body, defeats_notes, &annotator))
        return MUST_PAUSE;
    annotate_list(&annotator, function->body);
    if (annotator.fails)
        return MUST_PAUSE;
    g_ptr_array_extend(prover->notes, annotator.notes, NULL, NULL);
    return IS_ANNOTATED;
}

/* A recursive call pauses. */
static Conduct conduct_of(Prover *prover, const Function *function)
{
    if (!g_hash_table_contains(prover->conducts, function)) {
        g_hash_table_insert(prover->conducts, (void *)function, GINT_TO_POINTER(MUST_PAUSE));
        g_hash_table_insert(prover->conducts, (void *)function, GINT_TO_POINTER(annotate(prover, function)));
    }
    return GPOINTER_TO_INT(g_hash_table_lookup(prover->conducts, function));
}

/* Run as written, it would call a function that may leave vectors away, and then go on without notes. */
static bool calls_formula(const Plan *caller, const GPtrArray *plans)
{
    FOR_ITEMS (const Plan, plan, plans)
        if (plan->kernel->steps && list_has(caller->callees, plan->idiom->function))
            return true;
    return false;
}

void place_holds(Arena *arena, const Unit *unit, const GPtrArray *plans, GPtrArray *notes)
{
    Prover prover = {arena, unit, arena_table(arena, NULL, NULL), arena_table(arena, NULL, NULL), notes};
    FOR_ITEMS (const Plan, plan, plans)
        if (!plan->keep_reason && plan->kernel->steps && !calls_formula(plan, plans))
            g_hash_table_add(prover.formulas, GUINT_TO_POINTER(plan->idiom->loop->span.begin));
    FOR_ITEMS (const Function, function, unit->functions)
        if (g_hash_table_size(prover.formulas))
            conduct_of(&prover, function);
}
