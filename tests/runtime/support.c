#include "tests/runtime/support.h"
#include "tests/run_suite.h"

#include <stdlib.h>
#include <sys/mman.h>

void seed_random(long seed)
{
    srand48(seed);
}

long random_below(long bound)
{
    return (long)(drand48() * (double)bound);
}

double random_real(void)
{
    return (drand48() + 1e-9) / 1.0000003;
}

void use_isa(int isa)
{
    settings_read();
    settings.isa = MIN(settings.isa, (Isa)isa);
}

char *map_pages(long count)
{
    char *pages =
        mmap(NULL, (size_t)count * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ck_assert_ptr_ne(pages, MAP_FAILED);
    return pages;
}

int main(int argc, char **argv)
{
    (void)argc;
    TCase *tests = tcase_create("runtime");
    tcase_add_checked_fixture(tests, settings_read, NULL);
    tcase_set_timeout(tests, 120);
    add_tests(tests);
    Suite *suite = suite_create(argv[0]);
    suite_add_tcase(suite, tests);
    return run_suite(suite);
}
