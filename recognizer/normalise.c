/* The order of the passes, and the one that turns small aggregates into variables. */
#include "recognizer/normalise.h"

bool is_local_to(const Var *var, const Stmt *loop)
{
    return var->storage == STORAGE_TEMPORARY ||
           (var->storage == STORAGE_LOCAL && !loop->from_goto && span_contains(loop->span, var->declared));
}

typedef struct {
    Arena *arena;
    const Stmt *loop;
    GHashTable *assignments; /* Var -> how many */
    GHashTable *addresses;   /* Var -> the fixed address that it holds */
    GHashTable *cells;       /* Var -> GPtrArray of the variables that it is split into */
    GHashTable *whole;       /* Vars that cannot be split */
} Splitter;

/* The variable that `address` points into at a constant offset. */
static Var *pointed_var(const Expr *address, int64_t *offset)
{
    bool is_displaced = address->op == OP_ADD && address->arg[1]->kind == EX_INT;
    const Expr *base = is_displaced ? address->arg[0] : address;
    *offset = is_displaced ? address->arg[1]->value : 0;
    return base->kind == EX_ADDRESS ? base->var : NULL;
}

static bool count_assignment(Stmt *stmt, void *assignments)
{
    Var *var = stmt_assigned(stmt);
    if (var)
        g_hash_table_insert(assignments, var,
                            GINT_TO_POINTER(GPOINTER_TO_INT(g_hash_table_lookup(assignments, var)) + 1));
    return false;
}

/* Replaces each local pointer that only ever holds one variable's address by that address. */
static Stmt *forward_addresses(Splitter *splitter, Stmt *list)
{
    for (Stmt **link = &list; *link;) {
        Stmt *stmt = *link;
        Var *var = stmt_assigned(stmt);
        int64_t offset;
        stmt->value = expr_substitute(splitter->arena, stmt->value, splitter->addresses);
        if (stmt_is_store(stmt))
            stmt->target = expr_substitute(splitter->arena, stmt->target, splitter->addresses);
        for (int i = 0; i < stmt->argument_count; i++)
            stmt->arguments[i] = expr_substitute(splitter->arena, stmt->arguments[i], splitter->addresses);
        stmt->other = forward_addresses(splitter, stmt->other);
        stmt->body = forward_addresses(splitter, stmt->body);
        if (var && stmt->kind == ST_ASSIGN && pointed_var(stmt->value, &offset) && !var->exposed &&
            is_local_to(var, splitter->loop) &&
            GPOINTER_TO_INT(g_hash_table_lookup(splitter->assignments, var)) == 1) {
            g_hash_table_insert(splitter->addresses, var, stmt->value);
            *link = stmt->next;
        } else {
            link = &stmt->next;
        }
    }
    return list;
}

/* The variable for the bytes that `load` reads, or null if they overlap another's. */
static Var *cell_of(Splitter *splitter, const Expr *load, Var *whole, int64_t offset)
{
    if (load->is_volatile || load->type == TYPE_OTHER)
        return NULL;
    if (whole->type != TYPE_OTHER)
        return whole->type == load->type && offset == 0 ? whole : NULL;
    GPtrArray *cells = g_hash_table_lookup(splitter->cells, whole);
    if (!cells)
        g_hash_table_insert(splitter->cells, whole, cells = arena_list(splitter->arena));
    FOR_ITEMS (Var, cell, cells) {
        int64_t at;
        pointed_var(cell->home, &at);
        if (at < offset + type_size(load->type) && offset < at + type_size(cell->type))
            return at == offset && cell->type == load->type ? cell : NULL;
    }
    Var *cell = arena_copy(splitter->arena, whole, sizeof *whole);
    cell->name = span_text(splitter->arena, load->span);
    cell->type = load->type;
    cell->home = load->arg[0];
    g_ptr_array_add(cells, cell);
    return cell;
}

static void find_cells(Splitter *splitter, const Expr *expr)
{
    int64_t offset;
    Var *var = expr && expr->kind == EX_LOAD ? pointed_var(expr->arg[0], &offset) : NULL;
    if (!expr || (var && cell_of(splitter, expr, var, offset)))
        return;
    if (expr->kind == EX_ADDRESS)
        g_hash_table_add(splitter->whole, expr->var);
    for (int i = 0; i < MAX_OPERANDS; i++)
        find_cells(splitter, expr->arg[i]);
}

static bool find_cells_in(Stmt *stmt, void *splitter)
{
    find_cells(splitter, stmt->target);
    find_cells(splitter, stmt->value);
    for (int i = 0; i < stmt->argument_count; i++)
        find_cells(splitter, stmt->arguments[i]);
    return false;
}

static Expr *as_cell(Expr *expr, void *context)
{
    Splitter *splitter = context;
    int64_t offset;
    Var *var = expr->kind == EX_LOAD ? pointed_var(expr->arg[0], &offset) : NULL;
    Var *cell =
        var && !g_hash_table_contains(splitter->whole, var) ? cell_of(splitter, expr, var, offset) : NULL;
    return cell ? expr_var(splitter->arena, cell) : expr;
}

Stmt *normalise_loop(Arena *arena, const Stmt *loop)
{
    g_autoptr(GHashTable) assignments = g_hash_table_new(NULL, NULL),
                          addresses = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) cells = g_hash_table_new(NULL, NULL), whole = g_hash_table_new(NULL, NULL);
    Splitter splitter = {arena, loop, assignments, addresses, cells, whole};
    Stmt *copy = stmt_copy(arena, loop, NULL, NULL);
    stmts_find(copy, count_assignment, assignments);
    forward_addresses(&splitter, copy);
    if (g_hash_table_size(addresses)) /* once more, for uses that come before the assignment in the text */
        forward_addresses(&splitter, copy);
    stmts_find(copy, find_cells_in, &splitter);
    return stmt_copy(arena, copy, as_cell, &splitter);
}

typedef struct {
    Splitter *splitter;
    GPtrArray *set;          /* the cells that have been assigned since the last loop's edge or label */
    GHashTable *carried;     /* those that are read otherwise */
    GHashTable *temporaries; /* cell -> what stands for it */
} Scratch;

static bool note_carried(const Expr *expr, void *context)
{
    Scratch *scratch = context;
    if (expr->kind == EX_VAR && expr->var->home && !list_has(scratch->set, expr->var))
        g_hash_table_add(scratch->carried, expr->var);
    return false;
}

/* Returns whether the list holds a loop or a label. What a branch sets does not count after it. */
static bool find_carried(Scratch *scratch, const Stmt *list)
{
    bool has_edge = false;
    FOR_STMTS (stmt, list) {
        stmt_find_read(stmt, note_carried, scratch);
        bool is_edge = stmt->kind == ST_LOOP || stmt->kind == ST_LABEL;
        const Stmt *arms[] = {stmt->body, stmt->other};
        for (size_t i = 0; i < G_N_ELEMENTS(arms); i++) {
            g_autoptr(GPtrArray) set =
                is_edge ? g_ptr_array_new() : g_ptr_array_copy(scratch->set, NULL, NULL);
            is_edge |= find_carried(&(Scratch){.set = set, .carried = scratch->carried}, arms[i]);
        }
        if (is_edge)
            g_ptr_array_set_size(scratch->set, 0);
        if (stmt_assigned(stmt) && stmt_assigned(stmt)->home)
            list_add_once(scratch->set, stmt_assigned(stmt));
        has_edge |= is_edge;
    }
    return has_edge;
}

static Expr *as_temporary(Expr *expr, void *context)
{
    Scratch *scratch = context;
    Expr *cell = as_cell(expr, scratch->splitter);
    if (cell == expr || cell->var->is_reached_unseen || cell->var->storage != STORAGE_LOCAL ||
        !cell->var->home || g_hash_table_contains(scratch->carried, cell->var))
        return expr;
    Var *temporary = g_hash_table_lookup(scratch->temporaries, cell->var);
    if (!temporary) {
        temporary = NEW(scratch->splitter->arena, Var, cell->var->name, cell->type, STORAGE_TEMPORARY,
                        cell->var->declared);
        g_hash_table_insert(scratch->temporaries, cell->var, temporary);
    }
    return expr_var(scratch->splitter->arena, temporary);
}

/* A member of a local struct, such as the halves of a complex product, whose value never lasts into or out of
   a loop, and whose struct no pointer reaches, is a mere temporary. */
static Stmt *free_scratch_members(Arena *arena, Stmt *body)
{
    g_autoptr(Arena) own = arena_new();
    Splitter splitter = {arena, .cells = arena_table(own, NULL, NULL), .whole = arena_table(own, NULL, NULL)};
    Scratch scratch = {&splitter, arena_list(own), arena_table(own, NULL, NULL),
                       arena_table(own, NULL, NULL)};
    stmts_find(body, find_cells_in, &splitter);
    if (!g_hash_table_size(splitter.cells))
        return body;
    find_carried(&scratch, stmts_copy(own, body, as_cell, &splitter));
    return stmts_copy(arena, body, as_temporary, &scratch);
}

Stmt *normalise_function(Arena *arena, const Function *function, const Linker *linker)
{
    Stmt *body = stmts_copy(arena, function->body, NULL, NULL);
    body = make_loops_of_jumps(arena, body);
    body = expand_calls(arena, body, function, linker);
    body = without_dead_arms(remove_forward_jumps(arena, body));
    spell_out_fills(arena, body);
    /* The owner of a rewritten source may add a read of any member. */
    return function->layout->len ? body : free_scratch_members(arena, body);
}
