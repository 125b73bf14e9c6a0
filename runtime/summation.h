/* Sums in the user's order, vectorised exactly; written once for every type and instruction set.

   While a sum s stays between two consecutive powers of two, adding t gives s plus t rounded to a multiple of
   s's unit in the last place, unless t lies halfway between two of them. Such multiples add exactly, in any
   order. So a run of terms is rounded and added in lanes, and accepted if no term was a tie and no partial
   sum can have left that interval. Otherwise it is split, and in the end added one by one. */
#pragma once

#include "runtime/lanes.h"

#include <float.h>

typedef Real Vector __attribute__((vector_size(REGISTER_SIZE), aligned(REAL_SIZE), may_alias));
typedef RealBits VectorBits __attribute__((vector_size(REGISTER_SIZE)));

enum { PER_VECTOR = REGISTER_SIZE / REAL_SIZE, SHORTEST_RUN = 32, LONGEST_RUN = 1024, INEXACT_FLAG = 0x20 };

#if REAL_SIZE == 4
#define REAL_CONSTANT(name) FLT_##name
#else
#define REAL_CONSTANT(name) DBL_##name
#endif

INLINE Vector magnitudes(Vector v)
{
    return (Vector)((VectorBits)v & ~(VectorBits)(-(Vector){0}));
}

INLINE Real total_of(Vector v)
{
    Real lanes[PER_VECTOR];
    memcpy(lanes, &v, sizeof v);
#pragma GCC unroll 4
    for (int half = PER_VECTOR / 2; half > 0; half /= 2)
#pragma GCC unroll 8
        for (int i = 0; i < half; i++)
            lanes[i] += lanes[i + half];
    return lanes[0];
}

/* The greater of `a` and the magnitude of `b`. */
INLINE Vector greater(Vector a, Vector b)
{
#if REGISTER_SIZE == 64 && REAL_SIZE == 8
    return _mm512_range_pd(a, b, 0xB);
#elif REGISTER_SIZE == 64
    return _mm512_range_ps(a, b, 0xB);
#elif REGISTER_SIZE == 32
    return INTRINSIC(max)(a, magnitudes(b));
#elif REAL_SIZE == 8
    return _mm_max_pd(a, magnitudes(b));
#else
    return _mm_max_ps(a, magnitudes(b));
#endif
}

INLINE bool any_equals(Vector v, Real value)
{
    VectorBits equal = v == value;
    RealBits any = 0;
    for (int i = 0; i < PER_VECTOR; i++)
        any |= equal[i];
    return any != 0;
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

/* `count` is a multiple of SHORTEST_RUN. */
INLINE bool add_run(Real *sum, const Real *terms, long count)
{
    Real low = power_of_two_below(*sum);
    if (!(low >= REAL_CONSTANT(MIN) / REAL_CONSTANT(EPSILON) * 4 && low <= REAL_CONSTANT(MAX) / 8))
        return false;
    Real shift = (Real)1.5 * low, half_unit = low * (REAL_CONSTANT(EPSILON) / 2);
    Vector total[2] = {{0}}, size[2] = {{0}}, error[2] = {{0}};
    for (long at = 0; at < count; at += 2L * PER_VECTOR) {
#pragma GCC unroll 2
        for (int i = 0; i < 2; i++) {
            Vector term = *(const Vector *)(terms + at + (long)i * PER_VECTOR),
                   rounded = (term + shift) - shift;
            total[i] += rounded;
            size[i] += magnitudes(rounded);
            error[i] = greater(error[i], term - rounded);
        }
    }
    Real change = total_of(total[0] + total[1]), bound = total_of(size[0] + size[1]);
    Real start = *sum < 0 ? -*sum : *sum, outward = *sum < 0 ? -change : change;
    Real rise = (bound + outward) / 2, fall = bound - rise;
    if (!(bound < low / 2 && start + rise < 2 * low && start - fall > low) ||
        any_equals(greater(error[0], error[1]), half_unit))
        return false;
    *sum += change;
    return true;
}

static long add_singly(void *sum, const void *terms, long count)
{
    Real s = *(Real *)sum;
    for (long i = 0; i < count; i++)
        s += ((const Real *)terms)[i];
    *(Real *)sum = s;
    return count;
}

/* A run that fails may raise exceptions that the sum itself does not, so the flags are put back after it. */
static long add_in_order(void *result, const void *all, long count)
{
    Real *sum = result;
    const Real *terms = all;
    long at = 0, singly = 0, run = LONGEST_RUN, patience = SHORTEST_RUN;
    unsigned flags = _mm_getcsr();
    while (count - at >= SHORTEST_RUN) {
        long length = MIN(run, (count - at) / SHORTEST_RUN * SHORTEST_RUN);
        if (add_run(sum, terms + at, length)) {
            at += length;
            run = MIN(2 * run, LONGEST_RUN);
            patience = SHORTEST_RUN;
            flags = flags & INEXACT_FLAG ? flags : _mm_getcsr();
            continue;
        }
        if (_mm_getcsr() != flags)
            _mm_setcsr(flags);
        run = MAX(length / 4 / SHORTEST_RUN, 1) * SHORTEST_RUN;
        if (length > 2L * SHORTEST_RUN)
            continue;
        length = MIN(MAX(length, patience), count - at);
        singly += add_singly(sum, terms + at, length);
        at += length;
        patience = MIN(2 * patience, LONGEST_RUN);
        flags = _mm_getcsr();
    }
    return singly + add_singly(sum, terms + at, count - at);
}

/* The same tree on every instruction set, so that results repeat from machine to machine. */
static void add_freely(void *all, long count)
{
    Real *terms = all;
    Real lanes[SHORTEST_RUN] = {0};
    long at = 0;
    for (; at + SHORTEST_RUN <= count; at += SHORTEST_RUN)
        for (int i = 0; i < SHORTEST_RUN; i++)
            lanes[i] += terms[at + i];
    for (int half = SHORTEST_RUN / 2; half > 0; half /= 2)
        for (int i = 0; i < half; i++)
            lanes[i] += lanes[i + half];
    add_singly(lanes, terms + at, count - at);
    terms[0] = lanes[0];
}
