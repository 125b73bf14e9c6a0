/* The vectorised sum gives the bits and the exception flags of adding one by one. */
#include "runtime/simd/kernels.h"
#include "tests/runtime/support.h"

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <string.h>
#include <xmmintrin.h>

enum { MOST_TERMS = 5000 };
enum {
    POSITIVE,
    MIXED,
    TIES,
    INTEGERS,
    CANCELLING,
    WIDE,
    SPECIAL,
    TINY,
    HUGE_TERMS,
    SPIKES,
    AT_A_POWER,
    KIND_COUNT
};

static double term_of(int kind, int size, double start, long position)
{
    static const double specials[] = {INFINITY, -INFINITY, NAN, -0.0, 0.0};
    double unit = ldexp(size == 4 ? FLT_EPSILON : DBL_EPSILON, start ? ilogb(start) : 0);
    double sign = random_below(2) ? 1 : -1;
    switch (kind) {
    case POSITIVE: return random_real();
    case MIXED: return sign * random_real();
    case TIES: return unit * ((double)random_below(50) + (random_below(300) ? 0.25 : 0.5));
    case INTEGERS: return (double)random_below(4);
    case CANCELLING: return position % 701 == 700 ? -start : random_real() * 1e-6;
    case WIDE: return sign * ldexp(random_real(), (int)random_below(60) - 50);
    case SPECIAL: return random_below(2000) ? random_real() : specials[random_below(5)];
    case TINY: return random_real() * (size == 4 ? FLT_MIN : DBL_MIN) * (double)random_below(4);
    case HUGE_TERMS:
        return random_real() * (size == 4 ? FLT_MAX : DBL_MAX) / (position % 2 ? 2000 : 2e6) /
               (start == 1 ? 1 : 1e3);
    case SPIKES:
        return position % 97 > 1 ? sign * random_real()
                                 : (position % 97 ? -1 : 1) * ldexp(start, (int)(position / 97 % 4));
    default: return sign * unit * random_real() * 2;
    }
}

static void store(void *array, long at, int size, double value)
{
    if (size == 4)
        ((float *)array)[at] = (float)value;
    else
        ((double *)array)[at] = value;
}

static __attribute__((noinline)) void add_plainly(volatile Slot *sum, const void *terms, long count, int size)
{
    for (long i = 0; i < count; i++) {
        if (size == 4)
            sum->AT(as_f32) += ((const float *)terms)[i];
        else
            sum->AT(as_f64) += ((const double *)terms)[i];
    }
}

static long add_from_a_guess(Slot *sum, const void *terms, long count, int size, Slot guess)
{
    Rehearsal rehearsal[MOST_TERMS / BATCH + 1];
    kernels_for(size)->estimate(&(Slot){0}, terms, count, rehearsal);
    kernels_for(size)->rehearse(&guess, terms, count, rehearsal);
    return kernels_for(size)->add_rehearsed(sum, terms, count, rehearsal);
}

/* In the vector unit: feraiseexcept uses the x87 for some. */
static void set_flags(int flags)
{
    feclearexcept(FE_ALL_EXCEPT);
    _mm_setcsr(_mm_getcsr() | (unsigned)flags);
}

/* Returns how many terms were added in lanes. */
static long check_sum(int kind, int size)
{
    static const double starts[] = {0, -0.0, 1, -1, 1.5, 4096, -3000.7, 1e9, 0x1.fffff0p10};
    static double terms[MOST_TERMS];
    double start = starts[random_below(sizeof starts / sizeof *starts)];
    long count = random_below(MOST_TERMS);
    Slot guess;
    store(&guess, 0, size, start * (1 + ldexp(random_real() - 0.5, -(int)random_below(40))));
    Slot expected = {0}, actual;
    store(&expected, 0, size, start);
    actual = expected;
    for (long i = 0; i < count; i++)
        store(terms, i, size, term_of(kind, size, start, i));
    int raised = random_below(4) ? FE_INEXACT : 0;
    set_flags(raised);
    add_plainly(&expected, terms, count, size);
    int expected_flags = fetestexcept(FE_ALL_EXCEPT);
    set_flags(raised);
    long singly = count % 2 ? kernels_for(size)->add_in_order(&actual, terms, count)
                            : add_from_a_guess(&actual, terms, count, size, guess);
    ck_assert_int_eq(fetestexcept(FE_ALL_EXCEPT), expected_flags);
    if (size == 4 ? isnan(expected.AT(as_f32)) : isnan(expected.AT(as_f64)))
        ck_assert(size == 4 ? isnan(actual.AT(as_f32)) : isnan(actual.AT(as_f64)));
    else
        ck_assert_mem_eq(&actual, &expected, (size_t)size);
    return count - singly;
}

START_TEST(equals_adding_one_by_one)
{
    int kind = _i % KIND_COUNT;
    long in_lanes = 0;
    use_isa(_i / KIND_COUNT);
    seed_random(_i);
    for (int trial = 0; trial < 300; trial++)
        in_lanes += check_sum(kind, trial % 2 ? 4 : 8);
    ck_assert_int_gt(in_lanes, 10000);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, equals_adding_one_by_one, 0, ISA_COUNT * KIND_COUNT);
}
