/* Tells the members of an array of structs apart. Accesses from one base whose offsets differ by less than a
   record, whatever their indices, never meet, and so count as different arrays. */
#include "speculate/kernel.h"

/* A value is `residue` plus some multiple of `modulus`. */
typedef struct {
    int64_t modulus, residue;
} Congruence;

enum { LARGEST = 1 << 24 };

int64_t common_divisor(int64_t a, int64_t b)
{
    return b ? common_divisor(b, a % b) : ABS(a);
}

/* Narrow integers may wrap, so nothing is known of them. */
static Congruence congruence_of(const Expr *closed, const Expr *base)
{
    Congruence known = {1, 0};
    if (closed == base || closed->kind == EX_INT)
        known = (Congruence){0, closed == base ? 0 : closed->value};
    bool is_wide = closed != base && type_size(closed->type) == 8 && !type_is_floating(closed->type);
    if (is_wide && closed->kind == EX_CAST && type_size(closed->arg[0]->type) == 8 &&
        type_is_integer(closed->arg[0]->type)) {
        known = congruence_of(closed->arg[0], base);
    } else if (is_wide && (closed->op == OP_ADD || closed->op == OP_SUB || closed->op == OP_MUL)) {
        Congruence a = congruence_of(closed->arg[0], base), b = congruence_of(closed->arg[1], base);
        known =
            closed->op == OP_MUL
                ? (Congruence){common_divisor(a.modulus * b.modulus,
                                              common_divisor(a.modulus * b.residue, b.modulus * a.residue)),
                               a.residue * b.residue}
                : (Congruence){common_divisor(a.modulus, b.modulus),
                               closed->op == OP_ADD ? a.residue + b.residue : a.residue - b.residue};
    }
    return known.modulus < LARGEST && known.residue < LARGEST && known.residue > -LARGEST
               ? known
               : (Congruence){1, 0};
}

static int64_t place_in_record(const Access *access, int64_t size)
{
    return (congruence_of(access->address, access->base).residue % size + size) % size;
}

/* Each is one whole member, and there is more than one. */
static bool are_members(const GPtrArray *family, int64_t size)
{
    bool differ = false;
    FOR_ITEMS (const Access, a, family) {
        FOR_ITEMS (const Access, b, family) {
            int64_t gap = place_in_record(b, size) - place_in_record(a, size);
            if (gap == 0 ? a->type != b->type : (gap + size) % size < type_size(a->type))
                return false;
            differ |= gap != 0;
        }
    }
    return differ;
}

void find_fields(Kernel *kernel)
{
    unsigned number = 0;
    FOR_ITEMS (const Access, write, kernel->accesses) {
        if (!(write->flags & __splift_writes) || !write->base || write->flags & __splift_family ||
            number == __splift_family)
            continue;
        g_autoptr(GPtrArray) family = g_ptr_array_new();
        int64_t size = 0;
        FOR_ITEMS (Access, access, kernel->accesses) {
            if (access->base && expr_equal(access->base, write->base)) {
                g_ptr_array_add(family, access);
                size = common_divisor(size, congruence_of(access->address, access->base).modulus);
            }
        }
        if (!size || !are_members(family, size))
            continue;
        number += __splift_first_family;
        FOR_ITEMS (Access, access, family) {
            access->flags |= number;
            access->field = (int)place_in_record(access, size);
        }
    }
}
