/* One plain loop for each concept. REAL and INDEX name the types, and LOOPS the table of this build. */
#pragma once

typedef REAL Real;
typedef INDEX Index;

/* What the operands hold; inputs.c describes each. */
typedef enum {
    ROWS,
    ENTRIES,
    LOWER,
    PADDED,
    JAGGED,
    DIAGONALS,
    LISTS,
    BLOCKS,
    COARSE,
    BAND,
    PERMUTATION,
    SQUARE,
    CUBIC,
    FORMAT_COUNT
} Format;

enum { VECTORS = 4, BLOCK = 3 };

/* Every loop has the same parameters, and writes only `y` and `iy`. */
#define OPERANDS                                                                                             \
    Index n, Index m, const Index *first, const Index *row, const Index *col, const Real *val,               \
        const Real *x, Real *y, Index *iy

typedef struct {
    const char *concept;
    void (*run)(OPERANDS);
    Format format;
    enum { SERIAL, THREADED } by_hand; /* whether it holds an OpenMP directive */
} Loop;

/* Each ends with a null concept. */
extern const Loop plain_loops[], native_loops[], omp_loops[], cc_loops[], rewrite_loops[];
