/* Turns one call into an order for each piece, and has the vectors brought to where those run. */
#include "runtime/remote/remote.h"
#include "runtime/schedule/schedule.h"

#include <string.h>

/* One pass of a formula over its rows. */
typedef struct {
    const Formula *formula;
    const Split *split;
    const Spread *spread; /* null if it reads no table */
    Range ranges[MAX_VECTORS];
    double constants[MAX_VECTORS];
    bool is_free;
} Pass;

static Buffer operands, returned;

static struct {
    char *memory;
    long bytes;
} addends[MAX_PLACES];

static int kind_of(const Pass *pass, int vector)
{
    return pass->formula->AT(vectors)[vector].AT(kind);
}

static bool is_written(const Pass *pass, int vector)
{
    for (int s = 0; s < pass->formula->AT(step_count); s++)
        if (pass->formula->AT(steps)[s].AT(to) == vector)
            return true;
    return false;
}

static long rows_of(const Split *split, int piece)
{
    return split->bounds[piece + 1] - split->bounds[piece];
}

static Range share_of_piece(const Pass *pass, int vector, int piece)
{
    long begin = pass->ranges[vector].begin, size = pass->formula->AT(real_size);
    return (Range){begin + pass->split->bounds[piece] * size, begin + pass->split->bounds[piece + 1] * size};
}

static bool admit_addends(const Pass *pass)
{
    long bytes[MAX_PLACES] = {0};
    for (int v = 0; v < pass->formula->AT(vector_count); v++)
        for (int piece = 0; kind_of(pass, v) == AT(of_addends) && piece < pass->split->count; piece++)
            bytes[place_of(piece)] += rows_of(pass->split, piece) * pass->formula->AT(real_size);
    for (int place = 0; place < places->count; place++) {
        if (bytes[place] <= addends[place].bytes)
            continue;
        if (addends[place].memory)
            places->release(place, addends[place].memory);
        addends[place].memory = places->allocate(place, (size_t)bytes[place]);
        addends[place].bytes = addends[place].memory ? bytes[place] : 0;
        if (!addends[place].memory)
            return false;
    }
    return true;
}

/* A short range may be a scalar variable, which the program reads unannounced. A device cannot read a
   misaligned one. */
static bool may_leave(const Pass *pass, Range range)
{
    enum { LARGEST_SCALAR = 16 };
    return !bytes_in(range) ||
           (bytes_in(range) > LARGEST_SCALAR && range.begin % pass->formula->AT(real_size) == 0);
}

/* Indices may skip a page that is not there, which a copy would not. */
static bool has_hole(const Pass *pass, int vector)
{
    Range range = pass->ranges[vector];
    bool skips = kind_of(pass, vector) == AT(of_table) || (pass->spread && pass->spread->is_added);
    return skips && bytes_in(range) && !residency_is_written(range) &&
           !pages_are_readable((Range){range.begin & -PAGE, range.end});
}

static bool admit(const Pass *pass)
{
    for (int v = 0; v < pass->formula->AT(vector_count); v++)
        if (!may_leave(pass, pass->ranges[v]))
            return false;
    for (int v = 0; v < pass->formula->AT(vector_count); v++)
        if (bytes_in(pass->ranges[v]) &&
            !residency_admit(pass->ranges[v],
                             (long)pass->split->count * (kind_of(pass, v) == AT(of_table) ? MAX_RUNS : 3)))
            return false;
    for (int v = 0; v < pass->formula->AT(vector_count); v++)
        if (has_hole(pass, v))
            return false;
    return admit_addends(pass);
}

static char *bring_table(const Pass *pass, int vector, int piece)
{
    const Needs *needs = &pass->spread->needs[piece * pass->spread->vector_count + vector];
    long begin = pass->ranges[vector].begin;
    for (int i = 0; i < needs->count; i++)
        residency_need(place_of(piece), (Range){begin + needs->runs[i].begin, begin + needs->runs[i].end});
    return residency_address(place_of(piece), begin);
}

static char *bring(const Pass *pass, int vector, int piece, long *addends_used)
{
    int place = place_of(piece);
    Range share = share_of_piece(pass, vector, piece);
    switch (kind_of(pass, vector)) {
    case AT(of_table): return bring_table(pass, vector, piece);
    case AT(of_columns): return pass->spread->columns[piece * pass->spread->vector_count + vector];
    case AT(of_local): return NULL;
    case AT(of_addends):
        addends_used[place] += bytes_in(share);
        return addends[place].memory + addends_used[place] - bytes_in(share);
    case AT(of_input): residency_need(place, share); /* fall through */
    default: return residency_address(place, share.begin);
    }
}

static void write_order(Order *order, const Pass *pass, int piece, long *addends_used)
{
    const Formula *formula = pass->formula;
    order->place = place_of(piece);
    order->real_size = formula->AT(real_size);
    order->vector_count = formula->AT(vector_count);
    order->step_count = formula->AT(step_count);
    order->length = rows_of(pass->split, piece);
    order->is_free = pass->is_free;
    order->add_in_order = kernels_for(order->real_size)->add_in_order;
    order->matrix = pass->spread ? pass->spread->matrices[piece] : NULL;
    memcpy(order->vectors, formula->AT(vectors), (size_t)order->vector_count * sizeof *order->vectors);
    memcpy(order->steps, formula->AT(steps), (size_t)order->step_count * sizeof *order->steps);
    for (int v = 0; v < order->vector_count; v++)
        if (kind_of(pass, v) == AT(of_constant))
            order->data[v].value = pass->constants[v];
        else
            order->data[v].address = bring(pass, v, piece, addends_used);
}

/* Without totals, it may run later. */
static void run_pass(const Pass *pass, Totals *totals)
{
    static Order orders[MAX_PIECES];
    long addends_used[MAX_PLACES] = {0};
    int count = 0;
    for (int piece = 0; piece < pass->split->count; piece++)
        if (rows_of(pass->split, piece))
            write_order(&orders[count++], pass, piece, addends_used);
    Use uses[MAX_VECTORS];
    for (int v = 0; v < pass->formula->AT(vector_count); v++) {
        uses[v] = (Use){pass->ranges[v], bytes_in(pass->ranges[v]) && is_written(pass, v),
                        kind_of(pass, v) == AT(of_table)};
        for (int piece = 0; uses[v].writes && piece < pass->split->count; piece++)
            if (rows_of(pass->split, piece))
                residency_wrote(place_of(piece), share_of_piece(pass, v, piece));
    }
    orders_submit(orders, count, uses, totals);
    if (residency_is_empty()) /* then nothing will ask for a flush */
        orders_flush();
}

static void locate_vectors(Pass *pass, const Call *call)
{
    long size = pass->formula->AT(real_size);
    for (int v = 0; v < pass->formula->AT(vector_count); v++) {
        Vector vector = pass->formula->AT(vectors)[v];
        bool is_affine = vector.AT(kind) == AT(of_input) || vector.AT(kind) == AT(of_output);
        long first = is_affine ? call->first[vector.AT(number)] : (long)operands.memory;
        if (is_affine || vector.AT(kind) == AT(of_operands))
            pass->ranges[v] = (Range){first, first + call->end * size};
        else if (vector.AT(kind) == AT(of_table))
            pass->ranges[v] = table_of(call, vector);
    }
}

/* The outputs that get no entry may be another thread's, so the host's must stay as they are. */
static void take_added_outputs(const Pass *pass)
{
    Range target = pass->ranges[SCATTER_TARGET];
    size_t size = (size_t)pass->formula->AT(real_size);
    for (int piece = 0; piece < pass->split->count; piece++) {
        Range share = share_of_piece(pass, SCATTER_TARGET, piece);
        if (place_of(piece) == HOST || !bytes_in(share))
            continue;
        places->copy(HOST, returned.memory, place_of(piece), residency_address(place_of(piece), share.begin),
                     (size_t)bytes_in(share));
        places->wait();
        for (long row = 0; row < rows_of(pass->split, piece); row++)
            if (pass->spread->is_added[pass->split->bounds[piece] + row])
                memcpy((char *)share.begin + row * size, (char *)returned.memory + row * size, size);
    }
    residency_discard(target);
}

static bool run_scatter(const Call *call, const Pass *start, const Spread *spread, Totals *totals)
{
    static const Vector vectors[] = {[SCATTER_TARGET] = {AT(of_input)}, [SCATTER_OPERAND] = {AT(of_table)}};
    static const __splift_step step = {AT(do_row), SCATTER_TARGET, SCATTER_TARGET, SCATTER_OPERAND};
    const Formula formula = {start->formula->AT(real_size), 0, 2, 1, vectors, &step};
    bool computes = has_trait(call, AT(uses_scratch));
    Range target = hull_with(call, AT(target)),
          scratch = {(long)operands.memory, (long)operands.memory + call->end * formula.AT(real_size)};
    Pass sum = {
        &formula, &spread->split, spread, {target, computes ? scratch : hull_with(call, AT(operand))}};
    if (!admit(&sum))
        return false;
    bool masks = spread->is_added && !residency_is_written(target);
    if (masks && !buffer_reserve(&returned, (size_t)bytes_in(target)))
        return false;
    if (masks) {
        residency_fetch(target, false);
        if (!admit(start) || !admit(&sum)) /* fetching has used up some of the directory */
            return false;
    }
    if (computes)
        run_pass(start, totals);
    run_pass(&sum, totals);
    if (masks)
        take_added_outputs(&sum);
    if (computes)
        residency_discard(scratch);
    return true;
}

static void compute_constants(Pass *pass, Call *call, Totals *totals)
{
    restore_user_state(call->user);
    pass->formula->AT(constants)(call->slots, &(Job){.AT(values) = pass->constants});
    *totals = (Totals){.flags = user_state().sse};
}

bool run_orders(Call *call, const Formula *formula, const Spread *spread)
{
    bool scatters = call->code->AT(product) == AT(scatters);
    Split own;
    if (!spread || scatters)
        split_like_matrix(&own, call->end);
    Pass pass = {formula, spread && !scatters ? &spread->split : &own, scatters ? NULL : spread,
                 .is_free = has_trait(call, AT(reassociates))};
    residency_begin_call(&call->site->statistics);
    if (has_trait(call, AT(uses_scratch)) &&
        !buffer_reserve(&operands, (size_t)(call->end * formula->AT(real_size))))
        return false;
    locate_vectors(&pass, call);
    if (!admit(&pass))
        return false;
    Totals totals;
    compute_constants(&pass, call, &totals);
    int slots[MAX_SUMS], count = sum_slots(call->code, slots);
    for (int s = 0; s < count; s++)
        memcpy(&totals.sums[s], &call->slots[slots[s]], (size_t)formula->AT(real_size));
    if (scatters && (!spread || !run_scatter(call, &pass, spread, &totals)))
        return false;
    if (!scatters)
        run_pass(&pass, count ? &totals : NULL);
    for (int s = 0; s < count; s++)
        memcpy(&call->slots[slots[s]], &totals.sums[s], (size_t)formula->AT(real_size));
    call->user.sse |= totals.flags | (spread ? spread->flags_raised : 0);
    return true;
}
