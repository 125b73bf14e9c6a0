/* What ties the iterations together and is set aside while they run: the terms of sums in a loop that runs by
   levels, and work arrays. */
#include "rewriter/text.h"
#include "speculate/product/sweep.h"

static bool has_work_arrays(const Kernel *kernel)
{
    return kernel->traits & __splift_has_work_arrays;
}

bool works_in_copy(const Kernel *kernel, Variant variant)
{
    return kernel->traits & __splift_has_workspace && (variant == BODY_RANGE || variant == BODY_FILTERED);
}

void open_aside(Writer *writer, Variant variant)
{
    const Kernel *kernel = writer->kernel;
    if (has_terms_by_iteration(kernel, variant) || has_work_arrays(kernel) || is_tally(kernel, variant))
        line(writer, "const @aside @apart = *(const @aside *)@s[%d].@as_i64; const @i32 *@played;",
             kernel->slot_count);
    if (works_in_copy(kernel, variant))
        line(writer, "@i64 @shift = @take_copy();");
    if (is_tally(kernel, variant))
        line(writer, "@i64 @shift = @apart.@to_old;");
}

void close_aside(Writer *writer, Variant variant)
{
    if (works_in_copy(writer->kernel, variant))
        line(writer, "@give_copy();");
}

/* Every iteration has as many terms. Those that it does not reach change nothing. */
static void begin_terms(Writer *writer, const Scalar *sum)
{
    const Kernel *kernel = writer->kernel;
    line(writer, "@terms%d = (@%s *)@apart.@terms[%d] + @t * %d;", sum->sum, term_type(sum), sum->sum,
         kernel->term_count);
    for (int term = 0; !sum->extreme && term < kernel->term_count; term++)
        line(writer, "@terms%d[%d] = %s;", sum->sum, term, type_is_floating(sum->var->type) ? "-0.0f" : "0");
}

void begin_iteration_aside(Writer *writer, Variant variant)
{
    const Kernel *kernel = writer->kernel;
    FOR_ITEMS (const Scalar, scalar, kernel->scalars)
        if (scalar->role == SCALAR_SUM && has_terms_by_iteration(kernel, variant))
            begin_terms(writer, scalar);
    if (has_terms_by_iteration(kernel, variant))
        begin_extremes(writer);
    if (has_work_arrays(kernel))
        line(writer,
             variant == BODY_SURVEY ? "@begin_iteration();" : "@played = @apart.@tape + @apart.@starts[@t];");
}

void end_iteration_aside(Writer *writer, Variant variant)
{
    if (has_terms_by_iteration(writer->kernel, variant))
        end_extremes(writer, writer->kernel->term_count);
    if (works_in_copy(writer->kernel, variant))
        line(writer, "@hand_back(@t, @shift);");
}

/* Any but the two that the kernel has stored is never read. */
void write_from_chain(Writer *writer, const Expr *target, int links)
{
    const Sweep *sweep = writer->kernel->sweep;
    if (target->kind == EX_VAR && (links == sweep->link_count || links == sweep->kept_link))
        line(writer, "%s = *(@%s *)((@i64)@sum%s);", text_of(writer, target), type_name(target->type),
             links == sweep->link_count ? "" : " + @apart.@to_kept");
}

static void ask_recorder(Writer *writer, const char *call)
{
    line(writer, "@a = %s; if (@a != (@i32)@a) { @j->@flag |= @hazard; return; }", call);
}

static const char *remembering(const Writer *writer, const Stmt *store, const char *value)
{
    return arena_printf(writer->kernel->arena, "@remember(%d, (@i64)%s, (@i64)%s)",
                        access_of(writer->kernel, store, store->target)->number,
                        text_of(writer, store->target->arg[0]), value);
}

static const char *recalling(const Writer *writer, const Stmt *stmt, const Expr *load)
{
    return arena_printf(writer->kernel->arena, "@recall(%d, (@i64)%s)",
                        access_of(writer->kernel, stmt, load)->number, text_of(writer, load->arg[0]));
}

void survey_workspace(Writer *writer, const Use *use)
{
    if (is_work_array(use->access) && !is_table(use->access))
        ask_recorder(writer, use->writes
                                 ? remembering(writer, use->stmt, is_zero(use->stmt->value) ? "0" : "1")
                                 : recalling(writer, use->stmt, use->load));
}

bool write_taped(Writer *writer, Variant variant, const Stmt *stmt)
{
    if (variant == BODY_SERIAL || !(is_taped(stmt) || stores_to_table(writer->kernel, stmt)))
        return false;
    if (variant == BODY_SURVEY)
        ask_recorder(writer, !is_taped(stmt) ? remembering(writer, stmt, text_of(writer, stmt->value))
                             : stmt->value->kind == EX_LOAD
                                 ? recalling(writer, stmt, stmt->value)
                                 : arena_printf(writer->kernel->arena, "@record((@i64)%s)",
                                                text_of(writer, stmt->value)));
    if (is_taped(stmt))
        line(writer, "%s = (@%s)%s;", text_of(writer, stmt->target), type_name(stmt->value->type),
             variant == BODY_SURVEY ? "@a" : "*@played++");
    return true;
}
