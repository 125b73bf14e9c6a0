/* Chooses the pivots of one round: in a few of the shortest columns, the entries that pass the threshold and
   cost least by Markowitz's count, as many as are independent of each other. Every tie is broken by A's own
   numbers, so all ranks choose alike, and on any mesh. */
#include "runtime/mpi/lu/right.h"

#include <math.h>
#include <stdlib.h>

enum { LEAST_CANDIDATES = 4, TOLERATED_COST_FACTOR = 2 };

static void set_key(const Right *right, int column, int64_t key)
{
    int64_t *tree = right->shortest;
    long at = (long)right->lu->n + column;
    for (tree[at] = key; at > 1 && tree[at / 2] != MIN(tree[at], tree[at ^ 1]); at /= 2)
        tree[at / 2] = MIN(tree[at], tree[at ^ 1]);
}

void rank_column(const Right *right, int column)
{
    set_key(right, column, (int64_t)right->column_counts[column] << 32 | column);
}

int take_shortest_column(const Right *right)
{
    int column = (int)(right->shortest[1] & INT32_MAX);
    set_key(right, column, INT64_MAX);
    return column;
}

int share_entries(const Right *right, int count)
{
    const Ranks *ranks = &right->lu->ranks;
    if (is_alone(right->lu))
        return count;
    int words = count * (int)(sizeof(Entry) / sizeof(int64_t)), total = 0;
    MPI_Allgather(&words, 1, MPI_INT, right->counts, 1, MPI_INT, ranks->comm);
    for (int rank = 0; rank < ranks->size; total += right->counts[rank++])
        right->offsets[rank] = total;
    memmove((int64_t *)right->received + right->offsets[ranks->rank], right->received,
            (size_t)count * sizeof(Entry));
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_INT64_T, right->received, right->counts, right->offsets, MPI_INT64_T,
                   ranks->comm);
    return total / (int)(sizeof(Entry) / sizeof(int64_t));
}

/* Returns their number. */
static int fetch_candidates(Right *right)
{
    const Cell *cells = right->lists.cells.items;
    int n = right->lu->n, most = MIN(right->wanted_candidates, n - right->step), count = 0, own = 0;
    for (long used = 0; count < most && used + (right->shortest[1] >> 32) <= n; count++) {
        int column = take_shortest_column(right);
        right->candidates[count] = (Candidate){{right->column_entries + used}, {-1, column}};
        right->column_marks[column] = count;
        used += right->column_counts[column];
        for (int cell = right->lists.column_heads[column]; cell; cell = cells[cell].down)
            right->received[own++] = (Entry){cells[cell].row, column, cells[cell].value};
    }
    for (int i = 0, total = share_entries(right, own); i < total; i++) {
        Line *line = &right->candidates[right->column_marks[right->received[i].column]].column;
        line->entries[line->count++] = right->received[i];
    }
    for (int i = 0; i < count; i++)
        right->column_marks[right->candidates[i].pivot.column] = -1;
    return count;
}

static double size_of(const Right *right, Entry entry)
{
    return fabs(entry.value) * right->weights[entry.row];
}

static bool is_better(const Right *right, Entry entry, Entry best)
{
    int difference = right->row_counts[entry.row] - right->row_counts[best.row];
    if (difference)
        return difference < 0;
    double size = size_of(right, entry), best_size = size_of(right, best);
    return size != best_size ? size > best_size : entry.row < best.row;
}

static splift_status search_column(const Right *right, Candidate *candidate)
{
    const Entry *entries = candidate->column.entries, *end = entries + candidate->column.count;
    int64_t largest = 0;
    for (const Entry *entry = entries; entry < end; entry++) {
        if (size_bits(size_of(right, *entry)) > largest) {
            largest = size_bits(size_of(right, *entry));
            candidate->pivot = *entry;
        }
    }
    splift_status status = judge_largest(largest);
    if (status)
        return fail_in_column(status, candidate->pivot.column);
    double least = right->lu->options.threshold * size_of(right, candidate->pivot);
    for (const Entry *entry = entries; entry < end; entry++)
        if (entry->value != 0 && size_of(right, *entry) >= least &&
            is_better(right, *entry, candidate->pivot))
            candidate->pivot = *entry;
    candidate->cost = (candidate->column.count - 1L) * (right->row_counts[candidate->pivot.row] - 1);
    return SPLIFT_OK;
}

static int compare_costs(const void *first, const void *second)
{
    const Candidate *a = first, *b = second;
    return a->cost != b->cost ? (a->cost > b->cost) - (a->cost < b->cost) : a->pivot.column - b->pivot.column;
}

enum { IN_PIVOT_COLUMN, IS_PIVOT_ROW };

/* Neither this pivot nor any that is taken has an entry in the other's row. */
static bool is_independent(const Right *right, const Candidate *candidate)
{
    for (int i = 0; i < candidate->column.count; i++)
        if (right->row_marks[candidate->column.entries[i].row] == IS_PIVOT_ROW)
            return false;
    return right->row_marks[candidate->pivot.row] < 0;
}

static void mark_rows(const Right *right, const Candidate *candidate, int mark)
{
    for (int i = 0; i < candidate->column.count; i++)
        right->row_marks[candidate->column.entries[i].row] = mark;
}

static void keep_independent(Right *right, int count)
{
    long most_cost = TOLERATED_COST_FACTOR * right->candidates[0].cost, room = right->lu->n;
    right->pivot_count = 0;
    for (int i = 0; i < count; i++) {
        Candidate candidate = right->candidates[i];
        int length = right->row_counts[candidate.pivot.row];
        if (candidate.cost > most_cost || length > room || !is_independent(right, &candidate)) {
            rank_column(right, candidate.pivot.column);
            continue;
        }
        room -= length;
        mark_rows(right, &candidate, IN_PIVOT_COLUMN);
        right->row_marks[candidate.pivot.row] = IS_PIVOT_ROW;
        right->candidates[right->pivot_count++] = candidate;
    }
    for (int i = 0; i < right->pivot_count; i++)
        mark_rows(right, &right->candidates[i], -1);
}

splift_status choose_pivots(Right *right)
{
    right->wanted_candidates = MIN(3 * right->pivot_count + LEAST_CANDIDATES, MOST_CANDIDATES);
    int count = fetch_candidates(right);
    for (int i = 0; i < count; i++) {
        splift_status status = search_column(right, &right->candidates[i]);
        if (status)
            return status;
    }
    qsort(right->candidates, (size_t)count, sizeof *right->candidates, compare_costs);
    keep_independent(right, count);
    return SPLIFT_OK;
}
