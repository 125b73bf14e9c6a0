/* The functions that run or inspect a range of a loop's iterations. runtime/splift.h says what each is given.
 */
#include "rewriter/text.h"

#include <string.h>

bool has_wide_version(const Kernel *kernel, Variant variant)
{
    return is_vectorised(kernel, variant) ||
           (variant == BODY_RANGE &&
            (store_to_unroll(kernel) || is_screened(kernel) || streams_in_inner_loop(kernel)));
}

/* Levels have no state: what runs from one iteration to the next is then on the tape. */
static bool has_state(const Kernel *kernel, Variant variant)
{
    return variant != BODY_START && variant != BODY_FINISH &&
           (variant != BODY_RANGE || kernel->order != __splift_ordered);
}

static void declare_accesses(Writer *writer, Variant variant)
{
    FOR_ITEMS (const Access, access, writer->kernel->accesses) {
        int k = access->number;
        if (variant == BODY_SURVEY && access->flags & __splift_surveyed)
            line(writer, "@i64 @lo%d = @j->@spans[%d].@first, @hi%d = @j->@spans[%d].@last;", k, k, k, k);
        if (variant == BODY_LIST)
            line(writer, "@i64 @lo%d = 0; @%s @m%d = 0;", k, type_name(access->type), k);
    }
    for (int g = 0; variant == BODY_FILTERED && g < writer->kernel->group_count; g++)
        line(writer,
             "@u64 @own%d = (@u64)@j->@spans[%d].@first, @owned%d = (@u64)@j->@spans[%d].@last + 1 - @own%d;",
             g, g, g, g, g);
}

static void declare_job(Writer *writer, Variant variant)
{
    const Kernel *kernel = writer->kernel;
    const char *real = type_name(kernel->product ? kernel->real : TYPE_F64);
    line(writer, "@i64 @lo = @j->@lo, @hi = @j->@hi, @n, @a, @work = 0, @entries = 0, @events = 0;");
    line(writer, "@i64 *@sources = @j->@sources, *@targets = @j->@targets;");
    line(writer, "@i32 *@lengths = @j->@lengths, @flag = 0, @nans = 0;");
    line(writer, "const @i32 *@rows = @j->@rows;");
    line(writer, "@%s *@values = (@%s *)@j->@values;", real, real);
    line(writer, "@ptr @sum;");
    declare_locals(writer, has_state(kernel, variant));
    open_aside(writer, variant);
    declare_accesses(writer, variant);
    FOR_ITEMS (const Scalar, scalar, kernel->scalars) {
        const char *term = term_type(scalar);
        if (scalar->role == SCALAR_SUM && has_terms_by_iteration(kernel, variant))
            line(writer, "@%s *@terms%d;", term, scalar->sum);
        else if (scalar->role == SCALAR_SUM && adds_terms(variant))
            line(writer, "@%s *@terms%d = (@%s *)@j->@terms[%d];", term, scalar->sum, term, scalar->sum);
        if (scalar->role == SCALAR_INDUCTION) {
            line(writer, "@i64 @step%d = %s;", scalar->number, text_in(writer, IN_SLOTS, scalar->step));
            line(writer, "@%s @head%d = %s;", scalar_type(scalar), scalar->number,
                 takes_rows(kernel, variant) ? slot_read(writer, "@s", scalar)
                                             : induction_text(writer, scalar));
        }
    }
}

static void report_span(Writer *writer, const Access *access)
{
    const Access *leader = access->leader ? access->leader : access;
    if (access->leader)
        line(writer, "@a = (@i64)%s - (@i64)%s;", text_in(writer, IN_SLOTS, access->base),
             text_in(writer, IN_SLOTS, leader->base));
    line(writer, "@j->@spans[%d].@first = @lo%d%s; @j->@spans[%d].@last = @hi%d%s;", access->number,
         leader->number, access->leader ? " + @a" : "", access->number, leader->number,
         access->leader ? " + @a" : "");
}

static void report_results(Writer *writer, Variant variant)
{
    const Kernel *kernel = writer->kernel;
    bool hands_terms_on = adds_terms(variant) && !has_terms_by_iteration(kernel, variant);
    close_aside(writer, variant);
    if (hands_terms_on)
        end_extremes(writer, 1);
    line(writer, "@j->@flag = @flag;");
    if (variant == BODY_SURVEY || variant == BODY_LIST)
        line(writer, "@j->@work = @work; @j->@entries = @entries; @j->@events = @events;");
    FOR_ITEMS (const Scalar, scalar, kernel->scalars) {
        if (scalar->role == SCALAR_SUM && hands_terms_on)
            line(writer, "@j->@terms[%d] = @terms%d;", scalar->sum, scalar->sum);
        if (is_handed_on(scalar) && has_state(kernel, variant) &&
            (variant == BODY_SURVEY || variant == BODY_RANGE))
            line(writer, "%s", slot_write(writer, "@j->@state", scalar, local_name(writer, scalar)));
    }
    FOR_ITEMS (const Access, access, kernel->accesses)
        if (variant == BODY_SURVEY && access->flags & __splift_surveyed)
            report_span(writer, access);
}

static const char *level_of(const Kernel *kernel, Variant variant, bool is_wide)
{
    if (is_wide)
        return variant == BODY_RANGE && store_to_unroll(kernel) ? "O3,no-tree-loop-vectorize" : "O3";
    if (is_inspector(variant))
        return THRIFTY;
    return has_wide_version(kernel, variant) ? THRIFTY : "O2";
}

static void write_variant(Writer *writer, Variant variant, const char *suffix, const char *target)
{
    Kernel *kernel = writer->kernel;
    Arena *arena = kernel->arena;
    const Access *sum = sum_in_memory(kernel, variant);
    const Stmt *unrolled = *target && variant == BODY_RANGE ? store_to_unroll(kernel) : NULL;
    open_function(writer, arena_printf(arena, "%s%s", variant_name(variant), suffix),
                  level_of(kernel, variant, *target),
                  kernel->zero_guard && is_inspector(variant) ? ", __no_sanitize_address__" : target);
    declare_job(writer, variant);
    if (sum)
        line(writer, "@ptr @sum0 = %s; @i64 @stride = %s - @sum0;",
             text_in(writer, IN_SLOTS, at_iteration(kernel, sum->address, expr_int(arena, TYPE_I64, 0))),
             text_in(writer, IN_SLOTS, at_iteration(kernel, sum->address, expr_int(arena, TYPE_I64, 1))));
    if (adds_terms(variant))
        begin_extremes(writer);
    line(writer, "@n = @lo;");
    if (unrolled)
        write_unrolled(writer, unrolled);
    if (*target && variant == BODY_RANGE && is_screened(kernel))
        write_screened(writer);
    if (is_vectorised(kernel, variant))
        line(writer, "#pragma GCC ivdep");
    if (kernel->sieve && adds_terms(variant) && !kernel->product) {
        write_sifted(writer, variant);
    } else {
        line(writer, "for (; @n < @hi; @n++) {");
        write_iteration(writer, variant);
        line(writer, "}");
    }
    report_results(writer, variant);
    line(writer, "}");
}

void write_functions(Writer *writer)
{
    writer->naming = IN_LOCALS;
    write_serial(writer);
    if (writer->kernel->dense) {
        write_dense(writer);
        return;
    }
    Writer early = *writer; /* these run before the runtime knows what the loop reads */
    early.fetches = writer->is_held;
    write_enter(&early);
    write_leave(writer);
    write_addresses(&early);
    for (Variant variant = BODY_RANGE; variant <= BODY_FINISH; variant++) {
        if (!has_function(writer->kernel, variant))
            continue;
        write_variant(writer, variant, "", "");
        if (has_wide_version(writer->kernel, variant))
            write_variant(writer, variant, "_avx2", ", __target__(\"avx2\")");
    }
}
