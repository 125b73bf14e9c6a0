/* GEMV, GEMM and SYRK: the user's start values, the tiled product, and the user's finish. */
#include "runtime/backend.h"
#include "runtime/dense/dense.h"

#include <string.h>

/* In multiplications. A vector's product gains less, as it reads each element once. */
enum { LEAST_WORK = 4000, LEAST_SIDE = 4, LEAST_LINE = 16, WORK_PER_OPERATION = 24, LEAST_MIRRORED = 64 };

typedef struct {
    __splift_function *function;
    long first_line, first;
} Reader;

static struct {
    Call *call;
    const Dense *dense;
    const DenseKernels *kernels;
    Shape shape;
    Buffer column_buffer, row_buffer;
    Range *columns; /* of each row, from the first of all */
    Reader left, right;
    Multiplication whole;
    Range shares[MAX_PARTS];
    long work, size;
    bool is_rectangle, splits_rows;
} gemm;

static const void *read_line(const void *context, long line, long lo, long hi, void *buffer)
{
    const Reader *reader = context;
    Job job;
    job.AT(work) = reader->first_line + line;
    job.AT(lo) = reader->first + lo;
    job.AT(hi) = reader->first + hi;
    job.AT(values) = buffer;
    reader->function(gemm.call->slots, &job);
    return job.AT(values);
}

static Factor factor_of(Reader *reader, __splift_function *function, Range own, int along_sum)
{
    bool runs_along_sum = has_option(gemm.call, along_sum);
    long k = gemm.shape.k.begin;
    *reader = (Reader){function, runs_along_sum ? own.begin : k, runs_along_sum ? k : own.begin};
    return (Factor){read_line, reader, runs_along_sum};
}

/* Leaves out empty rows at the ends. The others must join up, as every column between them is read. */
static bool survey_rows(void)
{
    Shape *shape = &gemm.shape;
    long rows = length_of(shape->i);
    for (; rows && length_of(gemm.columns[0]) <= 0; rows--, shape->i.begin++)
        gemm.columns++;
    for (; rows && length_of(gemm.columns[rows - 1]) <= 0; rows--)
        shape->i.end--;
    bool is_lower = true, is_upper = true, has_diagonal = false;
    gemm.is_rectangle = true;
    gemm.work = 0;
    shape->j = (Range){0};
    for (long r = 0, i = shape->i.begin; r < rows; r++, i++) {
        Range own = gemm.columns[r];
        if (own.begin < 0 || own.end <= own.begin || own.end > INT32_MAX ||
            (r && (own.begin > shape->j.end || own.end < shape->j.begin)))
            return false;
        gemm.is_rectangle &= !r || (own.begin == shape->j.begin && own.end == shape->j.end);
        is_lower &= own.end <= i + 1;
        is_upper &= own.begin >= i;
        has_diagonal |= own.begin <= i && i < own.end;
        range_widen(&shape->j, own);
        gemm.work += length_of(own);
    }
    bool is_square = shape->i.begin <= shape->j.end && shape->j.begin <= shape->i.end;
    return rows && !(has_option(gemm.call, AT(sets_diagonal)) && has_diagonal) &&
           (!has_option(gemm.call, AT(mirrors) | AT(sets_diagonal)) || (is_square && (is_lower || is_upper)));
}

/* A few long vectors, as in a Krylov basis, are worth it as long as each line that is read is long. */
static bool is_worthwhile(void)
{
    long rows = length_of(gemm.shape.i), columns = length_of(gemm.shape.j), terms = length_of(gemm.shape.k);
    bool has_long_lines = has_option(gemm.call, AT(right_along_sum)) ? terms >= LEAST_LINE && columns > 1
                                                                     : columns >= LEAST_LINE;
    return settings.policy != POLICY_AUTO ||
           (gemm.work >= LEAST_WORK &&
            (rows == 1 ? has_long_lines : MIN(rows, MIN(columns, terms)) >= LEAST_SIDE));
}

const char *gemm_test(Call *call, Shape shape)
{
    long rows = length_of(shape.i);
    gemm.call = call;
    gemm.dense = call->code->AT(dense);
    gemm.size = call->code->AT(real_size);
    gemm.shape = shape;
    if (!(gemm.columns = buffer_reserve(&gemm.column_buffer, (size_t)rows * sizeof(Range))))
        return "memory ran out";
    gemm.dense->AT(columns)(
        call->slots, &(Job){.AT(lo) = shape.i.begin, .AT(hi) = shape.i.end, .AT(values) = gemm.columns});
    if (!survey_rows() || __builtin_mul_overflow(gemm.work, length_of(shape.k), &gemm.work) ||
        !is_worthwhile() || (has_option(call, AT(sets_diagonal)) && length_of(gemm.shape.i) < rows))
        return NEST_TOO_SMALL;
    Job job = {.AT(sources) = &gemm.shape.i.begin};
    gemm.dense->AT(holds)(call->slots, &job);
    if (!job.AT(result))
        return "the loop's own test skips some terms";
    if (!nest_is_disjoint(call, gemm.shape, gemm.columns))
        return NEST_OVERLAPS;
    for (long r = 0; r < length_of(gemm.shape.i); r++)
        gemm.columns[r] =
            (Range){gemm.columns[r].begin - gemm.shape.j.begin, gemm.columns[r].end - gemm.shape.j.begin};
    return NULL;
}

/* The sums lie in the user's rows where they can. */
static char **place_sums(void)
{
    long height = length_of(gemm.shape.i), stride = ((length_of(gemm.shape.j) * gemm.size + 63) & -64L) | 64;
    char **rows = buffer_reserve(&gemm.row_buffer, (size_t)height * sizeof *rows);
    char *scratch = gemm.dense->AT(row) ? NULL : scratch_reserve((size_t)(height * stride));
    if (!rows || !(gemm.dense->AT(row) || scratch))
        return NULL;
    const Reader reader = {gemm.dense->AT(row), gemm.shape.i.begin, gemm.shape.j.begin};
    for (long r = 0; r < height; r++) {
        Range own = gemm.columns[r];
        rows[r] = scratch ? scratch + r * stride
                          : (char *)read_line(&reader, r, own.begin, own.end, NULL) - own.begin * gemm.size;
    }
    return rows;
}

static Multiplication part_of(int part)
{
    Multiplication product = gemm.whole;
    *(gemm.splits_rows ? &product.i : &product.j) = gemm.shares[part];
    return product;
}

static void visit_sums(__splift_function *function, const Multiplication *product)
{
    const Reader reader = {function, gemm.shape.i.begin, gemm.shape.j.begin};
    for (long r = product->i.begin; function && r < product->i.end; r++) {
        long lo = MAX(product->j.begin, gemm.columns[r].begin), hi = MIN(product->j.end, gemm.columns[r].end);
        if (lo < hi)
            read_line(&reader, r, lo, hi, product->rows[r] + lo * gemm.size);
    }
}

enum { STARTS = 1, MULTIPLIES = 2, FINISHES = 4, MIRRORS = 8 };

static void mirror_sums(const Multiplication *product)
{
    enum { BAND = 16 };
    char *const *rows = product->rows;
    for (long i = product->i.begin; i < product->i.end; i += BAND) {
        long end = MIN(i + BAND, product->i.end);
        gemm.kernels->transpose(rows, i, rows + i, 0, end - i, i);
        for (long r = i + 1; r < end; r++)
            gemm.kernels->transpose(rows + i, r, rows + r, i, 1, r - i);
    }
}

static void run_part(void *context, int part)
{
    int phases = *(const int *)context;
    Multiplication product = part_of(part);
    if (length_of(product.i) <= 0 || length_of(product.j) <= 0)
        return;
    if (phases & STARTS)
        visit_sums(gemm.dense->AT(start), &product);
    if (phases & MULTIPLIES)
        (length_of(gemm.whole.i) == 1 && product.left.runs_along_sum
             ? gemm.kernels->multiply_vector
             : gemm.kernels->multiply)(&product, workspace_of(part));
    if (phases & MIRRORS)
        mirror_sums(&product);
    if (phases & FINISHES)
        visit_sums(gemm.dense->AT(finish), &product);
}

static long sums_before(long bound)
{
    long count = 0, rows = gemm.splits_rows ? bound : gemm.whole.i.end;
    for (long r = 0; r < rows; r++)
        count +=
            MAX(0, MIN(gemm.splits_rows ? INT32_MAX : bound, gemm.columns[r].end) - gemm.columns[r].begin);
    return count;
}

/* Threads that share out the columns pack nothing twice. */
static void divide(int parts, bool splits_rows)
{
    enum { UNIT = 8 };
    gemm.splits_rows = splits_rows;
    long length = splits_rows ? gemm.whole.i.end : gemm.whole.j.end, total = sums_before(length), at = 0;
    for (int part = 0; part < parts; part++) {
        long lo = at / UNIT;
        for (long hi = (length + UNIT - 1) / UNIT; lo < hi && part + 1 < parts;)
            if (sums_before(MIN(length, (lo + hi) / 2 * UNIT + UNIT / 2)) < total / parts * (part + 1))
                lo = (lo + hi) / 2 + 1;
            else
                hi = (lo + hi) / 2;
        gemm.shares[part] = (Range){at, part + 1 < parts ? MIN(length, lo * UNIT) : length};
        at = gemm.shares[part].end;
    }
}

static void run_on_team(int parts, int phases)
{
    bool is_narrow = gemm.whole.j.end < MIN(gemm.whole.i.end, 2 * gemm.kernels->tile_width * parts);
    divide(parts, is_narrow || phases & MIRRORS);
    team_run(parts, run_part, &phases);
}

static void multiply_at_home(void *parts)
{
    run_on_team(*(const int *)parts, MULTIPLIES);
}

static void run_phases(int parts, int phases)
{
    if (!backend || !(phases & MULTIPLIES) || length_of(gemm.whole.i) == 1) {
        run_on_team(parts, phases);
        return;
    }
    run_on_team(parts, phases & STARTS);
    backend->multiply(gemm.call, &gemm.whole, multiply_at_home, &parts);
    run_on_team(parts, phases & FINISHES);
}

static bool sums_are_symmetric(void)
{
    enum { BAND = 16 };
    char *const *rows = gemm.whole.rows, *band[BAND];
    long order = gemm.whole.i.end, most = DENSE_WORKSPACE / BAND / gemm.size;
    for (long r = 0; r < BAND; r++)
        band[r] = (char *)workspace_of(0) + r * MIN(most, order) * gemm.size;
    for (long i = 0; i < order && order <= most; i += BAND) {
        long end = MIN(i + BAND, order);
        gemm.kernels->transpose(band, 0, rows, i, end, end - i);
        for (long r = i; r < end; r++)
            if (memcmp(band[r - i], rows[r], (size_t)(end * gemm.size)) != 0)
                return false;
    }
    return order <= most;
}

/* Where both triangles start alike and take the same terms, one is computed. */
static void run_symmetric(int parts)
{
    long order = gemm.whole.i.end;
    run_phases(parts, STARTS);
    if (!sums_are_symmetric()) {
        run_phases(parts, MULTIPLIES | FINISHES);
        return;
    }
    for (long r = 0; r < order; r++)
        gemm.columns[r].end = r + 1;
    gemm.whole.columns = gemm.columns;
    run_phases(parts, MULTIPLIES);
    run_phases(parts, MIRRORS);
    for (long r = 0; r < order; r++)
        gemm.columns[r].end = order;
    run_phases(parts, FINISHES);
}

bool gemm_run(Call *call)
{
    Shape shape = gemm.shape;
    int parts =
        length_of(shape.i) == 1 ? parts_for(gemm.work / 3) : threads_for(gemm.work / WORK_PER_OPERATION);
    gemm.kernels = dense_kernels_for((int)gemm.size);
    gemm.whole = (Multiplication){factor_of(&gemm.left, gemm.dense->AT(left), shape.i, AT(left_along_sum)),
                                  factor_of(&gemm.right, gemm.dense->AT(right), shape.j, AT(right_along_sum)),
                                  place_sums(),
                                  gemm.is_rectangle ? NULL : gemm.columns,
                                  {0, length_of(shape.i)},
                                  {0, length_of(shape.j)},
                                  {0, length_of(shape.k)},
                                  has_option(call, AT(subtracts)),
                                  may_fuse(call)};
    if (!gemm.whole.rows || !workspaces_reserve(parts))
        return false;
    if (has_option(call, AT(symmetric)) && gemm.is_rectangle && shape.i.begin == shape.j.begin &&
        shape.i.end == shape.j.end && MIN(length_of(shape.i), length_of(shape.k)) >= LEAST_MIRRORED)
        run_symmetric(parts);
    else
        run_phases(parts, STARTS | MULTIPLIES | FINISHES);
    nest_replay(call, NULL);
    return true;
}
