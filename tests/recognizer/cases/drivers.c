/* Loops over time, iterations or cases are no idioms, and must not swallow those inside them. */
#include <math.h>

static void forward(int n, int *p, int *r, double *l, double *x)
{
    for (int j = 0; j < n; j++) { /* expect: TRSV_COL */
        x[j] /= l[p[j]];
        for (int k = p[j] + 1; k < p[j + 1]; k++) x[r[k]] -= l[k] * x[j];
    }
}
static void product(int n, int *p, int *c, double *a, double *x, double *y)
{
    for (int i = 0; i < n; i++) { /* expect: MXFV */
        y[i] = 0;
        for (int k = p[i]; k < p[i + 1]; k++) y[i] += a[k] * x[c[k]];
    }
}
static double dot(int n, double *x, double *y)
{
    double s = 0;
    for (int i = 0; i < n; i++) s += x[i] * y[i]; /* expect: VDOT */
    return s;
}
void changing_matrix(int steps, int n, int *p, int *r, double *l, double *x, double *y)
{
    for (int t = 0; t < steps; t++) { /* expect: !ANY */
        for (int k = 0; k < p[n]; k++) l[k] /= 1 + t; /* expect: VMAP */
        forward(n, p, r, l, x);
    }
    for (int t = 0; t < steps; t++) { /* expect: !ANY */
        l[t] = x[t] / y[t];
        for (int j = 0; j < n; j++) /* expect: VMXF */
            for (int k = p[j]; k < p[j + 1]; k++) y[r[k]] += l[k] * x[j];
        for (int j = 0; j < n; j++) x[j] = y[j] / y[0]; /* expect: VMAP */
    }
    for (int t = 0; t < steps; t++) { /* expect: !ANY */
        for (int j = 0; j < n; j++) /* expect: !ILU */
            for (int k = p[j]; k < p[j + 1]; k++) l[k] -= l[k] * x[j] / y[r[k]];
    }
}
void repeats(int steps, int n, int *p, int *c, double *a, double *x, double *y, double **V, double **H, double *history)
{
    for (int t = 0; t < steps; t++) product(n, p, c, a, x, y); /* expect: !ANY */
    for (int t = 0; t < steps; t++) { /* expect: !ANY */
        product(n, p, c, a, x, y);
        history[t] = sqrt(dot(n, y, y));
        double *swap = x; x = y; y = swap;
    }
    for (int t = 0; t < steps; t++) { /* expect: !ANY */
        product(n, p, c, a, V[t], V[t + 1]);
        for (int j = 0; j <= t; j++) { /* expect: !GEMV */
            H[j][t] = dot(n, V[t + 1], V[j]);
            for (int i = 0; i < n; i++) V[t + 1][i] -= H[j][t] * V[j][i]; /* expect: VAXPY */
        }
        H[t + 1][t] = sqrt(dot(n, V[t + 1], V[t + 1]));
        for (int i = 0; i < n; i++) V[t + 1][i] /= H[t + 1][t]; /* expect: VMAP */
    }
    for (int t = 0; t < steps; t++) /* expect: !ANY */
        for (int i = t; i < n; i++) /* expect: MXFV */
            for (int k = p[i]; k < p[i + 1]; k++) y[i] += a[k] * x[c[k]];
    for (int t = 0; t < steps; t++) { /* expect: !ANY */
        for (int i = 0; i < n; i++) /* expect: MXFV */
            for (int k = p[i]; k < p[i + 1]; k++) y[i] += a[k] * x[c[k]];
        history[t] = dot(n, V[t], a);
    }
    for (int t = 0; t < steps; t++) /* expect: !ANY */
        for (int i = 0; i < n; i++) /* expect: MXFV */
            for (int k = p[i]; k < p[i + 1]; k++) V[t & 1][i] += a[k] * H[t & 1][c[k]];
}
void time_steps(int steps, int n, int *from, int *to, double *u, double *f, double *dt, double **A)
{
    for (int t = 0; t < steps; t++) { /* expect: !ANY */
        for (int e = 0; e < n; e++) { /* expect: MESH_SCATTER */
            double flux = dt[t] * (u[to[e]] - u[from[e]]);
            f[from[e]] += flux, f[to[e]] -= flux;
        }
        for (int i = 0; i < n; i++) u[i] += dt[t] * f[i]; /* expect: VAXPY */
    }
    for (int t = 0; t < steps; t++) /* expect: !ANY */
        for (int e = 0; e < n; e++) f[from[e]] += dt[t] * u[e]; /* expect: VXAADDSV */
    for (int t = 0; t < steps; t++) /* expect: !ANY */
        for (int e = 0; e < n; e++) f[e] += dt[t] * (u[from[e]] - u[to[e]]); /* expect: MESH_GATHER */
    for (int t = 0; t < steps; t++) { /* expect: !ANY */
        double s = 0;
        for (int e = 0; e < n; e++) s += f[e] * u[from[e]]; /* expect: VXDOTV */
        dt[t] = s;
    }
    for (int t = 0; t < steps; t++) /* expect: !ANY */
        for (int i = 0; i < n; i++) /* expect: GEMV */
            for (int j = 0; j < n; j++) f[i] += dt[t] * A[i][j] * u[j];
    for (int t = 0; t < steps; t++) /* expect: !ANY */
        for (int k = 0; k < n; k++) /* expect: LU_DENSE */
            for (int i = k + 1; i < n; i++) {
                A[i][k] /= A[k][k];
                for (int j = k + 1; j < n; j++) A[i][j] -= A[i][k] * A[k][j];
            }
}
