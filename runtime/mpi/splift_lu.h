/* Fill-in and sparse LU, after Asenjo, Trabado, Ujaldon and Zapata, "Compilation Issues for Irregular
   Problems". A part of libsplift-mpi: the rules at the top of splift_mpi.h hold here too. */
#ifndef SPLIFT_LU_H
#define SPLIFT_LU_H

#include "splift_mpi.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Fill-in ---- */

typedef enum {
    SPLIFT_COLUMN_STORE, /* compressed columns, which move into a workspace behind them as they grow */
    SPLIFT_LINKED_LISTS  /* every entry is doubly linked into its row and into its column */
} splift_store;

/* A distributed matrix that takes new entries. */
typedef struct splift_dynamic splift_dynamic;

/* A copy of the matrix, with its distribution; or no entries, with the columns dealt out in turn. */
splift_status splift_dynamic_new(const splift_matrix *matrix, splift_store store, splift_dynamic **result);
splift_status splift_dynamic_empty(MPI_Comm comm, int64_t height, int64_t width, splift_store store,
                                   splift_dynamic **result);
void splift_dynamic_free(splift_dynamic *dynamic);

/* Local. Adds `value` to an entry, which it creates if need be. Only the rank that owns the place acts, so
   all ranks may make the same calls, or each just its own. Returns whether this rank has acted. A place
   outside the matrix, or a lack of memory, is reported by splift_dynamic_matrix. */
bool splift_fill_in(splift_dynamic *dynamic, int64_t row, int64_t column, double value);

/* Local. Null unless this rank holds such an entry. Valid until the next fill-in. */
double *splift_dynamic_entry(splift_dynamic *dynamic, int64_t row, int64_t column);

/* The entries so far, under the same scheme and mesh. Fails if a fill-in has failed since the last call. */
splift_status splift_dynamic_matrix(splift_dynamic *dynamic, splift_matrix **matrix);

/* ---- P A Q = L U ---- */

typedef enum {
    SPLIFT_LU_LEFT, /* by columns, in an order chosen beforehand */
    SPLIFT_LU_RIGHT /* Markowitz's pivots, on the mesh of the matrix */
} splift_lu_method;

/* For SPLIFT_LU_LEFT. AMD and COLAMD order the blocks of the block triangular form, and need SuiteSparse. */
typedef enum {
    SPLIFT_LU_DEFAULT_ORDER, /* AMD, or in a build without it the natural order */
    SPLIFT_LU_NATURAL,
    SPLIFT_LU_AMD,
    SPLIFT_LU_COLAMD
} splift_lu_ordering;

/* Zero asks for the default. */
typedef struct {
    splift_lu_method method;
    splift_lu_ordering ordering;
    double threshold;      /* a pivot is at least this part of its column's largest: 0.001 left, 0.1 right */
    double dense_fraction; /* SPLIFT_LU_RIGHT goes dense where the rest is this full: 0.3; above 1, never */
} splift_lu_options;

typedef struct splift_lu splift_lu;

/* `options` may be null. */
splift_status splift_lu_factor(const splift_matrix *matrix, const splift_lu_options *options,
                               splift_lu **result);

/* Local, as are all calls on the result, and needs no MPI_Init. Column j has the entries from starts[j] up to
   starts[j + 1], in any order. Repeated ones are added. Threads may each work on factors of their own. */
splift_status splift_lu_factor_columns(int order, const int *starts, const int *rows, const double *values,
                                       const splift_lu_options *options, splift_lu **result);

/* Keeps the pivots and takes new values, in the order of this rank's part or of the arrays. After a
   failure there are no factors until a call succeeds. */
splift_status splift_lu_refactor(splift_lu *lu, const double *values);

/* A x = b, and A' x = b. Both vectors have the layout of the matrix's rows, and may be one array. Factors
   that have grown get iterative refinement. If that does not converge, x comes with SPLIFT_SMALL_PIVOT, and
   if it is not finite, with SPLIFT_INVALID. */
splift_status splift_lu_solve(splift_lu *lu, const double *b, double *x);
splift_status splift_lu_solve_transposed(splift_lu *lu, const double *b, double *x);

void splift_lu_free(splift_lu *lu);

/* Local. The column of A that this thread's last factorisation or refactorisation failed in, or -1. */
int64_t splift_lu_failed_column(void);

typedef struct {
    int64_t entries;         /* of L, U and the rest of the block triangular form; the diagonal counts once */
    int64_t own_entries;     /* those off the diagonal whose values this rank holds */
    int64_t blocks;          /* of the block triangular form */
    int64_t dense_order;     /* of the remainder that the dense LU took */
    double ordering_seconds; /* spent in SuiteSparse */
} splift_lu_summary;

/* Local. */
splift_lu_summary splift_lu_summarise(const splift_lu *lu);

#ifdef __cplusplus
}
#endif
#endif
