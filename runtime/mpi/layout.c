#include "runtime/mpi/layout.h"

/* A layout and its cuts, or its scratch, are one piece of memory. */
static splift_status layout_get(MPI_Comm comm, int64_t count, bool has_cuts, splift_layout **result)
{
    Ranks ranks = ranks_join(comm);
    size_t words = has_cuts ? ranks.size + 1UL : 2UL * ranks.size * turns_at_once(ranks.size);
    splift_layout *layout = memory_get_zeroed(sizeof *layout + words * sizeof(int64_t));
    splift_status status = agree(&ranks, check_count(count));
    *result = NULL;
    if (status || (status = agree_on_memory(&ranks, layout))) {
        memory_put(layout);
        ranks_leave(&ranks);
        return status;
    }
    *layout = (splift_layout){.ranks = ranks,
                              .cuts = has_cuts ? (int64_t *)(layout + 1) : NULL,
                              .scratch = has_cuts ? NULL : (double *)(layout + 1)};
    *result = layout;
    return SPLIFT_OK;
}

splift_status splift_layout_new(MPI_Comm comm, int64_t count, splift_layout **result)
{
    splift_status status = layout_get(comm, count, true, result);
    if (status)
        return status;
    splift_layout *layout = *result;
    MPI_Allgather(&count, 1, MPI_INT64_T, layout->cuts + 1, 1, MPI_INT64_T, layout->ranks.comm);
    for (int rank = 0; rank < layout->ranks.size; rank++)
        layout->cuts[rank + 1] += layout->cuts[rank];
    layout->length = layout->cuts[layout->ranks.size];
    layout->own = layout_span_of(layout, layout->ranks.rank);
    return SPLIFT_OK;
}

splift_status layout_cyclic(const Ranks *ranks, int64_t length, int mesh_rows, splift_layout **result)
{
    splift_status status = layout_get(ranks->comm, cyclic_span(length, 0, ranks->size).count, false, result);
    if (status)
        return status;
    (*result)->length = length;
    (*result)->mesh_rows = mesh_rows;
    (*result)->own = layout_span_of(*result, ranks->rank);
    return SPLIFT_OK;
}

void splift_layout_free(splift_layout *layout)
{
    if (!layout)
        return;
    ranks_leave(&layout->ranks);
    buffer_release(&layout->terms);
    memory_put(layout);
}

int64_t splift_layout_length(const splift_layout *layout)
{
    return layout->length;
}

splift_span splift_layout_span(const splift_layout *layout)
{
    return layout->own;
}

splift_span layout_span_of(const splift_layout *layout, int rank)
{
    if (layout->cuts)
        return (splift_span){layout->cuts[rank], layout->cuts[rank + 1] - layout->cuts[rank], 1};
    int mesh_columns = layout->ranks.size / layout->mesh_rows;
    return cyclic_span(layout->length, rank % mesh_columns * layout->mesh_rows + rank / mesh_columns,
                       layout->ranks.size);
}

int splift_layout_owner(const splift_layout *layout, int64_t index)
{
    if (index < 0 || index >= layout->length)
        return -1;
    if (layout->cuts)
        return (int)part_holding(layout->cuts, layout->ranks.size, index);
    int turn = (int)(index % layout->ranks.size);
    return turn % layout->mesh_rows * (layout->ranks.size / layout->mesh_rows) + turn / layout->mesh_rows;
}
