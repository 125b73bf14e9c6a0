/* The concepts that take what no other names. Each is told by the shape of its nest alone. */
#include "recognizer/match.h"

static bool moves_with_own_loop(const Effect *effect)
{
    return effect->target->loops >> effect->loop->depth;
}

/* The first element that `term` picks through an index of `loop`, or null. */
static const Term *gathered_in(const Term *term, const Loop *loop)
{
    g_autoptr(GPtrArray) parts = term_parts(term);
    FOR_ITEMS (const Term, part, parts)
        if (part->kind == TERM_LOAD && part->loops >> loop->depth && innermost_index(part))
            return part;
    return NULL;
}

static bool reads_through_index(const Nest *nest)
{
    FOR_ITEMS (const Term, load, nest->loads)
        if (load->loops && innermost_index(load))
            return true;
    return false;
}

/* Also an index that stands still in the innermost loop, and picks a block for it. */
static bool reads_picked_blocks(const Nest *nest)
{
    FOR_ITEMS (const Term, load, nest->loads)
        if (motion_of(load->arg[0]).count)
            return true;
    return false;
}

static bool has_fixed_count(const Loop *loop)
{
    return loop->is_counted && !(loop->length && loop->length->loops >> loop->depth);
}

static bool take(Match *match, const Effect *kernel, const char *role)
{
    if (kernel) {
        match_take(match, kernel);
        match_name(match, role, kernel->target);
    }
    return kernel != NULL;
}

bool is_irregular(Match *match)
{
    const Effect *kernel = NULL;
    bool stores = false, is_indexed = reads_through_index(match->nest);
    FOR_ITEMS (const Effect, effect, match->nest->effects) {
        if (effect->loop->depth > 1)
            return false;
        if (effect_is_store(effect) && type_is_floating(effect->target->type)) {
            stores |= (effect->target->loops & 1U) || effect->loop->row_of;
            is_indexed |= innermost_index(effect->target) != NULL ||
                          (effect->loop->parent && effect->loop->is_short && !match->nest->root->is_short &&
                           (motion_of(effect->target->arg[0]).count || reads_picked_blocks(match->nest)));
            kernel = effect;
        }
    }
    return has_fixed_count(match->nest->root) && stores && is_indexed && take(match, kernel, "x");
}

bool is_shift_invariant(Match *match)
{
    enum { DEEPEST = 3 };
    Nest *nest = match->nest;
    const Effect *shifted = NULL;
    FOR_ITEMS (const Loop, loop, nest->loops)
        if (!loop->is_counted || loop->row_of || loop->index->step != term_constant(&nest->terms, 1))
            return false;
    if (nest->loops->len > DEEPEST || reads_through_index(nest))
        return false;
    FOR_ITEMS (const Effect, effect, nest->effects) {
        if (!effect_is_store(effect) || !type_is_floating(effect->target->type) ||
            innermost_index(effect->target) || effect->loop->depth + 1 != (int)nest->loops->len)
            return false;
        FOR_ITEMS (const Term, load, nest->loads)
            if (load != effect->target && load->loops >> MAX(effect->loop->depth, 0) &&
                array_of(nest, load) == array_of(nest, effect->target))
                shifted = effect;
    }
    return take(match, shifted, "x");
}

bool reduces_through_index(Match *match)
{
    const Nest *nest = match->nest;
    if (nest->loops->len > 1 || !has_fixed_count(nest->root))
        return false;
    FOR_ITEMS (const Effect, effect, nest->effects)
        if (moves_with_own_loop(effect))
            return false;
    FOR_ITEMS (const Effect, effect, nest->effects) {
        const Term *element = effect->kind == EFFECT_SET ? NULL : gathered_in(effect->value, nest->root);
        if (!element || !type_is_floating(element->type))
            continue;
        take(match, effect, "s");
        match_name(match, "x", element);
        match_name(match, "ix", innermost_index(element));
        return true;
    }
    return false;
}

/* Every inner loop walks a row of the outermost, and every store keeps to that row. */
static bool keeps_to_rows(Nest *nest)
{
    FOR_ITEMS (const Loop, loop, nest->loops)
        if (loop->parent ? loop->depth > 1 || !loop->row_of || !loop->index : !has_fixed_count(loop))
            return false;
    FOR_ITEMS (const Effect, effect, nest->effects)
        if (effect_is_store(effect) && effect->target->loops &&
            (is_indirect(effect->target) || !(reach_of(nest, effect->target) & 1U)))
            return false;
    return true;
}

/* Whole numbers count only where they are gathered: a graph's labels are, a pattern's bookkeeping is not. */
static bool computes_on_entries(const Effect *effect)
{
    return effect->loop->parent && effect->value->loops &&
           (type_is_floating(effect->target->type) ||
            (!moves_with_own_loop(effect) && gathered_in(effect->value, effect->loop)));
}

static const Effect *work_on_rows(Nest *nest, bool on_each_entry)
{
    const Effect *kernel = NULL;
    FOR_ITEMS (const Effect, effect, nest->effects)
        if (!kernel && computes_on_entries(effect) && moves_with_own_loop(effect) == on_each_entry)
            kernel = effect;
    return kernel && keeps_to_rows(nest) ? kernel : NULL;
}

bool maps_rows(Match *match)
{
    return take(match, work_on_rows(match->nest, true), "x");
}

bool reduces_rows(Match *match)
{
    return take(match, work_on_rows(match->nest, false), "s");
}

static const Term *first_load_like(Nest *nest, const Term *load)
{
    FOR_ITEMS (const Term, other, nest->loads)
        if (array_of(nest, other) == array_of(nest, load))
            return other;
    return load;
}

static bool reads_next_rows(Nest *nest)
{
    Terms *terms = &nest->terms;
    const Term *row = nest->root->index->head;
    FOR_ITEMS (const Term, load, nest->loads) {
        const Term *first = first_load_like(nest, load);
        if (term_add(terms, load->arg[0], -1, first->arg[0])->loops & 1U)
            return true;
        for (int distance = 1; distance <= 2; distance++) {
            const Term *next = term_add(terms, row, 1, term_constant(terms, distance));
            const Term *shifted = term_replace(terms, load, &row, &next, 1);
            if (shifted != load && list_has(nest->loads, shifted))
                return true;
        }
    }
    return false;
}

/* As all pairs and a convolution do. */
static bool reads_one_vector_for_all_rows(const Nest *nest)
{
    FOR_ITEMS (const Term, load, nest->loads)
        if (load->loops && !(motion_of(load->arg[0]).direct & 1U))
            return true;
    return false;
}

/* A few long vectors are better shared out one by one, so something must show that the rows are many. */
static bool has_many_rows(Nest *nest, const Effect *kernel)
{
    const Term *count = nest->root->length, *length = kernel->loop->length;
    if (!count || nest->root->is_short)
        return false;
    return kernel->loop->is_short || count->kind == TERM_CONSTANT ||
           (length && term_skeleton(&nest->terms, count) == term_skeleton(&nest->terms, length)) ||
           (!moves_with_own_loop(kernel) && reads_one_vector_for_all_rows(nest)) || reads_next_rows(nest);
}

/* A sum over all rows would make each wait for the last. */
static bool keeps_to_cells(const Effect *effect)
{
    if (effect->target->kind != TERM_LOAD) {
        const Carried *outermost = effect->carried;
        while (outermost->outer)
            outermost = outermost->outer;
        return effect->kind != EFFECT_ADD || outermost->role != ROLE_ACCUMULATOR;
    }
    Motion motion = motion_of(effect->target->arg[0]);
    LoopSet around = (2U << effect->loop->depth) - 1;
    return !motion.count && (effect->kind == EFFECT_SET ? motion.direct == around : motion.direct & 1U);
}

static const Effect *work_on_grid(Nest *nest, bool on_each_cell)
{
    const Effect *kernel = NULL;
    FOR_ITEMS (const Loop, loop, nest->loops)
        if (!has_fixed_count(loop) || loop->row_of || loop->has_clipped_end)
            return NULL;
    bool stores = false;
    FOR_ITEMS (const Effect, effect, nest->effects) {
        if (!keeps_to_cells(effect))
            return NULL;
        stores |= effect_is_store(effect);
        if (effect->loop->parent && type_is_floating(effect->target->type) &&
            moves_with_own_loop(effect) == on_each_cell)
            kernel = effect;
    }
    return kernel && stores && has_many_rows(nest, kernel) && !reads_picked_blocks(nest) ? kernel : NULL;
}

bool maps_grid(Match *match)
{
    return take(match, work_on_grid(match->nest, true), "x");
}

bool reduces_grid(Match *match)
{
    return take(match, work_on_grid(match->nest, false), "s");
}
