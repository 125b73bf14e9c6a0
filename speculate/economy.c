#include "speculate/economy.h"

#include <string.h>

/* A heavier iteration may repay a call however it is placed. */
enum { HEAVIEST_LIGHT_BODY = 16 };
enum { LARGEST_DIVISOR = 64 };

/* In statements. Each loop looks at all of its function, and the work must stay linear. */
enum { LARGEST_FUNCTION = 4000 };

/* How a value changes from one iteration of the loop around to the next. */
typedef enum { STEADY, COUNTED, LOOKED_UP } Change;

typedef struct {
    const Stmt *inner, *outer;
    GHashTable *changes; /* Var -> Change */
    bool has_grown;
} Setting;

static bool is_costly_math(const Expr *expr, G_GNUC_UNUSED void *context)
{
    return expr->kind == EX_MATH && !g_str_has_prefix(expr->text, "fabs");
}

static bool is_real_operation(const Expr *expr, G_GNUC_UNUSED void *context)
{
    return type_is_floating(expr->type) && (expr->kind == EX_BINARY || expr->kind == EX_MATH);
}

static bool has_expression(const Kernel *kernel, ExprTest *test)
{
    FOR_ITEMS (const Stmt, stmt, kernel->statements)
        if (stmt_find_read(stmt, test, NULL))
            return true;
    return false;
}

static bool is_affine_throughout(const Kernel *kernel)
{
    FOR_ITEMS (const Access, access, kernel->accesses)
        if (!(access->flags & __splift_affine))
            return false;
    return true;
}

/* The last that is found is the innermost. */
static bool note_loop_around(Stmt *stmt, void *context)
{
    Setting *setting = context;
    if (stmt->kind == ST_LOOP && span_contains(stmt->span, setting->inner->span) &&
        stmt->span.begin < setting->inner->span.begin)
        setting->outer = stmt;
    return false;
}

static Change change_of(const Setting *setting, const Expr *expr)
{
    if (expr->kind == EX_VAR)
        return GPOINTER_TO_INT(g_hash_table_lookup(setting->changes, expr->var));
    Change change = STEADY;
    for (int i = 0; i < MAX_OPERANDS && expr->arg[i]; i++) {
        Change part = change_of(setting, expr->arg[i]);
        change = MAX(change, part);
    }
    return expr->kind == EX_LOAD && change != STEADY ? LOOKED_UP : change;
}

static bool spread_change(Stmt *stmt, void *context)
{
    Setting *setting = context;
    Var *var = stmt_assigned(stmt);
    if (!var || stmt->kind != ST_ASSIGN || span_contains(setting->inner->span, stmt->span))
        return false;
    Change change = change_of(setting, stmt->value);
    change = change == STEADY && expr_uses(stmt->value, var) ? COUNTED : change;
    if (change > change_of(setting, stmt->target)) {
        g_hash_table_insert(setting->changes, var, GINT_TO_POINTER(change));
        setting->has_grown = true;
    }
    return false;
}

static Change change_of_length(const Kernel *kernel, Setting *setting)
{
    do {
        setting->has_grown = false;
        stmts_find(setting->outer->body, spread_change, setting);
    } while (setting->has_grown);
    /* A counter that is set before the loop may serve other loops too. */
    FOR_ITEMS (const Scalar, scalar, kernel->scalars)
        if (scalar->role == SCALAR_INDUCTION &&
            change_of(setting, expr_var(kernel->arena, scalar->var)) == COUNTED)
            g_hash_table_remove(setting->changes, scalar->var);
    return change_of(setting, before_first_clause(kernel, kernel->trips));
}

static bool assigns_more_than_remainder(Stmt *stmt, void *var)
{
    const Expr *value = stmt->value;
    return stmt_assigned(stmt) == var &&
           !(stmt->kind == ST_ASSIGN && value->op == OP_REM && value->arg[1]->kind == EX_INT &&
             value->arg[1]->value <= LARGEST_DIVISOR);
}

static bool may_be_large(const Expr *expr, void *context)
{
    const Function *function = context;
    const Var *var = expr->kind == EX_VAR ? expr->var : NULL;
    return expr->op == OP_MUL || expr->op == OP_SHL || expr->kind == EX_LOAD ||
           (expr->kind == EX_INT && ABS(expr->value) > LARGEST_DIVISOR) ||
           (var && (var->exposed || var->is_row_size || var->storage != STORAGE_LOCAL ||
                    list_has(function->parameters, var) ||
                    stmts_find(function->body, assigns_more_than_remainder, (void *)var)));
}

/* As in `m = n % 4`, before a loop that is unrolled. */
static bool counts_remainder(const Kernel *kernel)
{
    const Expr *trips = before_first_clause(kernel, kernel->trips);
    return expr_has_kind(trips, EX_VAR) && !expr_find(trips, may_be_large, (void *)kernel->function);
}

static bool is_other_work(Stmt *stmt, void *loop)
{
    return stmt->kind == ST_CALL || (stmt->kind == ST_LOOP && stmt->span.begin != ((Stmt *)loop)->span.begin);
}

typedef struct {
    const Function *function;
    const Stmt *loop;
    const char *label;
} Jump;

static bool is_earlier_label(Stmt *stmt, void *context)
{
    const Jump *jump = context;
    return stmt->kind == ST_LABEL && stmt->name == jump->label && stmt->span.begin <= jump->loop->span.begin;
}

static bool jumps_back_over(Stmt *stmt, void *context)
{
    const Jump *jump = context;
    return stmt->kind == ST_GOTO && stmt->span.begin > jump->loop->span.begin &&
           stmts_find(jump->function->body, is_earlier_label,
                      &(Jump){jump->function, jump->loop, stmt->name});
}

/* An affine address, for made-up values of all that does not change. */
static uint64_t sample_of(const Kernel *kernel, const Expr *closed, uint64_t iteration)
{
    if (closed->var || closed->kind == EX_INT)
        return !closed->var                       ? (uint64_t)closed->value
               : closed->var == kernel->iteration ? iteration
                                                  : g_str_hash(closed->var->name) * 0x9E3779B97F4A7C15U;
    uint64_t left = closed->arg[0] ? sample_of(kernel, closed->arg[0], iteration) : 0,
             right = closed->arg[1] ? sample_of(kernel, closed->arg[1], iteration) : 0;
    switch (closed->kind == EX_CAST ? OP_ADD : closed->op) {
    case OP_ADD: return left + right;
    case OP_SUB: return left - right;
    case OP_MUL: return left * right;
    case OP_NEG: return -left;
    default: return ((left + 3 * right + closed->op) ^ left >> 29) * 0xD6E8FEB86659FD93U;
    }
}

/* As in `y[i + 1] = y[i] + x[i]`, where the test for overlap can only fail. */
static bool meets_near_iteration(const Kernel *kernel, const Access *write, const Access *other)
{
    enum { NEAR = 8 };
    if (!(write->flags & __splift_writes) || write->group != -1 ||
        !(write->flags & other->flags & __splift_affine) || write->flags & __splift_cell || !write->base ||
        !same_array(write, other))
        return false;
    for (uint64_t t = 0; t <= 2UL * NEAR; t++)
        if (t != NEAR && sample_of(kernel, write->address, NEAR) == sample_of(kernel, other->address, t) &&
            sample_of(kernel, write->address, NEAR + 1) == sample_of(kernel, other->address, t + 1))
            return true;
    return false;
}

static bool is_recurrence(Kernel *kernel)
{
    FOR_ITEMS (const Access, write, kernel->accesses)
        FOR_ITEMS (const Access, other, kernel->accesses)
            if (meets_near_iteration(kernel, write, other))
                return !refuse(kernel, write->where, "neighbouring iterations meet in %s", write->name);
    return false;
}

/* A tape serves only calls on the same pattern. Other loops that fill tables build a new one each time. */
bool may_repay_tape(const Kernel *kernel, const Idiom *idiom)
{
    static const char *const repeated[] = {"ILU", "ICHOL", "SPGEMM", "SPGEMM_PATTERN", NULL};
    const char *name = idiom->concept->name;
    return kernel->traits & __splift_has_workspace || g_strv_contains(repeated, name) ||
           (strcmp(name, "SPTRANSPOSE") == 0 && has_expression(kernel, is_floating));
}

bool may_repay(Kernel *kernel, const Idiom *idiom)
{
    if (is_recurrence(kernel))
        return false;
    if (kernel->traits & __splift_nested || kernel->weight > HEAVIEST_LIGHT_BODY ||
        kernel->function->size > LARGEST_FUNCTION || has_expression(kernel, is_costly_math))
        return true;
    if (counts_remainder(kernel))
        return refuse(kernel, (Span){0}, "it is too short to gain anything");
    const Function *function = kernel->function;
    g_autoptr(GHashTable) changes = g_hash_table_new(NULL, NULL);
    Setting setting = {kernel->loop, NULL, changes};
    stmts_find(function->body, note_loop_around, &setting);
    Change length = setting.outer ? change_of_length(kernel, &setting) : STEADY;
    bool is_affine = is_affine_throughout(kernel);
    /* A row is short, and what an inspector learns of one does not serve the next. */
    if (length == LOOKED_UP || (length == COUNTED && !is_affine))
        return refuse(kernel, (Span){0}, "it does little, and for one row of the loop around it at a time");
    bool is_in_cycle = stmts_find(function->body, jumps_back_over, &(Jump){function, kernel->loop}) != NULL;
    if (is_affine && !setting.outer && !is_in_cycle && strcmp(function->name, "main") == 0)
        return refuse(kernel, (Span){0}, "it does little, and runs only once");
    /* Among loops that run in parallel, a serial fill would draw its array into one core's cache. */
    bool is_repeated = setting.outer
                           ? length == STEADY
                           : is_in_cycle || !stmts_find(function->body, is_other_work, kernel->loop);
    bool only_moves = is_affine && kernel->order == __splift_independent && !kernel->sum_count &&
                      !has_expression(kernel, is_real_operation);
    return !only_moves || is_repeated || idiom->serves_as ||
           refuse(kernel, (Span){0}, "it only fills or copies, which the compiler does as well");
}
