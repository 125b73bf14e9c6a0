/* Finds the variant of the kernel's elimination whose formulas are the nest's. */
#include "speculate/dense/lu.h"

enum { FIRST_SIZE = 7, SEEDS = 6, LEAST_TRIPS = 16 };

/* The kernel's rows may be the nest's second subscript. */
enum { TRANSPOSED = 1 << 30 };

typedef struct {
    Reading reading;
    Trial trial;
    int options;
    int first[2], excess[2]; /* of each subscript: where it starts, and how far beyond the size it ends */
    int pivot_shift;         /* from the kernel's pivot, counted from zero, to the nest's */
    bool is_pivot_relative;  /* the nest counts it from the step */
} Proof;

/* The kernel's own steps, on symbols. */
typedef struct {
    Symbol a[MAX_SUBSCRIPT][MAX_SUBSCRIPT];
    int pivots[MAX_SUBSCRIPT], height, width;
    GHashTable *entries; /* the hashes of the pivots' candidates, and of the results */
} Factorisation;

static int row_axis(const Proof *proof)
{
    return (proof->options & TRANSPOSED) != 0;
}

static int choose_pivot(const Proof *proof, Factorisation *lu, int k)
{
    int pivot = k;
    for (int i = k; i < lu->height; i++) {
        int gain = rank_of(&proof->trial, lu->a[i][k]) - rank_of(&proof->trial, lu->a[pivot][k]);
        g_hash_table_add(lu->entries, GSIZE_TO_POINTER(lu->a[i][k].hash));
        if (proof->options & __splift_exchanges && gain + !!(proof->options & __splift_prefers_last) > 0)
            pivot = i;
    }
    return pivot;
}

static void eliminate(const Proof *proof, Factorisation *lu, int k)
{
    for (int j = proof->options & __splift_exchanges_tails ? k : 0; j < lu->width; j++) {
        Symbol kept = lu->a[k][j];
        lu->a[k][j] = lu->a[lu->pivots[k]][j];
        lu->a[lu->pivots[k]][j] = kept;
    }
    Symbol reciprocal = symbol_operation(OP_DIV, symbol_of_constant(1), lu->a[k][k]);
    for (int i = k + 1; i < lu->height; i++) {
        Symbol *row = lu->a[i];
        row[k] = proof->options & __splift_uses_reciprocal ? symbol_operation(OP_MUL, row[k], reciprocal)
                                                           : symbol_operation(OP_DIV, row[k], lu->a[k][k]);
        for (int j = k + 1; j < lu->width; j++)
            row[j] = symbol_operation(OP_SUB, row[j], symbol_operation(OP_MUL, row[k], lu->a[k][j]));
        row[k].is_negated ^= !!(proof->options & __splift_negates);
    }
}

/* Returns false where the runtime would give up, at a zero pivot. */
static bool run_reference(const Proof *proof, Factorisation *lu)
{
    int rows = row_axis(proof);
    lu->height = proof->trial.size + proof->excess[rows] - proof->first[rows];
    lu->width = proof->trial.size + proof->excess[!rows] - proof->first[!rows];
    for (int i = 0; i < lu->height; i++)
        for (int j = 0; j < lu->width; j++)
            lu->a[i][j] =
                symbol_of_element(proof->first[0] + (rows ? j : i), proof->first[1] + (rows ? i : j));
    for (int k = 0; k < MIN(lu->height, lu->width); k++) {
        lu->pivots[k] = choose_pivot(proof, lu, k);
        if (!rank_of(&proof->trial, lu->a[lu->pivots[k]][k]))
            return false;
        eliminate(proof, lu, k);
    }
    return true;
}

/* The runtime looks for NaNs, zeros and small pivots only among these. */
static bool tests_only_entries(const Trial *trial, const Factorisation *lu)
{
    for (guint i = 0; i < trial->compared->len; i++)
        if (!g_hash_table_contains(lu->entries,
                                   GSIZE_TO_POINTER(g_array_index(trial->compared, uint64_t, i))))
            return false;
    for (guint i = 0; i < trial->measured->len; i++) {
        int k = 0;
        while (k < lu->height && lu->a[k][k].hash != g_array_index(trial->measured, uint64_t, i))
            k++;
        if (k == lu->height)
            return false;
    }
    return true;
}

static bool agrees(const Proof *proof, Factorisation *lu)
{
    const Trial *trial = &proof->trial;
    int rows = row_axis(proof);
    bool is_same = lu->height <= lu->width;
    for (int axis = 0; axis < 2; axis++)
        is_same &=
            trial->first[axis] == proof->first[axis] && trial->end[axis] == trial->size + proof->excess[axis];
    for (int k = 0; is_same && k < MAX_SUBSCRIPT; k++)
        is_same = trial->found[k] < 0 ||
                  (k < lu->height &&
                   trial->found[k] == lu->pivots[k] + proof->pivot_shift - proof->is_pivot_relative * k);
    for (int i = 0; is_same && i < lu->height; i++) {
        for (int j = 0; j < lu->width; j++) {
            Symbol own = trial->elements[proof->first[0] + (rows ? j : i)][proof->first[1] + (rows ? i : j)];
            is_same &= own.hash == lu->a[i][j].hash && own.is_negated == lu->a[i][j].is_negated;
            g_hash_table_add(lu->entries, GSIZE_TO_POINTER(own.hash));
        }
    }
    return is_same && tests_only_entries(trial, lu);
}

static bool run_trial(Proof *proof)
{
    g_array_set_size(proof->trial.compared, 0);
    g_array_set_size(proof->trial.measured, 0);
    return run_on_symbols(&proof->reading, &proof->trial);
}

static bool passes_trials(Proof *proof, bool has_zeros)
{
    Trial *trial = &proof->trial;
    trial->has_zeros = has_zeros;
    for (trial->size = LEAST_SIZE; trial->size <= LARGEST_SIZE; trial->size++) {
        bool compares = true;
        for (int seed = 0; seed < SEEDS * (trial->size <= FIRST_SIZE ? 4 : 1) && compares; seed++) {
            g_autoptr(GHashTable) entries = g_hash_table_new(NULL, NULL);
            Factorisation lu = {.entries = entries};
            trial->seed++;
            if (!run_reference(proof, &lu))
                continue;
            if (!run_trial(proof) || !agrees(proof, &lu))
                return false;
            compares = trial->compared->len > 0;
        }
    }
    return true;
}

/* One run tells the extents, and rules out most variants. */
static bool fits_first_trial(Proof *proof, const Trial *first)
{
    g_autoptr(GHashTable) entries = g_hash_table_new(NULL, NULL);
    Factorisation lu = {.entries = entries};
    proof->trial = *first;
    run_reference(proof, &lu);
    proof->pivot_shift = first->found[0] - lu.pivots[0];
    proof->is_pivot_relative = first->found[1] - lu.pivots[1] != proof->pivot_shift;
    return run_trial(proof) && agrees(proof, &lu);
}

static bool find_variant(Proof *proof)
{
    static const int choices[] = {TRANSPOSED, __splift_uses_reciprocal, __splift_negates,
                                  __splift_prefers_last, __splift_exchanges_tails};
    proof->trial.size = FIRST_SIZE;
    if (!run_trial(proof))
        return false;
    const Trial first = proof->trial;
    for (int axis = 0; axis < 2; axis++) {
        proof->first[axis] = first.first[axis];
        proof->excess[axis] = first.end[axis] - first.size;
        if (ABS(proof->excess[axis]) > LARGEST_SHIFT + 1 || first.first[axis] > LARGEST_SHIFT)
            return false;
    }
    for (unsigned variant = 0; variant < (proof->reading.search ? 32U : 8U); variant++) {
        proof->options = proof->reading.search ? __splift_exchanges : 0;
        for (size_t bit = 0; bit < G_N_ELEMENTS(choices); bit++)
            proof->options |= variant >> bit & 1 ? choices[bit] : 0;
        if (fits_first_trial(proof, &first) && passes_trials(proof, false))
            return true;
    }
    return false;
}

/* A nest that treats zeros apart is served only while there are none. */
static bool settle_zeros(Proof *proof)
{
    if (passes_trials(proof, true))
        return true;
    FOR_ITEMS (Step, step, proof->reading.dense->model->steps)
        step->outcomes = 0;
    proof->options |= __splift_skips_zeros;
    return passes_trials(proof, false);
}

static bool is_moving_load(const Expr *expr, void *dense)
{
    Var *const *index = ((Dense *)dense)->index;
    return expr->kind == EX_LOAD && (expr_uses(expr, index[INDEX_I]) || expr_uses(expr, index[INDEX_J]));
}

/* Any store with two subscripts shows how elements are reached. */
static bool find_elements(Reading *reading)
{
    Dense *dense = reading->dense;
    FOR_ITEMS (const Step, step, dense->model->steps) {
        const GPtrArray *vars = step_is_store(step) ? changing_variables(dense->model, step->target) : NULL;
        if (!vars || vars->len != 2 || (step->target->type != TYPE_F32 && step->target->type != TYPE_F64))
            continue;
        dense->cell = step->target;
        for (int axis = 0; axis < 2; axis++)
            dense->cell =
                with_value(dense->model->arena, dense->cell, vars->pdata[axis], index_value(dense, axis));
        dense->real = dense->cell->type;
        Expr *table = reading->table = (Expr *)expr_find(dense->cell->arg[0], is_moving_load, dense);
        int axis = reading->table_axis = table && expr_uses(table, dense->index[INDEX_J]);
        return !table ||
               (!expr_uses(table, dense->index[!axis]) && is_linear_in(table->arg[0], dense->index[axis]));
    }
    return false;
}

static Expr *without_table(Expr *expr, void *context)
{
    const Reading *reading = context;
    return expr_equal(expr, reading->table) ? expr_opaque(reading->dense->model->arena, expr->type) : expr;
}

/* An inner loop that sets an integer as the data decide. */
static Step *find_choice(Reading *reading)
{
    FOR_ITEMS (Step, step, reading->dense->model->steps) {
        Step *branch = step->parent;
        if (step->kind == ST_ASSIGN && step->target->var && type_is_integer(step->target->type) &&
            step_depth(step) == 2 && branch->kind == ST_IF && has_real(branch->value) &&
            branch->parent->kind == ST_LOOP && branch->parent->target->var != step->target->var &&
            expr_uses(step->value, branch->parent->target->var) && !expr_has_kind(step->value, EX_LOAD)) {
            bool stores = false;
            FOR_ITEMS (const Step, inner, reading->dense->model->steps)
                stores |= step_holds(branch, inner) && (step_is_store(inner) || inner->kind == ST_LOOP);
            if (stores)
                continue;
            reading->search = branch->parent;
            reading->pivot = step->target->var;
            return step;
        }
    }
    return NULL;
}

/* The replay takes each pivot from the kernel. */
static void replace_search(const Proof *proof, Step *choice)
{
    const Model *model = proof->reading.dense->model;
    Arena *arena = model->arena;
    Step *search = proof->reading.search;
    Expr *step = expr_binary(arena, OP_SUB, TYPE_I64, wide_sum(arena, model->loop->target, 0),
                             wide_sum(arena, model->loop->value, 0));
    Expr *address =
        expr_binary(arena, OP_ADD, TYPE_PTR, expr_var(arena, proof->reading.dense->pivots),
                    expr_binary(arena, OP_MUL, TYPE_I64, step, expr_int(arena, TYPE_I64, sizeof(int64_t))));
    Expr *pivot = expr_new(arena, (Expr){.kind = EX_LOAD, .type = TYPE_I64, .arg = {address}});
    pivot = proof->is_pivot_relative ? expr_binary(arena, OP_SUB, TYPE_I64, pivot, step) : pivot;
    g_ptr_array_remove(model->steps, choice);
    search->next =
        NEW(arena, Step, ST_ASSIGN, search->parent, search->next, .target = choice->target,
            .value = expr_cast(arena, choice->target->type, wide_sum(arena, pivot, proof->pivot_shift)));
    g_ptr_array_add(model->steps, search->next);
}

static void add_footprints(const Proof *proof, Expr *table)
{
    const Reading *reading = &proof->reading;
    Dense *dense = reading->dense;
    const Model *model = dense->model;
    add_footprint(dense, dense->cell, __splift_result_line);
    if (table)
        add_footprint(dense, table, __splift_table_line);
    Expr *pivot = wide_sum(model->arena, index_value(dense, INDEX_I),
                           proof->pivot_shift - proof->first[row_axis(proof)]);
    FOR_ITEMS (Expr, place, reading->sides) {
        place = with_value(model->arena, place, model->loop->target->var, index_value(dense, INDEX_K));
        add_footprint(dense, reading->pivot ? with_value(model->arena, place, reading->pivot, pivot) : place,
                      __splift_side_line);
    }
    add_fixed_inputs(dense);
}

static bool describe(Proof *proof)
{
    Dense *dense = proof->reading.dense;
    const Model *model = dense->model;
    int rows = row_axis(proof), size = type_size(dense->real);
    Expr *x = index_value(dense, rows), *y = index_value(dense, !rows);
    dense->cell = with_indices(dense, dense->cell, x, y);
    bool by_rows = has_stride(dense->cell->arg[0], dense->index[INDEX_J], size);
    FOR_ITEMS (const Expr, place, proof->reading.sides)
        if (proof->is_pivot_relative && proof->reading.pivot && expr_uses(place, proof->reading.pivot))
            return false;
    if (!dense->sizes->len || (!by_rows && !has_stride(dense->cell->arg[0], dense->index[INDEX_I], size)))
        return false;
    for (int index = INDEX_I; index <= INDEX_J; index++)
        dense->range[index] =
            (Interval){expr_int(model->arena, TYPE_I64, proof->first[index ^ rows]),
                       wide_sum(model->arena, dense->sizes->pdata[0], proof->excess[index ^ rows])};
    dense->range[INDEX_K] = (Interval){model->loop->value, least_of(model->arena, model->loop->bounds)};
    for (int index = 0; index < INDEX_COUNT; index++)
        dense->nesting[index] = index;
    dense->options |=
        __splift_eliminates | (proof->options & ~TRANSPOSED) | (by_rows ? 0 : __splift_by_columns);
    dense->least_trips = LEAST_TRIPS;
    add_footprints(proof, with_indices(dense, proof->reading.table, x, y));
    return true;
}

typedef struct {
    Arena *arena;
    Var *counter;
    Expr *value;
} Recount;

static Expr *recounted(Expr *expr, void *context)
{
    const Recount *recount = context;
    if (expr->kind == EX_VAR && expr->var == recount->counter)
        return recount->value;
    if (expr->kind != EX_LOAD || !expr_uses(expr, recount->counter))
        return expr;
    Expr copy = *expr;
    copy.arg[0] = expr_cast(recount->arena, TYPE_PTR, simplified(recount->arena, expr->arg[0]));
    return expr_new(recount->arena, copy);
}

/* As in a call of axpy, `j < n - k` over `row + k` becomes `j < n` over `row`. */
static void count_from_row_start(const Model *model, Step *loop)
{
    Arena *arena = model->arena;
    Expr *bound = loop->bounds->pdata[0];
    Var *counter = loop->target->var;
    const GPtrArray *vars = changing_variables(model, bound);
    if (loop->bounds->len > 1 || vars->len != 1 || !has_stride(bound, vars->pdata[0], -1) ||
        !type_is_signed(counter->type) || scalar_of(model->kernel, counter)->is_returned)
        return;
    Expr *shift = expr_cast(arena, counter->type, expr_var(arena, vars->pdata[0]));
    Recount recount = {arena, counter, expr_binary(arena, OP_SUB, counter->type, loop->target, shift)};
    FOR_ITEMS (const Step, step, model->steps)
        if (step_holds(loop, step) ? step != loop && step->kind != ST_ASSIGN && step->kind != ST_IF
                                   : (expr_uses(step->value, counter) ||
                                      (step_is_store(step) && expr_uses(step->target, counter))))
            return;
    loop->value = expr_binary(arena, OP_ADD, counter->type, loop->value, shift);
    loop->bounds->pdata[0] =
        simplified(arena, expr_binary(arena, OP_ADD, TYPE_I64, bound, wide_sum(arena, shift, 0)));
    FOR_ITEMS (Step, step, model->steps) {
        if (step == loop || !step_holds(loop, step))
            continue;
        step->value = expr_map(arena, step->value, recounted, &recount);
        step->target = expr_map(arena, step->target, recounted, &recount);
    }
}

bool match_elimination(Dense *dense)
{
    Arena *arena = dense->model->arena;
    g_autoptr(GArray) compared = g_array_new(false, false, sizeof(uint64_t)),
                      measured = g_array_new(false, false, sizeof(uint64_t));
    Proof proof = {{dense, .meanings = arena_table(arena, NULL, NULL),
                    .polynomials = arena_table(arena, NULL, NULL), .sides = arena_list(arena)},
                   {.compared = compared, .measured = measured}};
    Reading *reading = &proof.reading;
    FOR_ITEMS (Step, step, dense->model->steps)
        if (step->kind == ST_LOOP)
            count_from_row_start(dense->model, step);
    Step *choice = find_choice(reading);
    dense->pivots = NEW(arena, Var, .name = "pivots", .type = TYPE_PTR);
    if (!find_elements(reading) ||
        (reading->table && expr_uses(expr_map(arena, dense->cell, without_table, reading),
                                     dense->index[reading->table_axis])) ||
        !find_variant(&proof) || !settle_zeros(&proof) || !describe(&proof))
        return false;
    if (choice)
        replace_search(&proof, choice);
    return true;
}
