/* Dense eliminations, and nests that only resemble them. */
#include "driver.h"

#define AT(i, j) x[((j) - 1) * n + (i) - 1]

static void right_looking(int n)
{
    for (int k = 0; k < n; k++) /* kernel */
        for (int i = k + 1; i < n; i++) {
            REAL l = c[i][k] /= c[k][k];
            for (int j = k + 1; j < n; j++)
                c[i][j] -= l * c[k][j];
        }
}

static void by_columns_from_one(int n)
{
    REAL *x = C[0];
    int i, j = 0, k;
    for (k = 1; k <= n - 1; k++) { /* kernel */
        for (i = k + 1; i <= n; i++)
            AT(i, k) = AT(i, k) / AT(k, k);
        for (j = k + 1; j <= n; j++)
            for (i = k + 1; i <= n; i++)
                AT(i, j) = AT(i, j) - AT(i, k) * AT(k, j);
    }
    left_over = j * 1000 + k;
}

static void row_by_row(int n)
{
    for (int i = 0; i < n; i++) { /* kernel */
        for (int j = 0; j < i; j++) {
            for (int k = 0; k < j; k++)
                C[i][j] -= C[i][k] * C[k][j];
            C[i][j] /= C[j][j];
        }
        for (int j = i; j < n; j++)
            for (int k = 0; k < i; k++)
                C[i][j] -= C[i][k] * C[k][j];
    }
}

static void doolittle(int n)
{
    REAL *x = C[0];
    for (int i = 0; i < n; i++) { /* kernel */
        for (int j = i; j < n; j++) {
            REAL s = x[i * n + j];
            for (int k = 0; k < i; k++)
                s -= x[i * n + k] * x[k * n + j];
            x[i * n + j] = s;
        }
        for (int j = i + 1; j < n; j++) {
            REAL s = x[j * n + i];
            for (int k = 0; k < i; k++)
                s -= x[j * n + k] * x[k * n + i];
            x[j * n + i] = s / x[i * n + i];
        }
    }
}

static void scales_rows(int n)
{
    for (int k = 0; k < n; k++) { /* kernel */
        for (int j = k + 1; j < n; j++)
            c[k][j] /= c[k][k];
        for (int i = k + 1; i < n; i++)
            for (int j = k + 1; j < n; j++)
                c[i][j] -= c[i][k] * c[k][j];
    }
}

static void augmented(int n)
{
    for (int i = 1; i < n; i++) /* kernel */
        for (int k = 0; k < i; k++) {
            C[i][k] /= C[k][k];
            for (int j = k + 1; j <= n; j++)
                C[i][j] -= C[i][k] * C[k][j];
        }
}

static void pivoted(int n)
{
    int sign = 1;
    for (int k = 0; k < n; k++) { /* kernel */
        int p = k;
        for (int i = k + 1; i < n; i++)
            if (fabs(C[i][k]) > fabs(C[p][k]))
                p = i;
        if (p != k) {
            int t0 = order[k];
            order[k] = order[p];
            order[p] = t0;
            sign = -sign;
            for (int j = 0; j < n; j++) {
                REAL t = C[k][j];
                C[k][j] = C[p][j];
                C[p][j] = t;
            }
        }
        for (int i = k + 1; i < n; i++) {
            REAL l = C[i][k] /= C[k][k];
            for (int j = k + 1; j < n; j++)
                C[i][j] -= l * C[k][j];
        }
    }
    left_over = sign;
}

static void prefers_last(int n)
{
    for (int k = 0; k < n - 1; k++) { /* kernel */
        int p = k;
        for (int i = k + 1; i < n; i++)
            if (fabs(C[i][k]) >= fabs(C[p][k]))
                p = i;
        order[k] = p + 1;
        for (int j = 0; j < n; j++) {
            REAL t = C[k][j];
            C[k][j] = C[p][j];
            C[p][j] = t;
        }
        for (int i = k + 1; i < n; i++) {
            REAL l = C[i][k] /= C[k][k];
            for (int j = k + 1; j < n; j++)
                C[i][j] -= l * C[k][j];
        }
    }
}

static void exchanges_pointers(int n)
{
    for (int k = 0; k < n; k++) { /* kernel */
        int p = k;
        REAL best = fabs(c[k][k]);
        for (int i = k + 1; i < n; i++) {
            REAL size = fabs(c[i][k]);
            if (size > best)
                p = i, best = size;
        }
        order[k] = p;
        if (c[p][k] == 0) {
            left_over = k;
            return;
        }
        if (p != k) {
            REAL *t = c[k];
            c[k] = c[p];
            c[p] = t;
        }
        if (k < n - 1) {
            REAL r = 1 / c[k][k];
            for (int i = k + 1; i < n; i++)
                c[i][k] *= r;
        }
        for (int i = k + 1; i < n; i++) {
            REAL *row = c[i], *top = c[k], l = row[k];
            for (int j = k + 1; j < n; j++)
                row[j] -= l * top[j];
        }
    }
}

static void through_permutation(int n)
{
    for (int k = 0; k < n; k++) { /* kernel */
        int p = k;
        REAL best = 0;
        for (int i = k; i < n; i++)
            if (fabs(C[order[i]][k]) > best)
                p = i, best = fabs(C[order[i]][k]);
        if (best < 0.3)
            break;
        int t = order[k];
        order[k] = order[p];
        order[p] = t;
        for (int i = k + 1; i < n; i++) {
            C[order[i]][k] /= C[order[k]][k];
            for (int j = k + 1; j < n; j++)
                C[order[i]][j] -= C[order[i]][k] * C[order[k]][j];
        }
    }
}

static void like_linpack(int n)
{
    REAL *x = C[0];
    for (int k = 1; k < n; k++) { /* kernel */
        int p = k;
        for (int i = k + 1; i <= n; i++)
            if (fabs(AT(i, k)) > fabs(AT(p, k)))
                p = i;
        order[k - 1] = p;
        if (AT(p, k) == 0)
            continue;
        REAL t = AT(p, k);
        AT(p, k) = AT(k, k);
        AT(k, k) = t;
        t = -1 / AT(k, k);
        for (int i = k + 1; i <= n; i++)
            AT(i, k) *= t;
        for (int j = k + 1; j <= n; j++) {
            t = AT(p, j);
            if (p != k)
                AT(p, j) = AT(k, j), AT(k, j) = t;
            if (t != 0)
                for (int i = k + 1; i <= n; i++)
                    AT(i, j) += AT(k, j) * AT(i, k);
        }
    }
}

static void banded(int n)
{
    for (int k = 0; k < n; k++) /* miss */
        for (int i = k + 1; i < n; i++) {
            REAL l = C[i][k] /= C[k][k];
            for (int j = k + 1; j < n && j < k + 20; j++)
                C[i][j] -= l * C[k][j];
        }
}

static void skips_a_row(int n)
{
    for (int k = 0; k < n; k++) /* miss */
        for (int i = k + 2; i < n; i++) {
            REAL l = C[i][k] /= C[k][k];
            for (int j = k + 1; j < n; j++)
                C[i][j] -= l * C[k][j];
        }
}

static void stops_short(int n)
{
    for (int k = 0; k < n - 2; k++) /* miss */
        for (int i = k + 1; i < n; i++) {
            REAL l = C[i][k] /= C[k][k];
            for (int j = k + 1; j < n; j++)
                C[i][j] -= l * C[k][j];
        }
}

static void signed_pivots(int n)
{
    for (int k = 0; k < n; k++) { /* miss */
        int p = k;
        for (int i = k + 1; i < n; i++)
            if ((C[i][k]) > (C[p][k]))
                p = i;
        for (int j = 0; j < n; j++) {
            REAL t = C[k][j];
            C[k][j] = C[p][j];
            C[p][j] = t;
        }
        for (int i = k + 1; i < n; i++) {
            REAL l = C[i][k] /= C[k][k];
            for (int j = k + 1; j < n; j++)
                C[i][j] -= l * C[k][j];
        }
    }
}

static void smallest_pivots(int n)
{
    for (int k = 0; k < n; k++) { /* miss */
        int p = k;
        for (int i = k + 1; i < n; i++)
            if (fabs(C[i][k]) < fabs(C[p][k]))
                p = i;
        for (int j = 0; j < n; j++) {
            REAL t = C[k][j];
            C[k][j] = C[p][j];
            C[p][j] = t;
        }
        for (int i = k + 1; i < n; i++) {
            REAL l = C[i][k] /= C[k][k];
            for (int j = k + 1; j < n; j++)
                C[i][j] -= l * C[k][j];
        }
    }
}

static void divides_last(int n)
{
    for (int k = 0; k < n; k++) /* miss */
        for (int i = k + 1; i < n; i++) {
            for (int j = k + 1; j < n; j++)
                C[i][j] -= C[i][k] * C[k][j] / C[k][k];
            C[i][k] /= C[k][k];
        }
}

static void sums_apart(int n)
{
    for (int i = 0; i < n; i++) { /* miss */
        for (int j = 0; j < i; j++) {
            REAL s = 0;
            for (int k = 0; k < j; k++)
                s += C[i][k] * C[k][j];
            C[i][j] = (C[i][j] - s) / C[j][j];
        }
        for (int j = i; j < n; j++) {
            REAL s = 0;
            for (int k = 0; k < i; k++)
                s += C[i][k] * C[k][j];
            C[i][j] -= s;
        }
    }
}

static void drops_small_multipliers(int n)
{
    for (int k = 0; k < n; k++) /* miss */
        for (int i = k + 1; i < n; i++) {
            REAL l = C[i][k] /= C[k][k];
            if (fabs(l) > 0.01)
                for (int j = k + 1; j < n; j++)
                    C[i][j] -= l * C[k][j];
        }
}

#define ABS(x) ((x) < 0 ? -(x) : (x))

static void exchange(int n, REAL *x, REAL *y)
{
    for (int j = 0; j < n; j++) {
        REAL t = x[j];
        x[j] = y[j];
        y[j] = t;
    }
}

static void add_multiple(int n, REAL factor, const REAL *x, REAL *y)
{
    for (int j = 0; j < n; j++)
        y[j] += factor * x[j];
}

static void calls_helpers(int n)
{
    REAL *x = C[0];
    for (int k = 0; k < n; k++) { /* kernel */
        int p = k;
        for (int i = k + 1; i < n; i++)
            if (ABS(x[i * n + k]) > ABS(x[p * n + k]))
                p = i;
        if (ABS(x[p * n + k]) < 1e-12) {
            puts("singular");
            return;
        }
        order[k] = p;
        exchange(n, x + k * n, x + p * n);
        for (int i = k + 1; i < n; i++) {
            x[i * n + k] /= x[k * n + k];
            add_multiple(n - k - 1, -x[i * n + k], &x[k * n + k + 1], &x[i * n + k + 1]);
        }
    }
}

static void reuses_its_temporary(int n)
{
    REAL t, *x = C[0];
    int i, j, k, p;
    for (k = 1; k < n; k++) { /* kernel */
        for (p = k, i = k + 1; i <= n; i++)
            if (fabs(AT(i, k)) > fabs(AT(p, k)))
                p = i;
        order[k - 1] = p;
        if (p != k)
            t = AT(p, k), AT(p, k) = AT(k, k), AT(k, k) = t;
        t = -1 / AT(k, k);
        for (i = k + 1; i <= n; i++)
            AT(i, k) *= t;
        for (j = k + 1; j <= n; j++) {
            t = AT(p, j);
            if (p != k)
                AT(p, j) = AT(k, j), AT(k, j) = t;
            for (i = k + 1; i <= n; i++)
                AT(i, j) += t * AT(i, k);
        }
    }
}

static int largest_at(int n, const REAL *x, int stride)
{
    int found = 0;
    if (n < 1)
        return -1;
    if (n == 1)
        return 0;
    REAL largest = fabs(x[0]);
    if (stride != 1) {
        for (int i = 1; i < n; i++)
            if (fabs(x[i * stride]) > largest)
                found = i, largest = fabs(x[i * stride]);
        return found;
    }
    for (int i = 1; i < n; i++)
        if (fabs(x[i]) > largest)
            found = i, largest = fabs(x[i]);
    return found;
}

static void add_strided(int n, REAL factor, const REAL *x, REAL *y, int stride)
{
    if (n <= 0 || factor == 0)
        return;
    if (stride == 1)
        add_multiple(n, factor, x, y);
    else
        for (int i = 0; i < n * stride; i += stride)
            y[i] += factor * x[i];
}

/* LINPACK's own form. `origin` is k where the search's answer is read rightly. */
#define BY_LEVEL_ONE(origin)                                                       \
    for (k = 0; k < last; k++) {                                                   \
        p = largest_at(n - k, &x[n * k + k], 1) + (origin);                        \
        order[k] = p;                                                              \
        if (x[n * k + p] != 0) {                                                   \
            if (p != k)                                                            \
                t = x[n * k + p], x[n * k + p] = x[n * k + k], x[n * k + k] = t;   \
            t = -1 / x[n * k + k];                                                 \
            for (j = k + 1; j < n; j++)                                            \
                x[n * k + j] *= t;                                                 \
            for (j = k + 1; j < n; j++) {                                          \
                t = x[n * j + p];                                                  \
                if (p != k)                                                        \
                    x[n * j + p] = x[n * j + k], x[n * j + k] = t;                 \
                add_strided(n - k - 1, t, &x[n * k + k + 1], &x[n * j + k + 1], 1); \
            }                                                                      \
        } else {                                                                   \
            *status = k;                                                           \
        }                                                                          \
    }

static void by_level_one(int n)
{
    REAL t, *x = C[0];
    long *status = &left_over;
    int j, k, p, last = n - 9;
    if (n != 50) /* which only the test at run time can see */
        last = n - 1;
    BY_LEVEL_ONE(k) /* kernel */
}

static void misreads_its_search(int n)
{
    REAL t, *x = C[0];
    long *status = &left_over;
    int j, k, p, last = n - 1;
    BY_LEVEL_ONE(0) /* miss */
}

int main(void)
{
    RUN(right_looking);
    RUN(by_columns_from_one);
    RUN(row_by_row);
    RUN(doolittle);
    RUN(scales_rows);
    RUN(augmented);
    RUN(pivoted);
    RUN(prefers_last);
    RUN(exchanges_pointers);
    RUN(through_permutation);
    RUN(like_linpack);
    RUN_BRIEFLY(banded);
    RUN_BRIEFLY(skips_a_row);
    RUN_BRIEFLY(stops_short);
    RUN_BRIEFLY(signed_pivots);
    RUN_BRIEFLY(smallest_pivots);
    RUN_BRIEFLY(divides_last);
    RUN_BRIEFLY(sums_apart);
    RUN_BRIEFLY(drops_small_multipliers);
    RUN(calls_helpers);
    RUN(reuses_its_temporary);
    RUN(by_level_one);
    RUN_BRIEFLY(misreads_its_search);
    return 0;
}
