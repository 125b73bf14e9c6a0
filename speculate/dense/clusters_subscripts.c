/* Reads one or two affine subscripts out of each address. That different subscripts are different memory is
   a guess, which the run-time test for overlap bears out. */
#include "speculate/dense/clusters.h"

enum { SHORTEST_ROW = 16, LARGEST_FACTOR = 1 << 10, LARGEST_OFFSET = 1 << 24, MAX_REFERENCES = 24 };

typedef struct {
    Clusters *clusters;
    const Dense *dense;
    Arena *arena;
    Reference reference;
    Expr *origin; /* the element's address, in the subscripts i and j */
} Reader;

static int loop_of(const Reader *reader, const Expr *factor)
{
    for (int loop = 0; loop < reader->clusters->depth; loop++)
        if (factor->kind == EX_VAR && factor->var == reader->clusters->loops[loop]->target->var)
            return loop;
    return -1;
}

static bool is_fixed(const Reader *reader, const Expr *expr)
{
    return !expr_uses_any(expr, reader->dense->model->assigned);
}

static void add_to_origin(Reader *reader, Expr *term)
{
    Arena *arena = reader->arena;
    reader->origin = expr_binary(arena, OP_ADD, TYPE_I64, reader->origin, expr_cast(arena, TYPE_I64, term));
}

static void add_subscript(Reader *reader, int index, Expr *stride)
{
    add_to_origin(reader,
                  expr_binary(reader->arena, OP_MUL, TYPE_I64, index_value(reader->dense, index), stride));
}

static int64_t *coefficient_of(Reader *reader, int subscript, int loop)
{
    return loop < 0 ? &reader->reference.offset[subscript] : &reader->reference.factor[subscript][loop];
}

/* Takes the counter out of a monomial, and returns its loop, or -1. */
static int take_counter(const Reader *reader, Monomial *monomial)
{
    for (int i = 0; i < monomial->count; i++) {
        int loop = loop_of(reader, monomial->factors[i]);
        if (loop >= 0) {
            monomial->factors[i] = monomial->factors[--monomial->count];
            return loop;
        }
    }
    return -1;
}

/* The outermost long constant that a moving subscript is multiplied by. */
static int64_t constant_row(const Reader *reader, const Expr *expr, int64_t scale, int64_t least)
{
    if (is_fixed(reader, expr) || expr->kind == EX_LOAD || !expr->arg[0])
        return 0;
    for (int side = 0; side < 2 && expr->op == OP_MUL; side++)
        if (expr->arg[side]->kind == EX_INT && ABS(expr->arg[side]->value) < INT32_MAX)
            scale *= ABS(expr->arg[side]->value);
    if (scale >= least)
        return scale;
    int64_t row = constant_row(reader, expr->arg[0], scale, least);
    return row || !expr->arg[1] ? row : constant_row(reader, expr->arg[1], scale, least);
}

static bool read_table(Reader *reader, const Expr *table)
{
    Reader inner = *reader;
    const GPtrArray *polynomial = polynomial_of(reader->arena, table->arg[0]);
    inner.origin = expr_int(reader->arena, TYPE_I64, 0);
    FOR_ITEMS (const Monomial, term, polynomial) {
        Monomial rest = *term;
        int loop = take_counter(reader, &rest);
        if (!rest.count && rest.coefficient % type_size(TYPE_PTR) == 0)
            *coefficient_of(reader, 0, loop) += rest.coefficient / type_size(TYPE_PTR);
        else if (loop < 0 && is_fixed(reader, monomial_value(reader->arena, &rest)))
            add_to_origin(&inner, monomial_value(reader->arena, &rest));
        else
            return false;
    }
    add_subscript(&inner, INDEX_I, expr_int(reader->arena, TYPE_I64, type_size(TYPE_PTR)));
    add_to_origin(reader,
                  expr_new(reader->arena, (Expr){.kind = EX_LOAD,
                                                 .type = TYPE_PTR,
                                                 .arg = {expr_cast(reader->arena, TYPE_PTR, inner.origin)}}));
    reader->reference.rank = 2;
    return true;
}

/* The product of variables, if any, that a counter is multiplied by. */
static Expr *variable_row(const Reader *reader, const GPtrArray *polynomial)
{
    FOR_ITEMS (const Monomial, term, polynomial) {
        Monomial rest = *term;
        rest.coefficient = 1;
        if (take_counter(reader, &rest) >= 0 && rest.count)
            return monomial_value(reader->arena, &rest);
    }
    return NULL;
}

static bool read_term(Reader *reader, Monomial term, Expr *variable, int64_t row, int64_t size)
{
    int loop = take_counter(reader, &term);
    int64_t bytes = term.coefficient;
    term.coefficient = 1;
    Expr *rest = monomial_value(reader->arena, &term);
    if (!term.count) {
        int64_t rows = row ? (bytes + (bytes < 0 ? -row : row) / 2) / row : 0;
        *coefficient_of(reader, 0, loop) += rows;
        *coefficient_of(reader, 1, loop) += (bytes - rows * row) / size;
        return (bytes - rows * row) % size == 0;
    }
    if (variable && same_value(rest, variable)) {
        *coefficient_of(reader, 0, loop) += bytes / size;
        return bytes % size == 0 && is_fixed(reader, variable);
    }
    if (loop >= 0)
        return false;
    if (!is_fixed(reader, rest))
        return term.count == 1 && bytes == 1 && term.factors[0]->kind == EX_LOAD &&
               term.factors[0]->type == TYPE_PTR && reader->reference.rank == 1 &&
               read_table(reader, term.factors[0]);
    term.coefficient = bytes;
    add_to_origin(reader, monomial_value(reader->arena, &term));
    return true;
}

static bool is_modest(const Reference *reference)
{
    bool is_modest = true;
    for (int s = 0; s < 2; s++) {
        is_modest &= ABS(reference->offset[s]) < LARGEST_OFFSET;
        for (int loop = 0; loop < MAX_RANK; loop++)
            is_modest &= ABS(reference->factor[s][loop]) < LARGEST_FACTOR;
    }
    return is_modest;
}

static bool read_address(Reader *reader, Expr *place)
{
    Arena *arena = reader->arena;
    Reference *reference = &reader->reference;
    const GPtrArray *polynomial = polynomial_of(arena, place->arg[0]);
    Expr *variable = variable_row(reader, polynomial);
    int64_t size = type_size(place->type),
            row = variable || reader->clusters->depth == 1
                      ? 0
                      : constant_row(reader, place->arg[0], 1, SHORTEST_ROW * size);
    reference->rank = variable || row ? 2 : 1;
    FOR_ITEMS (const Monomial, term, polynomial)
        if (!read_term(reader, *term, variable, row, size))
            return false;
    if (variable || row)
        add_subscript(reader, INDEX_I,
                      variable
                          ? expr_binary(arena, OP_MUL, TYPE_I64, variable, expr_int(arena, TYPE_I64, size))
                          : expr_int(arena, TYPE_I64, row));
    add_subscript(reader, INDEX_J, expr_int(arena, TYPE_I64, size));
    if (reference->rank == 1) {
        reference->offset[0] = reference->offset[1];
        for (int loop = 0; loop < MAX_RANK; loop++)
            reference->factor[0][loop] = reference->factor[1][loop];
    }
    reference->element = expr_new(arena, (Expr){.kind = EX_LOAD,
                                                .type = place->type,
                                                .array = place->array,
                                                .arg = {expr_cast(arena, TYPE_PTR, reader->origin)}});
    return is_modest(reference);
}

/* One array in two shapes, or at two variable distances, cannot be told apart from itself. */
bool add_reference(Clusters *clusters, const Dense *dense, Expr *place, bool writes)
{
    Arena *arena = dense->model->arena;
    Reader reader = {clusters,
                     dense,
                     arena,
                     {.array = (int)clusters->references->len, .writes = writes, .place = place},
                     expr_int(arena, TYPE_I64, 0)};
    if (!read_address(&reader, place))
        return false;
    FOR_ITEMS (Reference, known, clusters->references) {
        if (same_value(known->place, place)) {
            known->writes |= writes;
            return true;
        }
        if (same_value(known->element, reader.reference.element) && known->place->type == place->type)
            reader.reference.array = known->array;
        else if (g_strcmp0(known->place->array, place->array) == 0 && (known->writes || writes))
            return false;
    }
    g_ptr_array_add(clusters->references, arena_copy(arena, &reader.reference, sizeof reader.reference));
    return clusters->references->len <= MAX_REFERENCES;
}
