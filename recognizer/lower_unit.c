/* Lowers the functions of a translation unit. */
#include "recognizer/dialect.h"
#include "recognizer/lower.h"

static void lower_parameters(Lowering *lowering, CXCursor cursor)
{
    Function *function = lowering->function;
    for (int i = 0; i < clang_Cursor_getNumArguments(cursor); i++) {
        CXCursor parameter = clang_Cursor_getArgument(cursor, (unsigned)i);
        Var *var = lower_var(lowering, parameter);
        CXType type = cursor_type(parameter);
        var->is_restrict = clang_isRestrictQualifiedType(type);
        /* Inlined, it is the address of the caller's copy; in its own function, that of the parameter. */
        if (type.kind == CXType_Record) {
            var->type = TYPE_PTR;
            var->name = arena_printf(lowering->arena, "&%s", var->name);
            var->is_record_address = true;
            var->exposed = false;
        }
        g_ptr_array_add(function->parameters, var);
        g_ptr_array_add(function->variables, var);
    }
    lowering->result = NULL;
    if (clang_getCanonicalType(clang_getCursorResultType(cursor)).kind == CXType_Record) {
        lowering->result = new_temporary(lowering, TYPE_PTR)->var;
        lowering->result->is_record_address = true;
        g_ptr_array_add(function->parameters, lowering->result);
    }
}

/* Statements may be missing from its tree, so it may take the address of any global. */
static void distrust(Lowering *lowering, CXCursor function, const char *why)
{
    Place place = span_place(cursor_span(lowering, function));
    lowering->is_partial = true;
    if (why && !lowering->unit->first_error)
        lowering->unit->first_error = arena_printf(lowering->arena, "%s:%d: %s", place.file, place.line, why);
}

/* An attribute such as `weak` or `target` lets a call do something other than the body says. */
static bool has_telling_attribute(Lowering *lowering, CXCursor function)
{
    static const char *const harmless =
        "^_*(always_inline|noinline|noclone|noipa|gnu_inline|unused|maybe_unused|used|pure|const|hot|cold|"
        "flatten|"
        "nonnull|nothrow|leaf|artificial|malloc|warn_unused_result|deprecated|visibility|format|noreturn)_*$";
    Children children = children_of(lowering, function);
    int seen = 0;
    for (int i = 0; i < children.count; i++) {
        if (!clang_isAttribute(children.at[i].kind))
            continue;
        Span span = cursor_span(lowering, children.at[i]);
        span.end = source_token(lowering->source, span.begin).end;
        if (!g_regex_match_simple(harmless, span_text(lowering->scratch, span), G_REGEX_RAW, 0))
            return true;
        seen++;
    }
    return !seen && clang_Cursor_hasAttrs(function); /* as `#pragma weak` leaves it */
}

static void lower_function(Lowering *lowering, CXCursor cursor)
{
    Arena *arena = lowering->arena;
    g_autoptr(Arena) scratch = arena_new();
    Span span = cursor_span(lowering, cursor);
    if (is_misread(lowering, span)) {
        distrust(lowering, cursor, NULL);
        return;
    }
    Block body = {0};
    Function *function =
        NEW(arena, Function, .name = interned(clang_getCursorSpelling(cursor)), .unit = lowering->unit,
            .parameters = arena_list(arena), .variables = arena_list(arena), .layout = arena_list(arena),
            .span = span, .is_static = clang_getCursorLinkage(cursor) == CXLinkage_Internal,
            .is_inline = clang_Cursor_isFunctionInlined(cursor));
    function->is_replaceable = !function->is_static && (clang_Cursor_hasAttrs(cursor) ||
                                                        (lowering->interposes && !function->is_inline));
    Lowering inner = *lowering;
    inner.scratch = scratch;
    inner.function = function;
    inner.block = &body;
    inner.anchor = span;
    inner.row_sizes = arena_table(scratch, g_str_hash, g_str_equal);
    inner.unordered = arena_list(scratch);
    lower_parameters(&inner, cursor);
    lower_stmt(&inner, last_child(&inner, cursor));
    if (inner.too_deep) {
        distrust(lowering, cursor, "the function nests too deeply");
        return;
    }
    settle_order(&inner);
    function->is_opaque = has_telling_attribute(&inner, cursor);
    if (lowering->wants_layout)
        note_function_layout(&inner, cursor);
    function->body = body.first;
    function->size = stmts_count(body.first);
    g_ptr_array_add(lowering->unit->functions, function);
    g_hash_table_insert(lowering->unit->by_name, (char *)function->name, function);
}

static void expose_global(G_GNUC_UNUSED void *offset, void *item, G_GNUC_UNUSED void *context)
{
    Var *var = item;
    var->exposed |= var->storage == STORAGE_GLOBAL;
}

void lower_declarations(Lowering *lowering, CXCursor root)
{
    lowering->interposes = dialect_interposes(lowering->flags);
    Children declarations = children_of(lowering, root);
    for (int i = 0; i < declarations.count; i++) {
        CXCursor cursor = declarations.at[i];
        follow_errors(lowering, declarations, i);
        if (cursor.kind == CXCursor_VarDecl)
            expose_all(lowering, cursor);
        else if (cursor.kind == CXCursor_FunctionDecl && clang_isCursorDefinition(cursor) &&
                 !span_place(cursor_span(lowering, last_child(lowering, cursor))).in_system_header)
            lower_function(lowering, cursor);
    }
    if (lowering->is_partial)
        g_hash_table_foreach(lowering->vars, expose_global, NULL);
}
