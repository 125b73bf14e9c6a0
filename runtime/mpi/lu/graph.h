/* The symbolic step of a left-looking factorisation, on supernodes. Every rank takes it alike.

   Gilbert and Peierls, "Sparse Partial Pivoting in Time Proportional to Arithmetic Operations", find a
   column's pattern by a depth-first search. Eisenstat and Liu, "Exploiting Structural Symmetry in a Sparse
   Partial Pivoting Code", drop the edges that a longer path repeats. */
#pragma once

#include "runtime/mpi/lu/factors.h"

/* Shorter columns cost more in a supernode than alone. */
enum { LEAST_EXTENDED = 4 };

/* A node whose edges have been followed up to `edge`. */
typedef struct {
    const int *edge, *end;
    int node;
} Frame;

typedef struct {
    int *nodes; /* those reached, each after all that it leads to */
    int *rows;  /* those reached that have no pivot yet */
    Frame *stack;
    int node_count, row_count;
} Reach;

static inline void graph_search(const Graph *graph, int k, const int *edge, const int *end, Reach *reach)
{
    RowState *states = graph->rows;
    Frame *top = reach->stack;
    int *nodes = reach->nodes, *rows = reach->rows;
    for (;;) {
        while (edge < end) {
            int row = *edge++;
            RowState *state = &states[row];
            if (state->visit == k)
                continue;
            state->visit = k;
            if (state->step < 0) {
                *rows++ = row;
                continue;
            }
            Node *node = &graph->nodes[state->node];
            if (node->visit == k) {
                node->lowest = MIN(node->lowest, state->step);
                continue;
            }
            node->visit = k;
            node->lowest = state->step;
            *top++ = (Frame){edge, end, state->node};
            edge = graph->edges.items + node->edges;
            end = edge + node->edge_count;
        }
        if (top == reach->stack)
            break;
        top--;
        *nodes++ = top->node;
        edge = top->edge;
        end = top->end;
    }
    reach->node_count = (int)(nodes - reach->nodes);
    reach->row_count = (int)(rows - reach->rows);
}

/* The first step of the newest node. */
static inline int graph_newest_start(const Graph *graph)
{
    return graph->node_count > 1 ? graph->nodes[graph->node_count - 2].last + 1 : 0;
}

/* Column k has at least the rows of a node that it reaches, so equal counts mean equal rows. */
static inline bool graph_may_extend(const Graph *graph, int k, const Reach *reach)
{
    if (reach->row_count < LEAST_EXTENDED || k == 0)
        return false;
    const Node *node = &graph->nodes[graph->node_count - 1];
    return node->visit == k && node->edge_count == reach->row_count &&
           k - graph_newest_start(graph) < WIDEST_SUPERNODE;
}

/* Returns where `row` was. */
static inline int move_to_front(int *rows, int row)
{
    int place = 0;
    while (rows[place] != row)
        place++;
    rows[place] = rows[0];
    rows[0] = row;
    return place;
}

static inline void graph_extend(Graph *graph, int k, int pivot_row)
{
    Node *node = &graph->nodes[graph->node_count - 1];
    move_to_front(graph->edges.items + node->edges, pivot_row);
    node->edges++;
    node->edge_count--;
    node->last = k;
    graph->rows[pivot_row] = (RowState){k, graph->node_count - 1, k};
}

/* The caller has written the edges behind the others. */
static inline void graph_add(Graph *graph, int k, int pivot_row, int edge_count)
{
    graph->rows[pivot_row] = (RowState){k, graph->node_count, k};
    graph->nodes[graph->node_count++] =
        (Node){(Offset)graph->edges.count, edge_count, edge_count < 2, k, k, k};
    graph->edges.count += edge_count;
}

/* A node that was reached, and that has the new pivot's row, leads to its other open rows through that. */
static inline void graph_prune(const Graph *graph, int k, int pivot_row, const Reach *reach)
{
    for (int i = 0; i < reach->node_count; i++) {
        Node *node = &graph->nodes[reach->nodes[i]];
        if (node->is_pruned || node->last == k)
            continue;
        int *edges = graph->edges.items + node->edges, count = node->edge_count, place = 0, kept = 0;
        while (place < count && edges[place] != pivot_row)
            place++;
        if (place == count)
            continue;
        for (place = 0; place < count; place++) {
            int row = edges[place];
            edges[kept] = row;
            kept += graph->rows[row].step >= 0;
        }
        node->edge_count = kept;
        node->is_pruned = true;
    }
}
