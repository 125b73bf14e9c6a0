/* The functions that the runtime calls for a dense nest. runtime/splift.h says what each is given. */
#include "rewriter/dense.h"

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
    if (!is_own)
        return expr;
    Arena *arena = dense->model->arena;
    return expr_new(
        arena, (Expr){.kind = EX_REAL, .type = expr->type, .text = arena_printf(arena, "@at_%s", var->name)});
}

const char *dense_text(const Writer *writer, Expr *expr)
{
    return text_of(writer, expr_map(writer->kernel->arena, expr, name_variable, writer->kernel->dense));
}

void declare_dense(Writer *writer)
{
    const char *real = type_name(writer->kernel->dense->real);
    line(writer, "@i64 @at_i = 0, @at_j = 0, @at_k = 0, @end, @hi = @j->@hi, *@bounds = @j->@sources;");
    line(writer, "@%s @at_sum, *@values = (@%s *)@j->@values;", real, real);
    declare_locals(writer, false);
}

void open_dense(Writer *writer, const char *name, const char *level)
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
         dense_text(writer, least_of(writer->kernel->arena, loop->bounds)),
         dense_text(writer, wide_sum(writer->kernel->arena, loop->value, 0)), (int)loop->stride);
    if (dense->needs_no_fusion)
        line(writer, "if (@fuses) return;");
    for (int place = 0; place < INDEX_COUNT; place++) {
        int index = dense->nesting[place];
        const char *begin = dense_text(writer, dense->range[index].begin),
                   *end = dense_text(writer, dense->range[index].end);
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
        line(writer, "if (%s != %s) return;", dense_text(writer, size),
             dense_text(writer, dense->sizes->pdata[0]));
    line(writer, "@j->@result = 1;");
    line(writer, "}");
}

static void write_columns(Writer *writer, const Dense *dense)
{
    open_dense(writer, "columns", "O1");
    line(writer, "for (@at_i = @t, @bounds = (@i64 *)@j->@values; @at_i < @hi; @at_i++) {");
    line(writer, "*@bounds++ = %s;", dense_text(writer, dense->range[INDEX_J].begin));
    line(writer, "*@bounds++ = %s;", dense_text(writer, dense->range[INDEX_J].end));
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
        /* The runtime has left out rows that have no columns, but their tests may still have another arm. */
        line(writer, "if (@from_i != %s || @to_i != %s) return;",
             dense_text(writer, dense->range[INDEX_I].begin), dense_text(writer, dense->range[INDEX_I].end));
        open_index_loop(writer, INDEX_I);
        open_index_loop(writer, INDEX_K);
    }
    FOR_ITEMS (Expr, condition, dense->conditions)
        line(writer, "if (!%s) return;", dense_text(writer, condition));
    close_to(writer, 1);
    FOR_ITEMS (Expr, threshold, dense->thresholds)
        line(writer,
             "if (!(%s <= *(@f64 *)@j->@values) && !__builtin_isnan(*(@f64 *)@j->@values)) *(@f64 "
             "*)@j->@values = %s;",
             dense_text(writer, threshold), dense_text(writer, threshold));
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
    const char *letter = letters[MAX(along, 0)], *address = dense_text(writer, place->arg[0]);
    line(writer, "{");
    declare_ranges(writer);
    for (int index = INDEX_I; footprint->box && index <= INDEX_J; index++)
        line(writer, "@from_%s = %s; @to_%s = %s;", letters[index],
             dense_text(writer, footprint->box[index].begin), letters[index],
             dense_text(writer, footprint->box[index].end));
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
        line(writer, "@j->@values = %s;", dense_text(writer, value->arg[0]));
    } else {
        open_line_loop(writer, along);
        line(writer, "@values[@at_%s - @t] = %s;", letters[along], dense_text(writer, value));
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
    line(writer, "@values[@at_j - @t] = %s;", dense_text(writer, dense->start));
    close_to(writer, 0);
}

static void write_finish(Writer *writer, const Dense *dense)
{
    open_dense(writer, "finish", "O3");
    line(writer, "@at_i = @j->@work;");
    if (dense->diagonal)
        line(writer, "if (@t == %s) %s = %s;", dense_text(writer, dense->range[INDEX_J].begin),
             dense_text(writer, dense->diagonal), dense_text(writer, dense->diagonal_value));
    open_line_loop(writer, INDEX_J);
    line(writer, "@%s @value;", type_name(dense->cell->type));
    line(writer, "@at_sum = @values[@at_j - @t];");
    line(writer, "@value = %s;", dense_text(writer, dense->finish));
    line(writer, "%s = @value;", dense_text(writer, dense->cell));
    if (dense->mirror)
        line(writer, "%s = @value;", dense_text(writer, dense->mirror));
    close_to(writer, 0);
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
        write_clusters(writer, dense);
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
