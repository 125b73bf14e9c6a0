/* Kessler leaves the placement of tests open. It is a minimum cut: each node becomes an edge as wide as a
   test there costs, and the edges that a maximum flow from definitions to uses saturates first are the
   cheapest. */
#include "speculate/placement/cut.h"

#include <math.h>

/* An edge and its reverse are neighbours in the array. */
typedef struct {
    int to, sibling;
    double room;
} Edge;

typedef struct {
    GArray *edges;
    int *first, *distance, *untried;
    int size, source, sink;
} Network;

static Edge *edge_at(const Network *network, int number)
{
    return &g_array_index(network->edges, Edge, number);
}

static void connect(Network *network, int from, int to, double room)
{
    Edge pair[] = {{to, network->first[from], room}, {from, network->first[to], 0}};
    network->first[from] = (int)network->edges->len;
    network->first[to] = (int)network->edges->len + 1;
    g_array_append_vals(network->edges, pair, 2);
}

/* Returns whether the sink can still be reached. */
static bool measure_distances(Network *network)
{
    g_autofree int *queue = g_new(int, (size_t)network->size);
    for (int v = 0; v < network->size; v++) {
        network->distance[v] = v == network->source ? 0 : -1;
        network->untried[v] = network->first[v];
    }
    queue[0] = network->source;
    for (int head = 0, tail = 1; head < tail; head++) {
        for (int e = network->first[queue[head]]; e >= 0; e = edge_at(network, e)->sibling) {
            const Edge *edge = edge_at(network, e);
            if (edge->room > 0 && network->distance[edge->to] < 0) {
                network->distance[edge->to] = network->distance[queue[head]] + 1;
                queue[tail++] = edge->to;
            }
        }
    }
    return network->distance[network->sink] >= 0;
}

/* Dinic's step: pushes what one shortest path can carry. */
static double push(Network *network, int from, double most)
{
    if (from == network->sink)
        return most;
    for (int *e = &network->untried[from]; *e >= 0; *e = edge_at(network, *e)->sibling) {
        Edge *edge = edge_at(network, *e);
        bool advances = edge->room > 0 && network->distance[edge->to] == network->distance[from] + 1;
        double pushed = advances ? push(network, edge->to, MIN(most, edge->room)) : 0;
        if (pushed > 0) {
            edge->room -= pushed;
            edge_at(network, *e ^ 1)->room += pushed;
            return pushed;
        }
    }
    return 0;
}

void find_cheapest_cut(CutNode *nodes, int count)
{
    int size = 2 * count + 2;
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(Edge));
    g_autofree int *space = g_new(int, 3 * (size_t)size);
    Network network = {edges, space, space + size, space + 2 * (ptrdiff_t)size, size, size - 2, size - 1};
    for (int v = 0; v < size; v++)
        network.first[v] = -1;
    for (int v = 0; v < count; v++) {
        connect(&network, 2 * v, 2 * v + 1, nodes[v].cost);
        if (nodes[v].uses)
            connect(&network, 2 * v + 1, network.sink, INFINITY);
        for (int i = 0; i < 2; i++)
            if (nodes[v].next[i] >= 0)
                connect(&network, nodes[v].defines ? network.source : 2 * v + 1, 2 * nodes[v].next[i],
                        INFINITY);
    }
    while (measure_distances(&network))
        while (push(&network, network.source, INFINITY) > 0)
            continue;
    for (int v = 0; v < count; v++)
        nodes[v].is_cut = network.distance[2 * (ptrdiff_t)v] >= 0 && network.distance[2 * v + 1] < 0;
}
