/* A device, through OpenMP's target directives. This library needs nothing of libsplift but its headers. */
#pragma once

#include "runtime/remote/places.h"

/* A slice is as high as a warp is wide. Its entries lie step by step, so that its threads read side by side.
 */
enum { SLICE_ROWS = 32, SUBTOTALS = 1 << 14 };

typedef struct {
    const void *values;
    const int32_t *columns;
    long first_row;
    int height, lengths[SLICE_ROWS];
} Slice;

/* kernels.c. Every pointer is the device's. Without slices, the order has no matrix. */
void device_run(int device, const Order *order, const Slice *slices, long slice_count);
void device_subtotal(int device, int real_size, void *terms, long count); /* into the first SUBTOTALS */
void device_multiply(int device, const Tile *tile);

typedef enum { DEVICE_MISSING, DEVICE_SHARES_CORES, DEVICE_APART } DeviceKind;
DeviceKind device_kind(int device);
