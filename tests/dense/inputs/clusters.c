/* Nests whose clusters run side by side, and others whose clusters must not. */
#include "driver.h"

REAL *weights = B[1];

static void eight_chains(int n)
{
    REAL *x = C[0];
    for (int i = 8; i < n * MOST; i++) /* kernel */
        x[i] = sin(x[i - 8]) + B[0][0];
}

static void six_clusters(int n)
{
    int i, j = 0;
    for (i = 2; i < n; i++) /* kernel */
        for (j = 3; j < n; j++)
            C[i][j] = sin(C[i - 2][j]) + C[i][j - 3] * A[i][j];
    left_over = i * 1000 + j;
}

static void rows_apart(int n)
{
    for (int i = 0; i < n; i++) /* kernel */
        for (int j = 1; j < n; j++)
            c[i][j] = c[i][j - 1] * c[i][j - 1] * 0.1 + a[i][j];
}

static void diagonals(int n)
{
    REAL *x = C[0];
    for (int i = 1; i < n; i++) /* kernel */
        for (int j = 1; j < n; j++) {
            REAL t = x[(i - 1) * n + j - 1];
            x[i * n + j] = cos(t * x[i * n + j]);
        }
}

static void chequered(int n)
{
    for (int i = 1; i < n; i++) /* kernel */
        for (int j = 1; j < n; j++)
            C[i][j] = sin(C[i - 1][j - 1] * C[i - 1][j + 1]);
}

static void rows_spill(int n)
{
    REAL *x = C[0];
    int step = n > 20 ? n - 5 : n;
    for (int i = 0; i < n; i++) /* kernel */
        for (int j = 1; j < n; j++)
            x[i * step + j] = sin(x[i * step + j - 1]);
}

static void down_columns(int n)
{
    int i, j = 0;
    for (i = 2; i < n; i++) /* kernel */
        for (j = 1; j < n; j++)
            C[i][j] = (C[i - 2][j] + a[i][j - 1]) / (2 + B[0][j]);
    left_over = i * 1000 + j;
}

static void down_flat_columns(int n)
{
    REAL *x = C[0];
    int step = n == 50 ? n - 3 : n;
    for (long i = 1; i < n; i++) /* kernel */
        for (long j = 0; j < n; j++)
            x[i * step + j] = x[i * step + j] * 0.5 - x[(i - 1) * step + j] * A[i][j];
}

static void tests_its_data(int n)
{
    for (int i = 1; i < n; i++) /* kernel */
        for (int j = 0; j < n; j++) {
            REAL t = C[i - 1][j];
            C[i][j] = t * C[i][j];
            if (t != 0)
                C[i][j] += weights[j] / t;
        }
}

static void optional_term(int n)
{
    REAL *x = C[0];
    for (int i = 8; i < n * MOST; i++) /* miss */
        x[i] = sin(x[i - 8]) + (absent ? absent->scales[i] : 1);
}

static void optional_statement(int n)
{
    REAL *x = C[0];
    int group = n / 1000;
    for (int i = 8; i < n * MOST; i++) { /* miss */
        x[i] = sin(x[i - 8]);
        if (group)
            x[i] += B[0][n / group];
    }
}

static void one_cluster(int n)
{
    REAL *x = C[0];
    for (int i = 8; i < n; i++) /* miss */
        x[i] = sin(x[i - 8] * x[i - 3]);
}

static void too_light(int n)
{
    REAL *x = C[0];
    for (int i = 8; i < n; i++) /* miss */
        x[i] = x[i - 8] * x[i - 8];
}

static void variable_distance(int n)
{
    REAL *x = C[0];
    int d = 1 + n / 9;
    for (int i = d; i < n; i++) /* miss */
        x[i] = sin(x[i - d]);
}

static void carries_a_value(int n)
{
    for (int i = 2; i < n; i++) { /* miss */
        REAL t = 0;
        for (int j = 2; j < n; j++) {
            C[i][j] = sin(C[i][j - 2] + t);
            t = C[i][j] * t + 1;
        }
    }
}

int main(void)
{
    RUN(eight_chains);
    RUN(six_clusters);
    RUN(rows_apart);
    RUN(diagonals);
    RUN(chequered);
    RUN(rows_spill);
    RUN(down_columns);
    RUN(down_flat_columns);
    RUN(tests_its_data);
    RUN_BRIEFLY(optional_term);
    RUN_BRIEFLY(optional_statement);
    RUN_BRIEFLY(one_cluster);
    RUN_BRIEFLY(too_light);
    RUN_BRIEFLY(variable_distance);
    RUN_BRIEFLY(carries_a_value);
    return 0;
}
