/* One walk over the IR both writes and reads: each step takes what is there, and returns what should be. */
#include "recognizer/image.h"

#include <string.h>

typedef struct {
    Arena *arena;
    const Joined *joined;
    GByteArray *out; /* null while reading */
    const uint8_t *in;
    GHashTable *numbers; /* of the objects that have been written, from 1 */
    GPtrArray *objects;  /* that have been read */
} Stream;

#define PASS(step, field) ((field) = pass_##step(stream, field))

/* Seven bits to a byte; the eighth says that more follow. */
static int64_t pass_number(Stream *stream, int64_t number)
{
    uint64_t bits = stream->out ? (uint64_t)number : 0;
    uint8_t byte = 0x80;
    for (int shift = 0; byte & 0x80; shift += 7) {
        if (stream->out) {
            byte = (bits >> shift & 0x7F) | (bits >> shift > 0x7F ? 0x80 : 0);
            g_byte_array_append(stream->out, &byte, 1);
        } else {
            byte = *stream->in++;
            bits |= (uint64_t)(byte & 0x7F) << shift;
        }
    }
    return (int64_t)bits;
}

#define PASS_NUMBER(field) ((field) = (__typeof__(field))pass_number(stream, field))

/* Whether the object is met for the first time, so that its fields must follow. */
static bool pass_object(Stream *stream, void **object, size_t size)
{
    if (stream->out) {
        bool is_new = *object && !g_hash_table_contains(stream->numbers, *object);
        if (is_new)
            g_hash_table_insert(stream->numbers, *object,
                                GUINT_TO_POINTER(g_hash_table_size(stream->numbers) + 1));
        pass_number(stream, GPOINTER_TO_UINT(g_hash_table_lookup(stream->numbers, *object)));
        return is_new;
    }
    int64_t number = pass_number(stream, 0);
    bool is_new = number > stream->objects->len;
    if (is_new)
        g_ptr_array_add(stream->objects, arena_alloc(stream->arena, size));
    *object = number ? stream->objects->pdata[number - 1] : NULL;
    return is_new;
}

static const char *pass_text(Stream *stream, const char *text)
{
    int64_t size = pass_number(stream, text ? (int64_t)strlen(text) + 1 : 0);
    if (stream->out) {
        g_byte_array_append(stream->out, (const uint8_t *)text, (guint)size);
        return text;
    }
    stream->in += size;
    return size ? g_intern_string((const char *)stream->in - size) : NULL;
}

static uint32_t pass_offset(Stream *stream, uint32_t offset)
{
    const GArray *starts = stream->joined->starts;
    guint file = 0;
    while (file + 1 < starts->len && g_array_index(starts, uint32_t, file + 1) <= offset)
        file++;
    uint32_t start = g_array_index(starts, uint32_t, pass_number(stream, file));
    return start + (uint32_t)pass_number(stream, offset - start);
}

static Span pass_span(Stream *stream, Span span)
{
    span.source = pass_number(stream, span.source != NULL) ? stream->joined->source : NULL;
    PASS(offset, span.begin);
    PASS(offset, span.end);
    return span;
}

/* A variable's home, a statement's origin and a function's flow come after the lowering. */
static Var *pass_var(Stream *stream, void *object)
{
    if (!pass_object(stream, &object, sizeof(Var)))
        return object;
    Var *var = object;
    PASS(text, var->name);
    PASS(span, var->declared);
    PASS_NUMBER(var->type);
    PASS_NUMBER(var->storage);
    PASS_NUMBER(var->exposed);
    PASS_NUMBER(var->is_reached_unseen);
    PASS_NUMBER(var->is_volatile);
    PASS_NUMBER(var->is_restrict);
    PASS_NUMBER(var->is_record_address);
    PASS_NUMBER(var->is_row_size);
    PASS_NUMBER(var->is_jump_flag);
    PASS_NUMBER(var->size);
    return var;
}

static Expr *pass_expr(Stream *stream, void *object)
{
    if (!pass_object(stream, &object, sizeof(Expr)))
        return object;
    Expr *expr = object;
    PASS_NUMBER(expr->kind);
    PASS_NUMBER(expr->op);
    PASS_NUMBER(expr->type);
    PASS_NUMBER(expr->size);
    PASS_NUMBER(expr->is_volatile);
    PASS_NUMBER(expr->value);
    PASS(text, expr->text);
    PASS(text, expr->array);
    PASS(var, expr->var);
    PASS(span, expr->span);
    for (int i = 0; i < MAX_OPERANDS; i++)
        PASS(expr, expr->arg[i]);
    return expr;
}

static Stmt *pass_stmts(Stream *stream, void *object)
{
    if (!pass_object(stream, &object, sizeof(Stmt)))
        return object;
    Stmt *stmt = object;
    PASS_NUMBER(stmt->kind);
    PASS_NUMBER(stmt->never_returns);
    PASS_NUMBER(stmt->is_library);
    PASS_NUMBER(stmt->only_reads);
    PASS_NUMBER(stmt->is_beside_read);
    PASS_NUMBER(stmt->is_beside_write);
    PASS_NUMBER(stmt->stays);
    PASS_NUMBER(stmt->from_goto);
    PASS_NUMBER(stmt->from_call);
    PASS_NUMBER(stmt->argument_count);
    if (stmt->argument_count && !stmt->arguments)
        stmt->arguments = (Expr **)arena_alloc(stream->arena, stmt->argument_count * sizeof(Expr *));
    for (int i = 0; i < stmt->argument_count; i++)
        PASS(expr, stmt->arguments[i]);
    PASS(text, stmt->name);
    PASS(span, stmt->span);
    PASS(span, stmt->anchor);
    PASS(expr, stmt->target);
    PASS(expr, stmt->value);
    PASS(stmts, stmt->body);
    PASS(stmts, stmt->other);
    PASS(stmts, stmt->next);
    return stmt;
}

/* Passes its length only. */
static GPtrArray *pass_list(Stream *stream, GPtrArray *list)
{
    list = list ? list : arena_list(stream->arena);
    g_ptr_array_set_size(list, (int)pass_number(stream, list->len));
    return list;
}

static GPtrArray *pass_vars(Stream *stream, GPtrArray *vars)
{
    PASS(list, vars);
    for (guint i = 0; i < vars->len; i++)
        PASS(var, vars->pdata[i]);
    return vars;
}

static Function *pass_function(Stream *stream, Function *function)
{
    function = function ? function : NEW(stream->arena, Function, .layout = arena_list(stream->arena));
    PASS(text, function->name);
    PASS(vars, function->parameters);
    PASS(vars, function->variables);
    PASS(stmts, function->body);
    PASS(span, function->span);
    PASS_NUMBER(function->size);
    PASS_NUMBER(function->is_static);
    PASS_NUMBER(function->is_inline);
    PASS_NUMBER(function->is_replaceable);
    PASS_NUMBER(function->is_opaque);
    PASS_NUMBER(function->may_have_target);
    return function;
}

static void pass_functions(Stream *stream, Unit *unit)
{
    PASS(list, unit->functions);
    for (guint i = 0; i < unit->functions->len; i++) {
        Function *function = PASS(function, unit->functions->pdata[i]);
        function->unit = unit;
        g_hash_table_insert(unit->by_name, (char *)function->name, function);
    }
}

void image_write(GByteArray *image, const Joined *joined, Unit *unit)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    Stream stream = {unit->arena, joined, image, .numbers = numbers};
    pass_text(&stream, joined->checksum);
    pass_functions(&stream, unit);
}

Unit *image_read(Arena *arena, const uint8_t *image, const Joined *joined)
{
    g_autoptr(GPtrArray) objects = g_ptr_array_new();
    Stream stream = {arena, joined, .in = image, .objects = objects};
    if (g_strcmp0(pass_text(&stream, NULL), joined->checksum) != 0)
        return NULL;
    Unit *unit = NEW(arena, Unit, arena, joined->source, .by_name = arena_table(arena, NULL, NULL),
                     .beliefs = arena_list(arena));
    pass_functions(&stream, unit);
    return unit;
}
