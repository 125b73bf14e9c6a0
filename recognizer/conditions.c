/* The conditions that a concept's text may call for. concepts/concepts.h says what each means. */
#include "recognizer/match.h"

#include <string.h>

static bool has_part(const Term *term, TermKind kind, const char *name)
{
    g_autoptr(GPtrArray) parts = term_parts(term);
    FOR_ITEMS (const Term, part, parts)
        if (part->kind == kind && part->loops && (!name || strcmp(part->id, name) == 0))
            return true;
    return false;
}

static bool stores_with(const Nest *nest, TermKind kind, const char *name)
{
    FOR_ITEMS (const Effect, effect, nest->effects)
        if (effect_is_store(effect) && has_part(effect->value, kind, name))
            return true;
    return false;
}

static bool is_elementwise(Match *match)
{
    FOR_ITEMS (const Effect, effect, match->nest->effects)
        if (effect_is_store(effect) && motion_of(effect->target->arg[0]).count)
            return false;
    FOR_ITEMS (const Term, load, match->nest->loads)
        if (load->loops && find_interference(match->nest, load).why)
            return false;
    return match->nest->root->index->role != ROLE_CHASE;
}

static bool has_square_blocks(Match *match)
{
    Nest *nest = match->nest;
    const Term *value = match_operand(match, "C");
    int count = 0;
    FOR_ITEMS (const Term, load, nest->loads)
        count += array_of(nest, load) == array_of(nest, value) &&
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

/* A solve in place starts from x[i] too, but has no other right-hand side beside it. */
static bool corrects_by_residual(Match *match)
{
    const Effect *sum = match->effects[0], *store = sum->finish;
    if (!store || (store->kind != EFFECT_ADD && !term_contains(store->value, store->target)))
        return false;
    g_autoptr(GPtrArray) parts = term_parts(store->value);
    FOR_ITEMS (const Term, part, parts)
        for (int i = 0;
             part->kind == TERM_SUM && term_factor_of(part, sum->carried->after) && i < part->count; i++)
            if (part->arg[i]->kind == TERM_LOAD && part->arg[i]->loops &&
                !is_stored(match->nest, part->arg[i]))
                return true;
    return false;
}

static bool are_partners(Nest *nest, const Effect *a, const Effect *b)
{
    return a->kind == EFFECT_ADD && b->kind == EFFECT_ADD && a->loop == b->loop && a->target != b->target &&
           array_of(nest, a->target) == array_of(nest, b->target) &&
           term_add(&nest->terms, a->value, 1, b->value)->kind == TERM_CONSTANT &&
           a->value->kind != TERM_CONSTANT && !list_has(nest->loads, a->target) &&
           !list_has(nest->loads, b->target);
}

/* The root must pick one partner's cell, or it is only a loop over time. */
static bool adds_to_both_partners(Match *match)
{
    FOR_ITEMS (const Effect, a, match->nest->effects) {
        Motion motion = effect_is_store(a) ? motion_of(a->target->arg[0]) : (Motion){0};
        FOR_ITEMS (const Effect, b, match->nest->effects) {
            if (motion.direct & 1U && a->loop->depth > 0 && effect_is_store(b) &&
                motion_of(b->target->arg[0]).count && are_partners(match->nest, a, b)) {
                match->effects[0] = a;
                return true;
            }
        }
    }
    return false;
}

static bool divides_by_pivots(Match *match)
{
    return stores_with(match->nest, TERM_RECIPROCAL, NULL) && !stores_with(match->nest, TERM_APPLY, "sqrt");
}

static bool keeps_its_factors(Match *match)
{
    return !is_stored(match->nest, match_operand(match, "A")) &&
           !is_stored(match->nest, match_operand(match, "B"));
}

typedef enum { NO_ELIMINATION, LEFT_LOOKING, INCOMPLETE, RIGHT_LOOKING } Elimination;

/* The entry of the pivot's row or column that an update multiplies. */
static const Term *walked_entry(const Effect *update)
{
    const Term *product = update->value->kind == TERM_SUM ? update->value->arg[0] : update->value;
    if (update->kind != EFFECT_ADD || product->kind != TERM_PRODUCT || !type_is_floating(product->type))
        return NULL;
    for (int i = 0; i < product->count; i++)
        if (product->arg[i]->kind == TERM_LOAD && product->arg[i]->loops >> update->loop->depth &&
            !is_indirect(product->arg[i]))
            return product->arg[i];
    return NULL;
}

/* The target is found through a table of positions that the nest fills itself. */
static bool uses_position_map(Nest *nest, const Effect *update)
{
    g_autoptr(GPtrArray) parts = term_parts(update->target->arg[0]);
    FOR_ITEMS (const Term, part, parts)
        if (part->kind == TERM_LOAD && part->loops >> update->loop->depth && is_indirect(part) &&
            is_stored(nest, part))
            return true;
    return false;
}

static bool changes_structure(const Nest *nest, const Loop *within)
{
    FOR_ITEMS (const Effect, effect, nest->effects)
        if (effect_is_store(effect) && effect->target->id && !type_is_floating(effect->target->type) &&
            loop_at(effect->loop, within->depth) == within)
            return true;
    return false;
}

/* An up-looking Cholesky or LDL step appends to every column that it uses, through that column's cursor. */
static bool appends_to_columns(const Nest *nest, const Loop *middle)
{
    FOR_ITEMS (const Effect, effect, nest->effects)
        if (effect->loop == middle && effect_is_store(effect) && effect->kind == EFFECT_ADD &&
            effect->value->kind == TERM_CONSTANT && is_indirect(effect->target))
            return true;
    return false;
}

static Elimination elimination_by(Nest *nest, const Effect *update)
{
    const Term *entry = update->loop->depth >= 2 && effect_is_store(update) ? walked_entry(update) : NULL;
    if (!entry || !is_stored(nest, entry))
        return NO_ELIMINATION;
    const Loop *middle = update->loop->parent;
    bool walks_earlier_rows = (entry->loops | update->loop->row_of) >> middle->depth & 1U;
    bool is_entry = array_of(nest, update->target) == array_of(nest, entry) ||
                    (entry->id && entry->id == update->target->id);
    bool is_sparse = update->loop->row_of || entry->id;
    if (is_entry && is_sparse && (!walks_earlier_rows || !is_indirect(update->target)))
        return changes_structure(nest, middle) ? RIGHT_LOOKING : INCOMPLETE;
    if (!walks_earlier_rows || !is_indirect(update->target) || appends_to_columns(nest, middle))
        return NO_ELIMINATION;
    return uses_position_map(nest, update) ? INCOMPLETE : LEFT_LOOKING;
}

static bool eliminates(Match *match, Elimination wanted)
{
    FOR_ITEMS (const Effect, effect, match->nest->effects) {
        Elimination found = elimination_by(match->nest, effect);
        if (found != NO_ELIMINATION) {
            match->effects[0] = effect;
            return found == wanted && divides_by_pivots(match);
        }
    }
    return false;
}

static bool eliminates_left(Match *match)
{
    return eliminates(match, LEFT_LOOKING);
}

static bool eliminates_right(Match *match)
{
    return eliminates(match, RIGHT_LOOKING);
}

static bool eliminates_in_pattern(Match *match)
{
    return eliminates(match, INCOMPLETE);
}

static bool is_irregular(Match *match)
{
    bool stores = false, is_indexed = false;
    FOR_ITEMS (const Effect, effect, match->nest->effects) {
        if (effect->loop->depth > 1)
            return false;
        if (effect_is_store(effect) && type_is_floating(effect->target->type)) {
            stores |= (effect->target->loops & 1U) || effect->loop->row_of;
            is_indexed |= is_indirect(effect->target);
            match->effects[0] = effect;
        }
    }
    FOR_ITEMS (const Term, load, match->nest->loads)
        is_indexed |= load->loops && is_indirect(load);
    return stores && is_indexed;
}

const Condition *condition_named(const char *name)
{
    enum { FACTORISATION = TOLERATES_EXITS | TOLERATES_WORKSPACE };
    static const Condition conditions[] = {
        {"may_stop_on_errors", NULL, false, TOLERATES_EXITS, 0},
        {"is_elementwise", is_elementwise, false, 0, 0},
        {"has_square_blocks", has_square_blocks, false, 0, 10},
        {"corrects_by_residual", corrects_by_residual, false, 0, 10},
        {"walks_rows_in_halves", walks_rows_in_halves, false, 0, 10},
        {"adds_to_both_partners", adds_to_both_partners, true, 0, 0},
        {"divides_by_pivots", divides_by_pivots, false, FACTORISATION, 0},
        {"keeps_its_factors", keeps_its_factors, false, FACTORISATION, 0},
        {"eliminates_left", eliminates_left, true, FACTORISATION, 100},
        {"eliminates_right", eliminates_right, true, FACTORISATION, 100},
        {"eliminates_in_pattern", eliminates_in_pattern, true, FACTORISATION, 100},
        {"is_irregular", is_irregular, true, 0, -1000},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(conditions); i++)
        if (strcmp(conditions[i].name, name) == 0)
            return &conditions[i];
    return NULL;
}
