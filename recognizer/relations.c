/* How two accesses to one array lie to each other: some iterations apart, or with two counters exchanged. */
#include "recognizer/match.h"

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

/* `term` with each pointer that walks in step with a loop's index written out in that index. */
static const Term *without_walks(Terms *terms, const Term *term)
{
    g_autoptr(GPtrArray) parts = term_parts(term);
    FOR_ITEMS (const Term, part, parts) {
        const Carried *walk = part->kind == TERM_CARRIED && part->type == TYPE_PTR ? part->id : NULL;
        const Carried *index = walk ? walk->loop->index : NULL;
        if (!index || !walk->step || !index->step || index->step->kind != TERM_CONSTANT ||
            ABS(index->step->value) != 1 || index == walk)
            continue;
        const Term *distance =
            term_multiply(terms, walk->step, term_add(terms, index->head, -1, index->entry));
        const Term *place = term_add(terms, without_walks(terms, walk->entry), index->step->value, distance);
        term = term_replace(terms, term, &part, &place, 1);
    }
    return term;
}

static const Term *counter_in(const Term *term, const Loop *loop)
{
    g_autoptr(GPtrArray) parts = term_parts(term);
    FOR_ITEMS (const Term, part, parts)
        if (part->kind == TERM_CARRIED && ((const Carried *)part->id)->loop == loop)
            return part;
    return NULL;
}

/* Whether `b` is `a` with the counter of loop `from` replaced by that of loop `to`, either of which may be
 * stepped before its use. */
static bool is_renamed(Nest *nest, const Loop *from, const Loop *to, const Term *a, const Term *b)
{
    Terms *terms = &nest->terms;
    a = without_walks(terms, a->arg[0]);
    b = without_walks(terms, b->arg[0]);
    const Term *old = counter_in(a, from), *fresh = counter_in(b, to);
    for (int shift = -1; shift <= 1 && old && fresh; shift++) {
        const Term *shifted = term_add(terms, fresh, 1, term_constant(terms, shift));
        if (term_replace(terms, a, &old, &shifted, 1) == b)
            return true;
    }
    return false;
}

bool pairs_agree(const Match *match, Pair a, Pair b)
{
    Nest *form = match->form->nest;
    const Loop *pattern = match->current_pattern->loop, *user = match->current->loop;
    int64_t wanted, found;
    if (lag_between(form, pattern, a.pattern, b.pattern, &wanted))
        return lag_between(match->nest, user, a.user, b.user, &found) && found == wanted;
    for (const Loop *from = pattern; from; from = from->parent)
        for (const Loop *to = pattern; to; to = to->parent)
            if (from != to && is_renamed(form, from, to, a.pattern, b.pattern) &&
                !is_renamed(match->nest, loop_at(user, match->depth_of[from->depth]),
                            loop_at(user, match->depth_of[to->depth]), a.user, b.user))
                return false;
    return true;
}
