/* A maximum or a minimum beside other work. A run of iterations finds its own, which is its term. */
#include "rewriter/text.h"

static const char *start_of(const Writer *writer, const Scalar *extreme)
{
    if (!(writer->kernel->traits & (__splift_takes_equals | __splift_takes_nans)))
        return slot_read(writer, "@s", extreme);
    return extreme->extreme == __splift_maximum ? "-__builtin_inff()" : "__builtin_inff()";
}

void begin_extremes(Writer *writer)
{
    FOR_ITEMS (const Scalar, scalar, writer->kernel->scalars)
        if (scalar->extreme)
            line(writer, "@v%d = %s;", scalar->number, start_of(writer, scalar));
}

/* A NaN that is taken makes the loop forget all that came before, and so goes first among the terms. */
void end_extremes(Writer *writer, int term_count)
{
    FOR_ITEMS (const Scalar, scalar, writer->kernel->scalars) {
        if (scalar->extreme && writer->kernel->traits & __splift_takes_nans)
            line(writer, "if (@nans >> %d & 1) *@terms%d++ = __builtin_nanf(\"\");", scalar->sum,
                 scalar->sum);
        for (int term = 0; scalar->extreme && term < term_count; term++)
            line(writer, "*@terms%d++ = @v%d;", scalar->sum, scalar->number);
    }
}

/* A new leader is rare. The empty statement keeps the branch, which is faster than a chain of conditional
 * moves. */
void write_new_extreme(Writer *writer, Variant variant, const Scalar *extreme)
{
    int n = extreme->number;
    bool is_rare = !has_terms_by_iteration(writer->kernel, variant);
    line(writer, "{");
    line(writer, "@%s @key = %s;", scalar_type(extreme), text_of(writer, extreme->key));
    if (extreme->is_kept_by_libm)
        line(writer, "if (__builtin_%s(@key, @v%d))",
             extreme->extreme == __splift_maximum ? "isgreater" : "isless", n);
    line(writer, "{ @v%d = @key; %s}", n, is_rare ? "__asm__(\"\"); " : "");
    if (is_rare && writer->kernel->traits & __splift_takes_nans)
        line(writer, "@nans |= (@key != @key) << %d;", extreme->sum);
    line(writer, "}");
}

void decline_odd_starts(Writer *writer)
{
    FOR_ITEMS (const Scalar, scalar, writer->kernel->scalars) {
        int n = scalar->number;
        if (scalar->is_kept_by_libm ||
            (scalar->extreme && writer->kernel->traits & (__splift_takes_equals | __splift_takes_nans)))
            line(writer, "if (@v%d != @v%d) return;", n, n);
        if (scalar->is_kept_by_libm)
            line(writer, "if (@v%d == 0 && __builtin_signbit(@v%d)) return;", n, n);
    }
}
