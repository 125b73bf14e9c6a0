/* Unifies a concept's effect with one of the user's. Subscripts are compared by how they move, not by how
   they are written: `C[k]` stands for any access that walks along with k, whether by index, pointer, record
   or link. */
#include "recognizer/match.h"

#include <string.h>

enum { MAX_PARTS = 64 };

typedef struct {
    const Term *at[MAX_PARTS];
    int count;
} Parts;

typedef bool Unifier(Match *match, const Term *pattern, const Term *user);

static bool unify_value(Match *match, const Term *pattern, const Term *user);
static bool unify_access(Match *match, const Term *pattern, const Term *user);

bool is_hole(const Term *term, const char *name)
{
    return term->is_hole && strcmp(term->id, name) == 0;
}

static bool is_optional(const Term *hole)
{
    return is_hole(hole, "any") || is_hole(hole, "maybe") || !hole->loops;
}

LoopSet mapped_loops(const Match *match, LoopSet pattern)
{
    LoopSet loops = 0;
    for (int depth = 0; depth < match->form->depth; depth++)
        loops |= (pattern >> depth & 1U) << match->depth_of[depth];
    return loops;
}

/* Tiles and blocks of rows: the user's loops that stand for none of the form's. */
static LoopSet spare_loops(const Match *match)
{
    return ((1U << match->current->loop->depth) - 1) & ~mapped_loops(match, ~0U);
}

static LoopSet innermost(const Match *match)
{
    return 1U << match->current->loop->depth;
}

static void add_part(Parts *parts, const Term *term)
{
    if (parts->count < MAX_PARTS)
        parts->at[parts->count++] = term;
}

static bool attempt(Match *match, Unifier *unify, const Term *pattern, const Term *user)
{
    int before = match->pair_count;
    bool unified = unify(match, pattern, user);
    match->pair_count = unified ? match->pair_count : before;
    return unified;
}

/* Gives each pattern a user's part of its own, and removes those parts. */
static bool assign(Match *match, Unifier *unify, const Parts *patterns, int first, Parts *users)
{
    if (first == patterns->count)
        return true;
    int before = match->pair_count;
    for (int i = 0; i < users->count; i++) {
        const Term *user = users->at[i];
        if (!attempt(match, unify, patterns->at[first], user))
            continue;
        users->at[i] = users->at[--users->count];
        if (assign(match, unify, patterns, first + 1, users))
            return true;
        users->at[users->count++] = users->at[i];
        users->at[i] = user;
        match->pair_count = before;
    }
    return false;
}

bool are_unrolled_copies(Nest *nest, const Loop *loop, const Term *a, const Term *b)
{
    for (; loop; loop = loop->parent)
        if (loop->is_unrolled)
            return term_skeleton(&nest->terms, a) == term_skeleton(&nest->terms, b);
    return false;
}

static bool conflicts(const Match *match, Pair known, Pair pair)
{
    Nest *form = match->form->nest;
    bool is_one_array = array_of(form, known.pattern) == array_of(form, pair.pattern);
    if (is_one_array && array_of(match->nest, known.user) != array_of(match->nest, pair.user))
        return true;
    if (known.pattern == pair.pattern || pair.pattern->kind != TERM_LOAD ||
        known.pattern->kind != TERM_LOAD || pair.user->kind != TERM_LOAD || known.user->kind != TERM_LOAD)
        return false;
    if (is_one_array && !(pairs_agree(match, known, pair) && pairs_agree(match, pair, known)))
        return true;
    return is_indirect(pair.pattern) && is_indirect(known.pattern) &&
           (known.user == pair.user ||
            are_unrolled_copies(match->nest, match->current->loop, known.user, pair.user));
}

/* One array of the form is one of the user's, and two of its accesses are two of the user's. */
static bool bind(Match *match, const Term *pattern, const Term *user)
{
    const Var *base = array_base(match->form->nest, pattern);
    Pair pair = {pattern, user, base ? base->name : ""};
    for (int i = 0; i < match->pair_count; i++) {
        if (match->pairs[i].pattern == pattern && match->pairs[i].user == user)
            return true;
        if (conflicts(match, match->pairs[i], pair))
            return false;
    }
    if (match->pair_count == MAX_PAIRS)
        return false;
    match->pairs[match->pair_count++] = pair;
    return true;
}

/* An index may pass through further tables: `x[perm[col[k]]]` is still `x[col[k]]`. */
static bool unify_index(Match *match, const Term *pattern, const Term *user)
{
    if (user->kind != TERM_LOAD)
        return false;
    if (attempt(match, unify_access, pattern, user))
        return true;
    Motion motion = motion_of(user->arg[0]);
    for (int i = 0; i < motion.count; i++)
        if (motion.indirect[i]->loops == user->loops && unify_index(match, pattern, motion.indirect[i]))
            return true;
    return false;
}

/* An access along a row may start wherever the row's owner says. */
static LoopSet row_origins(const Match *match, LoopSet direct)
{
    LoopSet owners = 0;
    FOR_ITEMS (const Loop, loop, match->form->nest->loops)
        if (direct >> loop->depth & 1U)
            owners |= loop->row_of;
    return mapped_loops(match, owners);
}

/* Two of `loops` move the address by equal steps, as in a convolution: it is no matrix of theirs. */
static bool slides(const Term *address, LoopSet loops)
{
    int64_t strides[MAX_NEST_DEPTH] = {0};
    for (int i = 0; address->kind == TERM_SUM && i < address->count; i++) {
        const Carried *counter = address->arg[i]->kind == TERM_CARRIED ? address->arg[i]->id : NULL;
        if (!counter || !(address->arg[i]->loops & loops) || !counter->step ||
            counter->step->kind != TERM_CONSTANT)
            continue;
        int64_t stride = (int64_t)(int32_t)address->factor[i] * (int32_t)counter->step->value;
        for (int depth = 0; depth < MAX_NEST_DEPTH; depth++)
            if (stride && depth != counter->loop->depth && strides[depth] == ABS(stride))
                return true;
        strides[counter->loop->depth] = ABS(stride);
    }
    return false;
}

static bool unify_subscript(Match *match, const Term *pattern, const Term *user)
{
    Motion wanted = motion_of(pattern), found = motion_of(user);
    Parts indices = {.count = 0}, rest = {.count = 0};
    LoopSet direct = mapped_loops(match, wanted.direct), moving = found.direct;
    LoopSet free = row_origins(match, wanted.direct) | spare_loops(match), needed = 0, looked_up = 0;
    for (int i = 0; i < wanted.count; i++) {
        const Term *part = wanted.indirect[i];
        if (part->kind == TERM_LOAD)
            add_part(&indices, part);
        else
            *(is_optional(part) ? &free : &needed) |= mapped_loops(match, part->loops);
        if (is_hole(part, "first"))
            looked_up |= mapped_loops(match, part->loops);
    }
    for (int i = 0; i < found.count; i++) {
        add_part(&rest, found.indirect[i]);
        looked_up &= ~found.indirect[i]->loops;
    }
    if (slides(user, direct) && !slides(pattern, wanted.direct))
        return false;
    if (looked_up || direct & ~found.direct || found.direct & ~(direct | free | needed) ||
        !assign(match, unify_index, &indices, 0, &rest))
        return false;
    LoopSet indexed = 0;
    for (int i = 0; i < indices.count; i++)
        indexed |= mapped_loops(match, indices.at[i]->loops) | row_origins(match, indices.at[i]->loops);
    for (int i = 0; i < rest.count; i++) {
        bool is_further_index = rest.at[i]->kind == TERM_LOAD &&
                                rest.at[i]->loops & indexed & innermost(match) &&
                                !(rest.at[i]->loops & ~indexed);
        if (rest.at[i]->loops & ~(free | needed) && !is_further_index)
            return false;
        moving |= rest.at[i]->loops;
    }
    return !(needed & ~moving);
}

static bool unify_access(Match *match, const Term *pattern, const Term *user)
{
    if (pattern->kind == TERM_SYMBOL || !pattern->loops) /* a variable, or a cell behind a pointer */
        return !user->loops && (user->kind == TERM_SYMBOL || user->kind == TERM_LOAD) &&
               bind(match, pattern, user);
    return user->kind == TERM_LOAD && unify_subscript(match, pattern->arg[0], user->arg[0]) &&
           bind(match, pattern, user);
}

/* The loads and carried values that `term` computes with, as opposed to those in its subscripts. */
static void find_leaves(const Term *term, GHashTable *seen, Parts *leaves)
{
    if (!term->loops || !g_hash_table_add(seen, (void *)term))
        return;
    if (term->kind == TERM_LOAD || term->kind == TERM_CARRIED || term->kind == TERM_AFTER)
        add_part(leaves, term);
    else
        for (int i = 0; i < term->count; i++)
            find_leaves(term->arg[i], seen, leaves);
}

/* An element that an outer loop has just set stands for what it was set from, too. */
static void add_sources(const Match *match, GHashTable *seen, Parts *leaves)
{
    for (int i = 0, count = leaves->count; i < count; i++)
        FOR_ITEMS (const Effect, store, match->nest->effects) {
            if (store == match->current)
                break;
            if (store->target == leaves->at[i] && store->kind == EFFECT_SET &&
                store->loop != match->current->loop)
                find_leaves(store->value, seen, leaves);
        }
}

static bool is_counter(const Term *term)
{
    return term->kind == TERM_CARRIED && ((const Carried *)term->id)->role != ROLE_ACCUMULATOR;
}

/* The user's `parts` together are a function of the hole's arguments. */
static bool fill_hole(Match *match, const Term *hole, const Parts *parts)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Parts arguments = {.count = 0}, leaves = {.count = 0};
    LoopSet loops = 0, allowed = mapped_loops(match, hole->loops);
    bool is_unrestricted = is_hole(hole, "any");
    for (int i = 0; i < parts->count; i++) {
        loops |= parts->at[i]->loops;
        find_leaves(parts->at[i], seen, &leaves);
    }
    for (int i = 0; i < hole->count; i++) {
        is_unrestricted |= is_hole(hole->arg[i], "any");
        if (!is_counter(hole->arg[i]) && !hole->arg[i]->is_hole)
            add_part(&arguments, hole->arg[i]);
    }
    if (loops & ~(allowed | spare_loops(match)) ||
        (!is_optional(hole) && !(loops >> (g_bit_storage(allowed) - 1))))
        return false;
    if (arguments.count && is_unrestricted)
        add_sources(match, seen, &leaves);
    if (!assign(match, unify_value, &arguments, 0, &leaves))
        return false;
    for (int i = 0; i < leaves.count && !is_unrestricted; i++)
        if (leaves.at[i]->kind == TERM_LOAD && leaves.at[i]->loops & innermost(match) &&
            is_indirect(leaves.at[i]))
            return false;
    return true;
}

static void split(const Term *term, TermKind kind, Parts *parts)
{
    for (int i = 0; i < (term->kind == kind ? term->count : 1); i++)
        add_part(parts, term->kind == kind ? term->arg[i] : term);
}

/* A sum or a product. What the pattern's plain parts leave over goes to its hole; a product may also have any
   scale that the innermost loop does not change. */
static bool unify_parts(Match *match, TermKind kind, const Term *pattern, const Term *user)
{
    Parts all = {.count = 0}, plain = {.count = 0}, rest = {.count = 0};
    const Term *hole = NULL;
    split(pattern, kind, &all);
    split(user, kind, &rest);
    for (int i = 0; i < all.count; i++) {
        if (all.at[i]->is_hole && !is_hole(all.at[i], "magnitude"))
            hole = all.at[i];
        else if (all.at[i]->loops)
            add_part(&plain, all.at[i]);
    }
    if (!assign(match, unify_value, &plain, 0, &rest))
        return false;
    if (hole)
        return fill_hole(match, hole, &rest);
    for (int i = 0; i < rest.count; i++)
        if (kind == TERM_SUM || rest.at[i]->loops & innermost(match))
            return false;
    return true;
}

static bool unify_operands(Match *match, const Term *pattern, const Term *user)
{
    if (pattern->kind != user->kind || pattern->id != user->id || pattern->count != user->count)
        return false;
    Parts patterns = {.count = 0}, users = {.count = 0};
    split(pattern, pattern->kind, &patterns);
    split(user, user->kind, &users);
    if (pattern->kind == TERM_EQUAL || pattern->kind == TERM_UNEQUAL)
        return assign(match, unify_value, &patterns, 0, &users);
    for (int i = 0; i < pattern->count; i++)
        if (!unify_value(match, pattern->arg[i], user->arg[i]))
            return false;
    return true;
}

static bool unify_carried(Match *match, const Term *pattern, const Term *user)
{
    if (is_counter(pattern)) {
        Motion motion = motion_of(user);
        return user->kind != TERM_LOAD && !motion.count &&
               motion.direct == mapped_loops(match, pattern->loops);
    }
    const Carried *wanted = pattern->id, *found = user->id;
    if (user->kind != pattern->kind || found->role != ROLE_ACCUMULATOR)
        return false;
    return bind(match, wanted->symbol, found->symbol);
}

/* Signs and whole factors do not count. */
static const Term *unscaled(const Term *term)
{
    return term->kind == TERM_SUM && term->count == 1 && term->value == 0 ? term->arg[0] : term;
}

/* Under a flag, either arm will do. Else the other arm must be a default, or fit as well. */
static bool unify_choice(Match *match, const Term *pattern, const Term *choice)
{
    for (int arm = 1; arm <= 2; arm++) {
        const Term *other = choice->arg[3 - arm];
        int before = match->pair_count;
        bool is_free =
            !choice->arg[0]->loops || !other->loops || (arm == 1 && unify_value(match, pattern, other));
        match->pair_count = before;
        if (is_free && attempt(match, unify_value, pattern, choice->arg[arm]))
            return true;
    }
    return false;
}

static bool unify_value(Match *match, const Term *pattern, const Term *user)
{
    pattern = unscaled(pattern);
    user = unscaled(user);
    if (is_hole(pattern, "magnitude"))
        return unify_value(match, pattern->arg[0], user->kind == TERM_MAGNITUDE ? user->arg[0] : user);
    if (pattern->is_hole)
        return fill_hole(match, pattern, &(Parts){{user}, 1});
    if (user->kind == TERM_SELECT && pattern->kind != TERM_SELECT && pattern->loops)
        return --match->budget > 0 && unify_choice(match, pattern, user);
    switch (pattern->kind) {
    case TERM_CONSTANT: return user->kind == TERM_CONSTANT;
    case TERM_SYMBOL: return !user->loops;
    case TERM_LOAD: return pattern->loops ? unify_access(match, pattern, user) : !user->loops;
    case TERM_CARRIED:
    case TERM_AFTER: return unify_carried(match, pattern, user);
    case TERM_SUM:
    case TERM_PRODUCT: return unify_parts(match, pattern->kind, pattern, user);
    default: return unify_operands(match, pattern, user);
    }
}

/* An element that is picked by an index may be scaled as a product may. */
static bool unify_scaled(Match *match, const Term *pattern, const Term *user)
{
    if (pattern->kind == TERM_LOAD && is_indirect(pattern) && unscaled(user)->kind == TERM_PRODUCT)
        return unify_parts(match, TERM_PRODUCT, pattern, unscaled(user));
    return unify_value(match, pattern, user);
}

/* Another sum of the loop multiplies the same four elements crosswise: they are two complex numbers. */
static bool has_imaginary_twin(const Match *match)
{
    const Effect *own = match->current;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Parts leaves = {.count = 0};
    find_leaves(own->value, seen, &leaves);
    FOR_ITEMS (const Effect, other, match->nest->effects) {
        bool is_twin = other != own && other->loop == own->loop && other->kind == EFFECT_ADD &&
                       leaves.count == 4 && own->value->count == 2 && other->value != own->value;
        for (int i = 0; is_twin && i < leaves.count; i++)
            is_twin = term_contains(other->value, leaves.at[i]);
        if (is_twin)
            return true;
    }
    return false;
}

static bool in_unrolled_loop(const Loop *loop)
{
    return loop && (loop->is_unrolled || in_unrolled_loop(loop->parent));
}

/* Another addend is the same term once more: a later step of an unrolled loop, the other half of a complex
   product, or the next column of a block. */
static bool repeats_term(const Match *match, int first_pair, const Term *pattern, const Term *addend)
{
    Terms *terms = &match->nest->terms;
    Match other = *match;
    other.pair_count = 0;
    if (!unify_value(&other, pattern, addend))
        return false;
    for (int i = 0; i < other.pair_count && !in_unrolled_loop(match->current->loop); i++)
        for (int j = first_pair; j < match->pair_count; j++)
            if (other.pairs[i].pattern == match->pairs[j].pattern && other.pairs[i].user->kind == TERM_LOAD &&
                match->pairs[j].user->kind == TERM_LOAD &&
                term_skeleton(terms, other.pairs[i].user->arg[0]) !=
                    term_skeleton(terms, match->pairs[j].user->arg[0]))
                return has_imaginary_twin(match);
    return true;
}

static bool unify_addends(Match *match, const Term *pattern, const Term *user)
{
    int first_pair = match->pair_count;
    if (attempt(match, unify_value, pattern, user))
        return true;
    if (user->kind != TERM_SUM || user->value || pattern->is_hole > is_hole(pattern, "magnitude"))
        return false;
    for (int first = 0; first < user->count; first++) {
        bool all = attempt(match, unify_value, pattern, user->arg[first]);
        match->fits_in_part |= all;
        for (int i = 0; all && i < user->count; i++)
            all = i == first || repeats_term(match, first_pair, pattern, user->arg[i]);
        if (all)
            return true;
        match->pair_count = first_pair;
    }
    return false;
}

static bool unify_guards(Match *match, const Effect *pattern, const Effect *user)
{
    for (const Guard *wanted = pattern->guard; wanted; wanted = wanted->outer) {
        const Guard *found = user->guard;
        while (found && !attempt(match, unify_value, wanted->test, found->test))
            found = found->outer;
        if (!found && wanted->test != pattern->decided_by)
            return false;
    }
    return true;
}

/* A running total that is scaled on its way is another recurrence. */
static bool keeps_own_factors(const Match *match, const Effect *pattern, const Effect *user)
{
    Nest *form = match->form->nest;
    for (int i = 0; i < match->pair_count; i++) {
        Pair pair = match->pairs[i];
        int64_t factor = term_factor_of(pattern->value, pair.pattern);
        if (factor && array_of(form, pair.pattern) == array_of(form, pattern->target) &&
            term_factor_of(user->value, pair.user) != factor)
            return false;
    }
    return true;
}

bool unify_effect(Match *match, const Effect *pattern, const Effect *user)
{
    match->current = user;
    match->current_pattern = pattern;
    match->budget = 200;
    if (pattern->kind != user->kind || !unify_access(match, pattern->target, user->target))
        return false;
    Unifier *unify = pattern->kind == EFFECT_ADD ? unify_addends : unify_scaled;
    if (!unify(match, pattern->value, user->value) || !keeps_own_factors(match, pattern, user) ||
        !unify_guards(match, pattern, user))
        return false;
    if (pattern->carried && user->carried && pattern->finish)
        return bind(match, pattern->carried->symbol, user->carried->symbol);
    return true;
}
