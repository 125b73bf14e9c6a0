/* Inside a loop, turns memset to zero and memcpy into loops over elements, where the loop shows their type.
 */
#include "recognizer/normalise.h"

#include <string.h>

typedef struct {
    const Expr *root;
    Type type;
    bool is_mixed;
} Usage;

static const Expr *root_of(const Expr *address)
{
    while (address->kind == EX_BINARY && address->type == TYPE_PTR)
        address = address->arg[0];
    return address;
}

static bool note_use(const Expr *expr, void *context)
{
    Usage *usage = context;
    if (expr->kind == EX_LOAD && expr_equal(root_of(expr->arg[0]), usage->root)) {
        usage->is_mixed |= expr->text || expr->is_volatile || (usage->type && usage->type != expr->type);
        usage->type = expr->type;
    }
    return false;
}

static bool note_uses(Stmt *stmt, void *usage)
{
    stmt_find_read(stmt, note_use, usage);
    if (stmt_is_store(stmt))
        note_use(stmt->target, usage);
    return false;
}

/* The one type of number that `loop` reaches through the pointer which `address` starts from; or TYPE_OTHER.
 */
static Type element_type(const Stmt *loop, const Expr *address)
{
    Usage usage = {root_of(address)};
    stmts_find(loop->body, note_uses, &usage);
    return !usage.is_mixed && usage.type >= TYPE_I32 && usage.type <= TYPE_F64 ? usage.type : TYPE_OTHER;
}

static bool is_multiple(const Expr *bytes, int size)
{
    if (bytes->kind == EX_BINARY && bytes->op == OP_MUL)
        return is_multiple(bytes->arg[0], size) || is_multiple(bytes->arg[1], size);
    return bytes->kind == EX_INT && bytes->value % size == 0;
}

/* Of an expression that is_multiple accepts. */
static Expr *divided(Arena *arena, Expr *bytes, int size)
{
    if (bytes->kind == EX_INT)
        return expr_int(arena, bytes->type, bytes->value / size);
    bool is_right = is_multiple(bytes->arg[1], size);
    return expr_binary(arena, OP_MUL, bytes->type, bytes->arg[!is_right],
                       divided(arena, bytes->arg[is_right], size));
}

static bool is_call_of(const Stmt *stmt, const char *name)
{
    return stmt->kind == ST_CALL && stmt->is_library && g_strcmp0(stmt->name, name) == 0 &&
           stmt->argument_count == 3 && !stmt->is_beside_read && !stmt->is_beside_write &&
           stmt->arguments[0]->type == TYPE_PTR && stmt->arguments[2]->type == TYPE_U64 &&
           (!stmt->target || (stmt->target->kind == EX_VAR && stmt->target->type == TYPE_PTR));
}

/* The type of the elements that `call` fills, or TYPE_OTHER if it is to stay a call. */
static Type filled_type(const Stmt *loop, const Stmt *call)
{
    bool copies = is_call_of(call, "memcpy") && call->arguments[1]->type == TYPE_PTR;
    bool clears =
        is_call_of(call, "memset") && call->arguments[1]->kind == EX_INT && !call->arguments[1]->value;
    Type type = copies || clears ? element_type(loop, call->arguments[0]) : TYPE_OTHER;
    return type && is_multiple(call->arguments[2], type_size(type)) ? type : TYPE_OTHER;
}

typedef struct {
    Arena *arena;
    const Stmt *call;
} Filler;

static Stmt *add(const Filler *filler, Block *block, Stmt stmt)
{
    stmt.origin = filler->call->origin;
    stmt.span = filler->call->span;
    stmt.anchor = filler->call->anchor;
    return block_add(filler->arena, block, stmt);
}

static Expr *held(const Filler *filler, Block *block, Expr *value)
{
    Expr *temporary =
        expr_var(filler->arena, NEW(filler->arena, Var, "%fill", value->type, STORAGE_TEMPORARY));
    add(filler, block, (Stmt){.kind = ST_ASSIGN, .target = temporary, .value = value});
    return temporary;
}

static Expr *element(const Filler *filler, Block *before, int argument, Type type, Expr *index)
{
    Arena *arena = filler->arena;
    Expr *start = filler->call->arguments[argument];
    const Expr *root = root_of(start);
    Expr *offset = expr_binary(arena, OP_MUL, TYPE_I64, index, expr_int(arena, TYPE_I64, type_size(type)));
    return expr_new(arena,
                    (Expr){.kind = EX_LOAD,
                           .type = type,
                           .array = root->var     ? root->var->name
                                    : root->array ? root->array
                                                  : filler->call->name,
                           .arg = {expr_binary(arena, OP_ADD, TYPE_PTR, held(filler, before, start), offset)},
                           .span = filler->call->span});
}

static void spell_out(const Filler *filler, Type type, Block *out)
{
    Arena *arena = filler->arena;
    const Stmt *call = filler->call;
    Block start = {0}, body = {0}, leave = {0};
    Expr *count = expr_cast(arena, TYPE_I64, divided(arena, call->arguments[2], type_size(type)));
    Expr *end = count->kind == EX_INT ? count : held(filler, out, count);
    Expr *index = held(filler, &start, expr_int(arena, TYPE_I64, 0)),
         *to = element(filler, out, 0, type, index);
    Expr *value = is_call_of(call, "memcpy") ? element(filler, out, 1, type, index)
                                             : expr_cast(arena, type, expr_int(arena, TYPE_I32, 0));
    if (call->target)
        add(filler, out, (Stmt){.kind = ST_ASSIGN, .target = call->target, .value = call->arguments[0]});
    add(filler, &leave, (Stmt){.kind = ST_BREAK});
    Expr *is_done = expr_not(arena, expr_binary(arena, OP_LT, TYPE_I32, index, end));
    add(filler, &body, (Stmt){.kind = ST_IF, .value = is_done, .body = leave.first});
    add(filler, &body, (Stmt){.kind = ST_ASSIGN, .target = to, .value = value});
    Expr *next = expr_binary(arena, OP_ADD, TYPE_I64, index, expr_int(arena, TYPE_I64, 1));
    add(filler, &body, (Stmt){.kind = ST_ASSIGN, .target = index, .value = next});
    add(filler, out, (Stmt){.kind = ST_LOOP, .from_call = true, .other = start.first, .body = body.first});
}

/* A list stays whole while its calls are judged, as each looks at all of the innermost `loop`. */
static void spell_out_in(Arena *arena, Stmt *list, const Stmt *loop)
{
    FOR_STMTS (stmt, list) {
        spell_out_in(arena, stmt->body, stmt->kind == ST_LOOP ? stmt : loop);
        spell_out_in(arena, stmt->other, loop);
        Type type = loop ? filled_type(loop, stmt) : TYPE_OTHER;
        if (!type)
            continue;
        Block out = {0};
        spell_out(&(Filler){arena, stmt}, type, &out);
        out.last->next = stmt->next;
        *stmt = *out.first;
    }
}

void spell_out_fills(Arena *arena, Stmt *list)
{
    spell_out_in(arena, list, NULL);
}
