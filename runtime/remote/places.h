/* What a back end is: places with memories of their own, which obey the host. Place 0 is the host. */
#pragma once

#include "runtime/packed/pack.h"
#include "runtime/splift.h"
#include "runtime/validity/watch.h"

#define AT(name) __splift_##name

enum { HOST, MAX_PLACES = 64, MAX_VECTORS = AT(max_vectors), MAX_PANEL_ROWS = 3072, MAX_TILE_SIDE = 2048 };
enum { PIECES_IN_TURN = 4, MAX_PIECES = PIECES_IN_TURN * MAX_PLACES };

/* A formula, for some consecutive iterations. All its pointers are the place's own. */
typedef struct {
    int place, real_size, vector_count, step_count;
    long length;
    bool is_free; /* its addends may be added in another order */
    const void *matrix;
    long (*add_in_order)(void *sum, const void *terms, long count); /* the host's */
    __splift_vector vectors[MAX_VECTORS];
    __splift_step steps[AT(max_steps)];
    union {
        char *address; /* null for a local */
        double value;
    } data[MAX_VECTORS];
} Order;

/* What passes from each order to the next. */
typedef struct {
    union {
        float as_f32;
        double as_f64;
    } sums[AT(max_sums)];
    unsigned flags; /* floating-point exceptions */
} Totals;

/* sums[i][j] += left(i, k) * right(k, j) for one k after the other, on compact arrays of the place's. */
typedef struct {
    int place, real_size;
    long height, width, depth;
    char *sums;
    const char *left, *right;
    const Range *columns; /* of each row */
    bool left_runs_along_sum, right_runs_along_sum, subtracts, fuses;
} Tile;

/* A place does what it is told in that order. Copies with nothing between them must not depend on each other,
   and may use the host's memory until the next `wait` or `run`. */
typedef struct {
    const char *name;
    int first, count; /* the places from `first` up to `count` compute */
    bool may_gain;    /* they bring processors that the host lacks */

    void *(*allocate)(int place, size_t bytes); /* null if there is no room */
    void (*release)(int place, void *memory);
    void (*copy)(int to, void *target, int from, const void *source, size_t bytes);
    void (*wait)(void);

    void *(*begin_matrix)(int place);
    void (*add_rows)(int place, void *matrix, const Rows *rows); /* at most MAX_PANEL_ROWS */
    bool (*end_matrix)(int place, void *matrix);                 /* whether all found room */
    void (*free_matrix)(int place, void *matrix);

    void (*run)(const Order *orders, int count, Totals *totals); /* also collects the flags of tiles */
    void (*multiply)(const Tile *tile);
    /* Optional. Sets the host's `sums` to a whole product of doubles, in any order, if it finds room. With no
       `left`, that is the transpose of `right`, and only the lower triangle is set. */
    bool (*rotate)(const Tile *product, Totals *totals);
    bool loses_flags; /* of floating-point exceptions */
} Places;

/* Returns whether the places are idle, as they will then stay. */
bool remote_stop(void) PRIVATE(remote_stop);

bool program_has_handler(void) PRIVATE(program_has_handler); /* for any signal */

static inline bool is_addends(__splift_vector vector)
{
    return vector.AT(kind) == AT(of_addends);
}
