/* Arrays and structs that a loop's body declares. Each generated function has its own, so their elements are
   no accesses of the loop. To the slices each is one variable, which every store to it assigns. */
#include "speculate/kernel.h"

enum { LARGEST_LOCAL = 16 << 10 };

/* It would last from one iteration to the next. */
static bool is_declared_in_header(const Var *var, const Stmt *loop)
{
    int depth = 0;
    Token token = source_token(loop->span.source, loop->span.begin);
    if (!span_contains(loop->span, var->declared) || !token_is(loop->span.source->text, token, "for"))
        return false;
    do {
        token = source_token(loop->span.source, token.end);
        depth +=
            token_is(loop->span.source->text, token, "(") - token_is(loop->span.source->text, token, ")");
    } while (depth > 0 && token.begin < var->declared.begin);
    return depth > 0;
}

static bool is_local_address(const Expr *expr, void *context)
{
    const Var *var = expr->kind == EX_ADDRESS ? expr->var : NULL;
    const Stmt *loop = context;
    return var && var->type == TYPE_OTHER && var->size > 0 && var->size <= LARGEST_LOCAL &&
           is_local_to(var, loop) && !is_declared_in_header(var, loop);
}

Var *local_at(const Kernel *kernel, const Expr *address)
{
    while (address->op == OP_ADD)
        address = address->arg[0];
    return is_local_address(address, kernel->loop) ? address->var : NULL;
}

Scalar *contents_of(Kernel *kernel, Var *local)
{
    Var *contents = g_hash_table_lookup(kernel->contents_of, local);
    if (!contents)
        g_hash_table_insert(kernel->contents_of, local,
                            contents = NEW(kernel->arena, Var, .name = local->name, .type = TYPE_I32));
    Scalar *scalar = scalar_of(kernel, contents);
    scalar->role = SCALAR_PRIVATE;
    return scalar;
}

static bool may_hide_local(const Kernel *kernel, const Access *access)
{
    const Expr *base = access->address;
    while (base->op == OP_ADD)
        base = base->arg[0];
    return expr_find(base, is_local_address, kernel->loop) || (!access->base && base->kind != EX_LOAD);
}

static bool is_reached_as_other_type(const Kernel *kernel, const Access *access)
{
    FOR_ITEMS (const Stmt, stmt, kernel->statements)
        FOR_ITEMS (const Use, use, facts_of(kernel, stmt)->uses)
            if (use->access->local == access->local && use->access->type != access->type)
                return true;
    return false;
}

bool find_locals(Kernel *kernel)
{
    bool stores_pointer = false, may_hide = false;
    FOR_ITEMS (Stmt, stmt, kernel->statements) {
        stores_pointer |= stmt_is_store(stmt) && stmt->target->type == TYPE_PTR;
        FOR_ITEMS (const Use, use, facts_of(kernel, stmt)->uses) {
            Scalar *contents = use->access->local ? contents_of(kernel, use->access->local) : NULL;
            if (contents && use->writes)
                g_ptr_array_add(contents->assignments, stmt);
            kernel->may_pun |= contents && is_reached_as_other_type(kernel, use->access);
        }
    }
    FOR_ITEMS (const Access, access, kernel->accesses)
        may_hide |= may_hide_local(kernel, access);
    return !has_locals(kernel) || !(stores_pointer || may_hide || kernel->dense) ||
           refuse(kernel, (Span){0},
                  "it works in a local array or struct, and through pointers that may lead there");
}

bool stores_to_local(const Kernel *kernel, const Stmt *stmt)
{
    return stmt_is_store(stmt) && access_of(kernel, stmt, stmt->target)->local;
}

bool has_locals(const Kernel *kernel)
{
    return g_hash_table_size(kernel->contents_of) > 0;
}
