#include "speculate/dense/clusters.h"
#include "speculate/economy.h"
#include "speculate/steps.h"

#include <string.h>

#define MAY_HAVE_TARGET "may be compiled under a `target` attribute, unlike generated code"

/* A loop that is known to be shorter can never repay a call. */
enum { LEAST_FLAT_TRIPS = 64, LEAST_NESTED_TRIPS = 2 };

static bool note_callee(Stmt *stmt, void *callees)
{
    if (stmt->origin)
        list_add_once(callees, stmt->origin);
    return false;
}

static Token first_word(const char *text, Token pragma)
{
    return token_at(text, pragma.end, token_at(text, pragma.end, pragma.begin + 1).end);
}

static bool is_openmp(const char *text, Token pragma)
{
    return token_is(text, first_word(text, pragma), "omp") || token_is(text, first_word(text, pragma), "acc");
}

/* Compilers ignore our own, and those with which polyhedral tools bracket regions. */
static bool is_for_tools(const char *text, Token pragma)
{
    return token_is(text, first_word(text, pragma), "splift") ||
           token_is(text, first_word(text, pragma), "scop") ||
           token_is(text, first_word(text, pragma), "endscop");
}

/* Directives fill whole lines, so those that govern a statement are found by walking back from it. */
static uint32_t start_of_directives(const char *text, uint32_t at)
{
    for (;;) {
        uint32_t line = at;
        while (line > 0 && g_ascii_isspace(text[line - 1]))
            line--;
        while (line > 0 && text[line - 1] != '\n')
            line--;
        if (line == at || text[line + strspn(text + line, " \t")] != '#')
            return at;
        at = line;
    }
}

static bool allows_pragmas(Kernel *kernel, Span span, const PlanOptions *options)
{
    const char *text = span.source->text;
    for (Token token = token_at(text, span.end, start_of_directives(text, span.begin));
         token.kind != TOKEN_END; token = token_at(text, span.end, token.end)) {
        if (!token_is_pragma(text, token))
            continue;
        bool governs =
            token.begin < span.begin && span.begin == kernel->loop->span.begin && !is_for_tools(text, token);
        if (is_openmp(text, token) ? options->has_openmp : governs)
            return refuse(kernel, (Span){span.source, token.begin, token.end},
                          "a pragma of its own governs it");
    }
    return true;
}

static bool can_hold_callees(Kernel *kernel, const GPtrArray *callees, const PlanOptions *options)
{
    FOR_ITEMS (const Function, callee, callees) {
        if (callee->unit != kernel->function->unit)
            return refuse(kernel, (Span){0}, "it calls %s, which is defined elsewhere", callee->name);
        if (callee->is_replaceable)
            return refuse(kernel, callee->span, "it calls %s, which another definition may replace",
                          callee->name);
        if (callee->may_have_target)
            return refuse(kernel, callee->span, "it calls %s, which " MAY_HAVE_TARGET, callee->name);
        if (!allows_pragmas(kernel, callee->span, options))
            return false;
    }
    return true;
}

static bool count_operation(const Expr *expr, void *context)
{
    Kernel *kernel = context;
    bool is_real = type_is_floating(expr->type);
    kernel->weight += expr->kind == EX_LOAD ? 1
                      : expr->kind == EX_MATH || (is_real && expr->op == OP_DIV)
                          ? 4
                          : is_real && expr->kind == EX_BINARY;
    kernel->may_fuse |= is_real && expr->kind == EX_BINARY && (expr->op == OP_MUL || expr->op == OP_DIV);
    return false;
}

static bool is_real_sum(const Expr *expr, G_GNUC_UNUSED void *context)
{
    bool is_complex = expr->type == TYPE_C32 || expr->type == TYPE_C64;
    return type_is_floating(expr->type) && (expr->op == OP_ADD || expr->op == OP_SUB || is_complex);
}

static bool is_worthwhile(Kernel *kernel, const PlanOptions *options)
{
    bool has_reals = false, adds = false;
    FOR_ITEMS (const Stmt, stmt, kernel->statements) {
        stmt_find_read(stmt, count_operation, kernel);
        kernel->weight += stmt_is_store(stmt);
        has_reals |= expr_find(stmt->value, is_floating, NULL) != NULL;
        adds |= expr_find(stmt->value, is_real_sum, NULL) != NULL;
    }
    kernel->may_fuse &= adds && !options->never_fuses;
    const Expr *trips = before_first_clause(kernel, kernel->trips);
    if (trips->kind == EX_INT &&
        trips->value < (kernel->traits & __splift_nested ? LEAST_NESTED_TRIPS : LEAST_FLAT_TRIPS))
        return refuse(kernel, (Span){0}, "it is too short to gain anything");
    FOR_ITEMS (const Access, access, kernel->accesses)
        has_reals |= !(access->flags & __splift_affine);
    return has_reals ||
           refuse(kernel, (Span){0}, "it only streams through integers, which the compiler does as well");
}

static bool analyse(Kernel *kernel, const Plan *plan, const PlanOptions *options)
{
    const Function *function = kernel->function;
    const Operand *matrix = idiom_operand(plan->idiom, "C");
    if (function->is_inline && !function->is_static)
        return refuse(kernel, (Span){0}, "%s is an external inline function", function->name);
    if (function->unit->sets_options)
        return refuse(kernel, (Span){0},
                      "the file sets compiler options of its own, which generated code would not share");
    if (function->may_have_target)
        return refuse(kernel, (Span){0}, "%s " MAY_HAVE_TARGET, function->name);
    kernel->traits |= options->reassociate ? __splift_reassociates : 0;
    return allows_pragmas(kernel, kernel->loop->span, options) &&
           can_hold_callees(kernel, plan->callees, options) && is_worthwhile(kernel, options) &&
           find_foldables(kernel, options) &&
           (kernel->dense || (classify_scalars(kernel) && derive_obligations(kernel, matrix) &&
                              (options->is_unsparing || may_repay(kernel, plan->idiom))));
}

/* Only where the loop's own work arrays are what keeps it serial. */
static void try_work_arrays(Plan *plan, const PlanOptions *options)
{
    Kernel *plain = plan->kernel;
    Kernel *kernel = plain->is_tied ? kernel_with_work_arrays(plain) : NULL;
    if (kernel && (options->is_unsparing || may_repay_tape(kernel, plan->idiom)) &&
        (analyse(kernel, plan, options) || plain->refusal))
        plan->kernel = kernel;
}

/* Lists the names of the accesses with any of the flags, or in any group if `flags` is zero. */
static void add_test(Plan *plan, const char *kind, unsigned flags, unsigned without)
{
    Arena *arena = plan->kernel->arena;
    Test *test = NEW(arena, Test, kind, arena_list(arena), plan->idiom->loop->span, arena_list(arena));
    for (int writes = 1; writes >= 0; writes--)
        FOR_ITEMS (const Access, access, plan->kernel->accesses)
            if ((access->flags & __splift_writes) == (unsigned)writes &&
                (flags ? access->flags & flags : access->group >= 0) && !(access->flags & without))
                list_add_once(test->arrays, g_intern_string(access->name));
    if (test->arrays->len)
        g_ptr_array_add(plan->tests, test);
}

static void describe(Plan *plan)
{
    static const char *const orders[] = {[__splift_independent] = "in parallel ranges",
                                         [__splift_owned] = "in parallel, each thread owning some outputs",
                                         [__splift_ordered] = "by dependence levels",
                                         [__splift_search] = "as a parallel search"};
    const Kernel *kernel = plan->kernel;
    plan->execution =
        arena_printf(kernel->arena, "%s%s%s%s", orders[kernel->order],
                     kernel->product ? ", on a packed copy while the matrix is unchanged" : "",
                     kernel->sum_count ? ", with sums in their order" : "",
                     kernel->traits & __splift_has_work_arrays ? ", apart from its work arrays" : "");
    if (kernel->traits & __splift_writes_memory) {
        add_test(plan, "disjoint", ~0U, __splift_cell);
        add_test(plan, "invariant", __splift_cell, 0);
    }
    bool is_injective = kernel->order == __splift_owned && kernel->is_traced;
    if (is_injective || kernel->order == __splift_ordered)
        add_test(plan, is_injective ? "injective" : "ordered", __splift_pattern, __splift_cell);
    add_test(plan, "unchanged", __splift_pattern | __splift_matrix, __splift_cell);
}

Plan *plan_idiom(Arena *arena, const Idiom *idiom, const PlanOptions *options)
{
    Plan *plan = NEW(arena, Plan, idiom, .tests = arena_list(arena), .callees = arena_list(arena));
    stmts_find(idiom->loop, note_callee, plan->callees);
    bool has_clusters = strcmp(idiom->concept->name, "SHIFT_INVARIANT") == 0;
    plan->kernel = has_clusters ? clusters_kernel(arena, plan) : dense_kernel(arena, idiom);
    plan->kernel = plan->kernel ? plan->kernel : kernel_with_checks(arena, idiom->function, idiom->loop);
    if (!plan->kernel->refusal)
        analyse(plan->kernel, plan, options);
    try_work_arrays(plan, options);
    if (!plan->kernel->refusal)
        (plan->kernel->dense ? describe_dense : describe)(plan);
    bool may_leave_host = options->has_backend && !(plan->kernel->traits & __splift_has_work_arrays) &&
                          !plan->kernel->has_checks && !has_locals(plan->kernel);
    plan->kernel->steps = may_leave_host && !plan->kernel->refusal ? steps_of(plan->kernel) : NULL;
    plan->keep_reason = plan->kernel->refusal;
    return plan;
}
