/* Finds the definitions and uses in a function, seeing through the calls that it can. */
#include "speculate/placement/summary.h"

#include <string.h>

/* Statements. A larger function counts as a definition, which keeps the analysis from growing faster than the
 * file. */
enum { LARGEST_FUNCTION = 3000 };

typedef struct {
    Summariser *summariser;
    Summary *summary;
    GHashTable *nodes;      /* Stmt -> Node */
    GHashTable *normalised; /* loops, by offset */
    GHashTable *anchors;    /* offset -> the Meaning of the plain statement's first node */
} Reader;

static Meaning *meaning_at(const Reader *reader, const Node *node)
{
    return &reader->summary->meanings[node->number];
}

static Meaning *meaning_of(const Reader *reader, const Stmt *stmt)
{
    const Node *node = g_hash_table_lookup(reader->nodes, stmt);
    return meaning_at(reader, stmt->kind == ST_LOOP ? node->first : node);
}

static Plan *inspected_plan(const Reader *reader, const Stmt *stmt)
{
    Plan *plan = stmt->kind == ST_LOOP
                     ? g_hash_table_lookup(reader->summariser->plans, GUINT_TO_POINTER(stmt->span.begin))
                     : NULL;
    return plan && plan->kernel->is_surveyed && !plan->kernel->has_checks ? plan : NULL;
}

static Summary *clean_callee(const Reader *reader, const Stmt *stmt)
{
    const Function *callee = stmt->kind == ST_CALL && stmt->name
                                 ? g_hash_table_lookup(reader->summariser->unit->by_name, stmt->name)
                                 : NULL;
    Summary *summary = callee && !callee->is_replaceable ? summary_of(reader->summariser, callee) : NULL;
    return summary && summary->is_complete && summary->is_clean ? summary : NULL;
}

static bool is_use(Stmt *stmt, void *reader)
{
    const Summary *callee = clean_callee(reader, stmt);
    return inspected_plan(reader, stmt) || (callee && callee->sites->len);
}

static bool is_volatile(const Expr *expr, G_GNUC_UNUSED void *context)
{
    return expr->is_volatile;
}

static bool declares(const Function *function, Span span)
{
    FOR_ITEMS (const Var, var, function->variables)
        if (span_contains(span, var->declared))
            return true;
    return false;
}

/* The Meaning that speaks for the whole plain statement, or null. */
static Meaning *statement_meaning(const Reader *reader, const Stmt *stmt)
{
    Meaning *first = g_hash_table_lookup(reader->anchors, GUINT_TO_POINTER(stmt->anchor.begin));
    if (first || !is_plain_statement(stmt->anchor))
        return first;
    first = meaning_of(reader, stmt);
    first->place = NEW(reader->summariser->arena, Note, .span = stmt->anchor,
                       .is_declaration = declares(reader->summary->function, stmt->anchor));
    g_hash_table_insert(reader->anchors, GUINT_TO_POINTER(stmt->anchor.begin), first);
    return first;
}

static bool is_temporary_store(const Stmt *stmt)
{
    const Expr *base = stmt->target->arg[0];
    while (base->op == OP_ADD)
        base = base->arg[0];
    return base->kind == EX_ADDRESS && base->var->storage == STORAGE_TEMPORARY;
}

/* In a hot loop, one without a use, nothing is announced piece by piece. */
static bool is_accounted_for(const Reader *reader, const Stmt *stmt, Meaning *meaning, bool is_hot)
{
    Arena *arena = reader->summariser->arena;
    const Function *function = reader->summary->function;
    if (stmt->kind == ST_OPAQUE || stmt_find_read(stmt, is_volatile, NULL))
        return false;
    if (stmt->kind == ST_CALL && (meaning->callee = clean_callee(reader, stmt)))
        return !is_hot || !meaning->callee->writes;
    if (stmt->kind == ST_CALL)
        return stmt->only_reads || (!is_hot && announce_library_call(arena, function, stmt, meaning->notes));
    return !stmt_is_store(stmt) || is_temporary_store(stmt) ||
           (!is_hot && announce_store(arena, function, stmt, meaning->notes));
}

/* A statement expression may hold anything, a jump out of it too. */
static bool has_statement_inside(Span span)
{
    return memchr(span.source->text + span.begin, '{', span.end - span.begin) != NULL;
}

static void read_statement(const Reader *reader, const Stmt *stmt, bool is_hot)
{
    Meaning *whole = statement_meaning(reader, stmt), *meaning = meaning_of(reader, stmt);
    meaning->notes = arena_list(reader->summariser->arena);
    meaning->whole = whole;
    meaning->defines = !is_accounted_for(reader, stmt, meaning, is_hot);
    if (whole && (meaning->defines || has_statement_inside(stmt->anchor)))
        whole->is_tainted = true;
    if (!meaning->callee || !meaning->callee->sites->len)
        return;
    g_ptr_array_extend(reader->summary->sites, meaning->callee->sites, NULL, NULL);
    if (whole) {
        whole->sites = whole->sites ? whole->sites : arena_list(reader->summariser->arena);
        g_ptr_array_extend(whole->sites, meaning->callee->sites, NULL, NULL);
    }
}

static void read_list(const Reader *reader, const Stmt *list, bool is_hot);

static void read_loop(const Reader *reader, const Stmt *loop, bool is_hot)
{
    Summariser *summariser = reader->summariser;
    Meaning *meaning = meaning_of(reader, loop);
    const Stmt *normalised = g_hash_table_lookup(reader->normalised, GUINT_TO_POINTER(loop->span.begin));
    bool repeats_use = stmts_find(loop->body, is_use, (void *)reader) != NULL;
    meaning->place = NEW(summariser->arena, Note, .span = loop->span);
    meaning->notes = arena_list(summariser->arena);
    if ((meaning->announcer = inspected_plan(reader, loop))) {
        g_ptr_array_add(meaning->sites = arena_list(summariser->arena), meaning->announcer);
        g_ptr_array_add(reader->summary->sites, meaning->announcer);
    } else if (!is_hot && !repeats_use && normalised &&
               announce_loop(summariser->arena, reader->summary->function, normalised,
                             summariser->has_plain_scatter, meaning->notes)) {
        meaning->establishes = meaning->notes->len && ((Note *)meaning->notes->pdata[0])->kind == NOTE_FILL;
    } else {
        meaning->notes = NULL;
        read_list(reader, loop->other, is_hot);
        read_list(reader, loop->body, !repeats_use);
    }
}

static void read_list(const Reader *reader, const Stmt *list, bool is_hot)
{
    Summariser *summariser = reader->summariser;
    FOR_STMTS (stmt, list) {
        if (stmt->kind == ST_LOOP) {
            read_loop(reader, stmt, is_hot);
            continue;
        }
        read_statement(reader, stmt, is_hot);
        read_list(reader, stmt->body, is_hot);
        read_list(reader, stmt->other, is_hot);
        g_autoptr(GPtrArray) swap = g_ptr_array_new();
        if (summariser->has_plain_scatter &&
            announce_swap(summariser->arena, reader->summary->function, stmt, swap)) {
            meaning_of(reader, stmt->next)->notes =
                arena_adopt(summariser->arena, g_steal_pointer(&swap), (GDestroyNotify)g_ptr_array_unref);
            stmt = stmt->next->next;
        }
    }
}

static bool note_loop(Stmt *stmt, void *loops)
{
    if (stmt->kind == ST_LOOP && !stmt->origin)
        g_hash_table_insert(loops, GUINT_TO_POINTER(stmt->span.begin), stmt);
    return false;
}

static void conclude(Summary *summary)
{
    summary->is_clean = summary->is_complete = true;
    for (Meaning *meaning = summary->meanings; meaning < summary->meanings + summary->flow->nodes->len;
         meaning++) {
        meaning->sites = meaning->is_tainted ? NULL : meaning->sites;
        summary->is_clean &= !meaning->defines;
        summary->writes |= meaning->announcer || (meaning->notes && meaning->notes->len) ||
                           (meaning->callee && meaning->callee->writes);
    }
    for (guint i = summary->sites->len; i-- > 0;) {
        guint first;
        if (g_ptr_array_find(summary->sites, summary->sites->pdata[i], &first) && first < i)
            g_ptr_array_remove_index(summary->sites, i);
    }
}

Summary *summary_of(Summariser *summariser, const Function *function)
{
    Arena *arena = summariser->arena;
    Summary *summary = g_hash_table_lookup(summariser->summaries, function);
    if (summary)
        return summary;
    Flow *flow = flow_of(function);
    summary = NEW(arena, Summary, function, flow, arena_alloc(arena, flow->nodes->len * sizeof(Meaning)),
                  arena_list(arena));
    g_hash_table_insert(summariser->summaries, (void *)function, summary);
    if (function->size > LARGEST_FUNCTION)
        return summary;
    g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL), loops = g_hash_table_new(NULL, NULL),
                          anchors = g_hash_table_new(NULL, NULL);
    FOR_ITEMS (Node, node, flow->nodes)
        g_hash_table_insert(nodes, (void *)node->stmt, node);
    stmts_find(normalise_function(arena, function, NULL), note_loop, loops);
    read_list(&(Reader){summariser, summary, nodes, loops, anchors}, function->body, false);
    conclude(summary);
    return summary;
}
