/* Once a kernel is found: does the rest of the loop leave it a plain instance of its concept? */
#include "recognizer/match.h"

static Obstacle obstacle_at(Span where, const char *why)
{
    return (Obstacle){why, where};
}

/* Reading a stored array is harmless only where each iteration keeps to its own elements. */
static Obstacle find_interference(Nest *nest, const Term *load)
{
    if (!is_stored(nest, load) || is_scratch(nest, load))
        return (Obstacle){0};
    const Term *array = array_of(nest, load);
    const Effect *other = NULL;
    bool is_own = false, is_apart = !is_indirect(load) && load->loops;
    FOR_ITEMS (const Effect, store, nest->effects) {
        if (!effect_is_store(store) || array_of(nest, store->target) != array)
            continue;
        other = other && other->target != load ? other : store;
        is_own |= store->target == load;
        is_apart &= !is_indirect(store->target) &&
                    motion_of(store->target->arg[0]).direct == motion_of(load->arg[0]).direct;
    }
    if (!other || (is_own && is_apart))
        return (Obstacle){0};
    return obstacle_at(load->origin->span,
                       arena_printf(nest->arena,
                                    "it reads elements of %s that other iterations may write (on line %d); a "
                                    "second array for the results would part them",
                                    array_name(nest, load), span_place(other->stmt->span).line));
}

/* The two parts of complex numbers count as one array. */
static bool share_storage(Nest *nest, const Term *a, const Term *b)
{
    return array_of(nest, a) == array_of(nest, b) ||
           (type_is_floating(a->type) && type_is_floating(b->type) && array_root(nest, a) &&
            array_root(nest, a) == array_root(nest, b));
}

/* The form itself reads the array that it writes, as a solve does. */
static bool works_in_place(const Match *match, const Term *access)
{
    Nest *form = match->form->nest;
    for (int i = 0; i < match->effect_count && !(match->form->traits & DECIDES_ALONE); i++)
        if (share_storage(match->nest, match->effects[i]->target, access) &&
            is_read(form, ((const Effect *)form->effects->pdata[i])->target))
            return true;
    return false;
}

/* Clearing what it has looked at hides nothing from a search for the greatest magnitude. */
static bool is_only_cleared(Nest *nest, const Effect *search, const Term *load)
{
    if ((search->kind != EFFECT_MAX && search->kind != EFFECT_MAX_AT) ||
        search->value->kind != TERM_MAGNITUDE)
        return false;
    FOR_ITEMS (const Effect, store, nest->effects)
        if (effect_is_store(store) && array_of(nest, store->target) == array_of(nest, load) &&
            (store->target != load || store->value != term_constant(&nest->terms, 0)))
            return false;
    return true;
}

static bool is_bound(const Match *match, const Carried *carried)
{
    for (int i = 0; i < match->pair_count; i++)
        if (match->pairs[i].user == carried->symbol && !match->effects[0]->finish)
            return true;
    return false;
}

static Obstacle check_part(Match *match, const Effect *effect, const Term *part)
{
    const Carried *carried = part->id;
    if (part->kind == TERM_LOAD && !works_in_place(match, part) &&
        !(effect->finish && part == effect->target) && !is_only_cleared(match->nest, effect, part))
        return find_interference(match->nest, part);
    if (part->kind != TERM_CARRIED || is_bound(match, carried) ||
        (carried->role != ROLE_RECURRENCE && carried->role != ROLE_ACCUMULATOR))
        return (Obstacle){0};
    /* An inner sum's own state is part of its result, and a whole number that grows by each row's length is a
     * position. */
    const Loop *place = (effect->finish ? effect->finish : effect)->loop;
    bool is_inner = loop_at(place, carried->loop->depth) != carried->loop;
    bool is_position = carried->role == ROLE_ACCUMULATOR && type_is_integer(part->type) &&
                       carried->loop != effect->loop &&
                       !(effect->carried && effect->carried->var == carried->var);
    if (is_inner || is_position)
        return (Obstacle){0};
    return obstacle_at(
        (effect->finish ? effect->finish : effect)->stmt->span,
        arena_printf(
            match->nest->arena,
            "%s carries a value from one iteration into the next; if that is not meant, set it anew in each",
            carried->var->name));
}

static GPtrArray *kernel_parts(const Effect *effect)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *parts = g_ptr_array_new();
    term_collect(effect->value, seen, parts);
    if (effect->target->kind == TERM_LOAD)
        term_collect(effect->target->arg[0], seen, parts);
    if (effect->finish)
        term_collect(effect->finish->value, seen, parts);
    for (const Guard *guard = effect->guard; guard; guard = guard->outer)
        if (guard->test != effect->decided_by)
            term_collect(guard->test, seen, parts);
    for (const Loop *loop = effect->loop; loop; loop = loop->parent)
        FOR_ITEMS (const Term, test, loop->tests)
            term_collect(test, seen, parts);
    return parts;
}

/* Sums that several iterations add to have no meaning until the loop ends. */
static Obstacle check_target(Match *match, const Effect *effect)
{
    Nest *nest = match->nest;
    const Term *target = effect->target;
    if (!effect_is_store(effect) || effect->decided_by || works_in_place(match, target))
        return (Obstacle){0};
    bool is_scattered = is_indirect(target) && target->loops >> effect->loop->depth;
    bool is_shared = effect->kind == EFFECT_ADD && !(reach_of(nest, target) & 1U);
    FOR_ITEMS (const Term, load, nest->loads)
        if ((is_scattered || is_shared) && array_of(nest, load) == array_of(nest, target) &&
            (load->loops || load == target))
            return obstacle_at(
                load->origin->span,
                arena_printf(nest->arena,
                             "it reads %s while it %s into it; a later loop could read the finished values",
                             array_name(nest, load), is_scattered ? "scatters" : "adds"));
    return (Obstacle){0};
}

static Obstacle check_effect(Match *match, const Effect *effect)
{
    g_autoptr(GPtrArray) parts = kernel_parts(effect);
    FOR_ITEMS (const Term, part, parts) {
        Obstacle obstacle = check_part(match, effect, part);
        if (obstacle.why)
            return obstacle;
    }
    return check_target(match, effect);
}

static Obstacle check_range(Nest *nest)
{
    FOR_ITEMS (const Term, test, nest->root->tests) {
        g_autoptr(GPtrArray) parts = term_parts(test);
        FOR_ITEMS (const Term, part, parts)
            if (part->kind == TERM_LOAD && part->loops && is_stored(nest, part))
                return obstacle_at(part->origin->span,
                                   arena_printf(nest->arena, "it writes %s, which also decides when it ends",
                                                array_name(nest, part)));
    }
    return (Obstacle){0};
}

Obstacle find_obstacle(Match *match)
{
    Nest *nest = match->nest;
    unsigned traits = match->form->traits;
    FOR_ITEMS (const Disturbance, disturbance, nest->disturbances)
        if (!disturbance->is_exit_or_call ||
            !(traits & (disturbance->is_conditional ? TOLERATES_EXITS : TOLERATES_WORKSPACE)))
            return obstacle_at(disturbance->stmt->span, disturbance->what);
    Obstacle obstacle = traits & TOLERATES_WORKSPACE ? (Obstacle){0} : check_range(nest);
    for (int i = 0; i < match->effect_count && !obstacle.why && !(traits & TOLERATES_DEPENDENCES); i++)
        obstacle = check_effect(match, match->effects[i]);
    FOR_ITEMS (const Term, load, nest->loads)
        if (!obstacle.why && traits & CHECKS_EVERY_READ && load->loops)
            obstacle = find_interference(nest, load);
    return obstacle;
}
