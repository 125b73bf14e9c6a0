/* The block triangular form and the fill-reducing order, from SuiteSparse. Every rank finds the same. */
#include "runtime/mpi/lu/factors.h"

#include <limits.h>
#include <string.h>
#include <suitesparse/amd.h>
#include <suitesparse/btf.h>
#include <suitesparse/colamd.h>

/* A block of up to three columns gains too little from an order. */
enum { LEAST_ORDERED = 4, BTF_WORK = 5 };

const bool HAS_ORDERINGS = true;

typedef struct {
    splift_lu *lu;
    const Columns *whole;
    int *position_of;
    int *first, *rows, *order; /* of one block */
    int row_capacity;          /* COLAMD works in `rows` */
} Orderer;

static void copy_block(const Orderer *orderer, int top, int size)
{
    const Columns *whole = orderer->whole;
    int count = 0;
    for (int j = 0; j < size; j++) {
        int column = orderer->lu->column_at[top + j];
        orderer->first[j] = count;
        for (int entry = whole->first[column], end = whole->first[column + 1]; entry < end; entry++) {
            int row = orderer->position_of[whole->rows[entry]] - top;
            orderer->rows[count] = row;
            count += row >= 0;
        }
    }
    orderer->first[size] = count;
}

/* COLAMD 2.9.6 can crash on repeated entries. */
static void drop_repeats(const Orderer *orderer, int size)
{
    int *last_column = memset(orderer->order, -1, (size_t)size * sizeof(int)), count = 0;
    for (int j = 0, entry = 0; j < size; orderer->first[++j] = count) {
        for (; entry < orderer->first[j + 1]; entry++) {
            int row = orderer->rows[count] = orderer->rows[entry];
            count += last_column[row] != j;
            last_column[row] = j;
        }
    }
}

static void permute(int *items, const int *order, int size, int *scratch)
{
    for (int j = 0; j < size; j++)
        scratch[j] = items[order[j]];
    memcpy(items, scratch, (size_t)size * sizeof *items);
}

/* Rows go with their columns, which keeps the diagonal free of zeros. Fails only for lack of memory. */
static bool order_block(const Orderer *orderer, int top, int size, long *expected)
{
    splift_lu *lu = orderer->lu;
    copy_block(orderer, top, size);
    if (lu->options.ordering == SPLIFT_LU_COLAMD) {
        int statistics[COLAMD_STATS];
        drop_repeats(orderer, size);
        *expected += orderer->first[size];
        if (!colamd(size, size, orderer->row_capacity, orderer->rows, orderer->first, NULL, statistics))
            return false;
        memcpy(orderer->order, orderer->first, (size_t)size * sizeof(int));
    } else {
        double information[AMD_INFO];
        if (amd_order(size, orderer->first, orderer->rows, orderer->order, NULL, information) < AMD_OK)
            return false;
        *expected += (long)information[AMD_LNZ];
    }
    permute(lu->row_at + top, orderer->order, size, orderer->first);
    permute(lu->column_at + top, orderer->order, size, orderer->first);
    return true;
}

static splift_status order_each_block(splift_lu *lu, const Columns *whole, Heap *scratch, long *expected)
{
    int n = lu->n, count = whole->first[n], matched, *work = TAKE(scratch, int, BTF_WORK *(n + 1L));
    size_t capacity =
        lu->options.ordering == SPLIFT_LU_COLAMD ? colamd_recommended(count, n, n) : (size_t)count + 1;
    int *rows = capacity && capacity <= INT_MAX ? TAKE(scratch, int, capacity) : NULL;
    if (!rows)
        return fail_for_heap();
    double effort;
    lu->summary.blocks = btf_order(n, (int *)whole->first, (int *)whole->rows, 0, &effort, lu->row_at,
                                   lu->column_at, lu->blocks, &matched, work);
    Orderer orderer = {lu, whole, work, work + n, rows, work + 2L * n + 1, (int)capacity};
    for (int k = 0; k < n; k++) {
        if (lu->column_at[k] < 0)
            return fail_in_column(SPLIFT_SINGULAR, BTF_UNFLIP(lu->column_at[k]));
        orderer.position_of[lu->row_at[k]] = k;
    }
    for (const int *top = lu->blocks; top < lu->blocks + lu->summary.blocks; top++)
        if (top[1] - top[0] >= LEAST_ORDERED && !order_block(&orderer, top[0], top[1] - top[0], expected))
            return fail_for_heap();
    return SPLIFT_OK;
}

splift_status order_blocks(splift_lu *lu, const Columns *whole, long *expected)
{
    Heap scratch = {0};
    double start = now();
    *expected = 0;
    splift_status status = order_each_block(lu, whole, &scratch, expected);
    heap_release(&scratch);
    lu->summary.ordering_seconds = now() - start;
    return status;
}
