/* Kernels as they sit in whole solvers: behind accessors, among bookkeeping, and fused with their neighbours. */
#include <math.h>
#include <stdlib.h>

typedef struct { int count, *column; double *value, *diagonal; } Row;
typedef struct { int rows; Row *row; char *entries; } Matrix;
typedef struct { int length; double *values; } Vector;
typedef struct { int column; float weight; } Link;
typedef struct { int node[3]; double area, k[3][3]; } Triangle;
typedef struct { double position[3], force[3]; int neighbours, neighbour[64]; } Atom;
static long flops;

static int begin(const int *p, int i) { return p[i]; }
static int end(const int *p, int i) { return p[i + 1]; }
static double get(const Vector *v, int i) { return v->values[i]; }
static void add(Vector *v, int i, double by) { v->values[i] += by; }
static void set(Vector *v, int i, double to) { v->values[i] = to; }
#define EACH_ENTRY(k, p, i) for (int k = begin(p, i); k < end(p, i); ++k)

void accessors(int n, const int *p, const Link *e, const Vector *x, Vector *y)
{
    for (int i = 0; i < n; i++) { /* expect: MXFV a=y->values b=x->values C=e[].weight first=p */
        set(y, i, 0);
        EACH_ENTRY(k, p, i) add(y, i, e[k].weight * get(x, e[k].column));
    }
    for (int i = 0; i < n; i++) /* expect: VMXF */
        EACH_ENTRY(k, p, i) set(y, e[k].column, get(y, e[k].column) + e[k].weight * get(x, i));
    for (int i = 0; i < n; i++) { /* expect: MXFV */
        double s = 0;
        for (const Link *at = e + p[i], *stop = e + p[i + 1]; at != stop; ++at) { Link copy = *at; s += copy.weight * get(x, copy.column); }
        set(y, i, s);
        flops += 2 * (p[i + 1] - p[i]);
    }
}
void smoothers(const Matrix *A, const Vector *r, Vector *x, double *old, double *d, int *colour, int c, double w)
{
    for (int i = 0; i < A->rows; i++) { /* expect: GAUSS_SEIDEL */
        const Row *row = &A->row[i];
        double sum = r->values[i];
        for (int j = 0; j < A->entries[i]; j++) sum -= row->value[j] * x->values[row->column[j]];
        sum += x->values[i] * *row->diagonal;
        x->values[i] = sum / *row->diagonal;
    }
    for (int i = A->rows - 1; i >= 0; i--) { /* expect: GAUSS_SEIDEL */
        if (colour[i] != c) continue;
        old[i] = r->values[i];
        for (int j = 0; j < A->row[i].count; j++) old[i] -= A->row[i].value[j] * x->values[A->row[i].column[j]];
        x->values[i] += w * old[i] / d[i];
    }
    for (int i = 0; i < A->rows; i++) { /* expect: GAUSS_SEIDEL */
        double s = 0;
        for (int j = 0; j < A->row[i].count; j++) s += A->row[i].value[j] * x->values[A->row[i].column[j]];
        x->values[i] = x->values[i] + w * r->values[i] / d[i] - w * s / d[i];
    }
    for (int i = 0; i < A->rows; i++) { /* expect: MXFV */
        double s = r->values[i], pivot = 1;
        for (int j = 0; j < A->row[i].count; j++)
            if (A->row[i].column[j] == i) pivot = A->row[i].value[j];
            else s -= A->row[i].value[j] * old[A->row[i].column[j]];
        x->values[i] = s / pivot;
    }
    for (int i = 0; i < A->rows; i++) { /* expect: TRSV_ROW */
        double s = 0;
        for (int j = 0; j < A->row[i].count && A->row[i].column[j] < i; j++) s += A->row[i].value[j] * old[A->row[i].column[j]];
        old[i] = w * (r->values[i] - s) / d[i];
    }
    for (int i = 0; i < A->rows; i++) { /* expect: MXFV */
        double s = 0;
        for (int j = 0; j < A->row[i].count; j++) s += A->row[i].value[j] * old[A->row[i].column[j]];
        d[i] = r->values[i] - s;
        x->values[i] += w * d[i];
    }
}
void scaled_products(int n, int *p, int *c, double *v, double *d, double *x, double *y, int *mask, long *count, int *weight)
{
    for (int i = 0; i < n; i++) /* expect: MXFV */
        for (int k = p[i]; k < p[i + 1]; k++) y[i] += v[k] * x[c[k]] / d[i];
    for (int i = 0; i < n; i++) /* expect: MXFV */
        for (int k = p[i]; k < p[i + 1]; k++) if (mask[c[k]]) y[i] += v[k] * x[c[k]];
    for (int i = 0; i < n; i++) /* expect: MXFV */
        for (int k = p[i]; k < p[i + 1]; k++) count[i] += (long)weight[k] * mask[c[k]];
    for (int i = 0; i < n; i++) { /* expect: VMXF */
        double u = 0.85 * x[i] + d[i];
        if (fabs(u) < 1e-30) continue;
        for (int k = p[i]; k < p[i + 1]; k++) y[c[k]] += u * v[k];
    }
    for (int i = 0; i < n; i++) { /* expect: VMXF */
        double s = 0;
        for (int k = p[i]; k < p[i + 1]; k++) s += v[k] * x[c[k]];
        for (int k = p[i]; k < p[i + 1]; k++) y[c[k]] += v[k] * s;
    }
    for (int i = 0; i < n; i++) { /* expect: !MXFV */ /* expect: !VMXF */
        double s = d[i];
        for (int k = p[i]; k < p[i + 1]; k++) s -= v[k] * x[c[k]];
        for (int k = p[i]; k < p[i + 1]; k++) x[c[k]] += v[k] * s;
    }
    for (int i = 0; i < n; i++) /* expect: MESH_SCATTER */
        for (int k = p[i]; k < p[i + 1]; k++) y[c[k]] += x[i] / (p[i + 1] - p[i]);
}
void elements(int n, Triangle *t, Atom *atom, double *u, double *f, int *p, int *c, double *K, double (*g)[3], int (*face)[2])
{
    for (Triangle *e = t; e < t + n; e++) { /* expect: MESH_SCATTER */
        f[e->node[0]] += e->area / 3;
        f[e->node[1]] += e->area / 3;
        f[e->node[2]] += e->area / 3;
    }
    for (int e = 0; e < n; e++) { /* expect: MESH_SCATTER */
        int at[3];
        for (int a = 0; a < 3; a++) at[a] = t[e].node[a];
        for (int a = 0; a < 3; a++) f[at[a]] += t[e].area * u[e];
    }
    for (int e = 0; e < n; e++) /* expect: MESH_SCATTER */
        for (int a = 0; a < 3; a++)
            for (int b = 0; b < 3; b++) {
                int k = p[t[e].node[a]];
                while (c[k] != t[e].node[b]) k++;
                K[k] += t[e].k[a][b];
            }
    for (int e = 0; e < n; e++) /* expect: MESH_SCATTER */
        for (int m = 0; m < 3; m++) { g[face[e][0]][m] += u[3 * e + m]; g[face[e][1]][m] -= u[3 * e + m]; }
    for (int i = 0; i < n; i++) /* expect: MESH_SCATTER */
        for (int k = 0; k < atom[i].neighbours; k++) {
            Atom *other = &atom[atom[i].neighbour[k]];
            for (int m = 0; m < 3; m++) {
                double pull = other->position[m] - atom[i].position[m];
                atom[i].force[m] += pull, other->force[m] -= pull;
            }
        }
    for (int e = 0; e < n; e++) { /* expect: MESH_GATHER */
        double corner[3];
        for (int a = 0; a < 3; a++) corner[a] = u[t[e].node[a]];
        f[e] = (corner[0] + corner[1] + corner[2]) / 3;
    }
    for (int e = 0; e < n; e++) f[e] = K[e] > 0 ? u[face[e][0]] * K[e] : u[face[e][1]] * K[e]; /* expect: MESH_GATHER */
    for (int e = 0; e < n; e++) /* expect: MESH_GATHER */
        f[e] = K[3 * e] * u[c[3 * e]] + K[3 * e + 1] * u[c[3 * e + 1]] + K[3 * e + 2] * u[c[3 * e + 2]];
}
int searches(int n, int *ix, float *x, double *scale, int from)
{
    int best = from, k;
    float low = x[ix[0]], high = low;
    for (k = 1; k < n; k++) { float t = x[ix[k]]; if (t < low) low = t; else if (t > high) high = t; } /* expect: VXMINVAL */
    for (k = from + 1; k < n; k++) if (fabsf(x[ix[best]]) < fabsf(x[ix[k]])) best = k; /* expect: VXMAXLOC */
    for (int *p = ix; p < ix + n; p++) if (x[*p] >= high) high = x[*p], best = (int)(p - ix); /* expect: VXMAXLOC */
    for (k = 0; k < n; k++) { float t = x[ix[k]]; best = t < low ? k : best; low = t < low ? t : low; } /* expect: VXMINLOC */
    for (k = 0; k < n; k++) if (abs(ix[ix[k]]) > best) best = abs(ix[ix[k]]); /* expect: VXMAXVAL */
    for (k = 0; k < n; k++) high = fmaxf(high, 2 * fabsf(x[ix[k]])); /* expect: VXMAXVAL */
    for (k = 0; k < n; k++) *scale += x[ix[k]] * x[ix[k]]; /* expect: !VXDOTV */
    return best + (int)(low + high);
}
void dense(int n, int m, double a[n][m], double c[m][m], double *mean, double *x, double *y, double *w)
{
    for (int k = 0; k < n; k++) /* expect: SYRK */
        for (int i = 0; i < m; i++) {
            double d = a[k][i] - mean[i];
            for (int j = i; j < m; j++) c[i][j] += d * (a[k][j] - mean[j]);
        }
    for (int i = 0; i < m; i++) /* expect: SYRK */
        for (int j = 0; j < m; j++) {
            double s = 0;
            for (int k = 0; k < n; k++) s += a[k][i] * a[k][j];
            c[i][j] = s / n - mean[i] * mean[j];
        }
    for (int ii = 0; ii < m; ii += 16) /* expect: SYRK */
        for (int jj = ii; jj < m; jj += 16)
            for (int k = 0; k < n; k++)
                for (int i = ii; i < (ii + 16 < m ? ii + 16 : m); i++)
                    for (int j = jj; j < (jj + 16 < m ? jj + 16 : m); j++) c[i][j] += a[k][i] * a[k][j];
    for (int bi = 0; bi < n / 8; bi++) /* expect: GEMM */
        for (int bj = 0; bj < m / 8; bj++)
            for (int i = bi * 8; i < bi * 8 + 8; i++)
                for (int j = bj * 8; j < bj * 8 + 8; j++)
                    for (int k = 0; k < m; k++) w[i * m + j] += a[i][k] * c[k][j];
    for (int i = 0; i < n; i += 2) /* expect: GEMM */
        for (int j = 0; j < m; j++) {
            double s = 0, t = 0;
            for (int k = 0; k < m; k++) s += a[i][k] * c[k][j], t += a[i + 1][k] * c[k][j];
            w[i * m + j] = s, w[(i + 1) * m + j] = t;
        }
    for (int i = 0; i < n; i++) { /* expect: GEMV */
        double s = w[i];
        for (int j = 0; j < m; j++) s += a[i][j] * x[j];
        y[i] = 1 / (1 + exp(-s));
    }
}
