/* Every layout, on every instruction set, gives the bits and the exception flags of the plain loop, and
   touches nothing beyond its vectors. */
#include "runtime/packed/pack.h"
#include "tests/runtime/support.h"

#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { MOST_ROWS = 300, MOST_ENTRIES = 400 * MOST_ROWS, NARROW = 1000, WIDE = 100000 };
enum { STENCIL, SCATTERED, FAR_APART, STRIPS, ALIKE, PAIRS, TRIPLES, QUADRUPLES, KIND_COUNT };

static long first[MOST_ROWS + 1];
static int32_t columns[MOST_ENTRIES];
static double values[MOST_ENTRIES];
static int size;
static bool has_specials, is_exact;

static void fill(void *array, long count)
{
    static const double specials[] = {INFINITY, -INFINITY, -0.0, 0.0, 1e30, 1e-40, 1e300};
    for (long i = 0; i < count; i++) {
        double value = has_specials && !random_below(12) ? specials[random_below(7)]
                       : is_exact                        ? -(double)random_below(2)
                                                         : random_real() - 0.5;
        if (size == 4)
            ((float *)array)[i] = (float)value;
        else
            ((double *)array)[i] = value;
    }
}

/* Between two pages that cannot be touched, and right against one of them. */
static char *fenced_vector(long count)
{
    long pages = count * size / PAGE + 1;
    char *memory = map_pages(pages + 2);
    ck_assert(mprotect(memory, PAGE, PROT_NONE) == 0 &&
              mprotect(memory + (pages + 1) * PAGE, PAGE, PROT_NONE) == 0);
    return random_below(2) ? memory + PAGE : memory + (pages + 1) * PAGE - count * size;
}

static void make_rows(int kind, int count, int shared, int width)
{
    long at = 0;
    for (int row = 0, repeats = 0; row < count; first[++row] = at) {
        repeats = row && (kind == STRIPS ? random_below(2) : random_below(30)) ? (repeats + 1) % shared : 0;
        long length = repeats           ? first[row] - first[row - 1]
                      : kind == STENCIL ? 5
                      : kind == STRIPS  ? 200 + random_below(200)
                                        : random_below(random_below(40) ? 9 : 400);
        for (long k = 0; k < length; k++) {
            long column = repeats           ? columns[at - length]
                          : kind == STENCIL ? row + (k - 2) * labs(k - 2)
                          : kind == STRIPS
                              ? (k * 1000 + random_below(1000)) * width / length / 1000 / (row % 50 ? 1 : 3)
                              : random_below(width);
            if (column >= 0 && column < width && (kind != STENCIL || random_below(20)))
                columns[at++] = (int32_t)column;
        }
    }
    fill(values, at);
    for (long k = 1; kind == ALIKE && k < at; k++)
        memcpy((char *)values + k * size, values, (size_t)size);
}

static __attribute__((noinline)) void multiply_plainly(int count, const void *x, volatile void *sums)
{
    for (int row = 0; row < count; row++) {
        for (long k = first[row]; k < first[row + 1]; k++) {
            if (size == 4)
                ((volatile float *)sums)[row] += ((float *)values)[k] * ((const float *)x)[columns[k]];
            else
                ((volatile double *)sums)[row] += values[k] * ((const double *)x)[columns[k]];
        }
    }
}

static bool is_nan_at(const void *array, int at)
{
    return size == 4 ? isnan(((const float *)array)[at]) : isnan(((const double *)array)[at]);
}

static Block check_product(int kind)
{
    int shared = kind == STRIPS ? 1 + (size == 4)
                 : kind < PAIRS ? 1
                                : kind - PAIRS + 2,
        count = shared * (1 + (int)random_below(MOST_ROWS / shared));
    int width = kind == STENCIL ? count : kind == FAR_APART ? WIDE : kind == STRIPS ? 12000 : NARROW;
    double expected[MOST_ROWS];
    char *x = fenced_vector(width), *sums = fenced_vector(count);
    make_rows(kind, count, shared, width);
    fill(x, width);
    fill(sums, count);
    memcpy(expected, sums, (size_t)count * size);
    bool from_zero = !random_below(3);
    for (int row = 0; row < count && from_zero; row++)
        if (first[row] < first[row + 1])
            memset((char *)expected + (ptrdiff_t)row * size, 0, (size_t)size);
    Pool pool = {0};
    Buffer scratch = {0};
    Block block;
    ck_assert(pack_rows(&(Rows){count, size, first, columns, (char *)values}, &pool, &scratch, &block));
    feclearexcept(FE_ALL_EXCEPT);
    multiply_plainly(count, x, expected);
    int expected_flags = fetestexcept(FE_ALL_EXCEPT);
    feclearexcept(FE_ALL_EXCEPT);
    kernels_for(size)->multiply(&block, x, from_zero ? NULL : sums, sums);
    ck_assert_int_eq(fetestexcept(FE_ALL_EXCEPT), expected_flags);
    for (int row = 0; row < count; row++)
        if (!(is_nan_at(sums, row) && is_nan_at(expected, row)) &&
            memcmp(sums + (ptrdiff_t)row * size, (char *)expected + (ptrdiff_t)row * size, (size_t)size) != 0)
            ck_abort_msg("row %d of %d differs", row, count);
    pool_release(&pool);
    buffer_release(&scratch);
    return block;
}

START_TEST(equals_the_plain_loop)
{
    int kind = _i % KIND_COUNT, as_meant = 0;
    Layout layout = kind == STENCIL ? LAYOUT_OFFSETS : kind == FAR_APART ? LAYOUT_WIDE : LAYOUT_NARROW;
    use_isa(_i / KIND_COUNT);
    seed_random(_i);
    for (int trial = 0; trial < 64; trial++) {
        size = trial & 1 ? 4 : 8;
        has_specials = trial & 2;
        is_exact = trial & 4;
        Block block = check_product(kind);
        as_meant += block.has_strips == (kind == STRIPS) && block.layout == layout &&
                    (kind == STRIPS || block.shared_rows == (kind == ALIKE  ? UNIFORM
                                                             : kind < PAIRS ? 1
                                                                            : kind - PAIRS + 2));
    }
    ck_assert_int_gt(as_meant, kind == STRIPS ? 32 : 48);
    ck_assert_uint_eq(memory_in_use(), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, equals_the_plain_loop, 0, ISA_COUNT * KIND_COUNT);
}
