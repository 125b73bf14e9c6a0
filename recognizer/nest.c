/* Runs a loop nest once, on terms instead of numbers. */
#include "recognizer/nest.h"
#include "recognizer/libc.h"

#include <string.h>

typedef struct {
    Nest *nest;
    GHashTable *values;  /* Var -> Term */
    GHashTable *carried; /* Var -> its Carried in the innermost loop that changes it */
    GHashTable *own_flags;
    Loop *loop;
    const Guard *guard, *loop_guard;
    const Stmt *stmt;
    int unknowns;
    bool too_deep;
} Evaluator;

static void disturb(Evaluator *evaluator, const char *what, bool is_exit_or_call)
{
    g_ptr_array_add(evaluator->nest->disturbances, NEW(evaluator->nest->arena, Disturbance, evaluator->stmt,
                                                       what, is_exit_or_call, evaluator->guard != NULL));
}

static const Term *symbol(Evaluator *evaluator, const Var *var)
{
    return term_intern(&evaluator->nest->terms, (Term){.kind = TERM_SYMBOL, .id = var, .type = var->type});
}

static const Term *value_of(Evaluator *evaluator, const Var *var)
{
    const Term *value = g_hash_table_lookup(evaluator->values, var);
    return value ? value : symbol(evaluator, var);
}

static void set_value(Evaluator *evaluator, const Var *var, const Term *value)
{
    g_hash_table_insert(evaluator->values, (void *)var, (void *)term_bounded(&evaluator->nest->terms, value));
}

static const Term *apply(Evaluator *evaluator, const char *name, Type type, const Term **operands, int count)
{
    return term_intern(
        &evaluator->nest->terms,
        (Term){
            .kind = TERM_APPLY, .id = g_intern_string(name), .type = type, .arg = operands, .count = count});
}

static const Term *unknown(Evaluator *evaluator, Type type, bool varies)
{
    LoopSet loops = varies && evaluator->loop ? (2U << evaluator->loop->depth) - 1 : 0;
    return term_intern(&evaluator->nest->terms, (Term){.kind = TERM_APPLY,
                                                       .id = g_intern_string("?"),
                                                       .value = ++evaluator->unknowns,
                                                       .type = type,
                                                       .loops = loops});
}

static const Term *evaluate_real(Evaluator *evaluator, const Expr *expr)
{
    double value = g_ascii_strtod(expr->text, NULL);
    if ((value == 0 || value == 1) && expr->type <= TYPE_F80)
        return term_constant(&evaluator->nest->terms, (int64_t)value);
    return apply(evaluator, expr->text, expr->type, NULL, 0);
}

static const Term *evaluate_math(Evaluator *evaluator, const Expr *expr, const Term **arg, int count)
{
    Terms *terms = &evaluator->nest->terms;
    const char *family = libc_math_family(expr->text);
    if (count == 1 && g_str_has_suffix(family, "abs"))
        return term_unary(terms, TERM_MAGNITUDE, arg[0]);
    if (count == 1 && strcmp(family, "conj") == 0)
        return arg[0];
    if (count == 3 && strcmp(family, "fma") == 0)
        return term_add(terms, term_multiply(terms, arg[0], arg[1]), 1, arg[2]);
    bool is_max = strcmp(family, "fmax") == 0;
    if (count == 2 && (is_max || strcmp(family, "fmin") == 0))
        return term_select(terms, term_compare(terms, TERM_LESS, arg[0], arg[1]), arg[is_max], arg[!is_max]);
    return apply(evaluator, family, expr->type, arg, count);
}

static const Term *evaluate_operator(Evaluator *evaluator, const Expr *expr, const Term **arg, int count)
{
    Terms *terms = &evaluator->nest->terms;
    switch (expr->op) {
    case OP_ADD: return term_add(terms, arg[0], 1, arg[1]);
    case OP_SUB: return term_add(terms, arg[0], -1, arg[1]);
    case OP_NEG: return term_add(terms, term_constant(terms, 0), -1, arg[0]);
    case OP_MUL: return term_multiply(terms, arg[0], arg[1]);
    case OP_NOT: return term_not(terms, arg[0]);
    case OP_LT:
    case OP_LE: return term_compare(terms, TERM_LESS, arg[0], arg[1]);
    case OP_GT:
    case OP_GE: return term_compare(terms, TERM_LESS, arg[1], arg[0]);
    case OP_EQ: return term_compare(terms, TERM_EQUAL, arg[0], arg[1]);
    case OP_NE: return term_compare(terms, TERM_UNEQUAL, arg[0], arg[1]);
    default: break;
    }
    if (expr->op == OP_DIV && type_is_floating(expr->type))
        return term_multiply(terms, arg[0], term_unary(terms, TERM_RECIPROCAL, arg[1]));
    if (expr->op == OP_SHL && arg[1]->kind == TERM_CONSTANT && (uint64_t)arg[1]->value < 32)
        return term_multiply(terms, arg[0], term_constant(terms, (int64_t)1 << arg[1]->value));
    return apply(evaluator, op_spelling(expr->op), expr->type, arg, count);
}

/* A choice whose test already guards this statement is no choice. */
static const Term *under_guards(Evaluator *evaluator, const Term *value)
{
    if (value->kind != TERM_SELECT)
        return value;
    const Term *opposite = term_not(&evaluator->nest->terms, value->arg[0]);
    for (const Guard *guard = evaluator->guard; guard; guard = guard->outer)
        if (guard->test == value->arg[0] || guard->test == opposite)
            return under_guards(evaluator, value->arg[guard->test == opposite ? 2 : 1]);
    return value;
}

static const Term *evaluate(Evaluator *evaluator, const Expr *expr)
{
    Terms *terms = &evaluator->nest->terms;
    const Term *arg[MAX_OPERANDS] = {0};
    int count = 0;
    for (; count < MAX_OPERANDS && expr->arg[count]; count++)
        arg[count] = evaluate(evaluator, expr->arg[count]);
    if (expr->is_volatile)
        disturb(evaluator, "it touches a volatile or atomic object", false);
    switch (expr->kind) {
    case EX_INT: return term_constant(terms, expr->type == TYPE_U32 ? (int32_t)expr->value : expr->value);
    case EX_REAL: return evaluate_real(evaluator, expr);
    case EX_VAR: return under_guards(evaluator, value_of(evaluator, expr->var));
    case EX_ADDRESS:
        return term_intern(terms, (Term){.kind = TERM_ADDRESS, .id = expr->var, .type = TYPE_PTR});
    case EX_LOAD:
        return term_intern(terms, (Term){.kind = TERM_LOAD,
                                         .id = expr->text,
                                         .type = expr->type,
                                         .arg = arg,
                                         .count = 1,
                                         .origin = expr});
    case EX_CAST:
        return type_is_integer(expr->type) && count && type_is_floating(expr->arg[0]->type) &&
                       !arg[0]->is_hole
                   ? apply(evaluator, "trunc", expr->type, arg, 1)
                   : arg[0];
    case EX_SELECT: return term_select(terms, arg[0], arg[1], arg[2]);
    case EX_MATH: return evaluate_math(evaluator, expr, arg, count);
    case EX_OPAQUE: return unknown(evaluator, expr->type, false);
    default: return evaluate_operator(evaluator, expr, arg, count);
    }
}

/* A flag that is raised, and was not cleared inside the nest, stands for a jump out of it. */
static void note_jump_flag(Evaluator *evaluator, const Var *flag, const Term *value)
{
    if (!value->value)
        g_hash_table_add(evaluator->own_flags, (void *)flag);
    else if (!g_hash_table_contains(evaluator->own_flags, flag))
        disturb(evaluator, "it may end early, by a jump", true);
}

static void assign(Evaluator *evaluator, const Expr *target, const Term *value)
{
    if (target->kind == EX_VAR && target->var->is_jump_flag)
        note_jump_flag(evaluator, target->var, value);
    const Term *old = evaluate(evaluator, target);
    Effect effect = {.target = old,
                     .value = value,
                     .loop = evaluator->loop,
                     .guard = evaluator->guard,
                     .stmt = evaluator->stmt};
    if (target->kind == EX_VAR) {
        Carried *carried = g_hash_table_lookup(evaluator->carried, target->var);
        bool adds =
            old->kind != TERM_CONSTANT &&
            !term_contains(term_add(&evaluator->nest->terms, value, -1, old), carried ? carried->head : old);
        for (Carried *outer = carried; outer && !adds; outer = outer->outer)
            outer->only_added_to = false;
        effect.target = symbol(evaluator, target->var);
        effect.carried = carried;
        set_value(evaluator, target->var, value);
    }
    if (evaluator->loop)
        record_effect(evaluator->nest, effect, old);
}

static const char *complaint_about(Arena *arena, const Stmt *call)
{
    if (!call->name)
        return "it calls a function through a pointer, which may have side effects";
    if (call->never_returns)
        return arena_printf(arena,
                            "it may end early, by calling %s; a check before the loop would not disturb it",
                            call->name);
    bool is_unordered = call->is_beside_read || call->is_beside_write;
    const char *why =
        call->only_reads   ? "whose effects must keep their order; a loop of its own could do that"
        : call->is_library ? "which may have side effects, and whose body is not in this file"
        : is_unordered
            ? "and C leaves the order of that call and its neighbours open; make it a statement of its own"
            : "which is too large, recursive or replaceable for splift to look into";
    return arena_printf(arena, "it calls %s, %s", call->name, why);
}

static void evaluate_call(Evaluator *evaluator, const Stmt *call)
{
    Nest *nest = evaluator->nest;
    const Term **arguments = arena_alloc(nest->arena, (size_t)call->argument_count * sizeof(Term *));
    for (int i = 0; i < call->argument_count; i++)
        arguments[i] = evaluate(evaluator, call->arguments[i]);
    if (!nest->is_concept && g_strcmp0(call->name, "__assert_fail") != 0)
        disturb(evaluator, complaint_about(nest->arena, call), true);
    if (!call->target)
        return;
    Term hole = {.kind = TERM_APPLY,
                 .id = call->name ? call->name : "",
                 .type = call->target->type,
                 .arg = arguments,
                 .count = call->argument_count,
                 .is_hole = true};
    assign(evaluator, call->target,
           nest->is_concept ? term_intern(&nest->terms, hole) : unknown(evaluator, hole.type, true));
}

static void evaluate_list(Evaluator *evaluator, const Stmt *list);

typedef struct {
    GHashTable *seen;
    GPtrArray *vars;
} Assigned;

static bool note_assigned(Stmt *stmt, void *context)
{
    Assigned *assigned = context;
    if (stmt_assigned(stmt) && g_hash_table_add(assigned->seen, stmt_assigned(stmt)))
        g_ptr_array_add(assigned->vars, stmt_assigned(stmt));
    return false;
}

/* In the order of the text, so that results do not depend on addresses. */
static GPtrArray *assigned_in(const Stmt *first, const Stmt *second)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Assigned assigned = {seen, g_ptr_array_new()};
    stmts_find(first, note_assigned, &assigned);
    stmts_find(second, note_assigned, &assigned);
    return assigned.vars;
}

static void evaluate_guarded(Evaluator *evaluator, const Term *test, const Stmt *list)
{
    const Guard *outer = evaluator->guard;
    evaluator->guard = guard_push(evaluator->nest, outer, test);
    if (test->kind != TERM_CONSTANT || test->value)
        evaluate_list(evaluator, list);
    evaluator->guard = outer;
}

static void evaluate_branch(Evaluator *evaluator, const Stmt *branch)
{
    Terms *terms = &evaluator->nest->terms;
    const Term *fails = term_not(terms, evaluate(evaluator, branch->value)), *holds = term_not(terms, fails);
    g_autoptr(GPtrArray) vars = assigned_in(branch->body, branch->other);
    g_autofree const Term **kept = g_new(const Term *, vars->len);
    for (guint i = 0; i < vars->len; i++)
        kept[i] = value_of(evaluator, vars->pdata[i]);
    evaluate_guarded(evaluator, holds, branch->body);
    for (guint i = 0; i < vars->len; i++) {
        const Term *before = kept[i];
        kept[i] = value_of(evaluator, vars->pdata[i]);
        set_value(evaluator, vars->pdata[i], before);
    }
    evaluate_guarded(evaluator, fails, branch->other);
    bool then_leaves = stmts_end_in_jump(branch->body), else_leaves = stmts_end_in_jump(branch->other);
    for (guint i = 0; i < vars->len && !then_leaves; i++)
        set_value(evaluator, vars->pdata[i],
                  else_leaves ? kept[i]
                              : term_select(terms, holds, kept[i], value_of(evaluator, vars->pdata[i])));
}

/* The first way out is the loop's test. Another ends an inner loop's row, but disturbs the whole nest's. */
static void evaluate_break(Evaluator *evaluator)
{
    Nest *nest = evaluator->nest;
    Loop *loop = evaluator->loop;
    if (loop->tests->len && !loop->parent) {
        disturb(evaluator, "it may end early", true);
        return;
    }
    for (const Guard *guard = evaluator->guard; guard != evaluator->loop_guard; guard = guard->outer)
        for (const Guard *part = guard_push(nest, NULL, term_not(&nest->terms, guard->test)); part;
             part = part->outer)
            g_ptr_array_add(loop->tests, (void *)part->test);
}

static GPtrArray *open_carried(Evaluator *evaluator, Loop *loop)
{
    Nest *nest = evaluator->nest;
    GPtrArray *list = assigned_in(loop->stmt->body, NULL);
    for (guint i = 0; i < list->len; i++) {
        const Var *var = list->pdata[i];
        Carried *carried = NEW(nest->arena, Carried, .var = var, .loop = loop, .only_added_to = true,
                               .symbol = symbol(evaluator, var), .entry = value_of(evaluator, var),
                               .outer = g_hash_table_lookup(evaluator->carried, var));
        carried->head = term_intern(
            &nest->terms,
            (Term){.kind = TERM_CARRIED, .id = carried, .type = var->type, .loops = 1U << loop->depth});
        set_value(evaluator, var, carried->head);
        g_hash_table_insert(evaluator->carried, (void *)var, carried);
        list->pdata[i] = carried;
    }
    return list;
}

static void close_carried(Evaluator *evaluator, Loop *loop, const GPtrArray *list)
{
    Terms *terms = &evaluator->nest->terms;
    FOR_ITEMS (Carried, carried, list)
        carried->next = value_of(evaluator, carried->var);
    classify_loop(evaluator->nest, loop, list);
    LoopSet range = loop->index ? loop->index->entry->loops : 0;
    FOR_ITEMS (const Term, test, loop->tests)
        range |= test->loops;
    FOR_ITEMS (Carried, carried, list) {
        bool sums = carried->role == ROLE_ACCUMULATOR;
        const Term *parts[] = {carried->next, carried->entry};
        LoopSet loops =
            (range | carried->next->loops | (sums ? 0 : carried->entry->loops)) & ((1U << loop->depth) - 1);
        carried->after = term_intern(terms, (Term){.kind = TERM_AFTER,
                                                   .id = carried,
                                                   .type = carried->var->type,
                                                   .arg = parts,
                                                   .count = sums ? 1 : 2,
                                                   .loops = loops});
        set_value(evaluator, carried->var,
                  sums ? term_add(terms, carried->entry, 1, carried->after) : carried->after);
        g_hash_table_insert(evaluator->carried, (void *)carried->var, carried->outer);
    }
}

static void evaluate_loop(Evaluator *evaluator, const Stmt *stmt)
{
    Nest *nest = evaluator->nest;
    evaluate_list(evaluator, stmt->other);
    Loop *parent = evaluator->loop;
    Loop *loop = NEW(nest->arena, Loop, stmt, parent, parent ? parent->depth + 1 : 0,
                     .tests = arena_list(nest->arena));
    evaluator->too_deep |= loop->depth >= MAX_NEST_DEPTH;
    if (evaluator->too_deep)
        return;
    g_ptr_array_add(nest->loops, loop);
    g_autoptr(GPtrArray) carried = open_carried(evaluator, loop);
    const Guard *outer_guard = evaluator->loop_guard;
    evaluator->loop = loop;
    evaluator->loop_guard = evaluator->guard;
    evaluate_list(evaluator, stmt->body);
    evaluator->loop = parent;
    evaluator->loop_guard = outer_guard;
    close_carried(evaluator, loop, carried);
}

static void evaluate_list(Evaluator *evaluator, const Stmt *list)
{
    FOR_STMTS (stmt, list) {
        evaluator->stmt = stmt;
        switch (stmt->kind) {
        case ST_ASSIGN: assign(evaluator, stmt->target, evaluate(evaluator, stmt->value)); break;
        case ST_IF: evaluate_branch(evaluator, stmt); break;
        case ST_LOOP: evaluate_loop(evaluator, stmt); break;
        case ST_BREAK: evaluate_break(evaluator); break;
        case ST_CALL: evaluate_call(evaluator, stmt); break;
        case ST_GOTO: disturb(evaluator, "it may end early, by a jump", true); break;
        case ST_RETURN: disturb(evaluator, "it may end early, by a return", true); break;
        case ST_LABEL:
            disturb(evaluator,
                    stmt->stays ? "it holds a switch with very many cases" : "a jump leads into it", false);
            break;
        case ST_OPAQUE:
            disturb(evaluator, arena_printf(evaluator->nest->arena, "it holds %s", stmt->name), true);
            break;
        }
    }
}

Nest *nest_of(Arena *arena, const Stmt *loop, bool is_concept)
{
    Nest *nest = NEW(arena, Nest, arena, terms_new(arena), NULL, arena_list(arena), arena_list(arena),
                     arena_list(arena), arena_list(arena), arena_table(arena, NULL, NULL),
                     arena_table(arena, NULL, NULL), is_concept);
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL), carried = g_hash_table_new(NULL, NULL);
    Evaluator evaluator = {
        .nest = nest, .values = values, .carried = carried, .own_flags = arena_table(arena, NULL, NULL)};
    evaluate_loop(&evaluator, loop);
    if (evaluator.too_deep)
        return NULL;
    FOR_ITEMS (Loop, each, nest->loops)
        if (each->stmt == loop)
            nest->root = each;
    settle_ranges(nest);
    settle_effects(nest);
    return nest;
}
