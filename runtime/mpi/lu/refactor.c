/* New values on old pivots. Threads take whole subtrees of the elimination forest first. The columns above
   those form a pipeline, in which each waits for just the segment that it needs next. */
#include "runtime/mpi/lu/eliminate.h"

#include <sched.h>
#include <stdalign.h>
#include <xmmintrin.h>

/* Work is counted in scattered updates. */
enum {
    WORK_PER_COLUMN = 12,
    BLOCK_SPEEDUP = 4,
    WORK_PER_THREAD = 20000,
    LEAST_PIPELINED_WORK = 1000,
    TASKS_PER_THREAD = 8,
    SPINS_BEFORE_YIELD = 4000
};

enum { TRIALS = 3, REVIEW_PERIOD = 128 };
static const double LONG_JOB = 5e-3; /* seconds */

/* An old pivot may fall this far below the threshold. */
static const double LENIENCE = 1e-3;

struct Timetable {
    int parts, task_count, subtree_tasks;
    int *columns;        /* by task */
    long *first;         /* of each task */
    atomic_uint *rounds; /* the last in which each column was finished */
    unsigned round;
    double *work;      /* of the parts after the first */
    double seconds[2]; /* lately, alone and on threads */
};

/* Of some columns. Those of several are joined by taking the larger of each member. */
typedef struct {
    int64_t growth;
    int64_t failure; /* twice the steps from the first that failed to the end, plus one if it is not finite */
} Verdict;

ALWAYS_INLINE void join_verdicts(Verdict *verdict, Verdict other)
{
    *verdict = (Verdict){MAX(verdict->growth, other.growth), MAX(verdict->failure, other.failure)};
}

typedef struct {
    const splift_lu *lu;
    const double *values;
    Verdict verdicts[MAX_PARTS];
    alignas(64) atomic_int next_task;
} Job;

/* A failed column is stored all the same, which leaves x clear. */
ALWAYS_INLINE Verdict finish_column(const splift_lu *lu, int k, Output u, double *restrict x)
{
    const int *rows = lu->rows.items + lu->lower[k].rows;
    double *values = lu->lower_values.items + lu->lower[k].values;
    join_bits(lu, &x[k], 1);
    double pivot = lu->pivots[k] = x[k], size = pivot * lu->weights[k];
    int64_t largest = size_bits(size);
    x[k] = 0;
    for (int i = 0, length = lower_length(lu, k); i < length; i++) {
        double value = x[rows[i]];
        largest = MAX(largest, size_bits(value * lu->weights[rows[i]]));
        values[i] = value / pivot;
        x[rows[i]] = 0;
    }
    bool is_finite = largest < size_bits(INFINITY),
         is_sound = is_finite && largest < size_bits(size / (lu->options.threshold * LENIENCE));
    return (Verdict){MAX(largest, u.largest), is_sound ? 0 : 2L * (lu->n - k) + !is_finite};
}

static void await_column(const Timetable *table, int k)
{
    for (int spins = 0; atomic_load_explicit(&table->rounds[k], memory_order_acquire) != table->round;
         spins++)
        spins < SPINS_BEFORE_YIELD ? _mm_pause() : (void)sched_yield();
}

/* In a pipeline, the last step of a segment has waited for the others. */
ALWAYS_INLINE Verdict run_column(const Job *job, int k, bool is_pipelined, double *x)
{
    const splift_lu *lu = job->lu;
    const Segment *segment = lu->segments.items + lu->upper[k].segments,
                  *end = lu->segments.items + lu->upper[k + 1].segments;
    Output u = {lu->upper_values.items + lu->upper[k].values};
    scatter_column(lu, k, job->values, x);
    for (; segment < end; segment++) {
        if (is_pipelined)
            await_column(lu->timetable, segment->first + segment->count - 1);
        u = is_alone(lu) ? eliminate_segment(lu, *segment, NULL, x, u)
                         : eliminate_across(lu, *segment, NULL, x, u);
    }
    return finish_column(lu, k, u, x);
}

static Verdict run_columns(const Job *job, const int *columns, long count, double *x)
{
    Verdict verdict = {0};
    for (int i = 0; i < count; i++)
        join_verdicts(&verdict, run_column(job, columns ? columns[i] : i, false, x));
    return verdict;
}

/* A task waits only for earlier ones, which some thread has already taken. */
static void run_tasks(void *context, int part)
{
    Job *job = context;
    const Timetable *table = job->lu->timetable;
    double *x = part ? table->work + (part - 1L) * job->lu->n : job->lu->work;
    Verdict verdict = {0};
    for (int task; (task = job->next_task++) < table->task_count;) {
        const int *column = table->columns + table->first[task],
                  *end = table->columns + table->first[task + 1];
        if (task < table->subtree_tasks)
            join_verdicts(&verdict, run_columns(job, column, end - column, x));
        for (; column < end; column++) {
            if (task >= table->subtree_tasks)
                join_verdicts(&verdict, run_column(job, *column, true, x));
            atomic_store_explicit(&table->rounds[*column], table->round, memory_order_release);
        }
    }
    job->verdicts[part] = verdict;
}

/* Every column that a column needs lies below it. */
typedef struct {
    int *parent, *task;
    long *work, *subtree_work;
    long total;
} Forest;

/* Liu's algorithm, in which `task` first serves as a short cut to the root. */
static void grow_forest(const splift_lu *lu, Forest *forest)
{
    int *ancestor = forest->task;
    for (int k = 0; k < lu->n; k++) {
        long work = WORK_PER_COLUMN + lu->inside.first[k + 1] - lu->inside.first[k] + lower_length(lu, k),
             below = 0;
        forest->parent[k] = ancestor[k] = -1;
        for (long at = lu->upper[k].segments; at < lu->upper[k + 1].segments; at++) {
            Segment segment = lu->segments.items[at];
            work +=
                segment.count * (lower_length(lu, segment.first) + 1L) / MIN(segment.count, BLOCK_SPEEDUP);
            for (int step = segment.first + segment.count - 1, next; step >= 0 && step != k; step = next) {
                next = ancestor[step];
                ancestor[step] = k;
                if (next < 0) {
                    forest->parent[step] = k;
                    below += forest->subtree_work[step];
                }
            }
        }
        forest->work[k] = work;
        forest->subtree_work[k] = work + below;
        forest->total += work;
    }
}

static void assign_tasks(int n, const Forest *forest, Timetable *table)
{
    long most = forest->total / table->parts / TASKS_PER_THREAD, taken = most;
    for (int k = n; k-- > 0;) {
        int parent = forest->parent[k];
        if (forest->subtree_work[k] > most)
            continue;
        if (parent >= 0 && forest->subtree_work[parent] <= most) {
            forest->task[k] = forest->task[parent];
            continue;
        }
        if ((taken += forest->subtree_work[k]) > most) {
            taken = forest->subtree_work[k];
            table->task_count++;
        }
        forest->task[k] = table->task_count - 1;
    }
    table->subtree_tasks = table->task_count;
    taken = LEAST_PIPELINED_WORK;
    for (int k = 0; k < n; k++) {
        if (forest->subtree_work[k] <= most)
            continue;
        if (taken >= LEAST_PIPELINED_WORK) {
            taken = 0;
            table->task_count++;
        }
        taken += forest->work[k];
        forest->task[k] = table->task_count - 1;
    }
}

static Timetable *draw_up(const splift_lu *lu, Heap *heap, Heap *scratch)
{
    int n = lu->n;
    Forest forest = {TAKE(scratch, int, n), TAKE(scratch, int, n), TAKE(scratch, long, n),
                     TAKE(scratch, long, n)};
    Timetable *table = TAKE_ZEROED(heap, Timetable, 1);
    if (!table || scratch->has_failed)
        return NULL;
    grow_forest(lu, &forest);
    long parts = settings.policy == POLICY_AUTO ? forest.total / WORK_PER_THREAD : n;
    table->parts = parts < 2 ? 1 : (int)MIN(parts, team_size());
    if (table->parts == 1)
        return table;
    assign_tasks(n, &forest, table);
    table->columns = TAKE(heap, int, n);
    table->first = TAKE_ZEROED(heap, long, table->task_count + 2);
    table->rounds = TAKE_ZEROED(heap, atomic_uint, n);
    table->work = TAKE_ZEROED(heap, double, (table->parts - 1L) * n);
    if (heap->has_failed)
        return NULL;
    for (int k = 0; k < n; k++)
        table->first[forest.task[k] + 2]++;
    counts_to_cursors(table->first, table->task_count);
    for (int k = 0; k < n; k++)
        table->columns[table->first[forest.task[k] + 1]++] = k;
    return table;
}

/* What threads gain on a short job depends on how far apart their cores are, which can change. So both ways
   are timed at the start, and again at intervals. */
static bool wants_threads(const Timetable *table)
{
    unsigned turn = table->round % REVIEW_PERIOD;
    if (settings.policy != POLICY_AUTO || table->seconds[true] > LONG_JOB)
        return true;
    return turn < 2 * TRIALS ? turn < TRIALS : table->seconds[true] < table->seconds[false];
}

static Verdict run_by_timetable(Job *job, Timetable *table)
{
    Verdict verdict = {0};
    bool uses_threads = wants_threads(table),
         is_first_trial = table->round++ % REVIEW_PERIOD == (uses_threads ? 0 : TRIALS);
    double start = now();
    if (uses_threads)
        team_run(table->parts, run_tasks, job);
    else
        job->verdicts[0] = run_columns(job, NULL, job->lu->n, job->lu->work);
    double seconds = now() - start, *known = &table->seconds[uses_threads];
    *known = is_first_trial ? seconds : MIN(*known, seconds);
    for (int part = 0; part < table->parts; part++)
        join_verdicts(&verdict, job->verdicts[part]);
    return verdict;
}

/* False if the work is too small, or there are no threads or no memory for them. */
static bool has_timetable(splift_lu *lu)
{
    if (!lu->timetable && team_size() > 1) {
        Heap scratch = {0};
        heap_release(&lu->timetable_heap);
        lu->timetable = draw_up(lu, &lu->timetable_heap, &scratch);
        heap_release(&scratch);
    }
    return lu->timetable && lu->timetable->parts > 1;
}

splift_status refactor(splift_lu *lu, const double *values)
{
    Job job = {lu, values};
    forget_solves(lu);
    load_outside(lu, values);
    bool has_team = is_alone(lu) && runtime_enter();
    Verdict verdict = has_team && has_timetable(lu) ? run_by_timetable(&job, lu->timetable)
                                                    : run_columns(&job, NULL, lu->n, lu->work);
    if (has_team)
        runtime_leave();
    if (!is_alone(lu))
        MPI_Allreduce(MPI_IN_PLACE, &verdict.failure, 1, MPI_INT64_T, MPI_MAX, lu->ranks.comm);
    lu->growth = verdict.growth;
    if (!verdict.failure)
        return SPLIFT_OK;
    return fail_in_column(verdict.failure % 2 ? SPLIFT_INVALID : SPLIFT_SMALL_PIVOT,
                          lu->column_at[lu->n - verdict.failure / 2]);
}
