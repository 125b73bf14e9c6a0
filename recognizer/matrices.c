#include "recognizer/matrices.h"

#include <string.h>

enum { MAX_HOPS = 6, MAX_ORIGINS = 16 };

/* Where the value of each pointer variable of a unit may come from. */
typedef struct {
    Arena *arena;
    const Unit *unit;
    GHashTable *sources; /* Var -> GPtrArray of Expr: arguments for a parameter, values for a variable */
} Flow;

static void add_source(const Flow *flow, const Var *var, const Expr *value)
{
    GPtrArray *list = g_hash_table_lookup(flow->sources, var);
    if (!list)
        g_hash_table_insert(flow->sources, (void *)var, list = arena_list(flow->arena));
    g_ptr_array_add(list, (void *)value);
}

static bool note_flow(Stmt *stmt, void *context)
{
    const Flow *flow = context;
    const Function *callee =
        stmt->kind == ST_CALL ? g_hash_table_lookup(flow->unit->by_name, stmt->name) : NULL;
    for (int i = 0; callee && i < MIN(stmt->argument_count, (int)callee->parameters->len); i++)
        add_source(flow, callee->parameters->pdata[i], stmt->arguments[i]);
    const Var *var = stmt->kind == ST_ASSIGN ? stmt_assigned(stmt) : NULL;
    if (var && var->type == TYPE_PTR && var->storage == STORAGE_LOCAL && !expr_uses(stmt->value, var))
        add_source(flow, var, stmt->value);
    return false;
}

static const char *last_member(const char *name)
{
    const char *mark = strrchr(name, '.'), *arrow = strrchr(name, '>');
    mark = !mark || (arrow && arrow > mark) ? arrow : mark;
    return mark ? mark + 1 : NULL;
}

/* Adds a key for each object that `var` may lead to: its variable, and the last member on the way from that.
 */
static void add_origins(const Flow *flow, const Var *var, const char *member, int hops, GPtrArray *keys)
{
    const GPtrArray *sources = hops < MAX_HOPS ? g_hash_table_lookup(flow->sources, var) : NULL;
    bool is_origin = true;
    for (guint i = 0; sources && i < MIN(sources->len, MAX_ORIGINS) && keys->len < MAX_ORIGINS; i++) {
        const Expr *base = sources->pdata[i];
        const char *inner = member;
        for (; base->arg[0] && base->kind != EX_SELECT; base = base->arg[0])
            inner = inner || base->kind != EX_LOAD || !base->text
                        ? inner
                        : last_member(arena_printf(flow->arena, ".%s", base->text));
        if (!base->var || base->var->storage == STORAGE_TEMPORARY)
            continue;
        is_origin = false;
        add_origins(flow, base->var, inner, hops + 1, keys);
    }
    if (is_origin)
        list_add_once(keys, g_intern_string(
                                arena_printf(flow->arena, "%p %s", (const void *)var, member ? member : "")));
}

static bool is_any_of(const Idiom *idiom, const char *names)
{
    g_auto(GStrv) list = g_strsplit(names, " ", 0);
    return g_strv_contains((const char *const *)list, idiom->concept->name);
}

static const Idiom *find_use(const Matrix *matrix, const char *names)
{
    FOR_ITEMS (const Idiom, idiom, matrix->idioms)
        if (is_any_of(idiom, names))
            return idiom;
    return NULL;
}

static const char *format_shown_by(const Idiom *idiom)
{
    static const char *const formats[][2] = {
        {"SPMV_ELL", "ELL"}, {"SPMV_JDS", "JDS"}, {"SPMV_DIA", "DIA"}, {"SPMV_BSR", "BSR"}};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (is_any_of(idiom, formats[i][0]))
            return formats[i][1];
    if (!idiom->storage)
        return idiom_operand(idiom, "row") ? "COO" : NULL;
    if (strcmp(idiom->storage, "compressed") != 0)
        return idiom->storage;
    const Operand *first = idiom_operand(idiom, "first"), *col = idiom_operand(idiom, "col");
    if (first && col && strcmp(first->name, col->name) == 0)
        return "MSR";
    return is_any_of(idiom, "SPMV_SYM") ? "symmetric CSR (one triangle)" : NULL;
}

/* A factorisation scatters whichever way it goes, so only its kind tells. */
static bool is_used_by(const Matrix *matrix, bool columns)
{
    FOR_ITEMS (const Idiom, idiom, matrix->idioms)
        if (idiom->form->traits & TOLERATES_WORKSPACE ? is_any_of(idiom, columns ? "LU_LEFT" : "ILU")
                                                      : idiom->scatters == columns)
            return true;
    return false;
}

/* Compressed rows of a matrix are the compressed columns of its transpose, so the loops give only a
 * likelihood. */
static void name_format(Matrix *matrix)
{
    FOR_ITEMS (const Idiom, idiom, matrix->idioms)
        matrix->format = matrix->format ? matrix->format : format_shown_by(idiom);
    if (matrix->format)
        return;
    bool gathers = is_used_by(matrix, false), scatters = is_used_by(matrix, true);
    if (gathers == scatters) {
        matrix->format = "CSR or CSC";
        matrix->ambiguity =
            "Its loops do not show which of their products is with the matrix and which with its transpose.";
    } else {
        matrix->format = gathers ? "CSR" : "CSC";
        matrix->ambiguity = gathers ? "The same loops would work on the transpose of a matrix in CSC."
                                    : "The same loops would work on the transpose of a matrix in CSR.";
    }
}

static bool is_factored(const Matrix *matrix)
{
    FOR_ITEMS (const Idiom, idiom, matrix->idioms)
        if (idiom->form->traits & TOLERATES_WORKSPACE)
            return true;
    return false;
}

static void suggest_format(Matrix *matrix)
{
    if (is_factored(matrix) || !find_use(matrix, "MXFV VMXF SPMV_COO SPMV_LIST"))
        return;
    if (find_use(matrix, "SPMV_LIST"))
        matrix->because = "No loop that was recognised adds entries to the lists, and packed rows spare a "
                          "dependent load for each entry.";
    else if (find_use(matrix, "SPMV_COO"))
        matrix->because =
            "Sorted by rows, the product would read no row index, and its rows would be independent.";
    else if (strcmp(matrix->format, "CSC") == 0 && !find_use(matrix, "TRSV_COL"))
        matrix->because = "Its products only scatter. By rows they would gather, and no two rows would write "
                          "the same element.";
    matrix->better = matrix->because ? "CSR" : NULL;
}

static void describe(Arena *arena, Matrix *matrix)
{
    static const char *const roles[] = {"C", "row", "col", "offset", "first", "end", "next"};
    matrix->arrays = arena_list(arena);
    const Idiom *first = matrix->idioms->pdata[0];
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++)
        if (idiom_operand(first, roles[i]))
            g_ptr_array_add(matrix->arrays, (void *)idiom_operand(first, roles[i]));
    matrix->value_type = idiom_operand(first, "C")->type;
    matrix->base = -1;
    FOR_ITEMS (const Idiom, idiom, matrix->idioms) {
        const Operand *index = idiom_operand(idiom, idiom_operand(idiom, "offset") ? "offset" : "col");
        if (index && matrix->index_type == TYPE_OTHER)
            matrix->index_type = index->type;
        /* A solve or a factorisation may pass over its first row. */
        if (idiom->first_index == 0 || (matrix->base < 0 && !(idiom->form->traits & TOLERATES_EXITS)))
            matrix->base = idiom->first_index;
    }
    name_format(matrix);
    suggest_format(matrix);
}

static const Operand *values_of(const Idiom *idiom)
{
    bool is_sparse = idiom_operand(idiom, "col") || idiom_operand(idiom, "offset") || idiom->storage;
    return is_sparse ? idiom_operand(idiom, "C") : NULL;
}

/* The nodes of lists have no variable: those with the same member are taken for one matrix. */
static GPtrArray *keys_of(const Flow *flow, const Operand *values)
{
    GPtrArray *keys = arena_list(flow->arena);
    const char *member = last_member(values->name);
    if (values->base)
        add_origins(flow, values->base, member, 0, keys);
    else
        g_ptr_array_add(keys, (char *)g_intern_string(member ? member : values->name));
    return keys;
}

/* Matrices that only pass through the same loops would be described in the same words. */
static void drop_repeats(GPtrArray *matrices)
{
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    guint kept = 0;
    FOR_ITEMS (Matrix, matrix, matrices)
        if (g_hash_table_add(
                seen, g_bytes_new_static(matrix->idioms->pdata, matrix->idioms->len * sizeof(Idiom *))))
            matrices->pdata[kept++] = matrix;
    g_ptr_array_set_size(matrices, (int)kept);
}

GPtrArray *infer_matrices(Arena *arena, const GPtrArray *idioms)
{
    GPtrArray *matrices = arena_list(arena);
    if (!idioms->len)
        return matrices;
    g_autoptr(Arena) scratch = arena_new();
    Flow flow = {scratch, ((const Idiom *)idioms->pdata[0])->function->unit,
                 arena_table(scratch, NULL, NULL)};
    FOR_ITEMS (const Function, function, flow.unit->functions)
        stmts_find(function->body, note_flow, &flow);
    GHashTable *by_key = arena_table(scratch, NULL, NULL);
    FOR_ITEMS (Idiom, idiom, idioms) {
        const GPtrArray *keys = values_of(idiom) ? keys_of(&flow, values_of(idiom)) : arena_list(scratch);
        FOR_ITEMS (char, key, keys) {
            Matrix *matrix = g_hash_table_lookup(by_key, key);
            if (!matrix) {
                g_hash_table_insert(by_key, key, matrix = NEW(arena, Matrix, .idioms = arena_list(arena)));
                g_ptr_array_add(matrices, matrix);
            }
            g_ptr_array_add(matrix->idioms, idiom);
        }
    }
    drop_repeats(matrices);
    FOR_ITEMS (Matrix, matrix, matrices)
        describe(arena, matrix);
    return matrices;
}
