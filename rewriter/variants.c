/* Which functions a loop gets, and what each is like. */
#include "rewriter/text.h"

const char *variant_name(Variant variant)
{
    static const char *const names[] = {"serial", "range", "filtered", "survey",
                                        "trace",  "list",  "start",    "finish"};
    return names[variant];
}

bool has_function(const Kernel *kernel, Variant variant)
{
    if (kernel->dense)
        return false;
    switch (variant) {
    case BODY_FILTERED: return kernel->order == __splift_owned;
    case BODY_SURVEY: return kernel->is_surveyed;
    case BODY_TRACE: return kernel->is_traced;
    case BODY_LIST: return kernel->product;
    case BODY_START:
        return kernel->product && !kernel->sweep &&
               (kernel->core_first || g_hash_table_size(kernel->start.statements));
    case BODY_FINISH: return kernel->product == __splift_gathers && (!kernel->sweep || kernel->sum_count);
    default: return true;
    }
}

bool is_inspector(Variant variant)
{
    return variant == BODY_SURVEY || variant == BODY_TRACE || variant == BODY_LIST;
}

/* Only where the tests have ruled out every dependence between iterations. */
bool is_vectorised(const Kernel *kernel, Variant variant)
{
    if (has_locals(kernel))
        return false;
    if (variant == BODY_START || variant == BODY_FINISH)
        return kernel->order != __splift_ordered;
    FOR_ITEMS (const Access, access, kernel->accesses)
        if (!(access->flags & __splift_affine))
            return false;
    return variant == BODY_RANGE && kernel->order == __splift_independent &&
           !(kernel->traits & __splift_nested);
}

bool adds_terms(Variant variant)
{
    return variant == BODY_RANGE || variant == BODY_FILTERED || variant == BODY_FINISH;
}

bool is_tally(const Kernel *kernel, Variant variant)
{
    return kernel->sweep && variant == BODY_FINISH;
}

bool takes_rows(const Kernel *kernel, Variant variant)
{
    return kernel->order == __splift_ordered && variant != BODY_SURVEY && variant != BODY_TRACE &&
           !is_tally(kernel, variant);
}

bool has_terms_by_iteration(const Kernel *kernel, Variant variant)
{
    return kernel->order == __splift_ordered && kernel->sum_count && adds_terms(variant) &&
           !is_tally(kernel, variant);
}
