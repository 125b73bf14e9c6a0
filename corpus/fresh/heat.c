/* Nonlinear heat conduction on linear tetrahedra: assembly at every step, and conjugate gradients with an
   incomplete Cholesky factor. In the manner of an engineering library: structs, accessors, size_t.
   Usage: heat [small|medium|large] */
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct { size_t len; double *data; } Vec;
typedef struct { size_t nrows, *rowptr, *colidx, *diagptr; double *values; } Mat;
typedef struct { double xyz[3], lumped; } Node;
typedef struct { size_t node[4]; double volume, grad[4][3], kappa; } Tet;
typedef struct { size_t nnodes, ntets, nfixed, *fixed; Node *nodes; Tet *tets; } Mesh;

#define VEC_LEN(v) ((v)->len)
#define VEC_AT(v, i) ((v)->data[i])
#define MAT_BEGIN(A, i) ((A)->rowptr[i])
#define MAT_END(A, i) ((A)->rowptr[(i) + 1])
#define MAT_COL(A, p) ((A)->colidx[p])
#define MAT_VAL(A, p) ((A)->values[p])
#define MAT_FOREACH(A, i, p) for (size_t p = MAT_BEGIN(A, i); p != MAT_END(A, i); ++p)
#define NEW(type, n) ((type *)calloc(n, sizeof(type)))

static inline double vec_get(const Vec *v, size_t i) { assert(i < v->len); return v->data[i]; }
static inline void vec_set(Vec *v, size_t i, double value) { v->data[i] = value; }
static inline void vec_add(Vec *v, size_t i, double value) { v->data[i] += value; }
static inline double dot3(const double a[3], const double b[3]) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
static inline const Tet *mesh_tet(const Mesh *m, size_t e) { return &m->tets[e]; }
static Vec vec_new(size_t n) { return (Vec){n, NEW(double, n)}; }

static inline size_t mat_find(const Mat *A, size_t i, size_t j)
{
    size_t p = MAT_BEGIN(A, i);
    while (MAT_COL(A, p) != j)
        ++p;
    return p;
}

static inline double mat_row_dot(const Mat *A, size_t i, const Vec *x)
{
    double sum = 0.0;
    MAT_FOREACH(A, i, p) sum += MAT_VAL(A, p) * VEC_AT(x, MAT_COL(A, p));
    return sum;
}

static void tet_geometry(const Mesh *m, Tet *t)
{
    double edge[3][3];
    for (size_t a = 0; a < 3; ++a)
        for (size_t d = 0; d < 3; ++d)
            edge[a][d] = m->nodes[t->node[a + 1]].xyz[d] - m->nodes[t->node[0]].xyz[d];
    for (size_t a = 0; a < 3; ++a) { /* expect: !ANY */
        const double *u = edge[(a + 1) % 3], *v = edge[(a + 2) % 3];
        for (size_t d = 0; d < 3; ++d)
            t->grad[a + 1][d] = u[(d + 1) % 3] * v[(d + 2) % 3] - u[(d + 2) % 3] * v[(d + 1) % 3];
    }
    double det = dot3(edge[0], t->grad[1]);
    for (size_t d = 0; d < 3; ++d)
        for (size_t a = 1; a < 4; ++a)
            t->grad[0][d] -= t->grad[a][d] /= det;
    t->volume = fabs(det) / 6.0;
}

/* A cube of s^3 shaken nodes, with six tetrahedra in each cell. */
static Mesh mesh_cube(size_t s)
{
    static const int orders[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    const size_t stride[3] = {1, s, s * s};
    Mesh m = {s * s * s, 0, 0, NEW(size_t, s * s), NEW(Node, s * s * s), NEW(Tet, 6 * s * s * s)};
    unsigned long long state = 88172645463325252ULL;
    for (size_t i = 0; i < m.nnodes; ++i) {
        for (size_t d = 0; d < 3; ++d) {
            state ^= state << 13, state ^= state >> 7, state ^= state << 17;
            m.nodes[i].xyz[d] = ((double)(i / stride[d] % s) + (double)(state % 1000) * 2e-4) / (double)s;
        }
        if (i % s == 0)
            m.fixed[m.nfixed++] = i;
    }
    for (size_t i = 0; i < m.nnodes; ++i)
        for (size_t o = 0; o < 6 && i % s < s - 1 && i / s % s < s - 1 && i / s / s < s - 1; ++o) {
            Tet *t = &m.tets[m.ntets++];
            t->node[0] = i;
            for (size_t a = 0; a < 3; ++a)
                t->node[a + 1] = t->node[a] + stride[orders[o][a]];
            tet_geometry(&m, t);
        }
    return m;
}

static Mat mat_pattern(const Mesh *m)
{
    enum { WIDTH = 15 };
    size_t n = m->nnodes, *count = NEW(size_t, n), (*seen)[WIDTH] = calloc(n, sizeof *seen);
    for (size_t e = 0; e < m->ntets; ++e)
        for (size_t ab = 0; ab < 16; ++ab) {
            size_t i = m->tets[e].node[ab / 4], j = m->tets[e].node[ab % 4], at = 0;
            while (at < count[i] && seen[i][at] < j)
                ++at;
            if (at < count[i] && seen[i][at] == j)
                continue;
            memmove(&seen[i][at + 1], &seen[i][at], (count[i]++ - at) * sizeof(size_t));
            seen[i][at] = j;
        }
    Mat A = {n, NEW(size_t, n + 1), NEW(size_t, n * WIDTH), NEW(size_t, n), NEW(double, n * WIDTH)};
    for (size_t i = 0; i < n; ++i) /* expect: PREFIX_SUM sum=A.rowptr */
        MAT_END(&A, i) = MAT_BEGIN(&A, i) + count[i];
    for (size_t i = 0; i < n; ++i) {
        memcpy(&MAT_COL(&A, MAT_BEGIN(&A, i)), seen[i], count[i] * sizeof(size_t));
        A.diagptr[i] = mat_find(&A, i, i);
    }
    free(count), free(seen);
    return A;
}

static void mesh_lump(Mesh *m)
{
    for (size_t e = 0; e < m->ntets; ++e) /* expect: MESH_SCATTER */
        for (size_t a = 0; a < 4; ++a)
            m->nodes[m->tets[e].node[a]].lumped += 0.25 * m->tets[e].volume;
}

static void mesh_conductivity(Mesh *m, const Vec *u)
{
    for (size_t e = 0; e < m->ntets; ++e) { /* expect: MESH_GATHER */
        Tet *t = m->tets + e;
        double mean = 0.0;
        for (size_t a = 0; a < 4; ++a)
            mean += VEC_AT(u, t->node[a]);
        t->kappa = 1.0 + 0.0625 * mean * mean;
    }
}

static void assemble(const Mesh *m, double dt, const Vec *u, Mat *K, Vec *f)
{
    memset(K->values, 0, K->rowptr[K->nrows] * sizeof(double));
    for (size_t i = 0; i < m->nnodes; ++i) {
        MAT_VAL(K, K->diagptr[i]) = m->nodes[i].lumped / dt;
        vec_set(f, i, m->nodes[i].lumped / dt * VEC_AT(u, i));
    }
    for (size_t e = 0; e < m->ntets; ++e) { /* expect: MESH_SCATTER */
        const Tet *t = mesh_tet(m, e);
        double ke[4][4];
        for (size_t a = 0; a < 4; ++a)
            for (size_t b = 0; b < 4; ++b)
                ke[a][b] = t->kappa * t->volume * dot3(t->grad[a], t->grad[b]);
        for (size_t a = 0; a < 4; ++a) {
            for (size_t b = 0; b < 4; ++b)
                MAT_VAL(K, mat_find(K, t->node[a], t->node[b])) += ke[a][b];
            vec_add(f, t->node[a], t->volume);
        }
    }
    for (size_t k = 0; k < m->nfixed; ++k) /* expect: IRREGULAR */
        MAT_VAL(K, K->diagptr[m->fixed[k]]) += 1e3 * m->nodes[m->fixed[k]].lumped;
}

static void mat_apply(const Mat *A, const Vec *x, Vec *y)
{
    for (size_t i = 0; i < A->nrows; ++i) /* expect: MXFV */
        vec_set(y, i, mat_row_dot(A, i, x));
}

static void mat_residual(const Mat *A, const Vec *x, const Vec *b, Vec *r)
{
    for (size_t i = 0; i < A->nrows; ++i) { /* expect: MXFV */
        double ri = vec_get(b, i);
        MAT_FOREACH(A, i, p) ri -= MAT_VAL(A, p) * vec_get(x, MAT_COL(A, p));
        vec_set(r, i, ri);
    }
}

static double mat_energy(const Mat *A, const Vec *x)
{
    double energy = 0.0;
    for (size_t i = 0; i < A->nrows; ++i) /* expect: MXFV_REDUCE */
        energy += VEC_AT(x, i) * mat_row_dot(A, i, x);
    return 0.5 * energy;
}

/* L takes the lower triangle of the pattern of A. */
static void ichol_factor(const Mat *A, Mat *L)
{
    for (size_t i = 0; i < A->nrows; ++i) /* expect: ICHOL */
        for (size_t p = MAT_BEGIN(L, i); p <= L->diagptr[i]; ++p) {
            size_t j = MAT_COL(L, p), pi = MAT_BEGIN(L, i), pj = MAT_BEGIN(L, j);
            double sum = MAT_VAL(A, p);
            while (pi < p && pj < L->diagptr[j]) {
                if (MAT_COL(L, pi) < MAT_COL(L, pj))
                    ++pi;
                else if (MAT_COL(L, pi) > MAT_COL(L, pj))
                    ++pj;
                else
                    sum -= MAT_VAL(L, pi++) * MAT_VAL(L, pj++);
            }
            MAT_VAL(L, p) = j == i ? sqrt(sum) : sum / MAT_VAL(L, L->diagptr[j]);
        }
}

static void ichol_solve(const Mat *L, const Vec *r, Vec *z)
{
    for (size_t i = 0; i < L->nrows; ++i) { /* expect: TRSV_ROW */
        double zi = VEC_AT(r, i);
        size_t p;
        for (p = MAT_BEGIN(L, i); MAT_COL(L, p) < i; ++p)
            zi -= MAT_VAL(L, p) * VEC_AT(z, MAT_COL(L, p));
        vec_set(z, i, zi / MAT_VAL(L, p));
    }
    for (size_t i = L->nrows; i-- > 0;) { /* expect: TRSV_COL */
        const double zi = VEC_AT(z, i) /= MAT_VAL(L, L->diagptr[i]);
        for (size_t p = MAT_BEGIN(L, i); p < L->diagptr[i]; ++p)
            vec_add(z, MAT_COL(L, p), -MAT_VAL(L, p) * zi);
    }
}

static double vec_dot(const Vec *x, const Vec *y)
{
    double sum = 0.0;
    for (size_t i = 0; i < VEC_LEN(x); ++i)
        sum += VEC_AT(x, i) * VEC_AT(y, i);
    return sum;
}

static void vec_axpby(double alpha, const Vec *x, double beta, Vec *y)
{
    for (size_t i = 0; i < VEC_LEN(y); ++i)
        vec_set(y, i, alpha * VEC_AT(x, i) + beta * VEC_AT(y, i));
}

static size_t pcg(const Mat *A, const Mat *L, const Vec *b, Vec *x, Vec work[4])
{
    Vec *r = work, *z = work + 1, *p = work + 2, *q = work + 3;
    double rho = 1.0, goal = 1e-20 * vec_dot(b, b);
    size_t it;
    mat_residual(A, x, b, r);
    for (it = 0; it < 200 && vec_dot(r, r) > goal; ++it) {
        ichol_solve(L, r, z);
        double before = rho;
        rho = vec_dot(r, z);
        vec_axpby(1.0, z, it ? rho / before : 0.0, p);
        mat_apply(A, p, q);
        double alpha = rho / vec_dot(p, q);
        vec_axpby(alpha, p, 1.0, x);
        vec_axpby(-alpha, q, 1.0, r);
    }
    return it;
}

static double boundary_peak(const Mesh *m, const Vec *u)
{
    double peak = 0.0;
    for (size_t k = 0; k < m->nfixed; ++k) /* expect: VXMAXVAL */
        peak = fmax(peak, fabs(VEC_AT(u, m->fixed[k])));
    return peak;
}

int main(int argc, char **argv)
{
    static const struct { const char *name; size_t side, steps; } sizes[] = {
        {"tiny", 10, 2}, {"small", 22, 9}, {"medium", 36, 13}, {"large", 50, 10}};
    size_t size = 0, iterations = 0;
    for (size_t i = 1; i < 4; ++i)
        if (argc > 1 && !strcmp(argv[1], sizes[i].name))
            size = i;
    Mesh mesh = mesh_cube(sizes[size].side);
    size_t n = mesh.nnodes;
    Mat K = mat_pattern(&mesh), L = K;
    L.values = NEW(double, K.rowptr[n]);
    Vec u = vec_new(n), f = vec_new(n), work[4] = {vec_new(n), vec_new(n), vec_new(n), vec_new(n)};
    mesh_lump(&mesh);
    for (size_t step = 0; step < sizes[size].steps; ++step) {
        mesh_conductivity(&mesh, &u);
        assemble(&mesh, 0.05, &u, &K, &f);
        ichol_factor(&K, &L);
        iterations += pcg(&K, &L, &f, &u, work);
        printf("step %zu energy %a boundary %a\n", step, mat_energy(&K, &u), boundary_peak(&mesh, &u));
    }
    printf("nodes %zu iterations %zu norm %a\n", n, iterations, sqrt(vec_dot(&u, &u)));
    return 0;
}
