/* What every rank does with its share, on the node's own kernels and threads. */
#pragma once

#include "runtime/remote/places.h"

/* Mapped, so that only the pages in use take room. */
void *work_allocate(size_t bytes) PRIVATE(work_allocate);
void work_release(void *memory) PRIVATE(work_release);

/* Returns whether it found its memory. */
bool work_prepare(int most_threads) PRIVATE(work_prepare);

typedef struct Matrix Matrix;
Matrix *matrix_begin(void) PRIVATE(matrix_begin);
void matrix_add(Matrix *matrix, const Rows *rows) PRIVATE(matrix_add); /* null rows mark it as incomplete */
bool matrix_end(Matrix *matrix) PRIVATE(matrix_end);
void matrix_free(Matrix *matrix) PRIVATE(matrix_free);

/* An order runs at once. Its addends wait for the totals, unless those are `at_hand`. */
void work_run(const Order *order, Totals *at_hand) PRIVATE(work_run);
void work_add(const Order *order, Totals *totals) PRIVATE(work_add);

void work_multiply(const Tile *tile) PRIVATE(work_multiply);
