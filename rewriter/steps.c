/* The tables of a loop's formula, and the function that computes its constants. */
#include "speculate/steps.h"
#include "rewriter/text.h"

static void write_constants(Writer *writer, const Steps *steps)
{
    writer->naming = IN_LOCALS;
    open_function(writer, "constants", "O1", "");
    declare_locals(writer, false);
    for (int v = 0; v < steps->vector_count; v++)
        if (steps->constants[v])
            line(writer, "((@f64 *)@j->@values)[%d] = %s;", v, text_of(writer, steps->constants[v]));
    line(writer, "}");
}

void write_formula(Writer *writer)
{
    const Steps *steps = writer->kernel->steps;
    int site = writer->site;
    write_constants(writer, steps);
    put(writer, "static const @vector @vectors_%d[] = {", site);
    for (const __splift_vector *vector = steps->vectors; vector < steps->vectors + steps->vector_count;
         vector++)
        put(writer, "{%d, %d}, ", vector->__splift_kind, vector->__splift_number);
    put(writer, "{0, 0}};\nstatic const @step @steps_%d[] = {", site);
    for (const __splift_step *step = steps->steps; step < steps->steps + steps->step_count; step++)
        put(writer, "{%d, %d, %d, %d}, ", step->__splift_operation, step->__splift_to, step->__splift_left,
            step->__splift_right);
    put(writer,
        "{0, 0, 0, 0}};\nstatic @formula @formula_%d = {%d, %d, %d, %d, @vectors_%d, @steps_%d, "
        "@constants_%d};\n",
        site, type_size(steps->real), steps->distribution, steps->vector_count, steps->step_count, site, site,
        site);
}
