/* Turns jumps into structure: backward ones into loops, forward ones into branches and breaks. */
#include "recognizer/normalise.h"

typedef struct {
    Arena *arena;
    const char *label;
    Expr *flag; /* set where the jump cannot become a branch */
} Jump;

static int count_jumps(const Stmt *stmt, const char *label)
{
    int count = stmt->kind == ST_GOTO && stmt->name == label;
    FOR_STMTS (inner, stmt->body)
        count += count_jumps(inner, label);
    FOR_STMTS (inner, stmt->other)
        count += count_jumps(inner, label);
    return count;
}

static Stmt *like(Arena *arena, const Stmt *model, Stmt stmt)
{
    stmt.span = model->span;
    stmt.origin = model->origin;
    return arena_copy(arena, &stmt, sizeof stmt);
}

static Stmt *joined(Stmt *first, Stmt *second)
{
    Block block = {0};
    block_append(&block, first);
    block_append(&block, second);
    return block.first;
}

static bool breaks_out(const Stmt *stmt)
{
    bool breaks = stmt->kind == ST_BREAK;
    if (stmt->kind == ST_IF) {
        FOR_STMTS (inner, stmt->body)
            breaks |= breaks_out(inner);
        FOR_STMTS (inner, stmt->other)
            breaks |= breaks_out(inner);
    }
    return breaks;
}

static bool retarget(Stmt *stmt, void *labels)
{
    const char **from_to = labels;
    if (stmt->kind == ST_GOTO && stmt->name == from_to[0])
        stmt->name = from_to[1];
    return false;
}

/* `jumps` is how many lead back to the label. */
static void make_loop(Arena *arena, Stmt *label, int jumps)
{
    Stmt *last = NULL;
    for (Stmt *stmt = label->next; stmt && jumps > 0 && !breaks_out(stmt); stmt = stmt->next) {
        int count = count_jumps(stmt, label->name);
        last = count ? stmt : last;
        jumps -= count;
    }
    if (!last)
        return;
    const char *from_to[] = {label->name, g_intern_string(arena_printf(arena, "%%again %s", label->name))};
    Stmt *loop = like(arena, label,
                      (Stmt){.kind = ST_LOOP, .from_goto = true, .body = label->next, .next = last->next});
    loop->span.end = MAX(loop->span.end, last->span.end);
    last->next = like(arena, last, (Stmt){.kind = ST_BREAK});
    last->next->next = like(arena, last, (Stmt){.kind = ST_LABEL, .name = from_to[1]});
    stmts_find(loop->body, retarget, from_to);
    label->next = loop;
}

typedef struct {
    Arena *arena;
    GHashTable *jumps; /* label -> how many lead to it */
} Structurer;

static int jumps_to(const Structurer *structurer, const char *label)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(structurer->jumps, label));
}

static void add_jumps(const Structurer *structurer, const char *label, int count)
{
    g_hash_table_insert(structurer->jumps, (char *)label,
                        GINT_TO_POINTER(jumps_to(structurer, label) + count));
}

static bool note_backward_jump(Stmt *stmt, void *context)
{
    Structurer *structurer = context;
    if (stmt->kind == ST_LABEL ||
        (stmt->kind == ST_GOTO && g_hash_table_contains(structurer->jumps, stmt->name)))
        add_jumps(structurer, stmt->name, stmt->kind == ST_GOTO);
    return false;
}

static bool make_loop_at(Stmt *stmt, void *context)
{
    Structurer *structurer = context;
    if (stmt->kind == ST_LABEL)
        make_loop(structurer->arena, stmt, jumps_to(structurer, stmt->name));
    return false;
}

Stmt *make_loops_of_jumps(Arena *arena, Stmt *list)
{
    g_autoptr(GHashTable) jumps = g_hash_table_new(NULL, NULL);
    Structurer structurer = {arena, jumps};
    stmts_find(list, note_backward_jump, &structurer);
    stmts_find(list, make_loop_at, &structurer);
    return list;
}

static Stmt *set_flag(const Jump *jump, const Stmt *model, bool value)
{
    return like(
        jump->arena, model,
        (Stmt){.kind = ST_ASSIGN, .target = jump->flag, .value = expr_int(jump->arena, TYPE_I32, value)});
}

static Stmt *unless_flag(const Jump *jump, Stmt *rest)
{
    return rest ? like(jump->arena, rest,
                       (Stmt){.kind = ST_IF, .value = expr_not(jump->arena, jump->flag), .body = rest})
                : NULL;
}

static Stmt *flag_jumps(const Jump *jump, Stmt *list, bool in_loop)
{
    for (Stmt **link = &list; *link; link = &(*link)->next) {
        Stmt *stmt = *link;
        if (!count_jumps(stmt, jump->label))
            continue;
        Stmt *leave = in_loop ? like(jump->arena, stmt, (Stmt){.kind = ST_BREAK}) : NULL;
        if (stmt->kind == ST_GOTO) {
            *link = joined(set_flag(jump, stmt, true), leave);
            break;
        }
        stmt->body = flag_jumps(jump, stmt->body, in_loop || stmt->kind == ST_LOOP);
        stmt->other = flag_jumps(jump, stmt->other, in_loop);
        if (!in_loop) {
            stmt->next = unless_flag(jump, flag_jumps(jump, stmt->next, false));
            break;
        }
        if (stmt->kind == ST_LOOP)
            stmt->next = like(jump->arena, stmt,
                              (Stmt){.kind = ST_IF, .value = jump->flag, .body = leave, .next = stmt->next});
    }
    return list;
}

static void prefer_then_branch(Arena *arena, Stmt *branch)
{
    if (!branch->body) {
        branch->value = expr_not(arena, branch->value);
        branch->body = g_steal_pointer(&branch->other);
    }
}

/* Rewrites `list` so that it runs off its end wherever it jumped to the label. */
static Stmt *fall_instead(Jump *jump, Stmt *list)
{
    Stmt **link = &list;
    while (*link && !count_jumps(*link, jump->label))
        link = &(*link)->next;
    Stmt *stmt = *link;
    if (!stmt || stmt->kind == ST_GOTO) {
        *link = NULL;
        return list;
    }
    Stmt *rest = g_steal_pointer(&stmt->next);
    if (stmt->kind == ST_IF && (!rest || stmts_end_in_jump(stmt->body) || stmts_end_in_jump(stmt->other))) {
        Stmt **open = stmts_end_in_jump(stmt->body) ? &stmt->other : &stmt->body;
        *open = joined(*open, rest);
        stmt->body = fall_instead(jump, stmt->body);
        stmt->other = fall_instead(jump, stmt->other);
        prefer_then_branch(jump->arena, stmt);
        return list;
    }
    Jump flagged = *jump;
    flagged.flag = expr_var(jump->arena, NEW(jump->arena, Var, .name = "%jumped", .type = TYPE_I32,
                                             .declared = stmt->span, .is_jump_flag = true));
    Stmt *reset = set_flag(&flagged, stmt, false);
    *link = joined(
        reset, joined(flag_jumps(&flagged, stmt, false), unless_flag(&flagged, fall_instead(jump, rest))));
    return list;
}

static bool note_jump(Stmt *stmt, void *structurer)
{
    if (stmt->kind == ST_GOTO)
        add_jumps(structurer, stmt->name, 1);
    return false;
}

/* `list` is in a loop that the label follows directly. */
static void break_instead(const Structurer *structurer, Stmt *list, const char *label)
{
    FOR_STMTS (stmt, list) {
        if (stmt->kind == ST_GOTO && stmt->name == label) {
            stmt->kind = ST_BREAK;
            stmt->name = NULL;
            add_jumps(structurer, label, -1);
        } else if (stmt->kind == ST_IF) {
            break_instead(structurer, stmt->body, label);
            break_instead(structurer, stmt->other, label);
        }
    }
}

/* `done` is what precedes the label in its list. Returns whether the label is no longer needed. */
static bool resolve(const Structurer *structurer, GPtrArray *done, const char *label, bool in_loop)
{
    if (done->len && ((Stmt *)done->pdata[done->len - 1])->kind == ST_LOOP)
        break_instead(structurer, ((Stmt *)done->pdata[done->len - 1])->body, label);
    int missing = jumps_to(structurer, label);
    guint from = done->len;
    while (in_loop && missing && from)
        missing -= count_jumps(done->pdata[--from], label);
    if (missing || from == done->len)
        return !missing;
    if (stmts_find_kind(done->pdata[from], ST_LABEL))
        return false;
    Stmt *range = fall_instead(&(Jump){structurer->arena, label, NULL}, done->pdata[from]);
    g_ptr_array_set_size(done, (int)from);
    if (from)
        ((Stmt *)done->pdata[from - 1])->next = range;
    FOR_STMTS (stmt, range)
        g_ptr_array_add(done, stmt);
    return true;
}

static Stmt *structure(const Structurer *structurer, Stmt *list, bool in_loop)
{
    g_autoptr(GPtrArray) done = g_ptr_array_new();
    for (Stmt *stmt = list, *next; stmt; stmt = next) {
        next = g_steal_pointer(&stmt->next);
        stmt->other = structure(structurer, stmt->other, in_loop || stmt->kind == ST_LOOP);
        stmt->body = structure(structurer, stmt->body, in_loop || stmt->kind == ST_LOOP);
        if (stmt->kind == ST_IF)
            prefer_then_branch(structurer->arena, stmt);
        if (stmt->kind == ST_LABEL && !stmt->stays && resolve(structurer, done, stmt->name, in_loop))
            continue;
        if (done->len)
            ((Stmt *)done->pdata[done->len - 1])->next = stmt;
        g_ptr_array_add(done, stmt);
    }
    return done->len ? done->pdata[0] : NULL;
}

Stmt *remove_forward_jumps(Arena *arena, Stmt *list)
{
    g_autoptr(GHashTable) jumps = g_hash_table_new(NULL, NULL);
    Structurer structurer = {arena, jumps};
    stmts_find(list, note_jump, &structurer);
    return structure(&structurer, list, false);
}
