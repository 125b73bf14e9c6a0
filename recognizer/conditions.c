/* The conditions that a concept's text may call for. concepts/concepts.h says what each means. */
#include "recognizer/match.h"

#include <string.h>

static bool is_elementwise(Match *match)
{
    FOR_ITEMS (const Effect, effect, match->nest->effects)
        if (effect_is_store(effect) && motion_of(effect->target->arg[0]).count)
            return false;
    return match->nest->root->index && match->nest->root->index->role != ROLE_CHASE;
}

static bool has_square_blocks(Match *match)
{
    Nest *nest = match->nest;
    const Term *value = match_operand(match, "C");
    int count = 0;
    FOR_ITEMS (const Term, load, nest->loads)
        count += value && array_of(nest, load) == array_of(nest, value) &&
                 term_add(&nest->terms, load->arg[0], -1, value->arg[0])->kind == TERM_CONSTANT;
    int sums = 0;
    FOR_ITEMS (const Effect, effect, nest->effects)
        sums += effect->kind == EFFECT_ADD && effect->loop == match->effects[0]->loop;
    return count >= 4 && sums >= 2 && !match->effects[0]->loop->is_unrolled;
}

static bool walks_rows_in_halves(Match *match)
{
    const Effect *first = match->effects[0];
    FOR_ITEMS (const Effect, other, match->nest->effects)
        if (other->kind == EFFECT_ADD && other->target == first->target && other->loop != first->loop &&
            other->loop->row_of && other->loop->parent == first->loop->parent && !first->loop->is_unrolled &&
            !other->loop->is_unrolled && !first->guard && !other->guard)
            return true;
    return false;
}

static bool reads_only_inputs(Nest *nest, const Term *term)
{
    g_autoptr(GPtrArray) parts = term_parts(term);
    bool reads = false;
    FOR_ITEMS (const Term, part, parts) {
        if (part->kind == TERM_AFTER || (part->kind == TERM_LOAD && is_stored(nest, part)))
            return false;
        reads |= part->kind == TERM_LOAD && part->loops;
    }
    return reads;
}

/* A solve in place starts from x[i] too, but has no other right-hand side beside it. */
static bool corrects_by_residual(Match *match)
{
    const Effect *sum = match->effects[0], *store = sum->finish;
    if (!store || !sum->carried || (store->kind != EFFECT_ADD && !term_contains(store->value, store->target)))
        return false;
    g_autoptr(GPtrArray) parts = term_parts(store->value);
    FOR_ITEMS (const Term, part, parts)
        for (int i = 0; part->kind == TERM_SUM && i < part->count; i++)
            if (reads_only_inputs(match->nest, part->arg[i]) && term_contains(part, sum->carried->after))
                return true;
    return false;
}

static bool follows_links(Match *match)
{
    const Carried *index = loop_at(match->effects[0]->loop, match->depth_of[1])->index;
    if (index->role == ROLE_CHASE)
        match_name(match, "next", index->next);
    return index->role == ROLE_CHASE;
}

/* With every counter of the inner loop at its start, the target is the same for all diagonals. */
static bool restarts_at_first_row(Match *match)
{
    const Effect *kernel = match->effects[0];
    const Term *first = kernel->target;
    g_autoptr(GPtrArray) parts = term_parts(first);
    FOR_ITEMS (const Term, part, parts) {
        const Carried *carried = part->id;
        if (part->kind != TERM_CARRIED || carried->loop != kernel->loop)
            continue;
        bool descends_to_it = carried == kernel->loop->index && !kernel->loop->ends_with;
        const Term *start = descends_to_it ? term_constant(&match->nest->terms, 0) : carried->entry;
        first = term_replace(&match->nest->terms, first, &part, &start, 1);
    }
    return !first->loops;
}

/* Else the outer loop only repeats a solve. */
static bool has_vectors_inside(Match *match)
{
    return match->depth_of[0] > 0;
}

static bool keeps_loop_order(Match *match)
{
    for (int depth = 1; depth < match->form->depth; depth++)
        if (match->depth_of[depth] < match->depth_of[depth - 1])
            return false;
    return true;
}

static bool keeps_its_factors(Match *match)
{
    const Term *left = match_operand(match, "A"), *right = match_operand(match, "B");
    return left && right && !is_stored(match->nest, left) && !is_stored(match->nest, right);
}

/* A product that also computes values has heavier concepts, or is none. */
static bool marks_with_row(Match *match)
{
    FOR_ITEMS (const Effect, effect, match->nest->effects)
        if (type_is_floating(effect->target->type))
            return false;
    const Effect *mark = match->effects[0];
    for (const Guard *guard = mark->guard; guard; guard = guard->outer)
        if (term_contains(guard->test, mark->target))
            return true;
    return false;
}

static bool stores_no_vector(Match *match)
{
    FOR_ITEMS (const Effect, effect, match->nest->effects)
        if (effect->target->loops)
            return false;
    return true;
}

const Condition *condition_named(const char *name)
{
    enum { FACTORISATION = TOLERATES_EXITS | TOLERATES_WORKSPACE | TOLERATES_DEPENDENCES };
    static const Condition conditions[] = {
        {"may_stop_on_errors", NULL, TOLERATES_EXITS, 0},
        {"is_elementwise", is_elementwise, CHECKS_EVERY_READ, 0},
        {"has_square_blocks", has_square_blocks, 0, 10},
        {"corrects_by_residual", corrects_by_residual, 0, 10},
        {"walks_rows_in_halves", walks_rows_in_halves, 0, 10},
        {"follows_links", follows_links, NEEDS_TWO_LOOPS, 5},
        {"restarts_at_first_row", restarts_at_first_row, NEEDS_TWO_LOOPS, 0},
        {"has_vectors_inside", has_vectors_inside, NEEDS_TWO_LOOPS, 0},
        {"keeps_loop_order", keeps_loop_order, 0, 0},
        {"stores_no_vector", stores_no_vector, 0, 0},
        {"marks_with_row", marks_with_row, TOLERATES_EXITS | TOLERATES_DEPENDENCES, 0},
        {"divides_by_pivots", divides_by_pivots, FACTORISATION, 0},
        {"keeps_its_factors", keeps_its_factors, FACTORISATION, 0},
        {"eliminates_left", eliminates_left, DECIDES_ALONE | FACTORISATION, 500},
        {"eliminates_right", eliminates_right, DECIDES_ALONE | FACTORISATION, 500},
        {"eliminates_in_pattern", eliminates_in_pattern, DECIDES_ALONE | FACTORISATION, 500},
        {"eliminates_with_roots", eliminates_with_roots, DECIDES_ALONE | FACTORISATION, 500},
        {"gathers_from_neighbours", gathers_from_neighbours, DECIDES_ALONE, 180},
        {"adds_into_several_places", adds_into_several_places, DECIDES_ALONE, 190},
        {"is_shift_invariant", is_shift_invariant, DECIDES_ALONE | TOLERATES_DEPENDENCES, LAST_RESORT},
        {"is_irregular", is_irregular, DECIDES_ALONE | TOLERATES_DEPENDENCES, ANY_IRREGULAR},
        {"reduces_through_index", reduces_through_index, DECIDES_ALONE, LAST_RESORT},
        {"reduces_rows", reduces_rows, DECIDES_ALONE | CHECKS_EVERY_READ, ANY_INDEPENDENT},
        {"maps_rows", maps_rows, DECIDES_ALONE | CHECKS_EVERY_READ, ANY_INDEPENDENT},
        {"reduces_grid", reduces_grid, DECIDES_ALONE | CHECKS_EVERY_READ, ANY_INDEPENDENT},
        {"maps_grid", maps_grid, DECIDES_ALONE | CHECKS_EVERY_READ, ANY_INDEPENDENT},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(conditions); i++)
        if (strcmp(conditions[i].name, name) == 0)
            return &conditions[i];
    return NULL;
}
