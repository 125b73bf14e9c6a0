/* KLU and SuperLU, each with its default settings. */
#include "lu.h"

#include <suitesparse/klu.h>
#include <superlu/slu_ddefs.h>

static struct {
    klu_common common;
    klu_symbolic *symbolic;
    klu_numeric *numeric;
} klu;

static long factor_by_klu(const System *A, double *ordering_seconds)
{
    double start = seconds_now();
    klu_defaults(&klu.common);
    klu.symbolic = klu_analyze(A->order, A->starts, A->rows, &klu.common);
    *ordering_seconds = seconds_now() - start;
    klu.numeric = klu_factor(A->starts, A->rows, A->values, klu.symbolic, &klu.common);
    return klu.numeric ? (long)klu.numeric->lnz + klu.numeric->unz - A->order + klu.numeric->nzoff : 0;
}

static bool refactor_by_klu(const System *A)
{
    return klu_refactor(A->starts, A->rows, A->values, klu.symbolic, klu.numeric, &klu.common);
}

static void solve_by_klu(const System *A, double *x)
{
    klu_solve(klu.symbolic, klu.numeric, A->order, 1, x, &klu.common);
}

static void release_klu(void)
{
    klu_free_numeric(&klu.numeric, &klu.common);
    klu_free_symbolic(&klu.symbolic, &klu.common);
}

const Solver klu_solver = {"KLU", factor_by_klu, refactor_by_klu, solve_by_klu, release_klu};

static struct {
    superlu_options_t options;
    SuperLUStat_t statistics;
    GlobalLU_t store;
    SuperMatrix A, permuted, L, U;
    int *columns, *rows, *tree;
} super;

static bool run_superlu(const System *A)
{
    int status;
    dgstrf(&super.options, &super.permuted, sp_ienv(2), sp_ienv(1), super.tree, NULL, 0, super.columns,
           super.rows, &super.L, &super.U, &super.store, &super.statistics, &status);
    (void)A;
    return status == 0;
}

static long factor_by_superlu(const System *A, double *ordering_seconds)
{
    double start = seconds_now();
    int n = A->order;
    super.columns = intMalloc(3 * n);
    super.rows = super.columns + n;
    super.tree = super.rows + n;
    set_default_options(&super.options);
    StatInit(&super.statistics);
    dCreate_CompCol_Matrix(&super.A, n, n, A->starts[n], A->values, A->rows, A->starts, SLU_NC, SLU_D,
                           SLU_GE);
    get_perm_c(super.options.ColPerm, &super.A, super.columns);
    sp_preorder(&super.options, &super.A, super.columns, super.tree, &super.permuted);
    *ordering_seconds = seconds_now() - start;
    bool has_factors = run_superlu(A);
    super.options.Fact = SamePattern_SameRowPerm;
    return has_factors ? (long)((SCformat *)super.L.Store)->nnz + ((NCformat *)super.U.Store)->nnz - n : 0;
}

static void solve_by_superlu(const System *A, double *x)
{
    SuperMatrix b;
    int status;
    dCreate_Dense_Matrix(&b, A->order, 1, x, A->order, SLU_DN, SLU_D, SLU_GE);
    dgstrs(NOTRANS, &super.L, &super.U, super.columns, super.rows, &b, &super.statistics, &status);
    Destroy_SuperMatrix_Store(&b);
}

static void release_superlu(void)
{
    Destroy_SuperNode_Matrix(&super.L);
    Destroy_CompCol_Matrix(&super.U);
    Destroy_CompCol_Permuted(&super.permuted);
    Destroy_SuperMatrix_Store(&super.A);
    StatFree(&super.statistics);
    SUPERLU_FREE(super.columns);
}

const Solver superlu_solver = {"SuperLU", factor_by_superlu, run_superlu, solve_by_superlu, release_superlu};
