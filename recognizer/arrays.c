/* Which array an access goes to, and what the user calls it. */
#include "recognizer/nest.h"
#include "recognizer/normalise.h"

#include <string.h>

bool is_array_term(const Term *term)
{
    return term->kind == TERM_ADDRESS && term->value;
}

static const Term *pointer_root(Nest *nest, const Term *pointer)
{
    const Carried *carried = pointer->id;
    switch (pointer->kind) {
    case TERM_SUM:
        for (int i = 0; i < pointer->count; i++)
            if (pointer->arg[i]->type == TYPE_PTR && pointer->factor[i] == 1)
                return pointer_root(nest, pointer->arg[i]);
        return pointer;
    case TERM_CARRIED:
    case TERM_AFTER:
        return carried->role == ROLE_INDUCTION || carried->role == ROLE_RUNNING
                   ? pointer_root(nest, carried->entry)
                   : NULL;
    case TERM_SELECT: return pointer_root(nest, pointer->arg[pointer->arg[1]->kind == TERM_CONSTANT ? 2 : 1]);
    case TERM_LOAD: return pointer->is_link ? NULL : pointer->loops ? array_of(nest, pointer) : pointer;
    default: return pointer;
    }
}

/* Nodes that links lead to have no root: their members form one array each. Real numbers and indices that are
   cut from one buffer form two. */
const Term *array_of(Nest *nest, const Term *access)
{
    const Term *array = access->kind == TERM_LOAD ? g_hash_table_lookup(nest->arrays, access) : access;
    if (array)
        return array;
    const Term *root = pointer_root(nest, access->arg[0]);
    array =
        term_intern(&nest->terms, (Term){.kind = TERM_ADDRESS,
                                         .id = access->id,
                                         .value = 1 + (!nest->is_concept && type_is_floating(access->type)),
                                         .arg = &root,
                                         .count = root != NULL});
    g_hash_table_insert(nest->arrays, (void *)access, (void *)array);
    return array;
}

const Term *array_root(Nest *nest, const Term *access)
{
    const Term *array = is_array_term(access) ? access : array_of(nest, access);
    return array->count ? array->arg[0] : NULL;
}

const Var *array_base(Nest *nest, const Term *access)
{
    while (access && (access->kind == TERM_LOAD || is_array_term(access)))
        access = array_root(nest, access);
    return access && (access->kind == TERM_SYMBOL || access->kind == TERM_ADDRESS) ? access->id : NULL;
}

static const Var *written_base(const Expr *expr)
{
    while (expr->arg[0])
        expr = expr->arg[0];
    return expr->var;
}

/* Macros leave them around plain names: `((A)->val)`, `(&A)->val`. */
static const char *without_parentheses(Arena *arena, const char *name)
{
    const char *end = g_str_has_prefix(name, "(&") ? name + 2 + strcspn(name + 2, " *&+[,()") : "";
    if (g_str_has_prefix(end, ")->"))
        return arena_printf(arena, "%.*s.%s", (int)(end - name - 2), name + 2, end + 3);
    for (const char *close = strchr(name, ')'); close; close = strchr(close + 1, ')')) {
        const char *open = g_strrstr_len(name, close - name, "(");
        bool is_plain = open && open + 1 < close && strcspn(open, " *&+[,") > (size_t)(close - open) &&
                        (open == name || open[-1] == '(') && strchr("-.)", close[1]);
        if (is_plain)
            return without_parentheses(arena, arena_printf(arena, "%.*s%.*s%s", (int)(open - name), name,
                                                           (int)(close - open - 1), open + 1, close + 1));
    }
    return name;
}

static bool is_plain_path(const char *name)
{
    const char *bracket = strchr(name, '[');
    return !strpbrk(name, "(&*") && (!bracket || bracket[1] == ']');
}

/* A pointer that the nest sets itself, or a callee's parameter, gives way to what it was set from. */
const char *array_name(Nest *nest, const Term *access)
{
    const Var *base = array_base(nest, access);
    bool is_load = access->kind == TERM_LOAD;
    if (!is_load && !is_array_term(access))
        return base->name + (base->name[0] == '&');
    const char *written = is_load ? without_parentheses(nest->arena, access->origin->array) : NULL;
    if (written &&
        (!base || base->name[0] == '%' || (base == written_base(access->origin) && is_plain_path(written))))
        return written;
    const Term *root = array_root(nest, access);
    const char *name = array_name(nest, root);
    if (!access->id)
        return name;
    bool is_struct = !root->count && (root->kind == TERM_ADDRESS || base->is_record_address);
    bool is_single =
        is_load && term_skeleton(&nest->terms, access->arg[0]) == term_skeleton(&nest->terms, root);
    return arena_printf(nest->arena, "%s%s%s", name,
                        !is_single  ? "[]."
                        : is_struct ? "."
                                    : "->",
                        (const char *)access->id);
}

bool is_stored(Nest *nest, const Term *access)
{
    return g_hash_table_contains(nest->first_stores, is_array_term(access) ? access : array_of(nest, access));
}

bool is_read(Nest *nest, const Term *access)
{
    FOR_ITEMS (const Term, load, nest->loads)
        if (array_of(nest, load) == array_of(nest, access))
            return true;
    return false;
}

bool is_scratch(Nest *nest, const Term *access)
{
    const Term *root = access->kind == TERM_LOAD ? array_root(nest, access) : NULL;
    const Var *var = root && root->kind == TERM_ADDRESS && !root->value ? root->id : NULL;
    const Effect *first = var ? g_hash_table_lookup(nest->first_stores, array_of(nest, access)) : NULL;
    if (!first || var->storage > STORAGE_LOCAL)
        return false;
    Motion motion = motion_of(first->target->arg[0]);
    return is_local_to(var, nest->root->stmt) ||
           (first->kind == EFFECT_SET && !(motion.direct & 1U) && !motion.count);
}
