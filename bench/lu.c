/* The sparse LU on one rank, beside KLU and SuperLU. Every time is the best of several. */
#include "lu.h"
#include "matrices.h"

#include <glib.h>
#include <math.h>
#include <splift_lu.h>
#include <stdio.h>
#include <time.h>

static const double SECONDS_PER_MEASURE = 0.1;

double seconds_now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static splift_lu *own;

static long factor_by(splift_lu_method method, const System *A, double *ordering_seconds)
{
    if (splift_lu_factor_columns(A->order, A->starts, A->rows, A->values, &(splift_lu_options){method}, &own))
        return 0;
    *ordering_seconds = splift_lu_summarise(own).ordering_seconds;
    return splift_lu_summarise(own).entries;
}

static long factor_left(const System *A, double *ordering_seconds)
{
    return factor_by(SPLIFT_LU_LEFT, A, ordering_seconds);
}

static long factor_right(const System *A, double *ordering_seconds)
{
    return factor_by(SPLIFT_LU_RIGHT, A, ordering_seconds);
}

static bool refactor_own(const System *A)
{
    return splift_lu_refactor(own, A->values) == SPLIFT_OK;
}

static void solve_own(const System *A, double *x)
{
    (void)A;
    splift_lu_solve(own, x, x);
}

static void release_own(void)
{
    splift_lu_free(own);
}

static const Solver left_solver = {"left", factor_left, refactor_own, solve_own, release_own},
                    right_solver = {"right", factor_right, refactor_own, solve_own, release_own};

typedef struct {
    long entries;
    double whole, factor, again, solve, error;
} Result;

/* For a right-hand side of ones. */
static double backward_error(const System *A, const double *x)
{
    g_autofree double *product = g_new0(double, A->order), *sums = g_new0(double, A->order);
    double residual = 0, norm = 0, largest = 0;
    for (int j = 0; j < A->order; j++) {
        for (int entry = A->starts[j]; entry < A->starts[j + 1]; entry++) {
            product[A->rows[entry]] += A->values[entry] * x[j];
            sums[A->rows[entry]] += fabs(A->values[entry]);
        }
    }
    for (int i = 0; i < A->order; i++) {
        residual = isnan(product[i]) ? INFINITY : fmax(residual, fabs(product[i] - 1));
        norm = fmax(norm, sums[i]);
        largest = fmax(largest, fabs(x[i]));
    }
    return residual / (norm * largest + 1);
}

static double best_solve(const Solver *solver, const System *A, bool refactors, double *x)
{
    double best = INFINITY;
    for (double end = seconds_now() + SECONDS_PER_MEASURE; seconds_now() < end;) {
        for (int i = 0; i < A->order; i++)
            x[i] = 1;
        double start = seconds_now();
        if (refactors && !solver->refactor(A))
            return NAN;
        solver->solve(A, x);
        best = fmin(best, seconds_now() - start);
    }
    return best;
}

static void measure(const Solver *solver, const System *A, Result *result)
{
    g_autofree double *x = g_new0(double, A->order);
    for (double end = seconds_now() + SECONDS_PER_MEASURE;; solver->release()) {
        double start = seconds_now(), ordering = 0;
        result->entries = solver->factor(A, &ordering);
        double whole = seconds_now() - start;
        result->whole = fmin(result->whole, whole);
        result->factor = fmin(result->factor, whole - ordering);
        if (start + whole > end)
            break;
    }
    if (result->entries) {
        result->again = fmin(result->again, best_solve(solver, A, true, x));
        result->solve = fmin(result->solve, best_solve(solver, A, false, x));
        result->error = backward_error(A, x);
    }
    solver->release();
}

/* Sums of the logarithms of KLU's times over those of the left-looking LU. */
static struct {
    double whole, factor, again;
    int count;
} gains;

static void compare(const char *name, const System *A)
{
    enum { KLU, LEFT, RIGHT, SUPERLU, SOLVER_COUNT, ROUNDS = 3 };
    const Solver *solvers[] = {&klu_solver, &left_solver, &right_solver, &superlu_solver};
    Result results[SOLVER_COUNT];
    for (int s = 0; s < SOLVER_COUNT; s++)
        results[s] = (Result){0, NAN, NAN, NAN, NAN, NAN};
    for (int round = 0; round < ROUNDS; round++)
        for (int s = 0; s < (round ? RIGHT : SOLVER_COUNT); s++)
            measure(solvers[s], A, &results[s]);
    for (const Result *result = results; result < results + SOLVER_COUNT; result++)
        printf("%-12s %-8s %10ld %10.3f %10.3f %10.3f %10.3f %9.1e\n", result == results ? name : "",
               solvers[result - results]->name, result->entries, 1e3 * result->whole, 1e3 * result->factor,
               1e3 * result->again, 1e3 * result->solve, result->error);
    const Result *klu = &results[KLU], *left = &results[LEFT];
    if (!klu->entries || !left->entries)
        return;
    printf("%-12s %-8s %9.3fx %9.2fx %9.2fx %9.2fx %9.2fx\n\n", "", "KLU/left",
           (double)klu->entries / (double)left->entries, klu->whole / left->whole, klu->factor / left->factor,
           klu->again / left->again, klu->solve / left->solve);
    gains.whole += log(klu->whole / left->whole);
    gains.factor += log(klu->factor / left->factor);
    gains.again += log(klu->again / left->again);
    gains.count++;
}

static System system_new(int order, int count)
{
    return (System){order, g_new0(int, order + 2), g_new(int, count), g_new(double, count)};
}

/* Convection and diffusion, with coefficients that vary. */
static System grid(int side, int dimensions)
{
    int n = (int)lround(pow(side, dimensions)), count = 0;
    System A = system_new(n, n * (2 * dimensions + 1));
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int j = 0; j < n; A.starts[++j] = count) {
        for (int hop = -dimensions; hop <= dimensions; hop++) {
            int stride = hop ? (int)lround(pow(side, abs(hop) - 1)) : 0;
            if (hop && j / stride % side == (hop < 0 ? 0 : side - 1))
                continue;
            A.rows[count] = hop < 0 ? j - stride : j + stride;
            A.values[count++] =
                hop ? (hop < 0 ? -1.2 : -0.6) - 0.1 * g_rand_double(random) : 2.0 * dimensions;
        }
    }
    return A;
}

/* SuperLU takes no repeated entries. Returns how many remain. */
static int add_repeats(const Matrix *M)
{
    int count = 0;
    for (int entry = 0; entry < M->first[M->rows]; entry++) {
        bool repeats =
            count && M->row[count - 1] == M->row[entry] && M->column[count - 1] == M->column[entry];
        count += !repeats;
        M->value[count - 1] = M->value[entry] + (repeats ? M->value[count - 1] : 0);
        M->row[count - 1] = M->row[entry];
        M->column[count - 1] = M->column[entry];
    }
    return count;
}

static System by_columns(const Matrix *M)
{
    int n = M->rows, count = add_repeats(M);
    System A = system_new(n, count);
    for (int entry = 0; entry < count; entry++)
        A.starts[M->column[entry] + 2]++;
    for (int j = 0; j < n; j++)
        A.starts[j + 2] += A.starts[j + 1];
    for (int entry = 0; entry < count; entry++) {
        int at = A.starts[M->column[entry] + 1]++;
        A.rows[at] = M->row[entry];
        A.values[at] = M->value[entry];
    }
    return A;
}

/* A Matrix Market file, or a grid such as 100^2. */
static bool run_case(const char *what)
{
    g_autofree char *name = g_path_get_basename(what);
    char *end;
    int side = (int)strtol(what, &end, 10);
    Matrix M = {0};
    bool is_grid = side > 0 && (g_str_equal(end, "^2") || g_str_equal(end, "^3"));
    if (!is_grid && (!matrix_read(what, &M) || M.rows != M.columns)) {
        fprintf(stderr, "%s is neither a square matrix nor a grid such as 100^2\n", what);
        return false;
    }
    System A = is_grid ? grid(side, end[1] - '0') : by_columns(&M);
    matrix_free(&M);
    compare(g_strdelimit(name, ".", '\0'), &A);
    g_free(A.starts);
    g_free(A.rows);
    g_free(A.values);
    return true;
}

int main(int argc, char **argv)
{
    printf("%-21s %10s %10s %10s %10s %10s %9s\n", "Times in ms", "entries", "order and", "factor",
           "refactor", "solve", "backward");
    printf("%-21s %10s %10s %10s %10s %10s %9s\n", "", "", "factor", "alone", "and solve", "", "error");
    for (int i = 1; i < argc; i++)
        if (!run_case(argv[i]))
            return 2;
    if (gains.count)
        printf("%-32s %9.2fx %9.2fx %9.2fx\n", "Geometric mean of KLU/left", exp(gains.whole / gains.count),
               exp(gains.factor / gains.count), exp(gains.again / gains.count));
    return 0;
}
