/* Kessler's dataflow: a use of an inspected array is safe if every path to it from a definition passes a
   test.

   A placed test only marks the arrays as doubtful. The pass over them is made at the next use, and so reads
   nothing that the original would not; a mark on a path that leads to no use costs nothing. */
#include "speculate/placement/cut.h"
#include "speculate/placement/summary.h"
#include "speculate/steps.h"

#include <math.h>
#include <string.h>

typedef struct {
    Summariser summariser;
    const PlanOptions *options;
    GPtrArray *notes;
    GHashTable *announced; /* Meanings */
    GHashTable *moved;     /* Plan -> the tests that stood at its entry */
} Placer;

/* A measured site scales the estimates in its loop. */
static void weigh_by_profile(const Placer *placer, const Summary *summary, CutNode *cut)
{
    FOR_ITEMS (const Node, use, summary->flow->nodes) {
        const Plan *plan = summary->meanings[use->number].announcer;
        double calls = plan && placer->options->measured_calls
                           ? placer->options->measured_calls(span_place(plan->idiom->loop->span),
                                                             placer->options->context)
                           : -1;
        if (calls < 0)
            continue;
        FOR_ITEMS (const Node, node, summary->flow->nodes)
            if (node->loop == use->loop && isfinite(cut[node->number].cost))
                cut[node->number].cost = (calls + 0.5) * node->frequency / use->frequency;
    }
}

static CutNode *cut_of(const Placer *placer, const Summary *summary)
{
    CutNode *cut = g_new0(CutNode, summary->flow->nodes->len);
    FOR_ITEMS (const Node, node, summary->flow->nodes) {
        const Meaning *meaning = &summary->meanings[node->number];
        cut[node->number] = (CutNode){
            meaning->place ? node->frequency : INFINITY,
            {node->next[0] ? node->next[0]->number : -1, node->next[1] ? node->next[1]->number : -1},
            meaning->defines || node == summary->flow->entry,
            meaning->sites || meaning->establishes,
            false};
    }
    weigh_by_profile(placer, summary, cut);
    find_cheapest_cut(cut, (int)summary->flow->nodes->len);
    return cut;
}

/* Marks the nodes that follow `from` with no definition or test in between, and the tests that end those
 * paths. */
static void follow(const CutNode *cut, int from, bool *reached)
{
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(int));
    g_array_append_vals(pending, cut[from].next, 2);
    while (pending->len) {
        int v = g_array_index(pending, int, pending->len - 1);
        g_array_set_size(pending, pending->len - 1);
        if (v < 0 || reached[v])
            continue;
        reached[v] = true;
        if (!cut[v].is_cut && !cut[v].defines)
            g_array_append_vals(pending, cut[v].next, 2);
    }
}

static void announce_all(Placer *placer, Summary *summary);

static void announce(Placer *placer, Meaning *meaning)
{
    if (meaning->defines || !g_hash_table_add(placer->announced, meaning))
        return;
    if (meaning->notes)
        g_ptr_array_extend(placer->notes, meaning->notes, NULL, NULL);
    if (meaning->announcer)
        meaning->announcer->kernel->is_announced = true;
    if (meaning->callee)
        announce_all(placer, meaning->callee);
}

static void announce_all(Placer *placer, Summary *summary)
{
    for (guint v = 0; v < summary->flow->nodes->len && !summary->is_announcing; v++)
        announce(placer, &summary->meanings[v]);
    summary->is_announcing = true;
}

/* Only the writes from which a use can be reached without a test matter. */
static void announce_what_reaches_uses(Placer *placer, Summary *summary, const CutNode *cut)
{
    int count = (int)summary->flow->nodes->len;
    g_autofree bool *matters = g_new0(bool, (size_t)count);
    for (bool changed = true; changed;) {
        changed = false;
        for (int v = 0; v < count; v++) {
            bool reaches = cut[v].uses;
            for (int i = 0; i < 2; i++)
                reaches |= cut[v].next[i] >= 0 && !cut[cut[v].next[i]].is_cut && matters[cut[v].next[i]];
            changed |= reaches && !matters[v];
            matters[v] |= reaches;
        }
    }
    for (int v = 0; v < count; v++) {
        Meaning *meaning = &summary->meanings[v];
        bool is_under_trust = meaning->whole && meaning->whole->sites;
        if (matters[v] || is_under_trust)
            announce(placer, meaning);
    }
}

static void add_note(Placer *placer, const Note *place, NoteKind kind)
{
    g_ptr_array_add(placer->notes,
                    NEW(placer->summariser.arena, Note, kind, place->span, place->is_declaration));
}

static bool stays_at_entry(const Test *test)
{
    return strcmp(test->kind, "disjoint") == 0 || strcmp(test->kind, "invariant") == 0;
}

static void show_test(Placer *placer, Plan *plan, Span where, GPtrArray *forced_by)
{
    Arena *arena = placer->summariser.arena;
    GPtrArray *models = g_hash_table_lookup(placer->moved, plan);
    if (!models) {
        g_hash_table_insert(placer->moved, plan, models = plan->tests);
        plan->tests = arena_list(arena);
        FOR_ITEMS (Test, test, models)
            if (stays_at_entry(test))
                g_ptr_array_add(plan->tests, test);
    }
    FOR_ITEMS (const Test, test, models)
        if (!stays_at_entry(test))
            g_ptr_array_add(plan->tests, NEW(arena, Test, test->kind, test->arrays, where, forced_by));
}

static void show_tests(Placer *placer, const Summary *summary, const CutNode *cut)
{
    Arena *arena = placer->summariser.arena;
    guint count = summary->flow->nodes->len;
    GPtrArray **forced_by = arena_alloc(arena, count * sizeof(GPtrArray *));
    FOR_ITEMS (const Node, node, summary->flow->nodes) {
        g_autofree bool *reached = cut[node->number].defines ? g_new0(bool, count) : NULL;
        if (reached)
            follow(cut, node->number, reached);
        for (guint v = 0; reached && v < count; v++) {
            if (reached[v] && cut[v].is_cut) {
                forced_by[v] = forced_by[v] ? forced_by[v] : arena_list(arena);
                g_ptr_array_insert(forced_by[v], 0,
                                   (void *)(node->stmt ? &node->stmt->span : &summary->function->span));
            }
        }
    }
    for (guint v = count; v-- > 0;) {
        if (!forced_by[v])
            continue;
        g_autofree bool *reached = g_new0(bool, count);
        g_autoptr(GPtrArray) shown = g_ptr_array_new();
        follow(cut, (int)v, reached);
        for (guint use = 0; use < count; use++)
            if (summary->meanings[use].sites && (use == v || (reached[use] && !cut[use].is_cut)))
                FOR_ITEMS (Plan, plan, summary->meanings[use].sites)
                    if (list_add_once(shown, plan))
                        show_test(placer, plan, summary->meanings[v].place->span, forced_by[v]);
    }
}

/* A proof helps where a use is repeated, or follows a definition that needs no test. */
static bool gains_from_proof(const Summary *summary)
{
    bool uses = false, repeats = false, establishes = false;
    FOR_ITEMS (const Node, node, summary->flow->nodes) {
        const Meaning *meaning = &summary->meanings[node->number];
        uses |= meaning->sites != NULL;
        repeats |= meaning->sites && node->loop;
        establishes |= meaning->establishes;
    }
    return summary->is_complete && (repeats || (uses && establishes));
}

static void place_in(Placer *placer, Summary *summary)
{
    g_autofree CutNode *cut = cut_of(placer, summary);
    for (guint v = 0; v < summary->flow->nodes->len; v++) {
        if (cut[v].is_cut)
            add_note(placer, summary->meanings[v].place, NOTE_DOUBT);
        if (summary->meanings[v].sites)
            add_note(placer, summary->meanings[v].place, NOTE_TRUST);
    }
    announce_what_reaches_uses(placer, summary, cut);
    show_tests(placer, summary, cut);
}

/* Threads that the program's own pragmas start would write where no statement shows it. */
GPtrArray *place_tests(Arena *arena, const Unit *unit, const GPtrArray *plans, const PlanOptions *options)
{
    Placer placer = {{arena, unit, arena_table(arena, NULL, NULL), arena_table(arena, NULL, NULL), false},
                     options,
                     arena_list(arena),
                     arena_table(arena, NULL, NULL),
                     arena_table(arena, NULL, NULL)};
    bool inspects = false;
    FOR_ITEMS (Plan, plan, plans) {
        if (plan->keep_reason)
            continue;
        g_hash_table_insert(placer.summariser.plans, GUINT_TO_POINTER(plan->idiom->loop->span.begin), plan);
        inspects |= plan->kernel->is_surveyed;
        FOR_ITEMS (const Access, access, plan->kernel->accesses)
            placer.summariser.has_plain_scatter |= (access->flags & __splift_indexes) != 0;
    }
    FOR_ITEMS (const Function, function, unit->functions)
        if (inspects && !options->has_openmp && stmts_find_kind(function->body, ST_LOOP) &&
            gains_from_proof(summary_of(&placer.summariser, function)))
            place_in(&placer, summary_of(&placer.summariser, function));
    if (!options->has_openmp)
        place_holds(arena, unit, plans, placer.notes);
    return placer.notes;
}
