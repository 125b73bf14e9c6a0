/* The minimum cut against an exhaustive search, on seeded random graphs. */
#include "speculate/placement/cut.h"
#include "tests/run_suite.h"

#include <check.h>
#include <math.h>

enum { MOST_NODES = 11, GRAPHS = 400 };

static bool reaches_use(const CutNode *nodes, int v, unsigned tests, unsigned *seen)
{
    if (v < 0 || (tests | *seen) >> v & 1U)
        return false;
    *seen |= 1U << v;
    return nodes[v].uses || reaches_use(nodes, nodes[v].next[0], tests, seen) ||
           reaches_use(nodes, nodes[v].next[1], tests, seen);
}

/* Infinite if some use is left unsafe. */
static double cost_of(const CutNode *nodes, int count, unsigned tests)
{
    double cost = 0;
    unsigned seen = 0;
    for (int v = 0; v < count; v++) {
        cost += tests >> v & 1U ? nodes[v].cost : 0;
        for (int i = 0; i < 2; i++)
            if (nodes[v].defines && reaches_use(nodes, nodes[v].next[i], tests, &seen))
                return INFINITY;
    }
    return cost;
}

static int make_graph(GRand *random, CutNode *nodes)
{
    int count = g_rand_int_range(random, 3, MOST_NODES + 1);
    for (int v = 0; v < count; v++) {
        bool uses = v == count - 1 || g_rand_int_range(random, 0, 5) == 0;
        nodes[v] =
            (CutNode){.cost = !uses && g_rand_int_range(random, 0, 5) == 0 ? (double)INFINITY
                                                                           : g_rand_int_range(random, 1, 100),
                      .next = {v + 1 < count ? v + 1 : -1,
                               g_rand_boolean(random) ? g_rand_int_range(random, 0, count) : -1},
                      .defines = v == 0 || g_rand_int_range(random, 0, 5) == 0,
                      .uses = uses};
    }
    return count;
}

START_TEST(costs_what_an_exhaustive_search_finds)
{
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    CutNode nodes[MOST_NODES];
    int count = make_graph(random, nodes);
    double least = INFINITY;
    for (unsigned tests = 0; tests < 1U << count; tests++)
        least = fmin(least, cost_of(nodes, count, tests));
    find_cheapest_cut(nodes, count);
    unsigned chosen = 0;
    for (int v = 0; v < count; v++)
        chosen |= (unsigned)nodes[v].is_cut << v;
    ck_assert(least > 0 && isfinite(least));
    ck_assert_double_eq(cost_of(nodes, count, chosen), least);
}
END_TEST

int main(void)
{
    Suite *suite = suite_create("cheapest cut");
    TCase *graphs = tcase_create("random graphs");
    tcase_add_loop_test(graphs, costs_what_an_exhaustive_search_finds, 0, GRAPHS);
    suite_add_tcase(suite, graphs);
    return run_suite(suite);
}
