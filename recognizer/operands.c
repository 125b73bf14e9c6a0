/* Names an idiom's operands in the user's words, those behind the holes of its concept too. */
#include "recognizer/recognize.h"

#include <string.h>

typedef struct {
    Arena *arena;
    Idiom *idiom;
    Nest *nest;
} Namer;

const Operand *idiom_operand(const Idiom *idiom, const char *role)
{
    FOR_ITEMS (const Operand, operand, idiom->operands)
        if (strcmp(operand->role, role) == 0)
            return operand;
    return NULL;
}

static void add_operand(const Namer *namer, const char *role, const Term *user)
{
    if (!user || !*role || idiom_operand(namer->idiom, role))
        return;
    const Var *base = array_base(namer->nest, user);
    if (base && base->home) /* a cell lives no longer than the nest */
        base = expr_holder(&(Expr){.kind = EX_LOAD, .arg = {base->home}});
    g_ptr_array_add(namer->idiom->operands,
                    NEW(namer->arena, Operand, role,
                        arena_printf(namer->arena, "%s", array_name(namer->nest, user)), user->type,
                        user->origin ? user->origin->span : namer->idiom->loop->span, base));
}

/* The first load in `term`, or in what its variables start from, that moves with the outer loops alone. */
static const Term *outer_load(const Term *term, const Loop *inner, bool is_floating)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    term_collect(term, seen, parts);
    for (guint i = 0; i < parts->len; i++) {
        const Term *part = parts->pdata[i];
        const Carried *carried = part->id;
        if (part->kind == TERM_CARRIED && !is_floating)
            term_collect(carried->role == ROLE_DELAYED ? carried->next : carried->entry, seen, parts);
        if (part->kind == TERM_LOAD && part->loops && !(part->loops >> inner->depth) &&
            (is_floating ? type_is_floating(part->type)
                         : type_is_integer(part->type) ||
                               (part->type == TYPE_PTR && inner->index->role == ROLE_CHASE)))
            return part;
    }
    return NULL;
}

static void describe_bounds(const Namer *namer, const Loop *row, const Term *values)
{
    const Term *first = values ? outer_load(values, row, false) : NULL, *end = NULL;
    const Term *start = outer_load(row->index->entry, row, false);
    FOR_ITEMS (const Term, test, row->tests)
        for (int side = test->count; side-- > 0 && !end;)
            if (test->arg[side]->loops >> row->depth == 0)
                end = outer_load(test->arg[side], row, false);
    if (!first && start && end)
        first = start;
    end = end ? end : start;
    add_operand(namer, "first", first);
    if (end && (!first || array_of(namer->nest, first) != array_of(namer->nest, end)))
        add_operand(namer, "end", end);
}

static void describe_rows(const Namer *namer, const Match *match)
{
    const Effect *kernel = match->effects[0];
    const Term *values = match_operand(match, "C");
    const Loop *row = NULL;
    for (const Loop *loop = kernel->loop; loop; loop = loop->parent)
        if (loop->row_of && loop->index && (!row || !(match->form->traits & DECIDES_ALONE)))
            row = loop;
    if (!row)
        return;
    if (values && match_operand(match, "a") && kernel->target->kind == TERM_LOAD &&
        is_indirect(kernel->target))
        add_operand(namer, "b", outer_load(kernel->value, row, true));
    describe_bounds(namer, row, values);
    const Term *root = values ? array_root(namer->nest, values) : NULL;
    namer->idiom->storage = row->index->role == ROLE_CHASE ? "linked lists"
                            : root && is_array_term(root)  ? "an array per row"
                                                           : "compressed";
}

static bool is_repeated(const Match *match)
{
    const Effect *kernel = match->effects[0];
    const Term *value = kernel->value;
    if (value->kind == TERM_SUM && value->count > 1 &&
        are_unrolled_copies(match->nest, kernel->loop, value->arg[0], value->arg[1]))
        return true;
    FOR_ITEMS (const Effect, other, match->nest->effects)
        if (other != kernel && are_unrolled_copies(match->nest, kernel->loop, value, other->value))
            return true;
    const Term *skeleton = term_skeleton(&match->nest->terms, value);
    return skeleton->kind == TERM_SUM && skeleton->count < value->count;
}

static bool adds_to_target(Nest *nest, const Effect *kernel)
{
    const Effect *first = g_hash_table_lookup(nest->first_stores, array_of(nest, kernel->target));
    return kernel->kind == EFFECT_ADD && first &&
           (first->kind == EFFECT_ADD || term_contains(first->value, first->target));
}

void describe_operands(Arena *arena, Idiom *idiom, const Match *match)
{
    Nest *nest = match->nest;
    Namer namer = {arena, idiom, nest};
    const Effect *kernel = match->effects[0];
    for (int i = 0; i < match->pair_count; i++) {
        const Term *user = match->pairs[i].user;
        if (user->kind == TERM_LOAD || !kernel->finish)
            add_operand(&namer, match->pairs[i].role, user);
        idiom->is_sparse |= user->kind == TERM_LOAD && user->loops && is_indirect(user);
    }
    describe_rows(&namer, match);
    const Carried *index = nest->root->index;
    bool has_base = index && index->entry->kind == TERM_CONSTANT && (uint64_t)index->entry->value <= 1;
    idiom->first_index = has_base ? (int)index->entry->value : -1;
    idiom->is_unrolled = nest->root->is_unrolled && is_repeated(match);
    const Term *col = match_operand(match, "col");
    idiom->scatters = col && term_contains(kernel->target, col);
    idiom->target = arena_printf(arena, "%s", array_name(nest, kernel->target));
    idiom->adds_to_target = adds_to_target(nest, kernel);
}
