/* Sums and extrema of distributed vectors. */
#include "runtime/mpi/layout.h"
#include "runtime/simd/kernels.h"

#include <math.h>

enum { CHUNK = 2048, LEAST_REHEARSED = 2048 };

/* x[i] * y[i], or x[i] if `y` is null. */
typedef struct {
    const double *x, *y;
} Terms;

static void write_terms(Terms terms, int64_t first, int64_t count, double *restrict to)
{
    for (int64_t i = 0; i < count; i++)
        to[i] = terms.y ? terms.x[first + i] * terms.y[first + i] : terms.x[first + i];
}

static void add_in_order(double *sum, const double *terms, int64_t count)
{
    const Kernels *kernels = kernels_for(sizeof(double));
    (modes_are_default() ? kernels->add_in_order : kernels->add_singly)(sum, terms, count);
}

static double add_own(double sum, Terms terms, int64_t count, splift_order order)
{
    double chunk[CHUNK];
    for (int64_t first = 0; first < count; first += CHUNK) {
        int64_t length = MIN(CHUNK, count - first);
        write_terms(terms, first, length, chunk);
        if (order == SPLIFT_ANY_ORDER)
            kernels_for(sizeof(double))->add_freely(chunk, length);
        add_in_order(&sum, chunk, order == SPLIFT_ANY_ORDER ? 1 : length);
    }
    return sum;
}

typedef struct {
    double *terms; /* null if this rank is to add them plainly, which gives the same sum */
    Rehearsal *notes;
} Rehearsed;

/* From a rough sum of the earlier ranks' terms, all ranks do most of their additions at once. */
static Rehearsed rehearse(const splift_layout *layout, Terms terms)
{
    const Kernels *kernels = kernels_for(sizeof(double));
    int64_t count = layout->own.count, batches = count / BATCH + 1;
    double rough = 0, before = 0;
    double *kept = modes_are_default()
                       ? buffer_reserve((Buffer *)&layout->terms,
                                        (size_t)batches * (BATCH * sizeof(double) + sizeof(Rehearsal)))
                       : NULL;
    Rehearsal *notes = kept ? (Rehearsal *)(kept + batches * BATCH) : NULL;
    for (int64_t first = 0; kept && first < count; first += BATCH) {
        write_terms(terms, first, MIN(BATCH, count - first), kept + first);
        kernels->estimate(&rough, kept + first, MIN(BATCH, count - first), notes + first / BATCH);
    }
    MPI_Exscan(&rough, &before, 1, MPI_DOUBLE, MPI_SUM, layout->ranks.comm);
    if (kept)
        kernels->rehearse(layout->ranks.rank ? &before : &(double){0}, kept, count, notes);
    return (Rehearsed){kept, notes};
}

/* The sum passes from rank to rank. */
static double add_blocks(const splift_layout *layout, Terms terms)
{
    const Ranks *ranks = &layout->ranks;
    bool is_long = ranks->size > 1 && layout->length / ranks->size >= LEAST_REHEARSED;
    Rehearsed rehearsed = is_long ? rehearse(layout, terms) : (Rehearsed){0};
    double sum = 0;
    if (ranks->rank > 0)
        MPI_Recv(&sum, 1, MPI_DOUBLE, ranks->rank - 1, 0, ranks->comm, MPI_STATUS_IGNORE);
    if (rehearsed.terms)
        kernels_for(sizeof sum)->add_rehearsed(&sum, rehearsed.terms, layout->own.count, rehearsed.notes);
    else
        sum = add_own(sum, terms, layout->own.count, SPLIFT_IN_ORDER);
    if (ranks->rank + 1 < ranks->size)
        MPI_Send(&sum, 1, MPI_DOUBLE, ranks->rank + 1, 0, ranks->comm);
    MPI_Bcast(&sum, 1, MPI_DOUBLE, ranks->size - 1, ranks->comm);
    return sum;
}

/* Successive terms lie on different ranks, so all go to the first, a few turns of the cycle at a time. */
static double add_cycles(const splift_layout *layout, Terms terms)
{
    const Ranks *ranks = &layout->ranks;
    int turns = turns_at_once(ranks->size);
    int64_t stretch = (int64_t)turns * ranks->size;
    double sum = 0, *gathered = layout->scratch, *ordered = gathered + stretch;
    for (int64_t turn = 0; turn * ranks->size < layout->length; turn += turns) {
        write_terms(terms, turn, MIN(turns, layout->own.count - turn), ordered);
        MPI_Gather(ordered, turns, MPI_DOUBLE, gathered, turns, MPI_DOUBLE, 0, ranks->comm);
        if (ranks->rank > 0)
            continue;
        for (int rank = 0; rank < ranks->size; rank++)
            for (int64_t t = 0, at = layout_span_of(layout, rank).first; t < turns; t++, at += ranks->size)
                ordered[at] = gathered[(int64_t)rank * turns + t];
        add_in_order(&sum, ordered, MIN(stretch, layout->length - turn * ranks->size));
    }
    MPI_Bcast(&sum, 1, MPI_DOUBLE, 0, ranks->comm);
    return sum;
}

static double add_up(const splift_layout *layout, Terms terms, splift_order order)
{
    if (order != SPLIFT_ANY_ORDER)
        return layout->cuts ? add_blocks(layout, terms) : add_cycles(layout, terms);
    double sum = add_own(0, terms, layout->own.count, order);
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, layout->ranks.comm);
    return sum;
}

double splift_sum(const splift_layout *layout, const double *x, splift_order order)
{
    return add_up(layout, (Terms){x}, order);
}

double splift_dot(const splift_layout *layout, const double *x, const double *y, splift_order order)
{
    return add_up(layout, (Terms){x, y}, order);
}

/* The owner gives the result, as the two zeros compare equal. */
static double first_largest(const splift_layout *layout, const double *x, double sign, int64_t *index)
{
    MPI_Comm comm = layout->ranks.comm;
    int64_t best = -1;
    for (int64_t i = 0; i < layout->own.count; i++)
        if (best < 0 ? !isnan(x[i]) : isgreater(sign * x[i], sign * x[best]))
            best = i;
    double result = best < 0 ? NAN : x[best], largest = best < 0 ? -INFINITY : sign * result;
    MPI_Allreduce(MPI_IN_PLACE, &largest, 1, MPI_DOUBLE, MPI_MAX, comm);
    int64_t first = sign * result == largest ? span_index(layout->own, best) : INT64_MAX;
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT64_T, MPI_MIN, comm);
    if (first < INT64_MAX)
        MPI_Bcast(&result, 1, MPI_DOUBLE, splift_layout_owner(layout, first), comm);
    if (index)
        *index = first < INT64_MAX ? first : -1;
    return result;
}

double splift_max(const splift_layout *layout, const double *x, int64_t *index)
{
    return first_largest(layout, x, 1, index);
}

double splift_min(const splift_layout *layout, const double *x, int64_t *index)
{
    return first_largest(layout, x, -1, index);
}
