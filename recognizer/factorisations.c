/* Tells the factorisations apart by the update at their heart: a multiple of one finished row, subtracted. */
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

static bool divides_by(const Nest *nest, bool square_roots)
{
    return stores_with(nest, TERM_RECIPROCAL, NULL) && stores_with(nest, TERM_APPLY, "sqrt") == square_roots;
}

bool divides_by_pivots(Match *match)
{
    return divides_by(match->nest, false);
}

typedef enum { NO_ELIMINATION, LEFT_LOOKING, INCOMPLETE, RIGHT_LOOKING } Elimination;

static bool is_looked_up(const Term *load, const Loop *loop)
{
    Motion motion = motion_of(load->arg[0]);
    for (int i = 0; i < motion.count; i++)
        if (motion.indirect[i]->kind == TERM_LOAD && motion.indirect[i]->loops >> loop->depth)
            return true;
    return false;
}

/* It lies in one array, and not in nodes or in rows that hang from a table. */
static bool is_flat(Nest *nest, const Term *load)
{
    const Term *root = array_root(nest, load);
    return root && !is_array_term(root);
}

static bool is_in_work_vector(Nest *nest, const Term *target)
{
    const Term *index = innermost_index(target);
    return index && is_flat(nest, target) && term_factor_of(target->arg[0], index);
}

/* As in the update of a finished factor: a factorisation only reads the columns that it subtracts. */
static bool rewrites_entry(const Nest *nest, const Term *entry)
{
    FOR_ITEMS (const Effect, effect, nest->effects)
        if (effect->target == entry)
            return true;
    return false;
}

/* The nest fills the array itself, or the table of rows that it hangs from. */
static bool is_produced(Nest *nest, const Term *load)
{
    const Term *root = array_root(nest, load);
    return is_stored(nest, load) || (root && is_array_term(root) && is_stored(nest, root));
}

/* The entry of the pivot's row or column that an update multiplies. */
static const Term *walked_entry(Nest *nest, const Effect *update)
{
    const Term *product = update->value->kind == TERM_SUM ? update->value->arg[0] : update->value;
    if (update->kind != EFFECT_ADD || product->kind != TERM_PRODUCT || !type_is_floating(product->type))
        return NULL;
    for (int i = 0; i < product->count; i++) {
        const Term *factor = product->arg[i];
        if (factor->kind == TERM_LOAD && factor->loops >> update->loop->depth && factor != update->target &&
            !is_looked_up(factor, update->loop) && is_produced(nest, factor))
            return factor;
    }
    return NULL;
}

static bool reads_own_table(Nest *nest, const Loop *loop, const Term *term)
{
    g_autoptr(GPtrArray) parts = term_parts(term);
    FOR_ITEMS (const Term, part, parts)
        if (part->kind == TERM_LOAD && type_is_integer(part->type) && is_looked_up(part, loop) &&
            is_stored(nest, part))
            return true;
    return false;
}

/* A table of positions or marks, which the nest fills itself, says whether an update has a place. */
static bool may_drop(Nest *nest, const Effect *update)
{
    for (const Guard *guard = update->guard; guard; guard = guard->outer)
        if (reads_own_table(nest, update->loop, guard->test))
            return true;
    return reads_own_table(nest, update->loop, update->target->arg[0]);
}

/* A loop inside `within` ends by what the array of `access` holds. */
static bool bounds_rows(Nest *nest, const Loop *within, const Term *access)
{
    FOR_ITEMS (const Loop, inner, nest->loops)
        FOR_ITEMS (const Term, test, inner->tests) {
            g_autoptr(GPtrArray) parts = term_parts(test);
            FOR_ITEMS (const Term, part, parts)
                if (loop_at(inner->parent, within->depth) == within &&
                    array_of(nest, part) == array_of(nest, access))
                    return true;
        }
    return false;
}

static bool changes_structure(Nest *nest, const Loop *within)
{
    FOR_ITEMS (const Effect, effect, nest->effects)
        if (effect_is_store(effect) && !type_is_floating(effect->target->type) &&
            loop_at(effect->loop, within->depth) == within &&
            (effect->target->id || bounds_rows(nest, within, effect->target)))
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

/* The outermost loop picks the pivot, and is not one over time: the rows that take part change with it. */
static bool picks_pivots(Nest *nest, const Effect *update)
{
    const Loop *rows = loop_at(update->loop, 1);
    LoopSet loops = rows->row_of | rows->starts_with | rows->ends_with;
    FOR_ITEMS (const Term, test, rows->tests)
        loops |= reach_of(nest, test);
    return loops & 1U;
}

/* The outermost loop walks the multipliers of one row: it is the second loop of a factorisation. */
static bool walks_multipliers(Nest *nest, const Term *entry)
{
    FOR_ITEMS (const Term, load, nest->loads)
        if (array_of(nest, load) == array_of(nest, entry) && load->loops == 1U && !is_indirect(load) &&
            !load->id)
            return true;
    return false;
}

static bool reads_index(const Term *term, const Loop *loop)
{
    g_autoptr(GPtrArray) parts = term_parts(term);
    FOR_ITEMS (const Term, part, parts)
        if (part->kind == TERM_LOAD && type_is_integer(part->type) && part->loops >> loop->depth)
            return true;
    return false;
}

/* An inner loop has looked for `place` among indices. */
static bool is_searched_for(const Term *place, const Loop *loop)
{
    Motion motion = motion_of(place->arg[0]);
    for (int i = 0; i < motion.count; i++) {
        const Carried *position = motion.indirect[i]->kind == TERM_AFTER ? motion.indirect[i]->id : NULL;
        if (!position || position->loop->parent != loop)
            continue;
        FOR_ITEMS (const Term, test, position->loop->tests)
            if (reads_index(test, position->loop))
                return true;
    }
    return false;
}

/* Column numbers decide where the update goes, which they do not in a dense or banded matrix. */
static bool follows_pattern(const Effect *update)
{
    for (const Guard *guard = update->guard; guard; guard = guard->outer)
        if (reads_index(guard->test, update->loop))
            return true;
    return reads_index(update->target, update->loop) || is_searched_for(update->target, update->loop);
}

static Elimination elimination_by(Nest *nest, const Effect *update, const Term *entry)
{
    const Loop *middle = update->loop->parent;
    bool is_in_matrix = array_of(nest, update->target) == array_of(nest, entry) ||
                        (entry->id && entry->id == update->target->id && !is_flat(nest, entry) &&
                         !is_in_work_vector(nest, update->target));
    if (is_in_matrix && update->loop->row_of && walks_multipliers(nest, entry) && !loop_at(middle, 1)->row_of)
        return NO_ELIMINATION;
    if (is_in_matrix && !follows_pattern(update))
        return NO_ELIMINATION;
    if (is_in_matrix)
        return changes_structure(nest, middle) ? RIGHT_LOOKING : INCOMPLETE;
    if (update->finish)
        return NO_ELIMINATION;
    bool walks_earlier_rows = (entry->loops | update->loop->row_of) >> middle->depth & 1U;
    if (!walks_earlier_rows || !is_indirect(update->target) || appends_to_columns(nest, middle) ||
        rewrites_entry(nest, entry))
        return NO_ELIMINATION;
    return may_drop(nest, update) ? INCOMPLETE : LEFT_LOOKING;
}

static bool eliminates(Match *match, Elimination wanted)
{
    Nest *nest = match->nest;
    FOR_ITEMS (const Effect, effect, nest->effects) {
        const Term *entry =
            effect->loop->depth >= 2 && effect->target->kind == TERM_LOAD ? walked_entry(nest, effect) : NULL;
        Elimination found =
            entry && picks_pivots(nest, effect) ? elimination_by(nest, effect, entry) : NO_ELIMINATION;
        if (found == NO_ELIMINATION)
            continue;
        match_take(match, effect);
        match_name(match, "C", entry);
        if (array_of(nest, effect->target) != array_of(nest, entry))
            match_name(match, "work", effect->target);
        match_name(match, "col", innermost_index(effect->target));
        return found == wanted;
    }
    return false;
}

bool eliminates_left(Match *match)
{
    return eliminates(match, LEFT_LOOKING) && divides_by_pivots(match);
}

bool eliminates_right(Match *match)
{
    return eliminates(match, RIGHT_LOOKING) && divides_by_pivots(match);
}

bool eliminates_in_pattern(Match *match)
{
    return eliminates(match, INCOMPLETE) && divides_by_pivots(match);
}

bool eliminates_with_roots(Match *match)
{
    return eliminates(match, INCOMPLETE) && divides_by(match->nest, true);
}
