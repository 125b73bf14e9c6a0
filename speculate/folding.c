/* A compiler that knows the arguments of a call of libm computes it in its own way, and it turns pow(x, 2)
   into a product. Neither gives the library's bits. Generated code cannot know what the user's function
   knows, so such a loop is run as written. */
#include "recognizer/libc.h"
#include "speculate/kernel.h"

#include <string.h>

static bool is_variable(const Expr *expr, G_GNUC_UNUSED void *context)
{
    return expr->kind == EX_VAR || expr->kind == EX_LOAD;
}

/* What moves otherwise is an integer of an inner loop, and constant once that loop is unrolled. */
static bool is_data(const Expr *closed, void *context)
{
    const Kernel *kernel = context;
    return is_variable(closed, NULL) && !is_invariant(kernel, closed) &&
           (closed->kind == EX_LOAD || closed->var == kernel->iteration || !type_is_integer(closed->type));
}

static bool note_foldable(const Expr *call, void *context)
{
    Kernel *kernel = context;
    if (call->kind != EX_MATH || libc_is_exact_math(call->text) ||
        (strcmp(libc_math_family(call->text), "pow") != 0 && expr_find(call, is_data, kernel)))
        return false;
    for (int i = 0; i < MAX_OPERANDS && call->arg[i]; i++) {
        Expr *argument = call->arg[i];
        if (!expr_find(argument, is_variable, NULL))
            kernel->folds_literals = true;
        else if (is_invariant(kernel, argument))
            g_ptr_array_add(kernel->foldables, argument);
        else if (!expr_find(argument, is_data, kernel))
            return !refuse(kernel, call->span, "the compiler may compute this call of %s in its own way",
                           call->text);
    }
    return false;
}

bool find_foldables(Kernel *kernel, const PlanOptions *options)
{
    FOR_ITEMS (const Stmt, stmt, kernel->statements)
        if (expr_find(facts_of(kernel, stmt)->closed, note_foldable, kernel))
            return false;
    return !(kernel->folds_literals && options->folds_little) ||
           refuse(kernel, (Span){0},
                  "under -Og the compiler treats calls of libm otherwise than in generated code");
}
