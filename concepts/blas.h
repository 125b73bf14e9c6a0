/* How the standard BLAS routines move through their operands, so that the report can see through calls of
   them. These are models for recognition, and never run: `blas_dot` stands for sdot, ddot, sdot_ and ddot_,
   and `cblas_dot` for cblas_sdot and cblas_ddot. */
#pragma once

#include "concepts.h"

static inline Value cblas_dot(Index n, const Value *x, Index incx, const Value *y, Index incy)
{
    Value s = 0;
    for (Index i = 0; i < n; i++)
        s += x[i * incx] * y[i * incy];
    return s;
}

static inline void cblas_axpy(Index n, Value alpha, const Value *x, Index incx, Value *y, Index incy)
{
    for (Index i = 0; i < n; i++)
        y[i * incy] += alpha * x[i * incx];
}

static inline void cblas_scal(Index n, Value alpha, Value *x, Index incx)
{
    for (Index i = 0; i < n; i++)
        x[i * incx] *= alpha;
}

static inline void cblas_copy(Index n, const Value *x, Index incx, Value *y, Index incy)
{
    for (Index i = 0; i < n; i++)
        y[i * incy] = x[i * incx];
}

static inline void cblas_gemv(Index order, Index trans, Index m, Index n, Value alpha, const Value *A,
                              Index lda, const Value *x, Index incx, Value beta, Value *y, Index incy)
{
    enum { ROW_MAJOR = 101, NO_TRANS = 111 };
    Index along = (order == ROW_MAJOR) == (trans == NO_TRANS) ? 1 : lda, across = lda + 1 - along;
    for (Index i = 0; i < (trans == NO_TRANS ? m : n); i++)
        y[i * incy] =
            beta * y[i * incy] + alpha * cblas_dot(trans == NO_TRANS ? n : m, A + i * across, along, x, incx);
}

static inline Value blas_dot(const int *n, const Value *x, const int *incx, const Value *y, const int *incy)
{
    return cblas_dot(*n, x, *incx, y, *incy);
}

static inline void blas_axpy(const int *n, const Value *alpha, const Value *x, const int *incx, Value *y,
                             const int *incy)
{
    cblas_axpy(*n, *alpha, x, *incx, y, *incy);
}

static inline void blas_scal(const int *n, const Value *alpha, Value *x, const int *incx)
{
    cblas_scal(*n, *alpha, x, *incx);
}

static inline void blas_copy(const int *n, const Value *x, const int *incx, Value *y, const int *incy)
{
    cblas_copy(*n, x, *incx, y, *incy);
}

static inline void blas_gemv(const char *trans, const int *m, const int *n, const Value *alpha,
                             const Value *A, const int *lda, const Value *x, const int *incx,
                             const Value *beta, Value *y, const int *incy)
{
    enum { COLUMN_MAJOR = 102, NO_TRANS = 111, TRANS = 112 };
    cblas_gemv(COLUMN_MAJOR, *trans == 'N' ? NO_TRANS : TRANS, *m, *n, *alpha, A, *lda, x, *incx, *beta, y,
               *incy);
}

static inline void blas_ger(const int *m, const int *n, const Value *alpha, const Value *x, const int *incx,
                            const Value *y, const int *incy, Value *A, const int *lda)
{
    for (Index j = 0; j < *n; j++)
        cblas_axpy(*m, *alpha * y[j * *incy], x, *incx, A + j * *lda, 1);
}
