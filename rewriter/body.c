/* One iteration of the loop, as each generated function runs it. `@t` numbers the iteration, and `@n` its
   place in the job. */
#include "rewriter/text.h"
#include "speculate/product/sweep.h"

typedef struct {
    Writer *writer;
    Kernel *kernel;
    Variant variant;
    const Slice *slice; /* null for the whole body */
} Body;

static const char *address_text(const Body *body, const Use *use)
{
    return arena_printf(body->kernel->arena, "(@i64)%s", text_of(body->writer, use->load->arg[0]));
}

/* The survey would walk past the point where such a store ends the loop. */
static void check_bounds_survive(const Body *body, const Access *store)
{
    FOR_ITEMS (const Access, cell, body->kernel->accesses)
        if (is_bound_in_memory(cell))
            line(body->writer, "if ((@u64)(@a + %d - (@i64)%s) < %d) { @j->@flag |= @hazard; return; }",
                 type_size(store->type) - 1, text_in(body->writer, IN_SLOTS, cell->address),
                 type_size(store->type) + type_size(cell->type) - 1);
}

/* `@sources` holds the least and the greatest address of each store so far. */
static void guard_indices(const Body *body, const Use *use)
{
    int k = 2 * use->access->number;
    if (use->writes && use->access->is_guarded)
        line(body->writer,
             "if (@a < @sources[%d]) @sources[%d] = @a; if (@a > @sources[%d]) @sources[%d] = @a;", k, k,
             k + 1, k + 1);
    FOR_ITEMS (const Access, store, body->kernel->accesses)
        if (use->access->steers && store->is_guarded &&
            !(is_table(store) && store->group == use->access->group))
            line(body->writer,
                 "if (@a + %d > @sources[%d] && @a - %d < @sources[%d]) { @j->@flag |= @hazard; return; }",
                 type_size(use->access->type), 2 * store->number, type_size(store->type),
                 2 * store->number + 1);
}

static void check_readable(const Body *body, int k)
{
    line(body->writer, "{ @extent *@known = (@extent *)@j->@values + %d;", k);
    line(body->writer, "if ((@a < @known->@first || @a >= @known->@last) && !@is_readable(@known, @a))");
    line(body->writer, "{ @j->@flag |= @hazard; return; } }");
}

static void survey_use(const Body *body, const Use *use)
{
    Writer *writer = body->writer;
    int k = use->access->number;
    line(writer, "@a = %s;", address_text(body, use));
    if (body->kernel->zero_guard)
        check_readable(body, k);
    if (use->access->flags & __splift_roams) {
        line(writer, "if (@lo%d <= @hi%d && (@a < @lo%d - 4096 || @a > @hi%d + 4096)) {", k, k, k, k);
        line(writer, "@j->@spans[%d].@first = @lo%d; @j->@spans[%d].@last = @hi%d;", k, k, k, k);
        line(writer, "@j->@spill(@j, %d, @a); @lo%d = @hi%d = @a;", k, k, k);
        line(writer, "}");
    }
    if (!use->access->leader)
        line(writer, "@lo%d = @a < @lo%d ? @a : @lo%d; @hi%d = @a > @hi%d ? @a : @hi%d;", k, k, k, k, k, k);
    if (use->writes && !type_is_floating(use->access->type) &&
        body->kernel->traits & __splift_surveys_in_order)
        check_bounds_survive(body, use->access);
    guard_indices(body, use);
    survey_workspace(writer, use);
    if (body->kernel->is_traced && g_hash_table_contains(body->kernel->trace.uses, use))
        line(writer, "@events++;");
}

static void note_use(const Body *body, const Use *use)
{
    const Access *access = use->access;
    if (body->variant == BODY_SURVEY) {
        survey_use(body, use);
    } else if (body->variant == BODY_TRACE) {
        line(body->writer, "@sources[@entries++] = 2 * %s + %d;", address_text(body, use), use->writes);
    } else {
        line(body->writer, "@lo%d = %s;", access->number, address_text(body, use));
        if (access->flags & __splift_matrix)
            line(body->writer, "@m%d = %s;", access->number, text_of(body->writer, use->load));
    }
}

static Expr *as_listed(const Kernel *kernel, Expr *closed)
{
    if (closed->kind == EX_LOAD) {
        const Use *use = g_hash_table_lookup(kernel->use_of_closed, closed);
        return expr_new(kernel->arena,
                        (Expr){.kind = EX_REAL,
                               .type = closed->type,
                               .text = arena_printf(kernel->arena, "@m%d", use->access->number)});
    }
    Expr copy = *closed;
    for (int i = 0; i < MAX_OPERANDS && copy.arg[i]; i++)
        copy.arg[i] = as_listed(kernel, copy.arg[i]);
    return expr_new(kernel->arena, copy);
}

/* A sum that is kept in a lane must not be the operand of one of its own entries. */
static void list_entry(const Body *body, const Entry *entry)
{
    Writer *writer = body->writer;
    bool has_mirror = body->kernel->traits & __splift_has_mirror;
    if (has_mirror)
        line(writer, "if (%s@j->@work) {", entry->is_mirror ? "" : "!");
    line(writer, "@values[@entries] = %s%s;", entry->is_negated ? "-" : "",
         text_in(writer, IN_SLOTS, as_listed(body->kernel, entry->value)));
    if (body->kernel->product == __splift_scatters || entry->is_mirror)
        line(writer, "@targets[@entries] = @lo%d;", entry->target->number);
    else if (entry->target && body->kernel->order == __splift_ordered)
        line(writer, "@flag |= @lo%d == @lo%d;", entry->target->number, entry->operand->number);
    if (entry->operand)
        line(writer, "@sources[@entries++] = @lo%d;", entry->operand->number);
    else
        line(writer, "@sources[@entries++] = @t * %d;", type_size(body->kernel->real));
    if (has_mirror)
        line(writer, "}");
}

static void list_constants_of(const Body *body, const Stmt *stmt)
{
    const Sweep *sweep = body->kernel->sweep;
    for (int k = 0; k < sweep->constant_count; k++)
        if (sweep->constants[k].stmt == stmt)
            line(body->writer, "((@%s *)@j->@terms[0])[(@n - @lo) * %d + %d] = %s;",
                 type_name(body->kernel->real), sweep->constant_count, k,
                 text_of(body->writer, sweep->constants[k].expr));
}

static void note_statement(const Body *body, const Stmt *stmt)
{
    const Facts *facts = facts_of(body->kernel, stmt);
    FOR_ITEMS (const Use, use, facts->uses)
        if (g_hash_table_contains(body->slice->uses, use))
            note_use(body, use);
    if (facts->entry && body->variant == BODY_LIST)
        list_entry(body, facts->entry);
    if (body->kernel->sweep && body->variant == BODY_LIST)
        list_constants_of(body, stmt);
    if (body->kernel->row_constant && body->variant == BODY_LIST && stmt == body->kernel->core_last->next)
        line(body->writer, "((@%s *)@j->@terms[0])[@n - @lo] = @v%d;", type_name(body->kernel->real),
             scalar_of(body->kernel, body->kernel->row_constant)->number);
    if (body->variant != BODY_SURVEY)
        return;
    if (facts->entry)
        line(body->writer, "@entries++;");
    if (stmt_assigned(stmt) && scalar_of(body->kernel, stmt_assigned(stmt))->late >= 0)
        line(body->writer, "@targets[%d] = @t + 1;", scalar_of(body->kernel, stmt_assigned(stmt))->late);
}

static void write_addends(const Body *body, const Stmt *stmt)
{
    const Scalar *sum = scalar_of(body->kernel, stmt_assigned(stmt));
    FOR_ITEMS (const Addend, addend, facts_of(body->kernel, stmt)->addends)
        line(body->writer, "*@terms%d++ = %s%s%s;", sum->sum, addend->is_negated ? "-" : "",
             type_is_floating(sum->var->type) ? "" : "(@u64)", text_of(body->writer, addend->value));
}

static void write_filter(const Body *body, const Stmt *stmt)
{
    const Stmt *store = body->variant == BODY_FILTERED ? update_at(stmt) : NULL;
    int group = store ? access_of(body->kernel, store, store->target)->group : -1;
    if (group < 0)
        return;
    const Expr *own = store == stmt ? stmt->target : expr_find(stmt->value, is_equal_to, store->target);
    line(body->writer, "if ((@u64)%s - @own%d < @owned%d)", text_of(body->writer, own->arg[0]), group, group);
}

static void write_check(const Body *body, const Stmt *check)
{
    if (body->variant == BODY_SURVEY || body->variant == BODY_CHECKS)
        line(body->writer, "if (%s) { @j->@flag |= @hazard; return; }", text_of(body->writer, check->value));
}

static void write_assignment(const Body *body, const Stmt *stmt)
{
    Writer *writer = body->writer;
    if (write_taped(writer, body->variant, stmt))
        return;
    if (is_tally(body->kernel, body->variant) && facts_of(body->kernel, stmt)->links) {
        write_from_chain(writer, stmt->target, facts_of(body->kernel, stmt)->links);
        return;
    }
    if (is_check(stmt)) {
        write_check(body, stmt);
        return;
    }
    const Scalar *sum = body->variant != BODY_SERIAL && facts_of(body->kernel, stmt)->addends
                            ? scalar_of(body->kernel, stmt_assigned(stmt))
                            : NULL;
    if (sum && sum->extreme && (sum->is_kept_by_libm || body->kernel->traits & __splift_takes_nans)) {
        write_new_extreme(writer, body->variant, sum);
        return;
    }
    if (sum && !sum->extreme) {
        write_addends(body, stmt);
        return;
    }
    write_filter(body, stmt);
    line(writer, "%s = %s;", text_of(writer, stmt->target), text_of(writer, stmt->value));
}

static void write_list(const Body *body, const Stmt *list);

/* Once a survey has seen every row, the later inspectors see them all, whatever the data now say. */
static void write_branch(const Body *body, const Stmt *stmt)
{
    Writer *writer = body->writer;
    if (body->slice && !g_hash_table_contains(body->slice->conditions, stmt)) {
        write_list(body, stmt->body);
        write_list(body, stmt->other);
        return;
    }
    bool is_on_data = body->slice && dependence_of(body->kernel, stmt, stmt->value) != ON_STRUCTURE;
    bool is_skippable = is_on_data && facts_of(body->kernel, stmt)->is_skippable;
    bool reports = body->variant == BODY_SURVEY ||
                   (body->variant == BODY_START && body->kernel->product == __splift_scatters);
    if (stmt == body->kernel->row_guard && body->variant == BODY_LIST)
        line(writer, "@flag |= !%s;", text_of(writer, stmt->value));
    if (is_on_data && !is_skippable && reports)
        line(writer, "@flag |= @partial;");
    write_filter(body, stmt);
    line(writer, "if (%s%s) {",
         is_skippable && is_inspector(body->variant) && !reports ? "@j->@result || " : "",
         text_of(writer, stmt->value));
    write_list(body, stmt->body);
    if (stmt->other || (is_skippable && reports))
        line(writer, "} else {");
    if (is_skippable && reports)
        line(writer, "@flag |= @partial;");
    write_list(body, stmt->other);
    line(writer, "}");
}

static void write_loop(const Body *body, const Stmt *stmt)
{
    line(body->writer, "for (;;) {");
    if (body->variant == BODY_SURVEY)
        line(body->writer, "@work++;");
    if (body->variant == BODY_SURVEY &&
        body->kernel->zero_guard) /* a column that is never taken may have no end */
        line(body->writer, "if (@work > 1L << 26) { @j->@flag |= @hazard; return; }");
    write_list(body, stmt->body);
    line(body->writer, "}");
}

/* The packed kernel stands for the core, and takes its sums, or its operands, through `@values`. */
static void hand_over(const Body *body)
{
    const Kernel *kernel = body->kernel;
    const Entry *entry = facts_of(kernel, kernel->accumulation)->entry;
    const char *sum = kernel->product == __splift_scatters
                          ? text_of(body->writer, entry->computed)
                          : text_of(body->writer, kernel->accumulation->target);
    const char *guard =
        kernel->traits & __splift_needs_lengths ? "if (!@lengths || @lengths[@n - @lo]) " : "";
    if (kernel->product == __splift_gathers && entry->target)
        sum = arena_printf(kernel->arena, "*(@%s *)(void *)%s", type_name(kernel->real),
                           entry->target->flags & __splift_affine
                               ? "@sum"
                               : text_in(body->writer, IN_SLOTS, entry->target->address));
    line(body->writer,
         body->variant == BODY_START ? "%s@values[@n - @lo] = %s;" : "%s%s = @values[@n - @lo];", guard, sum);
    if (kernel->row_constant && body->variant == BODY_FINISH)
        line(body->writer, "@v%d = ((@%s *)(void *)@sources)[@n - @lo];",
             scalar_of(body->kernel, kernel->row_constant)->number, type_name(kernel->real));
}

static void write_statement(const Body *body, const Stmt *stmt)
{
    bool is_in_tally = is_tally(body->kernel, body->variant);
    if (stmt == body->kernel->core_first && is_in_tally)
        write_from_chain(body->writer, body->kernel->accumulation->target, 1);
    else if (stmt == body->kernel->core_first &&
             (body->variant == BODY_START || body->variant == BODY_FINISH))
        hand_over(body);
    if (stmt->kind == ST_LOOP)
        write_list(body, stmt->other);
    if (body->slice && is_inspector(body->variant))
        note_statement(body, stmt);
    body->writer->in_copy =
        works_in_copy(body->kernel, body->variant) || (is_in_tally && facts_of(body->kernel, stmt)->reads_old)
            ? stmt
            : NULL;
    if (stmt == body->kernel->exit) {
        if (body->variant == BODY_SERIAL && !body->writer->is_counted)
            line(body->writer, "if (%s) { @j->@result = 1; break; }", text_of(body->writer, stmt->value));
    } else if (!body->slice || slice_has(body->slice, stmt)) {
        if (stmt->kind == ST_BREAK)
            line(body->writer, "break;");
        else
            (stmt->kind == ST_IF     ? write_branch
             : stmt->kind == ST_LOOP ? write_loop
                                     : write_assignment)(body, stmt);
    }
    body->writer->in_copy = NULL;
}

static void write_list(const Body *body, const Stmt *list)
{
    FOR_STMTS (stmt, list)
        write_statement(body, stmt);
}

void write_body(Writer *writer, Variant variant)
{
    Kernel *kernel = writer->kernel;
    const Slice *slices[] = {
        [BODY_SURVEY] = &kernel->survey, [BODY_TRACE] = &kernel->trace,   [BODY_LIST] = &kernel->list,
        [BODY_START] = &kernel->start,   [BODY_FINISH] = &kernel->finish, [BODY_CHECKS] = &kernel->checks};
    write_list(&(Body){writer, kernel, variant, slices[variant]}, kernel->loop->body);
}

void write_statements(Writer *writer, Variant variant, const Stmt *first, const Stmt *end)
{
    for (const Stmt *stmt = first; stmt != end; stmt = stmt->next)
        write_statement(&(Body){writer, writer->kernel, variant}, stmt);
}

void write_first_clause(Writer *writer)
{
    FOR_STMTS (stmt, writer->kernel->loop->other)
        line(writer, "%s = %s;", text_of(writer, stmt->target), text_of(writer, stmt->value));
}
