/* The kernel of triangular solves and relaxations, written once for every type and instruction set. */
#pragma once

#include "runtime/simd/multiply.h"

#include <math.h>

INLINE Lanes lanes_apply(int operation, Lanes sum, Lanes operand)
{
    FOR_PIECES(p)
    {
        Piece s = sum.piece[p], o = operand.piece[p];
        sum.piece[p] = operation == __splift_then_divide     ? s / o
                       : operation == __splift_then_multiply ? s * o
                       : operation == __splift_then_add      ? s + o
                       : operation == __splift_then_subtract ? s - o
                                                             : o - s;
    }
    return sum;
}

INLINE Lanes operand_of(const Chain *chain, int link, const SortedSlice *slice, const Real *constants)
{
    int constant = (int)chain->links[link].__splift_constant;
    if (!chain->vectors[link])
        return constant < 0 ? (Lanes){0} : lanes_load(constants + (ptrdiff_t)constant * LANES);
    __builtin_prefetch((const Real *)chain->vectors[link] + slice->row_to_fetch);
    Lanes elements = gather_step((const Real *)chain->vectors[link], (const char *)slice->row, 2);
    return constant < 0 ? elements
                        : lanes_apply(__splift_then_multiply, elements,
                                      lanes_load(constants + (ptrdiff_t)constant * LANES));
}

/* A quiet NaN raises no exception. */
INLINE Lanes without_unused(Lanes sum, int lanes)
{
    static const Real fillers[2 * LANES] = {[LANES] = NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    Lanes filler = lanes_load(fillers + LANES - lanes);
    FOR_PIECES(p)
    sum.piece[p] = (Piece)((PieceBits)sum.piece[p] | (PieceBits)filler.piece[p]);
    return sum;
}

INLINE void sweep_slices(const Block *block, Mark from, Mark to, const Real *x, const Chain *chain, int size)
{
    long per_slice = (long)chain->constant_count * LANES;
    Cursor cursor = {(const char *)block->columns + (long)from.entry * size,
                     (const Real *)block->values + from.entry + from.slice * per_slice};
    const SortedSlice *slices = block->slices;
    const Real *leading = chain->ascends ? x + block->width - block->row_count : x;
    for (const SortedSlice *slice = slices + from.slice; slice < slices + to.slice; slice++) {
        const Real *constants = cursor.values;
        __builtin_prefetch((Real *)chain->target + slice->row_to_fetch, true);
        __builtin_prefetch(leading + slice->row_to_fetch);
        fetch_ahead(slice, COLUMNS_AHEAD);
        fetch_ahead(cursor.columns, COLUMNS_AHEAD);
        fetch_ahead(constants, VALUES_AHEAD);
        cursor.values += per_slice;
        Lanes sum = operand_of(chain, 0, slice, constants);
        add_steps(slice, &cursor, x, &sum, size, 1);
        if (slice->length[1] < slice->length[0]) {
            Real longest = sum.piece[0][0];
            finish_longest(&cursor, slice->length[0] - slice->length[1], x, &longest, size, 1);
            sum.piece[0][0] = longest;
        }
        sum = without_unused(sum, slice->lanes);
        for (int link = 1; link < chain->count; link++) {
            if (link == chain->links->__splift_operation)
                scatter_sums(slice, (Real *)chain->kept, sum);
            sum = lanes_apply(chain->links[link].__splift_operation, sum,
                              operand_of(chain, link, slice, constants));
        }
        scatter_sums(slice, (Real *)chain->target, sum);
    }
}

static void sweep(const Block *block, Mark from, Mark to, const void *operand, const Chain *chain)
{
    const Real *x = (const Real *)operand + block->first_column;
    if (block->layout == LAYOUT_NARROW)
        sweep_slices(block, from, to, x, chain, 2);
    else
        sweep_slices(block, from, to, x, chain, 4);
}
