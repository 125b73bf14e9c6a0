/* Tells what each assignment of a nest does: set, add, or search for an extreme. */
#include "recognizer/nest.h"
#include "recognizer/normalise.h"

static bool is_false(const Term *term)
{
    return term->kind == TERM_CONSTANT && term->value == 0;
}

/* A conjunction becomes one guard for each of its parts. */
const Guard *guard_push(Nest *nest, const Guard *outer, const Term *test)
{
    if (test->kind == TERM_SELECT && (is_false(test->arg[1]) || is_false(test->arg[2]))) {
        bool needs_first = is_false(test->arg[2]);
        const Term *first = needs_first ? test->arg[0] : term_not(&nest->terms, test->arg[0]);
        return guard_push(nest, guard_push(nest, outer, first), test->arg[needs_first ? 1 : 2]);
    }
    return test->kind == TERM_CONSTANT ? outer : NEW(nest->arena, Guard, test, outer);
}

bool effect_is_store(const Effect *effect)
{
    return effect->target->kind == TERM_LOAD && !effect->finish;
}

/* The comparison in `test`, which may also let a first candidate pass unasked: `at < 0 || x > best`. */
static const Term *comparison_in(const Term *test, int choice)
{
    bool is_either = test->kind == TERM_SELECT && test->arg[1]->kind == TERM_CONSTANT;
    const Term *part = is_either ? test->arg[choice ? 2 : 0] : test;
    return part->kind == TERM_LESS ? part : NULL;
}

/* A new value that is taken when it beats the old one, or when its key beats the old one's key. */
static bool is_search_by(Nest *nest, Effect *effect, const Term *old, const Term *comparison, int side)
{
    const Term *key = comparison->arg[side];
    bool by_key = key != effect->value && !(key->kind == TERM_MAGNITUDE && key->arg[0] == effect->value);
    if ((by_key && (!effect->carried || !effect->value->loops)) ||
        term_replace(&nest->terms, key, &effect->value, &old, 1) != comparison->arg[!side])
        return false;
    effect->kind = by_key ? (side ? EFFECT_MAX_AT : EFFECT_MIN_AT) : (side ? EFFECT_MAX : EFFECT_MIN);
    effect->value = key;
    return true;
}

static void find_search(Nest *nest, Effect *effect, const Term *old)
{
    for (const Guard *guard = effect->guard; guard; guard = guard->outer) {
        for (int i = 0; i < 4; i++) {
            const Term *comparison = comparison_in(guard->test, i / 2);
            if (comparison && is_search_by(nest, effect, old, comparison, i % 2)) {
                effect->decided_by = guard->test;
                return;
            }
        }
    }
}

/* Adding a choice between a value and zero is adding that value under a guard. */
static void guard_addend(Nest *nest, Effect *sum)
{
    const Term *value = sum->value;
    const Term *choice =
        value->kind == TERM_SUM && value->count == 1 && !value->value ? value->arg[0] : value;
    if (choice->kind != TERM_SELECT || is_false(choice->arg[1]) == is_false(choice->arg[2]))
        return;
    bool when_true = is_false(choice->arg[2]);
    sum->guard =
        guard_push(nest, sum->guard, when_true ? choice->arg[0] : term_not(&nest->terms, choice->arg[0]));
    sum->value = term_replace(&nest->terms, value, &choice, &choice->arg[when_true ? 1 : 2], 1);
}

void record_effect(Nest *nest, Effect effect, const Term *old)
{
    const Term *value = effect.value;
    if (value == old)
        return;
    if (value->kind == TERM_SELECT && (value->arg[1] == old || value->arg[2] == old)) {
        bool when_true = value->arg[2] == old;
        effect.guard =
            guard_push(nest, effect.guard, when_true ? value->arg[0] : term_not(&nest->terms, value->arg[0]));
        effect.value = value->arg[when_true ? 1 : 2];
        record_effect(nest, effect, old);
        return;
    }
    const Term *added = term_add(&nest->terms, value, -1, old);
    bool adds = effect.carried
                    ? term_contains(old, effect.carried->head) && !term_contains(added, effect.carried->head)
                    : term_factor_of(value, old) == 1;
    if (adds) {
        effect.kind = EFFECT_ADD;
        effect.value = added;
        guard_addend(nest, &effect);
    } else if (!(effect.target->loops >> effect.loop->depth)) {
        find_search(nest, &effect, old);
    }
    g_ptr_array_add(nest->effects, arena_copy(nest->arena, &effect, sizeof effect));
}

/* A variable that is set whenever a search takes a new extreme remembers where that was. */
static void join_search(const GPtrArray *searches, Effect *effect)
{
    FOR_ITEMS (const Effect, search, searches) {
        for (const Guard *guard = effect->guard; guard; guard = guard->outer) {
            if (guard->test != search->decided_by || effect->value == search->value || !effect->value->loops)
                continue;
            effect->kind = search->kind == EFFECT_MAX ? EFFECT_MAX_AT : EFFECT_MIN_AT;
            effect->value = search->value;
            effect->decided_by = guard->test;
            return;
        }
    }
}

static void find_finish(Nest *nest, const GPtrArray *stores, Effect *sum)
{
    FOR_ITEMS (const Effect, store, stores) {
        if (store->loop->depth < sum->loop->depth && loop_at(sum->loop, store->loop->depth) == store->loop &&
            !is_scratch(nest, store->target) && term_contains(store->value, sum->carried->after)) {
            sum->finish = store;
            sum->target = store->target;
            return;
        }
    }
}

static const Loop *only_loop_of(const Term *access, const Loop *inner)
{
    LoopSet loops = access->loops;
    return loops && !(loops & (loops - 1)) ? loop_at(inner, (int)g_bit_storage(loops) - 1) : NULL;
}

/* Sums that are kept in a small local array, and copied out by another loop. */
static void find_finish_of_array(Nest *nest, const GPtrArray *stores, Effect *sum)
{
    const Loop *adding = only_loop_of(sum->target, sum->loop);
    FOR_ITEMS (const Effect, store, stores) {
        if (!adding || !adding->index || store->loop == sum->loop || is_scratch(nest, store->target))
            continue;
        g_autoptr(GPtrArray) parts = term_parts(store->value);
        FOR_ITEMS (const Term, part, parts) {
            const Loop *copying = part->kind == TERM_LOAD ? only_loop_of(part, store->loop) : NULL;
            if (!copying || !copying->index ||
                term_replace(&nest->terms, part, &copying->index->head, &adding->index->head, 1) !=
                    sum->target)
                continue;
            sum->finish = store;
            sum->target =
                term_replace(&nest->terms, store->target, &copying->index->head, &adding->index->head, 1);
            return;
        }
    }
}

static bool matters(const Effect *effect)
{
    if (!effect->carried)
        return true;
    if (effect->kind == EFFECT_ADD)
        return effect->carried->role == ROLE_ACCUMULATOR;
    return effect->kind != EFFECT_SET;
}

static void collect_loads(Nest *nest)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    FOR_ITEMS (const Effect, effect, nest->effects) {
        term_collect(effect->value, seen, parts);
        if (effect->target->kind == TERM_LOAD)
            term_collect(effect->target->arg[0], seen, parts);
        for (const Guard *guard = effect->guard; guard; guard = guard->outer)
            term_collect(guard->test, seen, parts);
    }
    FOR_ITEMS (const Loop, loop, nest->loops)
        FOR_ITEMS (const Term, test, loop->tests)
            term_collect(test, seen, parts);
    FOR_ITEMS (const Term, part, parts)
        if (part->kind == TERM_LOAD)
            g_ptr_array_add(nest->loads, (void *)part);
}

void settle_effects(Nest *nest)
{
    g_autoptr(GPtrArray) searches = g_ptr_array_new(), stores = g_ptr_array_new();
    FOR_ITEMS (Effect, effect, nest->effects) {
        if (effect->kind == EFFECT_MAX || effect->kind == EFFECT_MIN)
            g_ptr_array_add(searches, effect);
        if (!effect_is_store(effect))
            continue;
        g_ptr_array_add(stores, effect);
        if (!is_stored(nest, effect->target))
            g_hash_table_insert(nest->first_stores, (void *)array_of(nest, effect->target),
                                arena_copy(nest->arena, effect, sizeof *effect));
    }
    GPtrArray *kept = arena_list(nest->arena);
    FOR_ITEMS (Effect, effect, nest->effects) {
        bool is_temporary =
            effect->carried && is_local_to(effect->carried->var, effect->loop->stmt) && !nest->is_concept;
        if (effect->kind == EFFECT_SET && !(effect->target->loops & 1U << effect->loop->depth) &&
            !is_temporary)
            join_search(searches, effect);
        if (!matters(effect))
            continue;
        if (effect->carried && effect->kind == EFFECT_ADD)
            find_finish(nest, stores, effect);
        else if (effect->kind == EFFECT_ADD && is_scratch(nest, effect->target))
            find_finish_of_array(nest, stores, effect);
        g_ptr_array_add(kept, effect);
    }
    nest->effects = kept;
    collect_loads(nest);
}
