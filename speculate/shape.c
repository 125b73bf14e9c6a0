/* Checks that a loop is made of what generated code can repeat exactly, and counts its iterations. */
#include "speculate/kernel.h"

enum { MAX_STATEMENTS = 600, MAX_EXPRESSION = 2000 };

bool refuse(Kernel *kernel, Span where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *why = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!kernel->refusal)
        kernel->refusal = where.source
                              ? arena_printf(kernel->arena, "%s (line %d)", why, span_place(where).line)
                              : arena_printf(kernel->arena, "%s", why);
    return false;
}

Facts *facts_of(const Kernel *kernel, const Stmt *stmt)
{
    return g_hash_table_lookup(kernel->facts, stmt);
}

static bool is_unrepeatable(const Expr *expr, G_GNUC_UNUSED void *context)
{
    return expr->kind == EX_OPAQUE || expr->type == TYPE_OTHER || expr->is_volatile ||
           expr->size > MAX_EXPRESSION;
}

static bool clears_flag(Stmt *stmt, void *flag)
{
    return stmt_assigned(stmt) == flag && stmt->value->kind == EX_INT && stmt->value->value == 0;
}

static bool is_unsupported(Stmt *stmt, void *context)
{
    Kernel *kernel = context;
    if (stmt->kind == ST_CALL)
        return !refuse(kernel, stmt->span, "it calls %s",
                       stmt->name ? stmt->name : "a function through a pointer");
    if (stmt->kind == ST_OPAQUE)
        return !refuse(kernel, stmt->span, "it holds %s", stmt->name);
    if (stmt->kind != ST_ASSIGN && stmt->kind != ST_IF && stmt->kind != ST_LOOP && stmt->kind != ST_BREAK)
        return !refuse(kernel, stmt->span, "a jump leads out of it or into it");
    if (stmt_assigned(stmt) && stmt_assigned(stmt)->is_jump_flag &&
        !stmts_find(kernel->loop, clears_flag, stmt_assigned(stmt)))
        return !refuse(kernel, stmt->span, "a jump leads out of it");
    if (!expr_find(stmt->value, is_unrepeatable, NULL) && !expr_find(stmt->target, is_unrepeatable, NULL))
        return false;
    return !refuse(
        kernel, stmt->span,
        "it uses a bit-field, a volatile or packed object, or a type that splift does not compute with");
}

bool is_equal_to(const Expr *expr, void *other)
{
    return expr_equal(expr, other);
}

static bool is_load_beyond(const Expr *expr, void *test)
{
    return expr->kind == EX_LOAD &&
           (expr_has_kind(test, EX_SELECT) || !expr_find(test, is_equal_to, (void *)expr));
}

/* As in MAX, an arm may load again what the test has. */
static bool is_lazy_load(const Expr *expr, G_GNUC_UNUSED void *context)
{
    return expr->kind == EX_SELECT && (expr_find(expr->arg[1], is_load_beyond, expr->arg[0]) ||
                                       expr_find(expr->arg[2], is_load_beyond, expr->arg[0]));
}

static Stmt *spell_out_choices(Arena *arena, Stmt *list);

/* Moves each choice between loads into a branch in `out`, so that a statement makes all of its loads. */
static Expr *without_choices(Arena *arena, Expr *expr, const Stmt *stmt, Block *out)
{
    if (!expr_find(expr, is_lazy_load, NULL))
        return expr;
    if (!is_lazy_load(expr, NULL)) {
        Expr copy = *expr;
        for (int i = 0; i < MAX_OPERANDS && expr->arg[i]; i++)
            copy.arg[i] = without_choices(arena, expr->arg[i], stmt, out);
        return expr_new(arena, copy);
    }
    Expr *chosen = expr_var(arena, NEW(arena, Var, .name = "%chosen", .type = expr->type));
    Stmt *branch = NEW(arena, Stmt, .kind = ST_IF, .value = expr->arg[0], .span = stmt->span);
    branch->body =
        NEW(arena, Stmt, .kind = ST_ASSIGN, .target = chosen, .value = expr->arg[1], .span = stmt->span);
    branch->other =
        NEW(arena, Stmt, .kind = ST_ASSIGN, .target = chosen, .value = expr->arg[2], .span = stmt->span);
    block_append(out, spell_out_choices(arena, branch));
    return chosen;
}

/* `real = test ? other : real` is `if (test) real = other`, the form in which extremes are looked for. */
static void spell_out_keeping(Arena *arena, Stmt *stmt)
{
    const Expr *choice = stmt_assigned(stmt) ? stmt->value : NULL;
    if (!choice || choice->kind != EX_SELECT || !type_is_floating(choice->type))
        return;
    int taken = expr_equal(choice->arg[2], stmt->target) ? 1 : 2;
    if (!expr_equal(choice->arg[3 - taken], stmt->target))
        return;
    Stmt *taking = NEW(arena, Stmt, .kind = ST_ASSIGN, .target = stmt->target, .value = choice->arg[taken],
                       .span = stmt->span);
    *stmt = (Stmt){.kind = ST_IF,
                   .value = taken == 1 ? choice->arg[0] : expr_not(arena, choice->arg[0]),
                   .body = taking,
                   .span = stmt->span};
}

static Stmt *spell_out_choices(Arena *arena, Stmt *list)
{
    Block out = {0};
    for (Stmt *stmt = list, *next; stmt; stmt = next) {
        next = g_steal_pointer(&stmt->next);
        spell_out_keeping(arena, stmt);
        stmt->value = without_choices(arena, stmt->value, stmt, &out);
        stmt->target = without_choices(arena, stmt->target, stmt, &out);
        stmt->body = spell_out_choices(arena, stmt->body);
        stmt->other = spell_out_choices(arena, stmt->other);
        block_append(&out, stmt);
    }
    return out.first;
}

typedef struct {
    Arena *arena;
    const Expr *cell;
    Var *var;
} Promotion;

static bool is_cell(const Expr *expr, void *promotion)
{
    return expr_equal(expr, ((Promotion *)promotion)->cell);
}

static Expr *promoted(Expr *expr, void *context)
{
    Promotion *promotion = context;
    return is_cell(expr, promotion) ? expr_var(promotion->arena, promotion->var) : expr;
}

static bool reads_cell(Stmt *stmt, void *promotion)
{
    return stmt_find_read(stmt, is_cell, promotion) != NULL;
}

typedef struct {
    const Kernel *kernel;
    GHashTable *assigned;
} Changes;

static bool is_in_local(const Expr *expr, void *kernel)
{
    return expr->kind == EX_LOAD && local_at(kernel, expr->arg[0]);
}

static bool stores_to_fixed_place(Stmt *stmt, void *context)
{
    const Changes *changes = context;
    return stmt_is_store(stmt) && !expr_uses_any(stmt->target, changes->assigned) &&
           !expr_find(stmt->target, is_in_local, (void *)changes->kernel);
}

/* `*total += ...` is a variable that lives behind a pointer, if every iteration touches it. */
static bool promote_cells(Kernel *kernel)
{
    g_autoptr(GHashTable) assigned = g_hash_table_new(NULL, NULL);
    stmts_collect_assigned(kernel->loop, assigned);
    for (const Stmt *store;
         (store = stmts_find(kernel->loop->body, stores_to_fixed_place, &(Changes){kernel, assigned}));) {
        Promotion promotion = {kernel->arena, store->target, NULL};
        bool is_certain = false;
        FOR_STMTS (stmt, kernel->loop->body)
            is_certain |=
                expr_find(stmt->value, is_cell, &promotion) || expr_equal(stmt->target, store->target);
        if (!is_certain || stmts_find(kernel->loop->other, reads_cell, &promotion))
            return refuse(kernel, store->span, "some iterations write one and the same element of %s",
                          store->target->array);
        promotion.var = NEW(kernel->arena, Var, .name = span_text(kernel->arena, store->target->span),
                            .type = store->target->type, .storage = STORAGE_GLOBAL, .exposed = true,
                            .home = store->target->arg[0]);
        g_hash_table_add(assigned, promotion.var);
        kernel->loop->body = stmts_copy(kernel->arena, kernel->loop->body, promoted, &promotion);
    }
    return true;
}

static void index_statements(Kernel *kernel, Stmt *list, Stmt *parent, bool in_inner_loop, bool is_certain)
{
    FOR_STMTS (stmt, list) {
        Facts *facts = NEW(kernel->arena, Facts, parent, (int)kernel->statements->len, 0, in_inner_loop,
                           is_certain, arena_list(kernel->arena));
        g_hash_table_insert(kernel->facts, stmt, facts);
        g_ptr_array_add(kernel->statements, stmt);
        if (stmt->kind == ST_LOOP) /* its first clause runs whenever the loop is reached */
            index_statements(kernel, stmt->other, parent, in_inner_loop, is_certain);
        index_statements(kernel, stmt->body, stmt, in_inner_loop || stmt->kind == ST_LOOP, false);
        if (stmt->kind == ST_IF)
            index_statements(kernel, stmt->other, stmt, in_inner_loop, false);
        facts->last = (int)kernel->statements->len - 1;
    }
}

static bool find_exit(Kernel *kernel)
{
    FOR_ITEMS (Stmt, stmt, kernel->statements) {
        const Facts *facts = facts_of(kernel, stmt);
        kernel->has_checks |= is_check(stmt);
        kernel->traits |= stmt->kind == ST_LOOP ? __splift_nested : 0;
        if (stmt->kind != ST_BREAK || facts->in_inner_loop)
            continue;
        Stmt *test = facts->parent;
        if (kernel->exit || !test || test->body != stmt || test->other || facts_of(kernel, test)->parent)
            return refuse(kernel, stmt->span, "it may end early");
        kernel->exit = test;
    }
    kernel->traits |= kernel->exit != kernel->loop->body ? __splift_has_tail : 0;
    for (int i = 0; kernel->exit && i < facts_of(kernel, kernel->exit)->position; i++)
        kernel->traits |= stmt_is_store(kernel->statements->pdata[i]) ? __splift_tail_stores : 0;
    return kernel->exit || refuse(kernel, kernel->loop->span, "it has no test that ends it");
}

/* A loop that does not run never works out its steps, which may load or divide. */
static Expr *without_step(Expr *closed, void *iteration)
{
    bool is_distance =
        closed->op == OP_MUL && closed->arg[0]->kind == EX_VAR && closed->arg[0]->var == iteration;
    return is_distance ? closed->arg[0] : closed;
}

Expr *at_iteration(const Kernel *kernel, Expr *closed, Expr *iteration)
{
    if (iteration->kind == EX_INT && iteration->value == 0)
        closed = expr_map(kernel->arena, closed, without_step, kernel->iteration);
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(values, kernel->iteration, iteration);
    return expr_substitute(kernel->arena, closed, values);
}

Expr *before_first_clause(const Kernel *kernel, Expr *closed)
{
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    FOR_STMTS (stmt, kernel->loop->other)
        g_hash_table_insert(values, stmt->target->var, expr_substitute(kernel->arena, stmt->value, values));
    return expr_substitute(kernel->arena, closed, values);
}

/* What one iteration adds to an affine form, if that is a constant. */
static bool constant_step(const Kernel *kernel, const Expr *closed, int64_t *step)
{
    int64_t left = 0, right = 0;
    *step = closed->kind == EX_VAR && closed->var == kernel->iteration;
    if (!closed->arg[0] || is_invariant(kernel, closed))
        return true;
    if (!constant_step(kernel, closed->arg[0], &left) ||
        (closed->arg[1] && !constant_step(kernel, closed->arg[1], &right)))
        return false;
    if (closed->op == OP_MUL && closed->arg[1]) {
        const Expr *factor = closed->arg[left != 0];
        return factor->kind == EX_INT && !__builtin_mul_overflow(left + right, factor->value, step) &&
               ABS(*step) < INT32_MAX;
    }
    *step = closed->op == OP_SUB ? left - right : closed->op == OP_NEG ? -left : left + right;
    return closed->op != OP_SHL;
}

/* Brings the test for going on into the form `counter OP bound`. */
static bool split_test(Kernel *kernel, Expr *stops, Op *op, Expr **bound)
{
    bool goes_on = false;
    stops = expr_without_nots(stops, &goes_on);
    bool compares = op_compares(stops->op);
    kernel->counter = compares ? stops->arg[0] : stops;
    *bound = compares ? stops->arg[1] : expr_int(kernel->arena, stops->type, 0);
    *op = compares ? stops->op : OP_NE;
    *op = goes_on ? *op : op_negated(*op);
    if (is_invariant(kernel, kernel->counter)) {
        Expr *moving = *bound;
        *bound = kernel->counter;
        kernel->counter = moving;
        *op = op_mirrored(*op);
    }
    return is_invariant(kernel, *bound) && is_affine(kernel, kernel->counter);
}

static Expr *counter_at(const Kernel *kernel, int64_t iteration)
{
    return expr_cast(kernel->arena, TYPE_U64,
                     at_iteration(kernel, kernel->counter, expr_int(kernel->arena, TYPE_I64, iteration)));
}

/* `stride` is the step's magnitude, and not zero. */
static Expr *trips_between(Arena *arena, Expr *low, Expr *high, Expr *stride, Op op)
{
    Expr *rounding =
        expr_binary(arena, OP_SUB, TYPE_U64, stride, expr_int(arena, TYPE_U64, op != OP_LE && op != OP_GE));
    Expr *distance =
        expr_binary(arena, OP_ADD, TYPE_U64, expr_binary(arena, OP_SUB, TYPE_U64, high, low), rounding);
    if (stride->kind != EX_INT)
        return expr_cast(arena, TYPE_I64, expr_binary(arena, OP_DIV, TYPE_U64, distance, stride));
    distance = expr_cast(arena, TYPE_I64, distance);
    return stride->value > 1
               ? expr_binary(arena, OP_DIV, TYPE_I64, distance, expr_int(arena, TYPE_I64, stride->value))
               : distance;
}

/* A step in a variable, such as a sweep's direction or a BLAS increment. If it is zero, one trip is counted.
 */
static Expr *trips_by_variable_step(const Kernel *kernel, Expr *bound, Op op)
{
    Arena *arena = kernel->arena;
    Expr *step = kernel->counter_step, *zero = expr_int(arena, TYPE_I64, 0), *first = counter_at(kernel, 0),
         *signed_step = expr_cast(arena, TYPE_I64, step),
         *back = expr_binary(arena, OP_SUB, TYPE_U64, expr_int(arena, TYPE_U64, 0), step);
    Expr *trips =
        expr_select(arena, expr_binary(arena, OP_GT, TYPE_I32, signed_step, zero),
                    trips_between(arena, first, bound, step, op),
                    expr_select(arena, expr_binary(arena, OP_LT, TYPE_I32, signed_step, zero),
                                trips_between(arena, bound, first, back, op), expr_int(arena, TYPE_I64, 1)));
    return expr_select(arena, at_iteration(kernel, kernel->goes_on, zero), trips, zero);
}

/* The count is a guess that the generated code checks against the user's own test, in its own types. */
static bool count_trips(Kernel *kernel, Expr *stops)
{
    Arena *arena = kernel->arena;
    Op op;
    Expr *bound;
    int64_t step;
    bool is_split = split_test(kernel, stops, &op, &bound) && op != OP_EQ,
         is_constant = is_split && constant_step(kernel, kernel->counter, &step);
    if (!is_split ||
        (is_constant && (step == 0 || (op != OP_NE && (step > 0) != (op == OP_LT || op == OP_LE)))))
        return refuse(kernel, kernel->exit->span, "its number of iterations is not known when it starts");
    kernel->goes_on = expr_not(arena, stops);
    bound = expr_cast(arena, TYPE_U64, bound);
    Expr *first = counter_at(kernel, 0);
    kernel->counter_step = is_constant ? expr_int(arena, TYPE_U64, step)
                                       : expr_binary(arena, OP_SUB, TYPE_U64, counter_at(kernel, 1), first);
    kernel->trips = !is_constant ? trips_by_variable_step(kernel, bound, op)
                                 : trips_between(arena, step > 0 ? first : bound, step > 0 ? bound : first,
                                                 expr_int(arena, TYPE_U64, ABS(step)), op);
    return true;
}

static bool is_under_branch(const Kernel *kernel, const Stmt *stmt)
{
    while ((stmt = facts_of(kernel, stmt)->parent))
        if (stmt->kind == ST_IF)
            return true;
    return false;
}

static bool is_member(const Use *use)
{
    const Expr *address = use->access->address;
    return use->load->text && use->access->flags & __splift_cell &&
           (address == use->access->base ||
            (address->arg[0] == use->access->base && address->arg[1]->kind == EX_INT));
}

/* A struct that the first iteration reads is there with all its members, unless a branch asks what kind it
 * is. */
static bool is_in_certain_struct(const Kernel *kernel, const Use *use)
{
    FOR_ITEMS (const Stmt, stmt, kernel->statements)
        FOR_ITEMS (const Use, other, facts_of(kernel, stmt)->uses)
            if (facts_of(kernel, stmt)->is_certain && is_member(other) && is_member(use) &&
                expr_equal(other->access->base, use->access->base))
                return !is_under_branch(kernel, use->stmt);
    return false;
}

static bool may_fault(const Expr *expr, void *context)
{
    const Use *use =
        expr->kind == EX_LOAD ? g_hash_table_lookup(((Kernel *)context)->use_of_closed, expr) : NULL;
    return expr->op == OP_DIV || expr->op == OP_REM ||
           (use && !(use->access->flags & __splift_certain) && !is_in_certain_struct(context, use));
}

/* An affine address is worked out ahead, so it may read only what the first iteration is sure to. */
static void mark_affine(Kernel *kernel)
{
    FOR_ITEMS (Access, access, kernel->accesses)
        if (is_affine(kernel, access->address) &&
            (access->flags & __splift_certain || !expr_find(access->address, may_fault, kernel)))
            access->flags |= __splift_affine;
}

static bool has_plain_first_clause(Kernel *kernel)
{
    bool sets_exposed = false;
    FOR_STMTS (stmt, kernel->loop->other) {
        if (stmt->kind != ST_ASSIGN || stmt_is_store(stmt) || expr_find(stmt->value, is_fmax_or_fmin, NULL) ||
            (sets_exposed && expr_has_kind(stmt->value, EX_LOAD)))
            return refuse(kernel, stmt->span, "its first clause does more than set variables");
        sets_exposed |= stmt->target->var->exposed;
    }
    return true;
}

Kernel *kernel_new(Arena *arena, const Function *function, const Stmt *loop)
{
    Kernel *kernel =
        NEW(arena, Kernel, arena, function, .statements = arena_list(arena), .accesses = arena_list(arena),
            .scalars = arena_list(arena), .foldables = arena_list(arena),
            .iteration = NEW(arena, Var, .name = "%iteration", .type = TYPE_I64));
    GHashTable **tables[] = {&kernel->facts,      &kernel->scalar_of,     &kernel->address_of,
                             &kernel->varying,    &kernel->use_of_closed, &kernel->next,
                             &kernel->contents_of};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        *tables[i] = arena_table(arena, NULL, NULL);
    if (loop->from_goto || stmts_count(loop->body) > MAX_STATEMENTS) {
        refuse(kernel, (Span){0}, loop->from_goto ? "it is made of a label and a goto" : "it is too long");
        return kernel;
    }
    kernel->loop = stmt_copy(arena, loop, in_own_precision, arena);
    if (stmts_find(kernel->loop, is_unsupported, kernel) || !has_plain_first_clause(kernel))
        return kernel;
    kernel->loop->body = spell_out_choices(arena, kernel->loop->body);
    if (!promote_cells(kernel))
        return kernel;
    index_statements(kernel, kernel->loop->body, NULL, false, true);
    if (!find_exit(kernel))
        return kernel;
    Expr *stops;
    find_closed_forms(kernel, &stops);
    find_fields(kernel);
    if (count_trips(kernel, stops))
        mark_affine(kernel);
    return kernel;
}
