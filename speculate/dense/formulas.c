/* Formulas by their hashes. Two have the same hash only if they round alike. */
#include "speculate/dense/lu.h"

#include <math.h>
#include <string.h>

static uint64_t mixed(uint64_t a, uint64_t b)
{
    uint64_t hash = (a ^ a >> 31) * 0x9e3779b97f4a7c15 + b;
    hash = (hash ^ hash >> 30) * 0xbf58476d1ce4e5b9;
    hash = (hash ^ hash >> 27) * 0x94d049bb133111eb;
    return hash ^ hash >> 31;
}

Symbol symbol_operation(Op op, Symbol a, Symbol b)
{
    bool adds = op == OP_ADD || op == OP_SUB;
    uint64_t left = adds ? mixed(a.hash, a.is_negated) : a.hash,
             right = adds ? mixed(b.hash, b.is_negated != (op == OP_SUB)) : b.hash;
    uint64_t both = op == OP_DIV ? mixed(left, right) : mixed(MIN(left, right), MAX(left, right));
    return (Symbol){mixed(both, adds ? OP_ADD : op), !adds && a.is_negated != b.is_negated};
}

Symbol symbol_of_element(int x, int y)
{
    return (Symbol){mixed((uint64_t)x + 1, (uint64_t)y), false};
}

Symbol symbol_of_constant(double value)
{
    double magnitude = fabs(value);
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    return (Symbol){mixed(UINT64_MAX, bits), signbit(value) != 0};
}

int rank_of(const Trial *trial, Symbol symbol)
{
    enum { FEW = 3, MANY = 1000, ONE_IN = 12 };
    uint64_t random = mixed(symbol.hash, trial->seed);
    return trial->has_zeros && random % ONE_IN == 0
               ? 0
               : 1 + (int)(random / ONE_IN % (trial->seed % 2 ? FEW : MANY));
}
