#include "recognizer/recognize.h"

#include <string.h>

typedef struct {
    Arena *arena;
    const Library *library;
    const Function *function;
    GPtrArray *missed;
} Recogniser;

/* What the loops of a statement list turned out to be. */
typedef struct {
    GPtrArray *idioms;  /* the outermost ones */
    GPtrArray *parts;   /* the same, or where a loop is none, its best kernel */
    GPtrArray *kernels; /* Concept: every one found at any depth, obstacles or not */
    int depth;
} Found;

typedef struct {
    Match match; /* its form is null if there is none */
    Obstacle obstacle;
} Candidate;

/* The heaviest forms that fit a loop, without an obstacle and with one. */
typedef struct {
    Candidate clean, near;
} Verdict;

static Found found_new(Arena *arena)
{
    return (Found){arena_list(arena), arena_list(arena), arena_list(arena), 0};
}

static Idiom *idiom_of(const Recogniser *recogniser, const Stmt *loop, const Candidate *candidate,
                       GPtrArray *parts)
{
    Arena *arena = recogniser->arena;
    const Form *form = candidate->match.form;
    Obstacle obstacle = candidate->obstacle;
    Idiom *idiom =
        NEW(arena, Idiom, form->concept, form, recogniser->function, loop, arena_list(arena), parts,
            .obstacle = {obstacle.why ? arena_printf(arena, "%s", obstacle.why) : NULL, obstacle.where});
    describe_operands(arena, idiom, &candidate->match);
    return idiom;
}

static bool is_catch_all(const Form *form)
{
    return form->weight < 0;
}

/* The outermost loop may be long, and no other. */
static bool has_only_short_loops(const Nest *nest)
{
    FOR_ITEMS (const Loop, loop, nest->loops)
        if (loop->parent ? !loop->row_of && !loop->is_short : loop->is_short)
            return false;
    return true;
}

/* A catch-all hides no idiom that says more, and no long loop that could run where it cannot. */
static bool gives_way(const Idiom *inner, const Form *catch_all, const Nest *nest)
{
    if (inner->form->weight == LAST_RESORT)
        return true;
    if (inner->form->depth > 1 && !is_catch_all(inner->form))
        return false;
    bool is_plain = !inner->is_sparse || is_catch_all(inner->form);
    if (catch_all->traits & TOLERATES_DEPENDENCES)
        return is_plain && has_only_short_loops(nest);
    const Effect *pattern = inner->form->nest->effects->pdata[0];
    return is_plain || !pattern->target->loops;
}

/* The hierarchy prunes: a form that is built from others is tried only over a loop that holds a concept from
   beneath its own. Any such will do, as loops may come in any order. */
static bool is_worth_trying(const Form *form, const Nest *nest, const Found *inner)
{
    FOR_ITEMS (const Idiom, idiom, inner->idioms)
        if (is_catch_all(form) && !gives_way(idiom, form, nest))
            return false;
    if (form->traits & DECIDES_ALONE)
        return true;
    FOR_ITEMS (const Concept, lower, form->concept->beneath)
        if (list_has(inner->kernels, lower))
            return true;
    return !form->lower->len;
}

static bool holds_kernel(const Idiom *idiom, const Match *match)
{
    for (int i = 0; i < match->effect_count; i++)
        for (const Loop *loop = match->effects[i]->loop; loop; loop = loop->parent)
            if (loop->stmt->span.source == idiom->loop->span.source &&
                loop->stmt->span.begin == idiom->loop->span.begin)
                return true;
    return false;
}

/* Whether the match would make a mere part of an idiom that matters more. Loops over time, iterations or
   cases often hold something that fits. */
static bool would_swallow(const Match *match, const Idiom *inner)
{
    const Form *form = match->form;
    bool is_factorisation = inner->form->traits & TOLERATES_WORKSPACE;
    if (form->traits & TOLERATES_WORKSPACE)
        return is_factorisation && (form->traits & DECIDES_ALONE ? inner->form->traits & DECIDES_ALONE
                                                                 : inner->form->depth >= form->depth);
    if (inner->form->depth < 2 || (inner->form->traits & DECIDES_ALONE && !is_factorisation))
        return false;
    if (form->traits & DECIDES_ALONE)
        return inner->is_sparse || is_factorisation;
    return !holds_kernel(inner, match) &&
           (inner->is_sparse || (inner->form->depth >= form->depth && !match_operand(match, "col")));
}

/* Nor does one kernel name a loop in which it is one of many. */
static bool swallows_any(const Match *match, const Found *inner)
{
    enum { MAX_STRANGERS = 3 };
    int strangers = 0;
    FOR_ITEMS (const Idiom, idiom, inner->idioms) {
        if (would_swallow(match, idiom))
            return true;
        strangers += idiom->is_sparse && idiom->form->weight != LAST_RESORT && !holds_kernel(idiom, match);
    }
    return strangers > MAX_STRANGERS && !(match->form->traits & TOLERATES_WORKSPACE);
}

static int weight_of(const Candidate *candidate)
{
    return candidate->match.form ? candidate->match.form->weight : G_MININT;
}

static void try_form(const Form *form, Nest *nest, const Found *inner, GPtrArray *kernels, Verdict *verdict)
{
    Candidate candidate;
    Fit fit = is_worth_trying(form, nest, inner)
                  ? match_form(form, nest, &candidate.match, &candidate.obstacle)
                  : FIT_NONE;
    if (fit != FIT_NONE)
        list_add_once(kernels, form->concept);
    if (fit != FIT_WHOLE || swallows_any(&candidate.match, inner) ||
        (candidate.obstacle.why && is_catch_all(form)))
        return;
    Candidate *best = candidate.obstacle.why ? &verdict->near : &verdict->clean;
    bool wins_tie = form->concept->is_added && best->match.form && !best->match.form->concept->is_added;
    if (weight_of(&candidate) + wins_tie > weight_of(best))
        *best = candidate;
}

/* A near miss is worth telling only if no more than the catch-all fits. It says more than a mesh's loose
   rule, though: a product that an obstacle spoils is no mesh. */
static void judge(const Library *library, Nest *nest, const Found *inner, GPtrArray *kernels,
                  Verdict *verdict)
{
    FOR_ITEMS (const Concept, concept, library->concepts)
        FOR_ITEMS (const Form, form, concept->forms)
            try_form(form, nest, inner, kernels, verdict);
    const Form *clean = verdict->clean.match.form;
    if (!clean || is_catch_all(clean))
        return;
    bool yields = clean->traits & DECIDES_ALONE && weight_of(&verdict->near) > clean->weight;
    (yields ? &verdict->clean : &verdict->near)->match.form = NULL;
}

static void append_all(GPtrArray *to, const GPtrArray *from)
{
    g_ptr_array_extend(to, (GPtrArray *)from, NULL, NULL);
}

static void recognize_list(const Recogniser *recogniser, const Stmt *list, Found *found);

static void recognize_loop(const Recogniser *recogniser, const Stmt *loop, Found *found)
{
    g_autoptr(Arena) scratch = arena_new();
    Found inner = found_new(scratch);
    guint earlier_misses = recogniser->missed->len;
    recognize_list(recogniser, loop->body, &inner);
    found->depth = MAX(found->depth, inner.depth + 1);
    Nest *nest = inner.depth < MAX_NEST_DEPTH ? nest_of(scratch, normalise_loop(scratch, loop), false) : NULL;
    Verdict verdict = {0};
    if (nest)
        judge(recogniser->library, nest, &inner, found->kernels, &verdict);
    FOR_ITEMS (const Concept, concept, inner.kernels)
        list_add_once(found->kernels, concept);
    GPtrArray *parts =
        verdict.clean.match.form || verdict.near.match.form ? arena_list(recogniser->arena) : NULL;
    Idiom *idiom = verdict.clean.match.form ? idiom_of(recogniser, loop, &verdict.clean, parts) : NULL;
    Idiom *miss = verdict.near.match.form ? idiom_of(recogniser, loop, &verdict.near, parts) : NULL;
    append_all(parts ? parts : found->parts, inner.parts);
    if (idiom) {
        g_ptr_array_set_size(recogniser->missed, (int)earlier_misses);
        g_ptr_array_add(found->idioms, idiom);
    } else {
        append_all(found->idioms, inner.idioms);
    }
    if (miss && !loop->origin)
        g_ptr_array_add(recogniser->missed, miss);
    if (parts)
        g_ptr_array_add(found->parts, idiom ? idiom : miss);
}

static bool have_same_operands(const Idiom *a, const Idiom *b)
{
    FOR_ITEMS (const Operand, operand, a->operands) {
        const Operand *other = idiom_operand(b, operand->role);
        if (!other || strcmp(other->name, operand->name) != 0)
            return false;
    }
    return true;
}

static void join(Idiom *whole, Idiom *part, const char *serves_as)
{
    part->serves_as = serves_as;
    g_ptr_array_add(whole->parts, part);
}

/* Cross edges: a loop that sets what the next one adds to, or that does what an unrolled one leaves over. */
static void join_neighbours(Idiom *first, Idiom *second)
{
    if (first->serves_as || strcmp(first->target, second->target) != 0)
        return;
    const Effect *pattern = first->form->nest->effects->pdata[0];
    bool is_fill = pattern->kind == EFFECT_SET && first->form->traits & CHECKS_EVERY_READ &&
                   !first->is_sparse && (first->form->depth == 1 || !first->adds_to_target);
    bool has_remainder = false;
    FOR_ITEMS (const Idiom, part, first->parts)
        has_remainder |= part->serves_as && part->concept == first->concept;
    if (first->concept == second->concept && first->is_unrolled != second->is_unrolled && !has_remainder &&
        have_same_operands(first, second))
        join(first->is_unrolled ? first : second, first->is_unrolled ? second : first, "remainder");
    else if (is_fill && second->adds_to_target && (second->form->depth > 1 || second->is_sparse))
        join(second, first, "initialiser");
}

static void recognize_list(const Recogniser *recogniser, const Stmt *list, Found *found)
{
    Idiom *previous = NULL;
    FOR_STMTS (stmt, list) {
        if (stmt->kind != ST_LOOP || stmt->from_call) {
            recognize_list(recogniser, stmt->body, found);
            recognize_list(recogniser, stmt->other, found);
            previous = stmt->kind == ST_ASSIGN && !stmt_is_store(stmt) ? previous : NULL;
            continue;
        }
        recognize_loop(recogniser, stmt, found);
        Idiom *last = found->idioms->len ? found->idioms->pdata[found->idioms->len - 1] : NULL;
        Idiom *idiom = last && last->loop == stmt ? last : NULL;
        if (previous && idiom)
            join_neighbours(previous, idiom);
        previous = idiom;
    }
}

void recognize_function(Arena *arena, const Library *library, const Function *function, const Linker *linker,
                        Findings *findings)
{
    if (!stmts_find_kind(function->body, ST_LOOP) && !stmts_find_kind(function->body, ST_GOTO))
        return;
    Recogniser recogniser = {arena, library, function, findings->missed};
    Found found = found_new(arena);
    recognize_list(&recogniser, normalise_function(arena, function, linker), &found);
    FOR_ITEMS (Idiom, idiom, found.idioms) {
        if (idiom->loop->origin)
            continue;
        idiom->loop = normalise_loop(arena, idiom->loop);
        g_ptr_array_add(findings->idioms, idiom);
    }
}
