/* Derives, from a loop's reads and writes, how its iterations depend on each other and what must be
 * inspected. */
#include "speculate/kernel.h"

Dependence dependence_of(const Kernel *kernel, const Stmt *stmt, const Expr *expr)
{
    Dependence dependence = ON_STRUCTURE;
    if (expr->kind == EX_VAR)
        return ((Scalar *)g_hash_table_lookup(kernel->scalar_of, expr->var))->dependence;
    if (expr->kind == EX_LOAD) {
        const Access *access = access_of(kernel, stmt, expr);
        if (is_written_array(kernel, access))
            return ON_RESULTS;
        dependence = access->local ? contents_of((Kernel *)kernel, access->local)->dependence
                     : type_is_floating(expr->type) && !(access->flags & __splift_cell) ? ON_DATA
                                                                                        : ON_STRUCTURE;
    }
    for (int i = 0; i < MAX_OPERANDS && expr->arg[i]; i++) {
        Dependence operand = dependence_of(kernel, stmt, expr->arg[i]);
        dependence = MAX(dependence, operand);
    }
    return dependence;
}

static void spread_dependence(Kernel *kernel)
{
    FOR_ITEMS (Scalar, scalar, kernel->scalars)
        scalar->dependence =
            scalar->role == SCALAR_SUM || scalar->role == SCALAR_SEARCHED ? ON_RESULTS : ON_STRUCTURE;
    for (bool changed = true; changed;) {
        changed = false;
        FOR_ITEMS (Scalar, scalar, kernel->scalars) {
            FOR_ITEMS (const Stmt, stmt, scalar->assignments) {
                Dependence dependence = dependence_of(kernel, stmt, stmt->value);
                Dependence place =
                    stmt_is_store(stmt) ? dependence_of(kernel, stmt, stmt->target) : ON_STRUCTURE;
                dependence = MAX(dependence, place);
                changed |= dependence > scalar->dependence;
                scalar->dependence = MAX(scalar->dependence, dependence);
            }
        }
    }
}

/* A variable that pointers may reach is kept in a register, and so must be touched by nothing else. */
static bool add_homes(Kernel *kernel)
{
    FOR_ITEMS (const Scalar, scalar, kernel->scalars) {
        if (!scalar->home)
            continue;
        if (expr_has_kind(scalar->home, EX_LOAD))
            return refuse(kernel, (Span){0}, "%s is reached through more than one pointer",
                          scalar->var->name);
        Access *access = NEW(kernel->arena, Access, scalar->home, NULL, scalar->var->type, .group = -1,
                             .name = scalar->var->name, .where = kernel->loop->span);
        access->flags = __splift_affine | __splift_cell | __splift_certain | __splift_strict |
                        (scalar->is_written ? __splift_writes : 0);
        g_ptr_array_add(kernel->accesses, access);
    }
    return kernel->accesses->len <= __splift_max_accesses ||
           refuse(kernel, (Span){0}, "it makes too many different accesses");
}

static bool has_flag(const Kernel *kernel, unsigned flag, bool wanted)
{
    FOR_ITEMS (const Access, access, kernel->accesses)
        if (((access->flags & flag) != 0) == wanted)
            return true;
    return false;
}

static bool has_role(const Kernel *kernel, ScalarRole role)
{
    FOR_ITEMS (const Scalar, scalar, kernel->scalars)
        if (scalar->role == role)
            return true;
    return false;
}

static bool is_array_write(const Access *access)
{
    return access->flags & __splift_writes && (access->base || access->flags & __splift_roams);
}

/* A written array becomes a group, which a schedule keeps in order, once any access to it is irregular. */
static void form_groups(Kernel *kernel, bool regular_too)
{
    FOR_ITEMS (const Access, write, kernel->accesses) {
        bool is_irregular = regular_too;
        FOR_ITEMS (const Access, access, kernel->accesses)
            is_irregular |= same_array(write, access) && !(access->flags & __splift_affine);
        if (!is_array_write(write) || write->group != -1 || !is_irregular)
            continue;
        FOR_ITEMS (Access, access, kernel->accesses)
            if (same_array(write, access))
                access->group = kernel->group_count;
        kernel->group_count++;
    }
}

const Stmt *update_at(const Stmt *stmt)
{
    bool has_one = stmt->kind == ST_IF && !stmt->other && stmt->body && !stmt->body->next;
    const Stmt *store = has_one ? stmt->body : stmt;
    return stmt_is_store(store) && (store == stmt || expr_find(stmt->value, is_equal_to, store->target))
               ? store
               : NULL;
}

/* Then a thread that skips the stores to other threads' elements misses nothing that it needs. */
static bool reads_results_only_to_update_them(const Kernel *kernel)
{
    FOR_ITEMS (const Stmt, stmt, kernel->statements) {
        const Stmt *store = update_at(stmt);
        FOR_ITEMS (const Use, use, facts_of(kernel, stmt)->uses)
            if (is_written_array(kernel, use->access) && !is_work_array(use->access) &&
                !(store && (access_of(kernel, store, store->target) == use->access ||
                            expr_equal(use->load, store->target))))
                return false;
    }
    return true;
}

/* Then each iteration can keep its terms in a place of its own. */
static bool has_few_terms(const Kernel *kernel)
{
    FOR_ITEMS (const Scalar, scalar, kernel->scalars)
        FOR_ITEMS (const Stmt, stmt, scalar->assignments)
            if (scalar->role == SCALAR_SUM && !scalar->extreme && facts_of(kernel, stmt)->in_inner_loop)
                return false;
    return true;
}

static bool has_untaped_running_variable(const Kernel *kernel)
{
    FOR_ITEMS (const Scalar, scalar, kernel->scalars)
        if (scalar->role == SCALAR_RUNNING && !is_played(kernel, scalar))
            return true;
    return false;
}

static bool choose_order(Kernel *kernel)
{
    form_groups(kernel, false);
    if (!kernel->group_count)
        return true;
    bool is_owned = reads_results_only_to_update_them(kernel) &&
                    (kernel->product != __splift_gathers || kernel->traits & __splift_has_mirror);
    kernel->order = is_owned ? __splift_owned : __splift_ordered;
    if (is_owned)
        form_groups(kernel, true);
    if (kernel->group_count > __splift_max_groups)
        return refuse(kernel, (Span){0}, "it writes too many arrays through indices");
    if (!is_owned && (!has_few_terms(kernel) || has_untaped_running_variable(kernel)))
        return refuse(kernel, (Span){0},
                      "its iterations depend on each other both through an array and through a variable");
    return true;
}

static void slice_uses(Kernel *kernel, Slicer *slicer, bool (*wanted)(const Kernel *kernel, const Use *use))
{
    FOR_ITEMS (const Stmt, stmt, kernel->statements)
        FOR_ITEMS (Use, use, facts_of(kernel, stmt)->uses)
            if (wanted(kernel, use))
                slice_use(slicer, use);
}

static bool is_surveyed(G_GNUC_UNUSED const Kernel *kernel, const Use *use)
{
    return use->access->flags & __splift_surveyed;
}

static bool is_traced(const Kernel *kernel, const Use *use)
{
    return use->access->group >= 0 && (use->writes || kernel->order == __splift_ordered);
}

static void slice_surveyed_uses(Kernel *kernel, Slicer *slicer)
{
    for (guint before = G_MAXUINT; before != g_hash_table_size(kernel->survey.uses);) {
        before = g_hash_table_size(kernel->survey.uses);
        slice_uses(kernel, slicer, is_surveyed);
    }
}

static bool is_structure_write(const Access *access)
{
    return is_array_write(access) && !type_is_floating(access->type);
}

/* An index that the loop has yet to store, under another name, may be anything while the survey runs, and so
   may a real that decides whether an index is followed. The survey must therefore see those stores, in order,
   and stop short of such a load. */
static void guard_indices(Kernel *kernel, Slicer *slicer)
{
    bool follows_indices = kernel->traits & (__splift_nested | __splift_has_work_arrays),
         is_steered_by_reals = false;
    FOR_ITEMS (const Access, access, kernel->accesses) {
        follows_indices |= access->steers && !(access->flags & __splift_affine);
        is_steered_by_reals |= access->steers && type_is_floating(access->type);
    }
    FOR_ITEMS (Access, access, kernel->accesses) {
        bool may_steer =
            access->flags & __splift_writes && type_is_floating(access->type) && is_steered_by_reals;
        if (may_steer && !is_array_write(access))
            refuse(kernel, kernel->loop->span, "it decides by data that may lie in a variable that it sets");
        access->is_guarded =
            may_steer || ((follows_indices || is_steered_by_reals) && is_structure_write(access));
        access->flags |=
            access->is_guarded || (access->steers && is_steered_by_reals) ? __splift_surveyed : 0;
        kernel->traits |= access->is_guarded ? __splift_surveys_in_order : 0;
    }
    slice_surveyed_uses(kernel, slicer);
}

static void slice_survey(Kernel *kernel)
{
    Slicer *slicer = slicer_new(kernel, &kernel->survey, __splift_pattern);
    FOR_ITEMS (Access, access, kernel->accesses)
        if (access->group >= 0 || !(access->flags & __splift_affine) ||
            (kernel->zero_guard && !(access->flags & __splift_certain)))
            access->flags |= __splift_surveyed;
    FOR_ITEMS (Stmt, stmt, kernel->statements) {
        const Scalar *scalar = stmt_assigned(stmt) ? scalar_of(kernel, stmt_assigned(stmt)) : NULL;
        if (stmt->kind == ST_LOOP || facts_of(kernel, stmt)->entry ||
            ((kernel->sweep || kernel->row_constant) && slice_has(&kernel->list, stmt)))
            slice_reach(slicer, stmt);
        if (scalar && scalar->late >= 0)
            slice_compute(slicer, stmt, NULL);
        if (scalar && scalar->role == SCALAR_RUNNING)
            slice_scalar(slicer, scalar->var);
    }
    slice_work_arrays(kernel, slicer, true);
    slice_checks(kernel, slicer);
    slice_checks(kernel, slicer_new(kernel, &kernel->checks, 0));
    kernel->traits |=
        kernel->traits & __splift_has_work_arrays || kernel->has_checks ? __splift_surveys_in_order : 0;
    slice_surveyed_uses(kernel, slicer);
    guard_indices(kernel, slicer);
}

/* The survey counts the trace's events, so both must decide the same branches on data. */
static void slice_trace(Kernel *kernel)
{
    Slicer *slicer = slicer_new(kernel, &kernel->trace, 0);
    slice_uses(kernel, slicer, is_traced);
    slice_work_arrays(kernel, slicer, false);
    FOR_ITEMS (Stmt, stmt, kernel->statements)
        if (slice_has(&kernel->trace, stmt) && g_hash_table_contains(kernel->survey.conditions, stmt))
            slice_decide(slicer, stmt);
}

/* `x[ix[i]]` and nothing else irregular: if ix is known to hold distinct values, there is nothing to survey.
 */
static void mark_plain_scatter(Kernel *kernel)
{
    g_autoptr(GPtrArray) surveyed = g_ptr_array_new();
    FOR_ITEMS (Access, access, kernel->accesses)
        if (access->flags & __splift_surveyed)
            g_ptr_array_add(surveyed, access);
    if (surveyed->len != 2 || kernel->late_count || kernel->product || has_role(kernel, SCALAR_RUNNING))
        return;
    Access *index = surveyed->pdata[0], *target = surveyed->pdata[1];
    const Expr *offset = target->address->op == OP_ADD && target->address->arg[0] == target->base
                             ? target->address->arg[1]
                             : NULL;
    if (!offset || offset->op != OP_MUL || offset->arg[1]->kind != EX_INT ||
        offset->arg[1]->value != type_size(target->type))
        return;
    const Expr *value = offset->arg[0]->kind == EX_CAST ? offset->arg[0]->arg[0] : offset->arg[0];
    const Use *use = g_hash_table_lookup(kernel->use_of_closed, value);
    if (!use || use->access != index || !(index->flags & __splift_affine) || target->group < 0)
        return;
    index->flags |= __splift_indexes;
    g_ptr_array_remove(kernel->accesses, index);
    g_ptr_array_remove(kernel->accesses, target);
    g_ptr_array_add(kernel->accesses, index);
    g_ptr_array_add(kernel->accesses, target);
}

static const Expr *offset_of(const Access *access)
{
    bool is_plain = access->base && access->flags & __splift_surveyed && !access->steers &&
                    !access->is_guarded && access->address->op == OP_ADD &&
                    access->address->arg[0] == access->base;
    return is_plain ? access->address->arg[1] : NULL;
}

static void find_leaders(Kernel *kernel)
{
    if (kernel->traits & (__splift_nested | __splift_surveys_in_order) ||
        g_hash_table_size(kernel->survey.conditions))
        return;
    FOR_ITEMS (Access, access, kernel->accesses)
        FOR_ITEMS (const Access, other, kernel->accesses)
            if (offset_of(access) && offset_of(other) && !access->leader && other->number < access->number &&
                expr_equal(offset_of(access), offset_of(other)))
                access->leader = other;
}

static bool decides_on_data(const Kernel *kernel)
{
    FOR_ITEMS (const Stmt, stmt, kernel->statements)
        if (g_hash_table_contains(kernel->survey.conditions, stmt) &&
            dependence_of(kernel, stmt, stmt->value) != ON_STRUCTURE)
            return true;
    return false;
}

static void find_survey_traits(Kernel *kernel)
{
    bool stores_structure = false, has_bound_in_memory = false, writes_variable = false;
    FOR_ITEMS (const Access, access, kernel->accesses) {
        stores_structure |= is_structure_write(access);
        has_bound_in_memory |= is_bound_in_memory(access);
        writes_variable |= access->flags & __splift_writes && !is_array_write(access);
    }
    kernel->traits |= stores_structure && has_bound_in_memory ? __splift_surveys_in_order : 0;
    if (!stores_structure && !writes_variable && !kernel->sum_count && !kernel->late_count &&
        !(kernel->traits & (__splift_repeats_last | __splift_surveys_in_order)) &&
        kernel->order != __splift_search && !decides_on_data(kernel))
        kernel->traits |= __splift_may_race;
}

bool is_bound_in_memory(const Access *access)
{
    unsigned wanted = __splift_affine | __splift_cell | __splift_certain;
    return (access->flags & wanted) == wanted && !type_is_floating(access->type);
}

static bool is_written_load(const Expr *expr, void *context)
{
    const Use *use =
        expr->kind == EX_LOAD ? g_hash_table_lookup(((Kernel *)context)->use_of_closed, expr) : NULL;
    return use && use->access->group >= 0;
}

/* Closed forms take a load from a fixed address for a constant. The test for overlap bears that out, except
   within a group, where it leaves the order to the schedule. */
static bool closed_forms_hold(Kernel *kernel)
{
    const Expr *load = expr_find(kernel->goes_on, is_written_load, kernel);
    FOR_ITEMS (const Access, access, kernel->accesses)
        load = load ? load : expr_find(access->address, is_written_load, kernel);
    FOR_ITEMS (const Stmt, stmt, kernel->statements)
        if (stmt_assigned(stmt) && scalar_of(kernel, stmt_assigned(stmt))->role == SCALAR_INDUCTION)
            load = load ? load : expr_find(facts_of(kernel, stmt)->closed, is_written_load, kernel);
    return !load || refuse(kernel, load->span, "which elements it touches depends on %s, which it changes",
                           load->array);
}

static int store_count(const Kernel *kernel)
{
    int count = 0;
    FOR_ITEMS (const Stmt, stmt, kernel->statements)
        count += stmt_is_store(stmt);
    return count;
}

/* The tests let two accesses meet within an iteration if they move in step, or anywhere within a group. */
static bool may_pun(const Access *write, const Access *other)
{
    unsigned either = write->flags | other->flags;
    bool may_meet =
        (write->group >= 0 && write->group == other->group) ||
        (write->flags & other->flags & __splift_affine && !(either & (__splift_strict | __splift_cell)) &&
         type_size(write->type) == type_size(other->type));
    return write->flags & __splift_writes && write->type != other->type && may_meet;
}

bool derive_obligations(Kernel *kernel, const Operand *matrix)
{
    spread_dependence(kernel);
    bool has_work_arrays = kernel->traits & __splift_has_work_arrays;
    bool is_plain = !has_work_arrays && !has_locals(kernel);
    if (is_plain)
        find_product(kernel, matrix);
    kernel->is_tied = true;
    if (!choose_order(kernel) || !closed_forms_hold(kernel) || !add_homes(kernel))
        return false;
    bool writes = has_flag(kernel, __splift_writes, true), is_flat = !(kernel->traits & __splift_nested);
    kernel->traits |= writes ? __splift_writes_memory : 0;
    kernel->is_surveyed = (writes && has_flag(kernel, __splift_affine, false)) || !is_flat ||
                          kernel->has_checks || kernel->late_count || has_role(kernel, SCALAR_RUNNING);
    kernel->is_traced =
        kernel->order == __splift_ordered ||
        (kernel->order == __splift_owned && ((is_flat && store_count(kernel) == 1) || has_work_arrays));
    if (kernel->is_surveyed) {
        slice_survey(kernel);
        if (kernel->is_traced)
            slice_trace(kernel);
        if (kernel->order == __splift_owned && is_flat && is_plain && !kernel->has_checks)
            mark_plain_scatter(kernel);
        find_survey_traits(kernel);
    }
    for (guint i = 0; i < kernel->accesses->len; i++)
        ((Access *)kernel->accesses->pdata[i])->number = (int)i;
    if (kernel->is_surveyed)
        find_leaders(kernel);
    FOR_ITEMS (const Access, write, kernel->accesses)
        FOR_ITEMS (const Access, other, kernel->accesses)
            kernel->may_pun |= may_pun(write, other);
    kernel->is_tied = kernel->refusal || (kernel->order == __splift_ordered && !kernel->product);
    kernel->sieve = is_plain ? find_sieve(kernel) : NULL;
    return !kernel->refusal;
}
