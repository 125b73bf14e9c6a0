/* The clusters' algebra, against the paper's example and against a union-find over actual accesses. */
#include "speculate/dense/clusters.h"
#include "tests/run_suite.h"

#include <check.h>

enum { NESTS = 300, MOST_REFERENCES = 4, REACH = 24, SIDE = 2 * REACH + 1, INNER_REACH = 3 };

static void assert_basis(Lattice lattice, int rank, int64_t x, int64_t y)
{
    ck_assert_int_eq(lattice.rank, rank);
    ck_assert_int_eq(lattice.basis[0][0], x);
    ck_assert_int_eq(lattice.basis[0][1], y);
}

/* P[2i][2j] takes from L[2i + 1][2j], L[2i][2j + 1] and V[i - j]. */
START_TEST(paper_example_gives_its_classes)
{
    Reference references[] = {{0, 2, true, {{2, 0}, {0, 2}}},
                              {1, 2, false, {{2, 0}, {0, 2}}, {1, 0}},
                              {1, 2, false, {{2, 0}, {0, 2}}, {0, 1}},
                              {2, 1, false, {{1, -1}}}};
    g_autoptr(GPtrArray) list = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(references); i++)
        g_ptr_array_add(list, &references[i]);
    Clusters clusters = {2, .references = list};
    find_clusters(&clusters);
    ck_assert_int_eq(clusters.dependences.rank, 0);
    ck_assert_int_eq(coset_count(&clusters.alignment), 0);
    assert_basis(clusters.alignment, 1, 1, 1);
    assert_basis(aligned_part(&clusters, &references[0]), 1, 2, 2);
    assert_basis(aligned_part(&clusters, &references[1]), 1, 2, 2);
    assert_basis(aligned_part(&clusters, &references[3]), 0, 0, 0);
}
END_TEST

static bool has_member(const Lattice *lattice, int64_t x, int64_t y)
{
    int64_t rest[] = {x, y};
    for (int k = 0; k < lattice->rank; k++) {
        const int64_t *vector = lattice->basis[k];
        int64_t times = vector[0] ? rest[0] / vector[0] : rest[1] / vector[1];
        rest[0] -= times * vector[0];
        rest[1] -= times * vector[1];
    }
    return !rest[0] && !rest[1];
}

static int root_of(int *parents, int point)
{
    while (parents[point] != point)
        point = parents[point] = parents[parents[point]];
    return point;
}

static void *element_at(const Reference *reference, int point)
{
    int64_t key = reference->array + 1;
    for (int s = 0; s < reference->rank; s++)
        key = key * 1000 + 500 + reference->offset[s] + reference->factor[s][0] * (point / SIDE - REACH) +
              reference->factor[s][1] * (point % SIDE - REACH);
    return GSIZE_TO_POINTER(key);
}

/* Joins every iteration that touches an element with one that writes it. */
static void join_dependent(const Clusters *clusters, int *parents)
{
    g_autoptr(GHashTable) writers = g_hash_table_new(NULL, NULL);
    for (int point = 0; point < SIDE * SIDE; point++) {
        parents[point] = point;
        FOR_ITEMS (const Reference, reference, clusters->references)
            if (reference->writes)
                g_hash_table_insert(writers, element_at(reference, point), GINT_TO_POINTER(point + 1));
    }
    for (int point = 0; point < SIDE * SIDE; point++) {
        FOR_ITEMS (const Reference, reference, clusters->references) {
            int writer = GPOINTER_TO_INT(g_hash_table_lookup(writers, element_at(reference, point))) - 1;
            if (writer >= 0)
                parents[root_of(parents, point)] = root_of(parents, writer);
        }
    }
}

static Reference random_reference(GRand *random, const Reference *first, bool is_uniform)
{
    Reference reference = {first && g_rand_int_range(random, 0, 4) == 0,
                           first ? first->rank : 1 + (g_rand_int_range(random, 0, 4) > 0),
                           !first || g_rand_int_range(random, 0, 4) == 0};
    for (int s = 0; s < reference.rank; s++) {
        reference.offset[s] = g_rand_int_range(random, -2, 3);
        for (int loop = 0; loop < 2; loop++)
            reference.factor[s][loop] = first && is_uniform ? first->factor[s][loop]
                                        : is_uniform
                                            ? g_rand_int_range(random, 0, 2) + (s == loop) * (s ? -2 : 1)
                                            : g_rand_int_range(random, -2, 3);
    }
    return reference;
}

START_TEST(clusters_agree_with_union_find)
{
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    g_autoptr(GPtrArray) list = g_ptr_array_new();
    Reference references[MOST_REFERENCES];
    bool is_uniform = _i % 2;
    for (int i = 0, count = g_rand_int_range(random, 2, MOST_REFERENCES + 1); i < count; i++) {
        references[i] = random_reference(random, i ? references : NULL, is_uniform);
        g_ptr_array_add(list, &references[i]);
    }
    Clusters clusters = {2, .references = list};
    int parents[SIDE * SIDE], crossings = 0, strays = 0;
    find_clusters(&clusters);
    join_dependent(&clusters, parents);
    for (int point = 0; point < SIDE * SIDE; point++) {
        int root = root_of(parents, point), x = point / SIDE - REACH, y = point % SIDE - REACH;
        crossings +=
            !has_member(&clusters.dependences, root / SIDE - point / SIDE, root % SIDE - point % SIDE);
        strays += is_uniform && MAX(ABS(x), ABS(y)) <= INNER_REACH &&
                  has_member(&clusters.dependences, x, y) && root != root_of(parents, SIDE * SIDE / 2);
    }
    ck_assert_int_eq(crossings, 0);
    ck_assert_int_eq(strays, 0);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("clusters");
    tcase_add_test(tests, paper_example_gives_its_classes);
    tcase_add_loop_test(tests, clusters_agree_with_union_find, 0, NESTS);
    Suite *suite = suite_create("clusters");
    suite_add_tcase(suite, tests);
    return run_suite(suite);
}
