/* What rewritten code needs of the runtime. Programs do not call any of it by hand.

   This is C89, includes nothing, and uses only names that start with __splift_, since the program may own any
   other. Rewritten sources hold code and tables in this format, so it may gain names, but no struct may
   change. */
#ifndef __splift_h
#define __splift_h

enum {
    __splift_format = 1,
#if defined __x86_64__ && defined __LP64__ && defined __SSE2_MATH__
    __splift_usable = 1,
#else
    __splift_usable = 0,
#endif
#ifdef _OPENMP
    __splift_has_openmp = 1,
#else
    __splift_has_openmp = 0,
#endif
#if defined __FMA__ || defined __FMA4__ || defined __AVX512F__
    __splift_fuses = 1
#else
    __splift_fuses = 0
#endif
};

typedef signed char __splift_i8;
typedef unsigned char __splift_u8;
typedef short __splift_i16;
typedef unsigned short __splift_u16;
typedef int __splift_i32;
typedef unsigned __splift_u32;
typedef long __splift_i64;
typedef unsigned long __splift_u64;
typedef float __splift_f32;
typedef double __splift_f64;
typedef long double __splift_f80;
typedef char *__splift_ptr;
__extension__ typedef _Bool __splift_bool;
__extension__ typedef float _Complex __splift_c32;
__extension__ typedef double _Complex __splift_c64;

typedef __splift_bool __attribute__((__may_alias__)) __splift_any_bool;
typedef __splift_i8 __attribute__((__may_alias__)) __splift_any_i8;
typedef __splift_u8 __attribute__((__may_alias__)) __splift_any_u8;
typedef __splift_i16 __attribute__((__may_alias__)) __splift_any_i16;
typedef __splift_u16 __attribute__((__may_alias__)) __splift_any_u16;
typedef __splift_i32 __attribute__((__may_alias__)) __splift_any_i32;
typedef __splift_u32 __attribute__((__may_alias__)) __splift_any_u32;
typedef __splift_i64 __attribute__((__may_alias__)) __splift_any_i64;
typedef __splift_u64 __attribute__((__may_alias__)) __splift_any_u64;
typedef __splift_f32 __attribute__((__may_alias__)) __splift_any_f32;
typedef __splift_f64 __attribute__((__may_alias__)) __splift_any_f64;
typedef __splift_f80 __attribute__((__may_alias__)) __splift_any_f80;
typedef __splift_c32 __attribute__((__may_alias__)) __splift_any_c32;
typedef __splift_c64 __attribute__((__may_alias__)) __splift_any_c64;
typedef __splift_ptr __attribute__((__may_alias__)) __splift_any_ptr;

/* One variable of the loop. Integers and pointers all travel as i64. */
typedef union {
    __splift_i64 __splift_as_i64;
    __splift_f32 __splift_as_f32;
    __splift_f64 __splift_as_f64;
    __splift_f80 __splift_as_f80;
    __splift_c32 __splift_as_c32;
    __splift_c64 __splift_as_c64;
} __splift_slot;

typedef struct {
    long __splift_first, __splift_last;
} __splift_extent;

enum { __splift_max_slots = 64, __splift_max_accesses = 64, __splift_max_sums = 8, __splift_max_groups = 8 };

/* What the runtime asks of a generated function. Each uses the members that concern it. */
typedef struct __splift_job {
    long __splift_lo, __splift_hi;           /* iterations, counted from zero */
    const int *__splift_rows;                /* if set, the iterations are rows[lo] to rows[hi - 1] */
    __splift_slot *__splift_state;           /* by slot: what one iteration hands to the next */
    void *__splift_values;                   /* each row's sum or operand; or each entry's value */
    int *__splift_lengths;                   /* each iteration's number of entries or events */
    long *__splift_sources;                  /* each entry's operand; or each event; or each affine address */
    long *__splift_targets;                  /* each entry's output; or when each variable was last set */
    __splift_extent *__splift_spans;         /* of each access; or the part of each group that is owned */
    void *__splift_terms[__splift_max_sums]; /* where each sum's next term goes */
    long __splift_work, __splift_entries, __splift_events;
    long __splift_result;
    int __splift_flag;
    void (*__splift_spill)(struct __splift_job *, int, long);
} __splift_job;

typedef void __splift_function(__splift_slot *, __splift_job *);

/* Of an access. */
enum {
    __splift_writes = 1,
    __splift_affine = 2,   /* `probe` gives its address */
    __splift_surveyed = 4, /* `survey` gives its extent */
    __splift_roams = 8,    /* it has no one base, so that its extents are absolute, and many */
    __splift_cell = 16,    /* its address never changes */
    __splift_certain = 32, /* the first iteration makes it */
    __splift_pattern = 64, /* it decides addresses or control; also of a slot */
    __splift_matrix = 128, /* it gives the matrix's values; also of a slot */
    __splift_strict = 256, /* no write may touch it, even in the same iteration */
    __splift_indexes =
        512, /* it is the index vector of a plain scatter, whose only other surveyed access is next */
    __splift_operand = 1024, /* of a product */
    __splift_target = 2048,  /* of a product */
    /* These bits number an array of records. Its accesses meet only within a group, or if both are affine. */
    __splift_first_family = 4096,
    __splift_family = 15 * 4096
};

typedef struct {
    unsigned short __splift_flags;
    unsigned char __splift_size;
    signed char __splift_group; /* the written array that a schedule must keep in order, or -1 */
} __splift_access;

/* Of a slot. */
enum { __splift_running = 1, __splift_returned = 2, __splift_sum = 4, __splift_real = 8 };

/* Of a sum whose terms compete instead. The first of equals wins. */
enum { __splift_maximum = 16, __splift_minimum = 32 };

/* Traits of a loop in which the last of equals wins instead, and in which a NaN beats all and loses to all.
 */
enum { __splift_takes_equals = 1 << 27, __splift_takes_nans = 1 << 26 };

typedef struct {
    unsigned char __splift_flags, __splift_size;
} __splift_variable;

/* How iterations relate. */
enum { __splift_independent, __splift_owned, __splift_ordered, __splift_search };

/* What kind of product the loop is, if any. */
enum { __splift_no_product, __splift_gathers, __splift_scatters };

/* Of a loop. */
enum {
    __splift_nested = 1,
    __splift_has_tail = 2,     /* `serial` must finish it */
    __splift_repeats_last = 4, /* and run the last iteration, for the variables that it leaves */
    __splift_may_race = 8,
    __splift_unfused = 16, /* the user's own loop must not run, as the compiler may have fused it */
    __splift_reassociates = 32,
    __splift_surveys_in_order = 64,
    __splift_uses_scratch = 128,  /* `start` computes the operands of a scatter */
    __splift_needs_lengths = 256, /* `start` and `finish` must not touch an empty row's sum */
    __splift_writes_memory = 512,
    __splift_starts_at_zero = 1024,   /* `start` only sets each sum to zero */
    __splift_starts_at_target = 2048, /* `start` only fetches it from the target */
    __splift_ends_at_target = 4096 /* `finish` only stores it there */,
    __splift_tail_stores = 1 << 16,   /* beyond what the tests and the survey have seen */
    __splift_beside_openmp = 1 << 17, /* of the program's own */
    __splift_divides = 1 << 18,       /* a gather whose terms are operand / value */
    __splift_has_constant =
        1 << 19, /* for each row: `list` puts it in `terms[0]`, and `finish` finds it in `sources` */
    __splift_sweeps = 1 << 20,       /* its code begins a __splift_sweeping_code */
    __splift_skips_no_row = 1 << 21, /* a scatter's `start` has no guard */
    __splift_has_mirror =
        1 << 22 /* a gather that also scatters; `list` gives those entries if `work` is set */
};

/* Of a dense nest. */
enum {
    __splift_subtracts = 1,
    __splift_left_along_sum = 2, /* `left` gives lines along k, and not along i */
    __splift_right_along_sum = 4,
    __splift_symmetric = 8, /* the factors are each other's transposes */
    __splift_mirrors = 16,  /* `finish` also stores to (j, i) */
    __splift_sets_diagonal = 32,
    __splift_eliminates = 64,
    __splift_by_columns = 128, /* `row` gives columns */
    __splift_exchanges = 256,
    __splift_exchanges_tails = 512, /* only from the pivot's column on */
    __splift_prefers_last = 1024,   /* of equal pivots */
    __splift_uses_reciprocal = 2048,
    __splift_negates = 4096,     /* it stores the multipliers negated */
    __splift_skips_zeros = 8192, /* so that the kernel serves only where there are none */
    __splift_in_clusters = 1 << 15,
    __splift_in_strips = 1 << 16, /* each share is a piece of the innermost loop */
    __splift_may_leave = 16384    /* the user's loop has other exits, which `serial` lacks */
};

/* Lines of memory. Those of different classes must not meet, nor any two of the result. */
enum { __splift_result_line, __splift_table_line, __splift_side_line, __splift_input_line };

/* `sources` holds where i, j and k begin and end. A line is number `work`, from `lo` to `hi`, in `values`. */
typedef struct {
    int __splift_options;
    long __splift_least;
    __splift_function
        *__splift_shape; /* fills `sources`, `work` with the trips, and `result` unless it is empty */
    __splift_function *__splift_holds; /* sets `result` if no term is skipped; gives the pivots' threshold */
    __splift_function
        *__splift_reach; /* spills each line's class and size; `targets` has three addresses and a count */
    __splift_function *__splift_replay;  /* does all but the arithmetic; `sources` has the pivots */
    __splift_function *__splift_row;     /* points `values` to a line of the result, if sums may lie there */
    __splift_function *__splift_columns; /* where j begins and ends in the rows from `lo` to `hi` */
    __splift_function *__splift_left, *__splift_right; /* fill `values`, or point it to the line */
    __splift_function *__splift_start, *__splift_finish;
    __splift_function *__splift_clusters; /* runs share `lo` of `hi`; `flag` allows AVX2 */
} __splift_dense;

/* A sweep starts each row's sum from its first link's operand, adds the entries, applies the other links and
   stores the result. An operand is the row's element of an access, times one of the row's constants, which
   `list` puts in `terms[0]`. Either may be -1 for none; with neither, the operand is zero.
   A sweep that scatters is a solve by columns: its entries' operand is the result of their own iteration. */
enum {
    __splift_then_add,
    __splift_then_subtract,
    __splift_then_subtract_from,
    __splift_then_multiply,
    __splift_then_divide
};
enum { __splift_max_links = 6 };

typedef struct {
    signed char __splift_operation, __splift_vector, __splift_constant;
} __splift_link;

typedef struct {
    int __splift_target, __splift_link_count, __splift_constant_count;
    __splift_link __splift_links[__splift_max_links];
} __splift_sweep;

typedef struct {
    int __splift_version;
    const char *__splift_file, *__splift_concept;
    int __splift_line, __splift_traits, __splift_order;
    int __splift_weight; /* operations in an iteration of the innermost loop */
    int __splift_slot_count, __splift_access_count, __splift_group_count;
    int __splift_term_count; /* the most that an iteration adds to one sum */
    int __splift_late_count; /* variables that outlive the loop and that not every iteration sets */
    int __splift_product, __splift_real_size;
    const __splift_variable *__splift_variables;
    const __splift_access *__splift_accesses;
    __splift_function *__splift_serial; /* the loop as written; its first `work` iterations skip the test */
    __splift_function *__splift_enter, *__splift_leave, *__splift_probe, *__splift_base;
    __splift_function *__splift_survey, *__splift_trace, *__splift_list; /* the inspectors */
    __splift_function *__splift_filtered; /* stores only to what the thread owns */
    __splift_function *__splift_range[3], *__splift_start[3],
        *__splift_finish[3];              /* portable, AVX2, AVX-512 */
    const __splift_dense *__splift_dense; /* if set, it stands for all the functions but `serial` */
} __splift_code;

/* The sweep stands for `start` and `finish`. */
typedef struct {
    __splift_code __splift_loop;
    __splift_sweep __splift_chain;
} __splift_sweeping_code;

typedef struct {
    long __splift_least; /* fewer iterations than this are not worth a call */
    void *__splift_private;
    const __splift_code *__splift_loop;
} __splift_site;

/* What `survey` may flag: a test on data kept it from some addresses; the loop overwrites its own bound. */
enum { __splift_partial = 1, __splift_hazard = 2 };

/* More traits of a loop. A work array's accesses have a group from `first_work_array` downwards. The first
   array is of reals if the loop has a workspace, and all others are tables of integers. */
enum { __splift_has_work_arrays = 1 << 30, __splift_has_workspace = 1 << 29 };
enum { __splift_first_work_array = -2, __splift_max_work_arrays = 8 };

/* The slot after the last points to this, if the loop has work arrays, or has sums and runs by levels. */
typedef struct {
    void *__splift_terms[__splift_max_sums];    /* `term_count` for each iteration */
    const int *__splift_tape, *__splift_starts; /* the loads from tables, and where each iteration's begin */
    long __splift_to_old, __splift_to_kept;     /* in bytes, from a swept element */
} __splift_aside;

/* A sweep with sums has a `finish`, which gives their terms afterwards. It reads each element as it was if
   the loop `keeps_old`. The first link's operation, unless it is zero, counts the links whose result is kept
   for it. */
enum { __splift_keeps_old = 1 << 25 };

/* For `survey`, which must stop at a result that is no int. A real counts as 0 if it is +0, and else as 1. */
void __splift_begin_iteration(void);
long __splift_record(long);              /* a value for the tape; gives it back */
long __splift_recall(int, long);         /* an access and an address; gives the value, and tapes an integer */
long __splift_remember(int, long, long); /* the same, and the value that is stored */

/* A solve by columns whose inspectors and packed copy take even those that the loop skips for a zero. Its
   `survey` has in `values` the addresses that each access is known to be able to read, and asks for more. */
enum { __splift_ignores_zeros = 1 << 28 };
int __splift_is_readable(__splift_extent *, long);

/* For `range`. */
long __splift_take_copy(void);       /* of the workspace; gives its distance from the original */
void __splift_hand_back(long, long); /* an iteration that is done, and that distance */
void __splift_give_copy(void);

/* What __splift_run answers: the loop is done; or the user's must run, perhaps followed by __splift_after. */
enum { __splift_declined, __splift_done, __splift_watching };

int __splift_run(__splift_site *, __splift_slot *);
void __splift_after(__splift_site *, __splift_slot *);
void __splift_abandon(const int *); /* that answer, if the user's loop has left by a jump instead */

/* Notes from the dataflow analysis. While trust is on, every write of this thread is either made by the
   runtime or announced, so that an array which none of them touches is known to be unchanged. */
void __splift_trust(int);   /* +1 before a statement, -1 after it */
void __splift_doubt(void);  /* anything may have changed, unless a caller vouches */
void __splift_forget(void); /* anything may have changed */
__extension__ extern __thread int __splift_keeps_notes /* clearing it forgets, without the cost of a call */
    __attribute__((__tls_model__("initial-exec")));
void __splift_will_write(long, long, long); /* first and last element, and their size */
void __splift_will_fill(long, long, long, long, long,
                        long);             /* also the ends of their evenly spaced values, and their number */
void __splift_will_swap(long, long, long); /* two elements, and their size */

/* For ranks and devices, which cannot run the functions above: a loop's arithmetic as steps on vectors that
   have one element for each iteration. */
enum {
    __splift_of_input,    /* an affine access that is read before it is written, if it ever is */
    __splift_of_output,   /* one that is written first */
    __splift_of_table,    /* all that an irregular access reaches */
    __splift_of_columns,  /* where in its table that access goes */
    __splift_of_addends,  /* of a sum */
    __splift_of_operands, /* of a scatter */
    __splift_of_constant,
    __splift_of_local
};

enum {
    __splift_do_copy,
    __splift_do_add,
    __splift_do_subtract,
    __splift_do_multiply,
    __splift_do_divide,
    __splift_do_negate,
    __splift_do_magnitude,
    __splift_do_pick, /* to = left[right] */
    __splift_do_row   /* to = left, plus the matrix's row times the table `right` */
};

enum { __splift_max_vectors = 64, __splift_max_steps = 64 };

/* How rows are dealt out: in blocks of equal work, in blocks of equal height, or in turns. */
enum { __splift_by_work, __splift_by_height, __splift_in_turns };

typedef struct {
    unsigned char __splift_kind, __splift_number; /* of its access or sum */
} __splift_vector;

typedef struct {
    unsigned char __splift_operation, __splift_to, __splift_left, __splift_right;
} __splift_step;

typedef struct {
    int __splift_real_size, __splift_distribution, __splift_vector_count, __splift_step_count;
    const __splift_vector *__splift_vectors;
    const __splift_step *__splift_steps;
    __splift_function *__splift_constants; /* fills `values` with doubles, by the number of the vector */
} __splift_formula;

int __splift_run_formula(__splift_site *, __splift_slot *, const __splift_formula *);

/* A constructor starts a back end with one of the two. Only rank 0 returns. */
void __splift_start(const void *(*)(void));
const void *__splift_open_ranks(void), *__splift_open_device(void);

/* While this thread holds, a formula may leave its vectors away from the host. The program's own code then
   reaches only automatic variables, scalars and what it announces. */
int __splift_hold(int);               /* on or off; gives what it was */
void __splift_restore(const int *);   /* to that */
void __splift_will_touch(long, long); /* an address and a size */
long __splift_current(long, long);    /* the same, for reading; gives the address */
void __splift_settle(void);           /* anything may be touched */

#endif
