/* The injectivity test finds a single repeat anywhere, in memory that does not depend on the values' range.
 */
#include "runtime/schedule/schedule.h"
#include "tests/runtime/support.h"

#include <stdlib.h>

static const long counts[] = {2, 3, 17, 1000, 16385, 100000};
static const long steps[] = {1, -8, 1L << 20, 1L << 32, (1L << 45) + 1};

START_TEST(finds_exactly_the_repeats)
{
    long count = counts[_i], *values = calloc((size_t)count, sizeof *values);
    settings.budget = 32 * (size_t)count + (256 << 10);
    seed_random(_i);
    for (int trial = 0; trial < 20; trial++) {
        int parts = 1 + trial % 4;
        for (long i = 0; i < count; i++) {
            long other = random_below(i + 1);
            values[i] = other < i ? values[other] : 0;
            values[other] = (i - count / 2) * steps[trial % 5];
        }
        ck_assert(are_distinct(values, count, parts));
        long from = trial < 4 ? 0 : random_below(count - 1);
        values[trial < 4 ? count - 1 : from + 1 + random_below(count - from - 1)] = values[from];
        ck_assert(!are_distinct(values, count, parts));
    }
    ck_assert_uint_eq(memory_in_use(), 0);
}
END_TEST

START_TEST(takes_equal_values_and_lack_of_memory_for_repeats)
{
    static const long zeros[5000], distinct[] = {1, 2, 3};
    ck_assert(!are_distinct(zeros, 5000, 2));
    ck_assert(are_distinct(zeros, 1, 2) && are_distinct(zeros, 0, 2));
    settings.budget = 0;
    ck_assert(!are_distinct(distinct, 3, 1));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, finds_exactly_the_repeats, 0, sizeof counts / sizeof *counts);
    tcase_add_test(tests, takes_equal_values_and_lack_of_memory_for_repeats);
}
