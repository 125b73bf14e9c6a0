/* Unstructured meshes, particles and dense linear algebra. */
#include <math.h>

struct cell { struct cell *neighbour[4]; int side[4]; double u, next, w[4]; };
struct edge { int a, b; double length; };
struct vec { double x, y, z; };

void gathers(int n, int (*nb)[6], int *p, int *adj, struct cell *cells, double **w, double *u, double *v, struct vec *at)
{
    for (int c = 0; c < n; c++) /* expect: MESH_GATHER out=v x=u */
        v[c] = w[6][c] * u[c] - w[0][c] * u[nb[c][0]] - w[1][c] * u[nb[c][1]] - w[2][c] * u[nb[c][2]];
    for (int c = 0; c < n; c++) { /* expect: MESH_GATHER */
        double s = 0;
        for (int f = 0; f < 6; f++) if (nb[c][f] >= 0) s += u[nb[c][f]] - u[c];
        v[c] = u[c] + 0.1 * s;
    }
    for (int c = 0; c < n; c++) { /* expect: MESH_GATHER */
        double s = 0;
        for (int k = p[c]; k < p[c + 1]; k++) s += u[adj[k]];
        v[c] = s / (p[c + 1] - p[c]);
    }
    for (int c = 0; c < n; c++) { /* expect: MESH_GATHER */
        double s = 0;
        for (int k = p[c]; k < p[c + 1]; k++) s += u[adj[k]] / (p[adj[k] + 1] - p[adj[k]]);
        v[c] = 0.15 + 0.85 * s;
    }
    for (struct cell *c = cells; c < cells + n; c++) /* expect: MESH_GATHER */
        c->next = c->u + c->w[0] * (cells[c->side[0]].u - c->u) + c->w[1] * (cells[c->side[1]].u - c->u);
    for (int c = 0; c < n; c++) { /* expect: MESH_GATHER */
        struct vec a = at[nb[c][0]], b = at[nb[c][1]], d = at[nb[c][2]];
        v[c] = 0.5 * fabs((b.x - a.x) * (d.y - a.y) - (d.x - a.x) * (b.y - a.y));
    }
    for (int c = 0; c < n; c++) /* expect: MESH_GATHER */
        for (int m = 0; m < 5; m++) v[5 * c + m] = u[5 * nb[c][0] + m] + u[5 * nb[c][1] + m];
    for (int i = 0; i < n; i++) { /* expect: MESH_GATHER */
        double f[3] = {0, 0, 0};
        for (int k = p[i]; k < p[i + 1]; k++) {
            double d[3], r2 = 0;
            for (int m = 0; m < 3; m++) { d[m] = u[3 * i + m] - u[3 * adj[k] + m]; r2 += d[m] * d[m]; }
            if (r2 < 4) for (int m = 0; m < 3; m++) f[m] += d[m] / (r2 * r2);
        }
        for (int m = 0; m < 3; m++) v[3 * i + m] = f[m];
    }
    for (int c = 0; c < n; c++) u[c] = u[nb[c][0]] + u[nb[c][1]]; /* missed: MESH_GATHER other iterations may write */
}
void scatters(int n, struct edge *e, int (*node)[4], int *p, int *adj, double (*ke)[4][4], double **K, double *u, double *f, struct vec *at, struct vec *force)
{
    for (int k = 0; k < n; k++) { /* expect: MESH_SCATTER out=f */
        double flux = (u[e[k].b] - u[e[k].a]) / e[k].length;
        f[e[k].a] += flux;
        if (e[k].b >= 0) f[e[k].b] -= flux;
    }
    for (int k = 0; k < n; k++) /* expect: MESH_SCATTER */
        for (int a = 0; a < 4; a++) f[node[k][a]] += u[k] / 4;
    for (int k = 0; k < n; k++) /* expect: MESH_SCATTER */
        for (int a = 0; a < 4; a++)
            for (int b = 0; b < 4; b++) K[node[k][a]][node[k][b]] += ke[k][a][b];
    for (int k = 0; k < n; k++) { /* expect: MESH_SCATTER */
        double local[4], result[4];
        for (int a = 0; a < 4; a++) local[a] = u[node[k][a]];
        for (int a = 0; a < 4; a++) { result[a] = 0; for (int b = 0; b < 4; b++) result[a] += ke[k][a][b] * local[b]; }
        for (int a = 0; a < 4; a++) f[node[k][a]] += result[a];
    }
    for (int k = 0; k < n; k++) /* expect: MESH_SCATTER */
        for (int a = 0; a < 4; a++)
            for (int b = 0; b < 4; b++) f[node[k][a]] += ke[k][a][b] * u[node[k][b]];
    for (int i = 0; i < n; i++) { /* expect: MESH_SCATTER */
        double fx = 0;
        for (int k = p[i]; k < p[i + 1]; k++) {
            int j = adj[k];
            double dx = at[i].x - at[j].x, dy = at[i].y - at[j].y, g = 1 / (dx * dx + dy * dy);
            fx += dx * g;
            force[j].x -= dx * g;
        }
        force[i].x += fx;
    }
    for (int k = 0; k < n; k++) { /* expect: MESH_SCATTER */
        int c = (int)at[k].x;
        double t = at[k].x - c;
        f[c] += (1 - t) * u[k], f[c + 1] += t * u[k];
    }
    for (int k = 0; k < n; k++) { f[e[k].a] += f[e[k].b]; f[e[k].b] += 1; } /* expect: !MESH_SCATTER */
}
double ddot_(int *, double *, int *, double *, int *);
void daxpy_(int *, double *, double *, int *, double *, int *);
void dscal_(int *, double *, double *, int *);
int idamax_(int *, double *, int *);
void dense(int n, int m, double *a, double *b, double *c, double **A, double **B, double **C, double *mean, double *x, double *y)
{
    int one = 1;
    for (int i = 0; i < m; i++) { double s = 0; for (int j = 0; j < n; j++) s += *a++ * x[j]; y[i] = s; } /* expect: GEMV y=y A=a x=x */
    for (int j = 0; j < n; j++) daxpy_(&m, &x[j], a + j * m, &one, y, &one); /* expect: GEMV y=y A=a x=x */
    for (int i = 0; i < m; i++) y[i] = ddot_(&n, A[i], &one, x, &one); /* expect: GEMV */
    for (int k = 0; k < n; k++) /* expect: GEMM C=C A=A B=B */
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++) C[i][j] += A[i][k] * B[k][j];
    for (int ii = 0; ii < n; ii += 32) /* expect: GEMM */
        for (int kk = 0; kk < n; kk += 32)
            for (int jj = 0; jj < n; jj += 32)
                for (int i = 0; i < 32; i++)
                    for (int j = 0; j < 32; j++)
                        for (int k = 0; k < 32; k++) c[(ii + i) * n + jj + j] += a[(ii + i) * n + kk + k] * b[(kk + k) * n + jj + j];
    for (int i = 0; i < n; i++) /* expect: GEMM */
        for (int j = 0; j < n; j++) {
            double s = 0, *p = a + i * n, *q = b + j;
            for (int k = n; k; k--, q += n) s += *p++ * *q;
            *c++ = s;
        }
    for (int i = 0; i < n; i++) /* expect: GEMM */
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++) C[i][j] += A[i][k] * A[k][j];
    for (int i = 0; i < m; i++) /* expect: SYRK C=C A=A */
        for (int j = 0; j <= i; j++) {
            double s = 0;
            for (int k = 0; k < n; k++) s += (A[k][i] - mean[i]) * (A[k][j] - mean[j]);
            C[i][j] = C[j][i] = s / (n - 1);
        }
    for (int k = 0; k < n; k++) { /* expect: SYRK */
        const double *row = a + k * m;
        for (int i = 0; i < m; i++) for (int j = i; j < m; j++) c[i * m + j] += row[i] * row[j];
    }
    for (int i = 0, at = 0; i < m; i++) /* expect: SYRK */
        for (int j = 0; j <= i; j++) c[at++] = ddot_(&n, a + i * n, &one, a + j * n, &one);
    for (int k = 0; k < n - 1; k++) { /* expect: LU_DENSE A=a */
        int rest = n - k - 1, l = idamax_(&rest, a + k * n + k, &one) + k;
        double t = -1 / a[k * n + l];
        dscal_(&rest, &t, a + k * n + k + 1, &one);
        for (int j = k + 1; j < n; j++) { t = a[j * n + k]; daxpy_(&rest, &t, a + k * n + k + 1, &one, a + j * n + k + 1, &one); }
    }
    for (int k = 0; k < n; k++) /* expect: LU_DENSE */
        for (int i = k + 1; i < n; i++) {
            double f = A[i][k] / A[k][k];
            for (int j = k; j < n; j++) A[i][j] -= f * A[k][j];
            y[i] -= f * y[k];
        }
    for (int j = 0; j < n; j++) { /* expect: LU_DENSE */
        for (int i = 0; i < n; i++) {
            double s = A[i][j];
            for (int k = 0; k < (i < j ? i : j); k++) s -= A[i][k] * A[k][j];
            A[i][j] = s;
        }
        for (int i = j + 1; i < n; i++) A[i][j] *= 1 / A[j][j];
    }
    for (int k = 0; k < n; k++) /* expect: !LU_DENSE */ /* expect: !GEMM */
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++) A[i][j] = fmin(A[i][j], A[i][k] + A[k][j]);
}
