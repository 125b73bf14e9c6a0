/* Code is generated from the normalised IR, so that must mean what the C meant. Each `same_` function of
   inputs/exact.c is printed back from its IR as C, and must leave the same bytes as the original. The loop of
   each `declined_` function must show that the IR does not tell all that it does. */
#include "tests/recognizer/support.h"

#include <glib/gstdio.h>
#include <string.h>

#define INPUT TESTS "/inputs/exact.c"

typedef struct {
    Arena *arena;
    GString *out;
    GPtrArray *locals; /* Var */
    GPtrArray *labels;
    const char *function;
} Printer;

static const char *spelling(Type type)
{
    ck_assert_int_ne(type, TYPE_OTHER);
    return type == TYPE_PTR ? "char *" : type_spelling(type);
}

static guint number_in(GPtrArray *list, const void *item)
{
    guint number;
    list_add_once(list, item);
    g_ptr_array_find(list, item, &number);
    return number;
}

static const char *expr_text(Printer *printer, const Expr *expr);

static const char *address_text(Printer *printer, const Var *var)
{
    if (var->home)
        return expr_text(printer, var->home);
    return var->storage == STORAGE_GLOBAL
               ? arena_printf(printer->arena, "((char *)&%s)", var->name)
               : arena_printf(printer->arena, "locals[%u]", number_in(printer->locals, var));
}

static const char *list_text(Printer *printer, Expr *const *operands, int count)
{
    const char *text = "";
    for (int i = 0; i < count && operands[i]; i++)
        text = arena_printf(printer->arena, "%s%s%s", text, i ? ", " : "", expr_text(printer, operands[i]));
    return text;
}

static const char *expr_text(Printer *printer, const Expr *expr)
{
    Arena *arena = printer->arena;
    const char *type = spelling(expr->type), *arg[MAX_OPERANDS] = {0};
    for (int i = 0; i < MAX_OPERANDS && expr->arg[i] && expr->kind != EX_MATH; i++)
        arg[i] = expr_text(printer, expr->arg[i]);
    switch (expr->kind) {
    case EX_INT: return arena_printf(arena, "((%s)%" G_GUINT64_FORMAT "UL)", type, (uint64_t)expr->value);
    case EX_REAL: return expr->text;
    case EX_VAR: return arena_printf(arena, "(*(%s *)%s)", type, address_text(printer, expr->var));
    case EX_ADDRESS: return address_text(printer, expr->var);
    case EX_LOAD: return arena_printf(arena, "(*(%s *)%s)", type, arg[0]);
    case EX_UNARY: return arena_printf(arena, "((%s)%s %s)", type, op_spelling(expr->op), arg[0]);
    case EX_BINARY:
        return arena_printf(arena, "((%s)(%s %s %s))", type, arg[0], op_spelling(expr->op), arg[1]);
    case EX_CAST: return arena_printf(arena, "((%s)%s)", type, arg[0]);
    case EX_SELECT: return arena_printf(arena, "(%s ? %s : %s)", arg[0], arg[1], arg[2]);
    case EX_MATH:
        return arena_printf(arena, "__builtin_%s(%s)", expr->text,
                            list_text(printer, expr->arg, MAX_OPERANDS));
    default: ck_abort_msg("%s: an opaque value", printer->function);
    }
}

static void print_list(Printer *printer, const Stmt *list, bool in_loop);

static void print_block(Printer *printer, const char *head, const Stmt *list, bool in_loop)
{
    g_string_append_printf(printer->out, "%s {\n", head);
    print_list(printer, list, in_loop);
    g_string_append(printer->out, "}\n");
}

static void print_stmt(Printer *printer, const Stmt *stmt, bool in_loop)
{
    GString *out = printer->out;
    if (stmt->target)
        g_string_append_printf(out, "%s = ", expr_text(printer, stmt->target));
    const char *value = stmt->value ? expr_text(printer, stmt->value) : "";
    switch (stmt->kind) {
    case ST_ASSIGN: g_string_append_printf(out, "%s;\n", value); break;
    case ST_IF:
        print_block(printer, arena_printf(printer->arena, "if (%s)", value), stmt->body, in_loop);
        print_block(printer, "else", stmt->other, in_loop);
        break;
    case ST_LOOP:
        print_list(printer, stmt->other, true);
        print_block(printer, "for (;;)", stmt->body, true);
        break;
    case ST_BREAK: g_string_append(out, "break;\n"); break;
    case ST_GOTO:
        g_string_append_printf(out, "goto label%u;\n", number_in(printer->labels, stmt->name));
        break;
    case ST_LABEL: g_string_append_printf(out, "label%u:;\n", number_in(printer->labels, stmt->name)); break;
    case ST_RETURN: g_string_append(out, "return;\n"); break;
    default: ck_abort_msg("line %d: %s is left", span_place(stmt->span).line, stmt->name);
    }
}

static void print_list(Printer *printer, const Stmt *list, bool in_loop)
{
    FOR_STMTS (stmt, list)
        print_stmt(printer, stmt->kind == ST_LOOP && !in_loop ? normalise_loop(printer->arena, stmt) : stmt,
                   in_loop);
}

static void print_function(Arena *arena, GString *out, const Function *function)
{
    Printer printer = {arena, out, arena_list(arena), arena_list(arena), function->name};
    g_string_append_printf(out, "static void lowered_%s(void) {\n", function->name);
    g_string_append(out, "static _Alignas(16) char locals[400][256];\nfill(locals, sizeof locals);\n");
    print_list(&printer, normalise_function(arena, function, NULL), false);
    ck_assert_uint_le(printer.locals->len, 400);
    g_string_append(out, "}\n");
}

static void run(const char *folder, char **command)
{
    int status;
    ck_assert(
        g_spawn_sync(folder, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, &status, NULL));
    ck_assert_msg(status == 0, "%s failed in %s", command[0], folder);
}

START_TEST(the_ir_computes_the_same)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) out = g_string_new("#include \"exact.c\"\n"), checks = g_string_new("");
    const Unit *unit = parse_file(arena, INPUT, (char *[]){NULL});
    FOR_ITEMS (const Function, function, unit->functions) {
        const char *name = function->name;
        if (!g_str_has_prefix(name, "same_"))
            continue;
        print_function(arena, out, function);
        g_string_append_printf(checks, "+ differ(\"%s\", %s, lowered_%s)\n", name, name, name);
    }
    g_string_append_printf(out, "int main(void) { return %s; }\n", checks->str);
    g_autofree char *folder = g_dir_make_tmp("splift-XXXXXX", NULL);
    char *source = arena_printf(arena, "%s/lowered.c", folder),
         *program = arena_printf(arena, "%s/lowered", folder);
    ck_assert(g_file_set_contents(source, out->str, -1, NULL));
    run(folder, (char *[]){"cc", "-w", "-ffp-contract=off", "-I", arena_printf(arena, "%s/inputs", TESTS),
                           source, "-o", program, "-lm", NULL});
    run(folder, (char *[]){program, NULL});
    g_remove(source);
    g_remove(program);
    g_rmdir(folder);
}
END_TEST

static bool is_unmodelled(const Expr *expr, G_GNUC_UNUSED void *context)
{
    return expr->type == TYPE_OTHER || expr->kind == EX_OPAQUE || expr->is_volatile;
}

static bool holds_unmodelled(Stmt *stmt, G_GNUC_UNUSED void *context)
{
    return stmt->kind == ST_CALL || stmt->kind == ST_OPAQUE || expr_find(stmt->target, is_unmodelled, NULL) ||
           expr_find(stmt->value, is_unmodelled, NULL);
}

START_TEST(what_is_not_modelled_shows)
{
    g_autoptr(Arena) arena = arena_new();
    int count = 0;
    const Unit *unit = parse_file(arena, INPUT, (char *[]){NULL});
    FOR_ITEMS (const Function, function, unit->functions) {
        if (!g_str_has_prefix(function->name, "declined_"))
            continue;
        const Stmt *loop = stmts_find_kind(normalise_function(arena, function, NULL), ST_LOOP);
        ck_assert_msg(stmts_find(normalise_loop(arena, loop), holds_unmodelled, NULL), "%s", function->name);
        count++;
    }
    ck_assert_int_gt(count, 0);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("exact");
    tcase_add_test(tests, the_ir_computes_the_same);
    tcase_add_test(tests, what_is_not_modelled_shows);
    return run_tests("exact", tests);
}
