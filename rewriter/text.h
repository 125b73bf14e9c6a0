/* Shared by the files that write C. */
#pragma once

#include "speculate/kernel.h"

/* Where a variable's value is to be found. */
typedef enum {
    IN_USER_CODE, /* under its own name, at the loop */
    IN_SLOTS,     /* as the first iteration finds it, for closed forms */
    IN_LOCALS,
    IN_MEMORY, /* the same, but those that pointers may reach are read and written in their places */
} Naming;

/* Generated text spells the reserved prefix as `@`, which text_finish replaces. */
typedef struct {
    GString *out;
    Kernel *kernel;
    int site, depth;
    Naming naming;
    const Stmt *in_copy; /* the statement being written, if it finds its workspace or its swept element
                            `@shift` bytes away */
    bool is_counted;     /* the iteration is known to pass the loop's test */
    bool is_held;        /* vectors may be away from the host when the loop begins */
    bool fetches;        /* so each load must first bring its bytes there */
} Writer;

void put(Writer *writer, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A line, indented by the braces so far. */
void line(Writer *writer, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* These last as long as the kernel's arena. */
const char *text_of(const Writer *writer, const Expr *expr);
const char *text_in(const Writer *writer, Naming naming, const Expr *expr);
const char *slot_read(const Writer *writer, const char *slots, const Scalar *scalar);
const char *slot_write(const Writer *writer, const char *slots, const Scalar *scalar, const char *value);
const char *string_literal(Arena *arena, const char *text);
char *text_finish(Arena *arena, const GString *text);

typedef enum {
    BODY_SERIAL,
    BODY_RANGE,
    BODY_FILTERED,
    BODY_SURVEY,
    BODY_TRACE,
    BODY_LIST,
    BODY_START,
    BODY_FINISH,
    BODY_CHECKS /* of the first iteration, in `enter` */
} Variant;

void write_body(Writer *writer, Variant variant); /* body.c: one iteration */
void write_statements(Writer *writer, Variant variant, const Stmt *first, const Stmt *end);
void write_first_clause(Writer *writer);
void write_functions(Writer *writer);                /* functions.c */
void write_tables(Writer *writer, const Plan *plan); /* tables.c */

void write_formula(Writer *writer); /* steps.c */

/* aside.c */
void write_from_chain(Writer *writer, const Expr *target, int links);
bool works_in_copy(const Kernel *kernel, Variant variant);
void open_aside(Writer *writer, Variant variant);
void close_aside(Writer *writer, Variant variant);
void begin_iteration_aside(Writer *writer, Variant variant);
void end_iteration_aside(Writer *writer, Variant variant);
void survey_workspace(Writer *writer, const Use *use);
bool write_taped(Writer *writer, Variant variant,
                 const Stmt *stmt); /* whether it was one that concerns the tape */

/* extremes.c */
void begin_extremes(Writer *writer);
void end_extremes(Writer *writer, int term_count);
void write_new_extreme(Writer *writer, Variant variant, const Scalar *extreme);
void decline_odd_starts(Writer *writer);

/* batches.c */
void write_sifted(Writer *writer, Variant variant);
const Stmt *
store_to_unroll(const Kernel *kernel); /* the one store of a long expression with gathers, or null */
bool streams_in_inner_loop(const Kernel *kernel); /* so that the compiler can vectorise that */
void write_unrolled(Writer *writer, const Stmt *store);
bool is_screened(const Kernel *kernel); /* a search through consecutive elements */
void write_screened(Writer *writer);

void write_dense(Writer *writer); /* dense.c */

/* functions.c */
bool has_wide_version(const Kernel *kernel, Variant variant);

/* glue.c */
void write_serial(Writer *writer);
void write_enter(Writer *writer);
void write_leave(Writer *writer);
void write_addresses(Writer *writer);

/* iteration.c */
void write_iteration(Writer *writer, Variant variant);
void write_counters(Writer *writer, Variant variant); /* at the head of iteration `@n` */
const Access *sum_in_memory(const Kernel *kernel, Variant variant);

/* For functions that run once a call, once a matrix, or only without AVX2. The passes that are left out cost
   time in gcc, and gain them nothing. */
#define THRIFTY                                                                                              \
    "O1,no-thread-jumps,no-tree-pta,no-ipa-modref,no-ipa-pure-const,no-dse,no-tree-dse,"                     \
    "no-tree-reassoc,no-shrink-wrap,no-cprop-registers"

/* frame.c */
void open_function(Writer *writer, const char *name, const char *level, const char *target);
void put_function(Writer *writer, bool exists, const char *name, const char *suffix);
const char *scalar_type(const Scalar *scalar);
const char *term_type(const Scalar *sum);
const char *local_name(const Writer *writer, const Scalar *scalar);
const char *induction_text(const Writer *writer, const Scalar *scalar);
bool is_handed_on(const Scalar *scalar);
void declare_locals(Writer *writer, bool from_state);
void save_locals(Writer *writer, bool in_memory_too);

/* variants.c */
const char *variant_name(Variant variant);
bool has_function(const Kernel *kernel, Variant variant);
bool is_inspector(Variant variant);
bool is_vectorised(const Kernel *kernel, Variant variant);
bool adds_terms(Variant variant);
bool takes_rows(const Kernel *kernel, Variant variant);
bool has_terms_by_iteration(const Kernel *kernel, Variant variant);
bool is_tally(const Kernel *kernel, Variant variant); /* it gives a sweep's terms, after the sweep */
