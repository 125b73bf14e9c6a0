/* Plain loops for dense products and LU, or with -DPEER the same work by OpenBLAS. Prints the best GFLOP/s.
   Usage: dense ORDER */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef PEER
#include <cblas.h>

void dgetrf_(const int *m, const int *n, double *a, const int *lda, int *pivots, int *info);

static void gemm(int n, const double *a, const double *b, double *c)
{
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, a, n, b, n, 1, c, n);
}

static void syrk(int n, const double *a, double *c)
{
    cblas_dsyrk(CblasRowMajor, CblasLower, CblasNoTrans, n, n, 1, a, n, 1, c, n);
}

/* By columns, which is its faster way. */
static void lu(int n, double *a, int *pivots)
{
    int info;
    dgetrf_(&n, &n, a, &n, pivots, &info);
}

#else

static void gemm(int n, const double *a, const double *b, double *c)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                c[i * n + j] += a[i * n + k] * b[k * n + j];
}

static void syrk(int n, const double *a, double *c)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j <= i; j++)
            for (int k = 0; k < n; k++)
                c[i * n + j] += a[i * n + k] * a[j * n + k];
}

static void lu(int n, double *a, int *pivots)
{
    for (int k = 0; k < n; k++) {
        int p = k;
        for (int i = k + 1; i < n; i++)
            if (fabs(a[i * n + k]) > fabs(a[p * n + k]))
                p = i;
        pivots[k] = p;
        for (int j = 0; j < n; j++) {
            double kept = a[k * n + j];
            a[k * n + j] = a[p * n + j];
            a[p * n + j] = kept;
        }
        for (int i = k + 1; i < n; i++) {
            a[i * n + k] /= a[k * n + k];
            for (int j = k + 1; j < n; j++)
                a[i * n + j] -= a[i * n + k] * a[k * n + j];
        }
    }
}

#endif

static double seconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

int main(int argc, char **argv)
{
    enum { GEMM, SYRK, LU, LEAST_ROUNDS = 4 };
    int n = argc == 2 ? atoi(argv[1]) : 0;
    size_t count = (size_t)n * (size_t)n;
    double *a = malloc(3 * count * sizeof *a + (size_t)n * sizeof(int)), *b = a + count, *c = b + count;
    if (n < 1 || !a)
        return 2;
    for (size_t i = 0; i < 2 * count; i++)
        a[i] = drand48() - 0.5;
    const double operations[] = {2.0 * n * n * n, (n + 1.0) * n * n, 2.0 * n * n * n / 3};
    for (int kernel = GEMM; kernel <= LU; kernel++) {
        double best = INFINITY, end = seconds() + 0.15;
        for (int round = 0; round < LEAST_ROUNDS || seconds() < end; round++) {
            memcpy(c, b, count * sizeof *c);
            double start = seconds();
            if (kernel == GEMM)
                gemm(n, a, b, c);
            else if (kernel == SYRK)
                syrk(n, a, c);
            else
                lu(n, c, (int *)(c + count));
            best = fmin(best, seconds() - start);
        }
        printf("%.1f ", operations[kernel] / best * 1e-9);
    }
    free(a);
    return 0;
}
