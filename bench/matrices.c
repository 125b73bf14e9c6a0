#include "matrices.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

const char *const kind_names[] = {"7-pt const", "7-pt var", "27-pt const", "27-pt var",
                                  "FEM 3x3",    "random",   "power law"};
const char *const size_names[] = {"L2", "L3", "DRAM"};

typedef struct {
    int row, column;
    double value;
} Entry;

static void add(GArray *entries, int row, int column, double value)
{
    Entry entry = {row, column, value};
    g_array_append_val(entries, entry);
}

/* In [0, 1), and the same for both orders of the pair. */
static double noise(int i, int j)
{
    guint64 mixed = ((guint64)MIN(i, j) << 32 | (guint64)MAX(i, j)) * 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ mixed >> 31) * 0xD6E8FEB86659FD93U;
    return (double)(mixed >> 11) / 9007199254740992.0;
}

/* Two counting sorts, by column and then by row. Frees `entries`. */
static Matrix by_rows(GArray *entries, int rows, int columns)
{
    size_t count = entries->len;
    const Entry *all = &g_array_index(entries, Entry, 0);
    Matrix A = {
        rows, columns, g_new0(int, rows + 2), g_new(int, count), g_new(int, count), g_new(double, count)};
    g_autofree int *next = g_new0(int, columns + 1), *by_column = g_new0(int, count);
    for (size_t k = 0; k < count; k++) {
        next[all[k].column + 1]++;
        A.first[all[k].row + 2]++;
    }
    for (int j = 0; j < columns; j++)
        next[j + 1] += next[j];
    for (int i = 0; i < rows; i++)
        A.first[i + 2] += A.first[i + 1];
    for (size_t k = 0; k < count; k++)
        by_column[next[all[k].column]++] = (int)k;
    for (size_t k = 0; k < count; k++) {
        Entry entry = all[by_column[k]];
        int at = A.first[entry.row + 1]++;
        A.row[at] = entry.row;
        A.column[at] = entry.column;
        A.value[at] = entry.value;
    }
    g_array_unref(entries);
    return A;
}

static Matrix grid(GArray *entries, double wanted, int points, bool varies, int unknowns)
{
    double kept = unknowns > 1 ? 0.55 : 1;
    int g = (int)round(cbrt(wanted / (points * kept * unknowns * unknowns))), nodes = g * g * g;
    for (int i = 0; i < nodes; i++) {
        for (int hop = 0; hop < 27; hop++) {
            int dx = hop % 3 - 1, dy = hop / 3 % 3 - 1, dz = hop / 9 - 1, j = i + (dz * g + dy) * g + dx;
            int x = i % g + dx, y = i / g % g + dy, z = i / (g * g) + dz;
            if (MIN(x, MIN(y, z)) < 0 || MAX(x, MAX(y, z)) >= g ||
                (points == 7 && abs(dx) + abs(dy) + abs(dz) > 1) || (i != j && noise(i, j) > kept))
                continue;
            for (int r = i * unknowns; r < (i + 1) * unknowns; r++)
                for (int c = j * unknowns; c < (j + 1) * unknowns; c++)
                    add(entries, r, c,
                        (r == c ? 2.0 * points * unknowns : -1) - (varies ? noise(r + 1, c + 1) : 0));
        }
    }
    return by_rows(entries, nodes * unknowns, nodes * unknowns);
}

static Matrix graph(GArray *entries, double wanted, int degree, bool is_skewed)
{
    int n = (int)(wanted / degree);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < n; i++) {
        add(entries, i, i, 2.0 * degree);
        for (int k = 0; k < degree / 2; k++) {
            double u = g_rand_double(random);
            int j = (int)(n * (is_skewed ? u * u * u : u));
            if (j != i) {
                add(entries, i, j, -noise(i, j));
                add(entries, j, i, -noise(i, j));
            }
        }
    }
    return by_rows(entries, n, n);
}

Matrix matrix_generate(int kind, int size)
{
    static const double sizes[] = {8e4, 9e5, 2e7};
    static const int degrees[] = {57, 128, 200};
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    if (kind <= 4)
        return grid(entries, sizes[size], kind < 2 ? 7 : 27, kind % 2 || kind == 4, kind == 4 ? 3 : 1);
    return graph(entries, sizes[size], kind == 5 ? degrees[size] : 16, kind == 6);
}

bool matrix_read(const char *path, Matrix *A)
{
    char line[1100] = "";
    gzFile file = gzopen(path, "r");
    if (!file)
        return false;
    bool is_valid = gzgets(file, line, sizeof line) && strstr(line, "coordinate"),
         is_symmetric = strstr(line, "symmetric");
    int rows = 0, columns = 0;
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    while (is_valid && gzgets(file, line, sizeof line)) {
        char *at = line, *end;
        int i = (int)strtol(at, &at, 10), j = (int)strtol(at, &at, 10);
        double value = strtod(at, &end);
        if (i <= 0 || j <= 0)
            continue;
        if (!rows) {
            rows = i;
            columns = j;
        } else if ((is_valid = i <= rows && j <= columns)) {
            add(entries, i - 1, j - 1, end > at ? value : noise(i, j));
            if (is_symmetric && i != j)
                add(entries, j - 1, i - 1, end > at ? value : noise(i, j));
        }
    }
    gzclose(file);
    *A = by_rows(entries, rows, columns);
    return is_valid && rows > 0;
}

Matrix matrix_lower(const Matrix *A, bool mirrored)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_autofree double *diagonal = g_new0(double, A->rows);
    for (int k = 0; k < A->first[A->rows]; k++) {
        if (A->column[k] >= A->row[k] ||
            (k && A->column[k - 1] == A->column[k] && A->row[k - 1] == A->row[k]))
            continue;
        add(entries, A->row[k], A->column[k], A->value[k]);
        if (mirrored)
            add(entries, A->column[k], A->row[k], A->value[k]);
        diagonal[A->row[k]] += fabs(A->value[k]);
        diagonal[A->column[k]] += fabs(A->value[k]);
    }
    for (int i = 0; i < A->rows; i++)
        add(entries, i, i, diagonal[i] + 1);
    return by_rows(entries, A->rows, A->rows);
}

void matrix_free(Matrix *A)
{
    g_free(A->first);
    g_free(A->column);
    g_free(A->row);
    g_free(A->value);
}
