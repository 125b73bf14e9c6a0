/* The functions that the runtime calls for a dense nest. runtime/splift.h says what each is given. */
#include "speculate/dense.h"
#include "rewriter/text.h"

static const char *const letters[] = {"i", "j", "k"};

static Expr *name_variable(Expr *expr, void *context)
{
    const Dense *dense = context;
    const Var *var = expr->var;
    if (!var)
        return expr;
    bool is_own = var == dense->sum || var == dense->pivots;
    for (int index = 0; index < INDEX_COUNT; index++)
        is_own |= var == dense->index[index];
    if (!var || !is_own)
        return expr;
    Arena *arena = dense->model->arena;
    return expr_new(
        arena, (Expr){.kind = EX_REAL, .type = expr->type, .text = arena_printf(arena, "@at_%s", var->name)});
}

static const char *formula(const Writer *writer, Expr *expr)
{
    return text_of(writer, expr_map(writer->kernel->arena, expr, name_variable, writer->kernel->dense));
}

static void declare_dense(Writer *writer)
{
    const char *real = type_name(writer->kernel->dense->real);
    line(writer, "@i64 @at_i = 0, @at_j = 0, @at_k = 0, @end, @hi = @j->@hi, *@bounds = @j->@sources;");
    line(writer, "@%s @at_sum, *@values = (@%s *)@j->@values;", real, real);
    declare_locals(writer, false);
}

static void open_dense(Writer *writer, const char *name, const char *level)
{
    open_function(writer, name, level, "");
    declare_dense(writer);
}

/* An inner loop's bounds are read only once the outer loops are known to run. */
static void write_shape(Writer *writer, const Dense *dense)
{
    const Step *loop = dense->model->loop;
    open_dense(writer, "shape", "O1");
    line(writer, "@j->@work = (%s - %s) / %d;",
         formula(writer, least_of(writer->kernel->arena, loop->bounds)),
         formula(writer, wide_sum(writer->kernel->arena, loop->value, 0)), (int)loop->stride);
    if (dense->needs_no_fusion)
        line(writer, "if (@fuses) return;");
    for (int place = 0; place < INDEX_COUNT; place++) {
        int index = dense->nesting[place];
        const char *begin = formula(writer, dense->range[index].begin),
                   *end = formula(writer, dense->range[index].end);
        if (index == INDEX_J && dense->finish) {
            line(writer, "for (@at_i = @bounds[0]; @at_i < @bounds[1] && %s >= %s; @at_i++) {", begin, end);
            line(writer, "}");
            line(writer, "if (@at_i == @bounds[1]) return;");
        } else {
            line(writer, "if ((@bounds[%d] = %s) >= (@bounds[%d] = %s)) return;", 2 * index, begin,
                 2 * index + 1, end);
        }
    }
    FOR_ITEMS (Expr, size, dense->sizes)
        line(writer, "if (%s != %s) return;", formula(writer, size), formula(writer, dense->sizes->pdata[0]));
    line(writer, "@j->@result = 1;");
    line(writer, "}");
}

static void write_columns(Writer *writer, const Dense *dense)
{
    open_dense(writer, "columns", "O1");
    line(writer, "for (@at_i = @t, @bounds = (@i64 *)@j->@values; @at_i < @hi; @at_i++) {");
    line(writer, "*@bounds++ = %s;", formula(writer, dense->range[INDEX_J].begin));
    line(writer, "*@bounds++ = %s;", formula(writer, dense->range[INDEX_J].end));
    line(writer, "}");
    line(writer, "}");
}

static void open_index_loop(Writer *writer, int index)
{
    const char *letter = letters[index];
    line(writer, "for (@at_%s = @from_%s; @at_%s < @to_%s; @at_%s++) {", letter, letter, letter, letter,
         letter);
}

static void close_to(Writer *writer, int depth)
{
    while (writer->depth > depth)
        line(writer, "}");
}

static void declare_ranges(Writer *writer)
{
    for (int index = 0; index < INDEX_COUNT; index++)
        line(writer, "@i64 @from_%s = @bounds[%d], @to_%s = @bounds[%d];", letters[index], 2 * index,
             letters[index], 2 * index + 1);
}

static void write_holds(Writer *writer, const Dense *dense)
{
    open_dense(writer, "holds", "O2");
    if (dense->conditions->len) {
        declare_ranges(writer);
        open_index_loop(writer, INDEX_I);
        open_index_loop(writer, INDEX_K);
    }
    FOR_ITEMS (Expr, condition, dense->conditions)
        line(writer, "if (!%s) return;", formula(writer, condition));
    close_to(writer, 1);
    FOR_ITEMS (Expr, threshold, dense->thresholds)
        line(writer,
             "if (!(%s <= *(@f64 *)@j->@values) && !__builtin_isnan(*(@f64 *)@j->@values)) *(@f64 "
             "*)@j->@values = %s;",
             formula(writer, threshold), formula(writer, threshold));
    line(writer, "@j->@result = 1;");
    line(writer, "}");
}

/* The index along which its addresses lie closest, or -1. */
static int line_index(const Dense *dense, const Expr *place)
{
    int best = -1;
    for (int index = 0; index < INDEX_COUNT; index++) {
        const Var *var = dense->index[index];
        bool is_consecutive = has_stride(place->arg[0], var, type_size(place->type));
        if (expr_uses(place, var) && is_linear_in(place->arg[0], var) &&
            (is_consecutive || best < 0 ||
             !has_stride(place->arg[0], dense->index[best], type_size(place->type))))
            best = index;
    }
    return best;
}

static void write_footprint(Writer *writer, const Dense *dense, const Footprint *footprint)
{
    const Expr *place = footprint->place;
    int along = line_index(dense, place);
    const char *letter = letters[MAX(along, 0)], *address = formula(writer, place->arg[0]);
    line(writer, "{");
    declare_ranges(writer);
    for (int index = INDEX_I; footprint->box && index <= INDEX_J; index++)
        line(writer, "@from_%s = %s; @to_%s = %s;", letters[index],
             formula(writer, footprint->box[index].begin), letters[index],
             formula(writer, footprint->box[index].end));
    bool is_square = footprint->class == __splift_result_line && (dense->mirror || dense->diagonal);
    if (is_square) {
        line(writer, "@from_i = @from_j = @from_i < @from_j ? @from_i : @from_j;");
        line(writer, "@to_i = @to_j = @to_i > @to_j ? @to_i : @to_j;");
    }
    for (int index = 0; index < INDEX_COUNT; index++) {
        if (index == along || !expr_uses(place, dense->index[index]))
            continue;
        open_index_loop(writer, index);
        if (index == INDEX_I && !is_square && dense->finish)
            line(writer,
                 "@from_j = @columns[2 * (@at_i - @from_i)]; @to_j = @columns[2 * (@at_i - @from_i) + 1];");
    }
    if (along < 0) {
        line(writer, "@words[0] = @words[1] = @words[2] = (@i64)%s; @words[3] = 1;", address);
    } else {
        line(writer, "@words[3] = @to_%s - @from_%s;", letter, letter);
        line(writer, "for (@t = 0; @t < 3; @t++) {");
        line(writer, "@at_%s = @t == 2 ? @to_%s - 1 : @from_%s + (@t && @words[3] > 1);", letter, letter,
             letter);
        line(writer, "@words[@t] = (@i64)%s;", address);
        line(writer, "}");
    }
    line(writer, "@j->@spill(@j, %d, %d);", footprint->class, type_size(place->type));
    close_to(writer, 1);
}

static void write_reach(Writer *writer, const Dense *dense)
{
    open_dense(writer, "reach", "O2");
    line(writer, "@i64 *@words = @j->@targets, *@columns = (@i64 *)@j->@values;");
    FOR_ITEMS (const Footprint, footprint, dense->footprints)
        write_footprint(writer, dense, footprint);
    line(writer, "}");
}

static void open_line_loop(Writer *writer, int index)
{
    const char *letter = letters[index];
    line(writer, "for (@at_%s = @t; @at_%s < @hi; @at_%s++) {", letter, letter, letter);
}

static void write_reader(Writer *writer, const char *name, Expr *value, int across, int along)
{
    bool lies_ready = value->kind == EX_LOAD &&
                      has_stride(value->arg[0], writer->kernel->dense->index[along], type_size(value->type));
    open_dense(writer, name, lies_ready ? "O1" : "O3");
    line(writer, "@at_%s = @j->@work; @at_%s = @t;", letters[across], letters[along]);
    if (lies_ready) {
        line(writer, "@j->@values = %s;", formula(writer, value->arg[0]));
    } else {
        open_line_loop(writer, along);
        line(writer, "@values[@at_%s - @t] = %s;", letters[along], formula(writer, value));
    }
    close_to(writer, 0);
}

static void write_factor(Writer *writer, const char *name, Expr *value, int index, int along_sum)
{
    bool is_along = writer->kernel->dense->options & along_sum;
    write_reader(writer, name, value, is_along ? index : INDEX_K, is_along ? INDEX_K : index);
}

static bool has_start(const Dense *dense)
{
    return dense->start && !(dense->is_in_place && same_value(dense->start, dense->cell));
}

static bool has_finish(const Dense *dense)
{
    return dense->finish &&
           !(dense->is_in_place && dense->finish->var == dense->sum && !dense->mirror && !dense->diagonal);
}

static void write_start(Writer *writer, const Dense *dense)
{
    open_dense(writer, "start", "O3");
    line(writer, "@at_i = @j->@work;");
    open_line_loop(writer, INDEX_J);
    line(writer, "@values[@at_j - @t] = %s;", formula(writer, dense->start));
    close_to(writer, 0);
}

static void write_finish(Writer *writer, const Dense *dense)
{
    open_dense(writer, "finish", "O3");
    line(writer, "@at_i = @j->@work;");
    if (dense->diagonal)
        line(writer, "if (@t == %s) %s = %s;", formula(writer, dense->range[INDEX_J].begin),
             formula(writer, dense->diagonal), formula(writer, dense->diagonal_value));
    open_line_loop(writer, INDEX_J);
    line(writer, "@%s @value;", type_name(dense->cell->type));
    line(writer, "@at_sum = @values[@at_j - @t];");
    line(writer, "@value = %s;", formula(writer, dense->finish));
    line(writer, "%s = @value;", formula(writer, dense->cell));
    if (dense->mirror)
        line(writer, "%s = @value;", formula(writer, dense->mirror));
    close_to(writer, 0);
}

static void write_steps(Writer *writer, const Step *list, bool is_whole);

static void write_loop(Writer *writer, const Step *loop, bool is_whole)
{
    const Dense *dense = writer->kernel->dense;
    const char *counter = formula(writer, loop->target),
               *end = formula(writer, least_of(writer->kernel->arena, loop->bounds));
    bool is_empty = loop->stride == 1 && !is_whole;
    FOR_STEPS(step, loop->body)
    is_empty &= !step->is_needed;
    line(writer, "%s = %s;", counter, formula(writer, loop->value));
    if (is_empty) {
        line(writer, "if (%s < (@end = %s)) %s = @end;",
             formula(writer, wide_sum(writer->kernel->arena, loop->target, 0)), end, counter);
        return;
    }
    if (loop->skips_to_last)
        line(writer, "if ((@i64)%s < (@end = %s)) %s = @end - 1;", counter, end, counter);
    line(writer, "for (; (@i64)%s < %s; %s += %d) {", counter, end, counter, (int)loop->stride);
    if (is_whole && loop == dense->split)
        line(writer, "if ((@u64)(%s + %ldL) %% %ldUL - @from >= @share) continue;",
             formula(writer, dense->owner), dense->owner_count << 34, dense->owner_count);
    write_steps(writer, loop->body, is_whole);
    line(writer, "}");
}

/* Its iterations from `from` to `to`. They share nothing, and so may run in SIMD lanes. */
static void write_strip(Writer *writer, const Step *loop)
{
    const char *counter = formula(writer, loop->target);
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
            line(writer, "%s = %s;", formula(writer, step->target), formula(writer, step->value));
        } else if (step->outcomes == TAKES_BODY || step->outcomes == TAKES_OTHER) {
            write_steps(writer, step->outcomes == TAKES_BODY ? step->body : step->other, is_whole);
        } else {
            line(writer, "if (%s) {", formula(writer, step->value));
            write_steps(writer, step->body, is_whole);
            line(writer, "} else {");
            write_steps(writer, step->other, is_whole);
            line(writer, "}");
        }
    }
}

static void write_replay(Writer *writer, const Dense *dense)
{
    open_dense(writer, "replay", "O2");
    line(writer, "@ptr @at_pivots = (@ptr)@bounds;");
    write_steps(writer, dense->model->first, false);
    save_locals(writer, false);
    line(writer, "}");
}

static void write_clusters(Writer *writer, const Dense *dense)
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
    line(writer, "@i64 @begin = %s, @length = %s - @begin;", formula(writer, range->begin),
         formula(writer, range->end));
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

static void write_product(Writer *writer, const Dense *dense)
{
    write_columns(writer, dense);
    write_factor(writer, "left", dense->left, INDEX_I, __splift_left_along_sum);
    write_factor(writer, "right", dense->right, INDEX_J, __splift_right_along_sum);
    if (has_start(dense))
        write_start(writer, dense);
    if (has_finish(dense))
        write_finish(writer, dense);
}

void write_dense(Writer *writer)
{
    const Dense *dense = writer->kernel->dense;
    bool is_product = dense->finish, by_columns = dense->options & __splift_by_columns,
         has_row = dense->options & __splift_eliminates || dense->is_in_place;
    write_shape(writer, dense);
    write_holds(writer, dense);
    write_reach(writer, dense);
    write_replay(writer, dense);
    if (has_row)
        write_reader(writer, "row", dense->cell, by_columns ? INDEX_J : INDEX_I,
                     by_columns ? INDEX_I : INDEX_J);
    if (is_product)
        write_product(writer, dense);
    if (dense->split)
        (dense->options & __splift_in_strips ? write_strips : write_clusters)(writer, dense);
    const struct {
        const char *name;
        bool exists;
    } functions[] = {{"shape", true},
                     {"holds", true},
                     {"reach", true},
                     {"replay", true},
                     {"row", has_row},
                     {"columns", is_product},
                     {"left", is_product},
                     {"right", is_product},
                     {"start", has_start(dense)},
                     {"finish", has_finish(dense)},
                     {"clusters", dense->split}};
    put(writer, "static const @dense @dense_%d = {%d, %ld, ", writer->site, dense->options,
        dense->least_trips);
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++)
        put_function(writer, functions[i].exists, functions[i].name, "");
    put(writer, "};\n");
}
