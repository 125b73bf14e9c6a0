/* All that runs on the device. It must be compiled with -ffp-contract=off. */
#include "runtime/offload/device.h"

#include <omp.h>

#define Real float
#define NAMED(name) name##_floats
#include "runtime/offload/reals.h"
#undef Real
#undef NAMED

#define Real double
#define NAMED(name) name##_doubles
#include "runtime/offload/reals.h"

void device_run(int device, const Order *order, const Slice *slices, long slice_count)
{
    (order->real_size == sizeof(float) ? run_floats : run_doubles)(
        device, order, slices, slices ? slice_count * SLICE_ROWS : order->length);
}

void device_subtotal(int device, int real_size, void *terms, long count)
{
    if (real_size == sizeof(float))
        subtotal_floats(device, terms, count);
    else
        subtotal_doubles(device, terms, count);
}

void device_multiply(int device, const Tile *tile)
{
    if (tile->real_size == sizeof(float))
        (tile->fuses ? multiply_fused_floats : multiply_floats)(device, *tile);
    else
        (tile->fuses ? multiply_fused_doubles : multiply_doubles)(device, *tile);
}

DeviceKind device_kind(int device)
{
    DeviceKind kind = DEVICE_MISSING;
#pragma omp target device(device) map(tofrom : kind)
#ifdef __NVPTX__
    kind = DEVICE_APART;
#else
    kind = omp_is_initial_device() ? DEVICE_MISSING : DEVICE_SHARES_CORES;
#endif
    return kind;
}
