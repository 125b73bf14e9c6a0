/* Sums in the user's order, vectorised exactly; written once for every type and instruction set.

   A batch of terms is cut into one segment for each lane. From a rough sum of all that comes before it, each
   segment is rehearsed: added in order to four starts near the estimate, one for each value of the last two
   bits, the outer ones far enough apart to enclose the true start. Rounding is monotone, so if those two have
   the same exponent after every term, the true sum has it too. Sums that round alike and start a multiple of
   two units apart stay that far apart, ties included. So the true sum ends as far from the rehearsal with its
   last two bits as it began, provided that its unit at most doubles. Other segments are added one by one.

   Most batches of a growing sum are calm: no order of their terms leaves the exponent, and none lies halfway
   between two multiples of the unit. Each term then adds the same whatever came before it, which is cheaper.
 */
#pragma once

#include "runtime/simd/vector.h"

#include <float.h>

#if REAL_SIZE == 4
#define REAL_CONSTANT(name) FLT_##name
enum { MARGIN = 1 << 10 }; /* in units in the last place */
#else
#define REAL_CONSTANT(name) DBL_##name
enum { MARGIN = 1 << 24 };
#endif

enum { LARGER_MAGNITUDE = 11 };

#if REGISTER_SIZE == 64 && REAL_SIZE == 8
#define WIDEN(peak, v) _mm512_range_pd(peak, v, LARGER_MAGNITUDE)
#elif REGISTER_SIZE == 64
#define WIDEN(peak, v) _mm512_range_ps(peak, v, LARGER_MAGNITUDE)
#elif REGISTER_SIZE == 32
#define WIDEN(peak, v) INTRINSIC(max)(peak, magnitudes(v))
#elif REAL_SIZE == 8
#define WIDEN(peak, v) _mm_max_pd(peak, magnitudes(v))
#else
#define WIDEN(peak, v) _mm_max_ps(peak, magnitudes(v))
#endif

/* Between these, units are normal numbers and nothing overflows. */
#define LEAST_SUM (REAL_CONSTANT(MIN) / REAL_CONSTANT(EPSILON) * 4)
#define GREATEST_SUM (REAL_CONSTANT(MAX) / 64)

enum {
    STARTS = 4,
    CHAINS = 4,
    SHORTEST_SEGMENT = 16,
    TERMS_AT_ONCE = 4 * BATCH,
    CHUNK = 32,
    INEXACT_FLAG = 0x20
};

typedef struct __attribute__((may_alias)) {
    Vector totals, start[STARTS], end[STARTS];
    VectorBits is_sound;
    Real magnitude, calm_total;
    bool is_calm;
} Notes;

_Static_assert(sizeof(Notes) <= sizeof(Rehearsal), "the notes on a batch fit their place");

/* A multiple of SPAN, or zero. The terms after the last segment are added one by one. */
INLINE long segment_length(long left)
{
    return MIN(left, BATCH) / SPAN / SHORTEST_SEGMENT * SHORTEST_SEGMENT;
}

INLINE Vector magnitudes(Vector v)
{
    return (Vector)((VectorBits)v & ~(VectorBits)(-(Vector){0}));
}

INLINE VectorBits signs_and_exponents(VectorBits bits)
{
    return bits & (VectorBits)((Vector){0} - (Real)__builtin_inf());
}

/* Not _mm_getcsr, which gcc believes no arithmetic to change or to follow. */
INLINE unsigned flags_now(void)
{
    unsigned flags;
    __asm__ volatile("stmxcsr %0" : "=m"(flags) : : "memory");
    return flags;
}

/* Estimates and rehearsals may raise exceptions that the sum itself does not. */
INLINE void put_back_flags(unsigned flags)
{
    if (flags_now() != flags)
        __asm__ volatile("ldmxcsr %0" : : "m"(flags) : "memory");
}

/* a + sign * b, on the multipliers where they can add, as the adders are busy. */
INLINE Vector combined(Vector a, Real sign, Vector b)
{
#if REGISTER_SIZE == 64
    return vector_fused(sign, b, a);
#else
    return sign > 0 ? a + b : a - b;
#endif
}

INLINE Real total_of(Vector v)
{
#if REGISTER_SIZE == 64 && REAL_SIZE == 8
    return _mm512_reduce_add_pd(v);
#elif REGISTER_SIZE == 64
    return _mm512_reduce_add_ps(v);
#else
    Real total = 0;
    for (int lane = 0; lane < SPAN; lane++)
        total += v[lane];
    return total;
#endif
}

INLINE void estimate_batch(Notes *notes, const Real *terms, long length)
{
    Vector totals[SPAN] = {{0}}, magnitude[CHAINS] = {{0}};
    for (long at = 0; at < length; at += SPAN) {
        UNROLLED
        for (int segment = 0; segment < SPAN; segment++) {
            totals[segment] += *vector_at(terms + segment * length + at);
            magnitude[segment % CHAINS] = combined(magnitude[segment % CHAINS], 1,
                                                   magnitudes(*vector_at(terms + segment * length + at)));
        }
    }
    vectors_transpose(totals);
    UNROLLED
    for (int lane = 1; lane < SPAN; lane++)
        totals[0] += totals[lane];
    notes->totals = totals[0];
    notes->magnitude = total_of((magnitude[0] + magnitude[1]) + (magnitude[2] + magnitude[3]));
}

/* Not inlined, so that no arithmetic moves past the flags. */
static __attribute__((noinline)) void estimate(void *sum, const void *all, long count, Rehearsal *rehearsal)
{
    const Real *terms = all;
    unsigned flags = flags_now();
    Real total = *(Real *)sum;
    for (long batch = 0; count > 0; count -= BATCH, terms += BATCH, batch++) {
        long length = segment_length(count);
        if (length) {
            estimate_batch((Notes *)&rehearsal[batch], terms, length);
            total += total_of(((Notes *)&rehearsal[batch])->totals);
        }
        for (long at = length * SPAN; at < MIN(count, BATCH); at++)
            total += terms[at];
    }
    *(Real *)sum = total;
    put_back_flags(flags);
}

INLINE RealBits bits_of(Real real)
{
    RealBits bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

/* The slack covers the margin, the estimates' errors and the rounding of the batch's own additions. */
INLINE bool rehearse_calmly(Notes *notes, Real start, const Real *terms, long count)
{
    Real power = magnitudes((Vector)signs_and_exponents((VectorBits)((Vector){0} + start)))[0],
         unit = power * REAL_CONSTANT(EPSILON), reach = notes->magnitude / 2 + 4 * MARGIN * unit,
         middle = magnitudes((Vector){0} + (start + total_of(notes->totals) / 2))[0];
    if (!(power > LEAST_SUM && power < GREATEST_SUM && reach < power / 2 && middle - reach > power &&
          middle + reach < 2 * power))
        return false;
    Vector first = (Vector){0} + start, sums[CHAINS] = {first, first, first, first}, errors[CHAINS] = {{0}};
    for (long at = 0; at < count; at += (long)CHAINS * SPAN) {
        UNROLLED
        for (long chain = 0; chain < CHAINS; chain++) {
            Vector term = *vector_at(terms + at + chain * SPAN), before = sums[chain];
            sums[chain] += term;
            errors[chain] = WIDEN(errors[chain], combined(sums[chain] - before, -1, term));
        }
    }
    Vector worst = WIDEN(WIDEN(errors[0], errors[1]), WIDEN(errors[2], errors[3]));
    notes->calm_total =
        total_of(((sums[0] - first) + (sums[1] - first)) + ((sums[2] - first) + (sums[3] - first)));
    notes->start[0] = (Vector)((VectorBits)first - MARGIN);
    return total_of((Vector)((VectorBits)first & (worst >= unit / 2))) == 0;
}

INLINE void choose_starts(Notes *notes, Real sum)
{
    Vector estimates;
    UNROLLED
    for (int lane = 0; lane < SPAN; lane++) {
        estimates[lane] = sum;
        sum += notes->totals[lane];
    }
    VectorBits near = (VectorBits)estimates & ~(RealBits)(STARTS - 1);
    VectorBits is_normal = (magnitudes(estimates) > LEAST_SUM) & (magnitudes(estimates) < GREATEST_SUM);
    near = (near & is_normal) | ((VectorBits)((Vector){0} + 1) & ~is_normal);
    notes->start[0] = (Vector)(near - MARGIN);
    notes->start[1] = (Vector)(near + 1);
    notes->start[2] = (Vector)(near + 2);
    notes->start[3] = (Vector)(near + MARGIN + 3);
}

INLINE void rehearse_batch(Notes *notes, const Real *terms, long length)
{
    Vector sums[STARTS], peak = {0};
    memcpy(sums, notes->start, sizeof sums);
    VectorBits differences = (VectorBits)sums[0] ^ (VectorBits)sums[STARTS - 1];
    for (long at = 0; at < length; at += SPAN) {
        Vector square[SPAN];
        UNROLLED
        for (int segment = 0; segment < SPAN; segment++)
            square[segment] = *vector_at(terms + segment * length + at);
        vectors_transpose(square);
        UNROLLED
        for (int step = 0; step < SPAN; step++) {
            UNROLLED
            for (int start = 0; start < STARTS; start++)
                sums[start] += square[step];
            differences |= (VectorBits)sums[0] ^ (VectorBits)sums[STARTS - 1];
            peak = WIDEN(peak, sums[0]);
        }
    }
    memcpy(notes->end, sums, sizeof sums);
    Vector limit = 4 * magnitudes((Vector)signs_and_exponents((VectorBits)notes->start[0]));
    notes->is_sound = (signs_and_exponents(differences) == 0) & (peak < limit) &
                      (magnitudes(sums[0]) < limit); /* a NaN may be no peak, but it stays */
}

static __attribute__((noinline)) void rehearse(const void *start, const void *all, long count,
                                               Rehearsal *rehearsal)
{
    const Real *terms = all;
    unsigned flags = flags_now();
    Real sum = *(const Real *)start;
    for (; segment_length(count) > 0; count -= BATCH, terms += BATCH, rehearsal++) {
        Notes *notes = (Notes *)rehearsal;
        notes->is_calm = rehearse_calmly(notes, sum, terms, segment_length(count) * SPAN);
        if (!notes->is_calm) {
            choose_starts(notes, sum);
            rehearse_batch(notes, terms, segment_length(count));
        }
        sum += total_of(notes->totals);
    }
    put_back_flags(flags);
}

static long add_singly(void *sum, const void *terms, long count)
{
    Real s = *(Real *)sum;
    for (long i = 0; i < count; i++)
        s += ((const Real *)terms)[i];
    *(Real *)sum = s;
    return count;
}

INLINE bool is_enclosed(const Notes *notes, int lane, Real sum)
{
    return (uint64_t)bits_of(sum) - (uint64_t)bits_of(notes->start[0][lane]) < 2 * MARGIN + STARTS;
}

INLINE long add_batch(Real *result, const Real *terms, long length, const Notes *notes)
{
    Real sum = *result;
    long singly = 0;
    if (notes->is_calm) {
        *result += notes->calm_total;
        return 0;
    }
    for (int lane = 0; lane < SPAN; lane++) {
        if (notes->is_sound[lane] && is_enclosed(notes, lane, sum)) {
            RealBits start = bits_of(sum) & (STARTS - 1);
            sum = notes->end[start][lane] + (sum - notes->start[start][lane]);
        } else {
            singly += add_singly(&sum, terms + lane * length, length);
        }
    }
    *result = sum;
    return singly;
}

/* A rehearsal does not show whether a sum is inexact, so it serves only once that flag is up. */
static long add_rehearsed(void *result, const void *all, long count, Rehearsal *rehearsal)
{
    Real *sum = result;
    const Real *terms = all;
    long singly = 0;
    for (bool is_inexact = false; count > 0; count -= BATCH, terms += BATCH, rehearsal++) {
        const Notes *notes = (Notes *)rehearsal;
        is_inexact = is_inexact || flags_now() & INEXACT_FLAG;
        long length = is_inexact ? segment_length(count) : 0;
        if (length && (notes->is_calm || notes->is_sound[0]) && !is_enclosed(notes, 0, *sum))
            rehearse(sum, terms, MIN(count, BATCH), rehearsal); /* rounding has carried it away */
        singly += length ? add_batch(sum, terms, length, notes) : 0;
        singly += add_singly(sum, terms + length * SPAN, MIN(count, BATCH) - length * SPAN);
    }
    return singly;
}

static long add_in_order(void *sum, const void *all, long count)
{
    const Real *terms = all;
    long singly = 0;
    for (; count > 0; count -= TERMS_AT_ONCE, terms += TERMS_AT_ONCE) {
        Rehearsal rehearsal[TERMS_AT_ONCE / BATCH];
        estimate(&(Real){0}, terms, MIN(count, TERMS_AT_ONCE), rehearsal);
        rehearse(sum, terms, MIN(count, TERMS_AT_ONCE), rehearsal);
        singly += add_rehearsed(sum, terms, MIN(count, TERMS_AT_ONCE), rehearsal);
    }
    return singly;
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
