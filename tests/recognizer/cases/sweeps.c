/* Triangular solves, relaxation and factorisations. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void solves(int n, int *ia, int *ja, int *dg, int *order, double *a, double *d, double *b, double *x)
{
    for (int i = 0; i < n; i++) { /* expect: TRSV_ROW x=x C=a col=ja */
        x[i] = b[i];
        for (int k = ia[i]; k < dg[i]; k++) x[i] -= a[k] * x[ja[k]];
    }
    for (int i = n - 1; i >= 0; i--) { /* expect: TRSV_ROW */
        double s = 0;
        for (int k = dg[i] + 1; k < ia[i + 1]; k++) s += a[k] * x[ja[k]];
        x[i] -= s * d[i];
    }
    for (int i = 0; i < n; i++) { /* expect: TRSV_ROW */
        double s = b[i];
        int k;
        for (k = ia[i]; ja[k] < i; k++) s -= a[k] * x[ja[k]];
        x[i] = s / a[k];
    }
    for (int i = 0; i < n; i++) { /* expect: TRSV_ROW */
        double s = b[i], pivot = 1;
        for (int k = ia[i]; k < ia[i + 1]; k++)
            if (ja[k] < i) s -= a[k] * x[ja[k]];
            else if (ja[k] == i) pivot = a[k];
        if (pivot == 0) { fprintf(stderr, "singular\n"); exit(1); }
        x[i] = s / pivot;
    }
    for (int t = 0; t < n; t++) { /* expect: TRSV_ROW */
        int i = order[t];
        double s = b[i];
        for (int k = ia[i]; k < dg[i]; k++) s -= a[k] * x[ja[k]];
        x[i] = s * d[i];
    }
    for (int j = 0; j < n; j++) { /* expect: TRSV_COL x=x C=a col=ja first=ia */
        double t = x[j] /= a[ia[j]];
        if (t != 0) for (int k = ia[j] + 1; k < ia[j + 1]; k++) x[ja[k]] -= t * a[k];
    }
    for (int j = n; j--;) { /* expect: TRSV_COL */
        x[j] = b[j] * d[j];
        for (int k = ia[j]; k < ia[j + 1]; k++) b[ja[k]] -= a[k] * x[j];
    }
    for (int j = 0; j < n; j++) { /* expect: TRSV_COL */
        double t = b[j] / d[j];
        for (int k = ia[j]; k < ia[j + 1]; k++) b[ja[k]] -= a[k] * t;
        x[j] = t;
    }
}
double relaxations(int n, int *ia, int *ja, int *dg, double *a, double *d, double *b, double *x, double **u, double w)
{
    double change = 0;
    for (int i = 0; i < n; i++) { /* expect: GAUSS_SEIDEL x=x C=a col=ja first=ia */
        double s = b[i], diagonal = 0;
        for (int k = ia[i]; k < ia[i + 1]; k++)
            if (ja[k] == i) diagonal = a[k]; else s -= a[k] * x[ja[k]];
        x[i] = s / diagonal;
    }
    for (int i = 0; i < n; i++) { /* expect: GAUSS_SEIDEL */
        double s = b[i];
        for (int k = ia[i]; k < ia[i + 1]; k++) s -= a[k] * x[ja[k]];
        s += x[i] * d[i];
        x[i] = s / d[i];
    }
    for (int i = 0; i < n; i++) { /* expect: GAUSS_SEIDEL */
        double s = 0;
        for (int k = ia[i] + 1; k < ia[i + 1]; k++) s += a[k] * x[ja[k]];
        x[i] = (1 - w) * x[i] + w * (b[i] - s) / a[ia[i]];
    }
    for (int i = 0; i < n; i++) { /* expect: GAUSS_SEIDEL */
        double s = b[i], old = x[i];
        for (int k = ia[i]; k < dg[i]; k++) s -= a[k] * x[ja[k]];
        for (int k = dg[i] + 1; k < ia[i + 1]; k++) s -= a[k] * x[ja[k]];
        x[i] = s / a[dg[i]];
        change += fabs(x[i] - old);
    }
    for (int i = 0; i < n; i++) { /* expect: GAUSS_SEIDEL */
        double r = b[i];
        for (int k = ia[i]; k < ia[i + 1]; k++) r -= a[k] * x[ja[k]];
        double step = w * r / d[i];
        x[i] += step;
        change = fmax(change, fabs(step));
    }
    for (int i = 1; i < n; i++) /* expect: GAUSS_SEIDEL */
        for (int j = 1; j < n; j++) u[i][j] += w * (0.25 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]) - u[i][j]);
    for (int i = 1; i < n; i++) /* expect: GAUSS_SEIDEL */
        for (int j = 1; j < n; j++) x[i * n + j] = (x[(i - 1) * n + j] + x[(i + 1) * n + j] + x[i * n + j - 1] + x[i * n + j + 1]) / 4;
    for (int i = 1; i < n; i++) /* expect: !GAUSS_SEIDEL */
        for (int j = 1; j < n; j++) b[i * n + j] = (x[i * n + j - 1] + x[i * n + j + 1]) / 2;
    return change;
}
int incomplete(int n, int *ia, int *ja, int *dg, int *iw, double *lu, double *w)
{
    for (int i = 0; i < n; i++) { /* expect: ILU C=lu */
        int k;
        for (k = ia[i]; k < ia[i + 1]; k++) iw[ja[k]] = k;
        for (k = ia[i]; ja[k] < i; k++) {
            double t = lu[k] *= lu[dg[ja[k]]];
            for (int q = dg[ja[k]] + 1; q < ia[ja[k] + 1]; q++) if (iw[ja[q]] >= 0) lu[iw[ja[q]]] -= t * lu[q];
        }
        if (lu[k] == 0) return i;
        lu[dg[i] = k] = 1 / lu[k];
        for (k = ia[i]; k < ia[i + 1]; k++) iw[ja[k]] = -1;
    }
    for (int i = 1; i < n; i++) /* expect: ILU */
        for (int k = ia[i]; k < dg[i]; k++) {
            int r = ja[k], p = k + 1;
            lu[k] /= lu[dg[r]];
            for (int q = dg[r] + 1; q < ia[r + 1]; q++) {
                while (p < ia[i + 1] && ja[p] < ja[q]) p++;
                if (p < ia[i + 1] && ja[p] == ja[q]) lu[p] -= lu[k] * lu[q];
            }
        }
    for (int i = 1; i < n; i++) /* expect: ILU */
        for (int k = ia[i]; k < dg[i]; k++) {
            lu[k] /= lu[dg[ja[k]]];
            for (int p = k + 1; p < ia[i + 1]; p++)
                for (int q = ia[ja[k]]; q < ia[ja[k] + 1]; q++) if (ja[q] == ja[p]) lu[p] -= lu[k] * lu[q];
        }
    for (int i = 0; i < n; i++) { /* expect: ILU */
        for (int k = ia[i]; k < ia[i + 1]; k++) w[ja[k]] = lu[k], iw[ja[k]] = i;
        for (int k = ia[i]; k < dg[i]; k++) {
            double t = w[ja[k]] /= lu[dg[ja[k]]];
            for (int q = dg[ja[k]] + 1; q < ia[ja[k] + 1]; q++) if (iw[ja[q]] == i) w[ja[q]] -= t * lu[q];
        }
        for (int k = ia[i]; k < ia[i + 1]; k++) lu[k] = w[ja[k]];
    }
    return -1;
}
void left_looking(int n, int *ap, int *ai, double *ax, int *lp, int *li, double *lx, double *ud, double *w)
{
    int nz = 0;
    for (int j = 0; j < n; j++) { /* expect: LU_LEFT C=lx work=w */
        for (int p = ap[j]; p < ap[j + 1]; p++) w[ai[p]] = ax[p];
        for (int k = 0; k < j; k++)
            if (w[k] != 0) for (int p = lp[k]; p < lp[k + 1]; p++) w[li[p]] -= lx[p] * w[k];
        ud[j] = w[j];
        for (int i = j + 1; i < n; i++) if (w[i] != 0) { li[nz] = i; lx[nz++] = w[i] / ud[j]; }
        lp[j + 1] = nz;
        for (int i = 0; i < n; i++) w[i] = 0;
    }
}
struct element { struct element *right, *down; int row, col; double v; };
struct element *fill_in(int row, int col);
void right_looking(int n, struct element **pivot)
{
    for (int k = 0; k < n; k++) /* expect: LU_RIGHT */
        for (struct element *l = pivot[k]->down; l; l = l->down) {
            struct element *at = l;
            l->v /= pivot[k]->v;
            for (struct element *u = pivot[k]->right; u; u = u->right) {
                while (at->right && at->right->col <= u->col) at = at->right;
                if (at->col != u->col) { struct element *e = fill_in(l->row, u->col); e->right = at->right; at = at->right = e; }
                at->v -= l->v * u->v;
            }
        }
}
struct complex { double re, im; };
struct entry { double re, im; int row; struct entry *down; };
void complex_lists(int n, struct entry **top, struct entry **pivot, struct complex *w)
{
    for (int j = 0; j < n; j++) { /* expect: LU_LEFT work=w[].re */
        for (struct entry *u = top[j]; u->row < j; u = u->down)
            for (struct entry *l = pivot[u->row]->down; l; l = l->down) {
                w[l->row].re -= u->re * l->re - u->im * l->im;
                w[l->row].im -= u->re * l->im + u->im * l->re;
            }
        for (struct entry *l = pivot[j]; l; l = l->down) l->re = w[l->row].re / w[j].re, l->im = w[l->row].im;
    }
}
void updates_of_a_factor(int paths, int *from, int *to, int *lp, int *li, double *lx, double *w)
{
    for (int t = 0; t < paths; t++) /* expect: !LU_LEFT */
        for (int j = from[t]; j < to[t]; j++)
            for (int p = lp[j] + 1; p < lp[j + 1]; p++) {
                w[li[p]] -= w[j] * lx[p];
                lx[p] += w[li[p]] / lx[lp[j]];
            }
}
