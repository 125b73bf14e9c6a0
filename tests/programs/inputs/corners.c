/* Loops that never touch some of what they name, and searches and scatters whose work is cut into many
   pieces. The marks are those of families.c. */
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#define KERNEL static __attribute__((noinline))

enum { N = 9001, WIDTH = 3, ROUNDS = 12 };

static int ptr[N + 1], col[WIDTH * N], ix[N], fixed[N];
static double val[WIDTH * N], out[WIDTH * N], x[N], y[N], row[N];

static void show(const char *what, double result)
{
    int error = errno;
    unsigned long digest = 0;
    for (volatile int i = 0; i < N; i++) {
        unsigned long bits;
        memcpy(&bits, &y[i], sizeof bits);
        digest = digest * 1099511628211UL + (isnan(y[i]) ? 7 : bits);
    }
    printf("%s: %a %lx %d\n", what, isnan(result) ? 7 : result, digest, error);
    errno = 0;
}

KERNEL long last_largest(const double *first, const double *end)
{
    const double *at = first;
    double best = -1;
    for (const double *p = first; p < end; p++) /* runs */
        if (*p >= best) {
            best = *p;
            at = p;
        }
    return at - first;
}

KERNEL int least_downwards(int n, const double *key)
{
    int at = -1;
    double best = 9;
    for (int i = n - 1; i >= 0; i--) /* runs */
        if (key[i] < best) {
            best = key[i];
            at = i;
        }
    return at;
}

KERNEL int largest_or_nan(int n, const double *key)
{
    int at = -1;
    double best = -1;
    for (int i = 0; i < n; i++) /* runs */
        if (!(key[i] <= best)) {
            best = key[i];
            at = i;
        }
    return at;
}

KERNEL int name_of_largest(int n, const double *key, const int *name)
{
    int found = -1;
    double best = 0;
    for (int i = 0; i < n; i++) /* runs */
        if (key[i] > best) {
            best = key[i];
            found = name[i];
        }
    return found;
}

KERNEL double logarithm_at_largest(int n, const double *key, const double *other)
{
    double best = 0, found = 0;
    for (int i = 0; i < n; i++) /* stays */
        if (key[i] > best) {
            best = key[i];
            found = log(other[i]);
        }
    return found;
}

/* The keys tie often. From round to round a few extremes, and a NaN, move through the batches. */
static void searches(int round)
{
    for (volatile int i = 0; i < N; i++)
        x[i] = 1 + i * 7 % 5;
    int odd = round * 811 % N;
    x[odd] = x[N - 1 - odd / 2] = round % 4 ? 8 : 1;
    x[(odd + 127) % N] = x[odd / 3 + 128] = round % 4 ? 0 : 1;
    x[round == 5 ? N - 1 : odd + 1] = round % 3 == 2 ? NAN : 2;
    show("pointer", (double)last_largest(x + round, x + N));
    show("descending", least_downwards(N - round, x));
    show("negated", largest_or_nan(N, x));
    show("name", name_of_largest(N, x, col));
    x[0] = 0.5;
    show("errno", logarithm_at_largest(N, x, val + 1));
    x[0] = -1;
    for (volatile int i = 1; i < N; i++)
        x[i] = -x[i];
    show("no winner", name_of_largest(N, x, NULL));
}

/* Only the first key wins, and the names end there. */
static void search_with_one_name(const int *name)
{
    for (volatile int i = 0; i < N; i++)
        x[i] = i ? 1 : 2;
    show("one name", name_of_largest(N, x, name));
}

/* The first owner has the last rows. */
KERNEL double scatter_with_sums(int n, const double *from, double *to, long *count)
{
    double total = 0, largest = 0;
    long columns = 0;
    for (int i = 0; i < n; i++) /* runs */
        for (int k = ptr[i]; k < ptr[i + 1]; k++) {
            double term = val[k] * from[i];
            to[N - 1 - col[k]] += term;
            total += term;
            columns += col[k];
            if (term > largest)
                largest = term;
        }
    *count = columns;
    return total + largest;
}

KERNEL void scatter(int n, const int *place, const double *from, double *to)
{
    for (int i = 0; i < n; i++) /* runs */
        to[place[i]] = to[place[i]] / 3 + exp(sin(from[i]));
}

KERNEL int solve_unless_large(int n, const double *scale, double *v)
{
    for (int i = 0; i < n; i++) { /* stays */
        if (sqrt(scale[i]) > 5)
            return i;
        double s = v[i];
        for (int k = ptr[i] + 1; k < ptr[i + 1]; k++)
            s -= val[k] * v[N - 1 - col[k]];
        v[i] = s / 9;
    }
    return -1;
}

KERNEL void solve_skipping(int n, const double *pivot, double *v)
{
    for (int j = 0; j < n; j++) /* runs */
        if (v[j] != 0) {
            v[j] /= *pivot;
            for (int k = ptr[j] + 1; k < ptr[j + 1]; k++)
                v[col[k]] -= val[k] * v[j];
        }
}

KERNEL double multiply_with_peak(int n, double *work, double *result)
{
    double peak = 0;
    for (int i = 0; i < n; i++) { /* runs */
        for (int k = ptr[i]; k < ptr[i + 1]; k++)
            work[col[k]] = 0;
        for (int k = ptr[i]; k < ptr[i + 1]; k++)
            for (int q = ptr[col[k]]; q < ptr[col[k]] + 1; q++)
                work[col[q]] += val[k] * val[q];
        for (int k = ptr[i]; k < ptr[i + 1]; k++)
            result[k] = work[col[k]];
        peak = peak > work[i] ? peak : work[i];
    }
    return peak;
}

KERNEL void multiply_keeping_largest(int n, double *work, double *largest)
{
    for (int i = 0; i < n; i++) { /* runs */
        for (int k = ptr[i]; k < ptr[i + 1]; k++)
            work[col[k]] = 0;
        for (int k = ptr[i]; k < ptr[i + 1]; k++)
            for (int q = ptr[col[k]]; q < ptr[col[k]] + 1; q++)
                work[col[q]] += val[k] * val[q];
        for (int k = ptr[i]; k < ptr[i + 1]; k++)
            if (work[col[k]] > largest[col[k]])
                largest[col[k]] = work[col[k]];
    }
}

/* What decides the divisor decides no address. */
KERNEL void relax_with_fixed_rows(int n, const int *is_fixed, const double *from, double *to)
{
    for (int i = 0; i < n; i++) { /* runs */
        double s = 0, d = 1;
        for (int k = ptr[i]; k < ptr[i + 1]; k++) {
            if (col[k] == i)
                d = val[k];
            else
                s += val[k] * from[col[k]];
            if (is_fixed[i])
                d = 1e30;
        }
        to[i] = s / d;
    }
}

/* The diagonal, a near column and a far one. */
static void make_matrix(void)
{
    for (volatile int i = 0, count = 0; i < N; ptr[++i] = count) {
        int columns[WIDTH] = {i, i + 40, i + (i % 997 ? 150 : N / 2)};
        for (volatile int k = 0; k < WIDTH && columns[k] < N; k++) {
            val[count] = (count % 2 ? -1.0 : 1.0) / (count % 89 + 3);
            col[count++] = columns[k];
        }
        ix[i] = i / 2 + i % 3 * 50;
    }
}

static void fill_vectors(int round)
{
    for (volatile int i = 0; i < N; i++)
        x[i] = y[i] = 1.0 / (i % 101 + round + 1);
}

int main(void)
{
    int *end = (int *)((char *)mmap(NULL, 1 << 20, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + 4096);
    mprotect((char *)end - 4096, 4096, PROT_READ);
    make_matrix();
    for (int round = 0; round < ROUNDS; round++) {
        searches(round);
        search_with_one_name(end - 1);
        long count;
        fill_vectors(round);
        show("owners", scatter_with_sums(N, x, y, &count));
        scatter(N - round, ix, x, y); /* each length is raced anew */
        show("race", (double)count);
        show("check", solve_unless_large(N, val, y));
        fill_vectors(round);
        solve_skipping(N, &(double){9}, y);
        show("workspace", multiply_with_peak(N, row, out));
        multiply_keeping_largest(N, row, y);
        show("owned workspace", out[round]);
        fixed[round] = round % 4 == 3;
        relax_with_fixed_rows(N, fixed, x, y);
        show("row constant", 0);
    }
    memset(y, 0, sizeof y);
    solve_skipping(N, NULL, y);
    show("no pivot", 0);
    return 0;
}
