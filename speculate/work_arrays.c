/* Frees a loop's iterations from the work arrays that they all share.

   A table of integers that the loop both stores to and reads (positions, marks or cursors) follows from the
   pattern alone. The survey works it out and tapes each load, so that the iterations need only the tape. Each
   such load becomes a statement of its own, whose result is unknown to the closed forms.

   A dense row of reals that iterations only reach through indices may get a copy for each thread. The survey
   finds out whether that is exact. */
#include "speculate/kernel.h"

#include <string.h>

static const char TAPED[] = "%taped";

bool is_taped(const Stmt *stmt)
{
    return stmt_assigned(stmt) && stmt_assigned(stmt)->name == TAPED;
}

bool is_played(const Kernel *kernel, const Scalar *scalar)
{
    FOR_ITEMS (const Stmt, stmt, kernel->statements)
        if (is_taped(stmt) && stmt->value->kind == EX_VAR && stmt->value->var == scalar->var)
            return true;
    return false;
}

bool is_work_array(const Access *access)
{
    return access->group <= __splift_first_work_array;
}

bool is_table(const Access *access)
{
    return is_work_array(access) && type_is_integer(access->type);
}

bool stores_to_table(const Kernel *kernel, const Stmt *stmt)
{
    return stmt_is_store(stmt) && is_table(access_of(kernel, stmt, stmt->target));
}

static bool is_read_array(const Kernel *kernel, const Access *array)
{
    FOR_ITEMS (const Stmt, stmt, kernel->statements)
        FOR_ITEMS (const Use, use, facts_of(kernel, stmt)->uses)
            if (!use->writes && same_array(use->access, array))
                return true;
    return false;
}

static bool is_looked_up(const Access *access)
{
    for (const Expr *pointer = access->address; pointer != access->base; pointer = pointer->arg[0])
        if (expr_has_kind(pointer->arg[1], EX_LOAD))
            return true;
    return false;
}

/* An inner loop stores to it without reading it. */
static bool is_set_afresh(const Kernel *kernel, const Access *array)
{
    FOR_ITEMS (const Stmt, stmt, kernel->statements) {
        int reads = 0, writes = 0;
        FOR_ITEMS (const Use, use, facts_of(kernel, stmt)->uses)
            *(use->writes ? &writes : &reads) += same_array(use->access, array);
        if (writes && !reads && facts_of(kernel, stmt)->in_inner_loop)
            return true;
    }
    return false;
}

/* As an element's matrix does, which its function declares. */
static bool is_small_and_fixed(const Access *array)
{
    enum { LARGEST = 16 << 10 };
    return array->base->kind == EX_ADDRESS && array->base->var->size > 0 && array->base->var->size <= LARGEST;
}

static bool looks_like_workspace(const Kernel *kernel, const Access *array)
{
    bool has_other_result = false;
    FOR_ITEMS (const Access, access, kernel->accesses) {
        if (same_array(access, array) && !(access->flags & __splift_affine) && !is_looked_up(access) &&
            !is_small_and_fixed(array))
            return false;
        has_other_result |=
            access->flags & __splift_writes && type_is_floating(access->type) && !same_array(access, array);
    }
    return has_other_result && (array->type == TYPE_F32 || array->type == TYPE_F64) &&
           is_set_afresh(kernel, array);
}

static int place_among(const GPtrArray *arrays, const Access *access)
{
    for (guint i = 0; i < arrays->len; i++)
        if (same_array(arrays->pdata[i], access))
            return (int)i;
    return -1;
}

/* One access of each. The array of reals, if there is one, comes first. */
static GPtrArray *find_work_arrays(const Kernel *kernel)
{
    GPtrArray *arrays = arena_list(kernel->arena);
    for (int takes_tables = 0; takes_tables <= 1; takes_tables++)
        FOR_ITEMS (Access, access, kernel->accesses)
            if (access->flags & __splift_writes && access->base && place_among(arrays, access) < 0 &&
                is_read_array(kernel, access) &&
                (takes_tables ? type_is_integer(access->type)
                              : !arrays->len && looks_like_workspace(kernel, access)))
                g_ptr_array_add(arrays, access);
    return arrays;
}

typedef struct {
    Kernel *plain;
    const GPtrArray *arrays;
} Taper;

static bool is_in_table(const Taper *taper, const Stmt *stmt, const Expr *expr)
{
    return expr->kind == EX_LOAD && type_is_integer(expr->type) &&
           place_among(taper->arrays, access_of(taper->plain, stmt, expr)) >= 0;
}

static Expr *add_taped(Arena *arena, Block *out, Expr *value, Span span)
{
    Expr *taped = expr_var(arena, NEW(arena, Var, .name = TAPED, .type = value->type));
    block_add(arena, out, (Stmt){.kind = ST_ASSIGN, .target = taped, .value = value, .span = span});
    return taped;
}

/* `held` has the taped statements whose loads would still give the same. */
static Expr *with_loads_taped(const Taper *taper, const Stmt *stmt, Expr *expr, GPtrArray *held, Block *out)
{
    if (!expr || !expr_has_kind(expr, EX_LOAD))
        return expr;
    Expr copy = *expr;
    for (int i = 0; i < MAX_OPERANDS && expr->arg[i]; i++)
        copy.arg[i] = with_loads_taped(taper, stmt, expr->arg[i], held, out);
    Expr *rebuilt = expr_new(taper->plain->arena, copy);
    if (!is_in_table(taper, stmt, expr))
        return rebuilt;
    FOR_ITEMS (const Stmt, earlier, held)
        if (expr_equal(earlier->value, rebuilt))
            return earlier->target;
    Expr *taped = add_taped(taper->plain->arena, out, rebuilt, stmt->span);
    g_ptr_array_add(held, out->last);
    return taped;
}

static void forget_stale(const Taper *taper, const Stmt *outer, GPtrArray *held)
{
    const Kernel *plain = taper->plain;
    for (int at = facts_of(plain, outer)->position; at <= facts_of(plain, outer)->last; at++) {
        const Stmt *stmt = plain->statements->pdata[at];
        if (stores_to_local(plain, stmt) || (stmt_is_store(stmt) && is_in_table(taper, stmt, stmt->target)))
            g_ptr_array_set_size(held, 0);
        for (guint i = held->len; stmt_assigned(stmt) && i-- > 0;)
            if (expr_uses(((const Stmt *)held->pdata[i])->value, stmt_assigned(stmt)))
                g_ptr_array_remove_index(held, i);
    }
}

static Stmt *tape_list(const Taper *taper, const Stmt *list, const GPtrArray *held_before);

static void tape_statement(const Taper *taper, const Stmt *stmt, GPtrArray *held, Block *out)
{
    Arena *arena = taper->plain->arena;
    Stmt copy = *stmt;
    copy.next = NULL;
    copy.value = with_loads_taped(taper, stmt, stmt->value, held, out);
    if (stmt_is_store(stmt)) {
        Expr target = *stmt->target;
        target.arg[0] = with_loads_taped(taper, stmt, target.arg[0], held, out);
        copy.target = expr_new(arena, target);
    }
    if (stmt->kind == ST_LOOP) {
        FOR_STMTS (first, stmt->other)
            tape_statement(taper, first, held, out);
        g_ptr_array_set_size(held, 0);
    }
    copy.body = tape_list(taper, stmt->body, held);
    copy.other = stmt->kind == ST_IF ? tape_list(taper, stmt->other, held) : NULL;
    block_add(arena, out, copy);
    forget_stale(taper, stmt, held);
}

static Stmt *tape_list(const Taper *taper, const Stmt *list, const GPtrArray *held_before)
{
    g_autoptr(GPtrArray) held = g_ptr_array_copy((GPtrArray *)held_before, NULL, NULL);
    Block out = {0};
    FOR_STMTS (stmt, list)
        tape_statement(taper, stmt, held, &out);
    return out.first;
}

/* Each iteration also begins by taking its running variables from the tape. */
static Stmt *taped_loop(Kernel *plain, const GPtrArray *arrays)
{
    Arena *arena = plain->arena;
    Stmt *loop = arena_copy(arena, plain->loop, sizeof *loop);
    Block body = {0};
    block_append(&body, stmt_copy(arena, plain->exit, NULL, NULL));
    FOR_ITEMS (const Scalar, scalar, plain->scalars) {
        if (scalar->role != SCALAR_RUNNING || !type_is_integer(scalar->var->type))
            continue;
        Expr *running = expr_var(arena, scalar->var), *taped = add_taped(arena, &body, running, loop->span);
        block_add(arena, &body,
                  (Stmt){.kind = ST_ASSIGN, .target = running, .value = taped, .span = loop->span});
    }
    block_append(&body, tape_list(&(Taper){plain, arrays}, plain->exit->next, arena_list(arena)));
    loop->body = body.first;
    return loop;
}

static bool exit_reads_work_array(const Kernel *plain, const GPtrArray *arrays)
{
    FOR_ITEMS (const Use, use, facts_of(plain, plain->exit)->uses)
        if (place_among(arrays, use->access) >= 0)
            return true;
    return false;
}

/* The guesses at what one array is must have come out as before. */
static bool mark_work_arrays(Kernel *kernel, const GPtrArray *arrays)
{
    FOR_ITEMS (Access, access, kernel->accesses) {
        if (place_among(arrays, access) < 0)
            continue;
        access->group = __splift_first_work_array - place_among(arrays, access);
        access->flags &= ~(unsigned)(__splift_affine | __splift_cell);
        kernel->traits |= __splift_has_work_arrays | (is_table(access) ? 0 : __splift_has_workspace);
    }
    FOR_ITEMS (const Stmt, stmt, kernel->statements)
        FOR_ITEMS (const Use, use, facts_of(kernel, stmt)->uses)
            if (!use->writes && is_table(use->access) != (is_taped(stmt) && use->load == stmt->value))
                return false;
    return kernel->traits & __splift_has_work_arrays;
}

Kernel *kernel_with_work_arrays(Kernel *plain)
{
    GPtrArray *arrays = find_work_arrays(plain);
    if (!arrays->len || arrays->len > __splift_max_work_arrays || plain->traits & __splift_has_tail ||
        plain->has_checks || exit_reads_work_array(plain, arrays))
        return NULL;
    Kernel *kernel = kernel_new(plain->arena, plain->function, taped_loop(plain, arrays));
    return !kernel->refusal && mark_work_arrays(kernel, arrays) ? kernel : NULL;
}

/* The survey must make every store to a work array, whatever the data. Both inspectors play the tape. */
void slice_work_arrays(Kernel *kernel, Slicer *slicer, bool is_survey)
{
    FOR_ITEMS (Stmt, stmt, kernel->statements) {
        const Access *stored = stmt_is_store(stmt) ? access_of(kernel, stmt, stmt->target) : NULL;
        if ((is_taped(stmt) || (stored && is_work_array(stored))) && is_under_data(kernel, stmt, false))
            refuse(kernel, stmt->span,
                   "how it uses a work array depends on the values that it computes with");
        if (is_taped(stmt))
            slice_scalar(slicer, stmt_assigned(stmt));
        if (is_survey && stores_to_table(kernel, stmt))
            slice_store(slicer, stmt);
    }
}
