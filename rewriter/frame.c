/* What all generated functions share: their head, and the loop's variables as their locals. */
#include "rewriter/text.h"

void open_function(Writer *writer, const char *name, const char *level, const char *target)
{
    line(writer, "static void __attribute__((__optimize__(\"%s,%s\")%s))", level,
         "fp-contract=off,align-loops=32,no-unroll-loops,no-var-tracking,no-var-tracking-assignments",
         target);
    line(writer, "@%s_%d(@slot *@s, @job *@j) {", name, writer->site);
    line(writer, "@i64 @t = @j->@lo;");
}

void put_function(Writer *writer, bool exists, const char *name, const char *suffix)
{
    if (exists)
        put(writer, "@%s%s_%d, ", name, suffix, writer->site);
    else
        put(writer, "0, ");
}

const char *scalar_type(const Scalar *scalar)
{
    return type_name(scalar->role == SCALAR_ADDRESS ? TYPE_PTR : scalar->var->type);
}

const char *term_type(const Scalar *sum)
{
    return type_is_floating(sum->var->type) ? scalar_type(sum) : "u64";
}

const char *local_name(const Writer *writer, const Scalar *scalar)
{
    return arena_printf(writer->kernel->arena, "@v%d", scalar->number);
}

bool is_handed_on(const Scalar *scalar)
{
    return scalar->role == SCALAR_RUNNING || scalar->role == SCALAR_SEARCHED;
}

void declare_locals(Writer *writer, bool from_state)
{
    FOR_ITEMS (const Scalar, scalar, writer->kernel->scalars) {
        int n = scalar->number;
        if (scalar->role == SCALAR_ADDRESS && !scalar->is_captured)
            line(writer, "char @local%d[%ld] __attribute__((__aligned__(16))), *@v%d = @local%d;", n,
                 scalar->var->size, n, n);
        else
            line(writer, "@%s @v%d = %s;", scalar_type(scalar), n,
                 scalar->slot < 0
                     ? "0"
                     : slot_read(writer, from_state && is_handed_on(scalar) ? "@j->@state" : "@s", scalar));
    }
}

void save_locals(Writer *writer, bool in_memory_too)
{
    FOR_ITEMS (const Scalar, scalar, writer->kernel->scalars)
        if (scalar->is_written && scalar->slot >= 0 && (in_memory_too || !scalar->home))
            line(writer, "%s", slot_write(writer, "@s", scalar, local_name(writer, scalar)));
}

/* An induction variable's value at the head of iteration `@t`. */
const char *induction_text(const Writer *writer, const Scalar *scalar)
{
    return arena_printf(writer->kernel->arena, "((@%s)((@u64)%s + (@u64)@t * (@u64)%s))", scalar_type(scalar),
                        slot_read(writer, "@s", scalar), text_in(writer, IN_SLOTS, scalar->step));
}
