/* Loops whose schedule could be kept, or made, on wrong grounds. */
#include <stdio.h>

enum { N = 3000 };

static int ix[N], jx[N], first[N + 1], work[N + 2];
static double x[2 * N], y[2 * N], z[2 * N];

#define LOOP static __attribute__((noinline)) double

LOOP last_that_passes(int n, const double *w)
{
    double last = 0;
    for (int i = 0; i < n; i++) {
        if (w[i] > 0) {
            last = w[i];
            y[ix[i]] += last;
        }
    }
    return last;
}

LOOP test_kept_in_a_real(int n, const double *w)
{
    for (int i = 0; i < n; i++) {
        double passed = 0;
        if (w[i] > 0)
            passed = 1;
        if (passed < 1)
            y[jx[i]] = y[jx[i]] * 0.5 + w[i];
        y[ix[i]] += 1;
    }
    return 0;
}

LOOP guarded_regular_store(int n, const double *w)
{
    for (int i = 0; i < n; i++) {
        if (w[i] > 0)
            z[i] += w[ix[i]];
        y[jx[i]] += w[i];
    }
    return 0;
}

LOOP guarded_division(int n, const double *w, int period)
{
    for (int i = 0; i < n; i++) {
        y[ix[i]] += 1;
        if (w[i] > 1e9)
            z[i % period] += 1;
    }
    return 0;
}

LOOP absent_output(int n, double *out)
{
    for (int i = 0; i < n; i++) {
        y[i] = x[ix[i]];
        if (out)
            out[i] = x[i];
    }
    return 0;
}

LOOP fixed_element(int n, double *out)
{
    int i;
    double *p;
    for (i = 0, p = out + 1; i < n; i++)
        *p += x[ix[i]];
    return 0;
}

LOOP consume(int n, const double *in, double *cleared)
{
    for (int i = 0; i < n; i++) {
        y[jx[i]] += in[i];
        cleared[i] = 0;
    }
    return 0;
}

LOOP interleaved(long n, const double *in, double *out)
{
    for (long i = 0; i < n; i++) {
        out[2 * i] = in[2 * i] - in[2 * i + 1];
        out[2 * i + 1] = in[2 * i] * x[2 * i + 1];
    }
    return 0;
}

LOOP wrapping_sum(int n)
{
    unsigned total = 0;
    for (int i = 0; i < n; i++)
        total -= (unsigned)jx[ix[i]] * 2654435761U;
    return total;
}

LOOP follow_chain(int n, int *out, const int *in)
{
    for (int i = 0; i < n; i++)
        out[i] = jx[ix[in[i]]];
    return out[n - 1];
}

LOOP make_own_rows(int n, const int *starts, int *later)
{
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int k = starts[i]; k < starts[i + 1]; k++)
            sum += z[k] * x[jx[k]];
        y[i] = sum;
        later[i] = i + 1;
    }
    return 0;
}

LOOP consume_scale(int n, const int *scale, int *cleared)
{
    for (int i = 0; i < n; i++) {
        int factor = scale[i];
        double sum = 0;
        cleared[i] = 0;
        for (int k = first[i]; k < first[i + 1]; k++)
            sum += z[k] * x[jx[k]];
        y[i] = sum * factor;
    }
    return 0;
}

LOOP divide_by_winner(int n)
{
    double best = -10;
    int share = 0;
    for (int i = 0; i < n; i++) {
        if (x[i] > best) {
            best = x[i];
            share = 1000 / (i < 5);
        }
    }
    return share;
}

/* All but the first two elements are no indices yet. */
static int *fresh_work(void)
{
    for (volatile int i = 0; i < N + 2; i++)
        work[i] = i < 2 ? 0 : 2000000000;
    return work;
}

static void show(double result)
{
    for (volatile int i = 0; i < 2 * N; i++)
        result = result * 0.999 + y[i] + 3 * z[i];
    printf("%a\n", result);
}

int main(void)
{
    for (int call = 0; call < 4; call++) {
        for (volatile int i = 0; i < 2 * N; i++) {
            if (call == 0 && i < N) {
                ix[i] = first[i + 1] = i;
                jx[i] = i * 37 % 1001;
            }
            x[i] = z[i] = (call > 1 && (i > N / 2 || i % 2) ? -1.0 : 1.0) / (i + 3);
        }
        show(last_that_passes(N, x));
        show(test_kept_in_a_real(N, x));
        show(guarded_regular_store(N - call / 2, x));
        show(guarded_division(N, x, call / 4));
        show(absent_output(N, call ? z : NULL));
        show(fixed_element(N, y));
        show(consume(N, z, z));
        show(interleaved(N, y, y));
        show(wrapping_sum(N));
        show(follow_chain(N, fresh_work() + 1, work));
        show(make_own_rows(N, fresh_work(), work + 2));
        show(consume_scale(N, fresh_work(), work));
        show(divide_by_winner(N));
    }
    return 0;
}
