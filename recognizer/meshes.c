/* Loops over cells, edges, elements or particles. They compute anything, under any number of inner loops, so
   only the way in which they reach their arrays tells them. */
#include "recognizer/match.h"

/* `index` itself if it is read from a table; if an inner loop searches for it, the table that starts the
 * search. */
static const Term *table_behind(const Term *index)
{
    const Carried *carried = index->kind == TERM_AFTER ? index->id : NULL;
    g_autoptr(GPtrArray) parts = term_parts(carried && !carried->loop->is_counted ? carried->entry : index);
    FOR_ITEMS (const Term, part, parts)
        if (part->kind == TERM_LOAD && part->loops &&
            (part == index || (carried && !carried->loop->is_counted)))
            return part;
    return NULL;
}

/* The pointer through which a record names one of its ends or corners, as in `edge[i].from->x`; or null. */
static const Term *corner_of(const Nest *nest, const Term *access)
{
    const Term *address = access->arg[0];
    const Term *pointer = address->kind == TERM_SUM && address->count == 1 ? address->arg[0] : address;
    if (!access->id || pointer->kind != TERM_LOAD || pointer->type != TYPE_PTR || !pointer->id ||
        pointer->is_link)
        return NULL;
    FOR_ITEMS (const Loop, loop, nest->loops)
        if (loop->parent && pointer->loops >> loop->depth & 1U && !loop->is_short && !loop->row_of)
            return NULL;
    return pointer->loops & 1U ? pointer : NULL;
}

static bool are_one_field(Nest *nest, const Term *a, const Term *b)
{
    return array_of(nest, a) == array_of(nest, b) ||
           (a->id == b->id && corner_of(nest, a) && corner_of(nest, b));
}

/* The index of its subscript that changes fastest, among those that the loops `deciders` reach; or null. */
static const Term *index_of(Nest *nest, const Term *access, LoopSet deciders)
{
    if (access->kind != TERM_LOAD || !type_is_floating(access->type) || is_scratch(nest, access))
        return NULL;
    Motion motion = motion_of(access->arg[0]);
    const Term *deepest = NULL;
    for (int i = 0; i < motion.count; i++) {
        const Term *part = table_behind(motion.indirect[i]);
        if (part && reach_of(nest, part) & deciders && (!deepest || part->loops > deepest->loops))
            deepest = part;
    }
    return deepest ? deepest : corner_of(nest, access);
}

/* An index that does not change with the outermost loop would make that a loop over time. */
static const Term *picked_by(Nest *nest, const Term *access)
{
    return index_of(nest, access, 1U);
}

/* What the value of `effect` is made of, also by way of local arrays. */
static GPtrArray *sources_of(Nest *nest, const Effect *effect)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *parts = g_ptr_array_new();
    term_collect(effect->value, seen, parts);
    for (guint i = 0; i < parts->len; i++) {
        const Term *part = parts->pdata[i];
        if (!is_scratch(nest, part))
            continue;
        FOR_ITEMS (const Effect, store, nest->effects)
            if (effect_is_store(store) && array_of(nest, store->target) == array_of(nest, part))
                term_collect(store->value, seen, parts);
    }
    return parts;
}

static const Term *first_table(const Term *index)
{
    const Term *further = index ? innermost_index(index) : NULL;
    return further ? further : index;
}

/* Whether the loop reads the array of `access` through another index too, and not just in an unrolled copy.
 */
static bool has_other_neighbour(Nest *nest, const Effect *effect, const GPtrArray *sources,
                                const Term *access)
{
    const Term *index = first_table(picked_by(nest, access));
    FOR_ITEMS (const Term, load, nest->loads) {
        const Term *other = are_one_field(nest, load, access) ? first_table(index_of(nest, load, ~0U)) : NULL;
        if (other && other != index &&
            (list_has(sources, load) || !are_unrolled_copies(nest, effect->loop, index, other)))
            return true;
    }
    return false;
}

static bool gathers(Match *match, const Effect *effect)
{
    Nest *nest = match->nest;
    g_autoptr(GPtrArray) sources = sources_of(nest, effect);
    FOR_ITEMS (const Term, source, sources) {
        const Term *index = picked_by(nest, source);
        if (!index)
            continue;
        bool is_combined = effect->kind == EFFECT_ADD || index->loops >> effect->loop->depth > 1;
        bool sums_over_list = is_combined && index->loops & ~1U & ~effect->target->loops;
        if (sums_over_list || has_other_neighbour(nest, effect, sources, source)) {
            match_take(match, effect);
            match_name(match, "out", effect->target);
            match_name(match, "x", source);
            match_name(match, "neighbour", index);
            return true;
        }
    }
    return false;
}

static bool is_real_result(Nest *nest, const Effect *effect)
{
    return effect->target->kind == TERM_LOAD && type_is_floating(effect->target->type) &&
           effect->kind <= EFFECT_ADD && !is_scratch(nest, effect->target);
}

bool gathers_from_neighbours(Match *match)
{
    Nest *nest = match->nest;
    FOR_ITEMS (const Effect, effect, nest->effects) {
        const Term *index = picked_by(nest, effect->target);
        if (index && index->loops > 1U)
            return false;
    }
    FOR_ITEMS (const Effect, effect, nest->effects)
        if (is_real_result(nest, effect) && reach_of(nest, effect->target) & 1U &&
            (effect->kind == EFFECT_SET || effect->loop->depth > 0 || !is_indirect(effect->target)) &&
            gathers(match, effect))
            return true;
    return false;
}

/* Two places of one array that are neither parts of one element nor steps of an unrolled loop. */
static bool are_two_places(Nest *nest, const Effect *a, const Effect *b, const Term *index)
{
    if (b->kind != EFFECT_ADD || !are_one_field(nest, a->target, b->target) ||
        b->loop->depth != a->loop->depth)
        return false;
    const Term *gap = term_add(&nest->terms, a->target->arg[0], -1, b->target->arg[0]);
    if (gap->kind == TERM_CONSTANT) {
        const Term *address = a->target->arg[0];
        for (int i = 0; address->kind == TERM_SUM && i < address->count; i++)
            if (term_contains(address->arg[i], index) && address->arg[i]->kind != TERM_PRODUCT)
                return address->factor[i] > 1 && gap->value >= address->factor[i];
        return false;
    }
    return gap->loops && picked_by(nest, b->target) &&
           !(are_unrolled_copies(nest, a->loop, a->target, b->target) && a->value != b->value &&
             are_unrolled_copies(nest, a->loop, a->value, b->value));
}

static bool scatters(Nest *nest, const Effect *effect, const Term *index)
{
    if (index->loops > 1U)
        return true;
    int windows = 0; /* inner loops that sweep the places around the one that was picked */
    for (const Loop *loop = effect->loop; loop->parent; loop = loop->parent)
        windows += effect->target->loops >> loop->depth & 1U && loop->index && loop->index->entry->loops &&
                   loop->row_of;
    FOR_ITEMS (const Effect, other, nest->effects)
        if (other != effect && effect_is_store(other) && are_two_places(nest, effect, other, index))
            return true;
    return windows >= 2;
}

bool adds_into_several_places(Match *match)
{
    Nest *nest = match->nest;
    FOR_ITEMS (const Effect, effect, nest->effects) {
        const Term *index = effect->kind == EFFECT_ADD ? picked_by(nest, effect->target) : NULL;
        if (index && effect->value->kind != TERM_CONSTANT && scatters(nest, effect, index)) {
            match_take(match, effect);
            match_name(match, "out", effect->target);
            match_name(match, "place", index);
            return true;
        }
    }
    return false;
}
