/* Searches for a mapping of a form's loops and effects onto a nest's. */
#include "recognizer/match.h"

#include <string.h>

/* A store that only hands a sum on, through any finish, adds nothing to the effect that makes the sum. */
static bool is_plain_finish(const Effect *effect)
{
    return is_hole(effect->value, "finish");
}

const char *weigh_form(Form *form)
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
    FOR_ITEMS (const Condition, condition, form->conditions)
        form->weight += condition->weight;
    form->weight += 100 * form->depth;
    if (form->is_decided_by_condition ||
        (form->depth <= MAX_FORM_DEPTH && nest->effects->len <= MAX_FORM_EFFECTS))
        return NULL;
    return "has too many loops or effects: five loops and four effects are the most";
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
        tiles |= match->form->depth > 1 ? loop->starts_with : 0;
    }
    return true;
}

/* How many iterations of the loop at `depth` lie between two accesses, if that is all that parts them. */
static bool lag_between(Nest *nest, const Loop *loop, const Term *a, const Term *b, int64_t *lag)
{
    const Term *gap = term_add(&nest->terms, a->arg[0], -1, b->arg[0]);
    int64_t stride = 0;
    for (int i = 0; i < a->arg[0]->count + 1; i++) {
        const Term *part = i ? a->arg[0]->arg[i - 1] : a->arg[0];
        const Carried *carried = part->kind == TERM_CARRIED ? part->id : NULL;
        if (carried && carried->loop == loop && carried->step && carried->step->kind == TERM_CONSTANT)
            stride += term_factor_of(a->arg[0], part) * carried->step->value;
    }
    if (gap->kind != TERM_CONSTANT || !stride || gap->value % stride)
        return false;
    *lag = gap->value / stride;
    return true;
}

/* Whether `b` is `a` with the index of loop `from` replaced by that of loop `to`. */
static bool is_renamed(Nest *nest, const Loop *from, const Loop *to, const Term *a, const Term *b)
{
    return from && to && from->index && to->index &&
           term_replace(&nest->terms, a, &from->index->head, &to->index->head, 1) == b;
}

static const Effect *deepest(const Effect *const *effects, guint count)
{
    const Effect *found = effects[0];
    for (guint i = 1; i < count; i++)
        found = effects[i]->loop->depth > found->loop->depth ? effects[i] : found;
    return found;
}

/* Two accesses to one array must lie to each other as they do in the form. */
static bool pairs_agree(const Match *match, Pair a, Pair b)
{
    Nest *form = match->form->nest;
    const Loop *pattern = deepest((const Effect **)form->effects->pdata, form->effects->len)->loop;
    const Loop *user = deepest(match->effects, form->effects->len)->loop;
    int64_t wanted, found;
    if (lag_between(form, pattern, a.pattern, b.pattern, &wanted))
        return lag_between(match->nest, user, a.user, b.user, &found) && found == wanted;
    for (const Loop *from = pattern; from; from = from->parent)
        for (const Loop *to = pattern; to; to = to->parent)
            if (is_renamed(form, from, to, a.pattern, b.pattern) &&
                !is_renamed(match->nest, loop_at(user, match->depth_of[from->depth]),
                            loop_at(user, match->depth_of[to->depth]), a.user, b.user))
                return false;
    return true;
}

static bool relations_hold(Match *match)
{
    Nest *form = match->form->nest;
    for (int i = 0; i < match->pair_count; i++) {
        for (int j = 0; j < match->pair_count; j++) {
            Pair a = match->pairs[i], b = match->pairs[j];
            if (a.pattern != b.pattern && a.pattern->kind == TERM_LOAD && a.user->kind == TERM_LOAD &&
                b.user->kind == TERM_LOAD && array_of(form, a.pattern) == array_of(form, b.pattern) &&
                !pairs_agree(match, a, b))
                return false;
        }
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
    bool found;
} Search;

/* Returns true to end the search, once a match has no obstacle. */
static bool accept(Search *search)
{
    if (!conditions_hold(&search->match))
        return false;
    Obstacle obstacle = find_obstacle(&search->match);
    if (!search->found || !obstacle.why) {
        *search->best = search->match;
        *search->obstacle = obstacle;
    }
    search->found = true;
    return !obstacle.why || search->match.nest->disturbances->len > 0;
}

static bool match_effects(Search *search, guint next)
{
    Match *match = &search->match;
    const GPtrArray *patterns = match->form->nest->effects;
    if (next == patterns->len)
        return relations_hold(match) && accept(search);
    int before = match->pair_count;
    FOR_ITEMS (const Effect, user, match->nest->effects) {
        bool is_taken = false;
        for (guint i = 0; i < next; i++)
            is_taken |= match->effects[i] == user;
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

bool match_form(const Form *form, Nest *nest, Match *match, Obstacle *obstacle)
{
    Search search = {.match = {.form = form, .nest = nest}, .best = match, .obstacle = obstacle};
    int depth = 0;
    FOR_ITEMS (const Loop, loop, nest->loops)
        depth = MAX(depth, loop->depth + 1);
    if (form->is_decided_by_condition)
        accept(&search);
    else if (form->depth > 1 || depth == 1)
        map_loops(&search, 0, 0, MIN(depth, MIN(2 * form->depth, 6)));
    return search.found;
}

const Term *match_operand(const Match *match, const char *name)
{
    for (int i = 0; i < match->pair_count; i++)
        if (strcmp(operand_role(match, match->pairs[i].pattern), name) == 0)
            return match->pairs[i].user;
    return NULL;
}

/* The form's own name for an array, though a lower concept that it calls may have another. */
const char *operand_role(const Match *match, const Term *pattern)
{
    const Term *array = array_of(match->form->nest, pattern);
    const Term *root = pattern->kind == TERM_LOAD && array->count ? array->arg[0] : pattern;
    return root->kind == TERM_SYMBOL ? ((const Var *)root->id)->name : array_name(pattern);
}
