/* Translated Fortran, COMMON blocks, old-style definitions and hand-tuned loops. */
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

extern struct { double a[5000], x[500], y[500], d[500]; int ia[501], ja[5000], n; } mat_;
struct vector { int n; double *v; };
struct matrix { struct { int *start, *index; } pattern; union { double *real; float *single; } values; int n, base; };
#define ELEM(p, i) ((p)->v[(i) - 1])

int common_block(void)
{
    static int i, k;
    static double t;
    for (i = 1; i <= mat_.n; ++i) { /* expect: MXFV a=mat_.y b=mat_.x C=mat_.a col=mat_.ja first=mat_.ia */
        t = 0.;
        for (k = mat_.ia[i - 1]; k <= mat_.ia[i] - 1; ++k) t += mat_.a[k - 1] * mat_.x[mat_.ja[k - 1] - 1];
        mat_.y[i - 1] = t;
    }
    for (i = 0; i < mat_.n; i++) mat_.x[i] = mat_.y[i + 1] - mat_.y[i]; /* expect: VMAP */
    return 0;
}
int translated(n, x, y, a, ja, ia) int *n, *ja, *ia; double *x, *y, *a;
{
    int i, k, k1, k2;
    --ia, --ja, --a, --x, --y;
    i = 0;
L10: /* expect: VMXF */
    if (++i > *n) goto L30;
    k1 = ia[i], k2 = ia[i + 1] - 1;
    if (k2 < k1 || x[i] == 0.) goto L10;
    for (k = k1; k <= k2; ++k) y[ja[k]] += x[i] * a[k];
    goto L10;
L30:
    return 0;
}
void nested_members(const struct matrix *A, const struct vector *x, struct vector *y, int sign)
{
    for (int i = 1; i <= A->n; i++) { /* expect: MXFV a=y->v b=x->v C=A->values.real col=A->pattern.index */
        register double s = 0;
        for (int k = A->pattern.start[i - 1] - A->base; k < A->pattern.start[i] - A->base; k++) {
            assert(A->pattern.index[k] > 0);
            s += A->values.real[k] * ELEM(x, A->pattern.index[k]);
        }
        switch (sign) {
        case 0: ELEM(y, i) = s; break;
        case 1: ELEM(y, i) += s; break;
        default: ELEM(y, i) -= s;
        }
    }
}
void tuned(int n, int *ia, int *ja, double *a, double *x, double *y, signed char *delta, unsigned char *code, double *table)
{
    int i, k;
    for (i = 0; i < n; i++) { /* expect: MXFV */
        double s = 0, *v = a + ia[i];
        int *c = ja + ia[i], m = ia[i + 1] - ia[i];
        switch (m & 3) {
        case 3: s += *v++ * x[*c++];
        case 2: s += *v++ * x[*c++];
        case 1: s += *v++ * x[*c++];
        }
        for (m >>= 2; m; m--, v += 4, c += 4) s += v[0] * x[c[0]] + v[1] * x[c[1]] + v[2] * x[c[2]] + v[3] * x[c[3]];
        y[i] = s;
    }
    for (i = 0; i < n; i += 2) { /* expect: MXFV */
        double s = 0, t = 0;
        for (k = ia[i]; k < ia[i + 1]; k++) s += a[k] * x[ja[k]];
        for (; k < ia[i + 2]; k++) t += a[k] * x[ja[k]];
        y[i] = s, y[i + 1] = t;
    }
    for (i = 0; i < n; i++) { /* expect: MXFV */
        double s = 0;
        for (k = ia[i]; k < ia[i + 1]; k++) s += a[k] * x[i + delta[k]];
        y[i] = s;
    }
    for (i = 0; i < n; i++) { /* expect: MXFV */
        double s = 0;
        for (k = ia[i]; k < ia[i + 1]; k++) { __builtin_prefetch(&a[k + 16]); s += a[k] * x[ja[k]]; }
        y[i] = s;
    }
    for (i = 0; i < n; i++) { /* expect: MXFV */
        double s[2] = {0, 0};
        for (k = ia[i]; k < ia[i + 1]; k++) s[0] += a[k] * x[ja[k]], s[1] += a[k];
        y[i] = s[0] / s[1];
    }
    for (i = 0; i < n; i++) { /* expect: MXFV */
        double s = 0;
        for (k = ia[i]; k < ia[i + 1]; k++) s += ja[k] == i ? 0 : a[k] * x[ja[k]];
        y[i] = s;
    }
    for (i = 0; i < n; i++) { /* expect: MXFV */
        double s = 0;
        for (k = ia[i]; k < ia[i + 1]; k++) s += a[k] * x[ja[k] & 0xffffff];
        y[i] = s > 0 ? s : 0;
    }
    for (i = 0; i < n; i++) { /* expect: MXFV */
        double s = 0;
        for (k = ia[i]; k < ia[i + 1]; k++) s += a[k] * x[ja[k] < 0 ? -ja[k] : ja[k]];
        y[i] = s;
    }
    for (i = 0; i < n; i++) { /* expect: MXFV */
        double s = 0;
        for (k = i ? ia[i - 1] : 0; k < ia[i]; k++) s += a[k] * x[ja[k]];
        y[i] = s;
    }
    for (i = 0; i < n; i++) { /* expect: MESH_GATHER */
        double s = 0;
        for (k = ia[i]; k < ia[i + 1]; k++) s += table[code[k]] * x[ja[k]];
        y[i] = s;
    }
    for (i = 0; i < n; i++) /* expect: VMXF */
        for (k = ia[i]; k < ia[i + 1]; k += 2) { y[ja[k]] += a[k] * x[i]; y[ja[k + 1]] += a[k + 1] * x[i]; }
    for (i = 0; i < n; i++) { /* expect: VMXF */
        double f = x[i] / (ia[i + 1] - ia[i]);
        for (k = ia[i]; k < ia[i + 1]; k++) y[ja[k]] += f * a[k];
        x[i] = 0;
    }
    for (i = 0; i < n; i++) /* expect: SPMV_SYM */
        for (k = ia[i]; k < ia[i + 1]; k++) { y[i] += a[k] * x[ja[k]]; y[ja[k]] -= a[k] * x[i]; }
    for (k = 0; k < n; k += 2) { y[ja[k]] += a[k]; y[ja[k + 1]] += a[k + 1]; } /* expect: VXAADDSV */
    for (k = 0; k < n; k += 2) { y[k] = x[ja[k]]; y[k + 1] = x[ja[k + 1]]; } /* expect: VGATHER */
}
void obstacles(int n, int *ia, int *ja, double *a, double *x, double *y, volatile int *stop, void (*hook)(int))
{
    int i, k;
    for (i = 0; i < n; i++) { /* missed: MXFV calls printf */
        for (k = ia[i]; k < ia[i + 1]; k++) y[i] += a[k] * x[ja[k]];
        printf("%g\n", y[i]);
    }
    for (i = 0; i < n; i++) { /* missed: MXFV through a pointer */
        for (k = ia[i]; k < ia[i + 1]; k++) y[i] += a[k] * x[ja[k]];
        hook(i);
    }
    for (i = 0; i < n && !*stop; i++) /* missed: VMXF volatile */
        for (k = ia[i]; k < ia[i + 1]; k++) y[ja[k]] += a[k] * x[i];
    for (i = 0; i < n; i++) /* missed: MXFV by a return */
        for (k = ia[i]; k < ia[i + 1]; k++) { if (ja[k] >= n) return; y[i] += a[k] * x[ja[k]]; }
    for (i = 0; i < n; i++) { /* missed: MXFV other iterations may write */
        for (k = ia[i]; k < ia[i + 1]; k++) y[i] += a[k] * x[ja[k]];
        x[i] = 0;
    }
    for (i = 0; i < n; i++) { y[i] = x[ja[i]]; if (y[i] > 0) n--; } /* missed: VGATHER n carries */
    for (i = 0; i < n; i++) {
        k = ia[i];
        for (;; k++) { if (k >= ia[i + 1]) goto next; y[ja[k]] += a[k]; } /* expect: !VXAADDSV */
        y[i] = 0;
    next:
        hook(i);
    }
}
void counting(int n, int nz, int *ia, int *ja, int *count, int **list, double *a, struct { int n, *at; } *bucket)
{
    int i, k, *p;
    for (p = ja; p < ja + nz;) count[*p++]++; /* expect: HISTOGRAM */
    for (i = 0; i < n; i++) for (k = 0; k < 4; k++) count[list[i][k]]++; /* expect: HISTOGRAM */
    for (k = 0; k < nz; k++) count[(int)floor(a[k] * n)]++; /* expect: HISTOGRAM */
    for (k = 0; k < nz; k++) bucket[ja[k]].n++; /* expect: HISTOGRAM */
    for (k = 0; k < nz; k++) bucket[ja[k]].at[bucket[ja[k]].n++] = k; /* expect: SPTRANSPOSE */
    for (k = 0; k < nz; k++) *list[ja[k]]++ = k; /* expect: !HISTOGRAM */
    for (i = 0; i < n; i++) for (k = 0; k < 4; k++) ja[count[list[i][k]]++] = i; /* expect: SPTRANSPOSE */
    for (i = 0; i < n; i++) for (k = ia[i]; k < ia[i + 1]; k++) { count[ja[k]]++; count[i]++; } /* expect: HISTOGRAM */
    for (i = 0; i < n; i++) ia[i + 1] = count[i] = ia[i] + count[i]; /* expect: PREFIX_SUM */
    for (i = 0; i < n; i++) { k = ia[i]; ia[i + 1] = k + (count[i] > 0); } /* expect: PREFIX_SUM */
    for (i = 0, k = 0; i < n; i++) ia[i] = k++; /* expect: VMAP */
    for (i = 0, k = 0; i < n; i++) if (count[i]) ia[k++] = i; /* expect: !VSCATTER */ /* expect: !PREFIX_SUM */
}
void factorisations(int n, int b, int *piv, int *last, double **A, double *a, double *x)
{
    int i, j, k;
    for (k = 0; k < n; k++) { /* expect: LU_DENSE */
        int p = k;
        for (i = k + 1; i < n; i++) if (fabs(A[piv[i]][k]) > fabs(A[piv[p]][k])) p = i;
        j = piv[k], piv[k] = piv[p], piv[p] = j;
        for (i = k + 1; i < n; i++) {
            A[piv[i]][k] /= A[piv[k]][k];
            for (j = k + 1; j < n; j++) A[piv[i]][j] -= A[piv[i]][k] * A[piv[k]][j];
        }
    }
    for (k = 0; k < n; k++) /* expect: LU_DENSE */
        for (i = k + 1; i < n; i++) {
            double *to = a + i * n + k, *from = a + k * n + k, f = *to /= *from;
            for (j = n - k - 1; j > 0; j--) *++to -= f * *++from;
        }
    for (k = 0; k < n; k++) { /* expect: LU_DENSE */
        double r = 1 / a[k + k * n];
        for (j = k + 1; j < n; j++)
            for (i = k + 1; i < n; i++) a[i + j * n] -= a[i + k * n] * r * a[k + j * n];
    }
    for (k = 0; k < n; k++) /* expect: !ILU */
        for (i = k + 1; i <= last[k]; i++) {
            A[i][k] /= A[k][k];
            for (j = k + 1; j <= last[k]; j++) A[i][j] -= A[i][k] * A[k][j];
        }
    for (k = 0; k < n; k++) { /* expect: !LU_DENSE */
        double norm = 0;
        for (i = 0; i < n; i++) norm += A[k][i] * A[k][i];
        for (j = k + 1; j < n; j++) {
            double dot = 0;
            for (i = 0; i < n; i++) dot += A[k][i] * A[j][i];
            for (i = 0; i < n; i++) A[j][i] -= dot / norm * A[k][i];
        }
    }
    for (i = 0; i < n; i++) /* expect: !GEMV */
        for (j = 0; j < b; j++) x[i] += A[0][j] * a[i + j];
    for (i = 0; i < n; i++) /* expect: !GEMV */
        for (j = 0; j < b; j++) x[i] += A[i][j] * a[i * n + j];
}
