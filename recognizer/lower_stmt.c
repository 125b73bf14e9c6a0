/* Lowers statements and functions. Every loop takes one form, and `switch` and `continue` become jumps. */
#include "recognizer/lower.h"
#include "recognizer/parse.h"

Stmt *emit(Lowering *lowering, Stmt stmt)
{
    stmt.anchor = lowering->anchor;
    return block_add(lowering->arena, lowering->block, stmt);
}

void emit_assign(Lowering *lowering, Expr *target, Expr *value, Span span)
{
    emit(lowering, (Stmt){.kind = ST_ASSIGN,
                          .target = target,
                          .value = expr_cast(lowering->arena, target->type, value),
                          .span = span});
}

Expr *new_temporary(Lowering *lowering, Type type)
{
    const char *name = arena_printf(lowering->arena, "%%%d", ++lowering->temporaries);
    return expr_var(lowering->arena,
                    NEW(lowering->arena, Var, .name = name, .type = type, .declared = lowering->anchor));
}

static const char *new_label(Lowering *lowering)
{
    return g_intern_string(arena_printf(lowering->scratch, "%%%d", ++lowering->labels));
}

/* With `__label__`, a function may have several labels of one name. */
static const char *label_name(Lowering *lowering, CXCursor label)
{
    return g_intern_string(arena_printf(lowering->scratch, "%s:%u", interned(clang_getCursorSpelling(label)),
                                        location_offset(clang_getCursorLocation(label))));
}

static void emit_jump(Lowering *lowering, StmtKind kind, const char *label, Span span)
{
    emit(lowering, (Stmt){.kind = kind, .name = label, .span = span});
}

/* libclang leaves a statement's final semicolon out of its extent. */
static Span statement_span(Lowering *lowering, CXCursor cursor)
{
    Span span = cursor_span(lowering, cursor);
    switch (cursor.kind) {
    case CXCursor_CompoundStmt:
    case CXCursor_NullStmt:
    case CXCursor_DeclStmt: return span;
    case CXCursor_IfStmt:
    case CXCursor_ForStmt:
    case CXCursor_WhileStmt:
    case CXCursor_SwitchStmt:
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
    case CXCursor_LabelStmt:
    case CXCursor_UnexposedStmt: {
        CXCursor last = last_child(lowering, cursor);
        span.end = clang_Cursor_isNull(last) ? span.end : statement_span(lowering, last).end;
        return span;
    }
    default: span.end = source_token(lowering->source, span.end).end; return span;
    }
}

static Stmt *lower_nested(Lowering *lowering, CXCursor cursor)
{
    Block block = {0}, *outer = lowering->block;
    lowering->block = &block;
    lower_stmt(lowering, cursor);
    lowering->block = outer;
    return block.first;
}

static void lower_if(Lowering *lowering, CXCursor cursor)
{
    Children parts = children_of(lowering, cursor);
    Stmt branch = {.kind = ST_IF,
                   .value = lower_value(lowering, parts.at[0]),
                   .span = cursor_span(lowering, parts.at[0])};
    branch.body = lower_nested(lowering, parts.at[1]);
    branch.other = parts.count > 2 ? lower_nested(lowering, parts.at[2]) : NULL;
    emit(lowering, branch);
}

enum { CLAUSE_INIT, CLAUSE_TEST, CLAUSE_STEP, CLAUSE_BODY, CLAUSE_COUNT };

/* A missing clause has no child, so children are told apart by the semicolons before them. */
static void sort_clauses(Lowering *lowering, CXCursor cursor, Children parts, CXCursor clauses[CLAUSE_COUNT])
{
    const Source *source = lowering->source;
    Token token = source_token(source, cursor_span(lowering, cursor).begin);
    int depth = 0, clause = CLAUSE_INIT;
    for (int i = 0; i < parts.count - 1; i++) {
        uint32_t begin = cursor_span(lowering, parts.at[i]).begin;
        for (; token.kind != TOKEN_END && token.begin < begin; token = source_token(source, token.end)) {
            char mark = source->text[token.begin];
            depth += (mark == '(' || mark == '{') - (mark == ')' || mark == '}');
            clause += mark == ';' && depth == 1;
        }
        clauses[MIN(clause, CLAUSE_STEP)] = parts.at[i];
    }
}

static void lower_loop_test(Lowering *lowering, CXCursor test)
{
    if (clang_Cursor_isNull(test))
        return;
    Span span = cursor_span(lowering, test);
    Expr *stops = expr_not(lowering->arena, lower_value(lowering, test));
    Stmt *leave = NEW(lowering->arena, Stmt, .kind = ST_BREAK, .span = span, .anchor = lowering->anchor);
    if (stops->kind != EX_INT)
        emit(lowering, (Stmt){.kind = ST_IF, .value = stops, .body = leave, .span = span});
    else if (stops->value)
        block_append(lowering->block, leave);
}

static void lower_loop(Lowering *lowering, const CXCursor clauses[CLAUSE_COUNT], bool tests_last)
{
    Block init = {0}, body = {0}, *outer = lowering->block;
    JumpTargets outer_jumps = lowering->jumps;
    lowering->block = &init;
    if (clauses[CLAUSE_INIT].kind == CXCursor_DeclStmt)
        lower_variables(lowering, clauses[CLAUSE_INIT]);
    else if (!clang_Cursor_isNull(clauses[CLAUSE_INIT]))
        lower_effects(lowering, clauses[CLAUSE_INIT]);
    lowering->block = &body;
    if (!tests_last)
        lower_loop_test(lowering, clauses[CLAUSE_TEST]);
    lowering->jumps.on_break = NULL;
    lowering->jumps.on_continue = new_label(lowering);
    lower_stmt(lowering, clauses[CLAUSE_BODY]);
    emit_jump(lowering, ST_LABEL, lowering->jumps.on_continue, lowering->anchor);
    if (!clang_Cursor_isNull(clauses[CLAUSE_STEP]))
        lower_effects(lowering, clauses[CLAUSE_STEP]);
    if (tests_last)
        lower_loop_test(lowering, clauses[CLAUSE_TEST]);
    lowering->jumps = outer_jumps;
    lowering->block = outer;
    emit(lowering,
         (Stmt){.kind = ST_LOOP, .other = init.first, .body = body.first, .span = lowering->anchor});
}

/* The `do ... while (0)` of macros is no loop. */
static void lower_once(Lowering *lowering, CXCursor body)
{
    JumpTargets outer = lowering->jumps;
    lowering->jumps.on_break = lowering->jumps.on_continue = new_label(lowering);
    lower_stmt(lowering, body);
    emit_jump(lowering, ST_LABEL, lowering->jumps.on_break, lowering->anchor);
    lowering->jumps = outer;
}

static void lower_any_loop(Lowering *lowering, CXCursor cursor)
{
    Children parts = children_of(lowering, cursor);
    CXCursor none = clang_getNullCursor(), clauses[CLAUSE_COUNT] = {none, none, none, none};
    bool tests_last = cursor.kind == CXCursor_DoStmt;
    clauses[CLAUSE_BODY] = parts.at[tests_last ? 0 : parts.count - 1];
    if (cursor.kind == CXCursor_ForStmt)
        sort_clauses(lowering, cursor, parts, clauses);
    else
        clauses[CLAUSE_TEST] = parts.at[tests_last];
    CXCursor test = without_wrappers(lowering, clauses[CLAUSE_TEST]);
    if (tests_last && test.kind == CXCursor_IntegerLiteral && lower_value(lowering, test)->value == 0)
        lower_once(lowering, clauses[CLAUSE_BODY]);
    else
        lower_loop(lowering, clauses, tests_last);
}

static void lower_switch(Lowering *lowering, CXCursor cursor)
{
    Children parts = children_of(lowering, cursor);
    JumpTargets outer = lowering->jumps;
    Expr *value = lower_value(lowering, parts.at[0]);
    const char *end = new_label(lowering), *on_default = end;
    lowering->jumps = (JumpTargets){end, outer.on_continue, lowering->block,
                                    new_temporary(lowering, value->type), &on_default};
    emit_assign(lowering, lowering->jumps.selector, value, lowering->anchor);
    Stmt *cases = lower_nested(lowering, parts.at[1]);
    emit_jump(lowering, ST_GOTO, on_default, lowering->anchor);
    block_append(lowering->block, cases);
    emit_jump(lowering, ST_LABEL, end, lowering->anchor);
    lowering->jumps = outer;
}

static Expr *case_test(Lowering *lowering, Op op, CXCursor constant)
{
    Expr *selector = lowering->jumps.selector;
    return expr_binary(lowering->arena, op, TYPE_I32, selector,
                       expr_cast(lowering->arena, selector->type, lower_value(lowering, constant)));
}

static void lower_case(Lowering *lowering, CXCursor cursor)
{
    Arena *arena = lowering->arena;
    Children parts = children_of(lowering, cursor);
    Span span = cursor_span(lowering, cursor);
    const char *label = new_label(lowering);
    if (cursor.kind == CXCursor_DefaultStmt) {
        *lowering->jumps.on_default = label;
    } else {
        Expr *test = case_test(lowering, parts.count > 2 ? OP_GE : OP_EQ, parts.at[0]);
        if (parts.count > 2)
            test = expr_select(arena, test, case_test(lowering, OP_LE, parts.at[1]),
                               expr_int(arena, TYPE_I32, 0));
        block_add(arena, lowering->jumps.dispatch,
                  (Stmt){.kind = ST_IF,
                         .value = test,
                         .span = span,
                         .body = NEW(arena, Stmt, .kind = ST_GOTO, .name = label, .span = span)});
    }
    enum { MAX_BRANCHES = 32 }; /* each case nests those before it one deeper */
    emit(lowering,
         (Stmt){
             .kind = ST_LABEL, .name = label, .span = span, .stays = ++lowering->jumps.cases > MAX_BRANCHES});
    lower_stmt(lowering, parts.at[parts.count - 1]);
}

static void lower_variable(Lowering *lowering, CXCursor declaration)
{
    Var *var = lower_var(lowering, declaration);
    CXCursor value = clang_Cursor_getVarDeclInitializer(declaration);
    g_ptr_array_add(lowering->function->variables, var);
    if (var->storage != STORAGE_LOCAL) {
        expose_all(lowering, declaration);
        return;
    }
    if (clang_Cursor_hasAttrs(declaration) || has_run_time_size(cursor_type(declaration)))
        lower_unknown(lowering, declaration, "a declaration with an attribute or a run-time size");
    if (!clang_Cursor_isNull(value))
        initialise(
            lowering,
            variable_place(lowering, var, cursor_type(declaration), cursor_span(lowering, declaration)),
            cursor_type(declaration), value);
}

void lower_variables(Lowering *lowering, CXCursor statement)
{
    Children declarations = children_of(lowering, statement);
    for (int i = 0; i < declarations.count; i++) {
        CXCursor declaration = declarations.at[i];
        if (declaration.kind == CXCursor_VarDecl)
            lower_variable(lowering, declaration);
        else if (declaration.kind == CXCursor_TypedefDecl && has_run_time_size(cursor_type(declaration)))
            lower_unknown(lowering, declaration, "a type with a run-time size");
    }
}

static void lower_return(Lowering *lowering, CXCursor cursor)
{
    CXCursor operand = last_child(lowering, cursor);
    Stmt leave = {.kind = ST_RETURN, .span = cursor_span(lowering, cursor)};
    if (lowering->result && !clang_Cursor_isNull(operand))
        initialise(lowering, variable_place(lowering, lowering->result, cursor_type(operand), leave.span),
                   cursor_type(operand), operand);
    else if (!clang_Cursor_isNull(operand))
        leave.value = lower_value(lowering, operand);
    emit(lowering, leave);
}

static void lower_by_kind(Lowering *lowering, CXCursor cursor)
{
    Span span = lowering->anchor;
    switch (cursor.kind) {
    case CXCursor_CompoundStmt:
    case CXCursor_UnexposedStmt: {
        Children statements = children_of(lowering, cursor);
        for (int i = 0; i < statements.count; i++)
            lower_stmt(lowering, statements.at[i]);
        break;
    }
    case CXCursor_NullStmt: break;
    case CXCursor_DeclStmt: lower_variables(lowering, cursor); break;
    case CXCursor_IfStmt: lower_if(lowering, cursor); break;
    case CXCursor_ForStmt:
    case CXCursor_WhileStmt:
    case CXCursor_DoStmt: lower_any_loop(lowering, cursor); break;
    case CXCursor_SwitchStmt: lower_switch(lowering, cursor); break;
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt: lower_case(lowering, cursor); break;
    case CXCursor_ReturnStmt: lower_return(lowering, cursor); break;
    case CXCursor_BreakStmt:
        emit_jump(lowering, lowering->jumps.on_break ? ST_GOTO : ST_BREAK, lowering->jumps.on_break, span);
        break;
    case CXCursor_ContinueStmt: emit_jump(lowering, ST_GOTO, lowering->jumps.on_continue, span); break;
    case CXCursor_GotoStmt:
        emit_jump(lowering, ST_GOTO,
                  label_name(lowering, clang_getCursorReferenced(last_child(lowering, cursor))), span);
        break;
    case CXCursor_LabelStmt:
        emit_jump(lowering, ST_LABEL, label_name(lowering, cursor), span);
        lower_stmt(lowering, last_child(lowering, cursor));
        break;
    default:
        if (clang_isExpression(cursor.kind))
            lower_effects(lowering, cursor);
        else if (!clang_isAttribute(cursor.kind))
            lower_unknown(lowering, cursor, "assembly code or a computed goto");
    }
}

void lower_stmt(Lowering *lowering, CXCursor cursor)
{
    lowering->too_deep |= lowering->depth > MAX_NESTING;
    if (lowering->too_deep)
        return;
    Span outer = lowering->anchor;
    lowering->anchor = statement_span(lowering, cursor);
    lowering->depth++;
    lower_by_kind(lowering, cursor);
    lowering->depth--;
    lowering->anchor = outer;
}
