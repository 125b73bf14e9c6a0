/* A loop that works only on the iterations that pass a test of data, such as the pairs within a cut-off,
   loses half its time to wrong guesses at that branch. It can instead test a batch of iterations without
   branching, keep the variables of those that pass, and then work on them. */
#include "speculate/kernel.h"

enum { LEAST_WEIGHT = 14 };

static bool must_keep_its_turn(Stmt *stmt, void *context)
{
    const Kernel *kernel = context;
    return stmt_is_store(stmt) || facts_of(kernel, stmt)->addends ||
           (stmt->value && dependence_of(kernel, stmt, stmt->value) == ON_RESULTS);
}

bool only_counts(Kernel *kernel, const Stmt *list)
{
    FOR_STMTS (stmt, list)
        if (!stmt_assigned(stmt) || scalar_of(kernel, stmt_assigned(stmt))->role != SCALAR_INDUCTION)
            return false;
    return true;
}

Stmt *find_sieve(Kernel *kernel)
{
    bool is_irregular = false;
    FOR_ITEMS (const Access, access, kernel->accesses)
        is_irregular |= !(access->flags & __splift_affine);
    FOR_ITEMS (const Scalar, scalar, kernel->scalars)
        if (scalar->role == SCALAR_RUNNING)
            return NULL;
    if (!is_irregular || kernel->weight < LEAST_WEIGHT || kernel->traits & __splift_nested ||
        (kernel->order != __splift_independent && kernel->order != __splift_owned))
        return NULL;
    FOR_STMTS (stmt, kernel->loop->body) {
        if (must_keep_its_turn(stmt, kernel))
            return NULL;
        if (stmts_find(stmt->body, must_keep_its_turn, kernel) ||
            stmts_find(stmt->other, must_keep_its_turn, kernel))
            return !stmt->other && dependence_of(kernel, stmt, stmt->value) == ON_DATA &&
                           only_counts(kernel, stmt->next)
                       ? stmt
                       : NULL;
    }
    return NULL;
}

bool passes_sieve(const Kernel *kernel, const Scalar *scalar)
{
    const Facts *sieve = facts_of(kernel, kernel->sieve);
    bool is_set = scalar->role == SCALAR_INDUCTION, is_read = false;
    FOR_ITEMS (const Stmt, stmt, kernel->statements) {
        int position = facts_of(kernel, stmt)->position;
        is_set |= position < sieve->position && stmt_assigned(stmt) == scalar->var;
        is_read |= position > sieve->position && position <= sieve->last && stmt_reads(stmt, scalar->var);
    }
    return is_set && is_read && scalar->role != SCALAR_ADDRESS;
}
