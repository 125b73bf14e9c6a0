#include "runtime/mpi/matrix.h"

#include <string.h>

static int owner_of_entry(const void *matrix, const Entry *entry)
{
    return matrix_owner(matrix, entry->row, entry->column);
}

static splift_status build_once(const Ranks *ranks, const Source *source, splift_distribution distribution,
                                splift_matrix **result)
{
    splift_matrix *matrix = GET_ZEROED(splift_matrix, 1);
    splift_status status = agree_on_memory(ranks, matrix);
    *result = NULL;
    if (status) {
        memory_put(matrix);
        return status;
    }
    matrix->ranks = ranks_join(ranks->comm);
    matrix->distribution = distribution;
    status = partition(matrix, source);
    status = status ? status : assemble(ranks, source, owner_of_entry, matrix, &matrix->lines);
    if (status)
        splift_matrix_free(matrix);
    else
        *result = matrix;
    return status;
}

splift_status matrix_build(const Ranks *ranks, const Source *source, splift_distribution distribution,
                           splift_matrix **result)
{
    splift_status status = build_once(ranks, source, distribution, result);
    if (status || ranks_total(ranks, source->count - lines_entries(&(*result)->lines)) == 0)
        return status;
    /* Repeated entries have been added up, which has upset the balance and left room unused. */
    splift_matrix *first = *result;
    Source distinct = matrix_source(first);
    status = build_once(ranks, &distinct, distribution, result);
    splift_matrix_free(first);
    return status;
}

static splift_status check_entries(int64_t count, const int64_t *columns, const double *values, int64_t width)
{
    splift_status status = check_array(count, values);
    return status ? status : check_indices("column", count, columns, width);
}

typedef struct {
    const int64_t *rows, *columns;
    const double *values;
    int64_t before;
} Triples;

static void read_triples(const void *context, int64_t first, int count, Entry *entries)
{
    const Triples *triples = context;
    for (int64_t at = first; at < first + count; at++)
        *entries++ =
            (Entry){triples->rows[at], triples->columns[at], triples->before + at, triples->values[at]};
}

splift_status splift_matrix_from_entries(MPI_Comm comm, int64_t height, int64_t width, int64_t count,
                                         const int64_t *rows, const int64_t *columns, const double *values,
                                         splift_distribution distribution, splift_matrix **result)
{
    Ranks ranks = ranks_join(comm);
    *result = NULL;
    splift_status status = check_shape(&ranks, height, width);
    status = status ? status : agree(&ranks, check_indices("row", count, rows, height));
    status = status ? status : agree(&ranks, check_entries(count, columns, values, width));
    if (!status) {
        Triples triples = {rows, columns, values, ranks_total_before(&ranks, count)};
        Source source = {height, width, count, ENTRIES_NEED_SORTING, read_triples, &triples};
        status = matrix_build(&ranks, &source, distribution, result);
    }
    ranks_leave(&ranks);
    return status;
}

static splift_status check_rows(const Lines *rows, int64_t width)
{
    int64_t first = rows->starts[0];
    return check_entries(lines_entries(rows), rows->indices ? rows->indices + first : NULL, rows->values,
                         width);
}

static bool rows_ascend(const Lines *rows)
{
    for (int64_t row = 0; row < rows->span.count; row++)
        for (int64_t at = rows->starts[row] + 1; at < rows->starts[row + 1]; at++)
            if (rows->indices[at - 1] >= rows->indices[at])
                return false;
    return true;
}

splift_status splift_matrix_from_rows(MPI_Comm comm, int64_t count, int64_t width, const int64_t *starts,
                                      const int64_t *columns, const double *values,
                                      splift_distribution distribution, splift_matrix **result)
{
    Ranks ranks = ranks_join(comm);
    Lines rows = {{0, count, 1}, false, (int64_t *)starts, (int64_t *)columns, NULL, (double *)values};
    *result = NULL;
    splift_status status = agree(&ranks, check_starts(count, starts));
    int64_t height = ranks_total(&ranks, status ? 0 : count);
    status = status ? status : check_shape(&ranks, height, width);
    status = status ? status : agree(&ranks, check_rows(&rows, width));
    if (!status) {
        rows.span.first = ranks_total_before(&ranks, count);
        Arrangement arrangement =
            ranks_total(&ranks, !rows_ascend(&rows)) ? ENTRIES_KEEP_ORDER : ENTRIES_ASCEND;
        Source source = {height, width, lines_entries(&rows), arrangement, lines_read, &rows};
        status = matrix_build(&ranks, &source, distribution, result);
    }
    ranks_leave(&ranks);
    return status;
}

splift_status splift_matrix_redistribute(const splift_matrix *from, splift_distribution distribution,
                                         splift_matrix **result)
{
    Source source = matrix_source(from);
    return matrix_build(&from->ranks, &source, distribution, result);
}

void splift_matrix_free(splift_matrix *matrix)
{
    if (!matrix)
        return;
    executors_free(matrix);
    lines_release(&matrix->lines);
    if (matrix->columns != matrix->rows)
        splift_layout_free(matrix->columns);
    splift_layout_free(matrix->rows);
    ranks_leave(&matrix->ranks);
    memory_put(matrix->column_cuts);
    memory_put(matrix);
}

void splift_matrix_set_values(splift_matrix *matrix, const double *values)
{
    executors_free(matrix);
    if (lines_entries(&matrix->lines))
        memmove(matrix->lines.values, values, (size_t)lines_entries(&matrix->lines) * sizeof *values);
}

const splift_layout *splift_matrix_rows(const splift_matrix *matrix)
{
    return matrix->rows;
}

const splift_layout *splift_matrix_columns(const splift_matrix *matrix)
{
    return matrix->columns;
}

splift_distribution splift_matrix_distribution(const splift_matrix *matrix)
{
    return matrix->distribution;
}

splift_part splift_matrix_part(const splift_matrix *matrix)
{
    const Lines *lines = &matrix->lines;
    return (splift_part){matrix->row_span, matrix->column_span, lines->by_columns,
                         lines->starts,    lines->indices,      lines->values};
}
