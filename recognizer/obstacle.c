/* Once a kernel is found: does the rest of the loop leave it a plain instance of its concept? */
#include "recognizer/match.h"
#include "recognizer/normalise.h"

static Obstacle obstacle_at(Span where, const char *why)
{
    return (Obstacle){why, where};
}

static bool is_private(const Nest *nest, const Term *array)
{
    return array->count && array->arg[0]->kind == TERM_ADDRESS && !array->arg[0]->value &&
           is_local_to(array->arg[0]->id, nest->root->stmt);
}

/* Reading a stored array is harmless only where each iteration keeps to its own elements. */
Obstacle find_interference(Nest *nest, const Term *load)
{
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
    if (!other || (is_own && is_apart) || is_private(nest, array))
        return (Obstacle){0};
    return obstacle_at(load->origin->span,
                       arena_printf(nest->arena,
                                    "it reads elements of %s that other iterations may write (on line %d)",
                                    array_name(load), span_place(other->stmt->span).line));
}

/* The form itself reads the array that it writes, as a solve does. */
static bool works_in_place(const Match *match, const Term *access)
{
    Nest *form = match->form->nest;
    for (guint i = 0; i < form->effects->len; i++) {
        const Effect *pattern = form->effects->pdata[i];
        if (array_of(match->nest, match->effects[i]->target) != array_of(match->nest, access))
            continue;
        FOR_ITEMS (const Term, load, form->loads)
            if (array_of(form, load) == array_of(form, pattern->target))
                return true;
    }
    return false;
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
        !(effect->finish && part == effect->target))
        return find_interference(match->nest, part);
    if (part->kind != TERM_CARRIED || is_bound(match, carried) ||
        (carried->role != ROLE_RECURRENCE && carried->role != ROLE_ACCUMULATOR))
        return (Obstacle){0};
    /* An inner sum's own state is part of its result, and a whole number that grows by each row's length is a
     * position. */
    bool is_inner = effect->finish && carried->loop->depth > effect->finish->loop->depth;
    bool is_position = carried->role == ROLE_ACCUMULATOR && type_is_integer(part->type) &&
                       carried->loop != effect->loop &&
                       !(effect->carried && effect->carried->var == carried->var);
    if (is_inner || is_position)
        return (Obstacle){0};
    return obstacle_at((effect->finish ? effect->finish : effect)->stmt->span,
                       arena_printf(match->nest->arena, "%s carries a value from one iteration into the next",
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

/* Sums that are scattered have no meaning until the loop ends. */
static Obstacle check_target(Match *match, const Effect *effect)
{
    Nest *nest = match->nest;
    if (!effect_is_store(effect) || !is_indirect(effect->target) ||
        effect->target->loops >> effect->loop->depth == 0 || works_in_place(match, effect->target))
        return (Obstacle){0};
    FOR_ITEMS (const Term, load, nest->loads)
        if (array_of(nest, load) == array_of(nest, effect->target))
            return obstacle_at(
                load->origin->span,
                arena_printf(nest->arena, "it reads %s while it scatters into it", array_name(load)));
    return (Obstacle){0};
}

Obstacle find_obstacle(Match *match)
{
    unsigned tolerates = match->form->tolerates;
    FOR_ITEMS (const Disturbance, disturbance, match->nest->disturbances)
        if (!disturbance->is_exit_or_call ||
            !(tolerates & (disturbance->is_conditional ? TOLERATES_EXITS : TOLERATES_WORKSPACE)))
            return obstacle_at(disturbance->stmt->span, disturbance->what);
    Obstacle obstacle = {0};
    for (guint i = 0; i < match->form->nest->effects->len && !(tolerates & TOLERATES_WORKSPACE) &&
                      !match->form->is_decided_by_condition;
         i++) {
        g_autoptr(GPtrArray) parts = kernel_parts(match->effects[i]);
        FOR_ITEMS (const Term, part, parts)
            if (!obstacle.why)
                obstacle = check_part(match, match->effects[i], part);
        if (!obstacle.why)
            obstacle = check_target(match, match->effects[i]);
    }
    return obstacle;
}
