/* The functions around a run: the loop as written, its entry and exit, and its addresses. */
#include "rewriter/text.h"

static const char *home_text(const Writer *writer, const Scalar *scalar)
{
    return text_in(writer, IN_SLOTS,
                   &(Expr){.kind = EX_LOAD, .type = scalar->var->type, .arg = {scalar->home}});
}

/* In a race, a second exit would slow a short body by half. */
static void write_counted_iterations(Writer *writer)
{
    line(writer, "{ @i64 @counted = @j->@work; for (; @t < @counted; @t++) {");
    writer->is_counted = true;
    write_body(writer, BODY_SERIAL);
    writer->is_counted = false;
    line(writer, "} }");
}

void write_serial(Writer *writer)
{
    open_function(writer, "serial", writer->kernel->traits & __splift_may_race ? "O2" : THRIFTY, "");
    line(writer, "@i64 @hi = @j->@hi;");
    declare_locals(writer, false);
    writer->naming = IN_MEMORY;
    line(writer, "if (@j->@flag) {");
    write_first_clause(writer);
    line(writer, "}");
    line(writer, "@t = 0;");
    if ((writer->kernel->traits & (__splift_may_race | __splift_nested)) == __splift_may_race)
        write_counted_iterations(writer);
    line(writer, "for (; @t < @hi; @t++) {");
    write_body(writer, BODY_SERIAL);
    line(writer, "}");
    writer->naming = IN_LOCALS;
    save_locals(writer, false);
    line(writer, "}");
}

/* A cell behind a pointer may be read only once an iteration is sure to. */
static void load_homes(Writer *writer, bool declared)
{
    FOR_ITEMS (const Scalar, scalar, writer->kernel->scalars)
        if (scalar->home && (scalar->var->declared.source != NULL) == declared)
            line(writer, "@v%d = %s; %s", scalar->number, home_text(writer, scalar),
                 slot_write(writer, "@s", scalar, local_name(writer, scalar)));
}

/* The count stands if the user's test agrees with it at both ends, and the counter has not wrapped between.
 */
void write_enter(Writer *writer)
{
    Kernel *kernel = writer->kernel;
    const char *goes_on = text_in(writer, IN_SLOTS, kernel->goes_on),
               *counter = text_in(writer, IN_SLOTS, kernel->counter);
    open_function(writer, "enter", THRIFTY, "");
    line(writer, "@i64 @n; @u64 @a;");
    declare_locals(writer, false);
    line(writer, "@t = 0;");
    load_homes(writer, true);
    write_first_clause(writer);
    save_locals(writer, true);
    line(writer, "if (!%s) return;", goes_on);
    if (kernel->has_checks)
        write_body(writer, BODY_CHECKS);
    load_homes(writer, false);
    decline_odd_starts(writer);
    line(writer, "@n = %s; @a = (@u64)%s;", text_in(writer, IN_SLOTS, kernel->trips), counter);
    line(writer, "@t = @n - 1; if (@n < 1 || @n > 1L << 40 || !%s) return;", goes_on);
    line(writer, "if ((@u64)%s - @a != (@u64)@t * %s) return;", counter,
         text_in(writer, IN_SLOTS, kernel->counter_step));
    line(writer, "@t = @n; if (!%s) @j->@result = @n;", goes_on);
    line(writer, "}");
}

void write_leave(Writer *writer)
{
    open_function(writer, "leave", THRIFTY, "");
    FOR_ITEMS (const Scalar, scalar, writer->kernel->scalars) {
        if (scalar->role == SCALAR_INDUCTION)
            line(writer, "%s", slot_write(writer, "@s", scalar, induction_text(writer, scalar)));
        if (scalar->role == SCALAR_SUM) /* integers were added in 64 bits */
            line(writer, "%s", slot_write(writer, "@s", scalar, slot_read(writer, "@s", scalar)));
    }
    FOR_ITEMS (const Scalar, scalar, writer->kernel->scalars)
        if (scalar->home && scalar->is_written)
            line(writer, "%s = %s;", home_text(writer, scalar), slot_read(writer, "@s", scalar));
    line(writer, "}");
}

void write_addresses(Writer *writer)
{
    open_function(writer, "probe", THRIFTY, "");
    FOR_ITEMS (const Access, access, writer->kernel->accesses)
        if (access->flags & __splift_affine)
            line(writer, "@j->@sources[%d] = (@i64)%s;", access->number,
                 text_in(writer, IN_SLOTS, access->address));
    line(writer, "}");
    if (!writer->kernel->is_surveyed)
        return;
    open_function(writer, "base", THRIFTY, "");
    FOR_ITEMS (const Access, access, writer->kernel->accesses)
        if (access->flags & __splift_surveyed && access->base)
            line(writer, "if (@t == %d) @j->@result = (@i64)%s;", access->number,
                 text_in(writer, IN_SLOTS, access->base));
    line(writer, "}");
}
