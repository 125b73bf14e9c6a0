/* Lowers calls. Functions of libm become expressions; all others are statements. */
#include "recognizer/dialect.h"
#include "recognizer/libc.h"
#include "recognizer/lower.h"

#include <string.h>

#define BUILTIN "__builtin_"

static bool is_in_system_header(Lowering *lowering, CXCursor cursor)
{
    return span_place(cursor_span(lowering, cursor)).in_system_header;
}

static bool has_no_body_here(Lowering *lowering, CXCursor function)
{
    CXCursor definition = clang_getCursorDefinition(function);
    return clang_Cursor_isNull(definition) || is_in_system_header(lowering, definition);
}

static bool has_standard_types(CXCursor call, const char *name)
{
    const char *family = libc_math_family(name);
    if (!family)
        return true;
    Type type = strcmp(name, "abs") == 0      ? TYPE_I32
                : strcmp(name, "labs") == 0   ? TYPE_I64
                : strcmp(name, family) == 0   ? TYPE_F64
                : g_str_has_suffix(name, "f") ? TYPE_F32
                                              : TYPE_F80;
    for (int i = 0; i < clang_Cursor_getNumArguments(call); i++)
        if (lower_type(cursor_type(clang_Cursor_getArgument(call, (unsigned)i))) != type)
            return false;
    return lower_type(cursor_type(call)) == type;
}

/* Old code declares the library's functions itself, and has its own `round` or `log2` from before C99. */
static bool is_of_libc(Lowering *lowering, CXCursor call, CXCursor function, const char *name)
{
    if (libc_is_only_builtin(name) || clang_getCursorLinkage(function) == CXLinkage_Internal ||
        (libc_is_math(name) && !dialect_has_builtin(lowering->flags, name)))
        return false;
    return is_in_system_header(lowering, function) ||
           is_in_system_header(lowering, clang_getCanonicalCursor(function)) ||
           (libc_is_reserved(name) && has_standard_types(call, name));
}

static bool takes_numbers(CXCursor call)
{
    int count = clang_Cursor_getNumArguments(call);
    for (int i = 0; i < count; i++) {
        Type type = lower_type(cursor_type(clang_Cursor_getArgument(call, (unsigned)i)));
        if (type == TYPE_OTHER || type == TYPE_PTR)
            return false;
    }
    return count <= MAX_OPERANDS && lower_type(cursor_type(call)) != TYPE_OTHER;
}

static Expr *lower_math(Lowering *lowering, CXCursor cursor, const char *name)
{
    Expr call = {.kind = EX_MATH,
                 .type = lower_type(cursor_type(cursor)),
                 .text = name,
                 .span = cursor_span(lowering, cursor)};
    Operands operands = operands_begin(lowering);
    for (int i = 0; i < clang_Cursor_getNumArguments(cursor); i++)
        call.arg[i] =
            operands_add(&operands, lower_value(lowering, clang_Cursor_getArgument(cursor, (unsigned)i)));
    return expr_new(lowering->arena, call);
}

static Expr *lower_argument(Lowering *lowering, CXCursor argument)
{
    if (cursor_type(argument).kind != CXType_Record)
        return lower_value(lowering, argument);
    Expr *copy = new_record(lowering);
    initialise(lowering,
               variable_place(lowering, copy->var, cursor_type(argument), cursor_span(lowering, argument)),
               cursor_type(argument), argument);
    return copy;
}

/* printf writes through an argument only for %n, which a literal format shows. */
static bool prints_literal(Lowering *lowering, CXCursor call, const char *name)
{
    int position = strcmp(name, "printf") == 0 ? 0 : strcmp(name, "fprintf") == 0 ? 1 : -1;
    if (position < 0 || clang_Cursor_getNumArguments(call) <= position)
        return false;
    CXCursor format = without_wrappers(lowering, clang_Cursor_getArgument(call, (unsigned)position));
    return format.kind == CXCursor_StringLiteral &&
           !g_regex_match_simple("%[-+ #0-9.*$hljzt]*n", interned(clang_getCursorSpelling(format)),
                                 G_REGEX_RAW, 0);
}

/* Returns whether libc.h speaks for it. */
static bool describe_callee(Lowering *lowering, CXCursor cursor, CXCursor function, Stmt *call)
{
    const char *name = interned(clang_getCursorSpelling(function));
    bool is_builtin = g_str_has_prefix(name, BUILTIN);
    call->name = is_builtin ? g_intern_string(name + strlen(BUILTIN)) : name;
    call->is_library = has_no_body_here(lowering, function);
    bool is_standard = call->is_library && (is_builtin || is_of_libc(lowering, cursor, function, name));
    call->never_returns =
        (is_standard && libc_never_returns(call->name)) ||
        g_str_has_suffix(interned(clang_getTypeSpelling(clang_getCursorType(function))), "((noreturn))");
    call->only_reads =
        is_standard && (libc_only_reads(call->name) || prints_literal(lowering, cursor, call->name));
    return is_standard;
}

/* A struct's value is its address. */
Expr *lower_call(Lowering *lowering, CXCursor cursor)
{
    CXCursor callee = children_of(lowering, cursor).at[0];
    CXCursor function = clang_getCursorReferenced(without_wrappers(lowering, callee));
    Stmt call = {.kind = ST_CALL,
                 .span = cursor_span(lowering, cursor),
                 .argument_count = clang_Cursor_getNumArguments(cursor)};
    bool is_standard = false;
    if (function.kind == CXCursor_FunctionDecl &&
        without_wrappers(lowering, callee).kind == CXCursor_DeclRefExpr)
        is_standard = describe_callee(lowering, cursor, function, &call);
    else
        call.value = lower_value(lowering, callee);
    if (is_standard && libc_is_math(call.name) && takes_numbers(cursor))
        return lower_math(lowering, cursor, call.name);
    call.arguments = arena_alloc(lowering->arena, (size_t)(call.argument_count + 1) * sizeof(Expr *));
    Operands operands = operands_begin(lowering);
    for (int i = 0; i < call.argument_count; i++)
        call.arguments[i] =
            operands_add(&operands, lower_argument(lowering, clang_Cursor_getArgument(cursor, (unsigned)i)));
    if (is_standard && strcmp(call.name, "expect") == 0)
        return call.arguments[0];
    Type type = lower_type(cursor_type(cursor));
    Expr *result = expr_opaque(lowering->arena, type);
    if (is_standard && strcmp(call.name, "prefetch") == 0)
        return result;
    if (cursor_type(cursor).kind == CXType_Record)
        result = call.arguments[call.argument_count++] = new_record(lowering);
    else if (type != TYPE_OTHER)
        result = call.target = new_temporary(lowering, type);
    emit(lowering, call);
    return result;
}
