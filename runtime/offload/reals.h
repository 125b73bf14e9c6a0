/* The kernels, written once for both precisions. One thread computes one output, in the program's order. */

#pragma omp declare target

static Real NAMED(read)(const Order *order, const Real *locals, int vector, long row)
{
    switch (order->vectors[vector].AT(kind)) {
    case AT(of_constant): return (Real)order->data[vector].value;
    case AT(of_local): return locals[vector];
    default: return ((const Real *)order->data[vector].address)[row];
    }
}

static Real NAMED(add_row)(Real sum, const Slice *slice, int lane, const Real *table)
{
    const Real *values = slice->values;
    for (long at = lane, end = (long)slice->lengths[lane] * SLICE_ROWS; at < end; at += SLICE_ROWS)
        sum += values[at] * table[slice->columns[at]];
    return sum;
}

static Real NAMED(compute)(const Order *order, __splift_step step, const Real *locals, const Slice *slice,
                           long row)
{
    const void *left_address = order->data[step.AT(left)].address,
               *right = order->data[step.AT(right)].address;
    if (step.AT(operation) == AT(do_pick))
        return ((const Real *)left_address)[((const int32_t *)right)[row]];
    Real left = NAMED(read)(order, locals, step.AT(left), row);
    switch (step.AT(operation)) {
    case AT(do_add): return left + NAMED(read)(order, locals, step.AT(right), row);
    case AT(do_subtract): return left - NAMED(read)(order, locals, step.AT(right), row);
    case AT(do_multiply): return left * NAMED(read)(order, locals, step.AT(right), row);
    case AT(do_divide): return left / NAMED(read)(order, locals, step.AT(right), row);
    case AT(do_negate): return -left;
    case AT(do_magnitude): return __builtin_elementwise_abs(left);
    case AT(do_row): return slice ? NAMED(add_row)(left, slice, (int)(row - slice->first_row), right) : left;
    default: return left;
    }
}

static void NAMED(run_row)(const Order *order, const Slice *slice, long row)
{
    Real locals[MAX_VECTORS];
    for (int s = 0; s < order->step_count; s++) {
        int to = order->steps[s].AT(to);
        Real value = NAMED(compute)(order, order->steps[s], locals, slice, row);
        if (order->vectors[to].AT(kind) == AT(of_local))
            locals[to] = value;
        else
            ((Real *)order->data[to].address)[row] = value;
    }
}

#pragma omp end declare target

static void NAMED(run)(int device, const Order *order, const Slice *slices, long threads)
{
#pragma omp target teams distribute parallel for device(device) map(to : order[0 : 1]) is_device_ptr(slices)
    for (long thread = 0; thread < threads; thread++) {
        const Slice *slice = slices ? &slices[thread / SLICE_ROWS] : NULL;
        if (!slice || thread % SLICE_ROWS < slice->height)
            NAMED(run_row)(order, slice, slice ? slice->first_row + thread % SLICE_ROWS : thread);
    }
}

static void NAMED(subtotal)(int device, Real *terms, long count)
{
#pragma omp target teams distribute parallel for device(device) is_device_ptr(terms)
    for (long first = 0; first < SUBTOTALS; first++)
        for (long at = first + SUBTOTALS; at < count; at += SUBTOTALS)
            terms[first] += terms[at];
}

/* A term that is negated and added is one that is subtracted. */
#define MULTIPLY_TILE                                                                                        \
    for (long output = 0; output < tile.height * tile.width; output++) {                                     \
        long i = output / tile.width, j = output % tile.width;                                               \
        if (j < tile.columns[i].begin || j >= tile.columns[i].end)                                           \
            continue;                                                                                        \
        const Real *left = (const Real *)tile.left + i * (tile.left_runs_along_sum ? tile.depth : 1),        \
                   *right = (const Real *)tile.right + j * (tile.right_runs_along_sum ? tile.depth : 1);     \
        long left_step = tile.left_runs_along_sum ? 1 : tile.height,                                         \
             right_step = tile.right_runs_along_sum ? 1 : tile.width;                                        \
        Real sum = ((Real *)tile.sums)[output];                                                              \
        for (long k = 0; k < tile.depth; k++)                                                                \
            sum += (tile.subtracts ? -left[k * left_step] : left[k * left_step]) * right[k * right_step];    \
        ((Real *)tile.sums)[output] = sum;                                                                   \
    }

static void NAMED(multiply)(int device, Tile tile)
{
#pragma omp target teams distribute parallel for device(device) map(to : tile)
    MULTIPLY_TILE
}

static void NAMED(multiply_fused)(int device, Tile tile)
{
#pragma clang fp contract(on)
#pragma omp target teams distribute parallel for device(device) map(to : tile)
    MULTIPLY_TILE
}
