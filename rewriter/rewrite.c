/* The text around each replaced loop, and the frame of the generated definitions. */
#include "rewriter/rewrite.h"
#include "rewriter/share.h"
#include "rewriter/text.h"
#include "speculate/placement/note.h"

/* Generated functions declare more than they use, and name options of two compilers. */
static const char *const silenced[] = {"pragmas",
                                       "unknown-warning-option",
                                       "unknown-pragmas",
                                       "attributes",
                                       "unused-function",
                                       "unused-variable",
                                       "unused-but-set-variable",
                                       "unused-parameter",
                                       "shadow",
                                       "conversion",
                                       "sign-conversion",
                                       "float-equal",
                                       "type-limits",
                                       "int-in-bool-context",
                                       "tautological-compare",
                                       "overflow",
                                       "div-by-zero",
                                       "double-promotion",
                                       "bad-function-cast",
                                       "c++-compat",
                                       "pedantic",
                                       "maybe-uninitialized"};

static void write_captures(Writer *writer, bool of_results)
{
    /* A variable that the loop may not set must keep its value, though it may have none. */
    bool copies_unset =
        may_be_edited(writer->kernel) &&
        (writer->kernel->late_count || writer->kernel->order == __splift_search || of_results);
    if (copies_unset)
        put(writer,
            "_Pragma(\"GCC diagnostic push\") _Pragma(\"GCC diagnostic ignored \\\"-Wuninitialized\\\"\") ");
    FOR_ITEMS (const Scalar, scalar, writer->kernel->scalars) {
        const char *value = arena_printf(writer->kernel->arena, "%s%s",
                                         scalar->role == SCALAR_ADDRESS ? "&" : "", scalar->var->name);
        if (of_results ? scalar->is_returned : scalar->is_captured)
            put(writer, "%s ", slot_write(writer, "@s", scalar, value));
    }
    if (copies_unset)
        put(writer, "_Pragma(\"GCC diagnostic pop\") ");
}

/* The compiler knows the value of `@r`, which is zero, only if it optimises. */
static void write_folding_tests(Writer *writer)
{
    if (writer->kernel->folds_literals)
        put(writer, "__builtin_constant_p(@r) && ");
    FOR_ITEMS (Expr, argument, writer->kernel->foldables)
        put(writer, "!__builtin_constant_p(%s) && ",
            text_of(writer, before_first_clause(writer->kernel, argument)));
}

static Wrap *wrap_loop(Arena *arena, const Plan *plan, int site, bool is_held)
{
    Kernel *kernel = plan->kernel;
    g_autoptr(GString) before = g_string_new(""), after = g_string_new("");
    Writer writer = {before, kernel, site, 0, IN_USER_CODE, .fetches = is_held};
    write_folding_tests(&writer);
    if (kernel->has_checks && kernel->may_fuse) /* `serial` could not leave as the user's loop does */
        put(&writer, "!@fuses && ");
    put(&writer, "__builtin_expect(%s >= __atomic_load_n(&@site_%d.@least, 0), 0) && %s) { ",
        text_of(&writer, before_first_clause(kernel, kernel->trips)), site,
        text_of(&writer, before_first_clause(
                             kernel, at_iteration(kernel, kernel->goes_on, expr_int(arena, TYPE_I64, 0)))));
    write_captures(&writer, false);
    if (kernel->steps)
        put(&writer, "@r = @run_formula(&@site_%d, @s, &@formula_%d); } else { @settle(); ", site, site);
    else
        put(&writer, "@r = @run(&@site_%d, @s); } else { ", site);
    put(&writer, "%s} if (@r == @done) { ", kernel->is_announced ? "@keeps_notes = 0; " : "");
    FOR_ITEMS (const Scalar, scalar, kernel->scalars)
        if (scalar->is_returned)
            put(&writer, "%s = %s%s; ", scalar->var->name,
                scalar->var->type == TYPE_PTR
                    ? arena_printf(arena, "(__typeof__(%s))(void *)", scalar->var->name)
                    : "",
                slot_read(&writer, "@s", scalar));
    put(&writer, "} else { ");
    writer.out = after;
    put(&writer, " if (__builtin_expect(@r, 0)) { ");
    write_captures(&writer, true);
    put(&writer, "@after(&@site_%d, @s); %s} } }", site, kernel->has_checks ? "@r = 0; " : "");
    /* The caller's condition may quote the user's text, and so bypasses text_finish. */
    const char *head = arena_printf(
        arena,
        "{ __splift_slot __splift_s[%d]; __splift_i32 __splift_r%s = 0; if (__splift_usable && (%s) && ",
        MAX(kernel->slot_count, 1),
        kernel->has_checks ? " __attribute__((__cleanup__(__splift_abandon)))" : "",
        plan->condition ? plan->condition : "1");
    return NEW(arena, Wrap, kernel->loop->span, arena_printf(arena, "%s%s", head, text_finish(arena, before)),
               text_finish(arena, after), plan);
}

/* However control leaves the statement, the hold is as it was. A declaration can be left only at its end. */
static Wrap *wrap_hold(Arena *arena, const Note *note)
{
    const char *name = arena_printf(arena, "__splift_held%u_%u", note->span.begin, note->span.end);
    if (note->is_declaration)
        return NEW(arena, Wrap, note->span, arena_printf(arena, "int %s = __splift_hold(0);", name),
                   arena_printf(arena, "__splift_restore(&%s);", name));
    return NEW(arena, Wrap, note->span,
               arena_printf(arena,
                            "{ int %s __attribute__((__cleanup__(__splift_restore))) = __splift_hold(%d);",
                            name, note->kind == NOTE_HOLD),
               "}");
}

static Wrap *wrap_note(Arena *arena, const Note *note, bool is_held)
{
    static const char *const calls[] = {[NOTE_DOUBT] = "doubt(",
                                        [NOTE_TRUST] = "trust(1",
                                        [NOTE_WRITE] = "will_write(",
                                        [NOTE_FILL] = "will_fill(",
                                        [NOTE_SWAP] = "will_swap("};
    if (note->kind == NOTE_HOLD || note->kind == NOTE_PAUSE)
        return wrap_hold(arena, note);
    if (note->kind == NOTE_TOUCH)
        return NEW(arena, Wrap, note->span, "(*__extension__({ __auto_type __splift_q = &(",
                   "); __splift_will_touch((long)__splift_q, (long)sizeof *__splift_q); __splift_q; }))");
    if (note->kind == NOTE_STORE)
        return NEW(arena, Wrap, note->span, "(*__extension__({ __auto_type __splift_p = &(",
                   "); __splift_will_write((long)__splift_p, (long)__splift_p, (long)sizeof *__splift_p); "
                   "__splift_p; }))",
                   NULL);
    g_autoptr(GString) before = g_string_new(note->is_declaration ? "" : "{ ");
    Writer writer = {before, &(Kernel){.arena = arena}, 0, 0, IN_USER_CODE, .fetches = is_held};
    if (note->condition)
        put(&writer, "if (%s) ", text_of(&writer, note->condition));
    put(&writer, "@%s", calls[note->kind]);
    for (size_t i = 0; i < G_N_ELEMENTS(note->arguments) && note->arguments[i]; i++)
        put(&writer, "%s(@i64)%s", i ? ", " : "", text_of(&writer, note->arguments[i]));
    put(&writer, "); ");
    const char *after = arena_printf(arena, "%s%s", note->kind == NOTE_TRUST ? " __splift_trust(-1);" : "",
                                     note->is_declaration ? "" : " }");
    return NEW(arena, Wrap, note->span, text_finish(arena, before), after, NULL);
}

/* A note encloses the replacement of the same statement. */
static int compare_wraps(const void *first, const void *second)
{
    const Wrap *a = *(Wrap *const *)first, *b = *(Wrap *const *)second;
    if (a->span.begin != b->span.begin)
        return a->span.begin < b->span.begin ? -1 : 1;
    return a->span.end != b->span.end ? (a->span.end > b->span.end ? -1 : 1)
                                      : (a->plan != NULL) - (b->plan != NULL);
}

static bool has_hold(const GPtrArray *notes)
{
    for (guint i = 0; notes && i < notes->len; i++)
        if (((const Note *)notes->pdata[i])->kind == NOTE_HOLD)
            return true;
    return false;
}

Rewrite *rewrite_plans(Arena *arena, const GPtrArray *plans, const GPtrArray *notes)
{
    g_autoptr(GString) prologue = g_string_new(""),
                       epilogue = g_string_new("\n#pragma GCC diagnostic push\n");
    GPtrArray *wraps = arena_list(arena);
    bool is_held = has_hold(notes);
    for (size_t i = 0; i < G_N_ELEMENTS(silenced); i++)
        g_string_append_printf(epilogue, "#pragma GCC diagnostic ignored \"-W%s\"\n", silenced[i]);
    g_string_append(epilogue, "#pragma STDC FP_CONTRACT OFF\n");
    FOR_ITEMS (const Plan, plan, plans) {
        if (plan->keep_reason)
            continue;
        Writer writer = {epilogue, plan->kernel, (int)wraps->len + 1,
                         0,        IN_LOCALS,    .is_held = is_held && plan->kernel->steps};
        g_string_append_printf(prologue, "static @site @site_%d;\n", writer.site);
        put(&writer, "\n");
        write_functions(&writer);
        write_tables(&writer, plan);
        if (plan->kernel->steps) {
            g_string_append_printf(prologue, "static @formula @formula_%d;\n", writer.site);
            write_formula(&writer);
        }
        g_ptr_array_add(wraps, wrap_loop(arena, plan, writer.site, writer.is_held));
    }
    g_string_append(epilogue, "#pragma GCC diagnostic pop\n");
    share_functions(epilogue);
    for (guint i = 0; notes && wraps->len && i < notes->len; i++)
        g_ptr_array_add(wraps, wrap_note(arena, notes->pdata[i], is_held));
    g_ptr_array_sort(wraps, compare_wraps);
    return NEW(arena, Rewrite, text_finish(arena, prologue), text_finish(arena, epilogue), wraps);
}
