/* A whole register of Real. Unused lanes hold quiet NaNs, with which arithmetic raises no exception. */
#pragma once

#include "runtime/dense/kernels.h"
#include "runtime/lanes.h"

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

/* Exchanges the two axes of SPAN vectors, by rounds of perfect shuffles. */
INLINE void vectors_transpose(Vector square[SPAN])
{
#ifdef __clang__
    Vector before[SPAN];
    memcpy(before, square, sizeof before);
    for (int row = 0; row < SPAN; row++)
        for (int lane = 0; lane < SPAN; lane++)
            square[row][lane] = before[lane][row];
#else
    VectorBits low;
    UNROLLED
    for (int lane = 0; lane < SPAN; lane++)
        low[lane] = lane / 2 + lane % 2 * SPAN;
    UNROLLED
    for (int round = 0; round < __builtin_ctz(SPAN); round++) {
        Vector next[SPAN];
        UNROLLED
        for (long row = 0; row < SPAN / 2; row++) {
            next[2 * row] = __builtin_shuffle(square[row], square[row + SPAN / 2], low);
            next[2 * row + 1] = __builtin_shuffle(square[row], square[row + SPAN / 2], low + SPAN / 2);
        }
        UNROLLED
        for (int row = 0; row < SPAN; row++)
            square[row] = next[row];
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
