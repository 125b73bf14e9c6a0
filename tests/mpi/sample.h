/* Seeded matrices that every rank knows whole, and the sequential results to compare with. */
#pragma once

#include "tests/mpi/on_ranks.h"

#include <glib.h>

typedef enum { SAMPLE_UNIFORM, SAMPLE_SKEWED, SAMPLE_BANDED, SAMPLE_UNSORTED, SAMPLE_KINDS } SampleKind;

/* Compressed rows, which ascend except in SAMPLE_UNSORTED. That also repeats columns. */
typedef struct {
    int64_t height, width, *starts, *columns;
    double *values;
} Sample;

Sample sample_new(SampleKind kind, int64_t height, int64_t width, int per_row, guint32 seed);
void sample_free(Sample *sample);

/* The ranks give uneven numbers of its rows, the first none unless it is alone. */
splift_status sample_distribute(const Sample *sample, splift_distribution distribution,
                                splift_matrix **matrix);

/* Each scheme on each mesh of these ranks, for `number` from zero. False after the last. */
bool nth_distribution(int number, splift_distribution *distribution);

/* The matrix holds exactly the sample's entries, and both of its products in order have the loop's bits. */
void assert_is_sample(splift_matrix *matrix, const Sample *sample);
void assert_products(splift_matrix *matrix, const Sample *sample, splift_order order);

/* Of magnitudes so different that another order of addition shows. Free with g_free. */
double *random_values(int64_t count, guint32 seed);
double *own_elements(const splift_layout *layout, const double *whole);

void assert_same_bits(const double *actual, const double *expected, int64_t count);
void assert_near(const double *actual, const double *expected, int64_t count);
int64_t total_over_ranks(int64_t own);
