/* A dense nest's own loops: what its kernel leaves to be replayed, or one thread's share of its clusters. */
#include "rewriter/dense.h"

static void write_steps(Writer *writer, const Step *list, bool is_whole);

static void write_loop(Writer *writer, const Step *loop, bool is_whole)
{
    const Dense *dense = writer->kernel->dense;
    const char *counter = dense_text(writer, loop->target),
               *end = dense_text(writer, least_of(writer->kernel->arena, loop->bounds));
    bool is_empty = loop->stride == 1 && !is_whole;
    FOR_STEPS(step, loop->body)
    is_empty &= !step->is_needed;
    line(writer, "%s = %s;", counter, dense_text(writer, loop->value));
    if (is_empty) {
        line(writer, "if (%s < (@end = %s)) %s = @end;",
             dense_text(writer, wide_sum(writer->kernel->arena, loop->target, 0)), end, counter);
        return;
    }
    if (loop->skips_to_last)
        line(writer, "if ((@i64)%s < (@end = %s)) %s = @end - 1;", counter, end, counter);
    line(writer, "for (; (@i64)%s < %s; %s += %d) {", counter, end, counter, (int)loop->stride);
    if (is_whole && loop == dense->split)
        line(writer, "if ((@u64)(%s + %ldL) %% %ldUL - @from >= @share) continue;",
             dense_text(writer, dense->owner), dense->owner_count << 34, dense->owner_count);
    write_steps(writer, loop->body, is_whole);
    line(writer, "}");
}

/* Its iterations from `from` to `to`. They share nothing, and so may run in SIMD lanes. */
static void write_strip(Writer *writer, const Step *loop)
{
    const char *counter = dense_text(writer, loop->target);
    line(writer, "#pragma GCC ivdep");
    line(writer, "for (%s = @from; %s < (@%s)@to; %s++) {", counter, counter, type_name(loop->target->type),
         counter);
    write_steps(writer, loop->body, true);
    line(writer, "}");
}

static void write_steps(Writer *writer, const Step *list, bool is_whole)
{
    const Dense *dense = writer->kernel->dense;
    FOR_STEPS(step, (Step *)list)
    {
        if (!step->is_needed && !is_whole)
            continue;
        if (is_whole && step == dense->split && dense->options & __splift_in_strips) {
            write_strip(writer, step);
        } else if (step->kind == ST_LOOP) {
            write_loop(writer, step, is_whole);
        } else if (step->kind == ST_ASSIGN) {
            line(writer, "%s = %s;", dense_text(writer, step->target), dense_text(writer, step->value));
        } else if (step->outcomes == TAKES_BODY || step->outcomes == TAKES_OTHER) {
            write_steps(writer, step->outcomes == TAKES_BODY ? step->body : step->other, is_whole);
        } else {
            line(writer, "if (%s) {", dense_text(writer, step->value));
            write_steps(writer, step->body, is_whole);
            line(writer, "} else {");
            write_steps(writer, step->other, is_whole);
            line(writer, "}");
        }
    }
}

void write_replay(Writer *writer, const Dense *dense)
{
    open_dense(writer, "replay", "O2");
    line(writer, "@ptr @at_pivots = (@ptr)@bounds;");
    write_steps(writer, dense->model->first, false);
    save_locals(writer, false);
    line(writer, "}");
}

static void write_owners(Writer *writer, const Dense *dense)
{
    open_dense(writer, "clusters", "O2");
    line(writer, "@u64 @from = @t * %ld / @hi, @share = (@t + 1) * %ld / @hi - @from;", dense->owner_count,
         dense->owner_count);
    write_steps(writer, dense->model->first, true);
    line(writer, "}");
}

static void write_share_of_strips(Writer *writer, const Dense *dense)
{
    enum { UNIT = 16 };
    const Interval *range = &dense->range[step_depth(dense->split)];
    declare_dense(writer);
    line(writer, "@i64 @begin = %s, @length = %s - @begin;", dense_text(writer, range->begin),
         dense_text(writer, range->end));
    line(writer, "@i64 @from = @begin + (@length * @t / @hi & -%d);", UNIT);
    line(writer, "@i64 @to = @begin + (@t + 1 < @hi ? @length * (@t + 1) / @hi & -%d : @length);", UNIT);
}

static void write_strips(Writer *writer, const Dense *dense)
{
    for (int is_wide = 1; is_wide >= 0; is_wide--) {
        open_function(writer, is_wide ? "clusters_avx2" : "clusters", is_wide ? "O3" : "O2",
                      is_wide ? ", __target__(\"avx2\")" : "");
        write_share_of_strips(writer, dense);
        if (!is_wide)
            line(writer, "if (@j->@flag) { @clusters_avx2_%d(@s, @j); return; }", writer->site);
        write_steps(writer, dense->model->first, true);
        line(writer, "}");
    }
}

void write_clusters(Writer *writer, const Dense *dense)
{
    (dense->options & __splift_in_strips ? write_strips : write_owners)(writer, dense);
}
