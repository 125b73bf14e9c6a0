/* Measures of a directed graph: HITS, Katz centrality, shortest paths, components, a heat kernel and betweenness.
   In the manner of a systems programmer: walking pointers, unsigned, float. Usage: network [small|medium|large] */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned int u32;
struct arc { u32 from, to; float len; };
struct graph {
	u32 nv, ne;
	u32 *off, *adj;		/* arcs that leave each vertex */
	float *wt;
	struct arc *arcs;
};

static u32 seed = 2463534242u;

static u32 rnd(void)
{
	seed ^= seed << 13;
	seed ^= seed >> 17;
	return seed ^= seed << 5;
}

static void *grab(size_t n, size_t size)
{
	void *p = calloc(n + 1, size);
	if (!p)
		exit(1);
	return p;
}

static void build(struct graph *g, u32 nv, u32 degree)
{
	struct arc *a, *end;
	u32 *p, *fill, run = 0, t;

	g->nv = nv;
	g->ne = nv * degree;
	g->arcs = grab(g->ne, sizeof *g->arcs);
	g->off = grab(nv, sizeof(u32));
	g->adj = grab(g->ne, sizeof(u32));
	g->wt = grab(g->ne, sizeof(float));
	end = g->arcs + g->ne;
	/* Most arcs are short; the others favour the first vertices. */
	for (a = g->arcs; a < end; a++) {
		a->from = rnd() % nv;
		t = rnd() % nv;
		a->to = rnd() % 8 ? (a->from + 1 + t % 500) % nv : rnd() % (t + 1);
		a->len = (float)(rnd() % 1000 + 24) / 1024.f;
	}
	for (a = g->arcs; a < end; a++) /* expect: HISTOGRAM */
		g->off[a->from]++;
	for (p = g->off; p <= g->off + nv; p++) { /* expect: PREFIX_SUM */
		t = *p;
		*p = run;
		run += t;
	}
	fill = memcpy(grab(nv, sizeof(u32)), g->off, nv * sizeof(u32));
	for (a = g->arcs; a != end; a++) { /* expect: SPTRANSPOSE */
		t = fill[a->from]++;
		g->adj[t] = a->to;
		g->wt[t] = a->len;
	}
	free(fill);
}

static void unit(float *x, u32 n)
{
	float *p, *end = x + n, top = 0;

	for (p = x; p < end; p++)
		if (*p > top)
			top = *p;
	top = 1.f / top;
	while (n--)
		*x++ *= top;
}

static void hits(const struct graph *g, float *hub, float *auth, u32 rounds)
{
	const u32 *o, *v, *stop;
	const float *w;
	float *h, s;
	u32 n;

	for (h = hub, n = g->nv; n; n--)
		*h++ = 1;
	while (rounds--) {
		memset(auth, 0, g->nv * sizeof *auth);
		v = g->adj;
		w = g->wt;
		for (o = g->off, h = hub; h < hub + g->nv; o++, h++) /* expect: VMXF */
			for (n = o[1] - o[0]; n; n--)
				auth[*v++] += *w++ * *h;
		unit(auth, g->nv);
		for (o = g->off, h = hub; h < hub + g->nv; o++) { /* expect: MXFV */
			s = 0;
			w = g->wt + *o;
			for (v = g->adj + *o, stop = g->adj + o[1]; v != stop;)
				s += *w++ * auth[*v++];
			*h++ = s;
		}
		unit(hub, g->nv);
	}
}

static float katz(const struct graph *g, float *x, float *y, u32 rounds)
{
	float change = 0, *t;

	memset(x, 0, g->nv * sizeof *x);
	do {
		const u32 *v = g->adj;
		u32 u;
		change = 0;
		for (u = 0; u < g->nv; u++) { /* expect: MESH_GATHER */
			const u32 *last = g->adj + g->off[u + 1];
			float s = 0;
			while (v < last)
				s += x[*v++];
			y[u] = 1.f + .07f * s;
			change += fabsf(y[u] - x[u]);
		}
		t = x, x = y, y = t;
	} while (--rounds);
	return change;
}

/* Bellman-Ford, from the old distances to the new: the way to vertex 0. */
static u32 distances(const struct graph *g, float *old, float *new, u32 rounds)
{
	u32 u, round;

	for (u = 0; u < g->nv; u++)
		old[u] = u ? FLT_MAX / 2 : 0;
	for (round = 0; round < rounds; round++) {
		for (u = 0; u < g->nv; u++) { /* expect: MESH_GATHER */
			const u32 *v = g->adj + g->off[u], *stop = g->adj + g->off[u + 1];
			const float *w = g->wt + g->off[u];
			float best = old[u];
			for (; v < stop; v++, w++)
				if (old[*v] + *w < best)
					best = old[*v] + *w;
			new[u] = best;
		}
		if (!memcmp(old, new, g->nv * sizeof *old))
			break;
		memcpy(old, new, g->nv * sizeof *old);
	}
	return round;
}

/* Each vertex takes the least label among its successors. */
static void labels(const struct graph *g, u32 *label, u32 *next, u32 rounds)
{
	u32 u, *t;

	for (u = 0; u < g->nv; u++)
		label[u] = u * 2654435761u;
	for (rounds &= ~1u; rounds; rounds--, t = label, label = next, next = t)
		for (u = 0; u < g->nv; u++) { /* expect: ROW_REDUCE */
			const u32 *v = g->adj + g->off[u];
			u32 least = label[u], n = g->off[u + 1] - g->off[u];
			for (; n > 0; --n, ++v)
				least = label[*v] < least ? label[*v] : least;
			next[u] = least;
		}
}

static void diffuse(const struct graph *g, float *heat, float *flow, u32 rounds)
{
	const struct arc *a, *end = g->arcs + g->ne;
	float *h, *f;

	while (rounds--) {
		memset(flow, 0, g->nv * sizeof *flow);
		for (a = g->arcs; a < end; a++) { /* expect: MESH_SCATTER */
			float d = a->len * (heat[a->from] - heat[a->to]);
			flow[a->to] += d;
			flow[a->from] -= d;
		}
		for (h = heat, f = flow; h < heat + g->nv;)
			*h++ += .01f * *f++;
	}
}

/* Brandes's dependencies of one source, added to score. */
static u32 between(const struct graph *g, u32 source, float *score, float *paths, float *owed, u32 *depth, u32 *queue)
{
	u32 *head = queue, *tail = queue, *q;
	const u32 *v;

	memset(depth, 0, g->nv * sizeof *depth);
	memset(paths, 0, g->nv * sizeof *paths);
	depth[*tail++ = source] = 1;
	paths[source] = 1;
	for (; head < tail; head++) /* expect: !ANY */
		for (v = g->adj + g->off[*head]; v < g->adj + g->off[*head + 1]; v++) {
			if (!depth[*v])
				depth[*tail++ = *v] = depth[*head] + 1;
			if (depth[*v] == depth[*head] + 1)
				paths[*v] += paths[*head];
		}
	for (q = tail; q-- != queue;) {
		float s = 0;
		for (v = g->adj + g->off[*q]; v < g->adj + g->off[*q + 1]; v++)
			if (depth[*v] == depth[*q] + 1)
				s += (1 + owed[*v]) / paths[*v];
		owed[*q] = s * paths[*q];
	}
	for (q = queue + 1; q < tail; q++) /* expect: IRREGULAR */
		score[*q] += owed[*q];
	return (u32)(tail - queue);
}

static u32 best_of(const u32 *set, u32 n, const float *score, float *total)
{
	const u32 *p, *end = set + n, *best = set;
	float sum = 0;

	for (p = set; p < end; p++) /* expect: VXMAXLOC */
		if (score[*p] > score[*best])
			best = p;
	while (n--) /* expect: VXSUM */
		sum += score[*set++];
	*total = sum;
	return *best;
}

static u32 digest(const void *data, u32 words)
{
	const unsigned char *p = data, *end = p + 4 * (size_t)words;
	u32 h = 2166136261u;

	while (p < end)
		h = (h ^ *p++) * 16777619u;
	return h;
}

int main(int argc, char **argv)
{
	static const char *const names[] = { "tiny", "small", "medium", "large" };
	static const u32 vertices[] = { 2000, 20000, 120000, 400000 }, lengths[] = { 4, 80, 130, 90 };
	struct graph g;
	u32 size = 3, nv, rounds, *a, *b, reached = 0, source;
	float *x, *y, *z, total;

	while (size && (argc < 2 || strcmp(argv[1], names[size])))
		size--;
	nv = vertices[size];
	rounds = lengths[size];
	build(&g, nv, 10);
	x = grab(nv, sizeof *x), y = grab(nv, sizeof *y), z = grab(nv, sizeof *z);
	a = grab(nv, sizeof *a), b = grab(nv, sizeof *b);

	hits(&g, x, y, rounds);
	printf("hubs %08x authorities %08x\n", digest(x, nv), digest(y, nv));
	total = katz(&g, x, y, rounds);
	printf("katz %08x change %a\n", digest(x, nv), total);
	diffuse(&g, x, y, rounds);
	printf("heat %08x\n", digest(x, nv));
	source = distances(&g, x, y, rounds);
	printf("distances %08x after %u rounds\n", digest(y, nv), source);
	labels(&g, a, b, rounds);
	printf("labels %08x\n", digest(a, nv));
	for (source = 1; source <= 3; source++)
		reached = between(&g, source * 577 % nv, z, x, y, a, b);
	source = best_of(b, reached, z, &total);
	printf("reached %u most central %u of %a\n", reached, source, total);
	return 0;
}
