#include "speculate/placement/flow.h"

/* A variable that is not set again within this many statements counts as read, which keeps the work linear.
 */
enum { LONGEST_SEARCH = 4000 };

static const double TRIPS = 20, BRANCH_SHARE = 0.5;

typedef struct {
    Arena *arena;
    Flow *flow;
    GHashTable *labels;
} Builder;

static Node *node_new(const Builder *builder, const Stmt *stmt, Node *loop, double frequency)
{
    Node *node = NEW(builder->arena, Node, stmt, .loop = loop, .number = (int)builder->flow->nodes->len,
                     .frequency = frequency);
    g_ptr_array_add(builder->flow->nodes, node);
    return node;
}

static Node *build_list(const Builder *builder, const Stmt *list, Node *after, Node *loop, double frequency);

/* Returns where the statement begins. */
static Node *build(const Builder *builder, const Stmt *stmt, Node *after, Node *loop, double frequency)
{
    Node *node = node_new(builder, stmt, loop, frequency);
    node->after = after;
    switch (stmt->kind) {
    case ST_IF: {
        bool only_leaves = stmt->body && stmt->body->kind == ST_BREAK;
        node->next[0] = build_list(builder, stmt->body, after, loop,
                                   frequency * (only_leaves ? 1 / TRIPS : BRANCH_SHARE));
        node->next[1] = build_list(builder, stmt->other, after, loop, frequency * BRANCH_SHARE);
        break;
    }
    case ST_LOOP:
        g_hash_table_insert(builder->flow->loops, GUINT_TO_POINTER(stmt->span.begin), node);
        node->next[0] = build_list(builder, stmt->body, node, node, MIN(frequency * TRIPS, 1e12));
        node->first = node_new(builder, NULL, loop, frequency);
        node->first->next[0] = build_list(builder, stmt->other, node, loop, frequency);
        return node->first;
    case ST_BREAK: node->next[0] = loop ? loop->after : after; break;
    case ST_RETURN: node->next[0] = builder->flow->exit; break;
    case ST_LABEL: g_hash_table_insert(builder->labels, (char *)stmt->name, node); /* fall through */
    default: node->next[0] = after;
    }
    return node;
}

static Node *build_list(const Builder *builder, const Stmt *list, Node *after, Node *loop, double frequency)
{
    g_autoptr(GPtrArray) stmts = g_ptr_array_new();
    FOR_STMTS (stmt, list)
        g_ptr_array_add(stmts, stmt);
    for (guint i = stmts->len; i-- > 0;)
        after = build(builder, stmts->pdata[i], after, loop, frequency);
    return after;
}

Flow *flow_of(const Function *function)
{
    if (function->flow)
        return function->flow;
    Arena *arena = function->unit->arena;
    g_autoptr(GHashTable) labels = g_hash_table_new(NULL, NULL);
    Flow *flow = NEW(arena, Flow, .nodes = arena_list(arena), .loops = arena_table(arena, NULL, NULL));
    Builder builder = {arena, flow, labels};
    flow->entry = node_new(&builder, NULL, NULL, 1);
    flow->exit = node_new(&builder, NULL, NULL, 1);
    flow->entry->next[0] = build_list(&builder, function->body, flow->exit, NULL, 1);
    FOR_ITEMS (Node, node, flow->nodes)
        if (node->stmt && node->stmt->kind == ST_GOTO)
            node->next[0] = g_hash_table_lookup(labels, node->stmt->name);
    return ((Function *)function)->flow = flow;
}

/* A static variable's value lasts into the next call, which any call made from here may be. */
bool is_live_after(const Function *function, Span loop, const Var *var)
{
    if (var->exposed || var->storage == STORAGE_GLOBAL)
        return true;
    Flow *flow = flow_of(function);
    const Node *head = g_hash_table_lookup(flow->loops, GUINT_TO_POINTER(loop.begin));
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, head->after);
    flow->visit++;
    for (int steps = 0; pending->len; steps++) {
        Node *node = g_ptr_array_steal_index(pending, pending->len - 1);
        if (!node || node->visit == flow->visit)
            continue;
        node->visit = flow->visit;
        const Stmt *stmt = node->stmt;
        if (steps > LONGEST_SEARCH || (stmt && (stmt->kind == ST_OPAQUE || stmt_reads(stmt, var))))
            return true;
        if (var->storage == STORAGE_STATIC_LOCAL && (node == flow->exit || (stmt && stmt->kind == ST_CALL)))
            g_ptr_array_add(pending, flow->entry);
        for (int i = 0; i < 2 && !(stmt && stmt_assigned(stmt) == var); i++)
            g_ptr_array_add(pending, node->next[i]);
    }
    return false;
}
