/* The normal form as text, for `splift dump` and for tests. */
#include "recognizer/nest.h"

static void print_term(GString *out, const Term *term, int depth);

static void print_operands(GString *out, const Term *term, const char *open, const char *separator, int depth)
{
    g_string_append(out, open);
    for (int i = 0; i < term->count; i++) {
        g_string_append(out, i ? separator : "");
        if (term->factor && term->factor[i] != 1)
            g_string_append_printf(out, "%" G_GINT64_FORMAT "*", term->factor[i]);
        print_term(out, term->arg[i], depth + 1);
    }
    if (term->kind == TERM_SUM && term->value)
        g_string_append_printf(out, " + %" G_GINT64_FORMAT, term->value);
    g_string_append_c(out, term->kind == TERM_LOAD ? ']' : ')');
}

static void print_term(GString *out, const Term *term, int depth)
{
    static const char *const forms[][2] = {
        [TERM_LOAD] = {"[", ""},         [TERM_SUM] = {"(", " + "},       [TERM_PRODUCT] = {"(", " * "},
        [TERM_RECIPROCAL] = {"1/(", ""}, [TERM_MAGNITUDE] = {"abs(", ""}, [TERM_LESS] = {"(", " < "},
        [TERM_EQUAL] = {"(", " == "},    [TERM_UNEQUAL] = {"(", " != "},  [TERM_SELECT] = {"select(", ", "},
        [TERM_APPLY] = {"(", ", "}};
    const Carried *carried = term->id;
    if (depth > 8) {
        g_string_append(out, "...");
    } else if (term->kind == TERM_CONSTANT) {
        g_string_append_printf(out, "%" G_GINT64_FORMAT, term->value);
    } else if (term->kind == TERM_SYMBOL || term->kind == TERM_ADDRESS) {
        g_string_append(out, ((const Var *)term->id)->name);
    } else if (term->kind == TERM_CARRIED || term->kind == TERM_AFTER) {
        g_string_append_printf(out, "%s%c%d", carried->var->name, term->kind == TERM_AFTER ? '$' : '@',
                               carried->loop->depth);
    } else {
        g_string_append(out, term->kind == TERM_APPLY ? term->id : "");
        print_operands(out, term, forms[term->kind][0], forms[term->kind][1], depth);
    }
}

void nest_print(GString *out, const Nest *nest)
{
    static const char *const verbs[] = {"=", "+=", "max=", "min=", "at max", "at min"};
    FOR_ITEMS (const Loop, loop, nest->loops)
        g_string_append_printf(out, "loop %d, line %d: index %s, row of %#x\n", loop->depth,
                               span_place(loop->stmt->span).line,
                               loop->index ? loop->index->var->name : "none", loop->row_of);
    FOR_ITEMS (const Effect, effect, nest->effects) {
        g_string_append_printf(out, "in %d: ", effect->loop->depth);
        print_term(out, effect->target, 0);
        g_string_append_printf(out, " %s ", verbs[effect->kind]);
        print_term(out, effect->value, 0);
        for (const Guard *guard = effect->guard; guard; guard = guard->outer) {
            g_string_append(out, " if ");
            print_term(out, guard->test, 0);
        }
        g_string_append_c(out, '\n');
    }
    FOR_ITEMS (const Disturbance, disturbance, nest->disturbances)
        g_string_append_printf(out, "line %d: %s\n", span_place(disturbance->stmt->span).line,
                               disturbance->what);
}
