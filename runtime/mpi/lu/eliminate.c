/* The update by one segment, on one rank and across several. */
#include "runtime/mpi/lu/eliminate.h"

static BlockKernel *const kernels[] = {[ISA_PORTABLE] = __splift_lu_block_portable,
                                       [ISA_AVX2] = __splift_lu_block_avx2,
                                       [ISA_AVX512] = __splift_lu_block_avx512};

static void take_segment(Segment segment, const int *pivot_rows, double *x, double *u)
{
    for (int step = segment.first; step < segment.first + segment.count; step++) {
        double *place = &x[position_at(pivot_rows, step)];
        *u++ = *place;
        *place = 0;
    }
}

Output eliminate_block(const splift_lu *lu, Segment segment, const int *pivot_rows, double *x, Output u)
{
    take_segment(segment, pivot_rows, x, u.next);
    kernels[settings.isa](lu, segment, true, x, u.next);
    for (int step = segment.first; step < segment.first + segment.count; step++)
        put_upper(lu, &u, position_at(pivot_rows, step), *u.next);
    return u;
}

/* One message brings every rank the segment and its triangle, whose rows follow it. */
Output eliminate_across(const splift_lu *lu, Segment segment, const int *pivot_rows, double *x, Output u)
{
    double message[WIDEST_SUPERNODE * (WIDEST_SUPERNODE + 1) / 2], *entry = message + segment.count;
    Tails tails = tails_from(lu, segment.first);
    take_segment(segment, pivot_rows, x, message);
    for (int row = 1; row < segment.count; row++) {
        bool is_own = lu->is_own[position_at(pivot_rows, segment.first + row)];
        long distance = lower_length(lu, segment.first + row) + 1;
        for (int column = 0; column < row; column++)
            *entry++ = is_own ? *tail_of(tails, column, distance) : 0;
    }
    join_bits(lu, message, (int)(entry - message));
    entry = message + segment.count;
    for (int row = 0; row < segment.count; row++) {
        for (int column = 0; column < row; column++)
            message[row] -= *entry++ * message[column];
        int position = position_at(pivot_rows, segment.first + row);
        if (lu->is_own[position])
            put_upper(lu, &u, position, message[row]);
    }
    kernels[settings.isa](lu, segment, false, x, message);
    return u;
}
