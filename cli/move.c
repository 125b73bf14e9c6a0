#include "cli/move.h"

#include <string.h>

/* The matrix that is factored, as far as the loop shows it. A name in capitals is for the user to fill in. */
typedef struct {
    const char *order, *starts, *indices, *values;
    bool is_compressed;        /* in arrays that splift_lu_factor_columns takes as they are */
    const char *index, *value; /* of one entry */
} Input;

static const char *text_of(Arena *arena, const Term *term, const char *otherwise)
{
    if (term && term->kind == TERM_SYMBOL)
        return *((const Var *)term->id)->name == '%' ? otherwise : ((const Var *)term->id)->name;
    return term && term->origin && term->origin->span.source ? span_text(arena, term->origin->span)
                                                             : otherwise;
}

/* The one variable or element in the bound of the outermost loop. */
static const Term *order_of(const Loop *root)
{
    const Term *test = root->is_counted && root->tests->len ? root->tests->pdata[0] : NULL;
    for (int side = 0; test && side < test->count; side++) {
        const Term *bound = test->arg[side];
        bound = bound->kind == TERM_SUM && bound->count == 1 && bound->factor[0] == 1 ? bound->arg[0] : bound;
        if (!bound->loops && (bound->kind == TERM_SYMBOL || bound->kind == TERM_LOAD))
            return bound;
    }
    return NULL;
}

/* What a store into a work vector copies from a row of a matrix that the nest only reads. */
static const Term *scattered_entry(Nest *nest, const Effect *effect)
{
    if (!effect_is_store(effect) || !effect->loop->row_of || !effect->loop->index ||
        !type_is_floating(effect->target->type) || !innermost_index(effect->target))
        return NULL;
    g_autoptr(GPtrArray) parts = term_parts(effect->value);
    FOR_ITEMS (const Term, part, parts)
        if (part->kind == TERM_LOAD && type_is_floating(part->type) && part->loops >> effect->loop->depth &&
            !innermost_index(part) && !is_stored(nest, part))
            return part;
    return NULL;
}

/* An element of one plain array of this type, with no constant in its subscript. */
static bool is_plain(Nest *nest, const Term *load, Type type)
{
    return load->kind == TERM_LOAD && load->type == type && !load->id && array_root(nest, load) &&
           !is_array_term(array_root(nest, load)) && load->arg[0]->kind == TERM_SUM && !load->arg[0]->value;
}

static bool ends_at_next_start(Nest *nest, const Loop *row, const Term *start)
{
    const Term *next = term_add(&nest->terms, start->arg[0], 1, term_constant(&nest->terms, sizeof(int)));
    FOR_ITEMS (const Term, test, row->tests) {
        g_autoptr(GPtrArray) parts = term_parts(test);
        FOR_ITEMS (const Term, part, parts)
            if (part->kind == TERM_LOAD && part->arg[0] == next)
                return true;
    }
    return false;
}

/* Its subscript is the outermost index, at most permuted, and not shifted to a block of a larger matrix. */
static bool runs_through_all(const Term *load)
{
    const Term *address = load->arg[0];
    if (address->kind != TERM_SUM || address->count != 2)
        return false;
    const Term *subscript = address->arg[address->arg[0]->loops ? 0 : 1];
    return subscript->kind != TERM_LOAD || runs_through_all(subscript);
}

static bool find_scattered(Arena *arena, Nest *nest, const Idiom *idiom, Input *input)
{
    FOR_ITEMS (const Effect, effect, nest->effects) {
        const Term *value = scattered_entry(nest, effect);
        if (!value)
            continue;
        const Term *index = innermost_index(effect->target), *start = effect->loop->index->entry;
        input->index = text_of(arena, index, "INDEX");
        input->value = text_of(arena, value, "VALUE");
        input->indices = array_name(nest, index);
        input->values = array_name(nest, value);
        input->starts = start->kind == TERM_LOAD ? array_name(nest, start) : NULL;
        input->order = input->starts && !runs_through_all(start) ? "ORDER" : input->order;
        input->is_compressed = idiom->first_index != 1 && is_plain(nest, value, TYPE_F64) &&
                               is_plain(nest, index, TYPE_I32) && is_plain(nest, start, TYPE_I32) &&
                               ends_at_next_start(nest, effect->loop, start);
        return true;
    }
    return false;
}

/* A node's member names an entry as it stands, and an array needs a subscript. */
static const char *entry_of(Arena *arena, const Idiom *idiom, const char *role, const char *otherwise)
{
    const Operand *operand = idiom_operand(idiom, role);
    if (!operand)
        return otherwise;
    bool is_array =
        g_strcmp0(idiom->storage, "linked lists") != 0 && operand->base && !strchr(operand->name, '[');
    return is_array ? arena_printf(arena, "%s[ENTRY]", operand->name) : operand->name;
}

static bool is_real_update(const Effect *effect)
{
    Type type = effect->target->type;
    return effect->kind == EFFECT_ADD && effect_is_store(effect) && effect->loop->depth >= 2 &&
           type_is_floating(type) && type != TYPE_C32 && type != TYPE_C64;
}

/* Updates of two members in one loop are those of a complex number. */
static bool has_real_update(const Nest *nest)
{
    FOR_ITEMS (const Effect, effect, nest->effects) {
        bool is_real = is_real_update(effect);
        FOR_ITEMS (const Effect, other, nest->effects)
            is_real &= !is_real_update(other) || other->loop != effect->loop ||
                       other->target->id == effect->target->id;
        if (is_real)
            return true;
    }
    return false;
}

/* Without a matrix of its own to read, a left-looking loop on compressed columns shows only its factors. */
static Input input_of(Arena *arena, Nest *nest, const Idiom *idiom, bool is_left)
{
    Input input = {text_of(arena, order_of(nest->root), "ORDER"), .index = "INDEX", .value = "VALUE"};
    if (find_scattered(arena, nest, idiom, &input) ||
        (is_left && g_strcmp0(idiom->storage, "linked lists") != 0))
        return input;
    input.index = entry_of(arena, idiom, "col", input.index);
    input.value = entry_of(arena, idiom, "C", input.value);
    input.starts = idiom_operand(idiom, "first") ? idiom_operand(idiom, "first")->name : NULL;
    return input;
}

GPtrArray *idiom_move(Arena *arena, const Idiom *idiom)
{
    GPtrArray *lines = arena_list(arena);
    bool is_left = strcmp(idiom->concept->name, "LU_LEFT") == 0;
    Nest *nest =
        is_left || strcmp(idiom->concept->name, "LU_RIGHT") == 0 ? nest_of(arena, idiom->loop, false) : NULL;
    if (!nest || !has_real_update(nest))
        return lines;
    Input input = input_of(arena, nest, idiom, is_left);
    const char *options = is_left ? "NULL" : "&(splift_lu_options){SPLIFT_LU_RIGHT}";
    if (input.is_compressed) {
        g_ptr_array_add(lines, arena_printf(arena, "splift_lu_factor_columns(%s, %s, %s, %s, %s, &lu);",
                                            input.order, input.starts, input.indices, input.values, options));
    } else {
        g_ptr_array_add(lines,
                        arena_printf(arena, "splift_dynamic_empty(MPI_COMM_SELF, %s, %s, %s, &entries);",
                                     input.order, input.order,
                                     is_left ? "SPLIFT_COLUMN_STORE" : "SPLIFT_LINKED_LISTS"));
        g_ptr_array_add(
            lines, arena_printf(arena, "splift_fill_in(entries, %s, %s, %s); // for every entry, from 0%s%s",
                                is_left ? input.index : "LINE", is_left ? "LINE" : input.index, input.value,
                                input.starts ? "; see " : "", input.starts ? input.starts : ""));
        g_ptr_array_add(lines, "splift_dynamic_matrix(entries, &matrix);");
        g_ptr_array_add(lines, arena_printf(arena, "splift_lu_factor(matrix, %s, &lu);", options));
    }
    g_ptr_array_add(
        lines, is_left
                   ? "splift_lu_solve(lu, B, X); // splift_lu_solve_transposed, if the lines are rows"
                   : "splift_lu_solve(lu, B, X); // splift_lu_solve_transposed, if the lines are columns");
    return lines;
}
