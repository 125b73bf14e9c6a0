/* Decides whether a loop's arithmetic is exactly that of the packed kernel, `sum += value * operand` entry by
   entry, and cuts out what runs before and after it. */
#include "speculate/sweep.h"

#include <string.h>

typedef struct {
    Kernel *kernel;
    const Access *matrix;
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
        bool is_entry =
            use && same_array(use->access, check->matrix) && !(use->access->flags & __splift_cell);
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
    if (!matrix &&
        find_operand(kernel, &entry, term, sum->arg[side])) { /* a graph, whose entries are all one */
        entry.value = expr_new(kernel->arena, (Expr){.kind = EX_REAL, .type = sum->type, .text = "1.0"});
        return arena_copy(kernel->arena, &entry, sizeof entry);
    }
    for (int factor = 0; matrix && term->op == OP_MUL && factor < 2; factor++) {
        ValueCheck check = {kernel, matrix, false};
        entry.value = term->arg[factor];
        if (is_matrix_value(&check, entry.value) && check.holds_matrix &&
            find_operand(kernel, &entry, term->arg[!factor],
                         sum->arg[side]->op == OP_MUL ? sum->arg[side]->arg[!factor] : NULL))
            return arena_copy(kernel->arena, &entry, sizeof entry);
    }
    return NULL;
}

static bool is_between(const Kernel *kernel, const Stmt *stmt, int first, int last)
{
    return first <= facts_of(kernel, stmt)->position && facts_of(kernel, stmt)->position <= last;
}

bool is_in_core(const Kernel *kernel, const Stmt *stmt)
{
    return is_between(kernel, stmt, facts_of(kernel, kernel->core_first)->position,
                      facts_of(kernel, kernel->core_last)->last);
}

static bool is_before_core(const Kernel *kernel, const Stmt *stmt)
{
    return facts_of(kernel, stmt)->position < facts_of(kernel, kernel->core_first)->position;
}

/* The inner loops must follow each other, as an unrolled one and its remainder do. */
static bool find_core(Kernel *kernel)
{
    kernel->core_first = NULL;
    FOR_ITEMS (Stmt, stmt, kernel->statements) {
        if (stmt->kind != ST_LOOP || facts_of(kernel, stmt)->in_inner_loop)
            continue;
        kernel->core_first = kernel->core_first ? kernel->core_first : stmt;
        kernel->core_last = stmt;
    }
    const Stmt *sibling = kernel->core_first;
    while (sibling && sibling != kernel->core_last)
        sibling = sibling->next;
    return sibling != NULL;
}

bool is_under_data(const Kernel *kernel, const Stmt *stmt, bool only_in_inner_loops)
{
    for (; stmt; stmt = facts_of(kernel, stmt)->parent)
        if (stmt->kind == ST_IF && stmt != kernel->row_guard &&
            dependence_of(kernel, stmt, stmt->value) != ON_STRUCTURE &&
            (!only_in_inner_loops || facts_of(kernel, stmt)->in_inner_loop))
            return true;
    return false;
}

static bool entries_agree(const Kernel *kernel, const Stmt *stmt)
{
    const Entry *model = facts_of(kernel, kernel->accumulation)->entry,
                *entry = facts_of(kernel, stmt)->entry;
    if (!entry || stmt->value->type != kernel->real)
        return false;
    return model->operand ? entry->operand && same_array(entry->operand, model->operand)
                          : expr_equal(entry->computed, model->computed);
}

/* The kernel loads its operands after `start`, which may have stored to one that the loop loads earlier. */
static bool may_be_stale(const Kernel *kernel, const Access *operand)
{
    FOR_ITEMS (const Stmt, stmt, kernel->statements)
        FOR_ITEMS (const Use, use, facts_of(kernel, stmt)->uses)
            if (use->access == operand && is_before_core(kernel, stmt))
                return is_written_array(kernel, operand);
    return false;
}

static bool core_only_accumulates(const Kernel *kernel, const Stmt *stmt)
{
    const Stmt *model = kernel->accumulation;
    const Access *cell = facts_of(kernel, model)->entry->target;
    const Facts *facts = facts_of(kernel, stmt);
    bool adds = cell ? stmt_is_store(stmt) : stmt_assigned(stmt) == stmt_assigned(model);
    const Entry *entry = facts->entry;
    if (entry && entry->is_mirror)
        return true;
    if (adds)
        return entry && entries_agree(kernel, stmt) && entry->target == cell && entry->operand != cell &&
               !may_be_stale(kernel, entry->operand) && !is_under_data(kernel, stmt, false);
    FOR_ITEMS (const Use, use, facts->uses)
        if (use->access == cell)
            return false;
    return !stmt_is_store(stmt) && !facts->addends && (cell || !stmt_reads(stmt, stmt_assigned(model)));
}

/* Outside the core, nothing may need what only the core's own walk would leave. */
static bool is_independent_of_core(Kernel *kernel, const Stmt *stmt)
{
    if (facts_of(kernel, stmt)->addends && is_before_core(kernel, stmt))
        return false;
    FOR_ITEMS (const Scalar, scalar, kernel->scalars) {
        bool is_walked = scalar->role == SCALAR_RUNNING;
        FOR_ITEMS (const Stmt, assignment, scalar->assignments)
            is_walked |= is_in_core(kernel, assignment) && !is_before_core(kernel, stmt) &&
                         scalar->var != stmt_assigned(kernel->accumulation);
        if (is_walked && stmt_reads(stmt, scalar->var))
            return false;
    }
    return true;
}

static void keep(Slice *slice, const Stmt *stmt)
{
    g_hash_table_add(slice->statements, (void *)stmt);
    g_hash_table_add(slice->conditions, (void *)stmt);
}

/* `finish` repeats the assignments of `start` that it needs, which must not read what `start` has stored. */
static bool slice_around_core(Kernel *kernel)
{
    g_autoptr(GHashTable) needed = g_hash_table_new(NULL, NULL);
    bool start_stores = false, rereads_data = false;
    slicer_new(kernel, &kernel->start, 0);
    slicer_new(kernel, &kernel->finish, 0);
    for (guint i = kernel->statements->len; i-- > 0;) {
        const Stmt *stmt = kernel->statements->pdata[i];
        const Facts *facts = facts_of(kernel, stmt);
        bool is_before = is_before_core(kernel, stmt),
             is_needed = !is_before || facts->last >= facts_of(kernel, kernel->core_first)->position;
        if (is_in_core(kernel, stmt))
            continue;
        for (int inner = facts->position + 1; inner <= facts->last; inner++)
            is_needed |= slice_has(&kernel->finish, kernel->statements->pdata[inner]);
        if (is_before)
            keep(&kernel->start, stmt);
        start_stores |= is_before && stmt_is_store(stmt);
        if (stmt == kernel->exit || !(is_needed || g_hash_table_contains(needed, stmt_assigned(stmt))))
            continue;
        keep(&kernel->finish, stmt);
        expr_collect_vars(stmt->value, needed);
        expr_collect_vars(stmt_is_store(stmt) ? stmt->target : NULL, needed);
        FOR_ITEMS (const Use, use, facts->uses) {
            bool is_data = type_is_floating(use->access->type) || is_written_array(kernel, use->access);
            rereads_data |= is_before && is_data && !(use->access->flags & __splift_cell);
            use->access->flags |= is_before && !is_data ? __splift_strict : 0;
        }
    }
    return !(start_stores && rereads_data);
}

bool is_zero(const Expr *value)
{
    if (value->kind == EX_CAST)
        return is_zero(value->arg[0]);
    return value->kind == EX_INT ? value->value == 0
                                 : value->kind == EX_REAL && value->text[strspn(value->text, "0.")] == '\0';
}

/* Where `start` or `finish` only moves the sum, the kernel can do that itself. */
static void find_trivial_ends(Kernel *kernel, Access *cell)
{
    const Expr *sum = kernel->accumulation->target;
    const Stmt *setting = NULL, *store = NULL;
    int before = 0, after = 0;
    FOR_ITEMS (const Stmt, stmt, kernel->statements) {
        bool sets_sum = stmt_is_store(stmt) ? access_of(kernel, stmt, stmt->target) == cell
                                            : stmt_assigned(stmt) && expr_equal(stmt->target, sum);
        if (is_in_core(kernel, stmt) || !(sets_sum || stmt_is_store(stmt) || facts_of(kernel, stmt)->addends))
            continue;
        *(is_before_core(kernel, stmt) ? &before : &after) += 1;
        setting = is_before_core(kernel, stmt) && sets_sum ? stmt : setting;
        store = is_before_core(kernel, stmt) ? store : stmt;
    }
    bool stores_sum = !cell && after == 1 && store && stmt_is_store(store) &&
                      facts_of(kernel, store)->is_certain && expr_equal(store->value, sum);
    Access *target = stores_sum ? access_of(kernel, store, store->target) : after == 0 ? cell : NULL;
    if (target && target->flags & __splift_affine) {
        target->flags |= __splift_target;
        kernel->traits |= __splift_ends_at_target | (cell && before == 0 ? __splift_starts_at_target : 0);
    }
    if (before == 1 && setting && facts_of(kernel, setting)->is_certain &&
        is_zero(facts_of(kernel, setting)->closed) &&
        (!cell ||
         (after == 0 && !is_written_array(kernel, facts_of(kernel, kernel->accumulation)->entry->operand))))
        kernel->traits |= __splift_starts_at_zero;
}

static bool slice_ends(Kernel *kernel)
{
    FOR_ITEMS (const Stmt, stmt, kernel->statements)
        if (!is_in_core(kernel, stmt) && !is_independent_of_core(kernel, stmt))
            return false;
    return slice_around_core(kernel);
}

static bool is_gather(Kernel *kernel, const Access *matrix)
{
    const Stmt *model = kernel->accumulation;
    const Entry *entry = facts_of(kernel, model)->entry;
    if (!entry->operand || !find_core(kernel) || !is_in_core(kernel, model))
        return false;
    if (entry->target ? !is_known(kernel, entry->target->address)
                      : scalar_of(kernel, stmt_assigned(model))->role != SCALAR_PRIVATE)
        return false;
    kernel->row_guard = guard_on_matrix(kernel, matrix);
    bool only_accumulates = true;
    FOR_ITEMS (const Stmt, stmt, kernel->statements)
        only_accumulates &= !is_in_core(kernel, stmt) || core_only_accumulates(kernel, stmt);
    kernel->sweep = only_accumulates ? find_sweep(kernel, matrix) : NULL;
    if (!kernel->sweep && (g_steal_pointer(&kernel->row_guard) || !only_accumulates || !slice_ends(kernel)))
        return false;
    FOR_ITEMS (const Stmt, stmt, kernel->statements)
        if (!is_in_core(kernel, stmt) ||
            !(stmt_is_store(stmt) || stmt_assigned(stmt) == stmt_assigned(model)))
            facts_of(kernel, stmt)->entry = NULL;
    bool touches_every_row = !entry->target || entry->target->flags & __splift_certain;
    FOR_ITEMS (const Stmt, stmt, kernel->statements)
        touches_every_row |= kernel->sweep && stmt_is_store(stmt) && !is_in_core(kernel, stmt);
    kernel->traits |= touches_every_row ? 0 : __splift_needs_lengths;
    if (kernel->sweep)
        kernel->traits |= __splift_sweeps;
    else
        find_trivial_ends(kernel, entry->target);
    return true;
}

static bool may_set_errno(const Expr *expr, G_GNUC_UNUSED void *context)
{
    return expr->kind == EX_MATH && !g_str_has_prefix(expr->text, "fabs");
}

/* Before a scatter, `start` computes each row's operand, and tells whether a test on data skips any row. */
static bool slice_before_scatter(Kernel *kernel, Expr *computed)
{
    Slicer *slicer = slicer_new(kernel, &kernel->start, 0);
    FOR_ITEMS (Stmt, stmt, kernel->statements) {
        if (stmt->kind != ST_IF || dependence_of(kernel, stmt, stmt->value) == ON_STRUCTURE)
            continue;
        if (facts_of(kernel, stmt)->in_inner_loop || stmt->other || !stmts_find_kind(stmt->body, ST_LOOP))
            return false;
        slice_decide(slicer, stmt);
    }
    if (computed) {
        if (!find_core(kernel))
            return false;
        FOR_ITEMS (const Stmt, stmt, kernel->statements)
            if ((facts_of(kernel, stmt)->entry && !is_in_core(kernel, stmt)) ||
                (stmt_assigned(stmt) == computed->var && !is_before_core(kernel, stmt)))
                return false;
        slice_compute(slicer, kernel->core_first, computed);
    }
    FOR_ITEMS (const Stmt, stmt, kernel->statements)
        if (slice_has(&kernel->start, stmt)
                ? stmt->kind == ST_LOOP ||
                      (stmt->value && dependence_of(kernel, stmt, stmt->value) == ON_RESULTS)
                : expr_find(stmt->value, may_set_errno, NULL) != NULL)
            return false;
    kernel->core_first = computed ? kernel->core_first : NULL;
    return !slice_needs_running(slicer);
}

static bool is_scatter(Kernel *kernel)
{
    const Entry *model = facts_of(kernel, kernel->accumulation)->entry;
    if (!model->target || !model->target->base || kernel->sum_count ||
        (model->operand && is_written_array(kernel, model->operand)))
        return false;
    FOR_ITEMS (const Stmt, stmt, kernel->statements) {
        Facts *facts = facts_of(kernel, stmt);
        if (stmt_is_store(stmt) &&
            (!entries_agree(kernel, stmt) || !same_array(facts->entry->target, model->target) ||
             is_under_data(kernel, stmt, true)))
            return false;
        FOR_ITEMS (const Use, use, facts->uses)
            if (is_written_array(kernel, use->access) &&
                !(stmt_is_store(stmt) && use->access == facts->entry->target))
                return false;
        facts->entry = stmt_is_store(stmt) ? facts->entry : NULL;
    }
    if (!slice_before_scatter(kernel, model->computed))
        return false;
    kernel->traits |= model->computed ? __splift_uses_scratch : 0;
    kernel->traits |= g_hash_table_size(kernel->start.conditions) ? 0 : __splift_skips_no_row;
    return true;
}

static bool core_only_scatters(const Kernel *kernel, const Stmt *stmt)
{
    const Facts *facts = facts_of(kernel, stmt);
    const Entry *model = facts_of(kernel, kernel->accumulation)->entry;
    if (stmt_is_store(stmt))
        return entries_agree(kernel, stmt) && facts->entry->operand == model->operand &&
               same_array(facts->entry->target, model->target) &&
               !(facts->entry->target->flags & __splift_affine) && !is_under_data(kernel, stmt, false);
    FOR_ITEMS (const Use, use, facts->uses)
        if (is_written_array(kernel, use->access))
            return false;
    return !facts->addends;
}

static bool is_solve_by_columns(Kernel *kernel, const Access *matrix)
{
    const Entry *model = facts_of(kernel, kernel->accumulation)->entry;
    if (!model || !model->target || !find_core(kernel) || !is_in_core(kernel, kernel->accumulation))
        return false;
    bool touches_every_row = false;
    FOR_ITEMS (const Stmt, stmt, kernel->statements) {
        if (is_in_core(kernel, stmt) && !core_only_scatters(kernel, stmt))
            return false;
        touches_every_row |= !is_in_core(kernel, stmt) && stmt_is_store(stmt);
    }
    if (is_known(kernel, model->target->address) || !(kernel->sweep = find_sweep(kernel, matrix)))
        return false;
    FOR_ITEMS (const Stmt, stmt, kernel->statements)
        if (!is_in_core(kernel, stmt) || !stmt_is_store(stmt))
            facts_of(kernel, stmt)->entry = NULL;
    kernel->sweep->target->flags |= __splift_operand;
    kernel->traits |= __splift_sweeps | (touches_every_row ? 0 : __splift_needs_lengths);
    return true;
}

static void find_entries(Kernel *kernel, const Access *matrix, bool sets_mirrors_apart)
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

/* The one array that is written, at the row's own element and by the mirror entries. Each use only updates.
 */
static Access *mirrored_element(Kernel *kernel)
{
    Access *own = NULL;
    const Access *mirrored = NULL;
    FOR_ITEMS (const Stmt, stmt, kernel->statements) {
        const Entry *entry = facts_of(kernel, stmt)->entry;
        Access *stored = stmt_is_store(stmt) ? access_of(kernel, stmt, stmt->target) : NULL;
        FOR_ITEMS (const Use, use, facts_of(kernel, stmt)->uses)
            if (is_written_array(kernel, use->access) && use->access != stored)
                return NULL;
        if (entry && entry->is_mirror) {
            if (!is_in_core(kernel, stmt) || !entries_agree(kernel, stmt) ||
                is_under_data(kernel, stmt, false) || (mirrored && !same_array(stored, mirrored)))
                return NULL;
            mirrored = stored;
        } else if (stored) {
            if (!(stored->flags & __splift_affine) || (own && own != stored))
                return NULL;
            own = stored;
        }
    }
    return own && mirrored && own->base && same_array(own, mirrored) ? own : NULL;
}

/* One triangle of a symmetric matrix, with a sum for each row. It runs as a gather and a scatter, one after
 * the other. */
static bool is_gather_with_mirror(Kernel *kernel, const Access *matrix)
{
    find_entries(kernel, matrix, true);
    Access *own = kernel->accumulation && find_core(kernel) ? mirrored_element(kernel) : NULL;
    if (!own || !is_gather(kernel, matrix))
        return false;
    own->flags |= __splift_target;
    kernel->traits |= __splift_has_mirror;
    return true;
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

static void slice_list(Kernel *kernel)
{
    Slicer *slicer = slicer_new(kernel, &kernel->list, 0);
    if (kernel->sweep)
        list_constants(kernel, slicer);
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

static const Access *access_at(const Kernel *kernel, Span where)
{
    FOR_ITEMS (const Stmt, stmt, kernel->statements)
        FOR_ITEMS (const Use, use, facts_of(kernel, stmt)->uses)
            if (span_contains(use->load->span, where) && span_contains(where, use->load->span))
                return use->access;
    return NULL;
}

/* An index that an inner loop loads. */
static bool walks_a_graph(const Kernel *kernel)
{
    FOR_ITEMS (const Stmt, stmt, kernel->statements)
        FOR_ITEMS (const Use, use, facts_of(kernel, stmt)->uses)
            if (facts_of(kernel, stmt)->in_inner_loop && type_is_integer(use->access->type) &&
                !is_known(kernel, use->access->address))
                return true;
    return false;
}

void find_product(Kernel *kernel, const Operand *values)
{
    const Access *matrix = values ? access_at(kernel, values->where) : NULL;
    if (!matrix && !walks_a_graph(kernel))
        return;
    FOR_ITEMS (const Stmt, stmt,
               kernel->statements) /* the kernel would leave out a call whose result is unused */
        if (facts_of(kernel, stmt)->in_inner_loop && expr_find(stmt->value, may_set_errno, NULL))
            return;
    find_entries(kernel, matrix, false);
    if (kernel->accumulation)
        kernel->product = is_gather(kernel, matrix)                                   ? __splift_gathers
                          : is_solve_by_columns(kernel, matrix) || is_scatter(kernel) ? __splift_scatters
                          : is_gather_with_mirror(kernel, matrix)                     ? __splift_gathers
                                                                                      : __splift_no_product;
    if (kernel->product) {
        slice_list(kernel);
        return;
    }
    FOR_ITEMS (const Stmt, stmt, kernel->statements)
        facts_of(kernel, stmt)->entry = NULL;
}
