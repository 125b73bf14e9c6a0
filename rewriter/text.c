/* Expressions as C, with every conversion and every order of operations spelt out. */
#include "rewriter/text.h"
#include "speculate/product/sweep.h"

#include <string.h>

void put(Writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(writer->out, format, arguments);
    va_end(arguments);
}

void line(Writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    writer->depth -= text[0] == '}';
    put(writer, "%*s%s\n", text[0] == '#' ? 0 : 2 * writer->depth, "", text);
    writer->depth += g_str_has_suffix(text, "{");
}

/* In octal wherever a byte could end the literal, start a trigraph or be taken for the prefix. */
const char *string_literal(Arena *arena, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) out = g_string_new("\"");
    for (const char *c = valid; *c; c++)
        g_string_append_printf(out, g_ascii_isalnum(*c) || strchr(" ./_-+", *c) ? "%c" : "\\%03o",
                               (unsigned char)*c);
    return arena_printf(arena, "%s\"", out->str);
}

char *text_finish(Arena *arena, const GString *text)
{
    g_auto(GStrv) pieces = g_strsplit(text->str, "@", -1);
    g_autofree char *named = g_strjoinv("__splift_", pieces);
    /* git warns of a blank at the end of a line. */
    g_auto(GStrv) lines = g_strsplit(named, " \n", -1);
    return arena_adopt(arena, g_strjoinv("\n", lines), g_free);
}

static Type slot_type(const Scalar *scalar)
{
    return scalar->role != SCALAR_ADDRESS && type_is_floating(scalar->var->type) ? scalar->var->type
                                                                                 : TYPE_I64;
}

const char *slot_read(const Writer *writer, const char *slots, const Scalar *scalar)
{
    Type type = scalar->role == SCALAR_ADDRESS ? TYPE_PTR : scalar->var->type;
    g_assert(scalar->slot >= 0);
    return arena_printf(writer->kernel->arena, "((@%s)%s[%d].@as_%s)", type_name(type), slots, scalar->slot,
                        type_name(slot_type(scalar)));
}

const char *slot_write(const Writer *writer, const char *slots, const Scalar *scalar, const char *value)
{
    const char *type = type_name(slot_type(scalar));
    return arena_printf(writer->kernel->arena, "%s[%d].@as_%s = (@%s)%s;", slots, scalar->slot, type, type,
                        value);
}

static void write_expr(Writer *writer, const Expr *expr);

/* Only a loop whose arrays have been tested may leave the compiler its assumptions about types. */
static void write_load(Writer *writer, Type type, const Expr *address)
{
    put(writer, "(*(@%s%s *)", writer->naming == IN_LOCALS && !writer->kernel->may_pun ? "" : "any_",
        type_name(type));
    put(writer, writer->fetches ? "(void *)@current((@i64)" : "(void *)");
    write_expr(writer, address);
    if (writer->fetches)
        put(writer, ", %d)", type_size(type));
    put(writer, ")");
}

static const Expr *address_in_use(const Writer *writer, const Expr *load)
{
    const Access *access = writer->in_copy ? access_of(writer->kernel, writer->in_copy, load) : NULL;
    if (!access || !(writer->kernel->sweep ? access == writer->kernel->sweep->target : is_work_array(access)))
        return load->arg[0];
    Arena *arena = writer->kernel->arena;
    return expr_binary(arena, OP_ADD, TYPE_I64, expr_cast(arena, TYPE_I64, load->arg[0]),
                       expr_new(arena, (Expr){.kind = EX_REAL, .type = TYPE_I64, .text = "@shift"}));
}

static void write_var(Writer *writer, Var *var)
{
    const Scalar *scalar = writer->kernel && writer->naming != IN_USER_CODE
                               ? g_hash_table_lookup(writer->kernel->scalar_of, var)
                               : NULL;
    if (writer->naming == IN_USER_CODE && var->home)
        write_load(writer, var->type, var->home);
    else if (writer->naming == IN_USER_CODE)
        put(writer, "((@%s)%s%s)", type_name(var->type), var->type == TYPE_PTR ? "(@i64)" : "", var->name);
    else if (!scalar)
        put(writer, "@t");
    else if (writer->naming == IN_SLOTS)
        put(writer, "%s", slot_read(writer, "@s", scalar));
    else if (writer->naming == IN_MEMORY && scalar->home)
        write_load(writer, var->type, scalar->home);
    else
        put(writer, "@v%d", scalar->number);
}

static void write_address(Writer *writer, const Var *var)
{
    if (writer->naming == IN_USER_CODE) {
        put(writer, "((@ptr)(@i64)&%s)", var->name);
        return;
    }
    const Scalar *scalar = g_hash_table_lookup(writer->kernel->address_of, var);
    if (writer->naming == IN_SLOTS)
        put(writer, "%s", slot_read(writer, "@s", scalar));
    else
        put(writer, "@v%d", scalar->number);
}

static void write_operation(Writer *writer, const Expr *expr)
{
    bool crosses = expr->kind == EX_CAST && (expr->type == TYPE_PTR || expr->arg[0]->type == TYPE_PTR);
    const char *between[] = {"", ", ", ", "};
    put(writer, "((@%s)%s", type_name(expr->type), crosses ? "(@i64)" : "");
    if (expr->kind == EX_MATH)
        put(writer, "__builtin_%s", expr->text);
    if (expr->kind == EX_SELECT) {
        between[1] = " ? ";
        between[2] = " : ";
    } else if (expr->op != OP_NONE) {
        between[expr->kind == EX_BINARY] = op_spelling(expr->op);
    }
    put(writer, "(");
    for (int i = 0; i < MAX_OPERANDS && expr->arg[i]; i++) {
        put(writer, expr->kind == EX_BINARY && i ? " %s " : "%s", between[i]);
        write_expr(writer, expr->arg[i]);
    }
    put(writer, "))");
}

static void write_expr(Writer *writer, const Expr *expr)
{
    switch (expr->kind) {
    case EX_INT:
        if (expr->type == TYPE_I32 && expr->value >= 0)
            put(writer, "%d", (int)expr->value);
        else
            put(writer,
                expr->value == INT64_MIN ? "((@%s)%" G_GINT64_MODIFIER "uUL)"
                                         : "((@%s)%" G_GINT64_FORMAT "L)",
                type_name(expr->type), expr->value);
        break;
    case EX_REAL: put(writer, "((@%s)(__extension__ %s))", type_name(expr->type), expr->text); break;
    case EX_VAR: write_var(writer, expr->var); break;
    case EX_ADDRESS: write_address(writer, expr->var); break;
    case EX_LOAD: write_load(writer, expr->type, address_in_use(writer, expr)); break;
    default: write_operation(writer, expr);
    }
}

const char *text_in(const Writer *writer, Naming naming, const Expr *expr)
{
    g_autoptr(GString) text = g_string_new("");
    Writer inner = *writer;
    inner.out = text;
    inner.naming = naming;
    write_expr(&inner, expr);
    return arena_copy(writer->kernel->arena, text->str, text->len + 1);
}

const char *text_of(const Writer *writer, const Expr *expr)
{
    return text_in(writer, writer->naming, expr);
}
