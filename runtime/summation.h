/* Sums in the user's order, vectorised exactly; written once for every type and instruction set.

   While a sum s stays between two consecutive powers of two, adding t gives s plus t rounded to a multiple of
   s's unit in the last place, unless t lies halfway between two of them. Such multiples add exactly, in any
   order. So each lane adds its terms to a number of s's magnitude, which rounds them alike. That goes on
   while no term is a tie and no lane has strayed by more than its share of the distance from s to either
   power. The terms that end such a run are added one by one. */
#pragma once

#include "runtime/lanes.h"

#include <float.h>

typedef Real Vector __attribute__((vector_size(REGISTER_SIZE), aligned(REAL_SIZE), may_alias));
typedef RealBits VectorBits __attribute__((vector_size(REGISTER_SIZE)));

enum { PER_VECTOR = REGISTER_SIZE / REAL_SIZE, CHUNK = 32, MOST_PATIENCE = 512, INEXACT_FLAG = 0x20 };

#if REAL_SIZE == 4
#define REAL_CONSTANT(name) FLT_##name
#else
#define REAL_CONSTANT(name) DBL_##name
#endif

#if REGISTER_SIZE == 64 && REAL_SIZE == 8
#define WHOLE(name) _mm512_##name##_pd
#elif REGISTER_SIZE == 64
#define WHOLE(name) _mm512_##name##_ps
#elif REGISTER_SIZE == 32
#define WHOLE(name) INTRINSIC(name)
#elif REAL_SIZE == 8
#define WHOLE(name) _mm_##name##_pd
#else
#define WHOLE(name) _mm_##name##_ps
#endif

INLINE Vector magnitudes(Vector v)
{
    return (Vector)((VectorBits)v & ~(VectorBits)(-(Vector){0}));
}

/* Positive numbers order as their bits do, and integers have more ports than additions leave free. */
#if REGISTER_SIZE == 64 && REAL_SIZE == 8
#define EXTREME(which, a, b) ((Vector)_mm512_##which##_epi64((__m512i)(a), (__m512i)(b)))
#elif REGISTER_SIZE == 64
#define EXTREME(which, a, b) ((Vector)_mm512_##which##_epi32((__m512i)(a), (__m512i)(b)))
#else
#define EXTREME(which, a, b) WHOLE(which)(a, b)
#endif

/* False for a NaN. */
INLINE bool all_below(Vector v, Vector limit)
{
#if REGISTER_SIZE == 64 && REAL_SIZE == 8
    return !_mm512_cmp_pd_mask(v, limit, _CMP_NLT_UQ);
#elif REGISTER_SIZE == 64
    return !_mm512_cmp_ps_mask(v, limit, _CMP_NLT_UQ);
#else
    return WHOLE(movemask)((Vector)(v < limit)) == (1 << PER_VECTOR) - 1;
#endif
}

INLINE Real total_of(Vector v)
{
#if REGISTER_SIZE == 64
    return WHOLE(reduce_add)(v);
#else
    Real total = 0;
    for (int lane = 0; lane < PER_VECTOR; lane++)
        total += v[lane];
    return total;
#endif
}

INLINE Real power_of_two_below(Real x)
{
    Real infinity = (Real)__builtin_inf();
    RealBits bits, exponent;
    memcpy(&bits, &x, sizeof x);
    memcpy(&exponent, &infinity, sizeof x);
    bits &= exponent;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* Adds as many whole chunks as it can, and returns how many terms that was. */
INLINE long add_run(Real *sum, const Real *terms, long count, bool *is_inexact)
{
    Real low = power_of_two_below(*sum), size = *sum < 0 ? -*sum : *sum;
    if (!(low >= REAL_CONSTANT(MIN) / REAL_CONSTANT(EPSILON) * 64 && low <= REAL_CONSTANT(MAX) / 8))
        return 0;
    /* Lanes stay strictly inside their shares, which makes up for the rounding of those. */
    Real unit = low * REAL_CONSTANT(EPSILON), shift = (Real)1.5 * low;
    Real outward = MIN((2 * low - size) / PER_VECTOR, low / 4),
         inward = MIN((size - low) / PER_VECTOR, low / 4);
    Vector zero = {0}, half_unit = zero + unit / 2, lanes = zero + shift, error = zero;
    Vector ceiling = lanes + (*sum < 0 ? inward : outward), floor = lanes - (*sum < 0 ? outward : inward);
    long done = 0;
    for (; done + CHUNK <= count; done += CHUNK) {
        Vector next = lanes, highest = lanes, lowest = lanes, worst = error;
#pragma GCC unroll 16
        for (int at = 0; at < CHUNK; at += PER_VECTOR) {
            Vector term = *(const Vector *)(terms + done + at), before = next;
            next += term;
            worst = EXTREME(max, worst, magnitudes((next - before) - term));
            highest = EXTREME(max, highest, next);
            lowest = EXTREME(min, lowest, next);
        }
        if (!all_below(highest, ceiling) || !all_below(floor, lowest) || !all_below(worst, half_unit))
            break;
        lanes = next;
        error = worst;
    }
    if (done) {
        *sum += total_of(lanes - shift);
        *is_inexact = total_of(error) > 0;
    }
    return done;
}

static long add_singly(void *sum, const void *terms, long count)
{
    Real s = *(Real *)sum;
    for (long i = 0; i < count; i++)
        s += ((const Real *)terms)[i];
    *(Real *)sum = s;
    return count;
}

/* Not _mm_getcsr, which gcc believes no arithmetic to change. This comes after all that `result` took. */
INLINE unsigned flags_after(long result)
{
    unsigned flags;
    __asm__ volatile("stmxcsr %0" : "=m"(flags) : "r"(result) : "memory");
    return flags;
}

/* A run may raise exceptions that the sum itself does not, so the flags are put right after it. */
static long add_in_order(void *result, const void *all, long count)
{
    Real *sum = result;
    const Real *terms = all;
    long at = 0, singly = 0, patience = CHUNK;
    while (count - at >= CHUNK) {
        unsigned flags = flags_after(at);
        bool is_inexact = false;
        long done = add_run(sum, terms + at, count - at, &is_inexact);
        flags |= is_inexact ? INEXACT_FLAG : 0;
        if (flags_after(done + is_inexact) != flags)
            _mm_setcsr(flags);
        at += done;
        patience = done > CHUNK ? CHUNK : MIN(patience + CHUNK, MOST_PATIENCE);
        long length = MIN(patience, count - at);
        singly += add_singly(sum, terms + at, length);
        at += length;
    }
    return singly + add_singly(sum, terms + at, count - at);
}

/* The same tree on every instruction set, so that results repeat from machine to machine. */
static void add_freely(void *all, long count)
{
    Real *terms = all;
    Real lanes[CHUNK] = {0};
    long at = 0;
    for (; at + CHUNK <= count; at += CHUNK)
        for (int i = 0; i < CHUNK; i++)
            lanes[i] += terms[at + i];
    for (int half = CHUNK / 2; half > 0; half /= 2)
        for (int i = 0; i < half; i++)
            lanes[i] += lanes[i + half];
    add_singly(lanes, terms + at, count - at);
    terms[0] = lanes[0];
}
