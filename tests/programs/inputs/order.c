/* Loops whose statements a packed solve or a sieve would put out of order. */
#include <errno.h>
#include <math.h>
#include <stdio.h>

enum { N = 3000 };

static int first[N + 1], column[2 * N];
static double value[2 * N], x[N], y[N], w[N];

#define LOOP static __attribute__((noinline)) double

LOOP add_right_side_last(int n, double *out, const double *right)
{
    for (int i = 0; i < n; i++) {
        out[i] = 0;
        for (int k = first[i]; k < first[i + 1]; k++)
            out[i] -= value[k] * out[column[k]];
        out[i] = (out[i] + right[i]) / 3;
    }
    return 0;
}

LOOP correct_after_store(int n, double *out, const double *correction, double alpha)
{
    for (int i = 0; i < n; i++) {
        double sum = w[i];
        for (int k = first[i]; k < first[i + 1]; k++)
            sum -= value[k] * out[column[k]];
        out[i] = sum;
        out[i] += alpha * correction[i];
    }
    return 0;
}

LOOP scatter_before_scaling(int n)
{
    for (int j = n - 1; j >= 0; j--) {
        double unscaled = x[j];
        x[j] = unscaled / 3;
        for (int k = first[j]; k < first[j + 1]; k++)
            x[column[k]] -= value[k] * unscaled;
    }
    return 0;
}

LOOP add_differences(int n)
{
    for (int i = 0; i < n; i++) {
        double old = x[i], sum = 0;
        x[i] = w[i];
        for (int k = first[i]; k < first[i + 1]; k++) {
            sum += value[k] * x[column[k]];
            sum -= value[k] * old;
        }
        x[i] += sum;
    }
    return 0;
}

LOOP add_before_exit(int n)
{
    double energy = 0;
    for (int k = 0;; k++) {
        energy += value[k];
        if (k >= n)
            break;
        double d = w[k] - w[column[k]], r = d * d;
        if (r < 0.1) {
            double u = 1 / (r + 1), force = u * u * u * (u - 0.5) * d;
            y[k] += force;
            y[column[k]] -= force;
            energy += force * d;
        }
    }
    return energy;
}

LOOP drop_a_root(int n)
{
    errno = 0;
    for (int i = 0; i < n; i++) {
        double unused = sqrt(w[i] - 0.5);
        for (int k = first[i]; k < first[i + 1]; k++)
            y[column[k]] += value[k] * x[i];
    }
    return errno;
}

static void show(double result)
{
    printf("%a ", result);
    for (volatile int i = 0; i < N; i++)
        result = result * 0.999 + x[i] + 3 * y[i];
    printf("%a\n", result);
}

int main(void)
{
    for (volatile int i = 0; i < 2 * N; i++) {
        first[i / 2 + 1] = i + 1;
        column[i] = i < 2 ? 0 : i * 7919 % (i / 2);
        value[i] = 1.0 / (i % 89 + 7);
        x[i / 2] = y[i / 2] = w[i / 2] = i % 97 / 97.0;
    }
    first[0] = first[1];
    for (int call = 0; call < 6; call++) {
        show(add_right_side_last(N, x, call % 2 ? x : y));
        show(correct_after_store(N, x, call % 2 ? x : y, 0.3));
        show(scatter_before_scaling(N));
        show(add_differences(N));
        show(add_before_exit(N));
        show(drop_a_root(N));
    }
    return 0;
}
