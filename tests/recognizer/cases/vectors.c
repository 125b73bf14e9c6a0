/* Indirect and dense vector operations, and the loops that build a matrix's structure. */
#include <math.h>
#include <stdlib.h>

#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define ABS(a) ((a) >= 0 ? (a) : -(a))
struct point { double x, y, z; };
struct stats { double sum, top; int where; };

void moves(int n, int *ix, int *p, double *x, double *y, double f, struct point *a, struct point *b, double **ptr)
{
    for (int i = 0; i < n; i++) x[i] = y[ix[i] - 1]; /* expect: VGATHER x=x y=y ix=ix */
    for (int i = 0; i < n; i++) a[i] = b[ix[i]]; /* expect: VGATHER */
    for (int i = 0; i < n; i++) x[i] = y[p[ix[i]]]; /* expect: VGATHER */
    for (int i = 0; i < n; i++) x[i] = ix[i] >= 0 ? y[ix[i]] : 0; /* expect: VGATHER */
    for (int i = 0; i < n; i++) x[i] = f * y[ix[i]]; /* expect: VGATHER */
    for (int i = 0; i < n; i++) x[i] = x[ix[i]]; /* missed: VGATHER other iterations may write */
    for (int i = n; i--;) x[ix[i]] = y[i]; /* expect: VSCATTER x=x y=y ix=ix */
    for (int i = 0; i < n; i++) x[ix[i]] = 0; /* expect: VSCATTER */
    for (int i = 0; i < n; i++) x[ix[i]] = f; /* expect: VSCATTER */
    for (int i = 0; i < n; i++) a[p[i]] = b[i]; /* expect: VSCATTER */
    for (int i = 0; i < n; i++) x[ix[i]] = x[ix[i]] - y[i] * f; /* expect: VXAADDSV x=x ix=ix v=y */
    for (int i = 0; i < n; i++) x[ix[i]] += y[i] / f; /* expect: VXAADDSV */
    for (int i = 0; i < n; i++) { double *at = &x[ix[i]]; *at += y[i]; } /* expect: VXAADDSV */
    for (int i = 0; i < n; i++) x[p[ix[i]]] += y[i]; /* expect: VXAADDSV */
    for (int i = 0; i < n; i++) x[ix[i]] *= y[i]; /* expect: !VXAADDSV */
    for (int i = 0; i < n; i++) { double t = x[i]; x[i] = x[ix[i]]; x[ix[i]] = t; } /* expect: !VGATHER */ /* expect: !VSCATTER */
    for (int i = 0; i < n; i++) x[ix[i]] *= x[i]; /* expect: IRREGULAR */
    for (int i = n; p[i] == 0; i = ix[i]) p[i] = 1, x[ix[2 * n + i]] = f; /* missed: VSCATTER when it ends */
    for (int i = 1; i < n; i++) { /* expect: !ANY */
        double t = x[i], *at = x + i;
        for (; at > x && at[-1] > t; at--) *at = at[-1];
        *at = t;
    }
    while (ix[0] < n) x[ix[ix[0]++]] *= f; /* expect: !ANY */
    for (int i = 0; i < n; i++) x[i] = *ptr[i]; /* expect: !VXDOTV */
}
double reductions(int n, int *ix, double *x, double *y, struct stats *out, int *count)
{
    double s = 0, best = 0;
    int at = 0, i;
    for (i = 0; i < n; i++) s += x[ix[i]]; /* expect: VXSUM y=x ix=ix s=s */
    for (i = 0; i < n; i++) out->sum -= ABS(x[ix[i]]); /* expect: VXSUM s=out->sum */
    for (i = 0; i < n; i++) at += count[ix[i]]; /* expect: VXSUM */
    for (i = 0; i < n; i++) y[at] += x[ix[i]]; /* expect: VXSUM */
    for (i = 0; i < n; i++) s *= x[ix[i]]; /* expect: !VXSUM */
    for (i = 0; i < n; i++) s = 0.5 * s + x[ix[i]]; /* expect: !VXSUM */
    for (i = 0; i < n; i++) s += x[ix[i]] * y[i]; /* expect: VXDOTV y=y z=x iz=ix */
    for (i = 0; i < n % 3; i++) s += x[ix[i]] * y[i]; /* expect: VXDOTV as=remainder */
    for (; i < n; i += 3) s += x[ix[i]] * y[i] + x[ix[i + 1]] * y[i + 1] + x[ix[i + 2]] * y[i + 2]; /* expect: VXDOTV as=none */
    for (i = 0; i < n; i++) best = MAX(best, ABS(x[ix[i]])); /* expect: VXMAXVAL */
    for (i = 0; i < n; i++) best = fmin(x[ix[i]], best); /* expect: VXMINVAL */
    for (i = 0; i < n; i++) { s = x[ix[i]]; if (s < 0) s = -s; if (s <= best) continue; best = s; } /* expect: VXMAXVAL */
    for (i = 0; i < n; i++) if (!(out->top >= x[ix[i]])) out->top = x[ix[i]]; /* expect: VXMAXVAL */
    for (i = 0; i < n; i++) if (fabs(x[ix[i]]) > fabs(best)) best = x[ix[i]]; /* expect: VXMAXVAL */
    for (i = 0; i < n; i++) if (x[ix[i]] > best) { at = ix[i]; best = x[at]; } /* expect: VXMAXLOC */
    for (i = 0; i < n; i++) if (x[ix[i]] > out->top) { out->top = x[ix[i]]; out->where = i; } /* expect: VXMAXLOC */
    for (i = 0; i < n; i++) at = x[ix[i]] < x[at] ? ix[i] : at; /* expect: VXMINLOC */
    for (i = 0; i < n; i++) if (at < 0 || x[ix[i]] < best) { best = x[ix[i]]; at = i; } /* expect: VXMINLOC */
    for (i = 0; i < n; i++) if (count[ix[i]] < 0 && (s = fabs(x[ix[i]])) > best) { best = s; at = ix[i]; } /* expect: VXMAXLOC */
    for (i = 0; i < n; i++) { s = fabs(x[ix[i]]); x[ix[i]] = 0; if (s > best) best = s, at = i; } /* expect: VXMAXLOC */
    for (i = 0; i < n; i++) if (x[ix[i]] > best) at = i; /* expect: !VXMAXLOC */
    for (i = 0; i < n; i++) { if (x[ix[i]] < 0) break; s += x[ix[i]]; } /* missed: VXSUM end early */
    return s + best + at;
}
double dense(int n, double *x, double *y, double *z, double f, int inc)
{
    double s = 0;
    int at = 0, i;
    for (i = 0; i < n; i++) x[i] = y[i] + f * x[i]; /* expect: VMAP x=x */
    for (i = 0; i < n; i++) y[i * inc] += f * x[i * inc]; /* expect: VAXPY y=y x=x */
    for (i = 0; i < n; i++) { x[i] += f * y[i]; z[i] -= f * x[i]; s += z[i] * z[i]; } /* expect: !IRREGULAR */
    for (i = 0; i < n; i++) x[i] = x[i] < 0 ? 0 : x[i]; /* expect: VMAP */
    for (i = 0; i < n; i++) x[i] = y[i + 1] - y[i]; /* expect: VMAP */
    for (i = 0; i < n; i++) x[i] = x[i + 1]; /* missed: VMAP other iterations may write */
    for (i = 0; i < n; i++) x[i] = rand(); /* missed: VMAP calls rand */
    for (i = 0; i < n; i++) { s = s * f + y[i]; x[i] = s; } /* missed: VMAP s carries */
    for (i = 0; i + 1 < n; i += 2) { y[i] += f * x[i]; y[i + 1] += f * x[i + 1]; } /* expect: VAXPY as=none */
    for (; i < n; i++) y[i] += f * x[i]; /* expect: VAXPY as=remainder */
    for (i = 0; i < n; i += 2) y[i] += f * x[i]; /* expect: VAXPY as=none */
    for (i = 0; i < n; i++) y[i] += f * z[i]; /* expect: VAXPY as=none */
    for (i = 0; i < n; i++) s += x[i] * y[i]; /* expect: VDOT */
    for (i = 0; i < n; i++) s += (x[i] - y[i]) * (x[i] - y[i]); /* expect: VSUM */
    for (i = 0; i < n; i++) s = fmax(s, fabs(x[i] - y[i])); /* expect: VMAX */
    for (i = 0; i < n; i++) if (x[i] < x[at]) at = i; /* expect: VMIN */
    return s + at;
}
void structure(int n, int nz, int *ia, int *ja, double *a, int *ib, int *jb, double *b, int *next, unsigned char *pixel, double h)
{
    int i, k, sum = 0;
    for (k = 0; k < nz; k++) ++ib[ja[k] + 1]; /* expect: HISTOGRAM count=ib bin=ja */
    for (k = 0; k < nz; k++) ib[(int)(a[k] / h)]++; /* expect: HISTOGRAM */
    for (k = 0; k < nz; k++) ib[*pixel++ >> 4] += 1; /* expect: HISTOGRAM */
    for (k = 0; k < nz; k++) { ib[ia[k]]++; ib[ja[k]]++; } /* expect: HISTOGRAM */
    for (k = 0; k < nz; k++) { i = a[k] / h; if (i >= n) i = n - 1; b[i] += 1.0; } /* expect: HISTOGRAM */
    for (k = 0; k < nz; k++) if (ib[ja[k]]++ == 0) jb[sum++] = ja[k]; /* expect: !HISTOGRAM */
    for (i = 1; i <= n; i++) ib[i] += ib[i - 1]; /* expect: PREFIX_SUM sum=ib */
    for (i = n; i > 0; i--) ib[i - 1] = ib[i] - next[i]; /* expect: PREFIX_SUM */
    for (i = 0; i < n; i++) ib[i + 1] = sum += next[i]; /* expect: PREFIX_SUM */
    for (i = 0; i < n; i++) { k = ib[i]; ib[i] = sum; sum += k; } /* expect: PREFIX_SUM */
    for (i = 0; i < n; i++) { ib[i + 1] = ib[i] + next[i]; next[i] = ib[i]; } /* expect: PREFIX_SUM */
    for (i = 0; i < n; i++) ib[i + 1] = ib[i] + ia[ja[i] + 1] - ia[ja[i]]; /* expect: PREFIX_SUM */
    for (int *p = ib + 1; p <= ib + n; p++) *p += p[-1]; /* expect: PREFIX_SUM */
    for (i = 1; i <= n; i++) ib[i] = 2 * ib[i - 1] + next[i]; /* expect: !PREFIX_SUM */
    for (i = 0; i < n; i++) ib[i] += ib[i + 1]; /* expect: !PREFIX_SUM */
    for (i = n - 1; i >= 0; i--) /* expect: SPTRANSPOSE cursor=ib bucket=ja */
        for (k = ia[i + 1] - 1; k >= ia[i]; k--) { int q = --ib[ja[k]]; jb[q] = i; b[q] = a[k]; }
    for (i = 0; i < n; i++) /* expect: SPTRANSPOSE */
        for (k = ia[i]; k < ia[i + 1]; k++) { int c = ja[k]; jb[ib[c] + next[c]] = i; next[c]++; }
    for (k = 0; k < nz; k++) { b[next[ia[k]]] = a[k]; jb[next[ia[k]]] = ja[k]; next[ia[k]] += 1; } /* expect: SPTRANSPOSE */
    for (k = 0; k < nz; k++) { jb[next[ia[k]]++] = ja[k]; jb[next[ja[k]]++] = ia[k]; } /* expect: SPTRANSPOSE */
    for (k = 0; k < nz; k++) jb[next[ia[k]]] = ja[k]; /* expect: !SPTRANSPOSE */
}
