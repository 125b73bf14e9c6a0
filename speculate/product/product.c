/* Decides whether a loop's arithmetic is exactly that of the packed kernel, `sum += value * operand` entry by
   entry, and in which form. */
#include "speculate/product/product.h"
#include "speculate/product/sweep.h"

static bool is_between(const Kernel *kernel, const Stmt *stmt, int first, int last)
{
    return first <= facts_of(kernel, stmt)->position && facts_of(kernel, stmt)->position <= last;
}

bool is_in_core(const Kernel *kernel, const Stmt *stmt)
{
    return is_between(kernel, stmt, facts_of(kernel, kernel->core_first)->position,
                      facts_of(kernel, kernel->core_last)->last);
}

bool is_before_core(const Kernel *kernel, const Stmt *stmt)
{
    return facts_of(kernel, stmt)->position < facts_of(kernel, kernel->core_first)->position;
}

/* The inner loops must follow each other, as an unrolled one and its remainder do. */
bool find_core(Kernel *kernel)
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
        if (stmt->kind == ST_IF && stmt != kernel->row_guard && stmt != kernel->zero_guard &&
            dependence_of(kernel, stmt, stmt->value) != ON_STRUCTURE &&
            (!only_in_inner_loops || facts_of(kernel, stmt)->in_inner_loop))
            return true;
    return false;
}

static bool entries_agree(const Kernel *kernel, const Stmt *stmt)
{
    const Entry *model = facts_of(kernel, kernel->accumulation)->entry,
                *entry = facts_of(kernel, stmt)->entry;
    if (!entry || stmt->value->type != kernel->real || entry->divides != model->divides ||
        (entry->divides && stmt_is_store(stmt) && !is_known(kernel, entry->target->address)))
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
    kernel->sweep = only_accumulates && !entry->divides ? find_sweep(kernel, matrix) : NULL;
    if (!kernel->sweep &&
        (g_steal_pointer(&kernel->row_guard) || !only_accumulates || !slice_ends(kernel, matrix))) {
        kernel->row_constant = NULL;
        return false;
    }
    kernel->traits |=
        (entry->divides ? __splift_divides : 0) | (kernel->row_constant ? __splift_has_constant : 0);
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

static bool is_scatter(Kernel *kernel)
{
    const Entry *model = facts_of(kernel, kernel->accumulation)->entry;
    if (!model->target || !model->target->base || model->divides || kernel->sum_count ||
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
    bool touches_every_row = false, only_scatters = !is_known(kernel, model->target->address);
    kernel->zero_guard = guard_on_zero(kernel);
    FOR_ITEMS (const Stmt, stmt, kernel->statements) {
        only_scatters &= !is_in_core(kernel, stmt) || core_only_scatters(kernel, stmt);
        touches_every_row |= !is_in_core(kernel, stmt) && stmt_is_store(stmt);
    }
    if (!only_scatters || !(kernel->sweep = find_sweep(kernel, matrix))) {
        kernel->zero_guard = NULL;
        return false;
    }
    kernel->traits |= kernel->zero_guard ? __splift_ignores_zeros : 0;
    FOR_ITEMS (const Stmt, stmt, kernel->statements)
        if (!is_in_core(kernel, stmt) || !stmt_is_store(stmt))
            facts_of(kernel, stmt)->entry = NULL;
    kernel->sweep->target->flags |= __splift_operand;
    kernel->traits |= __splift_sweeps | (touches_every_row ? 0 : __splift_needs_lengths);
    return true;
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
