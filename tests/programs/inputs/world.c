/* Runs every case on random data, changes the data between its phases, and prints a hash for each.
   Usage: PROGRAM FIRST_DATA_SEED COUNT */
#include "world.h"

#include <fenv.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { PHASES = 7, PER_ROW = 10 };

typedef struct Node {
    struct Node *next;
    long column;
    _Alignas(16) char value[16];
} Node;

static const Case *current;
static uint64_t state, hash;
static int phase, largest, capacity, span, has_specials, pipe_ends[2];
static char *reals, *indices;
static Node *nodes;

static int below(int bound)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (int)((state >> 33) * (uint64_t)bound >> 31);
}

static void set_index(void *array, long at, long value)
{
    if (current->index_size == 2)
        ((short *)array)[at] = (short)value;
    else if (current->index_size == 4)
        ((int *)array)[at] = (int)value;
    else
        ((long *)array)[at] = value;
}

static long index_at(const void *array, long at)
{
    int size = current->index_size;
    return size == 2 ? ((short *)array)[at] : size == 4 ? ((int *)array)[at] : ((long *)array)[at];
}

static void set_real(void *array, long at, double value)
{
    if (current->real_size == 4)
        ((float *)array)[at] = (float)value;
    else if (current->real_size == 8)
        ((double *)array)[at] = value;
    else
        ((long double *)array)[at] = value;
}

static void fold(uint64_t word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    hash ^= hash >> 29;
}

/* All NaNs count as one. */
static void fold_reals(const char *array, long count, int size)
{
    for (const char *at = array; at < array + count * size; at += size) {
        uint64_t words[2] = {0};
        if (size == 4 && !isnan(*(float *)at))
            memcpy(words, at, 4);
        else if (size == 8 && !isnan(*(double *)at))
            memcpy(words, at, 8);
        else if (size == 16 && !isnan(*(long double *)at))
            memcpy(words, at, 10);
        else
            words[1] = 1;
        fold(words[0] + 3 * words[1]);
    }
}

/* Positive throughout, so that guards never skip; of mixed signs; half zeros; or few values, which tie. */
static void fill_reals(void *array, long count, double scale)
{
    static const double specials[] = {0.0, -0.0, INFINITY, -INFINITY, NAN, 1e-310, 1e-42, 1e308, -3e38};
    int kind = below(5);
    for (long i = 0; i < count; i++) {
        double value = (below(1 << 30) + 1) / 1073741827.3 * scale;
        value = kind < 2 ? value : kind == 4 ? (below(5) - 1) * scale : below(2) ? value : kind == 2 ? -value : 0;
        set_real(array, i, has_specials && !below(200) ? specials[below(9)] : value);
    }
}

/* The identity, a permutation, near the diagonal, anywhere, or a few places only. */
static void fill_indices(void *array, int n)
{
    int kind = below(6);
    for (int i = 0; i < largest + 1; i++) {
        int near = (i + below(9)) % n, other = below(i + 1);
        set_index(array, i, kind < 3 ? i % n : kind == 3 ? near : below(kind == 4 || n < 3 ? n : 3));
        if ((kind == 1 || kind == 2) && i < n) {
            set_index(array, i, index_at(array, other));
            set_index(array, other, i);
        }
    }
}

static void link_rows(World *world)
{
    for (int i = 0; i < world->n; i++) {
        long first = index_at(world->ptr, i), last = index_at(world->ptr, i + 1);
        set_index(world->len, i, last - first);
        set_index(world->head, i, first < last ? last - 1 : world->end);
        ((Node **)world->nodes)[i] = first < last ? nodes + first : NULL;
        ((char **)world->cols)[i] = (char *)world->col + first * current->index_size;
        ((char **)world->vals)[i] = (char *)world->val + first * current->real_size;
        for (long k = first; k < last; k++) {
            set_index(world->row, k, i);
            set_index(world->next, k, k > first ? k - 1 : world->end);
            nodes[k] = (Node){k + 1 < last ? nodes + k + 1 : NULL, index_at(world->col, k)};
            set_real(nodes[k].value, 0, below(1000) / 7001.0);
        }
    }
}

/* Scattered, lower triangular, banded, a stencil, or rows that share their columns in threes. */
static void make_pattern(World *world)
{
    int n = world->n ? world->n : 1, kind = below(5), has_empty_rows = below(2), nz = 0;
    for (int k = 0; k < capacity; k++)
        set_index(world->col, k, k % n);
    for (int i = 0, length = 0; i < world->n; i++) {
        int shares = kind == 4 && i % 3;
        length = shares ? length : kind == 3 ? 5 : !below(n) ? n / 2 + 1 : below(8) + !has_empty_rows;
        length = nz + length < capacity ? length : 0;
        set_index(world->ptr, i, nz);
        for (int k = 0; k < length; k++, nz++)
            set_index(world->col, nz,
                      shares      ? index_at(world->col, nz - length)
                      : kind == 1 ? below(i)
                      : kind == 2 ? (i + below(20)) % n
                      : kind == 3 ? (i + k * k * 3 + 12 * n - 12) % n
                                  : below(n));
    }
    set_index(world->ptr, world->n, world->nz = nz);
    link_rows(world);
}

static void make_indices(World *world)
{
    int n = world->n ? world->n : 1, is_full = below(2);
    fill_indices(world->ix, n);
    fill_indices(world->jx, n);
    fill_indices(indices + 3 * (largest + 2) * current->index_size, n);
    for (int i = 0; i < largest; i++)
        set_index(world->mask, i, is_full || below(3));
}

/* As a rule apart. Otherwise one lies on another, or a few elements off. */
static void place_vectors(World *world)
{
    void **vectors[] = {&world->x, &world->y, &world->z, &world->w, &world->cell, &world->val};
    int turn = below(4), size = current->real_size;
    for (int v = 0; v < 5; v++)
        *vectors[v] = reals + (long)(v < 4 ? (v + turn) % 4 : 4) * span * size;
    if (!below(3))
        *vectors[below(5)] = (char *)*vectors[below(6)] + (below(3) ? 0 : below(2) ? 1 : below(4)) * size;
    world->out = indices + ((below(4) ? 3 : below(2)) * (largest + 2) + !below(4)) * current->index_size;
}

static void change(World *world, int what)
{
    switch (what) {
    case 0: world->n = below(2) ? largest : below(largest + 1); make_indices(world); /* fall through */
    case 1: make_pattern(world); break;
    case 2: make_indices(world); break;
    case 3: fill_reals(world->val, capacity, 0.125); break;
    case 4: world->alpha = below(4) ? below(1000) / 777.0 : 0; break;
    case 5: world->step = 1 + below(3); break;
    case 6:
    case 7: place_vectors(world); break;
    default:
        for (int v = 0; v < 5; v++)
            fill_reals(reals + (long)v * span * current->real_size, span, 1);
    }
}

int next_phase(World *world)
{
    fold((uint64_t)errno);
    fold_reals(reals, 5L * span + capacity, current->real_size);
    fold_reals((char *)world->seen, 16, 16);
    for (long i = 0; i < 5L * (largest + 2); i++)
        fold((uint64_t)index_at(indices, i));
    fesetround(FE_TONEAREST);
    change(world, below(14));
    change(world, 4 + below(8));
    for (int i = 0; i < 4; i++)
        world->pick[i] = below(world->n);
    fesetround(below(20) || !may_round_upward ? FE_TONEAREST : FE_UPWARD);
    errno = 0;
    return phase++ < PHASES;
}

void copy_elsewhere(void *to, const void *from, size_t size)
{
    memmove(to, from, size);
}

void copy_by_read(void *to, const void *from, size_t size)
{
    if (write(pipe_ends[1], from, size) != (ssize_t)size || read(pipe_ends[0], to, size) != (ssize_t)size)
        abort();
}

/* Freed memory comes back at the same addresses, so plans meet other matrices in their old places. */
static void run_case(int data_seed)
{
    static const int sizes[] = {1, 3, 14, 40, 97, 200, 200, 500, 1200, 1300, 2900};
    state = (uint64_t)current->seed * 1000003 + (uint64_t)data_seed * 0xD6E8FEB86659FD93U;
    hash = phase = below(1);
    largest = sizes[below(11)];
    capacity = PER_ROW * largest + 16;
    span = 4 * largest + 16;
    has_specials = !below(6);
    World world = {largest, .end = capacity, .rounds = below(5) ? 3 : 9, .step = 1, .alpha = 0.3};
    void **owned[] = {&world.col, &world.row,   &world.next, &world.ptr, &world.len,
                      &world.head, &world.nodes, &world.cols, &world.vals};
    for (int i = 0; i < 9; i++)
        *owned[i] = i < 3 ? calloc(capacity, current->index_size) : calloc(largest + 1, 8);
    nodes = calloc(capacity, sizeof *nodes);
    reals = calloc(5L * span + capacity, current->real_size);
    indices = calloc(5L * (largest + 2), current->index_size);
    world.val = reals + 5L * span * current->real_size;
    world.ix = indices;
    world.jx = indices + (largest + 2) * current->index_size;
    world.mask = indices + 2 * (largest + 2) * current->index_size;
    world.count = indices + 4 * (largest + 2) * current->index_size;
    for (int what = 1; what < 9; what++)
        change(&world, what);
    errno = 0;
    current->run(&world);
    fesetround(FE_TONEAREST);
    printf("case %d data %d: %016lx\n", current->seed, data_seed, hash);
    for (int i = 0; i < 9; i++)
        free(*owned[i]);
    free(nodes);
    free(reals);
    free(indices);
}

int main(int argc, char **argv)
{
    if (argc != 3 || pipe(pipe_ends) != 0)
        return 2;
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (current = cases; current->run; current++)
        for (int seed = atoi(argv[1]); seed < atoi(argv[1]) + atoi(argv[2]); seed++)
            run_case(seed);
    return 0;
}
