/* Shared by the files of the lowering, the only ones that see libclang. */
#pragma once

#include "recognizer/ir.h"

#include <clang-c/Index.h>

typedef struct {
    const char *on_break; /* null in a loop, which has ST_BREAK */
    const char *on_continue;
    Block *dispatch; /* of the innermost switch */
    Expr *selector;
    const char **on_default;
    int cases;
} JumpTargets;

typedef struct {
    Arena *arena, *scratch;
    const Source *source;
    Unit *unit;
    char *const *flags;
    GArray *errors;       /* offsets */
    GHashTable *misread;  /* the names of declarations that rest on an error */
    GHashTable *believed; /* the offsets of the declarations that Unit.beliefs speaks of */
    GHashTable *vars;     /* by the offset of the first declaration */
    Function *function;
    GHashTable *row_sizes;
    GPtrArray *unordered; /* calls, each with what is evaluated beside it */
    Var *result;
    Block *block;
    Span anchor;
    JumpTargets jumps;
    int depth, labels, temporaries;
    bool too_deep, is_partial, wants_layout, interposes;
} Lowering;

typedef struct {
    CXCursor *at;
    int count;
} Children;

/* lower_cursor.c */
const char *interned(CXString string);
uint32_t location_offset(CXSourceLocation location);
Span cursor_span(const Lowering *lowering, CXCursor cursor);
Children children_of(Lowering *lowering, CXCursor cursor);
CXCursor last_child(Lowering *lowering, CXCursor cursor);
CXCursor without_wrappers(Lowering *lowering, CXCursor cursor); /* parentheses and implicit casts */
bool is_implicit_cast(Lowering *lowering, CXCursor cursor);
CXType cursor_type(CXCursor cursor); /* canonical */
bool is_array(CXType type);
bool has_run_time_size(CXType type);
Type lower_type(CXType type);
Var *lower_var(Lowering *lowering, CXCursor declaration);

/* lower_errors.c */
void collect_errors(Lowering *lowering, CXTranslationUnit tree);
void follow_errors(Lowering *lowering, Children declarations, int index); /* for each, in order */
bool is_misread(const Lowering *lowering, Span span);

/* lower_layout.c */
void believe_layout(Lowering *lowering, CXType type);
void believe_enumerator(Lowering *lowering, CXCursor declaration, int64_t value);
void note_function_layout(Lowering *lowering, CXCursor function);

/* lower_place.c */
Expr *lower_place(Lowering *lowering, CXCursor cursor);   /* an EX_VAR or an EX_LOAD */
Expr *lower_address(Lowering *lowering, CXCursor cursor); /* also of a struct that is no lvalue */
Expr *variable_place(Lowering *lowering, Var *var, CXType type, Span span);
Expr *address_of(Lowering *lowering, Expr *place);
Expr *pointee_size(Lowering *lowering, CXCursor pointer);
Expr *pointer_step(Lowering *lowering, Op op, Expr *pointer, Expr *count, Expr *size);
void assign_record(Lowering *lowering, CXCursor target, CXCursor value);
void initialise(Lowering *lowering, Expr *place, CXType type, CXCursor value);
Expr *new_record(Lowering *lowering);

/* lower_expr.c */
Expr *lower_value(Lowering *lowering, CXCursor cursor);
void lower_effects(Lowering *lowering, CXCursor cursor);
Expr *lower_unknown(Lowering *lowering, CXCursor cursor, const char *what);
void expose_all(Lowering *lowering, CXCursor cursor);

/* lower_order.c. Pass each operand of an operator or call through operands_add as soon as it is lowered. */
typedef struct {
    Lowering *lowering;
    Stmt *start, *seen; /* the last statements before the first operand, and before the next */
    Expr *values;       /* of the operands so far, as one tree */
} Operands;

Operands operands_begin(Lowering *lowering);
Expr *operands_add(Operands *operands, Expr *value);
void settle_order(Lowering *lowering); /* at the end of the function, when it is known what is exposed */

/* lower_call.c */
Expr *lower_call(Lowering *lowering, CXCursor cursor);

/* lower_stmt.c */
Stmt *emit(Lowering *lowering, Stmt stmt);
void emit_assign(Lowering *lowering, Expr *target, Expr *value, Span span);
Expr *new_temporary(Lowering *lowering, Type type);
void lower_stmt(Lowering *lowering, CXCursor cursor);
void lower_variables(Lowering *lowering, CXCursor statement);

/* targets.c */
void find_targets(const Unit *unit);

/* lower_unit.c */
void lower_declarations(Lowering *lowering, CXCursor root);
