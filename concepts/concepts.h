/* The vocabulary of concepts. A concept is a C function that splift normalises like the user's code.

   Its parameters stand for the user's arrays and scalars, of any type. A subscript says only how an access
   moves: `C[k]` is anything that walks along with k, by index, pointer, record or link. Loops fit in any
   order and direction. Signs, scales that the innermost loop does not change, guards, and statements that do
   not disturb the kernel are always allowed. */
#pragma once

typedef long Index;
typedef double Value;

/* A function without a body is a hole: any expression that changes with its arguments and with no other loop.
   In a value, it reads no array through an index, other than those passed to it. */
Index first(Index row);
Index last(Index row);
Index at(Index i);
Value start(Index i);
Value finish(Value sum, Index i);
Value term(Value argument, ...);

Value maybe(Index i, ...); /* a hole that need not change at all */
Value any(Index i, ...);   /* the same, and it may read through indices; as a loop's bound, any range */
Value magnitude(Value x);  /* x, or its absolute value */

/* Conditions, called before the loop, for what no pattern can say. */
void may_stop_on_errors(void);    /* guarded exits and calls do not disturb it */
void is_elementwise(void);        /* every statement of the loop keeps to its own elements */
void has_square_blocks(void);     /* each entry of C is four or more values, for two or more sums */
void corrects_by_residual(void);  /* the old x[i] stays, beside a right-hand side from another array */
void walks_rows_in_halves(void);  /* two inner loops read x, and add into one place */
void follows_links(void);         /* the second loop walks a linked list */
void restarts_at_first_row(void); /* each run of the inner loop starts at the same element of the result */
void has_vectors_inside(void);    /* the first loop of the text is not the user's outermost */
void keeps_loop_order(void);      /* the loops fit only in the order of the text */
void stores_no_vector(void);      /* it changes only variables and single cells */
void marks_with_row(void);        /* it tests each mark before it sets it, and changes no real number */
void divides_by_pivots(void); /* it stores quotients and no square roots; searches and exits are allowed */
void keeps_its_factors(void); /* A and B are not written; work arrays and exits are allowed */

/* These decide alone, as real instances vary too much for one text. The loops after them are examples. */
void eliminates_left(void);          /* columns that the nest has made are subtracted from a work vector */
void eliminates_right(void);         /* the pivot's row is subtracted from other rows, whose pattern grows */
void eliminates_in_pattern(void);    /* the same through a table of positions, or with no growth */
void eliminates_with_roots(void);    /* the same with no growth, and it stores square roots */
void gathers_from_neighbours(void);  /* each result reads one array through several indices */
void adds_into_several_places(void); /* each iteration adds into one array through several indices */

/* These decide alone too, and take only what no other concept names. */
void is_shift_invariant(void);    /* an affine nest reads other elements of an array that it writes */
void is_irregular(void);          /* it stores real numbers, and uses an index */
void reduces_through_index(void); /* one loop reduces real numbers that an index picks, and stores no vector */
void reduces_rows(void);          /* the inner loops walk rows, and one makes a value of each */
void maps_rows(void);             /* the inner loops walk rows, and one stores to each entry */
void reduces_grid(void);          /* the inner loops of a dense nest make a value for each outer iteration */
void maps_grid(void);             /* each store of a dense nest moves with every loop around it */

/* The concepts that others are built from. A call of one is an edge of the hierarchy. */
void vmap(Index lo, Index hi, Value *x);
void vaxpy(Index lo, Index hi, Value *y, Value u, const Value *x);
void vsum(Index lo, Index hi, Value *s, const Value *x);
void vdot(Index lo, Index hi, Value *s, const Value *x, const Value *y, Index stride);
void vgather(Index lo, Index hi, Value *x, const Value *y, const Index *ix);
void vscatter(Index lo, Index hi, Value *x, const Index *ix, const Value *y);
void vscatter_mark(Index lo, Index hi, Index *x, const Index *ix, Index mark);
void vxaaddsv(Index lo, Index hi, Value *x, const Index *ix, Value u, const Value *v);
void vxmuladd(Index lo, Index hi, Value *x, const Value *y, const Value *z, const Index *iz);
void vxsum(Index lo, Index hi, Value *s, const Value *y, const Index *ix);
void vxdotv(Index lo, Index hi, Value *s, const Value *y, const Value *z, const Index *iz);
void histogram(Index lo, Index hi, Index *count, const Index *bin);
void spmv_coo(Index lo, Index hi, Value *a, const Value *b, const Value *C, const Index *row,
              const Index *col);
void mxfv(Index lo, Index hi, Value *a, const Value *b, const Value *C, const Index *col);
void vmxf(Index lo, Index hi, Value *a, const Value *C, const Index *col);
void trsv_col(Index lo, Index hi, Value *x, const Value *C, const Index *col);
void gemv(Index m, Index n, Value *y, const Value *A, const Value *x);
void gemv_by_columns(Index m, Index n, Value *y, const Value *A, const Value *x);
