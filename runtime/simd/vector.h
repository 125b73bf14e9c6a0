/* A whole register of Real. Unused lanes hold quiet NaNs, with which arithmetic raises no exception. */
#pragma once

#include "runtime/simd/lanes.h"

enum { SPAN = REGISTER_SIZE / REAL_SIZE };

typedef Real Vector __attribute__((vector_size(REGISTER_SIZE), aligned(REAL_SIZE), may_alias));
typedef RealBits VectorBits __attribute__((vector_size(REGISTER_SIZE)));

#define UNROLLED _Pragma("GCC unroll 16")
#define UNUSED_LANE ((Real)__builtin_nan(""))

INLINE Vector *vector_at(const Real *address)
{
    return (Vector *)address;
}

INLINE Vector vector_across(const Real *const *lines, long at)
{
    Vector vector;
    UNROLLED
    for (int lane = 0; lane < SPAN; lane++)
        vector[lane] = lines[lane][at];
    return vector;
}

INLINE Vector vector_fused(Real a, Vector b, Vector c)
{
#if REGISTER_SIZE == 64 && REAL_SIZE == 8
    return _mm512_fmadd_pd(_mm512_set1_pd(a), b, c);
#elif REGISTER_SIZE == 64
    return _mm512_fmadd_ps(_mm512_set1_ps(a), b, c);
#elif REGISTER_SIZE == 32
    return INTRINSIC(fmadd)(INTRINSIC(set1)(a), b, c);
#else
    return a * b + c;
#endif
}

/* Exchanges the two axes of SPAN vectors, by swapping the corners of ever larger squares. */
INLINE void vectors_transpose(Vector square[SPAN])
{
#ifdef __clang__
    Vector before[SPAN];
    memcpy(before, square, sizeof before);
    for (int row = 0; row < SPAN; row++)
        for (int lane = 0; lane < SPAN; lane++)
            square[row][lane] = before[lane][row];
#else
    UNROLLED
    for (int round = 0; round < __builtin_ctz(SPAN); round++) {
        int side = 1 << round;
        VectorBits left;
        UNROLLED
        for (int lane = 0; lane < SPAN; lane++)
            left[lane] = lane & side ? SPAN + lane - side : lane;
        UNROLLED
        for (int row = 0; row < SPAN; row++) {
            Vector upper = square[row & ~side], lower = square[row | side];
            if (row & side) {
                square[row - side] = __builtin_shuffle(upper, lower, left);
                square[row] = __builtin_shuffle(upper, lower, left + side);
            }
        }
    }
#endif
}

/* square[x] is vector_across(lines, at + x). */
INLINE void square_across(Vector square[SPAN], const Real *const *lines, long at)
{
    UNROLLED
    for (int row = 0; row < SPAN; row++)
        square[row] = *vector_at(lines[row] + at);
    vectors_transpose(square);
}
