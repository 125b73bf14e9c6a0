/* Decides whether a triangular solve or a relaxation does nothing to a row but start its sum, add its
   entries, and pass the sum through a short chain of operations to the row's own element. The packed kernel
   then does all of that, and keeps the diagonal with the entries. */
#include "speculate/product/sweep.h"

/* A vector's element, a constant, or their product. With neither it is zero. */
typedef struct {
    Access *vector;
    Constant constant;
    bool follows_store; /* the vector is read once the row's element has been stored to */
} Factor;

typedef struct {
    int count; /* the first link starts the sum */
    bool has_sum;
    int operations[__splift_max_links];
    Factor factors[__splift_max_links];
} Value;

typedef struct {
    Kernel *kernel;
    const Access *matrix;
    Access *target;
    const Value *scattered; /* the operand of a column's entries */
    GHashTable *values;     /* Var, or the target, or a statement -> Value; null if it has no such form */
} Reader;

static bool is_constant(const Reader *reader, const Stmt *stmt, const Expr *expr, int depth);

static bool holds_constants(const Reader *reader, Var *var, int depth)
{
    enum { DEEPEST = 4 };
    const Scalar *scalar = scalar_of(reader->kernel, var);
    if (scalar->role != SCALAR_PRIVATE || depth == DEEPEST)
        return scalar->role == SCALAR_INVARIANT;
    FOR_ITEMS (const Stmt, stmt, scalar->assignments)
        if (is_under_data(reader->kernel, stmt, false) || !is_constant(reader, stmt, stmt->value, depth + 1))
            return false;
    return true;
}

/* The same for a row at every call, while the matrix and the loop's scalars are. */
static bool is_constant(const Reader *reader, const Stmt *stmt, const Expr *expr, int depth)
{
    if (expr->kind == EX_LOAD) {
        const Access *access = access_of(reader->kernel, stmt, expr);
        return ((reader->matrix && same_array(access, reader->matrix)) || access->flags & __splift_cell) &&
               !is_written_array(reader->kernel, access);
    }
    if (expr->kind == EX_VAR)
        return type_is_floating(expr->type) && holds_constants(reader, expr->var, depth);
    for (int i = 0; i < MAX_OPERANDS && expr->arg[i]; i++)
        if (!is_constant(reader, stmt, expr->arg[i], depth))
            return false;
    return expr->kind != EX_SELECT && expr->kind != EX_MATH && expr->kind != EX_ADDRESS;
}

static Value *value_of_factor(const Reader *reader, Factor factor)
{
    return NEW(reader->kernel->arena, Value, 1, .factors = {factor});
}

static Value *scaled(const Reader *reader, const Factor *vector, const Factor *scale)
{
    bool is_pair = vector->vector && !vector->constant.expr && !scale->vector && scale->constant.expr;
    return is_pair ? value_of_factor(reader, (Factor){vector->vector, scale->constant, vector->follows_store})
                   : NULL;
}

static Value *combine(const Reader *reader, Op op, const Value *left, const Value *right)
{
    if (!left || !right || (left->has_sum && right->has_sum) || op < OP_ADD || op > OP_DIV)
        return NULL;
    if (!left->has_sum && !right->has_sum)
        return op != OP_MUL            ? NULL
               : left->factors->vector ? scaled(reader, left->factors, right->factors)
                                       : scaled(reader, right->factors, left->factors);
    Value *value = arena_copy(reader->kernel->arena, left->has_sum ? left : right, sizeof *value);
    if (value->count == __splift_max_links || (op == OP_DIV && right->has_sum))
        return NULL;
    value->operations[value->count] = op == OP_ADD     ? __splift_then_add
                                      : op == OP_MUL   ? __splift_then_multiply
                                      : op == OP_DIV   ? __splift_then_divide
                                      : right->has_sum ? __splift_then_subtract_from
                                                       : __splift_then_subtract;
    value->factors[value->count++] = (left->has_sum ? right : left)->factors[0];
    return value;
}

static Value *evaluate(const Reader *reader, Stmt *stmt, const Expr *expr)
{
    Access *access = expr->kind == EX_LOAD ? access_of(reader->kernel, stmt, expr) : NULL;
    void *known;
    if (expr->type != reader->kernel->real)
        return NULL;
    if (g_hash_table_lookup_extended(reader->values, access ? (void *)access : expr->var, NULL, &known))
        return known;
    if (is_constant(reader, stmt, expr, 0))
        return value_of_factor(reader, is_zero(expr) ? (Factor){0} : (Factor){.constant = {stmt, expr}});
    if (expr->kind == EX_BINARY)
        return combine(reader, expr->op, evaluate(reader, stmt, expr->arg[0]),
                       evaluate(reader, stmt, expr->arg[1]));
    bool is_vector = access && (access->flags & (__splift_affine | __splift_cell)) == __splift_affine &&
                     (access == reader->target || !is_written_array(reader->kernel, access));
    bool follows_store = g_hash_table_contains(reader->values, reader->target);
    return is_vector ? value_of_factor(reader, (Factor){access, .follows_store = follows_store}) : NULL;
}

static bool forget_assigned(Stmt *stmt, void *values)
{
    g_hash_table_remove(values, stmt_assigned(stmt));
    return false;
}

static void forget_core(const Reader *reader)
{
    for (Stmt *stmt = reader->kernel->core_first; stmt != reader->kernel->core_last->next;
         stmt = stmt->next) {
        forget_assigned(stmt, reader->values);
        stmts_find(stmt->body, forget_assigned, reader->values);
        stmts_find(stmt->other, forget_assigned, reader->values);
    }
}

/* An operand's closed form does not show whether it was loaded before the element was last stored to. */
static bool reads_other_result(const Reader *reader, const Stmt *stmt)
{
    FOR_ITEMS (const Scalar, scalar, reader->kernel->scalars) {
        const Value *value = g_hash_table_lookup(reader->values, scalar->var);
        if (value && value->has_sum && value != reader->scattered && stmt_reads(stmt, scalar->var))
            return true;
    }
    return false;
}

static bool read_column(Reader *reader)
{
    const Kernel *kernel = reader->kernel;
    const Entry *entry = facts_of(kernel, kernel->accumulation)->entry;
    void *operand = entry->operand ? (void *)entry->operand : entry->computed->var;
    reader->scattered = g_hash_table_lookup(reader->values, operand);
    FOR_ITEMS (Stmt, stmt, kernel->statements)
        if (is_in_core(kernel, stmt) && reads_other_result(reader, stmt))
            return false;
    forget_core(reader);
    return g_hash_table_contains(reader->values, operand);
}

/* An entry may name the row's own element, and must then find it as the kernel does: not yet stored. */
static bool read_core(Reader *reader)
{
    const Kernel *kernel = reader->kernel;
    Stmt *model = kernel->accumulation;
    Access *cell = facts_of(kernel, model)->entry->target;
    const Value *start = evaluate(reader, model, model->target);
    if (!start || (cell ? cell != reader->target : g_hash_table_contains(reader->values, reader->target)))
        return false;
    forget_core(reader);
    Value *sum = value_of_factor(reader, start->factors[0]);
    sum->has_sum = true;
    g_hash_table_insert(reader->values, cell ? (void *)cell : stmt_assigned(model), sum);
    return true;
}

static bool counts_for_nothing(const Reader *reader, const Stmt *stmt)
{
    return !expr_find(stmt->value, is_floating, NULL) && !stmt_is_store(stmt) &&
           !facts_of(reader->kernel, stmt)->addends;
}

/* Nothing that the chain may use comes of it. */
static bool read_beside_chain(Reader *reader, const Stmt *outer)
{
    const Kernel *kernel = reader->kernel;
    for (int at = facts_of(kernel, outer)->position; at <= facts_of(kernel, outer)->last; at++) {
        const Stmt *stmt = kernel->statements->pdata[at];
        facts_of(kernel, stmt)->is_beside_chain = true;
        if (stmt_assigned(stmt))
            g_hash_table_insert(reader->values, stmt_assigned(stmt), NULL);
        if (stmt_is_store(stmt) || stmt->kind == ST_LOOP)
            return false;
    }
    return kernel->sum_count > 0;
}

static bool read_statement(Reader *reader, Stmt *stmt)
{
    if (stmt->kind != ST_ASSIGN || facts_of(reader->kernel, stmt)->addends)
        return read_beside_chain(reader, stmt);
    if (is_check(stmt) || counts_for_nothing(reader, stmt))
        return true;
    Access *stored = stmt_is_store(stmt) ? access_of(reader->kernel, stmt, stmt->target) : NULL;
    Value *value = evaluate(reader, stmt, stmt->value);
    g_hash_table_insert(reader->values, stored ? (void *)stored : stmt_assigned(stmt), value);
    g_hash_table_insert(reader->values, stmt, value);
    return value ? !stored || stored == reader->target : read_beside_chain(reader, stmt);
}

/* The one affine access to the array that `irregular` reaches. */
static Access *own_element(const Kernel *kernel, const Access *irregular, unsigned flags)
{
    FOR_ITEMS (Access, access, kernel->accesses)
        if (same_array(access, irregular) &&
            (access->flags & (flags | __splift_affine | __splift_cell)) == (flags | __splift_affine))
            return irregular->flags & __splift_affine ? NULL : access;
    return NULL;
}

static Sweep *sweep_of(Arena *arena, Access *target, const Value *value)
{
    Sweep *sweep = NEW(arena, Sweep, target, value->count);
    for (int i = 0; i < value->count; i++) {
        const Factor *factor = &value->factors[i];
        sweep->links[i] =
            (Link){value->operations[i], factor->vector, factor->constant.expr ? sweep->constant_count : -1};
        if (factor->constant.expr)
            sweep->constants[sweep->constant_count++] = factor->constant;
        if (factor
                ->follows_store) /* the kernel stores last, so this must not be the target by another name */
            factor->vector->flags |= __splift_strict;
    }
    return sweep;
}

Stmt *guard_on_matrix(Kernel *kernel, const Access *matrix)
{
    Stmt *guard = facts_of(kernel, kernel->core_first)->parent;
    return guard && !guard->other && !facts_of(kernel, guard)->parent &&
                   dependence_of(kernel, guard, guard->value) == ON_DATA &&
                   is_constant(&(Reader){kernel, matrix}, guard, guard->value, 0)
               ? guard
               : NULL;
}

static bool read_list(Reader *reader, Stmt *list, bool is_by_columns);

/* It must test the row's element, which is either final by then, or as it came and is only scaled. */
static bool read_zero_guard(Reader *reader, Stmt *guard)
{
    const Value *tested = evaluate(reader, guard, tested_for_zero(guard->value));
    if (!tested || tested != g_hash_table_lookup(reader->values, reader->target) ||
        !read_list(reader, guard->body, true))
        return false;
    const Value *result = g_hash_table_lookup(reader->values, reader->target);
    bool only_scales = tested->count == 1;
    for (int link = 1; link < result->count; link++)
        only_scales &= result->operations[link] >= __splift_then_multiply;
    return result == tested || only_scales;
}

static bool read_list(Reader *reader, Stmt *list, bool is_by_columns)
{
    const Kernel *kernel = reader->kernel;
    bool is_read = true;
    for (Stmt *stmt = list; stmt && is_read; stmt = stmt->next) {
        if (stmt == kernel->core_first) {
            is_read = is_by_columns ? read_column(reader) : read_core(reader);
            stmt = kernel->core_last;
        } else if (stmt == kernel->row_guard) {
            is_read = read_list(reader, stmt->body, is_by_columns);
        } else if (stmt == kernel->zero_guard) {
            is_read = read_zero_guard(reader, stmt);
        } else if (stmt != kernel->exit) {
            is_read = read_statement(reader, stmt);
        }
    }
    return is_read;
}

static bool begins_chain(const Value *value, const Value *chain)
{
    for (int i = 0; i < value->count; i++)
        if (i == chain->count || value->operations[i] != chain->operations[i] ||
            value->factors[i].vector != chain->factors[i].vector ||
            value->factors[i].constant.expr != chain->factors[i].constant.expr)
            return false;
    return true;
}

static bool has_tally(const Reader *reader, const Value *result, Sweep *sweep)
{
    Kernel *kernel = reader->kernel;
    FOR_ITEMS (Stmt, stmt, kernel->statements) {
        const Value *value = g_hash_table_lookup(reader->values, stmt);
        if (value && value->has_sum && begins_chain(value, result))
            facts_of(kernel, stmt)->links = value->count;
        else if (value && value->has_sum)
            facts_of(kernel, stmt)->is_beside_chain = true;
    }
    if (!slice_tally(kernel, sweep))
        return false;
    sweep->links->operation = sweep->kept_link;
    kernel->traits |= sweep->keeps_old ? __splift_keeps_old : 0;
    return true;
}

Sweep *find_sweep(Kernel *kernel, const Access *matrix)
{
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    const Entry *entry = facts_of(kernel, kernel->accumulation)->entry;
    bool is_by_columns = entry->target && !is_known(kernel, entry->target->address);
    Reader reader = {kernel, matrix,
                     is_by_columns    ? own_element(kernel, entry->target, 0)
                     : entry->operand ? own_element(kernel, entry->operand, __splift_writes)
                                      : NULL,
                     NULL, values};
    if (is_by_columns) /* an element comes to its iteration with its sum complete */
        g_hash_table_insert(values, reader.target,
                            NEW(kernel->arena, Value, 1, true, .factors = {{reader.target}}));
    bool is_read = reader.target && read_list(&reader, kernel->loop->body, is_by_columns);
    const Value *result = is_read ? g_hash_table_lookup(values, reader.target) : NULL;
    Sweep *sweep = result && result->has_sum && (!is_by_columns || result == reader.scattered)
                       ? sweep_of(kernel->arena, reader.target, result)
                       : NULL;
    return sweep && (!kernel->sum_count || (!is_by_columns && has_tally(&reader, result, sweep))) ? sweep
                                                                                                  : NULL;
}

static void watch_constant(Kernel *kernel, const Stmt *stmt, const Expr *expr)
{
    if (expr->kind == EX_LOAD) {
        access_of(kernel, stmt, expr)->flags |= __splift_matrix | __splift_strict | __splift_surveyed;
    } else if (expr->kind == EX_VAR) {
        Scalar *scalar = scalar_of(kernel, expr->var);
        scalar->flags |= __splift_matrix;
        FOR_ITEMS (const Stmt, assignment, scalar->assignments)
            watch_constant(kernel, assignment, assignment->value);
    } else {
        for (int i = 0; i < MAX_OPERANDS && expr->arg[i]; i++)
            watch_constant(kernel, stmt, expr->arg[i]);
    }
}

bool is_row_constant(Kernel *kernel, const Access *matrix, Var *var)
{
    return var->type == kernel->real && scalar_of(kernel, var)->role == SCALAR_PRIVATE &&
           holds_constants(&(Reader){kernel, matrix}, var, 0);
}

void list_constant(Kernel *kernel, Slicer *slicer, Constant constant)
{
    watch_constant(kernel, constant.stmt, constant.expr);
    slice_compute(slicer, constant.stmt, constant.expr);
}

void list_constants(Kernel *kernel, Slicer *slicer)
{
    const Sweep *sweep = kernel->sweep;
    if (kernel->row_guard)
        watch_constant(kernel, kernel->row_guard, kernel->row_guard->value);
    for (int k = 0; k < sweep->constant_count; k++)
        list_constant(kernel, slicer, sweep->constants[k]);
}
