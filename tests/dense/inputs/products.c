/* Dense products, and nests that only resemble them. */
#include "driver.h"

static void plain(int n)
{
    for (int i = 0; i < n; i++) /* kernel */
        for (int j = 0; j < n + 2; j++)
            for (int k = 0; k < n - 1; k++)
                C[i][j] += A[i][k] * B[k][j];
}

static void counters_outlive(int n)
{
    int i, j = -1, k = -1;
    for (k = 1; k <= n; k++) /* kernel */
        for (i = 1; i <= n; i++)
            for (j = i + 1; j <= n; j++)
                c[i - 1][j - 1] -= a[k - 1][i - 1] * b[j - 1][k - 1];
    left_over = j * 1000 + k;
}

static void scaled_rows(int n)
{
    for (int i = 0; i < n; i++) { /* kernel */
        for (int j = 0; j < n; j++)
            c[i][j] *= 0.7F;
        for (int k = 0; k < n; k++)
            for (int j = 0; j < n; j++)
                c[i][j] += 1.3F * a[i][k] * b[k][j];
    }
}

static void alpha_and_beta(int n)
{
    REAL beta = (REAL)(n % 2) / 3;
    for (int i = 0; i < n; i++) /* kernel */
        for (int j = 0; j < n; j++) {
            REAL s = 0;
            for (int k = 0; k < n; k++)
                s += a[i][k] * b[k][j];
            if (beta == 0)
                c[i][j] = 1.1F * s;
            else
                c[i][j] = 1.1F * s + beta * c[i][j];
        }
}

static void wider_sum(int n)
{
    for (int i = 0; i < n; i++) /* kernel */
        for (int j = 0; j < n; j++) {
            double s = -0.0;
            for (int k = 0; k < n; k++)
                s += (double)A[i][k] * B[k][j];
            C[j][i] = (REAL)s;
        }
}

static void skips_zeros(int n)
{
    REAL *x = A[0], *y = B[0], *z = C[0];
    for (size_t j = 0; j < (size_t)n; j++) /* kernel */
        for (size_t l = 0; l < (size_t)n; l++)
            if (y[l + j * n] != 0) {
                REAL t = 0.3F * y[l + j * n];
                for (size_t i = 0; i < (size_t)n; i++)
                    z[i + j * n] += t * x[i + l * n];
            }
}

static void walks_pointers(int n)
{
    for (int i = 0; i < n; i++) /* kernel */
        for (int j = 0; j < n; j++) {
            const REAL *p = A[0] + i * n, *q = B[0] + j;
            REAL s = 0;
            for (int k = 0; k < n; k++, q += n)
                s += *p++ * *q;
            C[i][j] = s;
        }
}

static void tiled(int n)
{
    for (int kk = 0; kk < n; kk += 16) /* kernel */
        for (int jj = 0; jj < n; jj += 8) {
            int end = jj + 8;
            if (end > n)
                end = n;
            for (int i = 0; i < n; i++)
                for (int j = jj; j < end; j++) {
                    REAL s = c[i][j];
                    for (int k = kk; k < kk + 16 && k < n; k++)
                        s += a[i][k] * b[k][j];
                    c[i][j] = s;
                }
        }
}

static void tiles_restart_sums(int n)
{
    for (int kk = 0; kk < n; kk += 16) /* miss */
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++) {
                REAL s = 0;
                for (int k = kk; k < kk + 16 && k < n; k++)
                    s += A[i][k] * B[k][j];
                C[i][j] += s;
            }
}

static void tiles_leave_gaps(int n)
{
    for (int jj = 0; jj < n; jj += 8) /* miss */
        for (int i = 0; i < n; i++)
            for (int j = jj; j < jj + 7 && j < n; j++)
                for (int k = 0; k < n; k++)
                    C[i][j] += A[i][k] * B[k][j];
}

static void scales_each_term(int n)
{
    for (int i = 0; i < n; i++) /* miss */
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                C[i][j] += A[i][k] * B[k][j] * 0.3F;
}

static void sums_backwards(int n)
{
    for (int i = 0; i < n; i++) /* miss */
        for (int j = 0; j < n; j++)
            for (int k = n - 1; k >= 0; k--)
                C[i][j] += A[i][k] * B[k][j];
}

static void never_restarts(int n)
{
    REAL s = 0;
    for (int i = 0; i < n; i++) /* miss */
        for (int j = 0; j < n; j++) {
            for (int k = 0; k < n; k++)
                s += A[i][k] * B[k][j];
            C[i][j] = s;
        }
}

static void restarts_each_row(int n)
{
    for (int i = 0; i < n; i++) { /* miss */
        REAL s = 0;
        for (int j = 0; j < n; j++) {
            for (int k = 0; k < n; k++)
                s += A[i][k] * B[k][j];
            C[i][j] = s;
        }
    }
}

static void short_sums(int n)
{
    for (int i = 0; i < n; i++) /* miss */
        for (int j = 0; j < n; j++)
            for (int k = 0; k <= i; k++)
                C[i][j] += A[i][k] * B[k][j];
}

static void whole_covariance(int n)
{
    for (int i = 0; i < n; i++) /* kernel */
        for (int j = 0; j < n; j++) {
            REAL s = 0;
            for (int k = 0; k < n; k++)
                s += (A[i][k] - B[0][i]) * (A[j][k] - B[0][j]);
            C[i][j] = s / n;
        }
}

static void unsymmetric_start(int n)
{
    for (int i = 0; i < n; i++) /* kernel */
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                c[i][j] += a[k][i] * a[k][j];
}

static void mirrored(int n)
{
    for (int i = 0; i < n; i++) /* kernel */
        for (int j = i; j < n; j++) {
            c[i][j] = 0;
            for (int k = 0; k < n; k++)
                c[i][j] += a[k][i] * a[k][j];
            c[i][j] /= n;
            c[j][i] = c[i][j];
        }
}

static void mirrors_wide_rows(int n)
{
    for (int i = 0; i < n; i++) /* kernel */
        for (int j = 0; j <= i + (n > 20); j++) {
            for (int k = 0; k < n; k++)
                C[i][j] += A[i][k] * A[j][k];
            if (i != j)
                C[j][i] = C[i][j];
        }
}

static void correlation(int n)
{
    for (int i = 0; i < n - 1; i++) { /* kernel */
        C[i][i] = 1;
        for (int j = i + 1; j < n; j++) {
            C[i][j] = 0;
            for (int k = 0; k < n; k++)
                C[i][j] += A[k][i] * A[k][j];
            C[j][i] = C[i][j];
        }
    }
}

static void vector_by_rows(int n)
{
    REAL *y = c[0], *x = b[n / 3];
    for (int i = 0; i < n; i++) { /* kernel */
        REAL s = y[i];
        for (int j = 0; j < n; j++)
            s -= a[i][j] * x[j];
        y[i] = 1 / (1 + s);
    }
}

static void vector_by_columns(int n)
{
    REAL *y = c[0];
    for (int j = 0; j < n; j++) { /* kernel */
        REAL t = 0.3F * B[j][0];
        for (int i = 0; i < n; i++)
            y[i] += t * a[j][i];
    }
}

static void vector_transposed(int n)
{
    for (int i = 0; i < n; i++) /* kernel */
        for (int j = 0; j < n; j++)
            C[i][1] = C[i][1] + A[j][i] * B[0][j];
}

static void sum_outlives(int n)
{
    REAL s = 7, t = 5;
    int i, j = 0, k = 0;
#pragma scop
    for (i = 0; i < n; i++) /* kernel */
        for (j = i + 1; j < n; j++) {
            s = 0;
            for (k = 0; k < n; k++) {
                t = a[i][k] * b[k][j];
                s += t;
            }
            c[i][j] = s;
        }
#pragma endscop
    left_over = (s > 0.5) + 2 * (t > 0) + 4 * (s > 0) + 8 * (i + 400L * (j + 400 * k));
}

static void counts_signs(int n)
{
    int count = 0;
    for (int i = 0; i < n; i++) /* miss */
        for (int j = 0; j < n; j++) {
            REAL s = 0;
            for (int k = 0; k < n; k++)
                s += A[i][k] * B[k][j];
            C[i][j] = s;
            count += s > 0;
        }
    left_over = count;
}

static void optional_mask(int n)
{
    for (int k = 0; k < n; k++) /* miss */
        if (!absent || absent->scales[k] != 0)
            for (int j = 0; j < n; j++)
                C[0][j] += B[0][k] * A[k][j];
}

static void optional_stride(int n)
{
    const REAL *x = A[0];
    for (int i = 0; i < n; i++) /* miss */
        for (int k = 0; k < n; k++)
            C[0][i] += x[i * (absent ? absent->sizes[0] : n) + k] * B[0][k];
}

static void optional_bias(int n)
{
    int group = n / 1000;
    for (int i = 0; i < n; i++) { /* miss */
        REAL s = 0;
        for (int k = 0; k < n; k++)
            s += A[i][k] * B[0][k];
        C[0][i] = group ? s + B[1][i / group] : s;
    }
}

static void few_long_vectors(int n)
{
    const REAL *x = A[0], *w = B[0];
    int length = n * n / 3, count = 2 + n % 2;
    for (int j = 0; j < count; j++) { /* kernel */
        REAL s = 0;
        for (int i = 0; i < length; i++)
            s += x[j * length + i] * w[i];
        C[0][j] = s;
    }
}

static void few_long_multiples(int n)
{
    const REAL *x = A[0];
    REAL *y = C[0];
    int length = n * n / 7, count = 1 + n % 7;
    for (int j = 0; j < count; j++) /* kernel */
        for (int i = 0; i < length; i++)
            y[i] -= B[0][j] * x[j * length + i];
}

static void tests_an_empty_row(int n)
{
    B[0][n - 1] = n == 50 ? 0 : 1;
    for (int i = 0; i < n; i++) { /* kernel */
        if (B[0][i] != 0) {
            for (int j = i + 1; j < n + n % 2; j++)
                for (int k = 0; k < n; k++)
                    C[i][j] += A[i][k] * A[j][k];
        } else {
            C[i][i] = 7;
        }
    }
}

static void divides_diagonal_twice(int n)
{
    for (int i = 0; i < n; i++) /* miss */
        for (int j = 0; j <= i; j++) {
            for (int k = 0; k < n; k++)
                C[i][j] += A[i][k] * A[j][k];
            C[j][i] = C[i][j] / 3;
            C[i][j] = C[i][j] / 3;
        }
}

int main(void)
{
    RUN(plain);
    RUN(counters_outlive);
    RUN(scaled_rows);
    RUN(alpha_and_beta);
    RUN(wider_sum);
    RUN(skips_zeros);
    RUN(walks_pointers);
    RUN(tiled);
    RUN_BRIEFLY(tiles_restart_sums);
    RUN_BRIEFLY(tiles_leave_gaps);
    RUN_BRIEFLY(scales_each_term);
    RUN_BRIEFLY(sums_backwards);
    RUN_BRIEFLY(never_restarts);
    RUN_BRIEFLY(restarts_each_row);
    RUN_BRIEFLY(short_sums);
    RUN(whole_covariance);
    RUN(unsymmetric_start);
    RUN(mirrored);
    RUN(mirrors_wide_rows);
    RUN(correlation);
    RUN(vector_by_rows);
    RUN(vector_by_columns);
    RUN(vector_transposed);
    RUN(sum_outlives);
    RUN_BRIEFLY(counts_signs);
    RUN_BRIEFLY(optional_mask);
    RUN_BRIEFLY(optional_stride);
    RUN_BRIEFLY(optional_bias);
    RUN(few_long_vectors);
    RUN(few_long_multiples);
    RUN(tests_an_empty_row);
    RUN_BRIEFLY(divides_diagonal_twice);
    return 0;
}
