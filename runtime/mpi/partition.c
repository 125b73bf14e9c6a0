/* The distributions of Asenjo, Trabado, Ujaldon and Zapata, "Compilation Issues for Irregular Problems".

   MRD cuts the rows into strips of equally many entries, and then each strip's columns. BRS and BCS deal rows
   and columns out in turn. */
#include "runtime/mpi/cuts.h"
#include "runtime/mpi/matrix.h"

typedef struct {
    const Source *source;
    bool takes_columns;
    const splift_matrix *in_strips_of; /* null to make one group of all */
} Coordinates;

/* The vectors of a strip are cut among its own ranks. */
static int strip_of(const splift_matrix *matrix, int64_t row)
{
    const splift_distribution *mesh = &matrix->distribution;
    if (mesh->mesh_rows == 1)
        return 0;
    int rank = (int)part_holding(matrix->rows->cuts, matrix->ranks.size, row);
    return mesh->mesh_columns == 1 ? rank : rank / mesh->mesh_columns;
}

int matrix_owner(const splift_matrix *matrix, int64_t row, int64_t column)
{
    int P = matrix->distribution.mesh_rows, Q = matrix->distribution.mesh_columns;
    if (is_scattered(matrix->distribution.scheme))
        return (int)(row % P * Q + column % Q);
    int first = strip_of(matrix, row) * Q;
    return first + part_of_key(matrix->column_cuts + first, Q, (uint64_t)column);
}

Source matrix_source(const splift_matrix *matrix)
{
    return (Source){matrix->rows->length,
                    matrix->columns->length,
                    lines_entries(&matrix->lines),
                    matrix->lines.orders ? ENTRIES_KEEP_ORDER : ENTRIES_ASCEND,
                    lines_read,
                    &matrix->lines};
}

static void read_coordinates(const void *context, int64_t first, int count, Key *keys)
{
    const Coordinates *coordinates = context;
    Entry entries[KEY_BATCH];
    coordinates->source->read(coordinates->source->context, first, count, entries);
    for (int i = 0; i < count; i++)
        keys[i] = (Key){coordinates->in_strips_of ? strip_of(coordinates->in_strips_of, entries[i].row) : 0,
                        (uint64_t)(coordinates->takes_columns ? entries[i].column : entries[i].row)};
}

/* Leaves the cuts in the matrix's `column_cuts`, which has one for each rank. */
static splift_status cut(splift_matrix *matrix, Coordinates coordinates, int groups)
{
    const Source *source = coordinates.source;
    Keys keys = {source->count, read_coordinates, &coordinates, groups,
                 (uint64_t)(coordinates.takes_columns ? source->width : source->height)};
    return find_cuts(&matrix->ranks, &keys, matrix->ranks.size / groups, matrix->column_cuts);
}

static splift_span own_part(const uint64_t *cuts, int part, int parts, int64_t length)
{
    return (splift_span){(int64_t)cuts[part],
                         (part + 1 < parts ? (int64_t)cuts[part + 1] : length) - (int64_t)cuts[part], 1};
}

/* Under MRD each rank's elements of a vector stand for equally many entries. */
static splift_status lay_out(splift_matrix *matrix, const Source *source, bool takes_columns,
                             splift_layout **layout)
{
    const Ranks *ranks = &matrix->ranks;
    int64_t length = takes_columns ? source->width : source->height;
    if (is_scattered(matrix->distribution.scheme))
        return layout_cyclic(ranks, length, matrix->distribution.mesh_rows, layout);
    bool is_empty = ranks_total(ranks, source->count) == 0;
    splift_status status = cut(matrix, (Coordinates){source, takes_columns}, 1);
    for (int rank = 0; is_empty && rank < ranks->size; rank++)
        matrix->column_cuts[rank] = (uint64_t)even_cut(length, rank, ranks->size);
    return status ? status
                  : splift_layout_new(ranks->comm,
                                      own_part(matrix->column_cuts, ranks->rank, ranks->size, length).count,
                                      layout);
}

static splift_status settle(const Ranks *ranks, splift_distribution *distribution, bool by_columns)
{
    splift_status status = agree_on_values(ranks, "the scheme", 1, &(int64_t){distribution->scheme});
    if (status)
        return status;
    if ((unsigned)distribution->scheme > SPLIFT_BCS)
        return fail(SPLIFT_INVALID, "there is no scheme %d", (int)distribution->scheme);
    int sides[] = {distribution->mesh_rows, distribution->mesh_columns};
    if (!sides[0] && !sides[1])
        sides[!by_columns] = 1;
    status = settle_mesh(ranks, 2, sides);
    *distribution = (splift_distribution){distribution->scheme, sides[0], sides[1]};
    return status;
}

static splift_status find_region(splift_matrix *matrix, const Source *source)
{
    int P = matrix->distribution.mesh_rows, Q = matrix->distribution.mesh_columns;
    int p = matrix->ranks.rank / Q, q = matrix->ranks.rank % Q, first = p * Q;
    if (is_scattered(matrix->distribution.scheme)) {
        matrix->row_span = cyclic_span(source->height, p, P);
        matrix->column_span = cyclic_span(source->width, q, Q);
        return SPLIFT_OK;
    }
    splift_status status = cut(matrix, (Coordinates){source, true, matrix}, P);
    const int64_t *strip = matrix->rows->cuts + first;
    matrix->row_span = (splift_span){strip[0], strip[Q] - strip[0], 1};
    matrix->column_span = own_part(matrix->column_cuts + first, q, Q, source->width);
    return status;
}

splift_status partition(splift_matrix *matrix, const Source *source)
{
    splift_scheme scheme = matrix->distribution.scheme;
    bool by_columns = scheme == SPLIFT_MRD_COLUMNS || scheme == SPLIFT_BCS;
    matrix->column_cuts = GET(uint64_t, matrix->ranks.size);
    splift_status status = agree_on_memory(&matrix->ranks, matrix->column_cuts);
    status = status ? status : settle(&matrix->ranks, &matrix->distribution, by_columns);
    status = status ? status : lay_out(matrix, source, false, &matrix->rows);
    if (source->height == source->width)
        matrix->columns = matrix->rows;
    else if (!status)
        status = lay_out(matrix, source, true, &matrix->columns);
    status = status ? status : find_region(matrix, source);
    matrix->lines = (Lines){by_columns ? matrix->column_span : matrix->row_span, by_columns};
    return status;
}
