/* Searches for a mapping of a form's loops and effects onto a nest's. */
#include "recognizer/match.h"

#include <string.h>

/* A store that only hands a sum on, through any finish, adds nothing to the effect that makes the sum. */
static bool is_plain_finish(const Effect *effect)
{
    return is_hole(effect->value, "finish");
}

void weigh_form(Form *form)
{
    Nest *nest = form->nest;
    for (guint i = nest->effects->len; i-- > 0;)
        if (is_plain_finish(nest->effects->pdata[i]))
            g_ptr_array_remove_index(nest->effects, i);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL), arrays = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    FOR_ITEMS (const Effect, effect, nest->effects) {
        form->depth = MAX(form->depth, effect->loop->depth + 1);
        form->weight += effect->kind >= EFFECT_MAX_AT ? 5 : effect->value->kind == TERM_CONSTANT ? 3 : 1;
        form->weight += effect->guard && !effect->decided_by ? 5 : 0;
        term_collect(effect->target, seen, parts);
        term_collect(effect->value, seen, parts);
    }
    FOR_ITEMS (const Term, part, parts)
        if (part->kind == TERM_LOAD && part->loops)
            form->weight += (is_indirect(part) ? 14 : 10) +
                            (g_hash_table_add(arrays, (void *)array_of(nest, part)) ? 0 : 3);
    FOR_ITEMS (const Loop, loop, nest->loops)
        form->weight += loop->index && loop->index->role == ROLE_CHASE ? 5 : 0;
    form->weight = form->traits & DECIDES_ALONE ? 0 : form->weight + 100 * form->depth;
    FOR_ITEMS (const Condition, condition, form->conditions)
        form->weight += condition->weight;
}

static bool has_free_range(const Loop *loop)
{
    FOR_ITEMS (const Term, test, loop->tests)
        for (int i = 0; i < test->count; i++)
            if (is_hole(test->arg[i], "any"))
                return true;
    return false;
}

static bool range_fits(const Match *match, const Loop *pattern, const Loop *user)
{
    if (!user->index || !pattern->index)
        return false;
    if (pattern->index->role == ROLE_CHASE && user->index->role != ROLE_CHASE)
        return false;
    LoopSet wanted = mapped_loops(match, pattern->row_of), found = user->row_of & mapped_loops(match, ~0U);
    return has_free_range(pattern) || (wanted ? !(wanted & ~found) : !found);
}

/* The outer loops that pick a stretch for `loop`: they move both its ends, or step by its length. */
static LoopSet tiled_by(const Loop *loop)
{
    LoopSet tiles = loop->starts_with & loop->ends_with;
    for (const Loop *outer = loop->parent; outer; outer = outer->parent) {
        const Term *step = outer->index ? outer->index->step : NULL;
        FOR_ITEMS (const Term, test, loop->tests)
            if (step && (outer->is_unrolled || step->kind != TERM_CONSTANT) && term_contains(test, step))
                tiles |= 1U << outer->depth;
    }
    return tiles;
}

/* Every loop around the user's effect stands for one of the form's, or only picks a tile for one that does.
 */
static bool loops_fit(const Match *match, const Effect *pattern, const Effect *user)
{
    LoopSet mapped = mapped_loops(match, (2U << pattern->loop->depth) - 1), tiles = 0;
    if (g_bit_storage(mapped) != (guint)user->loop->depth + 1)
        return false;
    for (const Loop *loop = pattern->loop; loop; loop = loop->parent)
        if (!range_fits(match, loop, loop_at(user->loop, match->depth_of[loop->depth])))
            return false;
    for (const Loop *loop = user->loop; loop; loop = loop->parent) {
        if (!((mapped | tiles) >> loop->depth & 1U))
            return false;
        tiles |= match->form->depth > 1 ? tiled_by(loop) : 0;
    }
    return true;
}

static bool conditions_hold(Match *match)
{
    FOR_ITEMS (const Condition, condition, match->form->conditions)
        if (condition->holds && !condition->holds(match))
            return false;
    return true;
}

typedef struct {
    Match match;
    Match *best;
    Obstacle *obstacle;
    Fit fit;
    bool is_deeper; /* the nest has inner loops, and the form none */
} Search;

/* Returns true to end the search, once a match has no obstacle. */
static bool accept(Search *search)
{
    Match match = search->match;
    search->fit = MAX(search->fit, match.form->traits & DECIDES_ALONE ? FIT_NONE : FIT_AS_PART);
    if (search->is_deeper || !conditions_hold(&match))
        return search->is_deeper;
    Obstacle obstacle = find_obstacle(&match);
    if (search->fit != FIT_WHOLE || !obstacle.why) {
        *search->best = match;
        *search->obstacle = obstacle;
    }
    search->fit = FIT_WHOLE;
    return !obstacle.why || match.nest->disturbances->len > 0;
}

/* They lie in the two arms of a test that no loop changes, so that no run of the nest does both. */
static bool exclude_each_other(Nest *nest, const Effect *a, const Effect *b)
{
    for (const Guard *first = a->guard; first; first = first->outer)
        for (const Guard *second = b->guard; second && !first->test->loops; second = second->outer)
            if (second->test == term_not(&nest->terms, first->test))
                return true;
    return false;
}

static bool match_effects(Search *search, guint next)
{
    Match *match = &search->match;
    const GPtrArray *patterns = match->form->nest->effects;
    match->effect_count = (int)next;
    if (next == patterns->len)
        return accept(search);
    int before = match->pair_count;
    FOR_ITEMS (const Effect, user, match->nest->effects) {
        bool is_taken = false;
        for (guint i = 0; i < next; i++)
            is_taken |= match->effects[i] == user || exclude_each_other(match->nest, match->effects[i], user);
        match->pair_count = before;
        match->effects[next] = user;
        if (!is_taken && loops_fit(match, patterns->pdata[next], user) &&
            unify_effect(match, patterns->pdata[next], user) && match_effects(search, next + 1))
            return true;
    }
    return false;
}

/* Loops may come in any order, and each may have one more around it for its tiles. */
static bool map_loops(Search *search, int next, LoopSet used, int available)
{
    if (next == search->match.form->depth) {
        search->match.pair_count = 0;
        return match_effects(search, 0);
    }
    for (int depth = 0; depth < available; depth++) {
        search->match.depth_of[next] = depth;
        if (!(used >> depth & 1U) && map_loops(search, next + 1, used | 1U << depth, available))
            return true;
    }
    return false;
}

Fit match_form(const Form *form, Nest *nest, Match *match, Obstacle *obstacle)
{
    Search search = {.match = {.form = form, .nest = nest}, .best = match, .obstacle = obstacle};
    int depth = 0;
    FOR_ITEMS (const Loop, loop, nest->loops)
        depth = MAX(depth, loop->depth + 1);
    if (form->traits & DECIDES_ALONE) {
        accept(&search);
    } else if (form->depth <= depth) {
        search.is_deeper = form->depth == 1 && depth > 1;
        map_loops(&search, 0, 0, form->depth == 1 ? 1 : MIN(depth, MIN(2 * form->depth, 6)));
    }
    return MAX(search.fit, search.match.fits_in_part ? FIT_AS_PART : FIT_NONE);
}

const Term *match_operand(const Match *match, const char *name)
{
    for (int i = 0; i < match->pair_count; i++)
        if (strcmp(match->pairs[i].role, name) == 0)
            return match->pairs[i].user;
    return NULL;
}

void match_name(Match *match, const char *role, const Term *user)
{
    if (user && match->pair_count < MAX_PAIRS)
        match->pairs[match->pair_count++] = (Pair){NULL, user, role};
}

void match_take(Match *match, const Effect *kernel)
{
    match->effects[0] = kernel;
    match->effect_count = 1;
}
