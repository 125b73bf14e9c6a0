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

/* Whether `b` is `a` with the index of loop `from` replaced by that of loop `to`. */
static bool is_renamed(Nest *nest, const Loop *from, const Loop *to, const Term *a, const Term *b)
{
    return from && to && from->index && to->index &&
           term_replace(&nest->terms, a, &from->index->head, &to->index->head, 1) == b;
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
            if (is_renamed(form, from, to, a.pattern, b.pattern) &&
                !is_renamed(match->nest, loop_at(user, match->depth_of[from->depth]),
                            loop_at(user, match->depth_of[to->depth]), a.user, b.user))
                return false;
    return true;
}
