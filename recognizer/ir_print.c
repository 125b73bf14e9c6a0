/* The IR as text, for `splift dump` and for tests. */
#include "recognizer/ir.h"

static void print_operands(GString *out, Expr *const *operands, int count, const char *separator)
{
    g_string_append_c(out, '(');
    for (int i = 0; i < count && operands[i]; i++) {
        g_string_append(out, i ? separator : "");
        ir_print_expr(out, operands[i]);
    }
    g_string_append_c(out, ')');
}

void ir_print_expr(GString *out, const Expr *expr)
{
    g_autofree char *separator = NULL;
    switch (expr->kind) {
    case EX_INT: g_string_append_printf(out, "%" G_GINT64_FORMAT, expr->value); return;
    case EX_REAL: g_string_append(out, expr->text); return;
    case EX_VAR: g_string_append(out, expr->var->name); return;
    case EX_ADDRESS: g_string_append_printf(out, "&%s", expr->var->name); return;
    case EX_OPAQUE: g_string_append_c(out, '?'); return;
    case EX_LOAD: g_string_append_printf(out, "load.%s", type_name(expr->type)); break;
    case EX_CAST: g_string_append(out, type_name(expr->type)); break;
    case EX_UNARY: g_string_append(out, op_spelling(expr->op)); break;
    case EX_SELECT: g_string_append(out, "select"); break;
    case EX_MATH: g_string_append(out, expr->text); break;
    case EX_BINARY: separator = g_strdup_printf(" %s ", op_spelling(expr->op)); break;
    }
    print_operands(out, expr->arg, MAX_OPERANDS, separator ? separator : ", ");
}

static void print_nested(GString *out, const char *head, const Stmt *list, int depth)
{
    if (!list)
        return;
    g_string_append_printf(out, "%*s%s\n", 2 * depth, "", head);
    ir_print(out, list, depth + 1);
}

static void print_head(GString *out, const Stmt *stmt)
{
    static const char *const words[] = {
        [ST_ASSIGN] = "",        [ST_IF] = "if ",     [ST_LOOP] = "loop",
        [ST_BREAK] = "break",    [ST_GOTO] = "goto ", [ST_LABEL] = "label ",
        [ST_RETURN] = "return ", [ST_CALL] = "call ", [ST_OPAQUE] = "opaque "};
    if (stmt->target) {
        ir_print_expr(out, stmt->target);
        g_string_append(out, " = ");
    }
    g_string_append_printf(out, "%s%s", words[stmt->kind], stmt->name ? stmt->name : "");
    if (stmt->value)
        ir_print_expr(out, stmt->value);
    if (stmt->kind == ST_CALL)
        print_operands(out, stmt->arguments, stmt->argument_count, ", ");
}

void ir_print(GString *out, const Stmt *list, int depth)
{
    FOR_STMTS (stmt, list) {
        if (stmt->kind == ST_LOOP)
            ir_print(out, stmt->other, depth);
        g_string_append_printf(out, "%*s", 2 * depth, "");
        print_head(out, stmt);
        g_string_append_c(out, '\n');
        ir_print(out, stmt->body, depth + 1);
        if (stmt->kind == ST_IF)
            print_nested(out, "else", stmt->other, depth);
    }
}
