/* The independent clusters of a nest with affine subscripts, after Besch and Pohl, "Dependence-Free
   Clustering of Shift-Invariant Data Structures". Bounds are ignored. Iterations that meet in an element
   differ by a member of a subgroup of Z^n, and the clusters are the cosets of the sum of all those groups. */
#pragma once

#include "speculate/dense/dense.h"

enum { MAX_RANK = 3 };

/* A subgroup of Z^dimension, in Hermite normal form. */
typedef struct {
    int dimension, rank;
    int64_t basis[MAX_RANK][MAX_RANK];
} Lattice;

/* Subscript s of the element is offset[s] + the sum of factor[s][loop] * that loop's counter. */
typedef struct {
    int array, rank;
    bool writes;
    int64_t factor[MAX_RANK][MAX_RANK], offset[MAX_RANK];
    Expr *place;   /* as the nest has it */
    Expr *element; /* any element of the array, with j for its last subscript and i for another */
} Reference;

struct Clusters {
    int depth;
    Step *loops[MAX_RANK];
    GPtrArray *references;
    Lattice dependences; /* of pairs with a write */
    Lattice alignment;   /* of all pairs */
    /* Where there is only one cluster: the pair without which there would be most, and their distances. */
    const Reference *conflict[2];
    Lattice distances;
};

/* clusters_algebra.c */
void find_clusters(Clusters *clusters);      /* from its depth and references */
int64_t coset_count(const Lattice *lattice); /* 0 if there is no end to them */
Lattice aligned_part(const Clusters *clusters,
                     const Reference *reference); /* one class's shifts in its array */

/* clusters_subscripts.c */
bool add_reference(Clusters *clusters, const Dense *dense, Expr *place, bool writes);

/* clusters.c. Sets the plan's clusters where they can be told, and a kernel that runs or refuses them. */
Kernel *clusters_kernel(Arena *arena, Plan *plan);
