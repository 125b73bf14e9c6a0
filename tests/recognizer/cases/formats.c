/* The other storage formats, and products with several vectors or another matrix. */
#include <stdlib.h>

enum { W = 7, C = 8 };
struct triplet { int i, j; double v; };
struct cell { struct cell *next; int row, col; double v; };
struct row { struct row *next; struct cell *cells; int number; };

void symmetric(int n, int *ia, int *ja, double *a, double *d, double *x, double *y)
{
    for (int i = 0; i < n; i++) { /* expect: SPMV_SYM a=y b=x C=a col=ja first=ia */
        double xi = x[i], s = d[i] * xi;
        for (int k = ia[i]; k < ia[i + 1]; k++) { int j = ja[k]; s += a[k] * x[j]; y[j] += a[k] * xi; }
        y[i] = s;
    }
    for (int i = 0; i < n; i++) /* expect: SPMV_SYM */
        for (int k = ia[i]; k < ia[i + 1]; k++)
            if (ja[k] == i) y[i] += a[k] * x[i];
            else { y[ja[k]] += a[k] * x[i]; y[i] += a[k] * x[ja[k]]; }
    for (int i = 0; i < n; i++) { /* expect: SPMV_SYM */
        int k = ia[i];
        double s = y[i] + a[k] * x[i];
        while (++k < ia[i + 1]) { s += a[k] * x[ja[k]]; y[ja[k]] += a[k] * x[i]; }
        y[i] = s;
    }
}
void triplets(int nz, int *r, int *c, double *v, struct triplet *t, struct cell *list, double f, double *x, double *y)
{
    for (int k = 1; k <= nz; k++) y[r[k] - 1] += f * v[k] * x[c[k] - 1]; /* expect: SPMV_COO a=y b=x C=v row=r col=c */
    for (struct triplet *p = t; p != t + nz; p++) y[p->i] -= x[p->j] * p->v; /* expect: SPMV_COO */
    for (int k = 0; k < nz; k++) y[r[2 * k]] += v[k] * x[r[2 * k + 1]]; /* expect: SPMV_COO */
    for (int k = 0; k < nz; k++) { /* expect: SPMV_SYM */
        y[r[k]] += v[k] * x[c[k]];
        if (r[k] != c[k]) y[c[k]] += v[k] * x[r[k]];
    }
    for (struct cell *p = list; p; p = p->next) y[p->row] += p->v * x[p->col]; /* expect: SPMV_COO */
    for (int k = 0; k < nz; k++) y[r[k]] += v[k] * y[c[k]]; /* missed: SPMV_COO reads */
    for (int k = 0; k < nz; k++) y[r[k]] = v[k] * x[c[k]]; /* expect: !SPMV_COO */
}
void padded(int n, int w, int *len, int (*jc)[W], double (*co)[W], int **jj, double **aa, int *ja, double *a, double *x, double *y)
{
    for (int i = 0; i < n; i++) { /* expect: SPMV_ELL a=y b=x C=co col=jc */
        double s = 0;
        for (int k = 0; k < W; k++) s += co[i][k] * x[jc[i][k]];
        y[i] = s;
    }
    for (int k = 0; k < w; k++) /* expect: SPMV_ELL */
        for (int i = 0; i < n; i++) y[i] += aa[k][i] * x[jj[k][i]];
    for (int i = 0; i < n; i++) /* expect: SPMV_ELL */
        for (int k = 0; k < w; k++) { if (ja[k * n + i] < 0) break; y[i] += a[k * n + i] * x[ja[k * n + i]]; }
    for (int i = 0; i < n; i++) /* expect: MXFV end=len */
        for (int k = 0; k < len[i]; k++) y[i] += a[k * n + i] * x[ja[k * n + i]];
    for (int i = 0; i < n; i++) /* expect: SPMV_ELL */
        for (int k = i * w; k < (i + 1) * w; k++) y[i] += a[k] * x[ja[k]];
    for (int i = 0; i < n; i++) /* expect: SPMV_ELL */
        for (int k = i; k < n * w; k += n) y[i] += a[k] * x[ja[k]];
    for (int i = 0, p = 0; i < n; i++) /* expect: SPMV_ELL */
        for (int k = 0; k < w; k++, p++) if (ja[p]) y[i] += a[p] * x[ja[p] - 1];
    for (int k = 0; k < w; k++, a += n, ja += n) /* expect: SPMV_ELL */
        for (int i = 0; i < n; i++) y[i] += a[i] * x[ja[i]];
}
void jagged(int n, int nd, int *jd, int *len, int *perm, int *ja, double *a, double *x, double *y)
{
    for (int d = 0; d < nd; d++) { /* expect: SPMV_JDS first=jd */
        int at = jd[d] - 1, m = jd[d + 1] - jd[d];
        for (int j = 0; j < m; j++) y[j] += a[at + j] * x[ja[at + j]];
    }
    for (int d = 0; d < nd; d++) /* expect: SPMV_JDS */
        for (int k = jd[d]; k < jd[d + 1]; k++) y[perm[k - jd[d]]] += a[k] * x[ja[k]];
    for (int d = 0; d < nd; d++) /* expect: SPMV_JDS */
        for (int k = jd[d], i = 0; k < jd[d + 1]; k++, i++) y[i] += a[k] * x[ja[k]];
    for (int d = 0; d < nd; d++) /* expect: SPMV_JDS */
        for (int i = 0; i < len[d]; i++) y[perm[i]] += *a++ * x[*ja++];
    for (int i = 0; i < n; i++) { /* expect: SPMV_JDS */
        double s = 0;
        for (int d = 0; d < nd && i < jd[d + 1] - jd[d]; d++) s += a[jd[d] + i] * x[ja[jd[d] + i]];
        y[perm[i]] = s;
    }
}
void diagonals(int n, int nd, int *off, double *a, double **diag, double *x, double *y)
{
    for (int d = 0; d < nd; d++) { /* expect: SPMV_DIA a=y b=x C=a offset=off */
        int o = off[d], lo = o < 0 ? -o : 0, hi = o > 0 ? n - o : n;
        for (int i = lo; i < hi; i++) y[i] += a[d * n + i] * x[i + o];
    }
    for (int i = 0; i < n; i++) { /* expect: SPMV_DIA */
        double s = 0;
        for (int d = 0; d < nd; d++) { int j = i + off[d]; if (j >= 0 && j < n) s += diag[d][i] * x[j]; }
        y[i] = s;
    }
    for (int d = 0; d < nd; d++) { /* expect: SPMV_DIA */
        int k = off[d], i0 = k < 0 ? -k : 0, j0 = k > 0 ? k : 0, m = n - abs(k);
        const double *v = a + d * n + j0, *xx = x + j0;
        double *yy = y + i0;
        for (int t = 0; t < m; t++) yy[t] += v[t] * xx[t];
    }
    for (int d = 0; d < nd; d++) /* expect: SPMV_DIA */
        for (int j = 0; j < n; j++) if (j - off[d] >= 0 && j - off[d] < n) y[j - off[d]] += diag[d][j] * x[j];
}
void blocks(int n, int b, int *ia, int *ja, double *a, double (*blk)[3][3], double *x, double *y)
{
    for (int i = 0; i < n; i++) /* expect: SPMV_BSR a=y b=x C=a col=ja first=ia */
        for (int k = ia[i]; k < ia[i + 1]; k++)
            for (int c = 0; c < b; c++) {
                double xc = x[ja[k] * b + c];
                for (int r = 0; r < b; r++) y[i * b + r] += *a++ * xc;
            }
    for (int i = 0; i < n; i++) { /* expect: SPMV_BSR */
        double s[3] = {0, 0, 0};
        for (int k = ia[i]; k < ia[i + 1]; k++)
            for (int r = 0; r < 3; r++)
                for (int c = 0; c < 3; c++) s[r] += blk[k][r][c] * x[3 * ja[k] + c];
        for (int r = 0; r < 3; r++) y[3 * i + r] = s[r];
    }
    for (int i = 0; i < n; i++) /* expect: SPMV_BSR */
        for (int r = 0; r < b; r++) {
            double s = 0;
            for (int k = ia[i]; k < ia[i + 1]; k++)
                for (int c = 0; c < b; c++) s += a[(k * b + r) * b + c] * x[ja[k] * b + c];
            y[i * b + r] = s;
        }
    for (int i = 0; i < n; i++, y += 2) { /* expect: SPMV_BSR */
        double s0 = 0, s1 = 0, *v = a + 4 * ia[i];
        for (int k = ia[i]; k < ia[i + 1]; k++, v += 4) {
            double *p = x + 2 * ja[k];
            s0 += v[0] * p[0] + v[2] * p[1];
            s1 += v[1] * p[0] + v[3] * p[1];
        }
        y[0] = s0, y[1] = s1;
    }
    for (int i = 0; i < n; i++) /* expect: SPMV_BSR */
        for (int k = ia[i]; k < ia[i + 1]; k++)
            for (int r = 0; r < 3; r++) {
                double *p = x + 3 * ja[k];
                y[3 * i + r] += blk[k][r][0] * p[0] + blk[k][r][1] * p[1] + blk[k][r][2] * p[2];
            }
}
void lists(int n, struct cell **head, struct row *rows, int *start, int *link, int *ja, double *a, double *x, double *y)
{
    for (int i = 0; i < n; i++) /* expect: SPMV_LIST */
        for (struct cell *p = head[i]->next; p != head[i]; p = p->next) y[i] += p->v * x[p->col];
    for (int i = 0; i < n; i++) { /* expect: SPMV_LIST */
        struct cell *p = head[i];
        while ((p = p->next) != NULL) y[p->row] += p->v * x[i];
    }
    for (int i = 1; i <= n; i++) { /* expect: SPMV_LIST */
        int k = i;
        while ((k = link[k]) != 0) y[i] += a[k] * x[ja[k]];
    }
    for (struct row *r = rows; r; r = r->next) { /* expect: SPMV_LIST */
        double s = 0;
        for (struct cell *p = r->cells; p; p = p->next) s += p->v * x[p->col];
        y[r->number] = s;
    }
    for (int i = 0; i < n; i++) /* expect: SPMV_LIST */
        for (struct cell *p = head[i]; p; p = p->next) y[p->row] += p->v * x[p->col];
    for (int i = 0; i < n; i++) /* expect: SPMV_LIST */
        for (int k = start[i], next; k >= 0; k = next) { next = link[k]; y[i] += a[k] * x[ja[k]]; }
}
void many_vectors(int n, int m, int *ia, int *ja, double *a, double **X, double **Y, double *x, double *y)
{
    for (int v = 0; v < m; v++) /* expect: SPMM a=Y b=X C=a col=ja first=ia */
        for (int i = 0; i < n; i++) {
            double s = 0;
            for (int k = ia[i]; k < ia[i + 1]; k++) s += a[k] * X[v][ja[k]];
            Y[v][i] = s;
        }
    for (int i = 0; i < n; i++) /* expect: SPMM */
        for (int k = ia[i]; k < ia[i + 1]; k++) {
            double *from = X[ja[k]], *to = Y[i];
            for (int v = 0; v < m; v++) *to++ += a[k] * *from++;
        }
    for (int i = 0; i < n; i++) { /* expect: SPMM */
        double t[C];
        for (int v = 0; v < C; v++) t[v] = 0;
        for (int k = ia[i]; k < ia[i + 1]; k++)
            for (int v = 0; v < C; v++) t[v] += a[k] * x[ja[k] * C + v];
        for (int v = 0; v < C; v++) y[i * C + v] = t[v];
    }
    for (int v = 0; v < m; v++, x += n, y += n) /* expect: SPMM */
        for (int j = 0; j < n; j++)
            for (int k = ia[j]; k < ia[j + 1]; k++) y[ja[k]] += a[k] * x[j];
    for (int v = 1; v < m; v++) /* expect: !SPMM */
        for (int i = 0; i < n; i++) /* expect: MXFV */
            for (int k = ia[i]; k < ia[i + 1]; k++) Y[v][i] += a[k] * Y[v - 1][ja[k]];
}
void matrix_by_matrix(int n, int *ia, int *ja, double *a, int *ib, int *jb, double *b, int *ic, int *jc, double *c, int *iw, double *w)
{
    int len = 0;
    for (int i = 0; i < n; i++) { /* expect: SPGEMM A=a B=b */
        for (int ka = ia[i]; ka < ia[i + 1]; ka++)
            for (int kb = ib[ja[ka]]; kb < ib[ja[ka] + 1]; kb++) {
                int at = iw[jb[kb]];
                if (at < 0) { jc[len] = jb[kb]; iw[jb[kb]] = len; c[len++] = a[ka] * b[kb]; }
                else c[at] += a[ka] * b[kb];
            }
        for (int k = ic[i]; k < len; k++) iw[jc[k]] = -1;
        ic[i + 1] = len;
    }
    for (int i = 0; i < n; i++) { /* expect: SPGEMM */
        int head = -2, count = 0;
        for (int p = ia[i]; p < ia[i + 1]; p++)
            for (int q = ia[ja[p]]; q < ia[ja[p] + 1]; q++) {
                w[ja[q]] += a[p] * a[q];
                if (iw[ja[q]] == -1) { iw[ja[q]] = head; head = ja[q]; count++; }
            }
        while (count--) { int t = head; jc[len] = t; c[len++] = w[t]; head = iw[t]; iw[t] = -1; w[t] = 0; }
        ic[i + 1] = len;
    }
}

struct entry {
    float value;
    unsigned short column;
};

void rows_by_address(unsigned long n, struct entry *const *row, const float *x, float *y)
{
    while (n--) { /* expect: MXFV */
        float s = 0;
        for (const struct entry *p = row[n]; p != row[n + 1]; ++p)
            s -= x[p->column] * p->value;
        y[n] = 0.5f * s;
    }
}

void columns_by_address(long n, struct entry *const *row, const float *x, float *y)
{
    for (long i = 1; i <= n; i++) /* expect: VMXF */
        for (struct entry *p = row[i - 1]; p < row[i]; p++)
            y[p->column] = p->value * x[i - 1] + y[p->column];
}

struct range {
    struct entry *begin, *end;
};

void rows_as_ranges(int n, const struct range *rows, const float *x, float *y)
{
    for (int i = 0; i < n; i++) /* expect: MXFV */
        for (int k = 0; k < rows[i].end - rows[i].begin; k++)
            y[i] += rows[i].begin[k].value * x[rows[i].begin[k].column];
}

void rows_backwards_by_address(int n, int **columns, double **values, const double *x, double *y)
{
    for (int i = 0; i < n; i++) { /* expect: MXFV */
        const double *v = values[i + 1];
        for (const int *c = columns[i + 1]; c > columns[i];)
            y[i] += *--v * x[*--c];
    }
}

void solve_by_address(int n, struct entry *const *row, float *x)
{
    for (int i = 0; i < n; i++) /* expect: TRSV_ROW */
        for (struct entry *p = row[i]; p < row[i + 1]; p++)
            x[i] -= p->value * x[p->column];
}

void padded_rows_by_address(int n, int width, struct entry *const *row, const float *x, float *y)
{
    for (int i = 0; i < n; i++) /* expect: SPMV_ELL */
        for (struct entry *p = row[i]; p < row[i] + width; p++)
            y[i] += p->value * x[p->column];
}
