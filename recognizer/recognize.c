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

static Found found_new(Arena *arena)
{
    return (Found){arena_list(arena), arena_list(arena), arena_list(arena), 0};
}

const Operand *idiom_operand(const Idiom *idiom, const char *role)
{
    FOR_ITEMS (const Operand, operand, idiom->operands)
        if (strcmp(operand->role, role) == 0)
            return operand;
    return NULL;
}

static void add_operand(Arena *arena, Idiom *idiom, const char *role, const Term *user)
{
    if (!idiom_operand(idiom, role))
        g_ptr_array_add(idiom->operands,
                        NEW(arena, Operand, role, arena_printf(arena, "%s", array_name(user)), user->type,
                            user->origin ? user->origin->span : idiom->loop->span));
}

/* The first load in `term` that moves with the outer loops alone. */
static const Term *outer_load(const Term *term, const Loop *inner, bool is_floating)
{
    g_autoptr(GPtrArray) parts = term_parts(term);
    FOR_ITEMS (const Term, part, parts)
        if (part->kind == TERM_LOAD && part->loops && !(part->loops >> inner->depth) &&
            type_is_floating(part->type) == is_floating)
            return part;
    return NULL;
}

/* The arrays behind the holes: what delimits the rows, and the vector of a scatter. */
static void describe_rows(Arena *arena, Idiom *idiom, const Match *match)
{
    const Effect *kernel = match->effects[0];
    const Loop *row = kernel->loop;
    while (row && !(row->row_of && row->index))
        row = row->parent;
    if (!row)
        return;
    const Term *vector = outer_load(kernel->value, row, true), *values = match_operand(match, "C");
    const Term *first = outer_load(row->index->entry, row, false), *end = NULL;
    FOR_ITEMS (const Term, test, row->tests)
        end = end ? end : outer_load(test, row, false);
    if (vector && values && is_indirect(kernel->target))
        add_operand(arena, idiom, "b", vector);
    if (first || end)
        add_operand(arena, idiom, first ? "first" : "end", first ? first : end);
    if (first && end && array_of(match->nest, first) != array_of(match->nest, end))
        add_operand(arena, idiom, "end", end);
    const Term *array = values ? array_of(match->nest, values) : NULL;
    bool per_row = array && array->count && array->arg[0]->kind == TERM_ADDRESS && array->arg[0]->value;
    idiom->storage = row->index->role == ROLE_CHASE ? "linked lists"
                     : per_row                      ? "an array per row"
                                                    : "compressed";
}

static Idiom *idiom_of(const Recogniser *recogniser, const Match *match, Obstacle obstacle, GPtrArray *parts)
{
    Arena *arena = recogniser->arena;
    const Loop *root = match->nest->root;
    Idiom *idiom = NEW(
        arena, Idiom, match->form->concept, match->form, recogniser->function, root->stmt, arena_list(arena),
        parts, .obstacle = {obstacle.why ? arena_printf(arena, "%s", obstacle.why) : NULL, obstacle.where},
        .is_unrolled = root->is_unrolled, .first_index = -1);
    for (int i = 0; i < match->pair_count; i++)
        if (match->pairs[i].pattern->kind == TERM_LOAD || !match->effects[0]->finish)
            add_operand(arena, idiom, operand_role(match, match->pairs[i].pattern), match->pairs[i].user);
    if (!match->pair_count)
        add_operand(arena, idiom, "target", match->effects[0]->target);
    if (root->index && root->index->entry->kind == TERM_CONSTANT && (uint64_t)root->index->entry->value <= 1)
        idiom->first_index = (int)root->index->entry->value;
    describe_rows(arena, idiom, match);
    return idiom;
}

/* The hierarchy prunes: a form is tried only over a loop that holds one of the concepts that it calls. */
static bool is_worth_trying(const Form *form, const Found *inner)
{
    bool is_catch_all = form->weight < 0;
    if (form->is_decided_by_condition)
        FOR_ITEMS (const Idiom, idiom, inner->idioms)
            if (is_catch_all || (idiom->form->is_decided_by_condition && idiom->form->tolerates))
                return false;
    FOR_ITEMS (const Concept, lower, form->lower)
        if (list_has(inner->kernels, lower))
            return true;
    return !form->lower->len;
}

typedef struct {
    Match match;
    Obstacle obstacle;
} Candidate;

static void keep_heavier(Candidate *best, const Candidate *candidate)
{
    if (!best->match.form || candidate->match.form->weight > best->match.form->weight)
        *best = *candidate;
}

static void match_library(const Library *library, Nest *nest, const Found *inner, GPtrArray *kernels,
                          Candidate *clean, Candidate *near)
{
    FOR_ITEMS (const Concept, concept, library->concepts) {
        FOR_ITEMS (const Form, form, concept->forms) {
            Candidate candidate;
            if (!is_worth_trying(form, inner) ||
                !match_form(form, nest, &candidate.match, &candidate.obstacle))
                continue;
            list_add_once(kernels, concept);
            if (!candidate.obstacle.why || form->weight > 0)
                keep_heavier(candidate.obstacle.why ? near : clean, &candidate);
        }
    }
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
    Candidate clean = {0}, near = {0};
    if (nest)
        match_library(recogniser->library, nest, &inner, found->kernels, &clean, &near);
    FOR_ITEMS (const Concept, concept, inner.kernels)
        list_add_once(found->kernels, concept);
    GPtrArray *parts = clean.match.form || near.match.form ? arena_list(recogniser->arena) : NULL;
    Idiom *idiom = clean.match.form ? idiom_of(recogniser, &clean.match, clean.obstacle, parts) : NULL;
    Idiom *miss = near.match.form && (!idiom || idiom->form->weight < 0)
                      ? idiom_of(recogniser, &near.match, near.obstacle, parts)
                      : NULL;
    append_all(parts ? parts : found->parts, inner.parts);
    if (idiom) {
        idiom->loop = loop;
        g_ptr_array_set_size(recogniser->missed, (int)earlier_misses);
        g_ptr_array_add(found->idioms, idiom);
    } else {
        append_all(found->idioms, inner.idioms);
    }
    if (miss) {
        miss->loop = loop;
        if (!loop->origin)
            g_ptr_array_add(recogniser->missed, miss);
    }
    if (parts)
        g_ptr_array_add(found->parts, idiom ? idiom : miss);
}

static bool writes_same_array(const Idiom *a, const Idiom *b)
{
    return strcmp(((Operand *)a->operands->pdata[0])->name, ((Operand *)b->operands->pdata[0])->name) == 0;
}

static void join(Idiom *whole, Idiom *part, const char *serves_as)
{
    part->serves_as = serves_as;
    g_ptr_array_add(whole->parts, part);
}

/* Cross edges: a loop that sets what the next one adds to, or that does what an unrolled one leaves over. */
static void join_neighbours(Idiom *first, Idiom *second)
{
    if (first->serves_as || !writes_same_array(first, second))
        return;
    const Effect *before = first->form->nest->effects->pdata[0],
                 *after = second->form->nest->effects->pdata[0];
    if (first->concept == second->concept && first->is_unrolled != second->is_unrolled)
        join(first->is_unrolled ? first : second, first->is_unrolled ? second : first, "remainder");
    else if (before->kind == EFFECT_SET && first->operands->len == 1 && first->form->depth == 1 &&
             after->kind == EFFECT_ADD && second->form->depth > 1)
        join(second, first, "initialiser");
}

static void recognize_list(const Recogniser *recogniser, const Stmt *list, Found *found)
{
    Idiom *previous = NULL;
    FOR_STMTS (stmt, list) {
        if (stmt->kind != ST_LOOP) {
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
