/* How the variables, ranges and subscripts of a nest move. */
#include "recognizer/nest.h"

#include <string.h>

const Loop *loop_at(const Loop *inner, int depth)
{
    while (inner && inner->depth > depth)
        inner = inner->parent;
    return inner;
}

static const Carried *carried_in(const Term *term, const Loop *loop)
{
    const Carried *carried = term->kind == TERM_CARRIED ? term->id : NULL;
    return carried && carried->loop == loop ? carried : NULL;
}

/* The inner induction variable whose last value `term` is, give or take a constant. */
static const Carried *left_by_inner_loop(const Term *term)
{
    if (term->kind == TERM_SUM && term->count == 1 && term->factor[0] == 1)
        term = term->arg[0];
    const Carried *inner = term->kind == TERM_AFTER ? term->id : NULL;
    return inner && (inner->role == ROLE_INDUCTION || inner->role == ROLE_RUNNING) ? inner : NULL;
}

static bool reads_own_state(const Carried *carried)
{
    g_autoptr(GPtrArray) parts = term_parts(carried->next);
    FOR_ITEMS (const Term, part, parts)
        if (carried_in(part, carried->loop) && !carried_in(part, carried->loop)->step)
            return true;
    return false;
}

/* Something other than counters decides `term`; `position` may stand in it. */
static bool depends_on_data(const Term *term, const Carried *position)
{
    g_autoptr(GPtrArray) parts = term_parts(term);
    FOR_ITEMS (const Term, part, parts) {
        const Carried *carried = carried_in(part, position->loop);
        if (carried ? carried != position && !carried->step
                    : part->loops && (part->kind == TERM_LOAD || part->kind == TERM_AFTER || part->is_hole))
            return true;
    }
    return false;
}

/* Whether an inner loop moves `position` on by a distance that the counters alone decide. */
static bool moves_evenly(const Carried *inner, const Carried *position)
{
    if (inner->role != ROLE_INDUCTION || !inner->loop->index ||
        depends_on_data(inner->loop->index->entry, position))
        return false;
    FOR_ITEMS (const Term, test, inner->loop->tests)
        if (depends_on_data(test, position))
            return false;
    return true;
}

static Role role_of(const Carried *carried)
{
    const Carried *inner = left_by_inner_loop(carried->next);
    if (carried->step)
        return ROLE_INDUCTION;
    if (inner && term_factor_of(inner->entry, carried->head) == 1)
        return moves_evenly(inner, carried) ? ROLE_INDUCTION : ROLE_RUNNING;
    if (carried->only_added_to)
        return carried->var->type == TYPE_PTR ? ROLE_RUNNING : ROLE_ACCUMULATOR;
    if (!reads_own_state(carried))
        return ROLE_DELAYED;
    return carried->next->kind == TERM_LOAD && !type_is_floating(carried->var->type) ? ROLE_CHASE
                                                                                     : ROLE_RECURRENCE;
}

static void find_index(Loop *loop)
{
    FOR_ITEMS (const Term, test, loop->tests) {
        g_autoptr(GPtrArray) parts = term_parts(test);
        FOR_ITEMS (const Term, part, parts) {
            const Carried *carried = carried_in(part, loop);
            if (!carried || (carried->role != ROLE_INDUCTION && carried->role != ROLE_CHASE))
                continue;
            bool is_compared = test->count == 2 &&
                               (term_factor_of(test->arg[0], part) || term_factor_of(test->arg[1], part));
            if (!loop->index || is_compared)
                loop->index = carried;
            if (is_compared) {
                loop->is_counted = true;
                return;
            }
        }
    }
}

void classify_loop(Nest *nest, Loop *loop, const GPtrArray *carried)
{
    FOR_ITEMS (Carried, each, carried) {
        const Term *step = term_add(&nest->terms, each->next, -1, each->head);
        if (!(step->loops >> loop->depth) && !type_is_floating(each->var->type))
            each->step = step;
    }
    FOR_ITEMS (Carried, each, carried) {
        each->role = role_of(each);
        if (each->role == ROLE_CHASE && term_factor_of(each->next->arg[0], each->head))
            ((Term *)each->next)->is_link = true;
    }
    find_index(loop);
    const Carried *index = loop->index;
    if (index && index->step && index->step->kind == TERM_CONSTANT)
        loop->is_unrolled = ABS(index->step->value) > (index->var->type == TYPE_PTR ? 8 : 1);
}

static void add_indirect(Motion *motion, const Term *term)
{
    for (int i = 0; i < motion->count; i++)
        if (motion->indirect[i] == term)
            return;
    if (motion->count < (int)G_N_ELEMENTS(motion->indirect))
        motion->indirect[motion->count++] = term;
}

/* `budget` bounds the walk over a term whose parts are shared many times. */
static void add_motion(Motion *motion, const Term *term, int *budget);

/* A loop's index stands for itself, wherever it starts, unless it starts at a multiple of an outer one. */
static bool start_counts(const Carried *carried)
{
    const Term *entry = carried->entry;
    if (carried != carried->loop->index || carried->var->type == TYPE_PTR ||
        (carried->step && carried->step->kind != TERM_CONSTANT))
        return true;
    for (int i = 0; entry->kind == TERM_SUM && i < entry->count; i++)
        if (entry->arg[i]->loops && (entry->arg[i]->kind == TERM_PRODUCT || ABS(entry->factor[i]) > 1))
            return !carried->loop->has_clipped_end;
    return entry->kind == TERM_PRODUCT && !carried->loop->has_clipped_end;
}

static void add_carried(Motion *motion, const Term *term, int *budget)
{
    const Carried *carried = term->id;
    if (carried->role != ROLE_INDUCTION && carried->role != ROLE_CHASE) {
        add_indirect(motion, term);
        return;
    }
    motion->direct |= term->loops;
    if (carried->role == ROLE_INDUCTION && start_counts(carried))
        add_motion(motion, carried->entry, budget);
}

/* Under a flag, the arm that reads more indices is the one of interest. */
static void add_unswitched(Motion *motion, const Term *select, int *budget)
{
    Motion yes = *motion, no = *motion;
    add_motion(&yes, select->arg[1], budget);
    add_motion(&no, select->arg[2], budget);
    *motion = no.count > yes.count || (no.count == yes.count && no.direct > yes.direct) ? no : yes;
}

/* `t & 1` and `t % 2` take turns between buffers, and do not walk along with t. */
static bool alternates(const Term *term)
{
    return term->kind == TERM_APPLY && term->count == 2 && strchr("&%", *(const char *)term->id) &&
           term->arg[1]->kind == TERM_CONSTANT && term->arg[1]->value <= 3;
}

static void add_motion(Motion *motion, const Term *term, int *budget)
{
    if (!term->loops)
        return;
    bool is_opaque = term->kind == TERM_AFTER || term->is_hole ||
                     (term->kind == TERM_APPLY && !term->count) || alternates(term);
    if (term->is_link) {
        motion->direct |= 1U << (g_bit_storage(term->loops) - 1);
        return;
    }
    if (term->kind == TERM_CARRIED)
        add_carried(motion, term, budget);
    else if (is_opaque || (term->kind == TERM_LOAD && term->type != TYPE_PTR) || --*budget < 0)
        add_indirect(motion, term);
    else if (term->kind == TERM_SELECT && !term->arg[0]->loops)
        add_unswitched(motion, term, budget);
    else
        for (int i = 0; i < term->count; i++)
            add_motion(motion, term->arg[i], budget);
}

Motion motion_of(const Term *address)
{
    Motion motion = {0};
    int budget = 500;
    add_motion(&motion, address, &budget);
    return motion;
}

/* A row's start, read once for the row, does not make the accesses along the row indirect. */
bool is_indirect(const Term *load)
{
    Motion motion = motion_of(load->arg[0]);
    for (int i = 0; i < motion.count; i++)
        if (g_bit_storage(motion.indirect[i]->loops) >= g_bit_storage(load->loops))
            return true;
    return false;
}

const Term *innermost_index(const Term *load)
{
    Motion motion = motion_of(load->arg[0]);
    for (int i = 0; i < motion.count; i++) {
        const Term *index = motion.indirect[i];
        if (index->kind == TERM_LOAD && g_bit_storage(index->loops) >= g_bit_storage(load->loops)) {
            const Term *further = innermost_index(index);
            return further ? further : index;
        }
    }
    return NULL;
}

/* It takes turns between a few values whatever the data are, as the first cell of a colour does. */
static bool is_parity(const Term *term)
{
    const Carried *carried = term->kind == TERM_CARRIED ? term->id : NULL;
    if (carried)
        return term_factor_of(carried->next, term) == -1 && carried->next->count == 1;
    return alternates(term) && !motion_of(term->arg[0]).count;
}

static void add_row_dependence(Loop *loop, const Term *bound)
{
    Motion motion = motion_of(bound);
    for (int i = 0; i < motion.count; i++)
        if (!(motion.indirect[i]->loops >> loop->depth) && !is_parity(motion.indirect[i]))
            loop->row_of |= motion.indirect[i]->loops;
}

/* The outer loops that pick the pointers which `term` computes with. */
static LoopSet pointers_picked_by(const Term *term, int *budget)
{
    LoopSet loops = term->kind == TERM_LOAD && term->type == TYPE_PTR ? term->loops : 0;
    for (int i = 0; i < term->count && term->kind != TERM_LOAD && term->kind != TERM_AFTER && --*budget > 0;
         i++)
        loops |= pointers_picked_by(term->arg[i], budget);
    return loops;
}

/* How far `test` lets the index go from its start, or null. */
static const Term *length_under(Nest *nest, const Loop *loop, const Term *test)
{
    if (test->kind != TERM_LESS && test->kind != TERM_UNEQUAL)
        return NULL;
    const Term *gap = term_add(&nest->terms, test->arg[1], -1, test->arg[0]);
    return term_replace(&nest->terms, gap, &loop->index->head, &loop->index->entry, 1);
}

/* A table of addresses gives the rows of a dense matrix, unless it decides their lengths too: `row[i]`
   cancels in `p = row[i]; p < row[i] + n`, but not in `p = row[i]; p < row[i + 1]`. */
static void measure(Nest *nest, Loop *loop, const Term *test)
{
    enum { LONGEST_SHORT = 16 };
    const Term *length = length_under(nest, loop, test);
    if (!length)
        return;
    loop->length = loop->length ? loop->length : length;
    loop->is_short |=
        length->kind == TERM_CONSTANT && length->value >= -LONGEST_SHORT && length->value <= LONGEST_SHORT;
    loop->row_of |= pointers_picked_by(length, &(int){500}) & ((1U << loop->depth) - 1);
}

static bool has_select(const Term *test)
{
    g_autoptr(GPtrArray) parts = term_parts(test);
    FOR_ITEMS (const Term, part, parts)
        if (part->kind == TERM_SELECT && part->loops)
            return true;
    return false;
}

void settle_ranges(Nest *nest)
{
    FOR_ITEMS (Loop, loop, nest->loops) {
        FOR_ITEMS (const Term, test, loop->tests) {
            loop->has_clipped_end |= loop->tests->len > 1 || has_select(test);
            loop->ends_with |= test->loops & ((1U << loop->depth) - 1);
            add_row_dependence(loop, test);
        }
        if (!loop->index)
            continue;
        loop->starts_with = loop->index->entry->loops;
        add_row_dependence(loop, loop->index->entry);
        FOR_ITEMS (const Term, test, loop->tests)
            measure(nest, loop, test);
        if (loop->index->role == ROLE_CHASE || !loop->is_counted)
            loop->row_of |= loop->starts_with | loop->ends_with;
    }
}

static LoopSet reach_within(Nest *nest, const Term *term, GHashTable *seen)
{
    if (!g_hash_table_add(seen, (void *)term))
        return 0;
    const Carried *carried = term->id;
    LoopSet loops = term->loops;
    if (term->kind == TERM_CARRIED)
        loops |= carried->loop->row_of | reach_within(nest, carried->entry, seen);
    if (term->kind == TERM_LOAD && is_scratch(nest, term))
        loops |= 1U;
    for (int i = 0; i < term->count && term->kind != TERM_AFTER; i++)
        loops |= reach_within(nest, term->arg[i], seen);
    return loops;
}

LoopSet reach_of(Nest *nest, const Term *term)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return reach_within(nest, term, seen);
}
