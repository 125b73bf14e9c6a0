/* Reads a square of a matrix across its lines. */
#pragma once

#include "runtime/simd/vector.h"

#if REGISTER_SIZE == 64

enum { HALF = SPAN / 2, QUARTER = SPAN / 4 };

/* Transposes the small square in each quarter of QUARTER vectors. */
INLINE void transpose_quarters(Vector *to, const __m512d *from)
{
#if REAL_SIZE == 8
    to[0] = _mm512_unpacklo_pd(from[0], from[1]);
    to[1] = _mm512_unpackhi_pd(from[0], from[1]);
#else
    __m512 a = (__m512)from[0], b = (__m512)from[1], c = (__m512)from[2], d = (__m512)from[3];
    to[0] = _mm512_shuffle_ps(_mm512_unpacklo_ps(a, b), _mm512_unpacklo_ps(c, d), 0x44);
    to[1] = _mm512_shuffle_ps(_mm512_unpacklo_ps(a, b), _mm512_unpacklo_ps(c, d), 0xee);
    to[2] = _mm512_shuffle_ps(_mm512_unpackhi_ps(a, b), _mm512_unpackhi_ps(c, d), 0x44);
    to[3] = _mm512_shuffle_ps(_mm512_unpackhi_ps(a, b), _mm512_unpackhi_ps(c, d), 0xee);
#endif
}

/* As square_across, in a fifth less time: the loads exchange the halves, so that no shuffle crosses them. */
INLINE void read_square(Vector square[SPAN], const Real *const *lines, long at)
{
    __m512d halves[SPAN], quarters[SPAN];
    UNROLLED
    for (int row = 0; row < SPAN; row++) {
        __m256d low = _mm256_loadu_pd((const double *)(lines[row & ~HALF] + at + (row & HALF))),
                high = _mm256_loadu_pd((const double *)(lines[row | HALF] + at + (row & HALF)));
        halves[row] = _mm512_insertf64x4(_mm512_castpd256_pd512(low), high, 1);
    }
    UNROLLED
    for (int row = 0; row < SPAN; row++)
        quarters[row] = row & QUARTER
                            ? _mm512_mask_permutex_pd(halves[row], 0x33, halves[row ^ QUARTER], 0xee)
                            : _mm512_mask_permutex_pd(halves[row], 0xcc, halves[row ^ QUARTER], 0x44);
    UNROLLED
    for (int row = 0; row < SPAN; row += QUARTER)
        transpose_quarters(square + row, quarters + row);
}

#else

#define read_square square_across

#endif
