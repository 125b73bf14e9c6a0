/* The description of one loop that the runtime reads. */
#include "rewriter/text.h"
#include "speculate/product/sweep.h"

static void write_variables(Writer *writer)
{
    put(writer, "static const @variable @variables_%d[] = {", writer->site);
    FOR_ITEMS (const Scalar, scalar, writer->kernel->scalars) {
        Type type = scalar->var->type;
        bool is_real = scalar->role != SCALAR_ADDRESS && type_is_floating(type);
        unsigned flags = (scalar->role == SCALAR_PRIVATE ? 0 : scalar->flags) |
                         (scalar->role == SCALAR_RUNNING ? __splift_running : 0) |
                         (scalar->is_returned ? __splift_returned : 0) |
                         (scalar->role == SCALAR_SUM ? __splift_sum : 0) | scalar->extreme |
                         (is_real ? __splift_real : 0);
        if (scalar->slot >= 0) /* a long double's last six bytes mean nothing */
            put(writer, "{%u, %d}, ", flags, !is_real ? 8 : type == TYPE_F80 ? 10 : type_size(type));
    }
    put(writer, "{0, 0}};\n");
}

static void write_accesses(Writer *writer)
{
    put(writer, "static const @access @accesses_%d[] = {", writer->site);
    FOR_ITEMS (const Access, access, writer->kernel->accesses)
        put(writer, "{%u, %d, %d}, ", access->flags, type_size(access->type), access->group);
    put(writer, "{0, 0, 0}};\n");
}

static void write_sweep(Writer *writer, const Sweep *sweep)
{
    put(writer, "}, {%d, %d, %d, {", sweep->target->number, sweep->link_count, sweep->constant_count);
    for (const Link *link = sweep->links; link < sweep->links + sweep->link_count; link++)
        put(writer, "%s{%d, %d, %d}", link == sweep->links ? "" : ", ", link->operation,
            link->vector ? link->vector->number : -1, link->constant);
    put(writer, "}}\n");
}

static void put_versions(Writer *writer, Variant variant)
{
    bool exists = has_function(writer->kernel, variant),
         is_tuned = exists && has_wide_version(writer->kernel, variant);
    put(writer, "  {");
    put_function(writer, exists, variant_name(variant), "");
    put_function(writer, is_tuned, variant_name(variant), "_avx2");
    put_function(writer, is_tuned, variant_name(variant), "_avx2");
    put(writer, "},\n");
}

/* As a condition in C. Most loops never run as written inside the runtime, and the compiler drops a function
   that no table names before it has spent time on it. */
static const char *needs_serial(const Kernel *kernel)
{
    bool is_called = kernel->late_count ||
                     kernel->traits & (__splift_has_tail | __splift_repeats_last | __splift_may_race);
    return is_called ? "1" : kernel->may_fuse ? "@fuses" : "0";
}

void write_tables(Writer *writer, const Plan *plan)
{
    static const Variant single[] = {BODY_SURVEY, BODY_TRACE, BODY_LIST, BODY_FILTERED};
    const Kernel *kernel = writer->kernel;
    Place place = span_place(kernel->loop->span);
    int site = writer->site;
    write_variables(writer);
    write_accesses(writer);
    put(writer,
        kernel->sweep ? "static const @sweeping_code @code_%d = {{\n" : "static const @code @code_%d = {\n",
        site);
    put(writer, "  %d, %s, %s, %d,\n", __splift_format, string_literal(kernel->arena, place.file),
        string_literal(kernel->arena, plan->idiom->concept->name), place.line);
    put(writer, "  %d | @has_openmp * @beside_openmp%s, %d, %d, %d, %u, %d, %d, %d, %d, %d,\n",
        kernel->traits, kernel->may_fuse ? " | (@fuses ? @unfused : 0)" : "", kernel->order,
        MAX(kernel->weight, 1), kernel->slot_count, kernel->accesses->len, kernel->group_count,
        kernel->term_count, kernel->late_count, kernel->product,
        kernel->product || kernel->dense ? type_size(kernel->real) : 0);
    put(writer, "  @variables_%d, @accesses_%d,\n  %s ? @serial_%d : 0, ", site, site, needs_serial(kernel),
        site);
    put_function(writer, !kernel->dense, "enter", "");
    put_function(writer, !kernel->dense, "leave", "");
    put_function(writer, !kernel->dense, "probe", "");
    put_function(writer, kernel->is_surveyed, "base", "");
    for (size_t i = 0; i < G_N_ELEMENTS(single); i++)
        put_function(writer, has_function(kernel, single[i]), variant_name(single[i]), "");
    put(writer, "\n");
    put_versions(writer, BODY_RANGE);
    put_versions(writer, BODY_START);
    put_versions(writer, BODY_FINISH);
    put(writer, kernel->dense ? "  &@dense_%d\n" : "  0\n", site);
    if (kernel->sweep)
        write_sweep(writer, kernel->sweep);
    put(writer, "};\nstatic @site @site_%d = {-0x7fffffffffffffffL - 1, 0, &@code_%d%s};\n", site, site,
        kernel->sweep ? ".@loop" : "");
}
