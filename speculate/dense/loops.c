/* The loops of a matrix product, in any order, with their tiles put together again. */
#include "speculate/dense/product.h"

static Step *deepest_loop(const Model *model)
{
    Step *deepest = model->loop;
    FOR_ITEMS (Step, step, model->steps)
        if (step->kind == ST_LOOP && step_depth(step) > step_depth(deepest))
            deepest = step;
    return deepest;
}

/* The first store in the core, or else after it. */
static const Step *find_result(const Matcher *matcher)
{
    bool has_begun = false;
    FOR_ITEMS (const Step, step, matcher->dense->model->steps)
        if ((has_begun |= step == matcher->core) && step_is_store(step))
            return step;
    return NULL;
}

static Var *find_accumulator(const Matcher *matcher)
{
    Var *last = NULL;
    FOR_ITEMS (const Step, step, matcher->dense->model->steps)
        if (step->kind == ST_ASSIGN && step_holds(matcher->core, step) &&
            type_is_floating(step->target->type))
            last = step->target->var;
    return last;
}

static bool assign_tile(Matcher *matcher, Step *tile)
{
    for (int index = 0; index < INDEX_COUNT; index++) {
        const Step *point = matcher->point[index];
        if (point && !matcher->tile[index] && step_holds(tile, point) &&
            same_value(point->value, tile->target)) {
            matcher->tile[index] = tile;
            return true;
        }
    }
    return false;
}

/* k is the loop that leaves the result's address alone, and j the inner one of the others. */
static bool assign_loops(Matcher *matcher, const Step *result)
{
    bool is_in_memory = step_holds(matcher->core, result);
    int place = INDEX_COUNT;
    for (Step *loop = matcher->core; loop; loop = loop->parent) {
        if (loop->kind != ST_LOOP || loop->stride != 1)
            continue;
        bool sums = is_in_memory ? !expr_uses(result->target, loop->target->var) : loop == matcher->core;
        int index = sums ? INDEX_K : matcher->point[INDEX_J] ? INDEX_I : INDEX_J;
        if (matcher->point[index])
            return false;
        matcher->point[index] = loop;
        matcher->dense->nesting[--place] = index;
    }
    for (Step *loop = matcher->core; loop; loop = loop->parent)
        if (loop->kind == ST_LOOP && loop->stride != 1 && !assign_tile(matcher, loop))
            return false;
    matcher->accumulator = is_in_memory ? NULL : find_accumulator(matcher);
    return matcher->point[INDEX_J] && matcher->point[INDEX_K] && (is_in_memory || matcher->accumulator);
}

static Expr *rounded_down(Arena *arena, Expr *value, Expr *origin, int64_t unit)
{
    Expr *size = expr_int(arena, TYPE_I64, unit),
         *distance = expr_binary(arena, OP_SUB, TYPE_I64, value, origin);
    return expr_binary(
        arena, OP_ADD, TYPE_I64, origin,
        expr_binary(arena, OP_MUL, TYPE_I64, expr_binary(arena, OP_DIV, TYPE_I64, distance, size), size));
}

/* Tiles and their points together run from the first tile to the end of the last, or to the points' other
   bounds. */
static bool find_range(Matcher *matcher, int index)
{
    Arena *arena = matcher->arena;
    const Step *point = matcher->point[index], *tile = matcher->tile[index];
    GPtrArray *bounds = arena_list(arena);
    Expr *begin = !point ? expr_int(arena, TYPE_I64, 0) : wide_sum(arena, (tile ? tile : point)->value, 0);
    bool ends_with_tile = false;
    for (guint i = 0; point && i < point->bounds->len; i++) {
        Expr *bound = point->bounds->pdata[i];
        if (tile && same_value(bound, wide_sum(arena, tile->target, tile->stride))) {
            ends_with_tile = true;
            bound = rounded_down(arena, wide_sum(arena, least_of(arena, tile->bounds), tile->stride - 1),
                                 begin, tile->stride);
        }
        g_ptr_array_add(bounds, bound);
    }
    matcher->dense->range[index] =
        (Interval){begin, point ? least_of(arena, bounds) : wide_sum(arena, begin, 1)};
    return !tile || ends_with_tile;
}

static Expr *in_row(const Matcher *matcher, Expr *expr)
{
    const Dense *dense = matcher->dense;
    const Step *point = matcher->point[INDEX_I], *tile = matcher->tile[INDEX_I];
    Expr *i = index_value(dense, INDEX_I);
    if (tile)
        expr = with_value(matcher->arena, expr, tile->target->var,
                          rounded_down(matcher->arena, i, dense->range[INDEX_I].begin, tile->stride));
    return point ? with_value(matcher->arena, expr, point->target->var, i) : expr;
}

/* A bound may name another loop's counter only inside that loop, where it is that index. */
static bool is_in_scope(const Matcher *matcher, const Step *loop)
{
    const Step *outer[] = {matcher->point[INDEX_I], matcher->tile[INDEX_I]};
    for (size_t i = 0; loop && i < G_N_ELEMENTS(outer); i++)
        if (outer[i] && !step_holds(outer[i], loop) &&
            (expr_uses(loop->value, outer[i]->target->var) ||
             expr_uses(least_of(matcher->arena, loop->bounds), outer[i]->target->var)))
            return false;
    return true;
}

static bool find_ranges(Matcher *matcher)
{
    for (int index = 0; index < INDEX_COUNT; index++)
        if (!find_range(matcher, index))
            return false;
    Interval *columns = &matcher->dense->range[INDEX_J];
    *columns = (Interval){in_row(matcher, columns->begin), in_row(matcher, columns->end)};
    return is_in_scope(matcher, matcher->point[INDEX_J]) && is_in_scope(matcher, matcher->tile[INDEX_J]);
}

const Step *read_loops(Matcher *matcher)
{
    matcher->core = deepest_loop(matcher->dense->model);
    const Step *result = find_result(matcher);
    return result && type_is_floating(result->target->type) && assign_loops(matcher, result) &&
                   find_ranges(matcher)
               ? result
               : NULL;
}
