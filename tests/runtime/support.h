/* Shared by the tests of the runtime. */
#pragma once

#include "runtime/call.h"

#include <check.h>

enum { ISA_COUNT = ISA_AVX512 + 1 };

/* Each test program defines it. */
void add_tests(TCase *tests);

void seed_random(long seed);
long random_below(long bound);
double random_real(void); /* in (0, 1), with a full mantissa */

/* Or the best below it that this processor has. */
void use_isa(int isa);

/* Zeroed, private and anonymous. */
char *map_pages(long count);
