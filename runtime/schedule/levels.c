/* Level scheduling for loops whose iterations depend on each other through indices.

   An iteration's level is one more than that of any earlier one that it conflicts with. Iterations are taken
   in windows, for locality, and by level within each.

   On a grid, levels cross the planes slantwise, so that a thread with later planes would wait long for its
   first. There each plane is cut into strips, and a strip's levels begin above those of the strip before. */
#include "runtime/schedule/schedule.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_WINDOW = 2048,
    WIDEST_TASK = 1024,
    SPARSEST_ARRAY = 64,
    BLOCKS_PER_TURN = 64,
    LARGEST_WINDOW = 1 << 15
};

/* Ordering a window takes a step for each level that it spans, so none lies far below the deepest. */
enum { GREATEST_LAG = 1 << 16 };

/* The levels of the last write to an element, and of its latest read. */
typedef struct {
    int written, read;
} Use;

typedef struct {
    long begin, end, first_use;
    int shift;
} Array;

/* Threads trace turns of blocks side by side, and place them one after the other. */
typedef struct {
    const Call *call;
    Array arrays[MAX_GROUPS];
    Use *uses;  /* of all arrays */
    int *level; /* of each iteration */
    int deepest;
    long plane, strip; /* in iterations; zero if there are no strips */
    atomic_bool failed;
    _Alignas(64) atomic_long next_turn, turns_placed;
} Leveller;

static bool map_arrays(const Call *call, Leveller *leveller)
{
    const Survey *survey = &call->plan->survey;
    long elements = 0;
    for (int k = 0; k < call->code->AT(access_count); k++) {
        int group = (int)call->code->AT(accesses)[k].AT(group);
        if (group < 0 || leveller->arrays[group].end)
            continue;
        Range hull = group_hull(call, group);
        long base = group_base(call, group);
        int shift = __builtin_ctzl((unsigned long)size_of(call, k));
        leveller->arrays[group] = (Array){base + hull.begin, base + hull.end, elements, shift};
        elements += ((hull.end - hull.begin) >> shift) + 1;
    }
    return elements <= SPARSEST_ARRAY * (survey->before[survey->block_count].events + 1024) &&
           (leveller->uses = GET_ZEROED(Use, elements));
}

/* An event is twice an address, plus one for a write. The address becomes the number of its use. */
static void number_events(const Leveller *leveller, long *events, long count)
{
    for (long i = 0; i < count; i++) {
        long address = events[i] >> 1;
        const Array *array = leveller->arrays;
        while (address < array->begin || address >= array->end) /* the first, as members interleave */
            array++;
        events[i] = 2 * (array->first_use + ((address - array->begin) >> array->shift)) + (events[i] & 1);
    }
}

static int place_iteration(Use *uses, const long *events, int count, int level)
{
    for (int i = 0; i < count; i++) {
        const Use *use = &uses[events[i] >> 1];
        level = MAX(level, events[i] & 1 ? MAX(use->written, use->read) : use->written);
    }
    level++;
    for (int i = 0; i < count; i++) {
        Use *use = &uses[events[i] >> 1];
        if (events[i] & 1)
            use->written = level;
        else
            use->read = MAX(use->read, level);
    }
    return level;
}

static long own_address(const Call *call, long iteration)
{
    int target = sweep_of(call)->AT(target);
    return call->first[target] + iteration * call->stride[target];
}

/* A column waits for those that update its own element, and for no other. */
static int place_column(const Leveller *leveller, long own, const long *events, int count, int level)
{
    const Array *array = leveller->arrays;
    if (own >= array->begin && own < array->end)
        level = MAX(level, leveller->uses[(own - array->begin) >> array->shift].written);
    level++;
    for (int i = 0; i < count; i++)
        leveller->uses[events[i] >> 1].written = MAX(leveller->uses[events[i] >> 1].written, level);
    return level;
}

/* Until they are placed, the iterations have their numbers of events for levels. */
static void take_turn(Leveller *leveller, long turn, Buffer *space)
{
    const Call *call = leveller->call;
    const Survey *survey = &call->plan->survey;
    long from = turn * BLOCKS_PER_TURN, to = MIN(from + BLOCKS_PER_TURN, blocks_before_end(survey)),
         count = survey->before[to].events - survey->before[from].events;
    Slot state[MAX_SLOTS];
    Job job = job_for_blocks(call, from, to, state);
    long *events = job.AT(sources) = buffer_reserve(space, (size_t)count * sizeof(long));
    job.AT(lengths) = leveller->level + job.AT(lo);
    if (events) {
        call->code->AT(trace)((Slot *)call->slots, &job);
        number_events(leveller, events, count);
    } else {
        leveller->failed = true;
    }
    team_await(0, &leveller->turns_placed, turn);
    int deepest = leveller->deepest, floor = MAX(0, deepest - GREATEST_LAG);
    long next_strip = leveller->plane ? job.AT(lo) : LONG_MAX;
    for (long i = job.AT(lo); events && i < job.AT(hi); i++) {
        int length = leveller->level[i];
        if (i == next_strip) {
            long position = i % leveller->plane, strip = position / leveller->strip;
            floor = (int)strip * LEVELS_PER_STRIP;
            next_strip = i - position + MIN((strip + 1) * leveller->strip, leveller->plane);
        }
        leveller->level[i] = is_by_columns(call)
                                 ? place_column(leveller, own_address(call, i), events, length, floor)
                                 : place_iteration(leveller->uses, events, length, floor);
        deepest = MAX(deepest, leveller->level[i]);
        events += length;
    }
    leveller->deepest = deepest;
    leveller->turns_placed++;
}

static void take_turns(void *context, int part)
{
    (void)part;
    Leveller *leveller = context;
    Buffer space = {0};
    for (long turn;
         (turn = leveller->next_turn++) * BLOCKS_PER_TURN < blocks_before_end(&leveller->call->plan->survey);)
        take_turn(leveller, turn, &space);
    buffer_release(&space);
}

/* The number of iterations in a plane, if a sample of a sweep's rows look only back within their planes and
   straight across them. A wrong answer costs only time. */
static long plane_of(const Call *call, const long *events, const int *lengths, Range rows, long stride)
{
    long plane = 0;
    for (int checks = 0; checks < 2; checks++) {
        const long *event = events;
        for (long i = rows.begin; i < rows.end; i++) {
            const long *end = event + lengths[i - rows.begin], own = own_address(call, i);
            for (; event < end; event++) {
                long distance = labs(own - (*event >> 1)) / labs(stride);
                bool is_later = ((*event >> 1) > own) == (stride > 0);
                if (checks && plane && distance < plane &&
                    (is_later ? i % plane + distance >= plane : distance > i % plane))
                    return 0;
                plane = MAX(plane, distance);
            }
        }
    }
    return plane;
}

static void choose_strips(const Call *call, Leveller *leveller)
{
    enum { ROWS_PER_TILE = 1500, LEAST_STRIP = 32, LEAST_PLANES = 8, STRIPS_PER_THREAD = 4 };
    const Survey *survey = &call->plan->survey;
    long block = survey->block_count * 5 / 11,
         threads = threads_for(survey->before[survey->block_count].work / 2);
    Slot state[MAX_SLOTS];
    Job job = job_for_blocks(call, block, block + 1, state);
    job.AT(sources) = GET(long, survey->before[block + 1].events - survey->before[block].events);
    job.AT(lengths) = leveller->level;
    long stride = call->stride[sweep_of(call)->AT(target)], plane = 0;
    if (job.AT(sources) && stride && threads > 1) {
        call->code->AT(trace)((Slot *)call->slots, &job);
        plane = plane_of(call, job.AT(sources), job.AT(lengths), (Range){job.AT(lo), job.AT(hi)}, stride);
    }
    memory_put(job.AT(sources));
    long strips =
        MIN(MIN(STRIPS_PER_THREAD * threads, survey->end / threads / ROWS_PER_TILE), plane / LEAST_STRIP);
    if (strips > 2 && survey->end >= LEAST_PLANES * plane) {
        leveller->plane = plane;
        leveller->strip = (plane + strips - 1) / strips;
    }
}

static bool find_levels(const Call *call, Leveller *leveller)
{
    if (has_trait(call, AT(sweeps)))
        choose_strips(call, leveller);
    team_run(parts_for(call->plan->survey.before[call->plan->survey.block_count].events / 8), take_turns,
             leveller);
    return !leveller->failed;
}

/* The number of levels that so many iterations in the middle lie across. */
static long levels_spanned(const Survey *survey, const int *level, long size)
{
    const int *sample = level + (survey->end - size) / 2;
    int least = INT_MAX, most = 0;
    for (long i = 0; i < size; i++) {
        least = MIN(least, sample[i]);
        most = MAX(most, sample[i]);
    }
    return most - least + 1;
}

/* The user's own statements have no lanes to fill, and read their arrays best in order. Neighbouring levels
   may become one for them, as a level's iterations keep their order, and one thread runs a window's. */
static void merge_levels(const Survey *survey, int *level)
{
    enum { LEAST_LEFT = 8, MOST_HALVINGS = 4 };
    long spanned = levels_spanned(survey, level, MIN(LEAST_WINDOW, survey->end));
    int halvings = 0;
    while (halvings < MOST_HALVINGS && spanned >> halvings >= 2L * LEAST_LEFT)
        halvings++;
    for (long i = 0; i < survey->end; i++)
        level[i] >>= halvings;
}

/* A packed window should hold many iterations of each level that it spans, so that lanes fill. Windows come
   in pairs, to share out evenly. */
static long choose_window(const Survey *survey, const int *level, bool has_strips, bool is_packed)
{
    enum { WANTED_WIDTH = 32, FORCED_WINDOWS = 4 };
    long size = has_strips ? LARGEST_WINDOW : LEAST_WINDOW;
    while (is_packed && size < LARGEST_WINDOW && size < survey->end &&
           size < WANTED_WIDTH * levels_spanned(survey, level, size))
        size *= 2;
    long count = survey->end < 2L * LEAST_WINDOW ? 1 : (survey->end + 2 * size - 1) / (2 * size) * 2;
    count = settings.policy == POLICY_AUTO ? count : MAX(count, FORCED_WINDOWS);
    return (blocks_before_end(survey) + count - 1) / count * survey->block_size;
}

/* `counts` is all zero before and after. Returns the number of tasks so far. */
static int order_window(Levels *levels, const int *level, Range rows, int *counts, int task_count)
{
    int least = INT_MAX, most = 0, position = (int)rows.begin;
    for (long i = rows.begin; i < rows.end; i++) {
        counts[level[i]]++;
        least = MIN(least, level[i]);
        most = MAX(most, level[i]);
    }
    for (int at = least; at <= most; at++) {
        int end = position + counts[at];
        counts[at] = position;
        for (; position < end; position = MIN(position + WIDEST_TASK, end)) {
            if (levels->tasks)
                levels->tasks[task_count] = (Task){position, MIN(position + WIDEST_TASK, end), at};
            task_count++;
        }
    }
    for (long i = rows.begin; levels->tasks && i < rows.end; i++)
        levels->rows[counts[level[i]]++] = (int)i;
    memset(counts + least, 0, (size_t)(most - least + 1) * sizeof *counts);
    return task_count;
}

static bool order_rows(const Survey *survey, const Leveller *leveller, Levels *levels)
{
    int *counts = GET_ZEROED(int, leveller->deepest + 1);
    bool is_packed = leveller->call->code->AT(product);
    levels->has_strips = leveller->plane != 0;
    levels->window_size = choose_window(survey, leveller->level, levels->has_strips, is_packed);
    if (!is_packed)
        merge_levels(survey, leveller->level);
    levels->window_count = (survey->end + levels->window_size - 1) / levels->window_size;
    levels->rows = GET(int, survey->end);
    levels->first_task = GET_ZEROED(int, levels->window_count + 1);
    levels->next_task = GET(int, levels->window_count);
    bool has_memory = counts && levels->rows && levels->first_task && levels->next_task;
    for (int pass = 0; pass < 2 && has_memory; pass++) { /* the first only counts the tasks */
        for (long window = 0; window < levels->window_count; window++) {
            Range rows = {window * levels->window_size, MIN((window + 1) * levels->window_size, survey->end)};
            levels->first_task[window + 1] =
                order_window(levels, leveller->level, rows, counts, levels->first_task[window]);
        }
        if (pass == 0)
            has_memory = (levels->tasks = GET(Task, levels->first_task[levels->window_count])) != NULL;
    }
    memory_put(counts);
    return has_memory;
}

bool levels_build(Call *call, Levels *levels)
{
    Leveller leveller = {call, .level = GET(int, call->trips)};
    bool built = leveller.level && map_arrays(call, &leveller) && find_levels(call, &leveller) &&
                 order_rows(&call->plan->survey, &leveller, levels);
    memory_put(leveller.level);
    memory_put(leveller.uses);
    return built;
}

void levels_release(Levels *levels)
{
    memory_put(levels->rows);
    memory_put(levels->tasks);
    memory_put(levels->first_task);
    memory_put(levels->next_task);
}
