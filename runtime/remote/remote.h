/* The host's side of every back end. */
#pragma once

#include "runtime/backend.h"
#include "runtime/remote/places.h"

typedef __splift_formula Formula;
typedef __splift_vector Vector;

/* places.c */
extern const Places *places PRIVATE(places);
bool places_open(const void *(*open)(void)) PRIVATE(places_open);

enum { MAX_RUNS = 32 };

static inline int worker_count(void)
{
    return places->count - places->first;
}

static inline int place_of(int piece)
{
    return places->first + piece % worker_count();
}

static inline long bytes_in(Range range)
{
    return range.end - range.begin;
}

/* residency.c: which places hold the current contents of each byte. Ranges are the host's addresses. */
void residency_begin_call(Statistics *payer) PRIVATE(residency_begin_call);
/* Finds room at every place, and in the directory for so many calls of `need` and `wrote`. */
bool residency_admit(Range range, long uses) PRIVATE(residency_admit);
char *residency_address(int place, long address) PRIVATE(residency_address); /* once all are admitted */
void residency_need(int place, Range range) PRIVATE(residency_need);
void residency_wrote(int place, Range range) PRIVATE(residency_wrote);
bool residency_is_written(Range range) PRIVATE(residency_is_written); /* all of it, since the last settling */
void residency_discard(Range range) PRIVATE(residency_discard);       /* the host's contents stand */
/* These take any range, and return when the host has it. */
bool residency_fetch(Range range, bool writes) PRIVATE(residency_fetch); /* whether it may have been stale */
void residency_settle(void) PRIVATE(residency_settle);
void residency_release(void) PRIVATE(residency_release); /* also frees the places' memory */
bool residency_is_empty(void) PRIVATE(residency_is_empty);
bool residency_meets(Range range) PRIVATE(residency_meets); /* whether a place may hold some of it */

/* program.c */
bool program_may_be_called_back(void) PRIVATE(program_may_be_called_back);
bool program_reads_flags(void) PRIVATE(program_reads_flags); /* of floating-point exceptions */

/* split.c. Piece p has the rows from bounds[p] up to bounds[p + 1], and belongs to place_of(p). */
typedef struct {
    int count;
    long bounds[MAX_PIECES + 1];
} Split;

typedef long WorkBefore(const void *context, long unit);
void split_units(Split *split, long units, int distribution, WorkBefore *before, const void *context)
    PRIVATE(split_units);
void split_remember(const Split *split) PRIVATE(split_remember);
void split_like_matrix(Split *split, long rows) PRIVATE(split_like_matrix);

/* The bytes of a table that a piece reads, from the table's start. */
typedef struct {
    int count;
    Range runs[MAX_RUNS];
} Needs;

/* What the places keep of a loop's indices and matrix, while those are unchanged. */
typedef struct {
    Split split;
    int vector_count;
    void *matrices[MAX_PIECES];
    void **columns; /* by piece, then vector */
    Needs *needs;   /* the same */
    char *is_added; /* of each output of a scatter, if some get nothing */
    unsigned flags_raised;
} Spread;

/* A scatter runs its formula, which computes the operands, and then this one over its outputs. */
enum { SCATTER_TARGET, SCATTER_OPERAND };

/* needs.c */
Range hull_with(const Call *call, unsigned flag) PRIVATE(hull_with);
Range table_of(const Call *call, Vector vector) PRIVATE(table_of);

/* spreads.c. Sets the call's plan, bases and end. Null if the loop cannot leave the host now. */
Spread *spread_for(Call *call, const Formula *formula) PRIVATE(spread_for);
void spreads_release(const Spread *kept) PRIVATE(spreads_release);

/* What a formula does with one of its vectors, over all pieces. */
typedef struct {
    Range range;
    bool writes, is_table;
} Use;

/* fusion.c. Without totals the orders may wait, until the flush that must precede any other use of their
   memory. The exceptions that they then raise are to be taken. */
void orders_submit(const Order *orders, int count, const Use *uses, Totals *totals) PRIVATE(orders_submit);
bool orders_flush(void) PRIVATE(orders_flush); /* whether any were waiting */
unsigned orders_take_flags(void) PRIVATE(orders_take_flags);

/* orders.c. Fails only before anything of the user's is written. */
bool run_orders(Call *call, const Formula *formula, const Spread *spread) PRIVATE(run_orders);

/* Whether vectors may stay away now, and whether they could since the last product. */
typedef enum { HOLD_NONE, HOLD_BROKEN, HOLD_UNBROKEN } Hold;

/* loops.c */
bool run_away(Call *call, const Formula *formula, __splift_slot *slots, Hold hold) PRIVATE(run_away);

/* tiles.c */
bool multiply_away(Call *call, const Multiplication *product, Totals *totals) PRIVATE(multiply_away);
long sums_in(const Multiplication *product) PRIVATE(sums_in);

/* The `auto` policy: choice.c, and slabs.c for dense products. */
static const double CLEARLY = 1.05; /* what the places must gain */
bool chooses_away(const Call *call, Hold hold) PRIVATE(chooses_away);
void choice_note_failure(void) PRIVATE(choice_note_failure);
void multiply_where_faster(Call *call, Multiplication *product, void (*at_home)(void *context), void *context)
    PRIVATE(multiply_where_faster);
