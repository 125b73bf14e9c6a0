/* The whole solve is one triangular system of 2n unknowns: for step k, the one that L gives is number k, and
   the one that U gives is n + k. The transposed solve reverses its edges, and so its levels.

   Each rank packs the terms that it holds. A level is then one product, and one sum over the ranks. */
#include "runtime/mpi/lu/level_solve.h"
#include "runtime/packed/pack.h"

struct LevelSolve {
    Heap heap;
    Pool pool;
    int level_count;
    long *first_slot; /* of each level; a slot is an unknown's place in the order of the levels */
    Block *blocks;    /* MAX_BLOCK_ROWS slots each, but for the last of a level */
    int *input_slot, *output_slot;
    double *unknowns, *divisors;
};

static void raise_to(int *level, int least)
{
    *level = MAX(*level, least);
}

/* Pruning has kept every path, so the graph is enough. */
static void level_lower(const splift_lu *lu, Nodes nodes, int top, int *levels)
{
    for (const Node *node = nodes.begin; node < nodes.end; top = node++->last + 1) {
        for (int step = top; step < node->last; step++)
            raise_to(&levels[step + 1], levels[step] + 1);
        for (long edge = node->edges; edge < node->edges + node->edge_count; edge++)
            raise_to(&levels[lu->graph.rows[lu->graph.edges.items[edge]].step], levels[node->last] + 1);
    }
}

static void level_upper(const splift_lu *lu, int k, int *levels)
{
    int *upper = levels + lu->n;
    raise_to(&upper[k], levels[k] + 1);
    for (long at = lu->upper[k].segments; at < lu->upper[k + 1].segments; at++)
        for (int i = 0; i < lu->segments.items[at].count; i++)
            raise_to(&upper[lu->segments.items[at].first + i], upper[k] + 1);
    for (int entry = lu->outside.first[k]; entry < lu->outside.first[k + 1]; entry++)
        raise_to(&levels[lu->outside.rows[entry]], upper[k] + 1);
}

/* Returns their number. `levels` starts as zeros. */
static int find_levels(const splift_lu *lu, bool is_transposed, int *levels)
{
    Nodes nodes = no_nodes_at_end(lu);
    int deepest = 0;
    for (long block = lu->summary.blocks; block-- > 0;) {
        nodes = nodes_before(lu, nodes, lu->blocks[block]);
        level_lower(lu, nodes, lu->blocks[block], levels);
        for (int k = lu->blocks[block + 1]; k-- > lu->blocks[block];) {
            level_upper(lu, k, levels);
            raise_to(&deepest, levels[lu->n + k]);
        }
    }
    for (int unknown = 0; is_transposed && unknown < 2 * lu->n; unknown++)
        levels[unknown] = deepest - levels[unknown];
    return deepest + 1;
}

/* Compressed rows, which a first pass without `columns` only counts. */
typedef struct {
    const int *slot_of;
    bool is_transposed;
    long *first;
    int32_t *columns;
    double *values;
} Terms;

static void add_term(const Terms *terms, int target, int source, double factor)
{
    int row = terms->slot_of[terms->is_transposed ? source : target];
    if (!terms->columns) {
        terms->first[row + 2]++;
        return;
    }
    long at = terms->first[row + 1]++;
    terms->columns[at] = terms->slot_of[terms->is_transposed ? target : source];
    terms->values[at] = factor;
}

static void add_upper_terms(const splift_lu *lu, const Terms *terms, int k)
{
    const double *value = lu->upper_values.items + lu->upper[k].values;
    for (int entry = lu->outside.first[k]; entry < lu->outside.first[k + 1]; entry++)
        if (lu->is_own[lu->outside.rows[entry]])
            add_term(terms, lu->outside.rows[entry], lu->n + k, -lu->outside_values[entry]);
    for (long at = lu->upper[k].segments; at < lu->upper[k + 1].segments; at++) {
        Segment segment = lu->segments.items[at];
        for (int step = segment.first; step < segment.first + segment.count; step++)
            if (lu->is_own[step])
                add_term(terms, lu->n + step, lu->n + k, -*value++);
    }
}

/* In the order in which the direct solve takes them, so that both give the same result. */
static void add_terms(const splift_lu *lu, const Terms *terms)
{
    for (int k = 0; k < lu->n; k++)
        if (lu->is_own[k])
            add_term(terms, lu->n + k, k, 1);
    for (long block = lu->summary.blocks; block-- > 0;) {
        for (int k = lu->blocks[block]; k < lu->blocks[block + 1]; k++)
            for (int i = 0; i < lower_length(lu, k); i++)
                add_term(terms, lu->rows.items[lu->lower[k].rows + i], k,
                         -lu->lower_values.items[lu->lower[k].values + i]);
        for (int k = lu->blocks[block + 1]; k-- > lu->blocks[block];)
            add_upper_terms(lu, terms, k);
    }
}

/* Turns the levels into slots, in place. */
static bool assign_slots(const splift_lu *lu, LevelSolve *solve, bool is_transposed, int *slot_of)
{
    int n = lu->n;
    Heap *heap = &solve->heap;
    solve->level_count = find_levels(lu, is_transposed, slot_of);
    solve->first_slot = TAKE_ZEROED(heap, long, solve->level_count + 2);
    solve->blocks = TAKE(heap, Block, solve->level_count + 2 * n / MAX_BLOCK_ROWS);
    solve->input_slot = TAKE(heap, int, n);
    solve->output_slot = TAKE(heap, int, n);
    solve->unknowns = TAKE(heap, double, 2L * n);
    solve->divisors = TAKE(heap, double, 2L * n);
    if (heap->has_failed)
        return false;
    for (int unknown = 0; unknown < 2 * n; unknown++)
        solve->first_slot[slot_of[unknown] + 2]++;
    counts_to_cursors(solve->first_slot, solve->level_count);
    for (int unknown = 0; unknown < 2 * n; unknown++) {
        slot_of[unknown] = (int)solve->first_slot[slot_of[unknown] + 1]++;
        solve->divisors[slot_of[unknown]] = unknown < n ? 1 : lu->pivots[unknown - n];
    }
    for (int k = 0; k < n; k++) {
        (is_transposed ? solve->output_slot : solve->input_slot)[lu->row_at[k]] = slot_of[k];
        (is_transposed ? solve->input_slot : solve->output_slot)[lu->column_at[k]] = slot_of[n + k];
    }
    return true;
}

static bool pack_levels(LevelSolve *solve, const Terms *terms)
{
    Buffer scratch = {0};
    Block *block = solve->blocks;
    bool has_memory = true;
    for (const long *level = solve->first_slot; level < solve->first_slot + solve->level_count; level++)
        for (long slot = level[0]; slot < level[1] && has_memory; slot += MAX_BLOCK_ROWS)
            has_memory = pack_rows(&(Rows){(int)MIN(level[1] - slot, MAX_BLOCK_ROWS), sizeof(double),
                                           terms->first + slot, terms->columns, (const char *)terms->values},
                                   &solve->pool, &scratch, block++);
    buffer_release(&scratch);
    return has_memory;
}

static bool build(const splift_lu *lu, LevelSolve *solve, bool is_transposed, Heap *scratch)
{
    long count = 2L * lu->n;
    int *slot_of = TAKE_ZEROED(scratch, int, count);
    Terms terms = {slot_of, is_transposed, TAKE_ZEROED(scratch, long, count + 2)};
    if (scratch->has_failed || !assign_slots(lu, solve, is_transposed, slot_of))
        return false;
    add_terms(lu, &terms);
    counts_to_cursors(terms.first, count);
    terms.columns = TAKE_ZEROED(scratch, int32_t, terms.first[count + 1] + 1);
    terms.values = TAKE(scratch, double, terms.first[count + 1]);
    if (scratch->has_failed)
        return false;
    add_terms(lu, &terms);
    return pack_levels(solve, &terms);
}

LevelSolve *level_solve_new(const splift_lu *lu, bool is_transposed)
{
    Heap heap = {0}, scratch = {0};
    LevelSolve *solve = TAKE_ZEROED(&heap, LevelSolve, 1);
    if (!solve)
        return NULL;
    solve->heap = heap;
    if (!build(lu, solve, is_transposed, &scratch)) {
        level_solve_free(solve);
        solve = NULL;
    }
    heap_release(&scratch);
    return solve;
}

void level_solve_free(LevelSolve *solve)
{
    if (!solve)
        return;
    pool_release(&solve->pool);
    Heap heap = solve->heap;
    heap_release(&heap);
}

/* Sums start from minus zero, which changes nothing that is added to it. */
void level_solve_run(const splift_lu *lu, const LevelSolve *solve, const double *b, double *x)
{
    const Kernels *kernels = kernels_for(sizeof(double));
    const Block *block = solve->blocks;
    double *unknowns = solve->unknowns;
    for (long slot = 0; slot < 2L * lu->n; slot++)
        unknowns[slot] = -0.0;
    for (int i = lu->ranks.rank; i < lu->n; i += lu->ranks.size)
        unknowns[solve->input_slot[i]] = b[i];
    for (const long *level = solve->first_slot; level < solve->first_slot + solve->level_count; level++) {
        for (long slot = level[0]; slot < level[1]; slot += MAX_BLOCK_ROWS)
            kernels->multiply(block++, unknowns, unknowns + slot, unknowns + slot);
        if (!is_alone(lu))
            MPI_Allreduce(MPI_IN_PLACE, unknowns + level[0], (int)(level[1] - level[0]), MPI_DOUBLE, MPI_SUM,
                          lu->ranks.comm);
        for (long slot = level[0]; slot < level[1]; slot++)
            unknowns[slot] /= solve->divisors[slot];
    }
    for (int i = 0; i < lu->n; i++)
        x[i] = unknowns[solve->output_slot[i]];
}
