/* What both methods leave behind. Every rank knows the pattern of A and the outline of the factors; the
   values of row i, in L and in U, are on rank i mod size alone.

   A position numbers a row or a column in the order chosen beforehand, and a step in the order of the pivots.
   They differ only for rows, and only until the factorisation ends and renumbers those. */
#pragma once

#include "runtime/mpi/layout.h"
#include "runtime/mpi/lu/heap.h"
#include "runtime/mpi/splift_lu.h"

#include <math.h>
#include <string.h>

/* A single rank needs no communicator of its own. */
#define ALONE ((Ranks){MPI_COMM_SELF, 0, 1})

/* A supernode is a run of columns of L, each of which has the rows of the one before but for its pivot. */
enum { WIDEST_SUPERNODE = 48 };

/* Entries of A by columns. Their values are found through `sources`, or in their own order without it. */
typedef struct {
    const int *first, *rows, *sources;
} Columns;

static inline int source_of(const Columns *columns, int entry)
{
    return columns->sources ? columns->sources[entry] : entry;
}

/* Into one of the arrays that grow. Short ones keep the factors of very sparse matrices in the cache. */
typedef uint32_t Offset;

/* Where a column of L starts. A supernode has one list of rows, of which each column has a tail. */
typedef struct {
    Offset rows, values;
} Lower;

/* Where a column of U starts. Its segments come in an order in which they can be eliminated. */
typedef struct {
    Offset segments, values;
} Upper;

/* Consecutive steps of one supernode. */
typedef struct {
    int first, count;
} Segment;

/* A supernode in the graph of L. Its edges lead to the rows below it, on all ranks. */
typedef struct {
    Offset edges;
    int edge_count : 31;
    bool is_pruned : 1;
    int last;          /* step */
    int visit, lowest; /* the last column that reached it, and the first step at which that did */
} Node;

/* What is known of the row at a position. */
typedef struct {
    int step; /* -1 until it is a pivot's */
    int node, visit;
} RowState;

typedef struct {
    Node *nodes;
    RowState *rows;
    int node_count;
    GROWING(int) edges;
} Graph;

/* How the values of A and the vectors are spread over the ranks. */
typedef struct {
    int entry_count;
    int *counts, *offsets; /* of each rank's entries */
    double *gathered;      /* all values, and a zero that stands for those of other ranks' rows */
    splift_span span;
    int mesh_rows, mesh_columns;
} Spread;

typedef struct Timetable Timetable;
typedef struct LevelSolve LevelSolve;

/* How solves in one direction have gone since the values last changed. */
typedef struct {
    LevelSolve *packed;
    int count;
    double direct_seconds, packed_seconds;
} Solves;

typedef struct {
    bool is_needed;
    GROWING(double) space; /* the values of the diagonal blocks, and then the vectors */
    double *b, *trial, *residual;
} Refinement;

struct splift_lu {
    Ranks ranks;
    Heap heap;
    Spread spread;
    splift_lu_options options;
    splift_lu_summary summary;
    int n;
    bool has_factors;

    int *row_at, *column_at; /* A's own number for each position */
    int *blocks;             /* where each starts, and the last ends */
    double *weights;         /* pivots are compared as if each row had been scaled to a largest entry of 1 */
    bool *is_own;
    Columns inside, outside; /* the diagonal blocks, and what lies above them */
    double *outside_values;

    Graph graph;
    Lower *lower;
    Upper *upper;
    double *pivots;
    GROWING(int) rows;
    GROWING(Segment) segments;
    GROWING(double) lower_values, upper_values;

    double *work; /* n zeros between calls */
    double *solution;
    Timetable *timetable;
    Heap timetable_heap;
    Solves solves[2];
    int64_t growth; /* the size of the largest weighted entry of U, or of L before its division */
    Refinement refinement;
};

static inline int lower_length(const splift_lu *lu, int step)
{
    return (int)(lu->lower[step + 1].values - lu->lower[step].values);
}

static inline bool is_alone(const splift_lu *lu)
{
    return lu->ranks.size == 1;
}

static inline bool owns_row(const splift_lu *lu, int row_of_a)
{
    return is_alone(lu) || row_of_a % lu->ranks.size == lu->ranks.rank;
}

/* Where all ranks but one have zeros, gives that one's values to all, down to the sign of a zero. */
static inline void join_bits(const splift_lu *lu, double *values, int count)
{
    if (!is_alone(lu))
        MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_UINT64_T, MPI_BOR, lu->ranks.comm);
}

/* Magnitudes order as their bits do, with NaNs last. */
static inline int64_t size_bits(double value)
{
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits & INT64_MAX;
}

/* Whether a column whose largest candidate has this size can have a pivot. */
static inline splift_status judge_largest(int64_t largest)
{
    return largest == 0 ? SPLIFT_SINGULAR : largest >= size_bits(INFINITY) ? SPLIFT_INVALID : SPLIFT_OK;
}

/* The supernodes of one block. A solve takes the blocks from the last to the first. */
typedef struct {
    const Node *begin, *end;
} Nodes;

static inline Nodes no_nodes_at_end(const splift_lu *lu)
{
    return (Nodes){lu->graph.nodes + lu->graph.node_count, lu->graph.nodes + lu->graph.node_count};
}

/* Of the block that starts at step `top`. */
static inline Nodes nodes_before(const splift_lu *lu, Nodes later, int top)
{
    Nodes nodes = {top ? later.begin : lu->graph.nodes, later.begin};
    while (top && nodes.begin[-1].last >= top)
        nodes.begin--;
    return nodes;
}

/* failure.c. The first two are local: they set the message and return the status. */
splift_status fail_in_column(splift_status status, int column_of_a) PRIVATE(sparse_fail_in_column);
splift_status fail_for_heap(void) PRIVATE(sparse_fail_for_heap);
splift_status lu_first_failure(const splift_lu *lu, splift_status own) PRIVATE(sparse_first_failure);
void forget_failure(void) PRIVATE(sparse_forget_failure);

/* As `agree`, but a single rank makes no call of MPI. */
static inline splift_status lu_agree(const splift_lu *lu, splift_status own)
{
    splift_status first = lu_first_failure(lu, own);
    return first ? first : own;
}

static inline splift_status lu_agree_on_memory(const splift_lu *lu, bool has_memory)
{
    if (!has_memory)
        fail_for_heap();
    return lu_agree(lu, has_memory ? SPLIFT_OK : SPLIFT_NO_MEMORY);
}

/* input.c */
splift_status gather_pattern(splift_lu *lu, const splift_matrix *matrix, Heap *heap, Columns *whole)
    PRIVATE(sparse_gather_pattern);
const double *gather_values(const splift_lu *lu, const double *own) PRIVATE(sparse_gather_values);
/* Takes the weights out of `work`, where they are by A's rows until the order is known. */
splift_status arrange(splift_lu *lu, const Columns *whole) PRIVATE(sparse_arrange);
void load_outside(splift_lu *lu, const double *values) PRIVATE(sparse_load_outside);

/* weights.c. The first is local, and takes zeros. */
splift_status weigh_rows(int n, const Columns *whole, const double *values, double *weights)
    PRIVATE(sparse_weigh_rows);
splift_status weigh_rows_anew(splift_lu *lu, const double *values) PRIVATE(sparse_weigh_rows_anew);

/* order.c, or no_order.c. Local: sets row_at, column_at and blocks, and guesses the entries of L. */
extern const bool HAS_ORDERINGS PRIVATE(sparse_HAS_ORDERINGS);
splift_status order_blocks(splift_lu *lu, const Columns *whole, long *expected) PRIVATE(sparse_order_blocks);

/* left.c. Without `values`, it lays out the factors that pivots on the diagonal would give. */
splift_status factor_left(splift_lu *lu, const double *values, long expected) PRIVATE(sparse_factor_left);

/* right.c */
splift_status factor_right(splift_lu *lu, const Columns *whole, const double *values)
    PRIVATE(sparse_factor_right);

/* refactor.c */
splift_status refactor(splift_lu *lu, const double *values) PRIVATE(sparse_refactor);

/* solve.c. Both vectors are whole, and may be one. */
void solve_once(splift_lu *lu, bool is_transposed, const double *b, double *x) PRIVATE(sparse_solve_once);
splift_status pack_solves(splift_lu *lu, bool is_transposed)
    PRIVATE(sparse_pack_solves); /* for several ranks */
void forget_solves(splift_lu *lu) PRIVATE(sparse_forget_solves);

/* refine.c */
splift_status prepare_refinement(splift_lu *lu, const double *values) PRIVATE(sparse_prepare_refinement);
splift_status solve_and_refine(splift_lu *lu, bool is_transposed, const double *b, double *x)
    PRIVATE(sparse_solve_and_refine);
