/* Loops that take their iterations several at a time. Each leaves `@n` at the first that remains. */
#include "rewriter/text.h"

void write_sifted(Writer *writer, Variant variant)
{
    enum { BATCH = 96 };
    const Kernel *kernel = writer->kernel;
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    line(writer, "while (@n < @hi) {");
    line(writer, "@i64 @passed = 0, @end = @hi - @n < %d ? @hi : @n + %d;", BATCH, BATCH);
    FOR_ITEMS (Scalar, scalar, kernel->scalars) {
        if (passes_sieve(kernel, scalar)) {
            g_ptr_array_add(kept, scalar);
            line(writer, "@%s @kept%d[%d];", scalar_type(scalar), scalar->number, BATCH);
        }
    }
    line(writer, "for (; @n < @end; @n++) {");
    write_counters(writer, variant);
    write_statements(writer, variant, kernel->loop->body, kernel->sieve);
    FOR_ITEMS (const Scalar, scalar, kept)
        line(writer, "@kept%d[@passed] = @v%d;", scalar->number, scalar->number);
    line(writer, "@passed += !!%s;", text_of(writer, kernel->sieve->value));
    line(writer, "}");
    line(writer, "for (@a = 0; @a < @passed; @a++) {");
    FOR_ITEMS (const Scalar, scalar, kept)
        line(writer, "@v%d = @kept%d[@a];", scalar->number, scalar->number);
    write_statements(writer, variant, kernel->sieve->body, NULL);
    line(writer, "}");
    line(writer, "}");
}

const Stmt *store_to_unroll(const Kernel *kernel)
{
    enum { LEAST_WEIGHT = 12 };
    const Stmt *store = NULL;
    if (kernel->order != __splift_independent || kernel->traits & __splift_nested || kernel->sum_count ||
        kernel->product || has_locals(kernel) || kernel->traits & __splift_has_work_arrays ||
        kernel->weight < LEAST_WEIGHT || is_vectorised(kernel, BODY_RANGE))
        return NULL;
    FOR_STMTS (stmt, kernel->exit->next) {
        if (stmt->kind != ST_ASSIGN || expr_has_kind(stmt->value, EX_MATH) ||
            (store && (stmt_is_store(stmt) || facts_of(kernel, stmt)->uses->len)))
            return NULL;
        store = stmt_is_store(stmt) ? stmt : store;
    }
    bool is_real = store && (store->value->type == TYPE_F32 || store->value->type == TYPE_F64);
    return is_real && access_of(kernel, store, store->target)->flags & __splift_affine ? store : NULL;
}

static bool is_moving_index(const Expr *expr, void *assigned)
{
    return expr->kind == EX_LOAD && !type_is_floating(expr->type) && expr_uses_any(expr, assigned);
}

static bool is_stream(const Kernel *kernel, const Stmt *loop)
{
    g_autoptr(GHashTable) assigned = g_hash_table_new(NULL, NULL);
    stmts_collect_assigned(loop->body, assigned);
    bool stores = false;
    for (const Stmt *stmt = loop->body->next; stmt; stmt = stmt->next) {
        if (stmt->kind != ST_ASSIGN || stmt_find_read(stmt, is_moving_index, assigned) ||
            expr_find(stmt->value, may_set_errno, NULL) || stores_to_local(kernel, stmt))
            return false;
        stores |= stmt_is_store(stmt) && type_is_floating(stmt->target->type) &&
                  expr_uses_any(stmt->target, assigned);
    }
    return stores;
}

bool streams_in_inner_loop(const Kernel *kernel)
{
    if (kernel->product || kernel->order == __splift_ordered || kernel->traits & __splift_has_work_arrays)
        return false;
    FOR_ITEMS (const Stmt, stmt, kernel->statements)
        if (stmt->kind == ST_LOOP && stmt->body && is_stream(kernel, stmt))
            return true;
    return false;
}

/* The processor follows neither so many streams nor a gather that drifts through its array. One that jumps
   about is left alone. */
static void write_prefetches(Writer *writer, const Stmt *stmt)
{
    enum { LEAST_ITERATIONS = 1 << 17, STREAM_AHEAD = 1024, GATHER_AHEAD = 4096, DRIFT = 2048 };
    if (expr_has_kind(stmt->value, EX_SELECT) || !facts_of(writer->kernel, stmt)->uses->len)
        return;
    line(writer, "if (@hi - @lo > %d) {", LEAST_ITERATIONS);
    FOR_ITEMS (const Use, use, facts_of(writer->kernel, stmt)->uses) {
        int k = use->access->number;
        if (use->access->flags & __splift_cell)
            continue;
        line(writer, "@a = (@i64)%s;", text_of(writer, use->load->arg[0]));
        if (use->access->flags & __splift_affine)
            line(writer, "__builtin_prefetch((void *)(@a + %d));", STREAM_AHEAD);
        else
            line(
                writer,
                "__builtin_prefetch((void *)(@a + ((@u64)(@a - @seen[%d] + %d) < %d) * %d)); @seen[%d] = @a;",
                k, DRIFT, 2 * DRIFT, GATHER_AHEAD, k);
    }
    line(writer, "}");
}

/* gcc does not vectorise a loop with gathers, but it does four iterations whose stores stand together. */
void write_unrolled(Writer *writer, const Stmt *store)
{
    enum { COPIES = 4 };
    const char *real = type_name(store->value->type);
    line(writer, "{ @i64 @seen[%u] = {0};", writer->kernel->accesses->len);
    line(writer, "while (@n + %d <= @hi) {", COPIES);
    line(writer, "@%s @results[%d]; @ptr @places[%d];", real, COPIES, COPIES);
    for (int copy = 0; copy < COPIES; copy++) {
        write_counters(writer, BODY_RANGE);
        for (const Stmt *stmt = writer->kernel->loop->body; stmt != store->next; stmt = stmt->next) {
            if (copy == 0 && stmt != writer->kernel->exit)
                write_prefetches(writer, stmt);
            write_statements(writer, BODY_RANGE, stmt, stmt == store ? stmt : stmt->next);
        }
        line(writer, "@results[%d] = %s; @places[%d] = %s;", copy, text_of(writer, store->value), copy,
             text_of(writer, store->target->arg[0]));
        write_statements(writer, BODY_RANGE, store->next, NULL);
        line(writer, "@n++;");
    }
    for (int copy = 0; copy < COPIES; copy++)
        line(writer, "*(@%s *)(void *)@places[%d] = @results[%d];", real, copy, copy);
    line(writer, "} }");
}

bool is_screened(const Kernel *kernel)
{
    bool has_indices = false, is_all_affine = true;
    FOR_ITEMS (const Access, access, kernel->accesses) {
        has_indices |= type_is_integer(access->type) && !(access->flags & __splift_cell);
        is_all_affine &= (access->flags & __splift_affine) != 0;
    }
    return kernel->order == __splift_search && (is_all_affine || !has_indices);
}

/* Few batches hold a winner, and whether one does is a test that vectorises. */
void write_screened(Writer *writer)
{
    enum { BATCH = 128 };
    const Kernel *kernel = writer->kernel;
    line(writer, "while (@n + %d <= @hi) {", BATCH);
    line(writer, "@i32 @winners = 0;");
    line(writer, "for (@a = 0; @a < %d; @a++, @n++) {", BATCH);
    write_counters(writer, BODY_RANGE);
    line(writer, "@winners |= !!%s;", text_of(writer, kernel->beats));
    line(writer, "}");
    line(writer, "if (!@winners) continue;");
    FOR_ITEMS (const Scalar, scalar, kernel->scalars)
        if (scalar->role == SCALAR_INDUCTION)
            line(writer, "@head%d = (@%s)((@u64)@head%d - %d * (@u64)@step%d);", scalar->number,
                 scalar_type(scalar), scalar->number, BATCH, scalar->number);
    line(writer, "for (@n -= %d, @a = 0; @a < %d; @a++, @n++) {", BATCH, BATCH);
    write_iteration(writer, BODY_RANGE);
    line(writer, "}");
    line(writer, "}");
}
