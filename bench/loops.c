#include "loops.h"

static void gather(const Matrix *A, const double *x, double *y)
{
#pragma omp parallel for
    for (int i = 0; i < A->rows; i++) {
        double s = 0;
        for (int k = A->first[i]; k < A->first[i + 1]; k++)
            s += A->value[k] * x[A->column[k]];
        y[i] = s;
    }
}

static void scatter(const Matrix *A, const double *x, double *y)
{
    for (int i = 0; i < A->rows; i++)
        for (int k = A->first[i]; k < A->first[i + 1]; k++)
            y[A->column[k]] += A->value[k] * x[i];
}

static void symmetric(const Matrix *A, const double *x, double *y)
{
    for (int i = 0; i < A->rows; i++) {
        for (int k = A->first[i]; k < A->first[i + 1]; k++) {
            int j = A->column[k];
            y[i] += A->value[k] * x[j];
            if (j != i)
                y[j] += A->value[k] * x[i];
        }
    }
}

static void triplets(const Matrix *A, const double *x, double *y)
{
    int count = A->first[A->rows];
    for (int k = 0; k < count; k++)
        y[A->row[k]] += A->value[k] * x[A->column[k]];
}

static void solve(const Matrix *A, const double *x, double *y)
{
    for (int i = 0; i < A->rows; i++) {
        double s = x[i];
        for (int k = A->first[i]; k < A->first[i + 1] - 1; k++)
            s -= A->value[k] * y[A->column[k]];
        y[i] = s / A->value[A->first[i + 1] - 1];
    }
}

static double dot(int n, const double *x, const double *y)
{
    double s = 0;
#pragma omp parallel for reduction(+ : s)
    for (int i = 0; i < n; i++)
        s += x[i] * y[i];
    return s;
}

static void cg(const Matrix *A, const double *b, double *x)
{
    int n = A->rows;
    double *r = x + n, *p = r + n, *q = p + n;
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        x[i] = 0;
        p[i] = r[i] = b[i];
    }
    double rho = dot(n, r, r);
    for (int iteration = 0; iteration < CG_ITERATIONS; iteration++) {
        gather(A, p, q);
        double alpha = rho / dot(n, p, q), previous = rho;
#pragma omp parallel for
        for (int i = 0; i < n; i++) {
            x[i] += alpha * p[i];
            r[i] -= alpha * q[i];
        }
        rho = dot(n, r, r);
        double beta = rho / previous;
#pragma omp parallel for
        for (int i = 0; i < n; i++)
            p[i] = r[i] + beta * p[i];
    }
}

Operation *const LOOPS[FAMILY_COUNT] = {gather, scatter, symmetric, triplets, solve, cg};
