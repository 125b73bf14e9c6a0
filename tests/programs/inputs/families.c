/* Loops whose iterations share more than their results: sums, extremes, work arrays and ways out. A loop
   that is marked `runs` must run on the runtime, and one that is marked `stays` must not.
   Usage: PROGRAM [GRID_SIDE ROUNDS] */
#include <assert.h>
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NEW(type, count) ((type *)calloc((size_t)(count), sizeof(type)))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define KERNEL static __attribute__((noinline))

typedef struct {
    int n, *ptr, *col, *diag;
    double *val;
} Matrix;

static unsigned long state = 1, digest;
static int is_timed;

static double uniform(void)
{
    state = state * 6364136223846793005UL + 1442695040888963407UL;
    return (double)(state >> 11) / 9007199254740992.0;
}

static void fold(const void *data, size_t bytes)
{
    const unsigned char *byte = data;
    while (!is_timed && bytes--)
        digest = (digest ^ *byte++) * 1099511628211UL;
}

static void fold_reals(const double *values, int count)
{
    for (int i = 0; i < count && !is_timed; i++)
        fold(isnan(values[i]) ? &(double){7} : &values[i], sizeof(double));
}

static void show(const char *what)
{
    printf("%s %016lx %x\n", what, digest, fetestexcept(FE_ALL_EXCEPT));
    feclearexcept(FE_ALL_EXCEPT);
}

/* Nine points on a grid. */
static Matrix make_matrix(int side)
{
    int n = side * side, count = 0;
    Matrix a = {n, NEW(int, n + 1), NEW(int, 9 * n), NEW(int, n), NEW(double, 9 * n)};
    for (int i = 0; i < n; a.ptr[++i] = count) {
        for (int near = 0; near < 9; near++) {
            int row = i / side + near / 3 - 1, column = i % side + near % 3 - 1;
            if (row < 0 || row >= side || column < 0 || column >= side)
                continue;
            a.diag[i] = near == 4 ? count : a.diag[i];
            a.val[count] = (near == 4 ? 9 : -1) + uniform() / 4;
            a.col[count++] = row * side + column;
        }
    }
    return a;
}

KERNEL double sweep_with_change(const Matrix *a, const double *b, double *x)
{
    double total = 0;
    for (int i = 0; i < a->n; i++) { /* runs */
        double s = b[i], d = 1, old = x[i];
        for (int k = a->ptr[i]; k < a->ptr[i + 1]; k++)
            if (a->col[k] == i)
                d = a->val[k];
            else
                s -= a->val[k] * x[a->col[k]];
        x[i] = s / d;
        total += fabs(x[i] - old);
    }
    return total;
}

KERNEL double sweep_with_residual(const Matrix *a, double omega, const double *b, double *x)
{
    double squares = 0;
    for (int i = a->n - 1; i >= 0; i--) { /* runs */
        double r = b[i];
        for (int k = a->ptr[i]; k < a->ptr[i + 1]; k++)
            r -= a->val[k] * x[a->col[k]];
        x[i] += omega * r / a->val[a->diag[i]];
        squares += r * r;
    }
    return squares;
}

KERNEL double sweep_with_largest(const Matrix *a, const double *b, double *x, long *moved)
{
    double largest = 0;
    long count = 0;
    for (int i = 0; i < a->n; i++) { /* runs */
        double s = 0, step;
        for (int k = a->ptr[i]; k < a->ptr[i + 1]; k++)
            s += a->val[k] * x[a->col[k]];
        step = (b[i] - s) / a->val[a->diag[i]];
        x[i] += step;
        if (fabs(step) > largest)
            largest = fabs(step);
        if (step > 1e-3)
            count++;
    }
    *moved = count;
    return largest;
}

/* The sum so far decides the step. */
KERNEL double sweep_with_feedback(const Matrix *a, const double *b, double *x)
{
    double total = 1;
    for (int i = 0; i < a->n; i++) { /* stays */
        double r = b[i];
        for (int k = a->ptr[i]; k < a->ptr[i + 1]; k++)
            r -= a->val[k] * x[a->col[k]];
        x[i] += r / (9 + total);
        total += r * r;
    }
    return total;
}

KERNEL void lower_skipping(const Matrix *a, double *x)
{
    for (int j = 0; j < a->n; j++) { /* runs */
        if (x[j] != 0.0) {
            x[j] /= a->val[a->diag[j]];
            for (int k = a->diag[j] + 1; k < a->ptr[j + 1]; k++)
                x[a->col[k]] -= a->val[k] * x[j];
        }
    }
}

KERNEL void upper_skipping(int n, const int *ptr, const int *end, const int *row, const double *val,
                           const double *pivot, double *x)
{
    for (int j = n; j-- > 0;) { /* runs */
        double t = x[j] *= pivot[j];
        if (t == 0)
            continue;
        for (int k = ptr[j]; k < end[j]; k++)
            x[row[k]] -= t * val[k];
    }
}

/* Small unknowns are not zeros. */
KERNEL void lower_dropping(const Matrix *a, double *x)
{
    for (int j = 0; j < a->n; j++) /* stays */
        if (fabs(x[j]) > 0.3)
            for (int k = a->diag[j] + 1; k < a->ptr[j + 1]; k++)
                x[a->col[k]] -= a->val[k] * x[j] / 16;
}

/* Taking a column would make its unknown something else than zero. */
KERNEL void lower_shifting(const Matrix *a, const double *shift, double *x)
{
    for (int j = 0; j < a->n; j++) /* stays */
        if (x[j] != 0) {
            x[j] = (x[j] + shift[j]) / a->val[a->diag[j]];
            for (int k = a->diag[j] + 1; k < a->ptr[j + 1]; k++)
                x[a->col[k]] -= a->val[k] * x[j];
        }
}

KERNEL void ilu_by_positions(const Matrix *a, double *lu, int *position)
{
    const int *ptr = a->ptr, *col = a->col, *diag = a->diag;
    int i, k, q, at;
    for (i = 0; i < a->n; i++) { /* runs */
        for (k = ptr[i]; k < ptr[i + 1]; k++)
            position[col[k]] = k + 1;
        for (k = ptr[i]; col[k] < i; k++) {
            double factor = lu[k] *= lu[diag[col[k]]];
            for (q = diag[col[k]] + 1; q < ptr[col[k] + 1]; q++)
                if ((at = position[col[q]]) != 0)
                    lu[at - 1] -= factor * lu[q];
        }
        lu[k] = 1 / (lu[k] == 0 ? 1e-8 : lu[k]);
        for (k = ptr[i]; k < ptr[i + 1]; k++)
            position[col[k]] = 0;
    }
}

KERNEL void ilu_by_merging(const Matrix *a, double *lu)
{
    for (int i = 1; i < a->n; i++) /* runs */
        for (int k = a->ptr[i]; k < a->diag[i]; k++) {
            int j = a->col[k], p = k + 1, q = a->diag[j] + 1;
            lu[k] /= lu[a->diag[j]];
            while (p < a->ptr[i + 1] && q < a->ptr[j + 1]) {
                if (a->col[p] == a->col[q])
                    lu[p++] -= lu[k] * lu[q++];
                else if (a->col[p] < a->col[q])
                    p++;
                else
                    q++;
            }
        }
}

KERNEL void ilu_in_dense_row(const Matrix *a, double *lu, double *row, char *is_in_row)
{
    for (int i = 0; i < a->n; i++) { /* runs */
        for (int k = a->ptr[i]; k < a->ptr[i + 1]; k++) {
            row[a->col[k]] = a->val[k];
            is_in_row[a->col[k]] = 1;
        }
        for (int k = a->ptr[i]; k < a->diag[i]; k++) {
            int j = a->col[k];
            row[j] /= lu[a->diag[j]];
            for (int q = a->diag[j] + 1; q < a->ptr[j + 1]; q++)
                if (is_in_row[a->col[q]])
                    row[a->col[q]] -= row[j] * lu[q];
        }
        for (int k = a->ptr[i]; k < a->ptr[i + 1]; k++) {
            lu[k] = row[a->col[k]];
            is_in_row[a->col[k]] = 0;
        }
    }
}

KERNEL void cholesky_by_rows(const Matrix *a, double *l, long *place)
{
    for (int i = 0; i < a->n; i++) { /* runs */
        double rest = a->val[a->diag[i]];
        for (int k = a->ptr[i]; k < a->diag[i]; k++) {
            int j = a->col[k];
            double s = a->val[k];
            for (int q = a->ptr[j]; q < a->diag[j]; q++)
                if (place[a->col[q]] >= a->ptr[i])
                    s -= l[q] * l[place[a->col[q]]];
            l[k] = s / l[a->diag[j]];
            rest -= l[k] * l[k];
            place[j] = k;
        }
        l[a->diag[i]] = sqrt(rest);
    }
}

/* What is kept depends on its size. */
KERNEL void ilu_dropping(const Matrix *a, double *lu, int *position)
{
    for (int i = 0; i < a->n; i++) { /* stays */
        for (int k = a->ptr[i]; k < a->ptr[i + 1]; k++)
            if (fabs(lu[k]) > 0.8)
                position[a->col[k]] = k + 1;
        for (int k = a->ptr[i]; k < a->diag[i]; k++)
            for (int q = a->diag[a->col[k]] + 1; q < a->ptr[a->col[k] + 1]; q++)
                if (position[a->col[q]])
                    lu[position[a->col[q]] - 1] -= lu[k] * lu[q] / 9;
        for (int k = a->ptr[i]; k < a->ptr[i + 1]; k++)
            position[a->col[k]] = 0;
    }
}

KERNEL int count_product(const Matrix *a, int *lengths, int *mark)
{
    int total = 0;
    for (int i = 0; i < a->n; i++) { /* runs */
        int length = 0;
        for (int k = a->ptr[i]; k < a->ptr[i + 1]; k++)
            for (int q = a->ptr[a->col[k]]; q < a->ptr[a->col[k] + 1]; q++)
                if (mark[a->col[q]] != i) {
                    mark[a->col[q]] = i;
                    length++;
                }
        lengths[i] = length;
        total += length;
    }
    return total;
}

KERNEL int multiply_by_positions(const Matrix *a, Matrix *c, int *position)
{
    int count = 0;
    for (int i = 0; i < a->n; i++) { /* runs */
        int start = c->ptr[i] = count;
        for (int k = a->ptr[i]; k < a->ptr[i + 1]; k++)
            for (int q = a->ptr[a->col[k]]; q < a->ptr[a->col[k] + 1]; q++) {
                int j = a->col[q];
                if (position[j] < start) {
                    c->col[position[j] = count++] = j;
                    c->val[position[j]] = 0;
                }
                c->val[position[j]] += a->val[k] * a->val[q];
            }
    }
    return c->ptr[a->n] = count;
}

KERNEL void multiply_and_clear(const Matrix *a, const Matrix *c, double *row)
{
    for (int i = 0; i < a->n; i++) { /* runs */
        for (int k = a->ptr[i]; k < a->ptr[i + 1]; k++)
            for (int q = a->ptr[a->col[k]]; q < a->ptr[a->col[k] + 1]; q++)
                row[a->col[q]] += a->val[k] * a->val[q];
        for (int k = c->ptr[i]; k < c->ptr[i + 1]; k++) {
            c->val[k] = row[c->col[k]];
            row[c->col[k]] = 0.0;
        }
    }
}

KERNEL void clear_and_multiply(const Matrix *a, const Matrix *c, float *row)
{
    for (int i = 0; i < a->n; i++) { /* runs */
        for (int k = c->ptr[i]; k < c->ptr[i + 1]; k++)
            row[c->col[k]] = 0.0f;
        for (int k = a->ptr[i]; k < a->ptr[i + 1]; k++)
            for (int q = a->ptr[a->col[k]]; q < a->ptr[a->col[k] + 1]; q++)
                row[a->col[q]] += (float)(a->val[k] * a->val[q]);
        for (int k = c->ptr[i]; k < c->ptr[i + 1]; k++)
            c->val[k] = row[c->col[k]];
    }
}

/* It gathers fewer columns than it fills, and so leaves some for later rows. */
KERNEL void multiply_and_leak(const Matrix *a, double *val, double *row)
{
    for (int i = 0; i < a->n; i++) { /* stays */
        for (int k = a->ptr[i]; k < a->ptr[i + 1]; k++)
            for (int q = a->ptr[a->col[k]]; q < a->ptr[a->col[k] + 1]; q++)
                row[a->col[q]] += a->val[k] * a->val[q];
        for (int k = a->ptr[i]; k < a->ptr[i + 1]; k++) {
            val[k] = row[a->col[k]];
            row[a->col[k]] = 0;
        }
    }
}

KERNEL void transpose(const Matrix *a, int *next, int *row, double *val)
{
    for (int i = 0; i < a->n; i++) /* runs */
        for (int k = a->ptr[i]; k < a->ptr[i + 1]; k++) {
            int to = next[a->col[k]]++;
            row[to] = i;
            val[to] = a->val[k];
        }
}

KERNEL void place_backwards(int count, const int *bucket, const double *from, int *end, double *to)
{
    for (int k = count - 1; k >= 0; k--) /* runs */
        to[--end[bucket[k] + 1]] = from[k];
}

KERNEL double update_with_norm(int n, const double *step, double *x, double norm)
{
    for (int i = 0; i < n; i++) { /* runs */
        x[i] += step[i];
        norm = fmax(norm, fabs(step[i]));
    }
    return norm;
}

KERNEL double update_with_peak(int n, const double *step, double *x, double peak)
{
    for (int i = 0; i < n; i++) { /* runs */
        x[i] -= step[i];
        peak = MAX(peak, step[i]);
    }
    return peak;
}

/* Its keys may be zeros of either sign. */
KERNEL double update_with_fmax(int n, const double *step, double *x, double peak)
{
    for (int i = 0; i < n; i++) { /* stays */
        x[i] -= step[i];
        peak = fmax(peak, step[i]);
    }
    return peak;
}

KERNEL float largest_float(int n, const float *x)
{
    float largest = 0;
    for (int i = 0; i < n; i++) /* runs */
        if (fabs(x[i]) > largest)
            largest = fabs(x[i]);
    return largest;
}

typedef struct {
    int n, *ptr, *col;
    double *val, *x, *y;
} Product;

KERNEL void multiply_in_struct(const Product *p)
{
    for (int i = 0; i < p->n; i++) /* runs */
        for (int k = p->ptr[i]; k < p->ptr[i + 1]; k++) {
            assert(p->col[k] >= 0 && p->col[k] < p->n);
            p->y[i] += p->val[k] * p->x[p->col[k]];
        }
}

KERNEL int solve_or_fail(const Matrix *a, double *const *x)
{
    for (int i = 0; i < a->n; i++) { /* runs */
        if (a->val[a->diag[i]] == 0)
            return i + 1;
        double s = (*x)[i];
        for (int k = a->ptr[i]; k < a->diag[i]; k++)
            s -= a->val[k] * (*x)[a->col[k]];
        (*x)[i] = s / a->val[a->diag[i]];
    }
    return 0;
}

/* Only its own results show whether it ends early. */
KERNEL void solve_or_exit(const Matrix *a, double *x)
{
    for (int i = 0; i < a->n; i++) { /* stays */
        for (int k = a->ptr[i]; k < a->diag[i]; k++)
            x[i] -= a->val[k] * x[a->col[k]] / 9;
        if (x[i] > 1e100)
            exit(3);
    }
}

KERNEL void assemble(int count, int (*nodes)[3], const double *u, const Matrix *a, double *val)
{
    for (int e = 0; e < count; e++) { /* runs */
        double element[3][3];
        int node[3] = {nodes[e][0], nodes[e][1], nodes[e][2]};
        for (int r = 0; r < 3; r++)
            for (int c = 0; c < 3; c++)
                element[r][c] = exp(u[node[r]] * u[node[c]]);
        for (int r = 0; r < 3; r++)
            for (int c = 0; c < 3; c++) {
                int k = a->ptr[node[r]];
                while (a->col[k] != node[c])
                    k++;
                val[k] += element[r][c];
            }
    }
}

KERNEL void spread(int count, int (*nodes)[3], const double *u, double *f)
{
    double share[3];
    int e, r;
    for (e = 0; e < count; e++) { /* runs */
        for (r = 0; r < 3; r++)
            share[r] = sin(u[nodes[e][r]]);
        for (r = 0; r < 3; r++)
            f[nodes[e][r]] += share[(r + 1) % 3] - share[r];
    }
}

/* The array lasts from one element to the next. */
KERNEL void spread_with_memory(int count, int (*nodes)[3], const double *u, double *f)
{
    int e = 0;
    for (double share[3]; e < count; e++) { /* stays */
        for (int r = 0; r < 3; r++)
            share[r] = u[nodes[e][r]] + (e ? share[r] / 2 : 0);
        for (int r = 0; r < 3; r++)
            f[nodes[e][r]] += share[r];
    }
}

static void sweeps(const Matrix *a, int rounds, const double *b, double *x)
{
    long moved;
    for (int round = 0; round < rounds; round++) {
        double results[] = {sweep_with_change(a, b, x), 0, 0, 0};
        results[1] = sweep_with_residual(a, 1.2, b, x);
        results[2] = sweep_with_largest(a, b, x, &moved);
        results[3] = is_timed ? 0 : sweep_with_feedback(a, b, x);
        fold_reals(results, 4);
        fold(&moved, sizeof moved);
        fold_reals(x, a->n);
        x[round] = round == 4 && !is_timed ? INFINITY : 1;
    }
    show("sweeps");
}

/* From round to round: no zeros, some, a negative one, a negative pivot, an infinite entry, and all zeros. */
static void solves(const Matrix *a, int rounds, const double *b, double *x)
{
    double *pivot = NEW(double, a->n), kept = a->val[a->diag[0] + 1];
    for (int i = 0; i < a->n; i++)
        pivot[i] = 1 / a->val[a->diag[i]];
    for (int round = 0; round < rounds; round++) {
        int odd = is_timed ? 0 : round % 7;
        if (!is_timed) {
            a->val[a->diag[0]] = odd == 4 ? -9 : 9;
            a->val[a->diag[0] + 1] = odd == 5 ? INFINITY : kept;
        }
        for (int which = 0; which < (is_timed ? 2 : 4); which++) {
            memcpy(x, b, (size_t)a->n * sizeof *x);
            memset(which == 1 ? x + a->n - 5 : x, 0, odd > 1 ? 5 * sizeof *x : 0);
            memset(x, 0, odd == 6 ? (size_t)a->n * sizeof *x : 0);
            x[which == 1 ? a->n - 2 : 1] *= odd == 3 ? -1 : 1;
            if (which == 0)
                lower_skipping(a, x);
            else if (which == 1)
                upper_skipping(a->n, a->ptr, a->diag, a->col, a->val, pivot, x);
            else if (which == 2)
                lower_dropping(a, x);
            else
                lower_shifting(a, b, x);
            fold_reals(x, a->n);
        }
        if (!is_timed)
            show("solves");
    }
    a->val[a->diag[0]] = 9;
    a->val[a->diag[0] + 1] = kept;

    /* The last column is never taken, and leads nowhere. */
    int *end = memcpy(NEW(int, a->n), a->diag, (size_t)a->n * sizeof *end);
    end[a->n - 1] = 2000000000;
    for (int round = 0; round < 6 && !is_timed; round++) {
        memcpy(x, b, (size_t)a->n * sizeof *x);
        x[a->n - 1] = 0;
        upper_skipping(a->n, a->ptr, end, a->col, a->val, pivot, x);
        fold_reals(x, a->n);
    }
    show("solves");
}

/* In some rounds a work array does not start as it did before. */
static void factorisations(const Matrix *a, int rounds)
{
    int n = a->n, count = a->ptr[n], *position = NEW(int, n);
    long *place = NEW(long, n);
    char *flags = NEW(char, n);
    double *lu = NEW(double, count), *row = NEW(double, n);
    for (int round = 0; round < rounds; round++) {
        int is_odd = round % 4 == 2 && !is_timed;
        a->val[round] += 0.01;
        for (int which = 0; which < (is_timed ? 4 : 5); which++) {
            memcpy(lu, a->val, (size_t)count * sizeof *lu);
            memset(place, -1, (size_t)n * sizeof *place);
            position[n - 1] = flags[n - 1] = (char)is_odd;
            if (which == 0)
                ilu_by_positions(a, lu, position);
            else if (which == 1)
                ilu_by_merging(a, lu);
            else if (which == 2)
                ilu_in_dense_row(a, lu, row, flags);
            else if (which == 3)
                cholesky_by_rows(a, lu, place);
            else
                ilu_dropping(a, lu, position);
            fold_reals(lu, count);
            fold_reals(row, n);
            fold(position, (size_t)n * sizeof *position);
            fold(place, (size_t)n * sizeof *place);
            fold(flags, (size_t)n);
        }
    }
    show("factorisations");
}

static void products(const Matrix *a, int rounds)
{
    int n = a->n, *marks = NEW(int, n), *lengths = NEW(int, n);
    size_t bytes = (size_t)n * sizeof(int);
    Matrix c = {n, NEW(int, n + 1), NEW(int, 25 * n), NULL, NEW(double, 25 * n)},
           d = {n, NEW(int, n + 1), NEW(int, 25 * n), NULL, c.val};
    double *row = NEW(double, n), *leaky = NEW(double, n);
    float *short_row = NEW(float, n);
    multiply_by_positions(a, &d, memset(marks, -1, bytes));
    for (int round = 0; round < rounds; round++) {
        int total = count_product(a, lengths, memset(marks, -1, bytes));
        fold(lengths, bytes);
        fold(marks, bytes);
        a->val[round] += 0.01;
        total -= multiply_by_positions(a, &c, memset(marks, -1, bytes));
        fold(&total, sizeof total);
        fold(marks, bytes);
        fold(c.ptr, bytes);
        fold(c.col, 25 * bytes);
        fold_reals(c.val, 25 * n);
        row[n / 2] = round % 4 == 2 && !is_timed ? 1 : 0;
        multiply_and_clear(a, &d, row);
        fold_reals(c.val, 25 * n);
        fold_reals(row, n);
        clear_and_multiply(a, &d, short_row);
        fold_reals(c.val, 25 * n);
        fold(short_row, (size_t)n * sizeof *short_row);
        multiply_and_leak(a, c.val, memset(leaky, 0, (size_t)n * sizeof *leaky));
        fold_reals(c.val, 25 * n);
        fold_reals(leaky, n);
    }
    show("products");
}

/* In some rounds two buckets overlap, or the cursors lie in the result. */
static void placements(const Matrix *a, int rounds)
{
    int n = a->n, count = a->ptr[n], *row = NEW(int, count + n + 1), *own = NEW(int, n + 1);
    double *val = NEW(double, count);
    for (int round = 0; round < rounds; round++) {
        int odd = is_timed ? 0 : round % 5, *next = odd == 3 ? row + count - 1 : own;
        memcpy(next, a->ptr, (size_t)(n + 1) * sizeof *next);
        next[n / 2] = odd == 2 ? 0 : next[n / 2];
        a->val[round] += 0.01;
        transpose(a, next, row, val);
        fold(row, (size_t)count * sizeof *row);
        fold(next, (size_t)n * sizeof *next);
        fold_reals(val, count);
        memcpy(next, a->ptr, (size_t)(n + 1) * sizeof *next);
        place_backwards(count, a->col, a->val, next, val);
        fold(next, (size_t)n * sizeof *next);
        fold_reals(val, count);
    }
    show("placements");
}

/* From round to round: a NaN, zeros that tie, and starts that no key beats. */
static void extremes(int n, int rounds, const double *b, double *x)
{
    double *step = NEW(double, n);
    float *floats = NEW(float, n);
    for (int round = 0; round < rounds; round++) {
        int odd = is_timed ? 0 : round % 8;
        for (int i = 0; i < n; i++)
            floats[i] = (float)(step[i] = odd == 2 || odd == 3 ? b[i] * 0 : b[i]);
        step[odd == 4 ? n - 1 : n - 9] = odd == 1 || odd == 4 ? NAN : step[0];
        double start = odd == 3 ? -0.0 : odd == 5 ? NAN : odd == 6 ? 9 : 0, results[4];
        results[0] = update_with_norm(n, step, x, start);
        results[1] = update_with_peak(n, step, x, start);
        results[2] = update_with_fmax(n, b, x, start);
        results[3] = largest_float(n, floats);
        fold_reals(results, 4);
        fold_reals(x, n);
        memset(x, 0, (size_t)n * sizeof *x);
    }
    show("extremes");
}

/* In some rounds a pivot is zero. If it is the first, there need be no vector. */
static void exits(const Matrix *a, int rounds, double *b, double *x)
{
    Product product = {a->n, a->ptr, a->col, a->val, b, x};
    for (int round = 0; round < rounds; round++) {
        int odd = is_timed ? 0 : round % 6;
        double *pivot = &a->val[a->diag[odd == 2 ? 0 : a->n / 2]], kept = *pivot;
        multiply_in_struct(&product);
        if (odd == 2 || odd == 4)
            *pivot = 0;
        int failure = solve_or_fail(a, odd == 2 ? NULL : &x);
        if (failure)
            *pivot = kept;
        solve_or_exit(a, x);
        fold(&failure, sizeof failure);
        fold_reals(x, a->n);
    }
    show("exits");
}

static void elements(const Matrix *a, int side, int rounds, const double *b, double *x)
{
    int count = 0, (*nodes)[3] = calloc((size_t)a->n, sizeof *nodes);
    double *val = NEW(double, a->ptr[a->n]);
    for (int i = 0; i + side < a->n; i++)
        if ((i + 1) % side)
            memcpy(nodes[count++], (int[]){i, i + 1, i + side}, sizeof *nodes);
    for (int round = 0; round < rounds; round++) {
        assemble(count, nodes, b, a, val);
        spread(count, nodes, b, x);
        spread_with_memory(count, nodes, b, x);
        fold_reals(val, a->ptr[a->n]);
        fold_reals(x, a->n);
    }
    show("elements");
}

int main(int argc, char **argv)
{
    is_timed = argc == 3;
    int side = is_timed ? atoi(argv[1]) : 41, rounds = is_timed ? atoi(argv[2]) : 16;
    Matrix a = make_matrix(side);
    double *b = NEW(double, a.n), *x = NEW(double, a.n);
    for (int i = 0; i < a.n; i++)
        b[i] = uniform() - 0.4;
    sweeps(&a, rounds, b, x);
    solves(&a, rounds, b, x);
    factorisations(&a, rounds);
    products(&a, rounds);
    placements(&a, rounds);
    extremes(a.n, rounds, b, x);
    exits(&a, rounds, b, x);
    elements(&a, side, rounds, b, x);
    return 0;
}
