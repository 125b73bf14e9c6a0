/* Follows a loop's work arrays through its survey, in shadows of them.

   What it loads from tables of integers (positions, marks and cursors) goes on a tape, which the iterations
   later play in any order. Of a work array of reals the shadow holds only whether an element may be other
   than zero, which shows whether any iteration needs what another has left. */
#include "runtime/schedule/aside.h"
#include "runtime/schedule/schedule.h"

#include <limits.h>
#include <string.h>

/* The serial loop takes over within these, as a rule, and needs the arrays as they were there. */
enum { LAST_ITERATIONS = 4096 };
enum { LEAST_CELLS = 1024, SPARSEST_ARRAY = 1 << 28 };
static const long LOST = LONG_MIN;

typedef struct {
    int initial, value;
    int writer; /* the last iteration to store to it, from one */
    bool is_read_first;
} Cell;

typedef struct {
    Cell *cells;
    long origin, count; /* the address of the first, and their number */
    int access, shift;
} Shadow;

typedef struct {
    int access, iteration;
    long address;
    Cell before;
} Change;

typedef struct {
    char *items;
    long count, capacity;
} List;

static struct {
    Call *call;
    Shadow shadows[AT(max_work_arrays)];
    List values, changes;
    int *starts;
    int iteration;     /* from one */
    long first_undone; /* the changes from this iteration on are kept */
    long nonzeros;     /* of the reals */
    bool reads_what_others_left, leaves_nonzeros;
} recorder;

static bool list_grow(List *list, size_t size)
{
    long capacity = 2 * list->capacity + LEAST_CELLS;
    char *items = capacity <= INT_MAX ? memory_get((size_t)capacity * size) : NULL;
    if (!items)
        return false;
    if (list->count)
        memcpy(items, list->items, (size_t)list->count * size);
    memory_put(list->items);
    *list = (List){items, list->count, capacity};
    return true;
}

static void *list_add(List *list, size_t size)
{
    return list->count < list->capacity || list_grow(list, size) ? list->items + (size_t)list->count++ * size
                                                                 : NULL;
}

static Shadow *shadow_of(int access)
{
    return &recorder.shadows[AT(first_work_array) - recorder.call->code->AT(accesses)[access].AT(group)];
}

static bool holds_reals(const Shadow *shadow)
{
    return shadow == recorder.shadows && has_trait(recorder.call, AT(has_workspace));
}

static bool shadow_grow(Shadow *shadow, int access, long address)
{
    if (!shadow->cells)
        *shadow = (Shadow){NULL, address, 0, access, __builtin_ctzl((size_t)size_of(recorder.call, access))};
    long index = (address - shadow->origin) >> shadow->shift, margin = shadow->count + LEAST_CELLS,
         before = index < 0 ? margin - index : 0,
         count = MAX(before + shadow->count, index + margin * !before);
    Cell *cells = count <= SPARSEST_ARRAY ? GET_ZEROED(Cell, count) : NULL;
    if (!cells)
        return false;
    if (shadow->count)
        memcpy(cells + before, shadow->cells, (size_t)shadow->count * sizeof *cells);
    memory_put(shadow->cells);
    shadow->cells = cells;
    shadow->count = count;
    shadow->origin -= before << shadow->shift;
    return true;
}

static inline Cell *cell_at(Shadow *shadow, int access, long address)
{
    if ((size_t)(address - shadow->origin) >> shadow->shift >= (size_t)shadow->count &&
        !shadow_grow(shadow, access, address))
        return NULL;
    long offset = address - shadow->origin;
    return offset & ((1L << shadow->shift) - 1) ? NULL : &shadow->cells[offset >> shadow->shift];
}

static long load_integer(long address, int shift)
{
    switch (shift) {
    case 0: return *(const __splift_any_i8 *)address;
    case 1: return *(const __splift_any_i16 *)address;
    case 2: return *(const __splift_any_i32 *)address;
    default: return *(const __splift_any_i64 *)address;
    }
}

void __splift_begin_iteration(void)
{
    recorder.starts[recorder.iteration++] = (int)recorder.values.count;
    recorder.leaves_nonzeros |= recorder.nonzeros != 0;
}

long __splift_record(long value)
{
    int *place = value == (int)value ? list_add(&recorder.values, sizeof *place) : NULL;
    if (place)
        *place = (int)value;
    return place ? value : LOST;
}

long __splift_recall(int access, long address)
{
    Shadow *shadow = shadow_of(access);
    Cell *cell = cell_at(shadow, access, address);
    if (!cell)
        return LOST;
    if (holds_reals(shadow)) {
        cell->is_read_first |= !cell->writer;
        recorder.reads_what_others_left |= cell->writer != recorder.iteration;
        return recorder.reads_what_others_left && recorder.leaves_nonzeros ? LOST : 0;
    }
    if (cell->writer || cell->is_read_first)
        return __splift_record(cell->value);
    long value = load_integer(address, shadow->shift);
    *cell = (Cell){(int)value, (int)value, 0, true};
    return __splift_record(value);
}

long __splift_remember(int access, long address, long value)
{
    Shadow *shadow = shadow_of(access);
    Cell *cell = cell_at(shadow, access, address);
    int unused_bits = 64 - (8 << shadow->shift);
    value = (long)((unsigned long)value << unused_bits) >> unused_bits;
    if (!cell || value != (int)value)
        return LOST;
    if (recorder.iteration > recorder.first_undone) {
        Change *change = list_add(&recorder.changes, sizeof *change);
        if (!change)
            return LOST;
        *change = (Change){access, recorder.iteration, address, *cell};
    }
    recorder.nonzeros += holds_reals(shadow) ? value - cell->value : 0;
    cell->value = (int)value;
    cell->writer = recorder.iteration;
    return 0;
}

bool tape_begin(Call *call)
{
    if (!has_trait(call, AT(has_work_arrays)))
        return true;
    bool ends_serially = has_trait(call, AT(repeats_last)) || call->code->AT(late_count);
    memset(&recorder, 0, sizeof recorder);
    recorder.call = call;
    recorder.first_undone = call->trips - (ends_serially ? LAST_ITERATIONS : 0);
    return (recorder.starts = GET(int, call->trips)) != NULL;
}

static void undo_changes_after(long end)
{
    const Change *changes = (const Change *)recorder.changes.items;
    for (long i = recorder.changes.count - 1; i >= 0 && changes[i].iteration > end; i--) {
        Cell *cell = cell_at(shadow_of(changes[i].access), changes[i].access, changes[i].address);
        cell->value = changes[i].before.value;
        cell->writer = changes[i].before.writer;
    }
}

static bool is_kept(const Cell *cell, bool is_final)
{
    return is_final ? cell->writer && !(cell->is_read_first && cell->value == cell->initial)
                    : cell->is_read_first;
}

static Stretch stretch_of(const Shadow *shadow, Range cells)
{
    long origin = shadow->origin - recorder.call->base[shadow->access];
    return (Stretch){shadow->access, origin + (cells.begin << shadow->shift),
                     (cells.end - cells.begin) << shadow->shift};
}

/* The elements that must be as they were when the loop begins, or those that it changes. */
static bool add_stretches(Tape *tape, const Shadow *shadow, Range used, bool is_final, List *stretches)
{
    char *bytes = pool_get(&tape->pool, ((size_t)(used.end - used.begin) << shadow->shift) + sizeof(long));
    for (Range run = {used.begin, used.begin}; bytes && run.begin < used.end; run.begin = ++run.end) {
        const char *first = bytes;
        for (; run.end < used.end && is_kept(&shadow->cells[run.end], is_final); run.end++) {
            const Cell *cell = &shadow->cells[run.end];
            memcpy(bytes, &(long){is_final ? cell->value : cell->initial}, sizeof(long));
            bytes += 1L << shadow->shift;
        }
        if (run.begin == run.end)
            continue;
        Stretch *stretch = list_add(stretches, sizeof *stretch);
        if (!stretch)
            return false;
        *stretch = stretch_of(shadow, run);
        stretch->bytes = first;
    }
    return bytes != NULL;
}

static Range cells_in_use(const Shadow *shadow)
{
    Range used = {0};
    for (long i = 0; i < shadow->count; i++)
        if (shadow->cells[i].writer || shadow->cells[i].is_read_first)
            range_widen(&used, (Range){i, i + 1});
    return used;
}

/* A counting sort of the elements by their last writers. */
static bool list_last_writes(Tape *tape, const Shadow *shadow, Range used)
{
    size_t bytes = (size_t)(recorder.call->trips + 2) * sizeof(int);
    int *first = tape->workspace.first = pool_get(&tape->pool, bytes),
        *places = tape->workspace.places =
            pool_get(&tape->pool, (size_t)(used.end - used.begin) * sizeof(int));
    if (!first || !places)
        return false;
    memset(first, 0, bytes);
    for (long i = used.begin; i < used.end; i++)
        first[shadow->cells[i].writer + 1] += shadow->cells[i].writer != 0;
    for (long i = 0; i <= recorder.call->trips; i++)
        first[i + 1] += first[i];
    for (long i = used.begin; i < used.end; i++)
        if (shadow->cells[i].writer)
            places[first[shadow->cells[i].writer]++] = (int)(i - used.begin);
    return true;
}

static bool describe_shadow(Tape *tape, const Shadow *shadow, List *expected, List *left)
{
    Range used = cells_in_use(shadow);
    Stretch hull = tape->hulls[shadow - recorder.shadows] = stretch_of(shadow, used);
    if (holds_reals(shadow))
        tape->workspace = (Workspace){shadow->access, {hull.offset, hull.offset + hull.size}};
    if (holds_reals(shadow) && recorder.leaves_nonzeros)
        return !recorder.reads_what_others_left && list_last_writes(tape, shadow, used);
    return add_stretches(tape, shadow, used, false, expected) &&
           add_stretches(tape, shadow, used, true, left);
}

static bool describe_shadows(Tape *tape, long end)
{
    List expected = {0}, left = {0};
    bool is_described = end >= recorder.first_undone;
    recorder.leaves_nonzeros |= recorder.nonzeros != 0;
    undo_changes_after(end);
    for (int array = 0; is_described && array < AT(max_work_arrays); array++)
        is_described = !recorder.shadows[array].cells ||
                       describe_shadow(tape, &recorder.shadows[array], &expected, &left);
    tape->expected = (Stretch *)expected.items;
    tape->expected_count = expected.count;
    tape->left = (Stretch *)left.items;
    tape->left_count = left.count;
    return is_described;
}

bool tape_end(Call *call, bool is_complete)
{
    if (!has_trait(call, AT(has_work_arrays)))
        return is_complete;
    Tape *tape = call->plan->survey.tape = GET_ZEROED(Tape, 1);
    if (tape) {
        tape->values = (int *)recorder.values.items;
        tape->starts = recorder.starts;
    } else {
        memory_put(recorder.values.items);
        memory_put(recorder.starts);
    }
    is_complete = is_complete && tape && describe_shadows(tape, call->plan->survey.end);
    for (int array = 0; array < AT(max_work_arrays); array++)
        memory_put(recorder.shadows[array].cells);
    memory_put(recorder.changes.items);
    return is_complete && tape_holds(call);
}

void tape_free(Tape *tape)
{
    if (!tape)
        return;
    for (int part = 0; part < MAX_PARTS; part++)
        memory_put(tape->workspace.copies[part]);
    pool_release(&tape->pool);
    memory_put(tape->values);
    memory_put(tape->starts);
    memory_put(tape->expected);
    memory_put(tape->left);
    memory_put(tape);
}
