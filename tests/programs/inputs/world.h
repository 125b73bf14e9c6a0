/* The data that a generated case works on. Every index is always valid, whatever is edited. */
#include <errno.h>
#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int n, nz, end, rounds, step, pick[4]; /* `end` closes a list; picks are below n, or 0 */
    void *ptr, *len, *col, *row, *val;     /* compressed rows, and the same as triplets */
    void *head, *next, *nodes, *cols, *vals; /* as lists by index and by pointer, and as per-row arrays */
    void *ix, *jx, *mask, *count, *out;    /* `out` takes valid indices only, and may overlap ix or jx */
    void *x, *y, *z, *w, *cell;            /* 4n + 8 reals each, which may overlap */
    double alpha;
    long double seen[16];                  /* variables that outlive the loop */
} World;

typedef struct {
    int seed, index_size, real_size;
    void (*run)(World *);
} Case;

extern const Case cases[];

/* Without -frounding-math a compiler moves signs as it likes, which shows in the other rounding modes. */
#ifdef __ROUNDING_MATH__
#define MAY_ROUND_UPWARD 1
#else
#define MAY_ROUND_UPWARD 0
#endif
extern const int may_round_upward;

/* Folds all the data into the case's hash, then changes some. Returns 0 after the last phase. */
int next_phase(World *world);

/* Copies within the data, where the compiler of the case cannot see it. */
void copy_elsewhere(void *to, const void *from, size_t size);
void copy_by_read(void *to, const void *from, size_t size);
