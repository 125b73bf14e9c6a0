#include "recognizer/term.h"

#include <string.h>

/* Wider sums and products stay nested, and a product of wider sums is not multiplied out. */
enum { MAX_WIDTH = 48, MAX_DISTRIBUTED = 4, MAX_HEIGHT = 80 };

static guint hash_term(const void *item)
{
    const Term *term = item;
    guint hash = term->kind * 31U + (guint)term->value * 131U + g_direct_hash(term->id);
    for (int i = 0; i < term->count; i++)
        hash = hash * 1000003U + term->arg[i]->number + (term->factor ? (guint)term->factor[i] * 7919U : 0);
    return hash;
}

static gboolean equal_terms(const void *first, const void *second)
{
    const Term *a = first, *b = second;
    if (a->kind != b->kind || a->value != b->value || a->id != b->id || a->count != b->count)
        return false;
    for (int i = 0; i < a->count; i++)
        if (a->arg[i] != b->arg[i] || (a->factor && a->factor[i] != b->factor[i]))
            return false;
    return true;
}

Terms terms_new(Arena *arena)
{
    return (Terms){arena, arena_table(arena, hash_term, equal_terms)};
}

/* A pointer among the operands makes a pointer, and a real number a real. */
static Type widest_type(const Term *term)
{
    Type type = TYPE_I32;
    for (int i = term->kind == TERM_SELECT; i < term->count; i++)
        type = MAX(type, term->arg[i]->type);
    return type;
}

const Term *term_intern(Terms *terms, Term term)
{
    const Term *known = g_hash_table_lookup(terms->all, &term);
    if (known)
        return known;
    for (int i = 0; i < term.count && term.kind != TERM_AFTER; i++)
        term.loops |= term.arg[i]->loops;
    term.height = 0;
    for (int i = 0; i < term.count; i++)
        term.height = MAX(term.height, term.arg[i]->height + 1);
    if (term.type == TYPE_OTHER && term.kind != TERM_LOAD)
        term.type = widest_type(&term);
    term.arg = arena_copy(terms->arena, term.arg, (size_t)term.count * sizeof(Term *));
    if (term.factor)
        term.factor = arena_copy(terms->arena, term.factor, (size_t)term.count * sizeof(int64_t));
    term.number = g_hash_table_size(terms->all);
    Term *copy = arena_copy(terms->arena, &term, sizeof term);
    g_hash_table_add(terms->all, copy);
    return copy;
}

const Term *term_constant(Terms *terms, int64_t value)
{
    return term_intern(terms, (Term){.kind = TERM_CONSTANT, .value = value});
}

const Term *term_unary(Terms *terms, TermKind kind, const Term *a)
{
    return term_intern(terms, (Term){.kind = kind, .count = 1, .arg = &a});
}

typedef struct {
    const Term *arg[2 * MAX_WIDTH + 2];
    int64_t factor[2 * MAX_WIDTH + 2], constant;
    int count;
} Sum;

static int64_t times(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a * (uint64_t)b);
}

static int64_t plus(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a + (uint64_t)b);
}

static void add_part(Sum *sum, int64_t factor, const Term *part)
{
    int at = 0;
    while (at < sum->count && sum->arg[at]->number < part->number)
        at++;
    if (at == sum->count || sum->arg[at] != part) {
        memmove(&sum->arg[at + 1], &sum->arg[at], (size_t)(sum->count - at) * sizeof(Term *));
        memmove(&sum->factor[at + 1], &sum->factor[at], (size_t)(sum->count - at) * sizeof(int64_t));
        sum->arg[at] = part;
        sum->factor[at] = 0;
        sum->count++;
    }
    sum->factor[at] = plus(sum->factor[at], factor);
}

static void add_term(Sum *sum, int64_t factor, const Term *term)
{
    if (term->kind != TERM_CONSTANT && (term->kind != TERM_SUM || term->count > MAX_WIDTH)) {
        add_part(sum, factor, term);
        return;
    }
    sum->constant = plus(sum->constant, times(factor, term->value));
    for (int i = 0; i < term->count; i++)
        add_part(sum, times(factor, term->factor[i]), term->arg[i]);
}

const Term *term_add(Terms *terms, const Term *a, int64_t factor, const Term *b)
{
    Sum sum;
    sum.count = 0;
    sum.constant = 0;
    add_term(&sum, 1, a);
    add_term(&sum, factor, b);
    int kept = 0;
    for (int i = 0; i < sum.count; i++) {
        sum.arg[kept] = sum.arg[i];
        sum.factor[kept] = sum.factor[i];
        kept += sum.factor[i] != 0;
    }
    if (kept == 0)
        return term_constant(terms, sum.constant);
    if (kept == 1 && sum.factor[0] == 1 && sum.constant == 0)
        return sum.arg[0];
    return term_intern(
        terms,
        (Term){.kind = TERM_SUM, .count = kept, .arg = sum.arg, .factor = sum.factor, .value = sum.constant});
}

/* A scaled term always gives up its factor; a true sum is multiplied out only in subscripts. */
static bool distributes(const Term *sum, const Term *other)
{
    if (sum->kind != TERM_SUM)
        return false;
    bool is_integer = type_is_integer(sum->type) && type_is_integer(other->type);
    return (sum->count == 1 && sum->value == 0) || (is_integer && sum->count <= MAX_DISTRIBUTED);
}

static int add_factors(const Term **factors, int count, const Term *term)
{
    bool splits = term->kind == TERM_PRODUCT && term->count <= MAX_WIDTH;
    for (int i = 0; i < (splits ? term->count : 1); i++) {
        const Term *factor = splits ? term->arg[i] : term;
        int at = count++;
        for (; at > 0 && factors[at - 1]->number > factor->number; at--)
            factors[at] = factors[at - 1];
        factors[at] = factor;
    }
    return count;
}

const Term *term_multiply(Terms *terms, const Term *a, const Term *b)
{
    if (a->kind == TERM_CONSTANT)
        return term_add(terms, term_constant(terms, 0), a->value, b);
    if (b->kind == TERM_CONSTANT || (distributes(b, a) && !distributes(a, b)))
        return term_multiply(terms, b, a);
    if (distributes(a, b)) {
        const Term *result = term_multiply(terms, term_constant(terms, a->value), b);
        for (int i = 0; i < a->count; i++)
            result = term_add(terms, result, a->factor[i], term_multiply(terms, a->arg[i], b));
        return result;
    }
    const Term *factors[2 * MAX_WIDTH];
    int count = add_factors(factors, add_factors(factors, 0, a), b);
    return term_intern(terms, (Term){.kind = TERM_PRODUCT, .count = count, .arg = factors});
}

const Term *term_compare(Terms *terms, TermKind kind, const Term *a, const Term *b)
{
    if (kind != TERM_LESS && a->kind == TERM_CONSTANT && b->kind == TERM_CONSTANT)
        return term_constant(terms, (a == b) == (kind == TERM_EQUAL));
    bool swaps = kind != TERM_LESS && a->number > b->number;
    const Term *sides[] = {swaps ? b : a, swaps ? a : b};
    return term_intern(terms, (Term){.kind = kind, .count = 2, .arg = sides, .type = TYPE_I32});
}

const Term *term_not(Terms *terms, const Term *test)
{
    switch (test->kind) {
    case TERM_LESS: return term_compare(terms, TERM_LESS, test->arg[1], test->arg[0]);
    case TERM_EQUAL: return term_compare(terms, TERM_UNEQUAL, test->arg[0], test->arg[1]);
    case TERM_UNEQUAL: return term_compare(terms, TERM_EQUAL, test->arg[0], test->arg[1]);
    case TERM_SELECT:
        if (test->arg[1]->kind == TERM_CONSTANT || test->arg[2]->kind == TERM_CONSTANT)
            return term_select(terms, test->arg[0], term_not(terms, test->arg[1]),
                               term_not(terms, test->arg[2]));
        break;
    default: break;
    }
    return term_compare(terms, TERM_EQUAL, test, term_constant(terms, 0));
}

const Term *term_select(Terms *terms, const Term *test, const Term *yes, const Term *no)
{
    if (yes == no || test->kind == TERM_CONSTANT)
        return test->value || yes == no ? yes : no;
    const Term *zero = term_constant(terms, 0);
    if (test->kind == TERM_LESS && (test->arg[0] == zero || test->arg[1] == zero) &&
        term_add(terms, yes, 1, no) == zero) {
        const Term *x = test->arg[test->arg[0] == zero];
        if (x == (test->arg[0] == zero ? yes : no))
            return term_unary(terms, TERM_MAGNITUDE, x);
    }
    const Term *parts[] = {test, yes, no};
    return term_intern(terms, (Term){.kind = TERM_SELECT, .count = 3, .arg = parts});
}

typedef struct {
    Terms *terms;
    GHashTable *done;
    bool drops_constants;
} Rebuilder;

static const Term *rebuilt(const Rebuilder *rebuilder, const Term *term)
{
    Terms *terms = rebuilder->terms;
    const Term *result = g_hash_table_lookup(rebuilder->done, term);
    if (result || !term->count || term->kind == TERM_AFTER)
        return result ? result : term;
    g_autofree const Term **arg = g_new(const Term *, (size_t)term->count);
    for (int i = 0; i < term->count; i++)
        arg[i] = rebuilt(rebuilder, term->arg[i]);
    if (term->kind == TERM_SUM || term->kind == TERM_PRODUCT) {
        result = term_constant(terms, term->kind == TERM_PRODUCT   ? 1
                                      : rebuilder->drops_constants ? 0
                                                                   : term->value);
        for (int i = 0; i < term->count; i++)
            result = term->factor ? term_add(terms, result, term->factor[i], arg[i])
                                  : term_multiply(terms, result, arg[i]);
    } else {
        Term copy = *term;
        copy.arg = arg;
        copy.loops = 0;
        result = term_intern(terms, copy);
    }
    g_hash_table_insert(rebuilder->done, (void *)term, (void *)result);
    return result;
}

const Term *term_replace(Terms *terms, const Term *term, const Term *const *from, const Term *const *to,
                         int count)
{
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < count; i++)
        g_hash_table_insert(done, (void *)from[i], (void *)to[i]);
    return rebuilt(&(Rebuilder){terms, done, false}, term);
}

const Term *term_skeleton(Terms *terms, const Term *term)
{
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    return rebuilt(&(Rebuilder){terms, done, true}, term);
}

const Term *term_bounded(Terms *terms, const Term *term)
{
    if (term->height <= MAX_HEIGHT)
        return term;
    g_autoptr(GPtrArray) parts = term_parts(term);
    const Term *kept[MAX_WIDTH];
    int count = 0;
    for (TermKind kind = TERM_CARRIED; kind <= TERM_LOAD; kind++)
        FOR_ITEMS (const Term, part, parts)
            if (part->kind == kind && part->height <= MAX_HEIGHT / 4 && count < MAX_WIDTH)
                kept[count++] = part;
    return term_intern(terms, (Term){.kind = TERM_APPLY,
                                     .id = g_intern_string("..."),
                                     .value = term->number,
                                     .type = term->type,
                                     .loops = term->loops,
                                     .arg = kept,
                                     .count = count});
}

int64_t term_factor_of(const Term *term, const Term *part)
{
    for (int i = 0; term->kind == TERM_SUM && i < term->count; i++)
        if (term->arg[i] == part)
            return term->factor[i];
    return term == part;
}

void term_collect(const Term *term, GHashTable *seen, GPtrArray *parts)
{
    if (!g_hash_table_add(seen, (void *)term))
        return;
    g_ptr_array_add(parts, (void *)term);
    for (int i = 0; i < term->count; i++)
        term_collect(term->arg[i], seen, parts);
}

/* Most terms are so small that a search of the list is faster than a table. False if this one is not. */
static bool collect_few(const Term *term, GPtrArray *parts)
{
    enum { FEW = 48 };
    for (guint i = 0; i < parts->len; i++)
        if (parts->pdata[i] == term)
            return true;
    g_ptr_array_add(parts, (void *)term);
    for (int i = 0; i < term->count; i++)
        if (parts->len > FEW || !collect_few(term->arg[i], parts))
            return false;
    return true;
}

GPtrArray *term_parts(const Term *term)
{
    GPtrArray *parts = g_ptr_array_new();
    if (collect_few(term, parts))
        return parts;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_ptr_array_set_size(parts, 0);
    term_collect(term, seen, parts);
    return parts;
}

bool term_contains(const Term *term, const Term *part)
{
    if (term->number <= part->number) /* parts are made before the whole */
        return term == part;
    g_autoptr(GPtrArray) parts = term_parts(term);
    return list_has(parts, part);
}
