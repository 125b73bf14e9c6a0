#include "cli/formula.h"

#include <string.h>

enum { MAX_FORMULAS = 6, MAX_LENGTH = 200 };

typedef struct {
    Arena *arena;
    const Nest *nest;
    GString *out;
} Writer;

static void write_term(const Writer *writer, const Term *term, bool is_factor);

static const char *index_name(const Loop *loop)
{
    return loop->index && *loop->index->var->name != '%' ? loop->index->var->name : "…";
}

/* Names the loops around `effect` whose bits are in `loops`, outermost first. */
static void write_range(const Writer *writer, const char *symbol, const Loop *loop, LoopSet loops)
{
    const char *names = NULL;
    for (; loop; loop = loop->parent)
        if (loops >> loop->depth & 1)
            names = names ? arena_printf(writer->arena, "%s,%s", index_name(loop), names) : index_name(loop);
    if (names)
        g_string_append_printf(writer->out, "%s(%s) ", symbol, names);
}

/* A sum that a variable collects stands where the variable is used. */
static void write_total(const Writer *writer, const Carried *carried)
{
    const Effect *only = NULL;
    int count = 0;
    FOR_ITEMS (const Effect, effect, writer->nest->effects) {
        if (effect->finish && effect->carried && effect->carried->var == carried->var) {
            only = effect;
            count++;
        }
    }
    if (count != 1 || only->kind != EFFECT_ADD || only->guard || writer->out->len > MAX_LENGTH) {
        g_string_append_printf(writer->out, "‹%s after its loop›", carried->var->name);
        return;
    }
    write_range(writer, "Σ", only->loop, ~(LoopSet)0 << carried->loop->depth);
    write_term(writer, only->value, true);
}

static void write_sum(const Writer *writer, const Term *sum)
{
    for (int i = 0; i < sum->count; i++) {
        int64_t factor = sum->factor[i];
        g_string_append(writer->out, factor < 0 ? (i ? " − " : "−") : (i ? " + " : ""));
        if (factor != 1 && factor != -1)
            g_string_append_printf(writer->out, "%.0f·", ABS((double)factor));
        write_term(writer, sum->arg[i], factor != 1);
    }
    if (sum->value)
        g_string_append_printf(writer->out, " %s %.0f", sum->value < 0 ? "−" : "+", ABS((double)sum->value));
}

static void write_operands(const Writer *writer, const Term *term)
{
    static const char *const forms[][3] = {
        [TERM_PRODUCT] = {"", "·", ""},         [TERM_RECIPROCAL] = {"1/", "", ""},
        [TERM_MAGNITUDE] = {"|", "", "|"},      [TERM_LESS] = {"(", " ≲ ", ")"},
        [TERM_EQUAL] = {"(", " = ", ")"},       [TERM_UNEQUAL] = {"(", " ≠ ", ")"},
        [TERM_SELECT] = {"choice(", ", ", ")"}, [TERM_APPLY] = {"(", ", ", ")"}};
    const char *const *form = forms[term->kind], *name = term->kind == TERM_APPLY ? term->id : "";
    bool is_infix = term->count == 2 && g_ascii_ispunct(*name) && *name != '_';
    g_string_append_printf(writer->out, "%s%s", is_infix ? "" : name, term->count ? form[0] : "");
    for (int i = 0; i < term->count; i++) {
        const Term *operand = term->arg[i];
        bool divides = i && term->kind == TERM_PRODUCT && operand->kind == TERM_RECIPROCAL;
        operand = divides ? operand->arg[0] : operand;
        bool needs_brackets = (divides || term->kind == TERM_RECIPROCAL) && operand->kind == TERM_PRODUCT;
        if (i)
            g_string_append(writer->out, divides    ? "/"
                                         : is_infix ? arena_printf(writer->arena, " %s ", name)
                                                    : form[1]);
        g_string_append(writer->out, needs_brackets ? "(" : "");
        write_term(writer, operand, is_infix || !*form[2]);
        g_string_append(writer->out, needs_brackets ? ")" : "");
    }
    g_string_append(writer->out, term->count ? form[2] : "");
}

static void write_term(const Writer *writer, const Term *term, bool is_factor)
{
    GString *out = writer->out;
    if (out->len > MAX_LENGTH) {
        g_string_append(out, g_str_has_suffix(out->str, "…") ? "" : "…");
        return;
    }
    switch (term->kind) {
    case TERM_CONSTANT: g_string_append_printf(out, "%" G_GINT64_FORMAT, term->value); break;
    case TERM_SYMBOL:
    case TERM_ADDRESS: g_string_append(out, ((const Var *)term->id)->name); break;
    case TERM_CARRIED: g_string_append(out, ((const Carried *)term->id)->var->name); break;
    case TERM_AFTER: write_total(writer, term->id); break;
    case TERM_LOAD:
        g_string_append(out, term->origin && term->origin->span.source
                                 ? span_text(writer->arena, term->origin->span)
                                 : "…");
        break;
    case TERM_SUM:
        g_string_append(out, is_factor ? "(" : "");
        write_sum(writer, term);
        g_string_append(out, is_factor ? ")" : "");
        break;
    default: write_operands(writer, term);
    }
}

static void write_effect(const Writer *writer, const Effect *effect)
{
    static const char *const symbols[] = {
        [EFFECT_ADD] = "Σ",  [EFFECT_MAX] = "max",       [EFFECT_MIN] = "min",
        [EFFECT_SET] = NULL, [EFFECT_MAX_AT] = "argmax", [EFFECT_MIN_AT] = "argmin"};
    const char *symbol = symbols[effect->kind];
    write_term(writer, effect->target, false);
    g_string_append(writer->out, effect->kind == EFFECT_ADD ? " += " : " = ");
    gsize before = writer->out->len;
    /* Where an index picks the target, only the loops inside all that move it add to one place. */
    LoopSet moving = effect->target->loops;
    if (moving && effect->target->kind == TERM_LOAD && is_indirect(effect->target))
        moving |= (1U << g_bit_nth_msf(moving, -1)) - 1;
    if (symbol)
        write_range(writer, symbol, effect->loop, ~moving);
    write_term(writer, effect->value, writer->out->len > before);
    g_string_append(writer->out, effect->guard && !effect->decided_by ? " (if …)" : "");
}

GPtrArray *idiom_formulas(Arena *arena, const Idiom *idiom)
{
    GPtrArray *formulas = arena_list(arena);
    const Nest *nest = nest_of(arena, idiom->loop, false);
    for (guint i = 0; nest && i < nest->effects->len && formulas->len <= MAX_FORMULAS; i++) {
        const Effect *effect = nest->effects->pdata[i];
        if (effect->finish)
            continue;
        g_autoptr(GString) out = g_string_new("");
        if (formulas->len < MAX_FORMULAS)
            write_effect(&(Writer){arena, nest, out}, effect);
        g_ptr_array_add(formulas, arena_printf(arena, "%s", out->len ? out->str : "…"));
    }
    return formulas;
}
