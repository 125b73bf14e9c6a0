/* Compressed products as legacy solvers spell them, and their look-alikes. */
#include <complex.h>
#include <math.h>
#include <stddef.h>
#include <string.h>

struct csr { int n, *ia, *ja; double *a; };
struct entry { double v; int c; };
typedef struct { double re, im; } cplx;

void textbook(int n, int *ia, int *ja, double *a, double *x, double *y)
{
    for (int i = 0; i < n; i++) { /* expect: MXFV a=y b=x C=a col=ja first=ia end=none */
        double s = 0;
        for (int k = ia[i]; k < ia[i + 1]; k++) s += a[k] * x[ja[k]];
        y[i] = s;
    }
}
void in_struct(struct csr *A, double *x, double *y)
{
    for (int i = 0; i < A->n; i++) { /* expect: MXFV a=y b=x C=A->a col=A->ja first=A->ia */
        const double *v = A->a + A->ia[i];
        const int *c = A->ja + A->ia[i];
        y[i] = 0;
        for (int k = 0; k < A->ia[i + 1] - A->ia[i]; k++) y[i] += v[k] * x[c[k]];
    }
}
void begin_and_end(int n, int *b, int *e, int *ja, double *a, double *x, double *y)
{
    for (int i = 0; i != n; ++i) /* expect: MXFV first=b end=e */
        for (int k = b[i] - 1; k != e[i] - 1; ++k) y[i] = x[ja[k] - 1] * a[k] + y[i];
}
void modified_rows(int n, int *bindx, double *val, double *b, double *c)
{
    for (int i = 0; i < n; i++) { /* expect: MXFV C=val col=bindx first=bindx */
        double sum = val[i] * b[i];
        int at = bindx[i], count = bindx[i + 1] - at;
        for (int j = 0; j < count; j++) { int k = at + j; sum += val[k] * b[bindx[k]]; }
        c[i] = sum;
    }
}
void carried_start(int n, int *ia, int *ja, double *a, double *x, double *y)
{
    int lo, hi = ia[0];
    for (int i = 0; i < n; i++) { /* expect: MXFV first=ia */
        double s = 0;
        lo = hi, hi = ia[i + 1];
        for (int k = lo; k < hi; k++) s += a[k] * x[ja[k]];
        y[i] = s;
    }
}
void all_pointers(int n, int *ia, int *ja, double *a, double *x, double *y)
{
    while (n--) { /* expect: MXFV a=y C=a col=ja */
        double s = 0;
        int m = ia[1] - ia[0];
        ia++;
        while (m-- > 0) s += *a++ * x[*ja++];
        *y++ = s;
    }
}
void end_pointers(int n, int *ia, int *ja, double *a, double *x, double *y)
{
    double *p = a;
    int *q = ja;
    for (double *out = y; out < y + n; out++) { /* expect: MXFV */
        double *end = a + *++ia;
        for (*out = 0; p < end; p++, q++) *out += *p * x[*q];
    }
}
void tested_last(int n, int *ia, int *ja, double *a, double *x, double *y)
{
    int i = 0;
    do { /* expect: MXFV */
        int k = ia[i];
        double s = 0;
        if (k < ia[i + 1]) do s += a[k] * x[ja[k]]; while (++k < ia[i + 1]);
        y[i] = s;
    } while (++i < n);
}
void peeled_first(int n, int *ia, int *ja, double *a, double *x, double *y)
{
    for (int i = 0; i < n; i++) { /* expect: MXFV */
        int k = ia[i];
        double s = a[k] * x[ja[k]];
        for (k++; k < ia[i + 1]; k++) s += a[k] * x[ja[k]];
        y[i] = s;
    }
}
void sentinel_rows(int n, struct entry **row, double *x, double *y)
{
    for (int i = 0; i < n; i++) { /* expect: MXFV C=row[].v col=row[].c */
        double s = 0;
        for (struct entry *e = row[i]; e->c != -1; e++) s += e->v * x[e->c];
        y[i] = s;
    }
}
void sentinel_stream(int n, int *ja, double *a, double *x, double *y)
{
    int k = 0;
    for (int i = 0; i < n; i++) { /* expect: MXFV */
        double s = 0;
        for (; ja[k] >= 0; k++) s += a[k] * x[ja[k]];
        k++;
        y[i] = s;
    }
}
void sorted_triplets(int n, int nz, int *row, int *ja, double *a, double *x, double *y)
{
    for (int i = 0, k = 0; i < n; i++) { /* expect: MXFV */
        double s = 0;
        while (k < nz && row[k] == i) { s += a[k] * x[ja[k]]; k++; }
        y[i] = s;
    }
}
void summed_lengths(int n, int *len, int *ja, double *a, double *x, double *y)
{
    for (int i = 0, at = 0; i < n; at += len[i++]) { /* expect: MXFV */
        double s = 0;
        for (int k = 0; k < len[i]; k++) s += a[at + k] * x[ja[at + k]];
        y[i] = s;
    }
}
void moved_pointers(int n, int *len, int *ja, double *a, double *x, double *y)
{
    for (int i = 0; i < n; i++) { /* expect: MXFV */
        double s = 0;
        for (int k = 0; k < len[i]; k++) s += a[k] * x[ja[k]];
        y[i] = s, a += len[i], ja += len[i];
    }
}
void row_subset(int m, int *rows, int *ia, int *ja, double *a, double *x, double *y)
{
    for (int t = 0; t < m; t++) { /* expect: MXFV */
        int i = rows[t];
        double s = y[i];
        for (int k = ia[i]; k < ia[i + 1]; k++) s += a[k] * x[ja[k]];
        y[i] = s;
    }
}
void two_parts(int n, struct csr *D, struct csr *O, double *x, double *ghost, double *y)
{
    for (int i = 0; i < n; i++) { /* expect: MXFV */
        double s = 0;
        for (int k = D->ia[i]; k < D->ia[i + 1]; k++) s += D->a[k] * x[D->ja[k]];
        for (int k = O->ia[i]; k < O->ia[i + 1]; k++) s += O->a[k] * ghost[O->ja[k]];
        y[i] = s;
    }
}
void ghost_columns(int n, int *ia, int *ja, double *a, double *x, double *ghost, double *y)
{
    for (int i = 0; i < n; i++) { /* expect: MXFV */
        double s = 0;
        for (int k = ia[i]; k < ia[i + 1]; k++) s += a[k] * (ja[k] < n ? x[ja[k]] : ghost[ja[k] - n]);
        y[i] = s;
    }
}
double with_dot(int n, int *ia, int *ja, double *a, double *p, double *q)
{
    double pq = 0;
    for (int i = 0; i < n; i++) { /* expect: MXFV a=q */
        double s = 0;
        for (int k = ia[i]; k < ia[i + 1]; k++) s += a[k] * p[ja[k]];
        pq += s * p[i];
        q[i] = s;
    }
    return pq;
}
double with_norm(int n, int *ia, int *ja, double *a, double *x, double *b, double *r)
{
    double worst = 0;
    for (int i = 0; i < n; i++) { /* expect: MXFV a=r */
        r[i] = b[i];
        for (int k = ia[i]; k < ia[i + 1]; k++) r[i] -= a[k] * x[ja[k]];
        if (fabs(r[i]) > worst) worst = fabs(r[i]);
    }
    return worst;
}
double norm_only(int n, int *ia, int *ja, double *a, double *x, double *b)
{
    double norm = 0;
    for (int i = 0; i < n; i++) { /* expect: MXFV_REDUCE */
        double s = b[i];
        for (int k = ia[i]; k < ia[i + 1]; k++) s -= a[k] * x[ja[k]];
        norm += s * s;
    }
    return norm;
}
void two_sums(int n, int *ia, int *ja, double *a, double *x, double *y)
{
    for (int i = 0; i < n; i++) { /* expect: MXFV */
        double s0 = 0, s1 = 0;
        int k;
        for (k = ia[i]; k + 1 < ia[i + 1]; k += 2) { s0 += a[k] * x[ja[k]]; s1 += a[k + 1] * x[ja[k + 1]]; }
        if (k < ia[i + 1]) s0 += a[k] * x[ja[k]];
        y[i] = s0 + s1;
    }
}
void unrolled_pointers(int n, int *ia, int *ja, float *a, float *x, float *y)
{
    for (int i = 0; i < n; i++) { /* expect: MXFV */
        float s = 0, *v = a + ia[i];
        int *c = ja + ia[i], m = ia[i + 1] - ia[i];
        for (; m > 1; m -= 2, v += 2, c += 2) s += v[0] * x[c[0]] + v[1] * x[c[1]];
        if (m) s += *v * x[*c];
        y[i] = s;
    }
}
void chunks(int n, int *ia, int *ja, double *a, double *x, double *y)
{
    for (int ii = 0; ii < n; ii += 64) /* expect: MXFV */
        for (int i = ii; i < n && i < ii + 64; i++) {
            double s = 0;
            for (int k = ia[i]; k < ia[i + 1]; k++) s += a[k] * x[ja[k]];
            y[i] = s;
        }
}
void with_fma(size_t n, size_t *ia, unsigned short *ja, double *a, double *x, double *y)
{
    for (size_t i = n; i-- > 0;) { /* expect: MXFV */
        double s = 0;
        for (size_t k = ia[i + 1]; k-- > ia[i];) s = fma(a[k], x[ja[k]], s);
        y[i] = s;
    }
}
void prefetched(int n, int *ia, int *ja, double *a, double *x, double *y, double beta)
{
    for (int i = 0; i < n; i++) { /* expect: MXFV */
        long double s = 0;
        if (ia[i] == ia[i + 1]) { y[i] *= beta; continue; }
        for (int k = ia[i]; k < ia[i + 1]; k++) s += (long double)a[k] * x[ja[k]];
        y[i] = beta == 0 ? s : beta * y[i] + s;
    }
}
void sum_cleared_after(int n, int *ia, int *ja, double *a, double *x, double *y)
{
    double s = 0;
    for (int i = 0; i < n; i++) { /* expect: MXFV */
        for (int k = ia[i]; k < ia[i + 1]; k++) s += a[k] * x[ja[k]];
        y[i] = s;
        s = 0;
    }
}
void sum_never_cleared(int n, int *ia, int *ja, double *a, double *x, double *y)
{
    double s = 0;
    for (int i = 0; i < n; i++) { /* missed: MXFV s carries a value */
        for (int k = ia[i]; k < ia[i + 1]; k++) s += a[k] * x[ja[k]];
        y[i] = s;
    }
}
void complex_builtin(int n, int *ia, int *ja, double complex *a, double complex *x, double complex *y)
{
    for (int i = 0; i < n; i++) /* expect: MXFV */
        for (int k = ia[i]; k < ia[i + 1]; k++) y[i] += conj(a[k]) * x[ja[k]];
}
static cplx cmul(cplx a, cplx b) { cplx c = {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; return c; }
static cplx cadd(cplx a, cplx b) { return (cplx){a.re + b.re, a.im + b.im}; }
void complex_by_calls(int n, int *ia, int *ja, cplx *a, cplx *x, cplx *y)
{
    for (int i = 0; i < n; i++) { /* expect: MXFV */
        cplx s = {0};
        for (int k = ia[i]; k < ia[i + 1]; k++) s = cadd(s, cmul(a[k], x[ja[k]]));
        y[i] = s;
    }
    for (int i = 0; i < n; i++) /* expect: VMXF */
        for (int k = ia[i]; k < ia[i + 1]; k++) y[ja[k]] = cadd(y[ja[k]], cmul(a[k], x[i]));
}
void complex_split(int n, int *ia, int *ja, double *ar, double *ai, double *xr, double *xi, double *yr, double *yi)
{
    for (int i = 0; i < n; i++) /* expect: MXFV */
        for (int k = ia[i]; k < ia[i + 1]; k++) {
            yr[i] += ar[k] * xr[ja[k]] - ai[k] * xi[ja[k]];
            yi[i] += ar[k] * xi[ja[k]] + ai[k] * xr[ja[k]];
        }
}
static double row_dot(int m, const double *v, const int *c, const double *x)
{
    double s = 0;
    if (m <= 0) return 0;
    while (m--) s += *v++ * x[*c++]; /* expect: VXDOTV */
    return s;
}
static void row_axpy(int m, double f, const double *v, const int *c, double *y)
{
    for (int k = 0; k < m; k++) y[c[k]] += f * v[k]; /* expect: VXAADDSV */
}
void by_rows(struct csr A, double *x, double *y)
{
    for (int i = 0; i < A.n; i++) /* expect: MXFV a=y b=x C=A.a col=A.ja first=A.ia */
        y[i] += row_dot(A.ia[i + 1] - A.ia[i], A.a + A.ia[i], &A.ja[A.ia[i]], x);
    for (int i = 0; i < A.n; i++) /* expect: VMXF a=y b=x */
        row_axpy(A.ia[i + 1] - A.ia[i], x[i], A.a + A.ia[i], &A.ja[A.ia[i]], y);
}
void either_way(int transposed, struct csr *A, double *x, double *y)
{
    for (int i = 0; i < A->n; i++) /* expect: !SPMV_SYM */
        for (int k = A->ia[i]; k < A->ia[i + 1]; k++)
            if (transposed) y[A->ja[k]] += A->a[k] * x[i];
            else y[i] += A->a[k] * x[A->ja[k]];
}
void both_ways(struct csr *A, double *p, double *q, double *u, double *v)
{
    for (int i = 0; i < A->n; i++) /* expect: MXFV */
        for (int k = A->ia[i]; k < A->ia[i + 1]; k++) {
            q[i] += A->a[k] * p[A->ja[k]];
            v[A->ja[k]] += A->a[k] * u[i];
        }
}
void zeroed_first(int n, int *ia, int *ja, double *a, double *x, double *y, double *z)
{
    for (int i = 0; i < n; i++) y[i] = 0; /* expect: VMAP as=initialiser */
    for (int j = 0; j < n; j++) /* expect: VMXF a=y b=x C=a col=ja first=ia */
        for (int k = ia[j]; k < ia[j + 1]; k++) y[ja[k]] += a[k] * x[j];
    for (int i = 0; i < n; i++) y[i] *= 0.5; /* expect: VMAP as=initialiser */
    for (int j = 0; j < n; j++) /* expect: VMXF */
        for (int k = ia[j]; k < ia[j + 1]; k++) y[ja[k]] += a[k] * x[j];
    for (int i = 0; i < n; i++) z[i] = 0; /* expect: VMAP as=none */
    for (int j = 0; j < n; j++) /* expect: VMXF */
        for (int k = ia[j]; k < ia[j + 1]; k++) y[ja[k]] += a[k] * x[j];
    for (int i = 0; i < n; i++) y[i] = 0; /* expect: VMAP as=none */
    for (int i = 0; i < n; i++) { /* expect: MXFV */
        double s = 0;
        for (int k = ia[i]; k < ia[i + 1]; k++) s += a[k] * x[ja[k]];
        y[i] = s;
    }
}
void sparse_vector(int m, int *ix, double *xv, int *ia, int *ja, double *a, double *y)
{
    for (int t = 0; t < m; t++) /* expect: VMXF */
        for (int k = ia[ix[t]]; k < ia[ix[t] + 1]; k++) y[ja[k]] += xv[t] * a[k];
}
void scatter_with_diagonal(int n, int *ija, double *sa, double *x, double *b)
{
    for (int i = 1; i <= n; i++) { /* expect: VMXF */
        b[i] += sa[i] * x[i];
        for (int k = ija[i]; k <= ija[i + 1] - 1; k++) b[ija[k]] += sa[k] * x[i];
    }
}
void other_semirings(int n, int *ia, int *ja, double *a, double *x, double *y)
{
    for (int i = 0; i < n; i++) /* expect: !MXFV */
        for (int k = ia[i]; k < ia[i + 1]; k++) y[i] = fmin(y[i], a[k] + x[ja[k]]);
    for (int i = 0; i < n; i++) /* expect: !MXFV */
        for (int k = ia[i]; k < ia[i + 1]; k++) y[i] = a[k] * x[ja[k]];
    for (int i = 0; i < n; i++) /* expect: !MXFV */
        for (int k = ia[i]; k < ia[i + 1]; k++) y[i] += a[k] * x[k];
    for (int i = 0; i < n; i++) /* expect: !MXFV */
        for (int k = ia[i]; k < ia[i + 1]; k++) y[i] = y[i] * a[k] + x[ja[k]];
    for (int i = 0; i < n; i++) /* expect: !VMXF */
        for (int k = ia[i]; k < ia[i + 1]; k++) y[ja[k]] += a[k];
    for (int i = 0; i < n; i++) /* expect: !VMXF */
        for (int k = ia[i]; k < ia[i + 1]; k++) y[ja[k]] += a[k] * x[ja[k]];
}
void two_columns(int n, int *ja, cplx *a, cplx *b, cplx u, cplx v, cplx *y)
{
    for (int k = 0; k < n; k++) y[ja[k]] = cadd(y[ja[k]], cmul(u, a[k])); /* expect: VXAADDSV */
    for (int k = 0; k < n; k++) y[ja[k]] = cadd(y[ja[k]], cadd(cmul(u, a[k]), cmul(v, b[k]))); /* expect: !VXAADDSV */
}
