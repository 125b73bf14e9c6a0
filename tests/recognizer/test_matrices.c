#include "recognizer/matrices.h"
#include "tests/recognizer/support.h"

#define KERNELS                                                                                              \
    "struct m { int n, *p, *c; float *v; };"                                                                 \
    "static void gather(int n, int *p, int *c, float *v, float *x, float *y)"                                \
    "{ for (int i = 0; i < n; i++) for (int k = p[i]; k < p[i + 1]; k++) y[i] += v[k] * x[c[k]]; }"          \
    "static void scatter(struct m *A, float *x, float *y)"                                                   \
    "{ float *v = A->v; for (int i = 0; i < A->n; i++)"                                                      \
    "  for (int k = A->p[i]; k < A->p[i + 1]; k++) y[A->c[k]] += v[k] * x[i]; }"

static const struct {
    const char *text, *expected;
} cases[] = {
    {KERNELS
     "void f(struct m *M, float *x, float *y) { gather(M->n, M->p, M->c, M->v, x, y); scatter(M, y, x); }",
     "CSR or CSC? base 0 f32 i32 v c p MXFV VMXF; "},
    {KERNELS "void f(struct m *M, struct m *N, float *x, float *y) { gather(M->n, M->p, M->c, M->v, x, y); "
             "scatter(N, y, x); }",
     "CSR? base 0 f32 i32 v c p MXFV; CSC? base 0 f32 i32 v A->c A->p VMXF > CSR; "},
    {KERNELS "void f(struct m *M, struct m *N, float *x, float *y) { scatter(M, x, y); scatter(N, y, x); }",
     "CSR? base 0 f32 i32 v c p MXFV; CSC? base 0 f32 i32 v A->c A->p VMXF > CSR; "},
    {"long ij[99]; double a[99], x[9], y[9];"
     "void f(void) { for (int i = 1; i <= 8; i++) for (long k = ij[i]; k < ij[i + 1]; k++) y[i] += a[k] * "
     "x[ij[k]]; }",
     "MSR base 1 f64 i64 a ij ij MXFV; "},
    {"void f(int n, short *r, short *c, double *v, double *x, double *y)"
     "{ for (int k = 0; k < n; k++) y[r[k]] += v[k] * x[c[k]]; }",
     "COO base 0 f64 i16 v r c SPMV_COO > CSR; "},
    {"struct e { struct e *next; int c; double v; }; void f(int n, struct e **row, double *x, double *y)"
     "{ for (int i = 0; i < n; i++) for (struct e *p = row[i]; p; p = p->next) y[i] += p->v * x[p->c]; }",
     "linked lists base 0 f64 i32 p->v p->c row p->next SPMV_LIST > CSR; "},
    {"void f(int n, int (*c)[5], double (*v)[5], double *x, double *y)"
     "{ for (int i = 0; i < n; i++) for (int k = 0; k < 5; k++) y[i] += v[i][k] * x[c[i][k]]; }",
     "ELL base 0 f64 i32 v c SPMV_ELL; "},
    {"void f(int n, double **C, double **A, double **B) { for (int i = 0; i < n; i++) for (int j = 0; j < n; "
     "j++)"
     "  for (int k = 0; k < n; k++) C[i][j] += A[i][k] * B[k][j]; }",
     ""},
};

static void describe(GString *out, const Matrix *matrix)
{
    g_string_append_printf(out, "%s%s base %d %s %s", matrix->format, matrix->ambiguity ? "?" : "",
                           matrix->base, type_name(matrix->value_type), type_name(matrix->index_type));
    FOR_ITEMS (const Operand, array, matrix->arrays)
        g_string_append_printf(out, " %s", array->name);
    FOR_ITEMS (const Idiom, idiom, matrix->idioms)
        g_string_append_printf(out, " %s", idiom->concept->name);
    ck_assert_int_eq(!matrix->better, !matrix->because);
    if (matrix->better)
        g_string_append_printf(out, " > %s", matrix->better);
    g_string_append(out, "; ");
}

START_TEST(matrices_are_inferred)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) out = g_string_new("");
    const GPtrArray *matrices =
        infer_matrices(arena, recognize_text(arena, own_library(), cases[_i].text).idioms);
    FOR_ITEMS (const Matrix, matrix, matrices)
        describe(out, matrix);
    ck_assert_str_eq(out->str, cases[_i].expected);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("matrices");
    tcase_add_loop_test(tests, matrices_are_inferred, 0, G_N_ELEMENTS(cases));
    return run_tests("matrices", tests);
}
