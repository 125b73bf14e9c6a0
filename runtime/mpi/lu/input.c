/* Brings A into the form that the factorisations read: whole on every rank, by columns, in their order. */
#include "runtime/mpi/lu/factors.h"

#include <inttypes.h>
#include <limits.h>

typedef struct {
    int row, column;
} Place;

static void list_places(const splift_part *part, Place *places)
{
    splift_span lines = part->by_columns ? part->columns : part->rows;
    for (int64_t l = 0; l < lines.count; l++) {
        int line = (int)(lines.first + l * lines.stride);
        for (int64_t entry = part->starts[l]; entry < part->starts[l + 1]; entry++) {
            int index = (int)part->indices[entry];
            places[entry] = part->by_columns ? (Place){index, line} : (Place){line, index};
        }
    }
}

/* Sorting by rows first gives one order whatever the distribution, and so the same pivots. */
static bool sort_places(int n, const Place *places, int count, Heap *heap, Columns *whole)
{
    long *by_row = TAKE_ZEROED(heap, long, n + 2), *by_column = TAKE_ZEROED(heap, long, n + 2);
    int *order = TAKE(heap, int, count), *first = TAKE(heap, int, n + 1), *rows = TAKE(heap, int, count),
        *sources = TAKE(heap, int, count);
    if (heap->has_failed)
        return false;
    for (int entry = 0; entry < count; entry++) {
        by_row[places[entry].row + 2]++;
        by_column[places[entry].column + 2]++;
    }
    counts_to_cursors(by_row, n);
    counts_to_cursors(by_column, n);
    for (int entry = 0; entry < count; entry++)
        order[by_row[places[entry].row + 1]++] = entry;
    for (int i = 0; i < count; i++) {
        long at = by_column[places[order[i]].column + 1]++;
        rows[at] = places[order[i]].row;
        sources[at] = order[i];
    }
    for (int j = 0; j <= n; j++)
        first[j] = (int)by_column[j];
    *whole = (Columns){first, rows, sources};
    return true;
}

splift_status gather_pattern(splift_lu *lu, const splift_matrix *matrix, Heap *heap, Columns *whole)
{
    splift_part part = splift_matrix_part(matrix);
    Spread *spread = &lu->spread;
    int own = (int)part.starts[part.by_columns ? part.columns.count : part.rows.count];
    int64_t total = ranks_total(&lu->ranks, own);
    if (total >= INT_MAX)
        return fail(SPLIFT_INVALID, "%" PRId64 " entries are too many to factor", total);
    spread->entry_count = (int)total;
    spread->counts = TAKE(&lu->heap, int, lu->ranks.size);
    spread->offsets = TAKE_ZEROED(&lu->heap, int, lu->ranks.size);
    spread->gathered = is_alone(lu) ? NULL : TAKE_ZEROED(&lu->heap, double, total + 1);
    Place *places = TAKE(heap, Place, total);
    splift_status status = lu_agree_on_memory(lu, !lu->heap.has_failed && places);
    if (status)
        return status;
    MPI_Allgather(&own, 1, MPI_INT, spread->counts, 1, MPI_INT, lu->ranks.comm);
    for (int rank = 1; rank < lu->ranks.size; rank++)
        spread->offsets[rank] = spread->offsets[rank - 1] + spread->counts[rank - 1];
    list_places(&part, places + spread->offsets[lu->ranks.rank]);
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_2INT, places, spread->counts, spread->offsets, MPI_2INT,
                   lu->ranks.comm);
    return lu_agree_on_memory(lu, sort_places(lu->n, places, spread->entry_count, heap, whole));
}

const double *gather_values(const splift_lu *lu, const double *own)
{
    const Spread *spread = &lu->spread;
    if (is_alone(lu))
        return own;
    MPI_Allgatherv(own, spread->counts[lu->ranks.rank], MPI_DOUBLE, spread->gathered, spread->counts,
                   spread->offsets, MPI_DOUBLE, lu->ranks.comm);
    return spread->gathered;
}

/* The two parts share their arrays: those outside fill them from the end, and are then turned round. */
typedef struct {
    int *inside_first, *outside_first, *rows, *sources;
} Parts;

static void split_entries(const splift_lu *lu, const Columns *whole, const int *position_of, Parts parts)
{
    int inside = 0, outside = whole->first[lu->n];
    parts.inside_first[0] = parts.outside_first[0] = 0;
    for (int k = 0, block = 0; k < lu->n; k++) {
        block += k == lu->blocks[block + 1];
        int column = lu->column_at[k], top = lu->blocks[block];
        for (int entry = whole->first[column], end = whole->first[column + 1]; entry < end; entry++) {
            int position = position_of[whole->rows[entry]], at = position >= top ? inside++ : --outside;
            parts.rows[at] = position;
            parts.sources[at] = source_of(whole, entry);
        }
        parts.inside_first[k + 1] = inside;
        parts.outside_first[k + 1] = whole->first[lu->n] - outside;
    }
}

static void reverse(int *items, int count)
{
    for (int *last = items + count - 1; items < last; items++, last--) {
        int kept = *items;
        *items = *last;
        *last = kept;
    }
}

splift_status arrange(splift_lu *lu, const Columns *whole)
{
    Heap *heap = &lu->heap, scratch = {0};
    int n = lu->n, count = whole->first[n], *position_of = TAKE(&scratch, int, n);
    Parts parts = {TAKE(heap, int, n + 1), TAKE(heap, int, n + 1), TAKE(heap, int, count),
                   TAKE(heap, int, count)};
    lu->weights = TAKE(heap, double, n);
    lu->is_own = TAKE(heap, bool, n);
    heap->has_failed |= scratch.has_failed;
    if (!heap->has_failed) {
        for (int k = 0; k < n; k++) {
            position_of[lu->row_at[k]] = k;
            lu->weights[k] = lu->work[lu->row_at[k]];
            lu->work[lu->row_at[k]] = 0;
            lu->is_own[k] = owns_row(lu, lu->row_at[k]);
        }
        split_entries(lu, whole, position_of, parts);
        for (int entry = 0; entry < count && !is_alone(lu); entry++)
            parts.sources[entry] = lu->is_own[parts.rows[entry]] ? parts.sources[entry] : count;
        int inside = parts.inside_first[n];
        lu->inside = (Columns){parts.inside_first, parts.rows, parts.sources};
        lu->outside = (Columns){parts.outside_first, parts.rows + inside, parts.sources + inside};
        reverse(parts.rows + inside, count - inside);
        reverse(parts.sources + inside, count - inside);
        lu->outside_values = TAKE(heap, double, count - inside);
        lu->summary.entries = count - inside;
    }
    heap_release(&scratch);
    return lu_agree_on_memory(lu, !heap->has_failed);
}

void load_outside(splift_lu *lu, const double *values)
{
    for (int entry = 0; entry < lu->outside.first[lu->n]; entry++)
        lu->outside_values[entry] = values[lu->outside.sources[entry]];
}
