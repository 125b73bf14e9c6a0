/* The device as a place: its memory, its form of a matrix, and the sums that the host must add in order. */
#include "runtime/offload/device.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEVICE = 1, TERMS_AT_ONCE = 1 << 17, MEBIBYTE = 1 << 20 };

typedef struct Allocation Allocation;

struct Allocation {
    Allocation *next;
    void *memory;
    const void *owner; /* a matrix, or null */
    size_t bytes;
};

typedef struct {
    Slice *slices; /* the host's until it is complete, then the device's */
    long count, rows;
    bool is_incomplete, is_sent;
} Matrix;

static struct {
    int number, host;
    size_t room;
    Allocation *allocations;
} device;

static void *allocate_for(const void *owner, size_t bytes)
{
    Allocation *allocation = bytes <= device.room ? malloc(sizeof *allocation) : NULL;
    void *memory = allocation ? omp_target_alloc(MAX(bytes, 1), device.number) : NULL;
    if (!memory) {
        free(allocation);
        return NULL;
    }
    *allocation = (Allocation){device.allocations, memory, owner, bytes};
    device.allocations = allocation;
    device.room -= bytes;
    return memory;
}

/* Frees one piece of memory, or all of a matrix's. */
static void release(int place, void *key)
{
    (void)place;
    for (Allocation **link = &device.allocations, *allocation; (allocation = *link);) {
        if ((allocation->owner ? allocation->owner : allocation->memory) != key) {
            link = &allocation->next;
            continue;
        }
        *link = allocation->next;
        device.room += allocation->bytes;
        omp_target_free(allocation->memory, device.number);
        free(allocation);
    }
}

static void *allocate(int place, size_t bytes)
{
    (void)place;
    return allocate_for(NULL, bytes);
}

/* The device may hold the only current copy of the program's vectors. */
static void copy(int to, void *target, int from, const void *source, size_t bytes)
{
    if (bytes && omp_target_memcpy(target, source, bytes, 0, 0, to == HOST ? device.host : device.number,
                                   from == HOST ? device.host : device.number) != 0) {
        (void)fputs("splift: the device has failed\n", stderr);
        abort();
    }
}

static void wait_for_nothing(void)
{
}

static void *begin_matrix(int place)
{
    (void)place;
    return calloc(1, sizeof(Matrix));
}

/* Returns the entries that it has room for. */
static long measure_slice(Slice *slice, const Rows *rows, int first, long rows_before)
{
    long longest = 0;
    *slice = (Slice){.first_row = rows_before + first, .height = MIN(SLICE_ROWS, rows->count - first)};
    for (int lane = 0; lane < slice->height; lane++) {
        slice->lengths[lane] = (int)(rows->first[first + lane + 1] - rows->first[first + lane]);
        longest = MAX(longest, slice->lengths[lane]);
    }
    return longest * SLICE_ROWS;
}

static void fill_slice(const Slice *slice, const Rows *rows, int first, char *values, int32_t *columns)
{
    long size = rows->real_size;
    for (int lane = 0; lane < slice->height; lane++) {
        for (long step = 0, from = rows->first[first + lane]; step < slice->lengths[lane]; step++, from++) {
            memcpy(values + (step * SLICE_ROWS + lane) * size, rows->values + from * size, (size_t)size);
            columns[step * SLICE_ROWS + lane] = rows->columns[from];
        }
    }
}

/* A panel's values, and then its columns, go in one piece. */
static bool send_panel(Matrix *matrix, const Rows *rows, Slice *slices, int count)
{
    long starts[MAX_PANEL_ROWS / SLICE_ROWS + 1] = {0};
    for (int s = 0; s < count; s++)
        starts[s + 1] = starts[s] + measure_slice(&slices[s], rows, s * SLICE_ROWS, matrix->rows);
    size_t value_bytes = (size_t)(starts[count] * rows->real_size),
           bytes = value_bytes + (size_t)starts[count] * sizeof(int32_t);
    char *sent = allocate_for(matrix, bytes), *staged = sent ? calloc(1, bytes + 1) : NULL;
    if (!staged)
        return false;
    for (int s = 0; s < count; s++) {
        fill_slice(&slices[s], rows, s * SLICE_ROWS, staged + starts[s] * rows->real_size,
                   (int32_t *)(staged + value_bytes) + starts[s]);
        slices[s].values = sent + starts[s] * rows->real_size;
        slices[s].columns = (const int32_t *)(sent + value_bytes) + starts[s];
    }
    copy(DEVICE, sent, HOST, staged, bytes);
    free(staged);
    return true;
}

static void add_rows(int place, void *handle, const Rows *rows)
{
    Matrix *matrix = handle;
    int count = (rows->count + SLICE_ROWS - 1) / SLICE_ROWS;
    Slice *slices = matrix->is_incomplete
                        ? NULL
                        : realloc(matrix->slices, (size_t)(matrix->count + count) * sizeof *slices);
    (void)place;
    matrix->slices = slices ? slices : matrix->slices;
    matrix->is_incomplete = !slices || !send_panel(matrix, rows, slices + matrix->count, count);
    matrix->count += count;
    matrix->rows += rows->count;
}

static bool end_matrix(int place, void *handle)
{
    Matrix *matrix = handle;
    size_t bytes = (size_t)matrix->count * sizeof(Slice);
    Slice *sent = matrix->is_incomplete ? NULL : allocate_for(matrix, bytes);
    if (sent) {
        copy(place, sent, HOST, matrix->slices, bytes);
        free(matrix->slices);
        matrix->slices = sent;
    }
    return matrix->is_sent = sent != NULL;
}

static void free_matrix(int place, void *handle)
{
    Matrix *matrix = handle;
    release(place, matrix);
    if (!matrix->is_sent)
        free(matrix->slices);
    free(matrix);
}

/* One device thread would add them more slowly than they cross the bus. */
static void add_up(const Order *order, char *terms, void *sum)
{
    static double fetched[TERMS_AT_ONCE];
    long count = order->length;
    if (order->is_free && count > SUBTOTALS) {
        device_subtotal(device.number, order->real_size, terms, count);
        count = SUBTOTALS;
    }
    for (long at = 0; at < count; at += TERMS_AT_ONCE) {
        long length = MIN(TERMS_AT_ONCE, count - at);
        copy(HOST, fetched, DEVICE, terms + at * order->real_size, (size_t)(length * order->real_size));
        order->add_in_order(sum, fetched, length);
    }
}

static void run(const Order *orders, int count, Totals *totals)
{
    for (const Order *order = orders; order < orders + count && order->length; order++) {
        const Matrix *matrix = order->matrix;
        device_run(device.number, order, matrix ? matrix->slices : NULL, matrix ? matrix->count : 0);
        for (int v = 0; v < order->vector_count; v++)
            if (is_addends(order->vectors[v]))
                add_up(order, order->data[v].address, &totals->sums[order->vectors[v].AT(number)]);
    }
}

static void multiply(const Tile *tile)
{
    device_multiply(device.number, tile);
}

static size_t read_room(void)
{
    const char *value = getenv("SPLIFT_DEVICE_MEMORY");
    if (!value || !*value)
        return SIZE_MAX;
    char *end;
    long mebibytes = strtol(value, &end, 10);
    if (!*end && mebibytes >= 0 && mebibytes < 1L << 40)
        return (size_t)mebibytes * MEBIBYTE;
    (void)fprintf(stderr, "splift: SPLIFT_DEVICE_MEMORY=%s is not a number of MiB; using all\n", value);
    return SIZE_MAX;
}

__attribute__((visibility("default"))) const void *__splift_open_device(void)
{
    static Places places = {"device", DEVICE,           DEVICE + 1,         false,    allocate,   release,
                            copy,     wait_for_nothing, begin_matrix,       add_rows, end_matrix, free_matrix,
                            run,      multiply,         .loses_flags = true};
    if (omp_get_num_devices() < 1)
        return NULL;
    device.number = omp_get_default_device();
    device.host = omp_get_initial_device();
    device.room = read_room();
    DeviceKind kind = device.number < omp_get_num_devices() ? device_kind(device.number) : DEVICE_MISSING;
    places.may_gain = kind == DEVICE_APART;
    return kind == DEVICE_MISSING ? NULL : &places;
}
