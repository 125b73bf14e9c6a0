/* Sends each place the indices of a loop that reads neighbours, as in a mesh. */
#include "runtime/remote/inspector.h"

#include <limits.h>

/* The survey of a single iteration of a flat loop gives its exact addresses. */
static void trace_picks(const Inspector *inspector, Range rows, long *addresses)
{
    const Formula *formula = inspector->formula;
    const Code *code = inspector->call->code;
    __splift_extent spans[MAX_ACCESSES];
    Job job = {.AT(spans) = spans};
    for (long row = rows.begin; row < rows.end; row++) {
        for (int k = 0; k < code->AT(access_count); k++)
            spans[k] = (__splift_extent){LONG_MAX, LONG_MIN};
        job.AT(lo) = row;
        job.AT(hi) = row + 1;
        code->AT(survey)(inspector->call->slots, &job);
        for (int s = 0; s < formula->AT(step_count); s++) {
            int table = formula->AT(steps)[s].AT(left);
            if (formula->AT(steps)[s].AT(operation) == AT(do_pick))
                addresses[(long)table * MAX_PANEL_ROWS + row - rows.begin] =
                    spans[formula->AT(vectors)[table].AT(number)].AT(first);
        }
    }
}

static bool send_picks(Inspector *inspector, int piece, char *marks)
{
    const Formula *formula = inspector->formula;
    Spread *spread = inspector->spread;
    long begin = spread->split.bounds[piece], end = spread->split.bounds[piece + 1];
    long *addresses =
        buffer_reserve(&inspector->listing.sources, sizeof(long) * MAX_PANEL_ROWS * MAX_VECTORS);
    int32_t *columns = buffer_reserve(&inspector->columns, sizeof(int32_t) * MAX_PANEL_ROWS);
    for (long at = begin; addresses && columns && at < end; at += MAX_PANEL_ROWS) {
        long count = MIN(MAX_PANEL_ROWS, end - at);
        trace_picks(inspector, (Range){at, at + count}, addresses);
        for (const __splift_step *step = formula->AT(steps);
             step < formula->AT(steps) + formula->AT(step_count); step++) {
            if (step->AT(operation) != AT(do_pick))
                continue;
            Range table = table_of(inspector->call, formula->AT(vectors)[step->AT(left)]);
            void **kept = &spread->columns[piece * spread->vector_count + step->AT(right)];
            *kept =
                *kept ? *kept : places->allocate(place_of(piece), (size_t)(end - begin) * sizeof *columns);
            if (!*kept || !to_columns(inspector, columns, addresses + (long)step->AT(left) * MAX_PANEL_ROWS,
                                      count, table.begin))
                return false;
            places->copy(place_of(piece), (int32_t *)*kept + (at - begin), HOST, columns,
                         (size_t)count * sizeof *columns);
            mark_grains(marks + step->AT(left) * inspector->grains, columns, count);
            places->wait();
        }
    }
    return addresses && columns;
}

bool spread_picks(Inspector *inspector)
{
    const Vector *vectors = inspector->formula->AT(vectors);
    Spread *spread = inspector->spread;
    Range largest = {0};
    for (int v = 0; v < spread->vector_count; v++)
        if (vectors[v].AT(kind) == AT(of_table))
            largest.end = MAX(largest.end, bytes_in(table_of(inspector->call, vectors[v])));
    split_like_matrix(&spread->split, inspector->call->end);
    bool succeeds = make_tables(inspector, largest);
    for (int piece = 0; succeeds && piece < spread->split.count; piece++) {
        char *marks = GET_ZEROED(char, spread->vector_count * inspector->grains);
        succeeds = marks && send_picks(inspector, piece, marks);
        for (int v = 0; succeeds && v < spread->vector_count; v++)
            if (vectors[v].AT(kind) == AT(of_table))
                note_needs(inspector, marks + v * inspector->grains, table_of(inspector->call, vectors[v]),
                           piece, v);
        memory_put(marks);
    }
    return succeeds;
}
