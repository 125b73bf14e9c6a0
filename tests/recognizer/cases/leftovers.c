/* Loops around rows and grids that are no plain product, and their look-alikes. It is also a whole program, which
   is compared with its replaced form. */
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { N = 400, W = 5, NZ = N * W, SIDE = 20 };
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define MATRIX int n, const int *p, const int *c, const double *v, const double *x, double *y
#define ROW for (int k = p[i]; k < p[i + 1]; k++)

double residual_norm(MATRIX)
{
    double r = 0;
    for (int i = 0; i < n; i++) { /* expect: MXFV_REDUCE C=v b=x col=c first=p */
        double s = y[i];
        ROW s -= v[k] * x[c[k]];
        r += s * s;
    }
    return sqrt(r);
}
double bilinear_form(MATRIX)
{
    double r = 0;
    for (int i = 0; i < n; i++) /* expect: MXFV_REDUCE */
        ROW r += y[i] * v[k] * x[c[k]];
    return r;
}
double padded_residual(MATRIX)
{
    double r = 0;
    for (int i = 0; i < n; i++) { /* expect: MXFV_REDUCE */
        double s = 0;
        for (int k = 0; k < W; k++) s += v[i * W + k] * x[c[i * W + k]];
        if (fabs(s - y[i]) > r) r = fabs(s - y[i]);
    }
    return r;
}
double stored_too(MATRIX)
{
    double r = 0;
    for (int i = 0; i < n; i++) { /* expect: MXFV */
        double s = 0;
        ROW s += v[k] * x[c[k]];
        r += (y[i] = s) * x[i];
    }
    return r;
}
double is_solved(MATRIX)
{
    for (int i = 0; i < n; i++) { /* expect: !ANY */ /* missed: MXFV_REDUCE end early */
        double s = y[i];
        ROW s -= v[k] * x[c[k]];
        if (fabs(s) > 3) return i;
    }
    return -1;
}
double repeated_dot(MATRIX)
{
    double s = 0;
    for (int round = 0; round < n; round++) /* expect: !ANY */
        for (int k = 0; k < n; k++) s += v[k] * x[c[k]]; /* expect: VXDOTV */
    return s;
}
double from_the_diagonal(MATRIX)
{
    for (int i = 0; i < n; i++) /* expect: MXFV */
        ROW y[i] += v[k] * x[i + c[k]];
    return 0;
}
double row_norms(MATRIX)
{
    for (int i = 0; i < n; i++) { /* expect: ROW_REDUCE */
        double s = 0;
        ROW s += v[k] * v[k];
        y[i] = sqrt(s);
    }
    return 0;
}
double diagonal(MATRIX)
{
    for (int i = 0; i < n; i++) /* expect: ROW_REDUCE s=y */
        ROW if (c[k] == i) y[i] = 1 / v[k];
    return 0;
}
double least_labels(MATRIX)
{
    static int least[N];
    for (int i = 0; i < n; i++) { /* expect: ROW_REDUCE */
        int m = p[i];
        ROW m = p[c[k]] < m ? p[c[k]] : m;
        least[i] = m;
    }
    for (int i = 0; i < n; i++) y[i] += least[i];
    return 0;
}
double count_lower(MATRIX)
{
    int count = 0;
    for (int i = 0; i < n; i++) /* expect: !ANY */
        ROW count += c[k] < i;
    return count;
}
double running_norms(MATRIX)
{
    for (int i = 1; i < n; i++) { /* expect: !ROW_REDUCE */
        double s = 0;
        ROW s += v[k];
        y[i] = y[i - 1] / 2 + s;
    }
    return 0;
}
double scale_both_sides(MATRIX)
{
    for (int i = 0; i < n; i++) /* expect: ROW_MAP x=y */
        ROW y[k] = x[i] * v[k] * x[c[k]];
    return 0;
}
double gathered_rows(MATRIX)
{
    for (int i = 0; i < n; i++) /* expect: !ANY */
        ROW y[k] = x[c[k]]; /* expect: VGATHER */
    return 0;
}
double column_maxima(MATRIX)
{
    for (int i = 0; i < n; i++) /* expect: IRREGULAR */
        ROW y[c[k]] = MAX(y[c[k]], fabs(v[k]));
    return 0;
}
double gather_points(MATRIX)
{
    for (int i = 0; i < n; i++) /* expect: IRREGULAR */
        for (int d = 0; d < 3; d++) y[3 * i + d] = x[3 * c[i] + d];
    return 0;
}
double one_element(MATRIX)
{
    for (int a = 0; a < 4; a++) /* expect: !ANY */
        for (int d = 0; d < 3; d++) y[3 * a + d] = x[3 * c[a] + d];
    return 0;
}
double edge_energy(MATRIX)
{
    double s = 0;
    for (int k = 0; k < n; k++) { /* expect: VXREDUCE s=s x=x ix=c */
        double d = x[c[2 * k]] - x[c[2 * k + 1]];
        s += v[k] * d * d;
    }
    return s;
}
double ratio_test(MATRIX)
{
    double least = 1e30;
    int at = -1;
    for (int k = 0; k < n; k++) /* expect: VXREDUCE */
        if (v[k] > 0 && x[c[k]] / v[k] < least) least = x[c[k]] / v[k], at = k;
    return at;
}
double sampled_product(MATRIX)
{
    for (int i = 0; i < n; i++) /* expect: SDDMM out=y col=c */
        ROW {
            double s = 0;
            for (int f = 0; f < W; f++) s += x[i * W + f] * v[c[k] * W + f];
            y[k] = s;
        }
    return 0;
}
double triplets_times_block(MATRIX)
{
    for (int k = 0; k < n; k++) /* expect: SPMM */
        for (int f = 0; f < W; f++) y[c[2 * k] * W + f] += v[k] * x[c[2 * k + 1] * W + f];
    return 0;
}
double relax_by_choice(MATRIX)
{
    for (int i = 0; i < n; i++) { /* expect: GAUSS_SEIDEL */
        double s = x[i];
        ROW s -= c[k] != i ? v[k] * y[c[k]] : 0;
        y[i] = s / 8;
    }
    return 0;
}
double red_black(MATRIX)
{
    double(*u)[SIDE] = (double(*)[SIDE])y;
    for (int i = 1; i < n / SIDE; i++) /* expect: GAUSS_SEIDEL */
        for (int j = 1 + (i + n) % 2; j < SIDE - 1; j += 2)
            u[i][j] = (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]) / 4;
    for (int i = 1, first = 1; i < n / SIDE; i++, first = 3 - first) /* expect: GAUSS_SEIDEL */
        for (int j = first; j < SIDE - 1; j += 2)
            u[i][j] -= (4 * u[i][j] - u[i - 1][j] - u[i + 1][j] - u[i][j - 1] - u[i][j + 1]) / 3;
    return 0;
}
double grids(MATRIX)
{
    int m = p[2];
    for (int i = 1; i < n / SIDE; i++) /* expect: GRID_MAP x=y */
        for (int j = 1; j < m; j++) y[i * SIDE + j] = x[(i - 1) * SIDE + j] + x[(i + 1) * SIDE + j];
    for (int i = 0; i < n; i++) /* expect: GRID_MAP as=none */
        for (int d = 0; d < 3; d++) y[3 * i + d] += 0.1 * v[3 * i + d];
    for (int i = 0; i < m; i++) /* expect: GRID_MAP */
        for (int j = 0; j < m; j++) y[i * m + j] -= x[j * m + i];
    for (int vector = 0; vector < p[1]; vector++) /* expect: !ANY */
        for (int i = 0; i < n; i++) y[vector * n + i] -= 2 * x[vector * n + i]; /* expect: VAXPY */
    for (int step = 0; step < n; step++) /* expect: !ANY */
        for (int i = 0; i < n; i++) y[i] = y[i] / 2 + x[i];
    return 0;
}
double stencils(MATRIX)
{
    int m = p[2], rows = n / SIDE;
    double change = 0;
    for (int i = 0; i < rows; i++) /* expect: GRID_MAP */
        for (int j = 0; j < m; j++) {
            double mean = (x[(i + 1) % rows * m + j] + x[(i + rows - 1) % rows * m + j]) / 2;
            if (fabs(mean - y[i * m + j]) > change) change = fabs(mean - y[i * m + j]);
            y[i * m + j] = mean;
        }
    for (int i = 0; i < n; i++) /* expect: !ANY */
        for (int j = 0; j < n; j++) change += y[i + j] * y[i + j];
    return change;
}
double all_pairs(MATRIX)
{
    for (int i = 0; i < n; i++) { /* expect: GRID_REDUCE s=y */
        double f = 0;
        for (int j = 0; j < n; j++) f += (x[j] - x[i]) / sqrt(1 + (x[j] - x[i]) * (x[j] - x[i]));
        y[i] = f;
    }
    for (int i = 0; i < n; i++) /* expect: GRID_REDUCE */
        for (int j = 0; j < p[2]; j++) y[i] += v[j] * x[i + j];
    for (int vector = 0; vector < p[1]; vector++) /* expect: !ANY */
        for (int i = 0; i < n; i++) y[vector] += fabs(x[vector * n + i]); /* expect: VSUM */
    for (int i = 1; i < n; i++) /* expect: !GRID_REDUCE */
        for (int j = 0; j < i; j++) y[i] += sin(y[j]) / n;
    return 0;
}
double padded_sweep(MATRIX)
{
    for (int i = 0; i < n; i++) { /* expect: GAUSS_SEIDEL */
        double s = x[i];
        for (int k = 0; k < W; k++) s += v[i * W + k] * y[c[i * W + k]];
        y[i] = s / 8;
    }
    return 0;
}
double pattern_of_square(MATRIX)
{
    int mark[N] = {0}, count = 0;
    for (int i = 1; i < n; i++) /* expect: SPGEMM_PATTERN mark=mark */
        ROW for (int q = p[c[k]]; q < p[c[k] + 1]; q++) if (mark[c[q]] != i) mark[c[q]] = i, count++;
    for (int i = 1; i < n; i++) /* expect: !ANY */
        ROW for (int q = p[c[k]]; q < p[c[k] + 1]; q++) mark[c[q]] = i;
    return count + mark[1];
}
double cleared_by_calls(MATRIX)
{
    size_t m = p[1];
    for (int i = 0; i < n; i++) { /* expect: SPMM */
        double *row = memset(y + i * m, 0, m * sizeof *y);
        ROW for (size_t f = 0; f < m; f++) y[i * m + f] += v[k] * x[c[k] * m + f];
        row[0] *= 2;
    }
    for (int i = 0; i < n; i++) { /* expect: SPMM */
        memcpy(y + i * W, v + i * W, sizeof *y * 2 * 2);
        ROW for (int f = 0; f < W; f++) y[i * W + f] += v[k] * x[c[k] * W + f];
    }
    for (int e = 0; e < n; e++) { /* expect: MESH_SCATTER */
        double load[3];
        memset(load, 0, sizeof load);
        for (int a = 0; a < 3; a++) load[a] += x[c[3 * e + a]];
        for (int a = 0; a < 3; a++) y[c[3 * e + a]] += load[a];
    }
    for (int i = 0; i < n; i++) { /* missed: MXFV calls memset */
        memset(y + i, 0, 4);
        ROW y[i] += v[k] * x[c[k]];
    }
    for (int i = 0; i < n; i++) { /* missed: MXFV calls memset */
        memset(y + N + i, 1, sizeof *y);
        ROW y[N + i] += v[k] * x[c[k]];
    }
    return 0;
}

typedef struct { double x, f; } Node;
typedef struct { Node *from, *to, *corner[3]; double length; } Spring;

double springs(MATRIX)
{
    static Node node[N], *each[N];
    static Spring s[N];
    for (int i = 0; i < n; i++) {
        node[i].x = x[i], each[i] = node + i;
        s[i] = (Spring){node + c[i], node + c[i + 1], {node + i, node + c[i], node + c[i + 2]}};
    }
    for (int i = 0; i < n; i++) s[i].length = s[i].from->x - s[i].to->x; /* expect: MESH_GATHER */
    for (int i = 0; i < n; i++) { /* expect: MESH_SCATTER */
        s[i].from->f -= s[i].length;
        s[i].to->f += s[i].length;
    }
    for (int i = 0; i < n; i++) /* expect: MESH_SCATTER */
        for (int a = 0; a < 3; a++) s[i].corner[a]->f += v[i];
    for (int i = 0; i < n; i++) y[i] = each[i]->f + each[i]->x; /* expect: VMAP */
    return 0;
}
double by_merging(MATRIX)
{
    for (int i = 0; i < n; i++) /* expect: ILU */
        ROW {
            double s = v[k];
            for (int a = p[i], b = p[c[k]]; a < k && b < p[c[k] + 1];)
                if (c[a] < c[b]) a++;
                else if (c[a] > c[b]) b++;
                else s -= y[a++] * y[b++];
            y[k] = s / (9 + x[c[k]]);
        }
    return 0;
}
double threaded_solve(MATRIX)
{
    static int next[N];
    for (int i = 0; i < n; i++) next[i] = i - 1 - c[i] / 4;
    for (int i = 0; i < n; i++) /* expect: TRSV_ROW */
        for (int k = next[i]; k >= 0; k = next[k]) y[i] -= v[k] / 8 * y[k];
    for (int i = 0; i < n; i++) /* expect: !TRSV_ROW */
        for (int k = next[i]; k >= 0; k = next[k]) y[i] -= v[k] * x[k];
    return 0;
}
void by_searching(int n, int *first, int *diagonal, int *end, int *c, double *v)
{
    for (int j = 0; j < n; j++) /* expect: LU_RIGHT */
        for (int k = diagonal[j] + 1; k < end[j]; k++) {
            int i = c[k], at = first[i];
            while (c[at] != j) at++;
            double factor = v[at] /= v[diagonal[j]];
            for (int l = diagonal[j] + 1; l < end[j]; l++) {
                while (at < end[i] && c[at] != c[l]) at++;
                if (at == end[i]) c[end[i]++] = c[l], v[at] = 0;
                v[at] -= factor * v[l];
            }
        }
    for (int i = 0; i < n; i++) /* expect: ILU */
        for (int k = first[i]; k < diagonal[i]; k++) {
            v[k] /= v[diagonal[c[k]]];
            for (int l = diagonal[c[k]] + 1; l < end[c[k]]; l++) {
                int at = k;
                while (at < end[i] && c[at] != c[l]) at++;
                if (at < end[i]) v[at] -= v[k] * v[l];
            }
        }
}

int main(void)
{
    static double (*const all[])(MATRIX) = {
        residual_norm, bilinear_form, padded_residual, stored_too, is_solved, repeated_dot, from_the_diagonal,
        row_norms, diagonal, least_labels, count_lower, running_norms, scale_both_sides, gathered_rows,
        column_maxima, gather_points, one_element, edge_energy, ratio_test, sampled_product, triplets_times_block,
        relax_by_choice, red_black, grids, stencils, all_pairs, padded_sweep, pattern_of_square, cleared_by_calls,
        springs, by_merging, threaded_solve};
    static int p[N + 1], c[NZ];
    static double v[NZ], x[NZ], y[NZ];
    for (int i = 0; i < N; i++) p[i + 1] = p[i] + (i + 3) * 7 % 9;
    for (int k = 0; k < NZ; k++) c[k] = k % 3 ? k * k % N : k / 4 % N, v[k] = sin(k), x[k] = cos(3 * k), y[k] = 1;
    for (unsigned f = 0; f < 3 * sizeof all / sizeof *all; f++) {
        double sum = all[f / 3](N, p, c, v, x, y);
        for (int k = 0; k < NZ; k++) sum = sum * 0.999 + y[k];
        printf("%u: %a\n", f, sum);
    }
    return 0;
}
