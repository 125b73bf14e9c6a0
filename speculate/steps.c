/* Turns a loop's statements, in their order, into steps on whole vectors. Counters and indices need none: the
   runtime learns the addresses from the loop's own `probe`, `survey` and `list`. */
#include "speculate/steps.h"

#include <string.h>

enum { NONE = -1 };

typedef struct {
    Kernel *kernel;
    Steps *steps;
    const Stmt *stmt;
    GHashTable *values; /* Var -> its vector, plus one */
    unsigned sums;      /* those that have their addend */
    bool fails;
} Translator;

static int fail(Translator *translator)
{
    translator->fails = true;
    return 0;
}

static int new_vector(Translator *translator, int kind, int number)
{
    Steps *steps = translator->steps;
    if (steps->vector_count == __splift_max_vectors)
        return fail(translator);
    steps->vectors[steps->vector_count] = (__splift_vector){(unsigned char)kind, (unsigned char)number};
    return steps->vector_count++;
}

static int emit(Translator *translator, int operation, int to, int left, int right)
{
    Steps *steps = translator->steps;
    to = to == NONE ? new_vector(translator, __splift_of_local, 0) : to;
    if (steps->step_count == __splift_max_steps)
        return fail(translator);
    steps->steps[steps->step_count++] = (__splift_step){(unsigned char)operation, (unsigned char)to,
                                                        (unsigned char)left, (unsigned char)right};
    return to;
}

static int moved(Translator *translator, int to, int vector)
{
    return to == NONE ? vector : emit(translator, __splift_do_copy, to, vector, vector);
}

/* `kind` applies if this is its first mention. */
static int vector_of_access(Translator *translator, const Access *access, int kind)
{
    const Steps *steps = translator->steps;
    if (access->type != steps->real || (access->flags & (__splift_affine | __splift_cell)) != __splift_affine)
        return fail(translator);
    for (int v = 0; v < steps->vector_count; v++)
        if (steps->vectors[v].__splift_kind <= __splift_of_output &&
            steps->vectors[v].__splift_number == access->number)
            return v;
    return new_vector(translator, kind, access->number);
}

static bool varies(const Expr *expr, void *context)
{
    const Translator *translator = context;
    if (expr->kind == EX_LOAD)
        return !(access_of(translator->kernel, translator->stmt, expr)->flags & __splift_cell) ||
               access_of(translator->kernel, translator->stmt, expr)->flags & __splift_writes;
    if (expr->kind == EX_VAR)
        return scalar_of(translator->kernel, expr->var)->role != SCALAR_INVARIANT;
    return expr->kind == EX_MATH; /* which may set errno */
}

static int translate_load(Translator *translator, const Expr *load, int to)
{
    const Kernel *kernel = translator->kernel;
    const Access *access = access_of(kernel, translator->stmt, load);
    if (access->flags & __splift_affine)
        return moved(translator, to, vector_of_access(translator, access, __splift_of_input));
    if (!kernel->is_surveyed || kernel->product || !access->base)
        return fail(translator);
    int table = new_vector(translator, __splift_of_table, access->number);
    return emit(translator, __splift_do_pick, to, table,
                new_vector(translator, __splift_of_columns, access->number));
}

static int operation_of(const Expr *expr)
{
    if (expr->kind == EX_MATH)
        return g_str_has_prefix(expr->text, "fabs") ? __splift_do_magnitude : NONE;
    switch (expr->op) {
    case OP_ADD: return __splift_do_add;
    case OP_SUB: return __splift_do_subtract;
    case OP_MUL: return __splift_do_multiply;
    case OP_DIV: return __splift_do_divide;
    case OP_NEG: return __splift_do_negate;
    default: return NONE;
    }
}

/* Returns the vector that holds the value, which is `to` unless that is NONE. */
static int translate(Translator *translator, const Expr *expr, int to)
{
    if (expr->type != translator->steps->real)
        return fail(translator);
    if (!expr_find(expr, varies, translator)) {
        int constant = new_vector(translator, __splift_of_constant, 0);
        translator->steps->constants[constant] = expr;
        return moved(translator, to, constant);
    }
    if (expr->kind == EX_VAR) {
        int known = GPOINTER_TO_INT(g_hash_table_lookup(translator->values, expr->var));
        return known ? moved(translator, to, known - 1) : fail(translator);
    }
    if (expr->kind == EX_LOAD)
        return translate_load(translator, expr, to);
    if (operation_of(expr) == NONE)
        return fail(translator);
    int left = translate(translator, expr->arg[0], NONE);
    return emit(translator, operation_of(expr), to, left,
                expr->arg[1] ? translate(translator, expr->arg[1], NONE) : left);
}

/* Only its first mention tells whether an array is read, so the value comes before its place. */
static void translate_store(Translator *translator, const Stmt *store)
{
    Steps *steps = translator->steps;
    int before = steps->step_count, value = translate(translator, store->value, NONE);
    int to =
        vector_of_access(translator, access_of(translator->kernel, store, store->target), __splift_of_output);
    if (steps->step_count > before)
        steps->steps[steps->step_count - 1].__splift_to = (unsigned char)to;
    else
        moved(translator, to, value);
}

static void translate_addend(Translator *translator, const Scalar *sum, const GPtrArray *addends)
{
    const Addend *addend = addends->len == 1 ? addends->pdata[0] : NULL;
    if (!addend || translator->sums & 1U << sum->sum) {
        fail(translator);
        return;
    }
    translator->sums |= 1U << sum->sum;
    int to = new_vector(translator, __splift_of_addends, sum->sum);
    int value = translate(translator, addend->value, addend->is_negated ? NONE : to);
    if (addend->is_negated)
        emit(translator, __splift_do_negate, to, value, value);
}

/* A variable keeps its value when the array that it came from changes. */
static void translate_assignment(Translator *translator, const Stmt *stmt)
{
    int value = translate(translator, stmt->value, NONE);
    if (translator->steps->vectors[value].__splift_kind <= __splift_of_output)
        value = emit(translator, __splift_do_copy, NONE, value, value);
    g_hash_table_insert(translator->values, stmt_assigned(stmt), GINT_TO_POINTER(value + 1));
}

static void translate_statement(Translator *translator, const Stmt *stmt)
{
    const GPtrArray *addends = facts_of(translator->kernel, stmt)->addends;
    translator->stmt = stmt;
    if (stmt->kind != ST_ASSIGN)
        fail(translator);
    else if (addends)
        translate_addend(translator, scalar_of(translator->kernel, stmt_assigned(stmt)), addends);
    else if (stmt_is_store(stmt))
        translate_store(translator, stmt);
    else if (expr_find(stmt->value, is_floating, NULL))
        translate_assignment(translator, stmt);
}

static void translate_row(Translator *translator)
{
    const Stmt *model = translator->stmt = translator->kernel->accumulation;
    const Entry *entry = facts_of(translator->kernel, model)->entry;
    int table = new_vector(translator, __splift_of_table, entry->operand->number);
    translator->fails |=
        !entry->operand->base; /* its pointers may lead to scalars, which change unannounced */
    if (entry->target) {
        int sum = vector_of_access(translator, entry->target, __splift_of_input);
        emit(translator, __splift_do_row, sum, sum, table);
    } else {
        int sum = emit(translator, __splift_do_row, NONE, translate(translator, model->target, NONE), table);
        g_hash_table_insert(translator->values, stmt_assigned(model), GINT_TO_POINTER(sum + 1));
    }
}

/* A scatter's formula only computes its operands. */
static void translate_scatter(Translator *translator)
{
    Kernel *kernel = translator->kernel;
    const Expr *computed = facts_of(kernel, kernel->accumulation)->entry->computed;
    FOR_ITEMS (const Stmt, stmt, kernel->statements) {
        if (!slice_has(&kernel->start, stmt) || stmt == kernel->exit)
            continue;
        translator->fails |= facts_of(kernel, stmt)->parent != NULL;
        translate_statement(translator, stmt);
    }
    if (computed)
        translate(translator, computed, new_vector(translator, __splift_of_operands, 0));
}

static void translate_body(Translator *translator)
{
    const Kernel *kernel = translator->kernel;
    for (const Stmt *stmt = kernel->exit->next; stmt; stmt = stmt->next) {
        if (kernel->product && stmt == kernel->core_first) {
            translate_row(translator);
            stmt = kernel->core_last;
        } else {
            translate_statement(translator, stmt);
        }
    }
}

static Type precision_of(const Kernel *kernel)
{
    FOR_ITEMS (const Access, access, kernel->accesses)
        if (!kernel->product && type_is_floating(access->type) && !(access->flags & __splift_cell))
            return access->type;
    return kernel->real;
}

static bool has_simple_frame(const Kernel *kernel)
{
    FOR_ITEMS (const Scalar, scalar, kernel->scalars)
        if (scalar->role == SCALAR_RUNNING && !kernel->product)
            return false;
    return !kernel->dense && !kernel->sweep && !kernel->late_count &&
           !(kernel->traits & (__splift_has_tail | __splift_divides | __splift_has_constant)) &&
           (kernel->order == __splift_independent || kernel->product == __splift_scatters);
}

static int readers_of(const Steps *steps, int vector)
{
    int count = 0;
    for (const __splift_step *step = steps->steps; step < steps->steps + steps->step_count; step++)
        count += step->__splift_left == vector || step->__splift_right == vector;
    return count;
}

/* A value that is only copied, and at once, is computed in its place. So a product writes its own result. */
static void drop_copies(Steps *steps)
{
    for (int s = steps->step_count - 1; s > 0; s--) {
        __splift_step *copy = &steps->steps[s], *maker = copy - 1;
        int local = maker->__splift_to;
        if (copy->__splift_operation != __splift_do_copy || copy->__splift_left != local ||
            steps->vectors[local].__splift_kind != __splift_of_local || readers_of(steps, local) > 1)
            continue;
        maker->__splift_to = copy->__splift_to;
        memmove(copy, copy + 1, (size_t)(--steps->step_count - s) * sizeof *copy);
    }
}

Steps *steps_of(Kernel *kernel)
{
    if (!has_simple_frame(kernel))
        return NULL;
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    Translator translator = {kernel, NEW(kernel->arena, Steps, precision_of(kernel)), NULL, values};
    if (translator.steps->real != TYPE_F32 && translator.steps->real != TYPE_F64)
        return NULL;
    (kernel->product == __splift_scatters ? translate_scatter : translate_body)(&translator);
    drop_copies(translator.steps);
    bool has_all_sums = translator.sums + 1 == 1U << kernel->sum_count;
    return translator.fails || !has_all_sums ? NULL : translator.steps;
}
