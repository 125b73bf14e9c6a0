/* The benchmark's matrices. All have sorted rows, and are freed with matrix_free. */
#pragma once

#include "loops.h"

#include <stdbool.h>

enum { KIND_COUNT = 7, SIZE_COUNT = 3 };
extern const char *const kind_names[KIND_COUNT], *const size_names[SIZE_COUNT];

Matrix matrix_generate(int kind, int size);
bool matrix_read(const char *path, Matrix *A); /* Matrix Market, compressed or not */

/* Of a square matrix's pattern, with a diagonal that dominates: one triangle, or the whole symmetric matrix.
 */
Matrix matrix_lower(const Matrix *A, bool mirrored);
void matrix_free(Matrix *A);
