/* What the dense nests share: the way in, the test for overlap, and memory. */
#include "runtime/dense/dense.h"
#include "runtime/policy.h"
#include "runtime/validity/plans.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_RANGE = 1 << 30,
    FIRST_CAPACITY = 256,
    MOST_SKIPPED_TRIPS = 64,
    SMALL_CALLS_PER_FAST = 256,
    MAX_SIDE_RANGES = 64,
    LARGEST_KEPT_SCRATCH = 64 << 20
};

const char NEST_TOO_SMALL[] = "too little work, too few threads, or a shape that the kernel does not have";
const char NEST_OVERLAPS[] = "arrays or their rows overlap";

static Buffer workspaces, scratch;

/* The lines of the result come first, then the other classes in their order. */
static struct {
    Job job;
    Range *lines, hull, sides[MAX_SIDE_RANGES];
    int classes[MAX_SIDE_RANGES];
    long line_count, capacity, side_count, words[4];
    bool is_sorted, fails;
} reach;

static int compare_ranges(const void *first, const void *second)
{
    const Range *a = first, *b = second;
    return (a->begin > b->begin) - (a->begin < b->begin);
}

static bool lines_ascend(void)
{
    for (long i = 1; i < reach.line_count; i++)
        if (reach.lines[i].begin < reach.lines[i - 1].end)
            return false;
    return true;
}

static void sort_lines(void)
{
    if (!reach.is_sorted && !lines_ascend()) {
        qsort(reach.lines, (size_t)reach.line_count, sizeof(Range), compare_ranges);
        reach.fails |= !lines_ascend();
    }
    reach.is_sorted = true;
}

static bool ranges_meet(Range a, Range b)
{
    return a.begin < b.end && b.begin < a.end;
}

static bool meets_result(Range range)
{
    if (!ranges_meet(range, reach.hull))
        return false;
    sort_lines();
    long lo = 0;
    for (long hi = reach.line_count - 1; lo < hi;)
        if (reach.lines[(lo + hi) / 2].end <= range.begin)
            lo = (lo + hi) / 2 + 1;
        else
            hi = (lo + hi) / 2;
    return ranges_meet(range, reach.lines[lo]);
}

static void add_result_line(Range range)
{
    if (reach.line_count == reach.capacity) {
        Range *lines = GET(Range, 2 * reach.capacity + FIRST_CAPACITY);
        reach.fails |= !lines;
        if (!lines)
            return;
        if (reach.lines)
            memcpy(lines, reach.lines, (size_t)reach.line_count * sizeof *lines);
        memory_put(reach.lines);
        reach.lines = lines;
        reach.capacity = 2 * reach.capacity + FIRST_CAPACITY;
    }
    reach.lines[reach.line_count++] = range;
    range_widen(&reach.hull, range);
}

/* A subscript that is linear in its own type may still wrap, which the last address shows. */
static void note_line(Job *job, int class, long size)
{
    const long *words = job->AT(targets), first = words[0], stride = words[1] - first, last = words[2],
               count = words[3];
    Range range = {MIN(first, last), MAX(first, last) + size};
    long distance;
    reach.fails |= __builtin_mul_overflow(stride, count - 1, &distance) || distance != last - first;
    if (class == AT(result_line)) {
        reach.fails |= count > 1 && labs(stride) < size;
        add_result_line(range);
        return;
    }
    reach.fails |= meets_result(range);
    for (long i = 0; i < reach.side_count; i++)
        reach.fails |= reach.classes[i] != class && ranges_meet(range, reach.sides[i]);
    if (class == AT(input_line))
        return;
    reach.fails |= reach.side_count == MAX_SIDE_RANGES;
    if (!reach.fails) {
        reach.classes[reach.side_count] = class;
        reach.sides[reach.side_count++] = range;
    }
}

bool nest_is_disjoint(Call *call, Shape shape, Range *columns)
{
    reach.line_count = reach.side_count = 0;
    reach.is_sorted = reach.fails = false;
    reach.hull = (Range){0};
    reach.job = (Job){.AT(sources) = &shape.i.begin,
                      .AT(values) = columns,
                      .AT(targets) = reach.words,
                      .AT(spill) = note_line};
    call->code->AT(dense)->AT(reach)(call->slots, &reach.job);
    sort_lines();
    return !reach.fails;
}

void dense_visit_writes(void (*visit)(Range range, void *context), void *context)
{
    for (long i = 0; i < reach.line_count; i++)
        visit(reach.lines[i], context);
    for (long i = 0; i < reach.side_count; i++)
        visit(reach.sides[i], context);
}

void nest_replay(Call *call, long *pivots)
{
    call->code->AT(dense)->AT(replay)(call->slots, &(Job){.AT(sources) = pivots});
}

const DenseKernels *dense_kernels_for(int real_size)
{
    extern const DenseKernels AT(dense_portable_4), AT(dense_avx2_4), AT(dense_avx512_4);
    extern const DenseKernels AT(dense_portable_8), AT(dense_avx2_8), AT(dense_avx512_8);
    static const DenseKernels *const floats[] = {&AT(dense_portable_4), &AT(dense_avx2_4),
                                                 &AT(dense_avx512_4)};
    static const DenseKernels *const doubles[] = {&AT(dense_portable_8), &AT(dense_avx2_8),
                                                  &AT(dense_avx512_8)};
    return (real_size == sizeof(float) ? floats : doubles)[settings.isa];
}

bool may_fuse(const Call *call)
{
    return has_trait(call, AT(reassociates)) && __builtin_cpu_supports("fma");
}

bool workspaces_reserve(int parts)
{
    return buffer_reserve(&workspaces, (size_t)parts * DENSE_WORKSPACE);
}

void *workspace_of(int part)
{
    return (char *)workspaces.memory + (size_t)part * DENSE_WORKSPACE;
}

void *scratch_reserve(size_t bytes)
{
    return buffer_reserve(&scratch, bytes);
}

Range share_of(Range range, long unit, int part, int parts)
{
    long units = (length_of(range) + unit - 1) / unit;
    return (Range){MIN(range.end, range.begin + units * part / parts * unit),
                   MIN(range.end, range.begin + units * (part + 1) / parts * unit)};
}

static bool is_plausible(Range range)
{
    return range.begin >= 0 && range.begin < range.end && range.end < LONGEST_RANGE;
}

static const char *test_shape(Call *call, Shape shape)
{
    if (!is_plausible(shape.i) || !is_plausible(shape.j) || !is_plausible(shape.k))
        return NEST_TOO_SMALL;
    if (has_option(call, AT(in_clusters)))
        return clusters_test(call, shape);
    return (has_option(call, AT(eliminates)) ? lu_test : gemm_test)(call, shape);
}

const char *dense_test(Call *call)
{
    Shape shape = {{0, 1}, {0, 1}, {0, 1}};
    Job job = {.AT(sources) = &shape.i.begin};
    call->code->AT(dense)->AT(shape)(call->slots, &job);
    const char *why = job.AT(result) ? test_shape(call, shape)
                                     : "it is empty, or has a shape or flags that the kernel does not serve";
    /* Such trips are skipped from now on. A routine that serves thin nests too must not be closed to them. */
    const Statistics *counts = &call->site->statistics;
    bool is_always_small = why == NEST_TOO_SMALL && counts->calls > SMALL_CALLS_PER_FAST * (counts->fast + 1);
    call->trips = is_always_small && job.AT(work) < MOST_SKIPPED_TRIPS ? job.AT(work) : 0;
    return why;
}

bool dense_run(Call *call)
{
    bool is_done = (has_option(call, AT(in_clusters))  ? clusters_run
                    : has_option(call, AT(eliminates)) ? lu_run
                                                       : gemm_run)(call);
    if (scratch.bytes > LARGEST_KEPT_SCRATCH)
        buffer_release(&scratch);
    if (is_done)
        trust_note_write(reach.hull, NULL);
    for (long i = 0; is_done && i < reach.side_count; i++)
        trust_note_write(reach.sides[i], NULL);
    return is_done;
}
