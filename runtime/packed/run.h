/* One run of a packed product. */
#pragma once

#include "runtime/packed/product.h"
#include "runtime/schedule/schedule.h"

typedef struct {
    Call *call;
    Product *product;
    const Kernels *kernels;
    const char *operand;
    char *target;
    Sums *sums;
    int parts;
    bool is_timed, keeps_operands_apart;
    atomic_bool skips_rows;
    long bounds[MAX_PARTS + 1]; /* panels */
} Run;

/* balance.c. The first and the last stand around a run, and the others around a part. */
void balance_begin(Run *run) PRIVATE(balance_begin);
double start_of_timing(const Run *run) PRIVATE(start_of_timing);
void note_time(const Run *run, int part, double start) PRIVATE(note_time);
void balance_end(const Run *run) PRIVATE(balance_end);

/* gather.c and scatter.c. These fail only before they write. */
bool prepare_gather(Run *run) PRIVATE(prepare_gather);
void run_gather(Run *run) PRIVATE(run_gather);
bool run_gather_by_levels(Run *run) PRIVATE(run_gather_by_levels);
bool run_scatter(Run *run) PRIVATE(run_scatter);
