/* Shows that a nest is a matrix product, by following one element of the result through all its statements.
 */
#include "speculate/dense/product.h"

enum { LEAST_TRIPS = 4, LEAST_CONSTANT_WORK = 4000 };

static Expr *mirror_of(const Dense *dense)
{
    return with_indices(dense, dense->cell, index_value(dense, INDEX_J), index_value(dense, INDEX_I));
}

static Expr *read_element(Matcher *matcher, Expr *expr)
{
    if (!type_is_floating(expr->type))
        return expr;
    bool is_own = same_value(expr, matcher->dense->cell),
         is_mirror = matcher->mirrored && same_value(expr, matcher->dense->mirror);
    matcher->reads_result |= is_own || is_mirror;
    /* On the diagonal, the store of the mirror image has changed the element. */
    matcher->is_ambiguous |=
        is_own && matcher->mirrored && !same_value(matcher->mirrored, matcher->state.cell);
    if (!is_own && !is_mirror)
        g_ptr_array_add(matcher->loads, expr);
    return is_own ? matcher->state.cell : is_mirror ? matcher->mirrored : expr;
}

static Expr *in_indices(const Matcher *matcher, Expr *expr)
{
    return expr_substitute(matcher->arena, expr, matcher->state.values);
}

/* Loads are resolved before variables, whose values are from earlier times. */
static Expr *evaluate(Matcher *matcher, Expr *expr)
{
    if (expr->kind == EX_LOAD)
        return read_element(matcher, in_indices(matcher, expr));
    if (!expr->arg[0])
        return in_indices(matcher, expr);
    Expr copy = *expr;
    for (int i = 0; i < MAX_OPERANDS && expr->arg[i]; i++)
        copy.arg[i] = evaluate(matcher, expr->arg[i]);
    return expr_new(matcher->arena, copy);
}

static bool follow_store(Matcher *matcher, const Step *store, Expr *value)
{
    Dense *dense = matcher->dense;
    Expr *place = in_indices(matcher, store->target), *i = index_value(dense, INDEX_I);
    if (same_value(place, dense->cell)) {
        matcher->state.cell = value;
        return !matcher->mirrored || same_value(value, matcher->mirrored);
    }
    if (matcher->branches || !matcher->point[INDEX_I])
        return false;
    if (same_value(place, mirror_of(dense)) && !matcher->mirrored) {
        dense->mirror = place;
        matcher->mirrored = value;
        return true;
    }
    if (dense->diagonal || store->parent != dense->model->loop || expr_has_kind(value, EX_LOAD))
        return false;
    dense->diagonal = place;
    dense->diagonal_value = value;
    return same_value(place, with_indices(dense, dense->cell, i, i));
}

static bool follow_list(Matcher *matcher, Step *list);

static void forget_assigned(Matcher *matcher, const Step *loop)
{
    FOR_ITEMS (const Step, step, matcher->dense->model->steps)
        if (step->target && step->target->var && step_holds(loop, step))
            g_hash_table_remove(matcher->state.values, step->target->var);
}

static bool split_term(Matcher *matcher, Expr *next)
{
    Dense *dense = matcher->dense;
    if (!next || (next->op != OP_ADD && next->op != OP_SUB))
        return false;
    int side = next->op == OP_ADD && next->arg[1]->var == matcher->partial ? 0 : 1;
    Expr *term = next->arg[side];
    if (next->arg[!side]->var != matcher->partial || term->op != OP_MUL || expr_uses(term, matcher->partial))
        return false;
    side = expr_uses(term->arg[0], dense->index[INDEX_J]) || expr_uses(term->arg[1], dense->index[INDEX_I]);
    dense->left = term->arg[side];
    dense->right = term->arg[!side];
    dense->options |= next->op == OP_SUB ? __splift_subtracts : 0;
    return !expr_uses(dense->left, dense->index[INDEX_J]) && !expr_uses(dense->right, dense->index[INDEX_I]);
}

static Expr *exchange_sum(Matcher *matcher, Var *replacement)
{
    Expr *value = expr_var(matcher->arena, replacement), *old = matcher->state.cell;
    if (!matcher->accumulator) {
        matcher->state.cell = value;
        return old;
    }
    old = g_hash_table_lookup(matcher->state.values, matcher->accumulator);
    g_hash_table_insert(matcher->state.values, matcher->accumulator, value);
    return old;
}

static bool has_same_range(const Step *loop, const Step *other)
{
    bool is_same =
        loop->stride == 1 && same_value(loop->value, other->value) && loop->bounds->len == other->bounds->len;
    for (guint i = 0; is_same && i < loop->bounds->len; i++)
        is_same = same_value(loop->bounds->pdata[i], other->bounds->pdata[i]);
    return is_same;
}

/* A loop beside the core is another pass over the same elements, if its bounds mean the same there. */
static bool is_second_pass(const Matcher *matcher, const Step *loop)
{
    const Step *columns = matcher->point[INDEX_J];
    bool is_tiled = matcher->tile[INDEX_I] || matcher->tile[INDEX_J] || matcher->tile[INDEX_K];
    return !is_tiled && step_depth(loop) == 1 && matcher->point[INDEX_I] == matcher->dense->model->loop &&
           has_same_range(loop, columns);
}

static bool follow_loop(Matcher *matcher, Step *loop)
{
    Dense *dense = matcher->dense;
    int index = step_holds(loop, matcher->core) ? -1 : INDEX_J;
    if (matcher->branches || (index == INDEX_J && !is_second_pass(matcher, loop)))
        return false;
    for (int candidate = 0; candidate < INDEX_COUNT; candidate++)
        index = loop == matcher->point[candidate] ? candidate : index;
    if (index == INDEX_K)
        dense->start = exchange_sum(matcher, matcher->partial);
    forget_assigned(matcher, loop);
    if (index == INDEX_K)
        exchange_sum(matcher, matcher->partial);
    if (index >= 0)
        g_hash_table_insert(matcher->state.values, loop->target->var,
                            expr_cast(matcher->arena, loop->target->type, index_value(dense, index)));
    Expr *before = matcher->state.cell;
    if (!follow_list(matcher, loop->body) ||
        (index == INDEX_K && !split_term(matcher, exchange_sum(matcher, dense->sum))))
        return false;
    forget_assigned(matcher, loop);
    if (index == INDEX_K)
        exchange_sum(matcher, dense->sum);
    return index != INDEX_K || !matcher->accumulator || matcher->state.cell == before;
}

static bool holds_sum(const Matcher *matcher, const Step *list)
{
    FOR_STEPS(step, (Step *)list)
    if (step_holds(step, matcher->core) ||
        (step_holds(matcher->core, step) && step->kind == ST_ASSIGN &&
         (matcher->accumulator ? step->target->var == matcher->accumulator : step_is_store(step))))
        return true;
    return false;
}

static bool follow_both_arms(Matcher *matcher, Step *branch, Expr *test)
{
    State no = {copy_of_values(matcher->arena, matcher->state.values), matcher->state.cell};
    matcher->branches++;
    bool follows = follow_list(matcher, branch->body);
    State yes = matcher->state;
    matcher->state = no;
    follows = follows && follow_list(matcher, branch->other);
    matcher->branches--;
    no = matcher->state;
    matcher->state =
        (State){arena_table(matcher->arena, NULL, NULL),
                yes.cell == no.cell ? no.cell : expr_select(matcher->arena, test, yes.cell, no.cell)};
    GHashTableIter at;
    g_hash_table_iter_init(&at, yes.values);
    for (void *var, *value; g_hash_table_iter_next(&at, &var, &value);) {
        Expr *other = g_hash_table_lookup(no.values, var);
        if (other)
            g_hash_table_insert(matcher->state.values, var,
                                value == other ? value : expr_select(matcher->arena, test, value, other));
    }
    return follows;
}

static bool spares_diagonal(const Matcher *matcher, const Step *branch, Expr *test)
{
    const Dense *dense = matcher->dense;
    Expr *i = index_value(dense, INDEX_I), *j = index_value(dense, INDEX_J);
    return test->op == OP_NE && !branch->other && branch->body && !branch->body->next &&
           step_is_store(branch->body) &&
           same_value(in_indices(matcher, branch->body->target), mirror_of(dense)) &&
           ((same_value(test->arg[0], i) && same_value(test->arg[1], j)) ||
            (same_value(test->arg[0], j) && same_value(test->arg[1], i)));
}

/* A test that could skip terms, as for zeros, is made ahead for all of them. */
static bool follow_branch(Matcher *matcher, Step *branch)
{
    Expr *test = evaluate(matcher, branch->value);
    bool in_body = holds_sum(matcher, branch->body);
    if (spares_diagonal(matcher, branch, test))
        return follow_list(matcher, branch->body);
    if (!in_body && !holds_sum(matcher, branch->other))
        return follow_both_arms(matcher, branch, test);
    branch->outcomes = in_body ? TAKES_BODY : TAKES_OTHER;
    g_ptr_array_add(matcher->dense->conditions, in_body ? test : expr_not(matcher->arena, test));
    return has_real(test) && !expr_uses(test, matcher->dense->index[INDEX_J]) &&
           follow_list(matcher, in_body ? branch->body : branch->other);
}

static bool follow_list(Matcher *matcher, Step *list)
{
    enum { LARGEST_FORM = 1000 };
    FOR_STEPS(step, list)
    {
        matcher->reads_result = false;
        g_ptr_array_set_size(matcher->loads, 0);
        Expr *value = step->kind == ST_ASSIGN ? evaluate(matcher, step->value) : NULL;
        step->stands_alone = value && !expr_has_kind(step->value, EX_SELECT) && !matcher->reads_result &&
                             !matcher->branches && !expr_uses_any(value, matcher->dense->model->assigned);
        if (step->stands_alone)
            g_ptr_array_extend(matcher->inputs, matcher->loads, NULL, NULL);
        if (value && value->size > LARGEST_FORM)
            return false;
        if (value && !step_is_store(step))
            g_hash_table_insert(matcher->state.values, step->target->var, value);
        else if (!(value                   ? follow_store(matcher, step, value)
                   : step->kind == ST_LOOP ? follow_loop(matcher, step)
                                           : follow_branch(matcher, step)))
            return false;
    }
    return true;
}

static bool is_cell(const Expr *expr, void *cell)
{
    return expr->kind == EX_LOAD && same_value((Expr *)expr, cell);
}

/* It must be a function of the indices, whose addresses can all be worked out ahead. */
static bool add_formula(Matcher *matcher, const Expr *expr)
{
    Dense *dense = matcher->dense;
    add_inputs(dense, expr);
    g_ptr_array_add(dense->certain, (Expr *)expr);
    return !expr_uses_any(expr, dense->model->assigned) && !expr_uses(expr, matcher->partial) &&
           (expr == dense->finish || !expr_uses(expr, dense->sum)) && can_locate(dense, expr);
}

static bool add_formulas(Matcher *matcher)
{
    Dense *dense = matcher->dense;
    const Expr *formulas[] = {dense->cell,  dense->left,   dense->right,
                              dense->start, dense->finish, dense->diagonal_value};
    add_footprint(dense, dense->cell, __splift_result_line);
    for (size_t i = 0; i < G_N_ELEMENTS(formulas); i++)
        if (!add_formula(matcher, formulas[i]))
            return false;
    FOR_ITEMS (const Expr, load, matcher->inputs) /* those that only variables keep, too */
        if (!add_formula(matcher, load))
            return false;
    if (dense->mirror)
        add_inputs(dense, dense->mirror->arg[0]);
    for (int index = 0; index < INDEX_COUNT; index++)
        if (!add_formula(matcher, dense->range[index].begin) ||
            !add_formula(matcher, dense->range[index].end))
            return false;
    FOR_ITEMS (const Expr, condition, dense->conditions)
        if (!add_formula(matcher, condition))
            return false;
    FOR_ITEMS (const Scalar, scalar, dense->model->kernel->scalars)
        if (scalar->home)
            add_inputs(dense,
                       expr_new(matcher->arena,
                                (Expr){.kind = EX_LOAD, .type = scalar->var->type, .arg = {scalar->home}}));
    return true;
}

static bool is_consecutive_in(const Expr *expr, void *index)
{
    return expr->kind == EX_LOAD && type_is_floating(expr->type) && expr_uses(expr, index) &&
           has_stride(expr->arg[0], index, type_size(expr->type));
}

static int direction_of(const Dense *dense, const Expr *factor, int index, int along_sum)
{
    return expr_find(factor, is_consecutive_in, dense->index[INDEX_K]) ||
                   !expr_find(factor, is_consecutive_in, dense->index[index])
               ? along_sum
               : 0;
}

static bool is_too_small(const Dense *dense)
{
    double work = 1;
    for (int index = 0; index < INDEX_COUNT; index++) {
        int64_t length;
        if (!differ_by_constant(dense->range[index].end, dense->range[index].begin, &length))
            return false;
        work *= (double)length;
    }
    return work < LEAST_CONSTANT_WORK;
}

static void choose_options(const Matcher *matcher)
{
    Dense *dense = matcher->dense;
    Expr *j = index_value(dense, INDEX_J);
    dense->options |=
        direction_of(dense, dense->left, INDEX_I, __splift_left_along_sum) |
        direction_of(dense, dense->right, INDEX_J, __splift_right_along_sum) |
        (dense->mirror ? __splift_mirrors : 0) | (dense->diagonal ? __splift_sets_diagonal : 0) |
        (same_value(with_indices(dense, dense->left, j, j), dense->right) ? __splift_symmetric : 0);
    dense->is_in_place = dense->cell->type == dense->real &&
                         is_consecutive_in(dense->cell, dense->index[INDEX_J]) &&
                         !expr_find(dense->finish, is_cell, dense->cell);
    dense->outputs[INDEX_J] = matcher->point[INDEX_J];
    if (!expr_uses(dense->range[INDEX_J].begin, dense->index[INDEX_I]) &&
        !expr_uses(dense->range[INDEX_J].end, dense->index[INDEX_I]))
        dense->outputs[INDEX_I] = matcher->point[INDEX_I];
    dense->least_trips = dense->model->loop->stride == 1 && matcher->point[INDEX_I] ? LEAST_TRIPS : 1;
}

/* Tiles of k start and finish each sum many times, which must then do nothing. */
static bool is_whole_product(const Matcher *matcher)
{
    const Dense *dense = matcher->dense;
    Expr *address = dense->cell->arg[0];
    bool is_bare = is_cell(dense->start, dense->cell) && dense->finish->var == dense->sum && !dense->mirror;
    bool moves = expr_uses(address, dense->index[INDEX_J]) &&
                 (!matcher->point[INDEX_I] || expr_uses(address, dense->index[INDEX_I]));
    return moves && !matcher->is_ambiguous && !expr_find(dense->left, is_cell, dense->cell) &&
           !expr_find(dense->right, is_cell, dense->cell) && (is_bare || !matcher->tile[INDEX_K]) &&
           expr_uses(dense->finish, dense->sum) &&
           (!matcher->mirrored || same_value(matcher->mirrored, dense->finish)) &&
           (!dense->diagonal || matcher->point[INDEX_I] == dense->model->loop) &&
           (is_linear_in(address, dense->index[INDEX_J]) ||
            (matcher->point[INDEX_I] && is_linear_in(address, dense->index[INDEX_I])));
}

bool match_product(Dense *dense)
{
    Arena *arena = dense->model->arena;
    Matcher matcher = {dense, arena, .state = {arena_table(arena, NULL, NULL)}, .loads = arena_list(arena),
                       .inputs = arena_list(arena)};
    const Step *result = read_loops(&matcher);
    if (!result)
        return false;
    dense->real = matcher.accumulator ? matcher.accumulator->type : result->target->type;
    dense->sum = NEW(arena, Var, .name = "sum", .type = dense->real);
    matcher.partial = NEW(arena, Var, .name = "partial", .type = dense->real);
    dense->cell = result->target;
    for (int index = INDEX_I; index <= INDEX_J; index++)
        if (matcher.point[index])
            dense->cell =
                with_value(arena, dense->cell, matcher.point[index]->target->var, index_value(dense, index));
    matcher.state.cell = dense->cell;
    if ((dense->real != TYPE_F32 && dense->real != TYPE_F64) || !follow_list(&matcher, dense->model->first) ||
        !dense->start)
        return false;
    dense->finish = matcher.state.cell;
    if (!is_whole_product(&matcher) || !add_formulas(&matcher) || is_too_small(dense))
        return false;
    choose_options(&matcher);
    return true;
}
