/* Finds the statements that are `sum += value * operand`, and cuts out the inspector that lists them. */
#include "speculate/product/product.h"
#include "speculate/product/sweep.h"

typedef struct {
    Kernel *kernel;
    const Access *matrix; /* or null, if any array that the loop only reads may be */
    bool holds_matrix;
} ValueCheck;

static Use *use_of(const Kernel *kernel, const Expr *closed)
{
    return g_hash_table_lookup(kernel->use_of_closed, closed);
}

/* Made of the matrix's entries and of what does not change. */
static bool is_matrix_value(ValueCheck *check, const Expr *closed)
{
    if (closed->kind == EX_LOAD) {
        const Use *use = use_of(check->kernel, closed);
        bool is_entry = use && (!check->matrix || same_array(use->access, check->matrix)) &&
                        !(use->access->flags & __splift_cell);
        check->holds_matrix |= is_entry;
        return use && (is_entry || use->access->flags & __splift_cell) &&
               !is_written_array(check->kernel, use->access);
    }
    if (closed->kind == EX_SELECT || closed->kind == EX_MATH ||
        (closed->kind == EX_VAR && !is_invariant(check->kernel, closed)))
        return false;
    for (int i = 0; i < MAX_OPERANDS && closed->arg[i]; i++)
        if (!is_matrix_value(check, closed->arg[i]))
            return false;
    return true;
}

static bool is_set_in_inner_loop(Kernel *kernel, Var *var)
{
    FOR_ITEMS (const Stmt, stmt, scalar_of(kernel, var)->assignments)
        if (facts_of(kernel, stmt)->in_inner_loop)
            return true;
    return false;
}

static bool find_operand(Kernel *kernel, Entry *entry, const Expr *closed, Expr *written)
{
    const Use *use = use_of(kernel, closed);
    if (use && use->access->base)
        entry->operand = use->access;
    else if (written && written->kind == EX_VAR && !is_set_in_inner_loop(kernel, written->var))
        entry->computed = written;
    return entry->operand || entry->computed;
}

/* An inlined call passes its argument in a variable. */
static const Expr *as_written(Kernel *kernel, const Expr *term)
{
    const GPtrArray *assignments = term->kind == EX_VAR ? scalar_of(kernel, term->var)->assignments : NULL;
    return assignments && assignments->len == 1 && is_set_in_inner_loop(kernel, term->var)
               ? ((const Stmt *)assignments->pdata[0])->value
               : term;
}

/* As in a graph whose nodes share their weight out among their edges. */
static bool is_quotient(Kernel *kernel, Entry *entry, Expr *term)
{
    ValueCheck check = {kernel, NULL, false};
    entry->divides = term->op == OP_DIV && kernel->order == __splift_independent &&
                     is_matrix_value(&check, term->arg[1]) && check.holds_matrix &&
                     find_operand(kernel, entry, term->arg[0], NULL);
    entry->value = term->arg[1];
    return entry->divides;
}

static Entry *entry_of(Kernel *kernel, const Stmt *stmt, const Access *matrix)
{
    const Expr *sum = stmt->value;
    if (stmt->kind != ST_ASSIGN || (sum->op != OP_ADD && sum->op != OP_SUB) ||
        (sum->type != TYPE_F32 && sum->type != TYPE_F64))
        return NULL;
    int side = sum->op == OP_ADD && expr_equal(sum->arg[1], stmt->target) ? 0 : 1;
    Expr *term = facts_of(kernel, stmt)->closed->arg[side];
    if (!expr_equal(sum->arg[!side], stmt->target))
        return NULL;
    Entry entry = {.is_negated = sum->op == OP_SUB,
                   .target = stmt_is_store(stmt) ? access_of(kernel, stmt, stmt->target) : NULL};
    if (!matrix && is_quotient(kernel, &entry, term))
        return arena_copy(kernel->arena, &entry, sizeof entry);
    if (!matrix &&
        find_operand(kernel, &entry, term, sum->arg[side])) { /* a graph, whose entries are all one */
        entry.value = expr_new(kernel->arena, (Expr){.kind = EX_REAL, .type = sum->type, .text = "1.0"});
        return arena_copy(kernel->arena, &entry, sizeof entry);
    }
    const Expr *written = as_written(kernel, sum->arg[side]);
    for (int factor = 0; matrix && term->op == OP_MUL && factor < 2; factor++) {
        ValueCheck check = {kernel, matrix, false};
        entry.value = term->arg[factor];
        if (is_matrix_value(&check, entry.value) && check.holds_matrix &&
            find_operand(kernel, &entry, term->arg[!factor],
                         written->op == OP_MUL ? written->arg[!factor] : NULL))
            return arena_copy(kernel->arena, &entry, sizeof entry);
    }
    return NULL;
}

void find_entries(Kernel *kernel, const Access *matrix, bool sets_mirrors_apart)
{
    kernel->accumulation = NULL;
    FOR_ITEMS (Stmt, stmt, kernel->statements) {
        Facts *facts = facts_of(kernel, stmt);
        Entry *entry = facts->entry = entry_of(kernel, stmt, matrix);
        if (entry && sets_mirrors_apart && entry->target && !is_known(kernel, entry->target->address))
            entry->is_mirror = true;
        else if (entry && (!kernel->accumulation ||
                           (facts->in_inner_loop && !facts_of(kernel, kernel->accumulation)->in_inner_loop)))
            kernel->accumulation = stmt;
    }
    kernel->real = kernel->accumulation ? kernel->accumulation->value->type : TYPE_OTHER;
}

static void list_value(Kernel *kernel, Slicer *slicer, const Expr *closed)
{
    if (closed->kind == EX_LOAD) {
        Use *use = use_of(kernel, closed);
        use->access->flags |= __splift_matrix | __splift_strict | __splift_surveyed;
        slice_use(slicer, use);
        slice_compute(slicer, use->stmt, NULL);
    } else if (closed->kind == EX_VAR) {
        scalar_of(kernel, closed->var)->flags |= __splift_matrix;
    } else {
        for (int i = 0; i < MAX_OPERANDS && closed->arg[i]; i++)
            list_value(kernel, slicer, closed->arg[i]);
    }
}

void slice_list(Kernel *kernel)
{
    Slicer *slicer = slicer_new(kernel, &kernel->list, 0);
    if (kernel->sweep)
        list_constants(kernel, slicer);
    if (kernel->row_constant)
        list_constant(kernel, slicer,
                      (Constant){kernel->core_last->next, expr_var(kernel->arena, kernel->row_constant)});
    FOR_ITEMS (Stmt, stmt, kernel->statements) {
        const Entry *entry = facts_of(kernel, stmt)->entry;
        if (!entry)
            continue;
        slice_compute(slicer, stmt, NULL);
        list_value(kernel, slicer, entry->value);
        if (entry->operand && !(kernel->sweep && kernel->product == __splift_scatters))
            entry->operand->flags |= __splift_operand | __splift_strict | __splift_surveyed;
        if (kernel->product == __splift_scatters || entry->is_mirror)
            entry->target->flags |= __splift_target | __splift_surveyed;
        FOR_ITEMS (const Stmt, other, kernel->statements)
            FOR_ITEMS (Use, use, facts_of(kernel, other)->uses)
                if (use->access == entry->operand || (use->access == entry->target && other == stmt))
                    slice_use(slicer, use);
    }
}
