/* libsplift-mpi: sparse and dense matrices that are spread over the ranks of a communicator.

   Indices count from zero. A function is collective unless it says "local": every rank calls it, from one
   thread, between MPI_Init and MPI_Finalize. A status is the same on all ranks. After a failure the inputs
   are intact and a new object is null. Arrays are not kept, and null may be freed. */
#ifndef SPLIFT_MPI_H
#define SPLIFT_MPI_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    SPLIFT_OK,
    SPLIFT_INVALID,    /* an argument */
    SPLIFT_NO_MEMORY,  /* also where a rank would hold 2^29 rows, entries or elements */
    SPLIFT_FILE_ERROR, /* it cannot be opened, read or written */
    SPLIFT_MALFORMED,  /* a file's contents */
    SPLIFT_NOT_SQUARE,
    SPLIFT_SINGULAR,
    SPLIFT_SMALL_PIVOT /* the pivots do not suit the values */
} splift_status;

/* Local. One line about this thread's last failure, the same on all ranks. */
const char *splift_message(void);

typedef enum {
    SPLIFT_IN_ORDER, /* the bits of the sequential loop, on any number of ranks */
    SPLIFT_ANY_ORDER
} splift_order;

/* The indices first + k * stride, for k from 0 up to count. */
typedef struct {
    int64_t first, count, stride;
} splift_span;

/* ---- Vectors ----
   A distributed vector is a layout and, on each rank, a plain array of the elements in that rank's span. */

typedef struct splift_layout splift_layout;

/* Each rank holds `count` consecutive elements, after those of the rank before it. */
splift_status splift_layout_new(MPI_Comm comm, int64_t count, splift_layout **result);
void splift_layout_free(splift_layout *layout);

/* Local. */
int64_t splift_layout_length(const splift_layout *layout);
splift_span splift_layout_span(const splift_layout *layout);
int splift_layout_owner(const splift_layout *layout, int64_t index); /* -1 outside the vector */

/* A vector's file is that of a matrix with one column. */
splift_status splift_vector_read(const splift_layout *layout, const char *path, double *vector);
splift_status splift_vector_write(const splift_layout *layout, const double *vector, const char *path);

/* Reductions, which give every rank the same result. In order, a sum starts at zero. */
double splift_sum(const splift_layout *layout, const double *x, splift_order order);
double splift_dot(const splift_layout *layout, const double *x, const double *y, splift_order order);

/* The first of the largest, or smallest, elements that are no NaN. Without any, a NaN at index -1. `index`
   may be null. */
double splift_max(const splift_layout *layout, const double *x, int64_t *index);
double splift_min(const splift_layout *layout, const double *x, int64_t *index);

/* ---- Sparse matrices ---- */

typedef enum {
    SPLIFT_MRD,         /* rectangles with equal numbers of entries, as compressed rows */
    SPLIFT_MRD_COLUMNS, /* the same, as compressed columns */
    SPLIFT_BRS,         /* entry (i, j) at (i mod P, j mod Q), as compressed rows */
    SPLIFT_BCS          /* the same, as compressed columns */
} splift_scheme;

/* Place (p, q) of the P x Q mesh is rank p * Q + q. A side of zero takes the remaining ranks. If both are
   zero, each compressed row or column stays whole. */
typedef struct {
    splift_scheme scheme;
    int mesh_rows, mesh_columns;
} splift_distribution;

typedef struct splift_matrix splift_matrix;

/* One rank's region of a matrix. Its line l is the l-th of `rows`, or of `columns` if `by_columns`, and has
   the entries from starts[l] up to starts[l + 1]. Their indices are those of the whole matrix. They ascend
   strictly, unless splift_matrix_from_rows was given rows that do not. */
typedef struct {
    splift_span rows, columns;
    bool by_columns;
    const int64_t *starts, *indices;
    const double *values;
} splift_part;

/* Any rank gives any entries. Repeated ones are added, rank after rank, and zeros are kept. */
splift_status splift_matrix_from_entries(MPI_Comm comm, int64_t height, int64_t width, int64_t count,
                                         const int64_t *rows, const int64_t *columns, const double *values,
                                         splift_distribution distribution, splift_matrix **result);

/* Each rank gives `count` compressed rows, which follow those of the rank before it. Unsorted and repeated
   entries stay as they are, so that products add them as a loop over these arrays would. */
splift_status splift_matrix_from_rows(MPI_Comm comm, int64_t count, int64_t width, const int64_t *starts,
                                      const int64_t *columns, const double *values,
                                      splift_distribution distribution, splift_matrix **result);

/* Reads a Matrix Market file, as splift_matrix_from_entries would its entries, or the binary form. Either may
   be compressed with gzip. */
splift_status splift_matrix_read(MPI_Comm comm, const char *path, splift_distribution distribution,
                                 splift_matrix **result);

/* Writes the binary form. A file of that name is replaced only by a whole one. */
splift_status splift_matrix_write(const splift_matrix *matrix, const char *path);

splift_status splift_matrix_redistribute(const splift_matrix *from, splift_distribution distribution,
                                         splift_matrix **result);
void splift_matrix_free(splift_matrix *matrix);

/* New values on the same pattern, in the order of this rank's part. */
void splift_matrix_set_values(splift_matrix *matrix, const double *values);

/* Local. What they give lives as long as the matrix. In y = A x, y has the layout of A's rows and x that of
   its columns. For a square matrix these are the same. */
const splift_layout *splift_matrix_rows(const splift_matrix *matrix);
const splift_layout *splift_matrix_columns(const splift_matrix *matrix);
splift_distribution splift_matrix_distribution(const splift_matrix *matrix); /* with both sides filled in */
splift_part splift_matrix_part(const splift_matrix *matrix);

/* y = A x and y = A' x, where x and y do not overlap. The first call of each kind inspects the matrix, and
   only that one can fail. In order, each y[i] starts at zero and takes its terms as a loop over the
   compressed rows would give them. */
splift_status splift_multiply(splift_matrix *A, const double *x, double *y, splift_order order);
splift_status splift_multiply_transposed(splift_matrix *A, const double *x, double *y, splift_order order);

/* ---- Inspector and executor, for loops of your own ---- */

typedef struct splift_schedule splift_schedule;

/* The inspected loop in local terms. An array that it reads has the rank's own elements, then the halo. */
typedef struct {
    int64_t halo;           /* how many elements of other ranks it reads */
    const int32_t *indices; /* in the place of each inspected index */
    const int32_t *rows;    /* first the `interior` ones, which read no halo, and then the others */
    int64_t interior;
} splift_loop;

/* Inspects a loop in which row i reads the elements indices[starts[i]] up to indices[starts[i + 1]] of a
   vector. starts[0] is zero. If `starts` is null, row i reads indices[i] alone. The layout must outlive the
   schedule. */
splift_status splift_inspect(const splift_layout *layout, int64_t rows, const int64_t *starts,
                             const int64_t *indices, splift_schedule **result);
splift_loop splift_schedule_loop(const splift_schedule *schedule); /* local; lives as long as the schedule */
void splift_schedule_free(splift_schedule *schedule);

/* Fills the halo of an array whose elements have `size` bytes. Between the two calls, the halo is in use
   and the rank's own elements are free. The schedule's next gather or scatter, or freeing it, ends the gather
   too. */
splift_status splift_gather_begin(splift_schedule *schedule, void *array, size_t size);
void splift_gather_end(splift_schedule *schedule);

/* vector[indices[k]] += terms[k], for each inspected index. In order, that is rank after rank and k after k.
   In any order, a rank sends one sum for each element of its halo. */
splift_status splift_scatter_add(splift_schedule *schedule, const double *terms, double *vector,
                                 splift_order order);

/* Whether no value occurs twice, on one rank or on two. If one does, `repeated`, unless null, gets the least.
 */
splift_status splift_is_injective(MPI_Comm comm, int64_t count, const int64_t *values, bool *is_injective,
                                  int64_t *repeated);

/* ---- Points in space ---- */

typedef struct splift_space splift_space;

/* ND-MRD: cuts a space of 1 to 3 dimensions into a box for each rank, with equal numbers of the given points.
   A point's coordinates lie side by side. `mesh` has the number of boxes along each dimension; zeros, or all
   if it is null, are filled in. */
splift_status splift_space_new(MPI_Comm comm, int dimensions, const int *mesh, int64_t count,
                               const double *points, splift_space **result);
void splift_space_free(splift_space *space);

/* Local. A box has the points with low <= x < high in each dimension. The outer ones reach to infinity. */
int splift_space_owner(const splift_space *space, const double *point); /* -1 unless the point is finite */
void splift_space_box(const splift_space *space, int rank, double *low, double *high);

/* Where each of a rank's items is to go. Items are numbered rank after rank, before the move and after it,
   and those that come to one rank keep their order. */
typedef struct splift_move splift_move;

/* Each point to the rank of its box. */
splift_status splift_move_to_boxes(const splift_space *space, int64_t count, const double *points,
                                   splift_move **result);

/* Item i to the owner of the element indices[i * stride]: this aligns an indirection array with a vector. */
splift_status splift_move_to_owners(const splift_layout *layout, int64_t count, const int64_t *indices,
                                    int64_t stride, splift_move **result);
void splift_move_free(splift_move *move);

/* Local. Of the items after the move. It lives as long as the move. */
const splift_layout *splift_move_layout(const splift_move *move);

/* Moves one array, which has `size` bytes for each item. `to` may be `from`, if that has the room. */
splift_status splift_move_array(splift_move *move, size_t size, const void *from, void *to);

/* Replaces numbers that items had before the move with those that they have after it. */
splift_status splift_move_renumber(splift_move *move, int64_t count, int64_t *indices);

/* ---- Dense matrices ---- */

typedef enum {
    SPLIFT_WHOLE, /* even blocks on a P x Q mesh */
    SPLIFT_LOWER, /* the lower triangle with the diagonal, in P strips of Q equally full rectangles */
    SPLIFT_FOLDED /* the same in the lower blocks of a p x p mesh, for p (p + 1) / 2 ranks */
} splift_shape;

/* Sides of zero are filled in, to a mesh as square as can be. SPLIFT_FOLDED ignores them. */
typedef struct {
    splift_shape shape;
    int mesh_rows, mesh_columns;
} splift_tiling;

typedef struct splift_dense splift_dense;

/* One rank's rectangle, row after row, for the caller to read and write. Products leave alone what lies
   outside a triangle. */
typedef struct {
    splift_span rows, columns;
    double *values;
} splift_tile;

/* All zeros. */
splift_status splift_dense_new(MPI_Comm comm, int64_t height, int64_t width, splift_tiling tiling,
                               splift_dense **result);
splift_tile splift_dense_tile(const splift_dense *matrix); /* local */
void splift_dense_free(splift_dense *matrix);

/* C += A B and C += V' V, where the factors are SPLIFT_WHOLE and C is none of them. In order, the terms of
   each element are added by ascending k. In any order, multiply-adds may be fused, a whole C on a square mesh
   takes Cannon's algorithm, and a folded covariance its symmetric form. */
splift_status splift_dense_multiply(const splift_dense *A, const splift_dense *B, splift_dense *C,
                                    splift_order order);
splift_status splift_covariance(const splift_dense *V, splift_dense *C, splift_order order);

#ifdef __cplusplus
}
#endif
#endif
