/* The typed IR. Expressions are pure and immutable, every conversion is explicit, and memory is reached by
   byte addresses, so that nothing after the lowering needs the user's type declarations. A field that the
   lowering sets needs a line in image.c. */
#pragma once

#include "recognizer/source.h"

typedef enum {
    TYPE_OTHER, /* aggregates, void, and whatever splift does not compute with */
    TYPE_BOOL,
    TYPE_I8,
    TYPE_U8,
    TYPE_I16,
    TYPE_U16,
    TYPE_I32,
    TYPE_U32,
    TYPE_I64,
    TYPE_U64,
    TYPE_F32,
    TYPE_F64,
    TYPE_F80,
    TYPE_C32,
    TYPE_C64,
    TYPE_PTR,
} Type;

bool type_is_integer(Type type);
bool type_is_signed(Type type);
bool type_is_floating(Type type); /* complex too */
int type_size(Type type);
const char *type_name(Type type);     /* f64 */
const char *type_spelling(Type type); /* double */

typedef enum { STORAGE_TEMPORARY, STORAGE_LOCAL, STORAGE_STATIC_LOCAL, STORAGE_GLOBAL } Storage;

typedef struct Expr Expr;

typedef struct {
    const char *name; /* C text that yields the variable where it is in scope */
    Type type;
    Storage storage;
    Span declared;
    bool exposed;           /* a pointer may reach it */
    bool is_reached_unseen; /* by an attribute, or in a construct that the IR does not show */
    bool is_volatile, is_restrict;
    bool is_record_address; /* a parameter that points to a struct argument's copy, or to the result */
    bool is_row_size;       /* of a variable-length array: nothing assigns it */
    bool is_jump_flag;      /* stands for a jump that could not become a branch */
    Expr *home;             /* for a memory cell that is treated as a variable: its address */
    long size;              /* in bytes, of one that is declared; not positive if it is unknown */
} Var;

typedef enum {
    EX_INT,
    EX_REAL, /* `text` is the literal */
    EX_VAR,
    EX_ADDRESS, /* of `var` */
    EX_LOAD,    /* from arg[0]; `text` names the members that lead to it, if any */
    EX_UNARY,
    EX_BINARY, /* a pointer is always the left operand, and moves by bytes */
    EX_CAST,
    EX_SELECT, /* evaluates only the chosen arm */
    EX_MATH,   /* `text` names a function of libm */
    EX_OPAQUE, /* a value that splift does not model */
} ExprKind;

typedef enum {
    OP_NONE,
    OP_ADD,
    OP_SUB,
    OP_MUL,
    OP_DIV,
    OP_REM,
    OP_SHL,
    OP_SHR,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_LT,
    OP_GT,
    OP_LE,
    OP_GE,
    OP_EQ,
    OP_NE,
    OP_NEG,
    OP_NOT,
    OP_COMPLEMENT,
} Op;

enum { MAX_OPERANDS = 3 };

struct Expr {
    ExprKind kind;
    Op op;
    Type type;
    uint32_t size; /* nodes in the tree */
    bool is_volatile;
    int64_t value;
    const char *text;  /* interned */
    const char *array; /* for a load: what the user calls the array */
    Var *var;
    Expr *arg[MAX_OPERANDS];
    Span span;
};

Expr *expr_new(Arena *arena, Expr expr);
Expr *expr_int(Arena *arena, Type type, int64_t value);
Expr *expr_var(Arena *arena, Var *var);
Expr *expr_opaque(Arena *arena, Type type);
Expr *expr_cast(Arena *arena, Type type, Expr *operand);
Expr *expr_not(Arena *arena, Expr *operand);
Expr *expr_binary(Arena *arena, Op op, Type type, Expr *left, Expr *right); /* folds integer constants */
Expr *expr_select(Arena *arena, Expr *test, Expr *yes, Expr *no);
bool expr_equal(const Expr *a, const Expr *b);
Var *expr_holder(const Expr *place); /* the variable that it is, or lies in by its address; or null */
bool op_compares(Op op);
Op op_mirrored(Op op); /* a OP b is b MIRRORED a */
Op op_negated(Op op);  /* but for NaN */
const char *op_spelling(Op op);

/* The first node, parents before operands, that satisfies `test`. */
typedef bool ExprTest(const Expr *expr, void *context);
Expr *expr_without_nots(const Expr *test, bool *is_negated);
bool expr_is_widened(const Expr *expr); /* from float to double */
const Expr *expr_find(const Expr *expr, ExprTest *test, void *context);
bool expr_has_kind(const Expr *expr, ExprKind kind);
bool expr_is_var(const Expr *expr, void *var); /* an ExprTest */
bool expr_uses(const Expr *expr, const Var *var);
bool expr_uses_any(const Expr *expr, GHashTable *vars);
void expr_collect_vars(const Expr *expr, GHashTable *vars);

/* Rebuilds `expr` from the leaves up, passing each node through `map`. */
typedef Expr *ExprMap(Expr *expr, void *context);
Expr *expr_map(Arena *arena, Expr *expr, ExprMap *map, void *context);
Expr *expr_substitute(Arena *arena, Expr *expr, GHashTable *values /* Var -> Expr */);

typedef enum {
    ST_ASSIGN, /* target = value */
    ST_IF,     /* if (value) body else other */
    ST_LOOP,   /* other; for (;;) body */
    ST_BREAK,
    ST_GOTO,
    ST_LABEL,
    ST_RETURN, /* value, if any */
    ST_CALL,   /* target, if any = callee(arguments) */
    ST_OPAQUE, /* `name` says what it is; it may do anything */
} StmtKind;

typedef struct Stmt Stmt;
typedef struct Function Function;

struct Stmt {
    StmtKind kind;
    bool never_returns;     /* a call */
    bool is_library;        /* a call of a function that the unit does not define */
    bool only_reads;        /* a call that changes nothing of the program's */
    bool is_beside_read;    /* a call: C leaves open whether it comes before some read of memory */
    bool is_beside_write;   /* the same, of a write */
    bool stays;             /* a label that is not worth turning into branches */
    bool from_goto;         /* a loop that the user spelt with a label */
    bool from_call;         /* a loop that stands for memset or memcpy */
    const Function *origin; /* the callee that it was copied from */
    Stmt *next;
    Expr *target, *value;
    Stmt *body, *other;
    const char *name; /* interned: the callee, null if called through `value`; or the label */
    Expr **arguments;
    int argument_count;
    Span span;   /* of the construct; for a loop, through its last token */
    Span anchor; /* the innermost statement of the user's that holds it */
};

#define FOR_STMTS(stmt, list) for (Stmt *stmt = (Stmt *)(list); stmt; stmt = stmt->next)

typedef struct {
    Stmt *first, *last;
} Block;

Stmt *block_add(Arena *arena, Block *block, Stmt stmt);
void block_append(Block *block, Stmt *list);

/* The first statement, in the order of the text and at any depth, that satisfies `test`. */
typedef bool StmtTest(Stmt *stmt, void *context);
Stmt *stmts_find(const Stmt *list, StmtTest *test, void *context);
Stmt *stmts_find_kind(const Stmt *list, StmtKind kind);
int stmts_count(const Stmt *list);

/* Searches what one statement evaluates itself: a target's address, but not the target. */
const Expr *stmt_find_read(const Stmt *stmt, ExprTest *test, void *context);
bool stmt_reads(const Stmt *stmt, const Var *var);
Var *stmt_assigned(const Stmt *stmt);
bool stmt_is_store(const Stmt *stmt);
void stmt_collect_assigned(const Stmt *stmt, GHashTable *vars); /* with nested statements */
void stmts_collect_assigned(const Stmt *list, GHashTable *vars);
bool stmts_end_in_jump(const Stmt *list);

/* Deep copies. With a `map`, every expression passes through expr_map, targets too. */
Stmt *stmt_copy(Arena *arena, const Stmt *stmt, ExprMap *map, void *context);
Stmt *stmts_copy(Arena *arena, const Stmt *list, ExprMap *map, void *context);

/* A C condition that holds as long as the name at `use` has the type, offset or value that it had. */
typedef struct {
    Span use, declared;
    const char *condition;
} LayoutFact;

typedef struct Unit Unit;

/* A struct is passed as the address of a copy, and returned through a last, hidden parameter. */
struct Function {
    const char *name;
    Unit *unit;
    GPtrArray *parameters; /* Var */
    GPtrArray *variables;  /* Var: all that it declares, parameters included */
    GPtrArray *layout;     /* LayoutFact, if they were asked for */
    Stmt *body;
    struct Flow *flow; /* built when first needed */
    int size;          /* statements */
    Span span;
    bool is_static, is_inline;
    bool is_replaceable;  /* the linker may choose another definition */
    bool is_opaque;       /* a call of it may not do what its body says, so it is never expanded */
    bool may_have_target; /* it, or a copy of it in another function, may be under a `target` attribute */
};

struct Unit {
    Arena *arena;
    const Source *source;
    GPtrArray *functions; /* those that lie outside system headers and were parsed without error */
    GHashTable *by_name;
    GPtrArray *beliefs;      /* C conditions on the structs and enumerators of file scope that the IR holds */
    bool sets_options;       /* by an attribute or a pragma, which libclang does not show */
    const char *first_error; /* libclang's, outside system headers */
};

void ir_print_expr(GString *out, const Expr *expr);
void ir_print(GString *out, const Stmt *list, int depth);
