/* One iteration of a range: its counters, its body and its bookkeeping. */
#include "rewriter/text.h"
#include "speculate/product/sweep.h"

/* The sum of a product in gather form, where it lives at an affine address. */
const Access *sum_in_memory(const Kernel *kernel, Variant variant)
{
    if (is_tally(kernel, variant))
        return kernel->sweep->target;
    if (kernel->product != __splift_gathers || (variant != BODY_START && variant != BODY_FINISH))
        return NULL;
    const Access *target = facts_of(kernel, kernel->accumulation)->entry->target;
    return target && target->flags & __splift_affine ? target : NULL;
}

/* A part takes winners that the whole loop passes over. What the comparison does not need is therefore read
   only when the parts' winners meet, which is in the slots themselves. */
static void write_search(Writer *writer)
{
    const Kernel *kernel = writer->kernel;
    if (kernel->key)
        line(writer, "@flag |= %s != %s;", text_of(writer, kernel->key), text_of(writer, kernel->key));
    line(writer, "if (%s) {", text_of(writer, kernel->beats));
    line(writer, "@j->@result = @t;");
    FOR_ITEMS (const Scalar, scalar, kernel->scalars)
        if (scalar->found)
            line(writer, "%s@v%d = %s;",
                 expr_uses(kernel->beats, scalar->var) ? "" : "if (@j->@state == @s) ", scalar->number,
                 text_of(writer, scalar->found));
    line(writer, "}");
}

/* Counters step in their own types, which lets the compiler see that addresses are consecutive. */
void write_counters(Writer *writer, Variant variant)
{
    const Kernel *kernel = writer->kernel;
    bool by_rows = takes_rows(kernel, variant);
    line(writer, !by_rows                              ? "@t = @n;"
                 : kernel->product == __splift_gathers ? "@t = @rows[@n];"
                                                       : "@t = @rows ? @rows[@n] : @n;");
    FOR_ITEMS (const Scalar, scalar, kernel->scalars) {
        int n = scalar->number;
        if (scalar->role == SCALAR_INDUCTION && by_rows)
            line(writer, "@v%d = (@%s)(@head%d + @t * @step%d);", n, scalar_type(scalar), n, n);
        else if (scalar->role == SCALAR_INDUCTION)
            line(writer, "@v%d = @head%d; @head%d += (@%s)@step%d;", n, n, n,
                 scalar->var->type == TYPE_PTR ? "i64" : scalar_type(scalar), n);
    }
}

void write_iteration(Writer *writer, Variant variant)
{
    const Kernel *kernel = writer->kernel;
    bool counts = variant == BODY_TRACE || variant == BODY_LIST;
    write_counters(writer, variant);
    begin_iteration_aside(writer, variant);
    if (sum_in_memory(kernel, variant))
        line(writer, "@sum = @sum0 + @t * @stride;");
    if (variant == BODY_SURVEY || counts)
        line(writer, counts ? "@work = @entries;" : "@work++;");
    if (variant == BODY_RANGE && kernel->order == __splift_search)
        write_search(writer);
    else
        write_body(writer, variant);
    end_iteration_aside(writer, variant);
    if (counts)
        line(writer, "@lengths[@n - @lo] = (@i32)(@entries - @work);");
}
