/* On one core: the peak of separate multiplications and additions, or the pipelined panel against one that
   first makes all of a column's multipliers and then updates the other columns one by one.
   Usage: dense_core peak | dense_core ORDER */
#define REAL_SIZE 8
#include "runtime/dense/panel.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 100 };

static double seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static double peak(void)
{
    enum { CHAINS = 6, STEPS = 1 << 19 };
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        Vector sums[CHAINS] = {0}, products[CHAINS + 2] = {0}, one = sums[0] + 1;
        double start = seconds();
        for (long step = 0; step < STEPS; step++) {
            UNROLLED
            for (int chain = 0; chain < CHAINS; chain++) {
                __asm__ volatile("" : "+v"(one));
                sums[chain] += products[chain];
                products[chain] = one * one;
                __asm__ volatile("" : "+v"(sums[chain]), "+v"(products[chain]));
            }
        }
        best = fmin(best, seconds() - start);
    }
    return 2e-9 * CHAINS * SPAN * STEPS / best;
}

static void eliminate_plainly(const Elimination *lu, long k, long height)
{
    long stride = panel_stride(height);
    Real *column = (Real *)lu->panel + k * stride, pivot = column[k];
    for (long i = k + 1; i < height; i++)
        column[i] /= pivot;
    for (long j = 1; j < PANEL_WIDTH - k; j++) {
        Real *restrict other = column + j * stride, upper = other[k];
        for (long i = k + 1; i < height; i++)
            other[i] -= column[i] * upper;
    }
}

static double time_panel(long height, void (*eliminate)(const Elimination *lu, long k, long height))
{
    enum { REPEATS = 50 };
    long count = PANEL_WIDTH * panel_stride(height);
    Real *panel = aligned_alloc(64, (size_t)count * sizeof *panel);
    double best = INFINITY;
    for (int round = 0; round < ROUNDS / 10; round++) {
        for (long i = 0; i < count; i++)
            panel[i] = i % (panel_stride(height) + 1) ? 1 + drand48() : 1.5;
        double start = seconds();
        for (long step = 0; step < REPEATS * PANEL_WIDTH; step++)
            eliminate(&(Elimination){.height = height, .panel = panel}, step % PANEL_WIDTH, height);
        best = fmin(best, seconds() - start);
    }
    free(panel);
    return best;
}

int main(int argc, char **argv)
{
    long height = argc == 2 ? atol(argv[1]) : 0;
    printf("%.3f\n",
           height ? time_panel(height, eliminate_plainly) / time_panel(height, eliminate_column) : peak());
    return 0;
}
