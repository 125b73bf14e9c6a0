/* Subgroups of Z^n, with isl's Hermite normal form. */
#include "speculate/dense/clusters.h"

#include <isl/ctx.h>
#include <isl/mat.h>
#include <isl/val.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(isl_ctx, isl_ctx_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(isl_mat, isl_mat_free)

static int64_t entry(isl_mat *matrix, int row, int column)
{
    isl_val *value = isl_mat_get_element_val(matrix, row, column);
    int64_t number = isl_val_get_num_si(value);
    isl_val_free(value);
    return number;
}

static isl_mat *with_entry(isl_mat *matrix, int row, int column, int64_t value)
{
    return isl_mat_set_element_val(matrix, row, column, isl_val_int_from_si(isl_mat_get_ctx(matrix), value));
}

static void add_generator(isl_ctx *isl, Lattice *lattice, const int64_t *vector)
{
    isl_mat *columns = isl_mat_alloc(isl, (unsigned)lattice->dimension, (unsigned)lattice->rank + 1);
    for (int column = 0; column <= lattice->rank; column++)
        for (int row = 0; row < lattice->dimension; row++)
            columns = with_entry(columns, row, column,
                                 (column < lattice->rank ? lattice->basis[column] : vector)[row]);
    g_autoptr(isl_mat) normal = isl_mat_left_hermite(columns, 0, NULL, NULL);
    *lattice = (Lattice){lattice->dimension, isl_mat_initial_non_zero_cols(normal)};
    for (int column = 0; column < lattice->rank; column++)
        for (int row = 0; row < lattice->dimension; row++)
            lattice->basis[column][row] = entry(normal, row, column);
}

/* Iterations p and q meet where (1, p, q) lies in the kernel of [a.offset - b.offset, a.factor, -b.factor].
   If any do, the least group that holds all their differences is spanned by those of the kernel's basis. */
static void add_distances(isl_ctx *isl, Lattice *lattice, const Reference *a, const Reference *b)
{
    int depth = lattice->dimension;
    isl_mat *equations = isl_mat_alloc(isl, (unsigned)a->rank, 1 + 2 * (unsigned)depth);
    for (int s = 0; s < a->rank; s++) {
        equations = with_entry(equations, s, 0, a->offset[s] - b->offset[s]);
        for (int loop = 0; loop < depth; loop++)
            equations = with_entry(with_entry(equations, s, 1 + loop, a->factor[s][loop]), s,
                                   1 + depth + loop, -b->factor[s][loop]);
    }
    g_autoptr(isl_mat) kernel = isl_mat_right_kernel(equations);
    Lattice scales = {1};
    for (int column = 0; column < isl_mat_cols(kernel); column++)
        add_generator(isl, &scales, (int64_t[MAX_RANK]){entry(kernel, 0, column)});
    for (int column = 0; coset_count(&scales) == 1 && column < isl_mat_cols(kernel); column++) {
        int64_t distance[MAX_RANK] = {0};
        for (int loop = 0; loop < depth; loop++)
            distance[loop] = entry(kernel, 1 + depth + loop, column) - entry(kernel, 1 + loop, column);
        add_generator(isl, lattice, distance);
    }
}

int64_t coset_count(const Lattice *lattice)
{
    int64_t count = lattice->rank == lattice->dimension;
    for (int i = 0; i < lattice->rank; i++)
        count *= lattice->basis[i][i];
    return count;
}

typedef struct {
    const Reference *pair[2];
    Lattice distances;
} Relation;

static Lattice sum_of(isl_ctx *isl, int depth, const GArray *relations, bool with_reads,
                      const Relation *without)
{
    Lattice sum = {depth};
    for (guint i = 0; i < relations->len; i++) {
        const Relation *relation = &g_array_index(relations, Relation, i);
        bool counts =
            relation != without && (with_reads || relation->pair[0]->writes || relation->pair[1]->writes);
        for (int k = 0; counts && k < relation->distances.rank; k++)
            add_generator(isl, &sum, relation->distances.basis[k]);
    }
    return sum;
}

static void find_conflict(isl_ctx *isl, Clusters *clusters, const GArray *relations)
{
    uint64_t most = 0;
    for (guint i = 0; i < relations->len; i++) {
        const Relation *relation = &g_array_index(relations, Relation, i);
        if (!relation->pair[0]->writes && !relation->pair[1]->writes)
            continue;
        Lattice rest = sum_of(isl, clusters->depth, relations, false, relation);
        uint64_t count = coset_count(&rest) ? (uint64_t)coset_count(&rest) : UINT64_MAX;
        if (count <= most)
            continue;
        most = count;
        clusters->conflict[0] = relation->pair[!relation->pair[0]->writes];
        clusters->conflict[1] = relation->pair[relation->pair[0]->writes];
        clusters->distances = relation->distances;
    }
}

void find_clusters(Clusters *clusters)
{
    g_autoptr(isl_ctx) isl = isl_ctx_alloc();
    g_autoptr(GArray) relations = g_array_new(false, false, sizeof(Relation));
    for (guint i = 0; i < clusters->references->len; i++) {
        for (guint k = 0; k <= i; k++) {
            Relation relation = {{clusters->references->pdata[k], clusters->references->pdata[i]},
                                 {clusters->depth}};
            if (relation.pair[0]->array == relation.pair[1]->array)
                add_distances(isl, &relation.distances, relation.pair[0], relation.pair[1]);
            if (relation.distances.rank)
                g_array_append_val(relations, relation);
        }
    }
    clusters->dependences = sum_of(isl, clusters->depth, relations, false, NULL);
    clusters->alignment = sum_of(isl, clusters->depth, relations, true, NULL);
    if (coset_count(&clusters->dependences) == 1)
        find_conflict(isl, clusters, relations);
}

Lattice aligned_part(const Clusters *clusters, const Reference *reference)
{
    g_autoptr(isl_ctx) isl = isl_ctx_alloc();
    Lattice image = {reference->rank};
    for (int k = 0; k < clusters->alignment.rank; k++) {
        int64_t shift[MAX_RANK] = {0};
        for (int s = 0; s < reference->rank; s++)
            for (int loop = 0; loop < clusters->depth; loop++)
                shift[s] += reference->factor[s][loop] * clusters->alignment.basis[k][loop];
        add_generator(isl, &image, shift);
    }
    return image;
}
