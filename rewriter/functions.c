/* The functions that the runtime calls for one loop. runtime/splift.h says what each is given. */
#include "rewriter/text.h"
#include "speculate/sweep.h"

#include <string.h>

/* For functions that run once a call, once a matrix, or only without AVX2. The passes that are left out cost
   time in gcc, and gain them nothing. */
#define THRIFTY                                                                                              \
    "O1,no-thread-jumps,no-tree-pta,no-ipa-modref,no-ipa-pure-const,no-dse,no-tree-dse,"                     \
    "no-tree-reassoc,no-shrink-wrap,no-cprop-registers"

const char *variant_name(Variant variant)
{
    static const char *const names[] = {"serial", "range", "filtered", "survey",
                                        "trace",  "list",  "start",    "finish"};
    return names[variant];
}

bool has_function(const Kernel *kernel, Variant variant)
{
    if (kernel->dense)
        return false;
    switch (variant) {
    case BODY_FILTERED: return kernel->order == __splift_owned;
    case BODY_SURVEY: return kernel->is_surveyed;
    case BODY_TRACE: return kernel->is_traced;
    case BODY_LIST: return kernel->product;
    case BODY_START:
        return kernel->product && !kernel->sweep &&
               (kernel->core_first || g_hash_table_size(kernel->start.statements));
    case BODY_FINISH: return kernel->product == __splift_gathers && (!kernel->sweep || kernel->sum_count);
    default: return true;
    }
}

/* Only where the tests have ruled out every dependence between iterations. */
bool is_vectorised(const Kernel *kernel, Variant variant)
{
    if (has_locals(kernel))
        return false;
    if (variant == BODY_START || variant == BODY_FINISH)
        return kernel->order != __splift_ordered;
    FOR_ITEMS (const Access, access, kernel->accesses)
        if (!(access->flags & __splift_affine))
            return false;
    return variant == BODY_RANGE && kernel->order == __splift_independent &&
           !(kernel->traits & __splift_nested);
}

bool has_wide_version(const Kernel *kernel, Variant variant)
{
    return is_vectorised(kernel, variant) ||
           (variant == BODY_RANGE &&
            (store_to_unroll(kernel) || is_screened(kernel) || streams_in_inner_loop(kernel)));
}

void open_function(Writer *writer, const char *name, const char *level, const char *target)
{
    line(writer, "static void __attribute__((__optimize__(\"%s,%s\")%s))", level,
         "fp-contract=off,align-loops=32,no-unroll-loops,no-var-tracking,no-var-tracking-assignments",
         target);
    line(writer, "@%s_%d(@slot *@s, @job *@j) {", name, writer->site);
    line(writer, "@i64 @t = @j->@lo;");
}

const char *scalar_type(const Scalar *scalar)
{
    return type_name(scalar->role == SCALAR_ADDRESS ? TYPE_PTR : scalar->var->type);
}

const char *term_type(const Scalar *sum)
{
    return type_is_floating(sum->var->type) ? scalar_type(sum) : "u64";
}

static const char *local(const Writer *writer, const Scalar *scalar)
{
    return arena_printf(writer->kernel->arena, "@v%d", scalar->number);
}

static bool is_handed_on(const Scalar *scalar)
{
    return scalar->role == SCALAR_RUNNING || scalar->role == SCALAR_SEARCHED;
}

/* Levels have no state: what runs from one iteration to the next is then on the tape. */
static bool has_state(const Kernel *kernel, Variant variant)
{
    return variant != BODY_START && variant != BODY_FINISH &&
           (variant != BODY_RANGE || kernel->order != __splift_ordered);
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
            line(writer, "%s", slot_write(writer, "@s", scalar, local(writer, scalar)));
}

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

static void write_serial(Writer *writer)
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
                 slot_write(writer, "@s", scalar, local(writer, scalar)));
}

/* The count stands if the user's test agrees with it at both ends, and the counter has not wrapped between.
 */
static void write_enter(Writer *writer)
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

/* An induction variable's value at the head of iteration `@t`. */
static const char *induction_text(const Writer *writer, const Scalar *scalar)
{
    return arena_printf(writer->kernel->arena, "((@%s)((@u64)%s + (@u64)@t * (@u64)%s))", scalar_type(scalar),
                        slot_read(writer, "@s", scalar), text_in(writer, IN_SLOTS, scalar->step));
}

static void write_leave(Writer *writer)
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

static void write_addresses(Writer *writer)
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

bool adds_terms(Variant variant)
{
    return variant == BODY_RANGE || variant == BODY_FILTERED || variant == BODY_FINISH;
}

static bool takes_rows(const Kernel *kernel, Variant variant)
{
    return kernel->order == __splift_ordered && variant != BODY_SURVEY && variant != BODY_TRACE &&
           !is_tally(kernel, variant);
}

/* The sum of a product in gather form, where it lives at an affine address. */
static const Access *sum_in_memory(const Kernel *kernel, Variant variant)
{
    if (is_tally(kernel, variant))
        return kernel->sweep->target;
    if (kernel->product != __splift_gathers || (variant != BODY_START && variant != BODY_FINISH))
        return NULL;
    const Access *target = facts_of(kernel, kernel->accumulation)->entry->target;
    return target && target->flags & __splift_affine ? target : NULL;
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

/* A part takes winners that the whole loop passes over. What the comparison does not need is therefore read
   only when the parts' winners meet, which is in the slots themselves. */
static void write_search(Writer *writer)
{
    const Kernel *kernel = writer->kernel;
    if (kernel->key)
        line(writer, "@flag |= %s != %s;", text_of(writer, kernel->key), text_of(writer, kernel->key));
    line(writer, "if (%s) {", text_of(writer, kernel->beats));
    line(writer, "@j->@result = @t;");
    FOR_ITEMS (const Scalar, scalar, kernel->scalars)
        if (scalar->found)
            line(writer, "%s@v%d = %s;",
                 expr_uses(kernel->beats, scalar->var) ? "" : "if (@j->@state == @s) ", scalar->number,
                 text_of(writer, scalar->found));
    line(writer, "}");
}

/* Counters step in their own types, which lets the compiler see that addresses are consecutive. */
void write_counters(Writer *writer, Variant variant)
{
    const Kernel *kernel = writer->kernel;
    bool by_rows = takes_rows(kernel, variant);
    line(writer, !by_rows                              ? "@t = @n;"
                 : kernel->product == __splift_gathers ? "@t = @rows[@n];"
                                                       : "@t = @rows ? @rows[@n] : @n;");
    FOR_ITEMS (const Scalar, scalar, kernel->scalars) {
        int n = scalar->number;
        if (scalar->role == SCALAR_INDUCTION && by_rows)
            line(writer, "@v%d = (@%s)(@head%d + @t * @step%d);", n, scalar_type(scalar), n, n);
        else if (scalar->role == SCALAR_INDUCTION)
            line(writer, "@v%d = @head%d; @head%d += (@%s)@step%d;", n, n, n,
                 scalar->var->type == TYPE_PTR ? "i64" : scalar_type(scalar), n);
    }
}

void write_iteration(Writer *writer, Variant variant)
{
    const Kernel *kernel = writer->kernel;
    bool counts = variant == BODY_TRACE || variant == BODY_LIST;
    write_counters(writer, variant);
    begin_iteration_aside(writer, variant);
    if (sum_in_memory(kernel, variant))
        line(writer, "@sum = @sum0 + @t * @stride;");
    if (variant == BODY_SURVEY || counts)
        line(writer, counts ? "@work = @entries;" : "@work++;");
    if (variant == BODY_RANGE && kernel->order == __splift_search)
        write_search(writer);
    else
        write_body(writer, variant);
    end_iteration_aside(writer, variant);
    if (counts)
        line(writer, "@lengths[@n - @lo] = (@i32)(@entries - @work);");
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
            line(writer, "%s", slot_write(writer, "@j->@state", scalar, local(writer, scalar)));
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
