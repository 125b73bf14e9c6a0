/* Eight lanes of Real on the instruction set that this file is compiled for. A lane that a mask leaves out is
   neither read from memory nor computed with, so it raises no exception and changes no zero's sign. */
#pragma once

#include "runtime/simd/kernels.h"

#include <immintrin.h>
#include <string.h>

#if REAL_SIZE == 4
typedef float Real;
typedef int32_t RealBits;
#define BROADCAST "vbroadcastss"
#else
typedef double Real;
typedef int64_t RealBits;
#define BROADCAST "vbroadcastsd"
#endif

#if defined __AVX512F__
#define REGISTER_SIZE 64
#elif defined __AVX2__
#define REGISTER_SIZE 32
#else
#define REGISTER_SIZE 16
#endif

#define INLINE static inline __attribute__((always_inline))

/* Eight lanes take one register or several. */
enum {
    PIECE_SIZE = MIN(REGISTER_SIZE, LANES *REAL_SIZE),
    WIDTH = PIECE_SIZE / REAL_SIZE,
    PIECES = LANES / WIDTH
};

typedef Real Piece __attribute__((vector_size(PIECE_SIZE), aligned(REAL_SIZE), may_alias));
typedef RealBits PieceBits __attribute__((vector_size(PIECE_SIZE)));

typedef struct {
    Piece piece[PIECES];
} Lanes;

#define FOR_PIECES(p) _Pragma("GCC unroll 4") for (int p = 0; p < PIECES; p++)

#if REGISTER_SIZE == 64 && REAL_SIZE == 8
#define INTRINSIC(name) _mm512_##name##_pd
#elif REAL_SIZE == 8
#define INTRINSIC(name) _mm256_##name##_pd
#else
#define INTRINSIC(name) _mm256_##name##_ps
#endif

#if REGISTER_SIZE == 64

INLINE Piece piece_load_masked(const Real *from, unsigned mask)
{
    return INTRINSIC(maskz_loadu)((__mmask8)mask, from);
}

INLINE void piece_store_masked(Real *to, unsigned mask, Piece value)
{
    INTRINSIC(mask_storeu)(to, (__mmask8)mask, value);
}

INLINE Piece piece_add_product_masked(Piece sum, unsigned mask, Piece a, Piece b)
{
    return INTRINSIC(mask_add)(sum, (__mmask8)mask, sum, INTRINSIC(maskz_mul)((__mmask8)mask, a, b));
}

INLINE Piece piece_add_quotient_masked(Piece sum, unsigned mask, Piece a, Piece b)
{
    return INTRINSIC(mask_add)(sum, (__mmask8)mask, sum, INTRINSIC(maskz_div)((__mmask8)mask, a, b));
}

#else

INLINE PieceBits piece_mask(unsigned mask)
{
    PieceBits bits;
    for (int lane = 0; lane < WIDTH; lane++)
        bits[lane] = 1 << lane;
    return (bits & (RealBits)mask) == bits;
}

INLINE Piece piece_load_masked(const Real *from, unsigned mask)
{
#if REGISTER_SIZE == 32
    return INTRINSIC(maskload)(from, (__m256i)piece_mask(mask));
#else
    Piece value = {0};
    if ((~mask & ((1U << WIDTH) - 1)) == 0)
        return *(const Piece *)from;
    for (int lane = 0; lane < WIDTH; lane++)
        if (mask >> lane & 1)
            value[lane] = from[lane];
    return value;
#endif
}

INLINE void piece_store_masked(Real *to, unsigned mask, Piece value)
{
    if ((~mask & ((1U << WIDTH) - 1)) == 0)
        *(Piece *)to = value;
    else
        for (int lane = 0; lane < WIDTH; lane++)
            if (mask >> lane & 1)
                to[lane] = value[lane];
}

/* Adding -0 changes nothing when rounding to nearest, the only mode in which a packed matrix is used. */
INLINE Piece piece_add_product_masked(Piece sum, unsigned mask, Piece a, Piece b)
{
    PieceBits keep = piece_mask(mask), negative_zero = (PieceBits)(-(Piece){0});
    return sum + (Piece)(((PieceBits)a & keep) | (negative_zero & ~keep)) * (Piece)((PieceBits)b & keep);
}

INLINE Piece piece_add_quotient_masked(Piece sum, unsigned mask, Piece a, Piece b)
{
    PieceBits keep = piece_mask(mask), minus_one = (PieceBits)((Piece){0} - 1);
    return sum + (Piece)((PieceBits)a & keep) / (Piece)(((PieceBits)b & keep) | (minus_one & ~keep));
}

#endif

INLINE Lanes lanes_load(const Real *from)
{
    Lanes lanes;
    FOR_PIECES(p)
    lanes.piece[p] = *(const Piece *)(from + (ptrdiff_t)p * WIDTH);
    return lanes;
}

INLINE Lanes lanes_load_masked(const Real *from, unsigned mask)
{
    Lanes lanes;
    FOR_PIECES(p)
    lanes.piece[p] = piece_load_masked(from + (ptrdiff_t)p * WIDTH, mask >> p * WIDTH);
    return lanes;
}

INLINE void lanes_store_masked(Real *to, unsigned mask, Lanes lanes)
{
    FOR_PIECES(p)
    piece_store_masked(to + (ptrdiff_t)p * WIDTH, mask >> p * WIDTH, lanes.piece[p]);
}

INLINE Lanes lanes_add_product(Lanes sum, Lanes a, Lanes b)
{
    FOR_PIECES(p)
    sum.piece[p] += a.piece[p] * b.piece[p];
    return sum;
}

INLINE Lanes lanes_add_product_masked(Lanes sum, unsigned mask, Lanes a, Lanes b)
{
    FOR_PIECES(p)
    sum.piece[p] = piece_add_product_masked(sum.piece[p], mask >> p * WIDTH, a.piece[p], b.piece[p]);
    return sum;
}

INLINE Lanes lanes_add_quotient_masked(Lanes sum, unsigned mask, Lanes a, Lanes b)
{
    FOR_PIECES(p)
    sum.piece[p] = piece_add_quotient_masked(sum.piece[p], mask >> p * WIDTH, a.piece[p], b.piece[p]);
    return sum;
}

/* Scalar loads and inserts are over twice as fast as the gather instruction. */
INLINE Lanes lanes_gather(const Real *x, const size_t at[LANES])
{
    Lanes lanes;
    FOR_PIECES(p)
    {
        const size_t *i = at + (ptrdiff_t)p * WIDTH;
#if REGISTER_SIZE == 64
        lanes.piece[p] = INTRINSIC(set1)(x[i[0]]);
#pragma GCC unroll 8
        for (int lane = 1; lane < LANES; lane++) /* gcc would load and broadcast apart */
            __asm__(BROADCAST " %1, %0%{%2%}"
                    : "+v"(lanes.piece[p])
                    : "m"(x[i[lane]]), "Yk"((__mmask8)(1 << lane)));
#elif REGISTER_SIZE >= 8 * REAL_SIZE
        lanes.piece[p] = (Piece){x[i[0]], x[i[1]], x[i[2]], x[i[3]], x[i[4]], x[i[5]], x[i[6]], x[i[7]]};
#elif REGISTER_SIZE == 4 * REAL_SIZE
        lanes.piece[p] = (Piece){x[i[0]], x[i[1]], x[i[2]], x[i[3]]};
#else
        lanes.piece[p] = (Piece){x[i[0]], x[i[1]]};
#endif
    }
    return lanes;
}

INLINE unsigned lanes_longer_than(const uint32_t length[LANES], uint32_t step)
{
#if REGISTER_SIZE >= 32
    __m256i longer =
        _mm256_cmpgt_epi32(_mm256_loadu_si256((const __m256i *)length), _mm256_set1_epi32((int)step));
    return (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(longer));
#else
    unsigned mask = 0;
    for (int lane = 0; lane < LANES; lane++)
        mask |= (unsigned)(length[lane] > step) << lane;
    return mask;
#endif
}
