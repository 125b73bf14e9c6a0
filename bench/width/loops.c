#include "loops.h"

#include <math.h>
#include <string.h>

#ifdef _OPENMP
#define PRAGMA(text) _Pragma(#text)
#define OMP(directive) PRAGMA(omp directive)
#else
#define OMP(directive)
#endif

static void vmap(OPERANDS)
{
    OMP(parallel for)
    for (Index i = 0; i < m; i++)
        y[i] = x[i] * val[i] + 1;
}

static void vaxpy(OPERANDS)
{
    Real u = val[1];
    OMP(parallel for)
    for (Index i = 0; i < m; i++)
        y[i] += u * x[i];
}

static void vsum(OPERANDS)
{
    Real s = 0;
    OMP(parallel for simd reduction(+ : s))
    for (Index i = 0; i < m; i++)
        s += x[i];
    *y += s;
}

static void vdot(OPERANDS)
{
    Real s = 0;
    OMP(parallel for simd reduction(+ : s))
    for (Index i = 0; i < m; i++)
        s += x[i] * val[i];
    *y += s;
}

static void vmax(OPERANDS)
{
    Real s = 0;
    OMP(parallel for reduction(max : s))
    for (Index i = 0; i < m; i++)
        if (fabs(x[i]) > s)
            s = fabs(x[i]);
    *y += s;
}

static void vmin(OPERANDS)
{
    Real s = x[0];
    OMP(parallel for reduction(min : s))
    for (Index i = 1; i < m; i++)
        if (x[i] < s)
            s = x[i];
    *y += s;
}

static void vgather(OPERANDS)
{
    OMP(parallel for)
    for (Index i = 0; i < m; i++)
        y[i] = x[col[i]];
}

static void vscatter(OPERANDS)
{
    OMP(parallel for)
    for (Index i = 0; i < m; i++)
        y[col[i]] = x[i];
}

static void vxaaddsv(OPERANDS)
{
    Real u = val[1];
    OMP(parallel for)
    for (Index i = 0; i < m; i++)
        y[col[i]] += u * x[i];
}

static void vxmuladd(OPERANDS)
{
    OMP(parallel for)
    for (Index i = 0; i < m; i++)
        y[i] += val[i] * x[col[i]];
}

static void vxsum(OPERANDS)
{
    Real s = 0;
    OMP(parallel for reduction(+ : s))
    for (Index i = 0; i < m; i++)
        s += x[col[i]];
    *y += s;
}

static void vxdotv(OPERANDS)
{
    Real s = 0;
    OMP(parallel for reduction(+ : s))
    for (Index i = 0; i < m; i++)
        s += val[i] * x[col[i]];
    *y += s;
}

static void vxmaxval(OPERANDS)
{
    Real s = x[col[0]];
    OMP(parallel for reduction(max : s))
    for (Index i = 1; i < m; i++)
        if (x[col[i]] > s)
            s = x[col[i]];
    *y += s;
}

static void vxminval(OPERANDS)
{
    Real s = x[col[0]];
    OMP(parallel for reduction(min : s))
    for (Index i = 1; i < m; i++)
        if (x[col[i]] < s)
            s = x[col[i]];
    *y += s;
}

static void vxmaxloc(OPERANDS)
{
    Index k = 0;
    for (Index i = 1; i < m; i++)
        if (fabs(x[col[i]]) > fabs(x[col[k]]))
            k = i;
    *y += (Real)k;
}

static void vxminloc(OPERANDS)
{
    Index k = 0;
    Real s = x[col[0]];
    for (Index i = 1; i < m; i++)
        if (x[col[i]] < s) {
            s = x[col[i]];
            k = i;
        }
    *y += (Real)k;
}

static void vxreduce(OPERANDS)
{
    Real s = 0;
    OMP(parallel for reduction(+ : s))
    for (Index i = 0; i < m; i++)
        s += x[col[i]] * x[col[i]];
    *y += s;
}

static void histogram(OPERANDS)
{
    for (Index k = 0; k < m; k++)
        iy[col[k]]++;
}

static void prefix_sum(OPERANDS)
{
    for (Index k = 0; k < m; k++)
        y[k + 1] = y[k] + x[k];
}

/* The pattern is symmetric, so columns start where rows do. */
static void sptranspose(OPERANDS)
{
    Index *next = iy + m;
    memcpy(next, first, (size_t)n * sizeof *next);
    for (Index i = 0; i < n; i++)
        for (Index k = first[i]; k < first[i + 1]; k++) {
            Index at = next[col[k]]++;
            iy[at] = i;
            y[at] = val[k];
        }
}

static void irregular(OPERANDS)
{
    for (Index k = 0; k < m; k++)
        y[row[k]] = (y[row[k]] + y[col[k]]) / 4 + val[k];
}

static void mesh_gather(OPERANDS)
{
    OMP(parallel for)
    for (Index k = 0; k < m; k++)
        y[k] = val[k] * (x[col[k]] - x[row[k]]);
}

static void mesh_scatter(OPERANDS)
{
    OMP(parallel for)
    for (Index k = 0; k < m; k++) {
        Real flux = val[k] * (x[col[k]] - x[row[k]]);
        OMP(atomic)
        y[row[k]] += flux;
        OMP(atomic)
        y[col[k]] -= flux;
    }
}

static void mxfv(OPERANDS)
{
    OMP(parallel for)
    for (Index i = 0; i < n; i++) {
        Real s = 0;
        for (Index k = first[i]; k < first[i + 1]; k++)
            s += val[k] * x[col[k]];
        y[i] = s;
    }
}

static void mxfv_reduce(OPERANDS)
{
    Real norm = 0;
    OMP(parallel for reduction(+ : norm))
    for (Index i = 0; i < n; i++) {
        Real s = x[i];
        for (Index k = first[i]; k < first[i + 1]; k++)
            s -= val[k] * x[col[k]];
        norm += s * s;
    }
    *y += norm;
}

static void row_map(OPERANDS)
{
    OMP(parallel for)
    for (Index i = 0; i < n; i++)
        for (Index k = first[i]; k < first[i + 1]; k++)
            y[k] = val[k] * x[i];
}

static void row_reduce(OPERANDS)
{
    OMP(parallel for)
    for (Index i = 0; i < n; i++) {
        Real s = 0;
        for (Index k = first[i]; k < first[i + 1]; k++)
            s += val[k] * val[k];
        y[i] = s;
    }
}

static void sddmm(OPERANDS)
{
    OMP(parallel for)
    for (Index i = 0; i < n; i++)
        for (Index k = first[i]; k < first[i + 1]; k++) {
            Real s = 0;
            for (Index v = 0; v < VECTORS; v++)
                s += val[i * VECTORS + v] * x[col[k] * VECTORS + v];
            y[k] = s;
        }
}

static void vmxf(OPERANDS)
{
    OMP(parallel for)
    for (Index i = 0; i < n; i++)
        for (Index k = first[i]; k < first[i + 1]; k++) {
            OMP(atomic)
            y[col[k]] += val[k] * x[i];
        }
}

static void spmv_sym(OPERANDS)
{
    for (Index i = 0; i < n; i++) {
        Real s = val[first[i + 1] - 1] * x[i];
        for (Index k = first[i]; k < first[i + 1] - 1; k++) {
            s += val[k] * x[col[k]];
            y[col[k]] += val[k] * x[i];
        }
        y[i] = s;
    }
}

static void spmv_coo(OPERANDS)
{
    OMP(parallel for)
    for (Index k = 0; k < m; k++) {
        OMP(atomic)
        y[row[k]] += val[k] * x[col[k]];
    }
}

static void spmv_ell(OPERANDS)
{
    OMP(parallel for)
    for (Index i = 0; i < n; i++) {
        Real s = 0;
        for (Index k = 0; k < m; k++)
            s += val[i * m + k] * x[col[i * m + k]];
        y[i] = s;
    }
}

static void spmv_jds(OPERANDS)
{
    for (Index d = 0; d < m; d++) {
        OMP(parallel for)
        for (Index i = 0; i < first[d + 1] - first[d]; i++)
            y[i] += val[first[d] + i] * x[col[first[d] + i]];
    }
}

static void spmv_dia(OPERANDS)
{
    for (Index d = 0; d < m; d++) {
        Index offset = col[d], low = offset < 0 ? -offset : 0, high = offset > 0 ? n - offset : n;
        OMP(parallel for)
        for (Index i = low; i < high; i++)
            y[i] += val[d * n + i] * x[i + offset];
    }
}

static void spmv_bsr(OPERANDS)
{
    OMP(parallel for)
    for (Index i = 0; i < n; i++)
        for (Index k = first[i]; k < first[i + 1]; k++)
            for (Index r = 0; r < BLOCK; r++)
                for (Index c = 0; c < BLOCK; c++)
                    y[i * BLOCK + r] += val[(k * BLOCK + r) * BLOCK + c] * x[col[k] * BLOCK + c];
}

static void spmv_list(OPERANDS)
{
    OMP(parallel for)
    for (Index i = 0; i < n; i++) {
        Real s = 0;
        for (Index k = first[i]; k >= 0; k = row[k])
            s += val[k] * x[col[k]];
        y[i] = s;
    }
}

static void spmm(OPERANDS)
{
    OMP(parallel for)
    for (Index i = 0; i < n; i++)
        for (Index k = first[i]; k < first[i + 1]; k++)
            for (Index v = 0; v < VECTORS; v++)
                y[i * VECTORS + v] += val[k] * x[col[k] * VECTORS + v];
}

/* Of the matrix's square, the entries in its own pattern. */
static void spgemm(OPERANDS)
{
    Real *work = y + m;
    for (Index i = 0; i < n; i++) {
        for (Index k = first[i]; k < first[i + 1]; k++)
            work[col[k]] = 0;
        for (Index k = first[i]; k < first[i + 1]; k++)
            for (Index l = first[col[k]]; l < first[col[k] + 1]; l++)
                work[col[l]] += val[k] * val[l];
        for (Index k = first[i]; k < first[i + 1]; k++)
            y[k] = work[col[k]];
    }
}

/* The length of each row of the matrix's square. */
static void spgemm_pattern(OPERANDS)
{
    Index *mark = iy + n;
    memset(mark, -1, (size_t)n * sizeof *mark);
    for (Index i = 0; i < n; i++) {
        Index count = 0;
        for (Index k = first[i]; k < first[i + 1]; k++)
            for (Index l = first[col[k]]; l < first[col[k] + 1]; l++)
                if (mark[col[l]] != i) {
                    mark[col[l]] = i;
                    count++;
                }
        iy[i] = count;
    }
}

static void trsv_row(OPERANDS)
{
    for (Index i = 0; i < n; i++) {
        Real s = x[i];
        for (Index k = first[i]; k < first[i + 1] - 1; k++)
            s -= val[k] * y[col[k]];
        y[i] = s / val[first[i + 1] - 1];
    }
}

static void trsv_col(OPERANDS)
{
    memcpy(y, x, (size_t)n * sizeof *y);
    for (Index j = n - 1; j >= 0; j--) {
        y[j] /= val[first[j + 1] - 1];
        for (Index k = first[j]; k < first[j + 1] - 1; k++)
            y[col[k]] -= val[k] * y[j];
    }
}

static void gauss_seidel(OPERANDS)
{
    for (Index i = 0; i < n; i++) {
        Real s = x[i], diagonal = 1;
        for (Index k = first[i]; k < first[i + 1]; k++)
            if (col[k] == i)
                diagonal = val[k];
            else
                s -= val[k] * y[col[k]];
        y[i] = s / diagonal;
    }
}

/* In the factorisations, row[i] is the place of the diagonal. */
static void ilu(OPERANDS)
{
    memcpy(y, val, (size_t)m * sizeof *y);
    for (Index i = 0; i < n; i++) {
        for (Index k = first[i]; k < first[i + 1]; k++)
            iy[col[k]] = k + 1;
        for (Index k = first[i]; k < row[i]; k++) {
            Index j = col[k];
            y[k] /= y[row[j]];
            for (Index l = row[j] + 1; l < first[j + 1]; l++)
                if (iy[col[l]])
                    y[iy[col[l]] - 1] -= y[k] * y[l];
        }
        for (Index k = first[i]; k < first[i + 1]; k++)
            iy[col[k]] = 0;
    }
}

static void ichol(OPERANDS)
{
    memcpy(y, val, (size_t)m * sizeof *y);
    for (Index i = 0; i < n; i++) {
        for (Index k = first[i]; k <= row[i]; k++) {
            Index j = col[k];
            Real s = y[k];
            for (Index l = first[j]; l < row[j]; l++)
                if (iy[col[l]])
                    s -= y[l] * y[iy[col[l]] - 1];
            y[k] = j < i ? s / y[row[j]] : (Real)sqrt(s);
            iy[j] = k + 1;
        }
        for (Index k = first[i]; k <= row[i]; k++)
            iy[col[k]] = 0;
    }
}

static void lu_left(OPERANDS)
{
    Real *work = y + m;
    for (Index j = 0; j < n; j++) {
        for (Index k = first[j]; k < first[j + 1]; k++)
            work[col[k]] = val[k];
        for (Index k = first[j]; k < row[j]; k++) {
            Index i = col[k];
            y[k] = work[i];
            for (Index l = row[i] + 1; l < first[i + 1]; l++)
                work[col[l]] -= y[l] * work[i];
        }
        y[row[j]] = work[j];
        for (Index k = row[j] + 1; k < first[j + 1]; k++)
            y[k] = work[col[k]] / work[j];
    }
}

/* Fill would be appended to its row. The band takes none, and so needs no spare room. */
static void lu_right(OPERANDS)
{
    Index *end = iy + m;
    memcpy(y, val, (size_t)m * sizeof *y);
    memcpy(iy, col, (size_t)m * sizeof *iy);
    memcpy(end, first + 1, (size_t)n * sizeof *end);
    for (Index j = 0; j < n; j++)
        for (Index k = row[j] + 1; k < end[j]; k++) {
            Index i = iy[k], at = first[i];
            while (iy[at] != j)
                at++;
            Real factor = y[at] /= y[row[j]];
            for (Index l = row[j] + 1; l < end[j]; l++) {
                while (at < end[i] && iy[at] != iy[l])
                    at++;
                if (at == end[i]) {
                    iy[end[i]++] = iy[l];
                    y[at] = 0;
                }
                y[at] -= factor * y[l];
            }
        }
}

static void grid_map(OPERANDS)
{
    OMP(parallel for)
    for (Index i = 1; i < n - 1; i++)
        for (Index j = 1; j < n - 1; j++)
            y[i * n + j] =
                (x[(i - 1) * n + j] + x[(i + 1) * n + j] + x[i * n + j - 1] + x[i * n + j + 1]) / 4;
}

static void grid_reduce(OPERANDS)
{
    OMP(parallel for)
    for (Index i = 0; i < n; i++) {
        Real s = 0;
        OMP(simd reduction(+ : s))
        for (Index j = 0; j < n; j++) {
            Real distance = x[j] - x[i];
            s += val[j] / (1 + distance * distance);
        }
        y[i] = s;
    }
}

static void shift_invariant(OPERANDS)
{
    OMP(parallel)
    for (Index i = 2; i < n; i++) {
        OMP(for schedule(static) nowait)
        for (Index j = 0; j < n; j++)
            y[i * n + j] = (y[(i - 2) * n + j] + val[i * n + j]) / (2 + x[j]);
    }
}

static void gemv(OPERANDS)
{
    OMP(parallel for)
    for (Index i = 0; i < n; i++) {
        Real s = 0;
        OMP(simd reduction(+ : s))
        for (Index j = 0; j < n; j++)
            s += val[i * n + j] * x[j];
        y[i] = s;
    }
}

static void gemm(OPERANDS)
{
    OMP(parallel for)
    for (Index i = 0; i < n; i++)
        for (Index k = 0; k < n; k++)
            for (Index j = 0; j < n; j++)
                y[i * n + j] += val[i * n + k] * x[k * n + j];
}

static void syrk(OPERANDS)
{
    OMP(parallel for schedule(static, 1))
    for (Index i = 0; i < n; i++)
        for (Index j = 0; j <= i; j++) {
            Real s = 0;
            OMP(simd reduction(+ : s))
            for (Index k = 0; k < n; k++)
                s += val[i * n + k] * val[j * n + k];
            y[i * n + j] = s;
        }
}

static void lu_dense(OPERANDS)
{
    memcpy(y, val, (size_t)m * sizeof *y);
    for (Index k = 0; k < n; k++) {
        Index p = k;
        for (Index i = k + 1; i < n; i++)
            if (fabs(y[i * n + k]) > fabs(y[p * n + k]))
                p = i;
        iy[k] = p;
        for (Index j = 0; j < n; j++) {
            Real kept = y[k * n + j];
            y[k * n + j] = y[p * n + j];
            y[p * n + j] = kept;
        }
        OMP(parallel for)
        for (Index i = k + 1; i < n; i++) {
            y[i * n + k] /= y[k * n + k];
            for (Index j = k + 1; j < n; j++)
                y[i * n + j] -= y[i * n + k] * y[k * n + j];
        }
    }
}

const Loop LOOPS[] = {
    {"VMAP", vmap, ENTRIES, THREADED},
    {"VAXPY", vaxpy, ENTRIES, THREADED},
    {"VSUM", vsum, ROWS, THREADED},
    {"VDOT", vdot, ROWS, THREADED},
    {"VMAX", vmax, ROWS, THREADED},
    {"VMIN", vmin, ROWS, THREADED},
    {"VGATHER", vgather, ENTRIES, THREADED},
    {"VSCATTER", vscatter, PERMUTATION, THREADED},
    {"VXAADDSV", vxaaddsv, PERMUTATION, THREADED},
    {"VXMULADD", vxmuladd, ENTRIES, THREADED},
    {"VXSUM", vxsum, ROWS, THREADED},
    {"VXDOTV", vxdotv, ROWS, THREADED},
    {"VXMAXVAL", vxmaxval, ROWS, THREADED},
    {"VXMINVAL", vxminval, ROWS, THREADED},
    {"VXMAXLOC", vxmaxloc, ROWS, SERIAL},
    {"VXMINLOC", vxminloc, ROWS, SERIAL},
    {"VXREDUCE", vxreduce, ROWS, THREADED},
    {"HISTOGRAM", histogram, ROWS, SERIAL},
    {"PREFIX_SUM", prefix_sum, ENTRIES, SERIAL},
    {"SPTRANSPOSE", sptranspose, COARSE, SERIAL},
    {"IRREGULAR", irregular, LOWER, SERIAL},
    {"MESH_GATHER", mesh_gather, ENTRIES, THREADED},
    {"MESH_SCATTER", mesh_scatter, LOWER, THREADED},
    {"MXFV", mxfv, ROWS, THREADED},
    {"MXFV_REDUCE", mxfv_reduce, ROWS, THREADED},
    {"ROW_MAP", row_map, ENTRIES, THREADED},
    {"ROW_REDUCE", row_reduce, ROWS, THREADED},
    {"SDDMM", sddmm, ENTRIES, THREADED},
    {"VMXF", vmxf, ROWS, THREADED},
    {"SPMV_SYM", spmv_sym, LOWER, SERIAL},
    {"SPMV_COO", spmv_coo, ROWS, THREADED},
    {"SPMV_ELL", spmv_ell, PADDED, THREADED},
    {"SPMV_JDS", spmv_jds, JAGGED, THREADED},
    {"SPMV_DIA", spmv_dia, DIAGONALS, THREADED},
    {"SPMV_BSR", spmv_bsr, BLOCKS, THREADED},
    {"SPMV_LIST", spmv_list, LISTS, THREADED},
    {"SPMM", spmm, ROWS, THREADED},
    {"SPGEMM", spgemm, COARSE, SERIAL},
    {"SPGEMM_PATTERN", spgemm_pattern, COARSE, SERIAL},
    {"TRSV_ROW", trsv_row, LOWER, SERIAL},
    {"TRSV_COL", trsv_col, LOWER, SERIAL},
    {"GAUSS_SEIDEL", gauss_seidel, ROWS, SERIAL},
    {"ILU", ilu, COARSE, SERIAL},
    {"ICHOL", ichol, COARSE, SERIAL},
    {"LU_LEFT", lu_left, BAND, SERIAL},
    {"LU_RIGHT", lu_right, BAND, SERIAL},
    {"GRID_MAP", grid_map, SQUARE, THREADED},
    {"GRID_REDUCE", grid_reduce, SQUARE, THREADED},
    {"SHIFT_INVARIANT", shift_invariant, SQUARE, THREADED},
    {"GEMV", gemv, SQUARE, THREADED},
    {"GEMM", gemm, CUBIC, THREADED},
    {"SYRK", syrk, CUBIC, THREADED},
    {"LU_DENSE", lu_dense, CUBIC, THREADED},
    {0},
};
